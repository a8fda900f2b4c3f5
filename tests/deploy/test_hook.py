"""The entry of .pre-commit-hooks.yaml, as git's own hook."""

import shlex
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import shop
from tests.support.programs import ROOT


def test_the_hook_stops_a_commit_only_if_it_holds_the_flaw(repository):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    repository.commit(shop.BASE)
    script = repository.path / ".git/hooks/pre-commit"
    script.parent.mkdir(exist_ok=True)
    path = f"PATH={shlex.quote(str(Path(sys.executable).parent))}:$PATH"
    script.write_text(f"#!/bin/sh\n{path}\nexec {hook['entry']} {shlex.join(hook['args'])}\n")
    script.chmod(0o755)
    repository.write(shop.HEAD | {"README": "A shop.\n"})
    repository.git("add", "README")
    with pytest.raises(AssertionError, match=r"shop/db\.py:10"):
        repository.git("commit", "--all", "--message", "Everything")
    repository.git("commit", "--message", "Only what is staged")
    assert repository.git("show", "--name-only", "--format=").split() == ["README"]

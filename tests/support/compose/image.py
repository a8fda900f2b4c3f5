"""What stands in for revmend's image: a read-only installation on Debian's Python."""

import json
import re
import shlex
import shutil
import stat
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest

from tests.support.programs import ROOT

PYTHON = "/usr/bin/python3"
PREFIX = "/opt/revmend"
_VERSION = "python{}.{}".format(*sys.version_info)


def instructions(name):
    """The arguments of each such instruction in the Dockerfile's last stage."""
    stage = (ROOT / "Dockerfile").read_text().replace("\\\n", "").rpartition("\nFROM ")[2]
    return re.findall(rf"^{name} (.*)", stage, re.MULTILINE)


def image_defaults():
    """In the terms of a compose service."""
    words = shlex.split(" ".join(instructions("ENV")))
    return {
        "user": instructions("USER")[-1],
        "entrypoint": json.loads(instructions("ENTRYPOINT")[-1]),
        "environment": dict(word.split("=", 1) for word in words),
    }


def prepared_folders():
    """The owner, group and mode that a new volume takes at each of these paths."""
    pattern = r"install --directory --owner (\d+) --group (\d+) --mode (\d+) ([^&\n]*)"
    found = re.findall(pattern, "\n".join(instructions("RUN")))
    return {
        path: (int(owner), int(group), int(mode, 8))
        for owner, group, mode, paths in found
        for path in paths.split()
    }


def install(prefix):
    """Of the packages that the tests run on, it gets only those of requirements.lock."""
    if Path(PYTHON).resolve().name != _VERSION:
        pytest.skip(f"{PYTHON} is not {_VERSION}, so it cannot use the installed packages")
    subprocess.run([PYTHON, "-m", "venv", "--without-pip", prefix], check=True)
    packages = prefix / "lib" / _VERSION / "site-packages"
    for source in _locked_packages():
        _lend(source, packages / source.name)

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    for name in project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]:
        shutil.copytree(ROOT / name, packages / name)
    module, function = project["project"]["scripts"]["revmend"].split(":")
    launcher = prefix / "bin" / "revmend"
    launcher.write_text(f"#!{prefix}/bin/python\nfrom {module} import {function}\n{function}()\n")
    launcher.chmod(0o755)
    shutil.copy(ROOT / "deploy/compose/passwords.py", prefix)
    subprocess.run(["chmod", "-R", "a+rX,a-w", prefix], check=True)


def _locked_packages():
    names = re.findall(r"^([\w.-]+)==", (ROOT / "requirements.lock").read_text(), re.MULTILINE)
    installed = [each for name in names for each in metadata.distributions(name=name)]
    return {
        Path(package.locate_file(top))
        for package in installed
        for top in {line.partition("/")[0] for line in _listed_files(package)}
        if top not in ("..", "__pycache__")
    }


def _listed_files(package):
    """Many times quicker than `package.files`."""
    return [line.partition(",")[0] for line in package.read_text("RECORD").splitlines()]


def _lend(source, target):
    """A copy is made only if another user cannot reach the original."""
    is_public = source.stat().st_mode & stat.S_IROTH
    if is_public and all(folder.stat().st_mode & stat.S_IXOTH for folder in source.parents):
        target.symlink_to(source)
    elif source.is_dir():
        shutil.copytree(source, target)
    else:
        shutil.copy2(source, target)

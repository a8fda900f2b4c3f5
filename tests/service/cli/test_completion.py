"""The scripts of `revmend completion`, in the shells themselves."""

import os
import subprocess

import pytest
from typer.testing import CliRunner

from service.cli.main import app
from tests.support.programs import require_program

OFFERS = {
    "revmend rev": {"review"},
    "./revmend review --fa": {"--fail-on"},
    "revmend review . --staged --fail-on ": {"critical", "high", "medium", "low"},
    "revmend review --format=s": {"sarif"},
    "revmend review --base ": set(),
    "revmend review --diff cha": {"change.diff"},
    "revmend scan cha": {"change.diff"},
    "revmend token re": {"revoke"},
    "revmend completion ": {"bash", "zsh", "fish"},
}
# bash and zsh complete only at a terminal, so their entry points are called as they would be.
DRIVERS = {
    "bash": """
        compopt() { no_files=yes; }
        read -ra COMP_WORDS <<<"${LINE/=/ = }"
        [[ $LINE == *' ' ]] && COMP_WORDS+=('')
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        source ../script && _revmend
        printf '%s\\n' "${COMPREPLY[@]}"
        [[ -n $no_files$COMPREPLY ]] || compgen -f -- "${COMP_WORDS[COMP_CWORD]}"
    """,
    "zsh": """
        compdef() { :; }
        compset() { PREFIX=${PREFIX#*=}; }
        _describe() { print -l -- ${(M)${${(P)2}%%:*}:#$PREFIX*}; }
        _files() { print -l $PREFIX*; }
        words=("${(@s: :)LINE}")
        CURRENT=$#words PREFIX=$words[-1]
        source ../script && _revmend
    """,
    "fish": "source ../script; complete -C $LINE | cut -f1 | cut -d= -f2",
}


@pytest.mark.parametrize("shell", DRIVERS)
def test_commands_flags_choices_and_files_are_offered(shell, tmp_path):
    (tmp_path / "script").write_text(CliRunner().invoke(app, ["completion", shell]).stdout)
    folder = tmp_path / "work"
    folder.mkdir()
    (folder / "change.diff").touch()
    (folder / "revmend").touch(mode=0o755)
    command = [require_program(shell), *(["--no-config"] if shell == "fish" else []), "-c"]
    offered = {}
    for line in OFFERS:
        environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "LINE": line}
        done = subprocess.run(
            [*command, DRIVERS[shell]], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.stderr == ""
        offered[line] = set(done.stdout.split())
    assert offered == OFFERS

"""A command that is given the wrong data folder."""

import pytest

from tests.support.command import run_revmend


@pytest.mark.parametrize("command", ["export", "rotate encryption-keys"])
def test_an_absent_database_is_not_made_and_taken_for_the_services(tmp_path, command):
    mistyped = tmp_path / "mistyped"
    environment = {"REVMEND_DATA_DIR": str(mistyped)}
    done = run_revmend(*command.split(), cwd=tmp_path, environment=environment, text=True)
    assert (done.returncode, mistyped.exists()) == (2, False)
    assert "There is no database at" in done.stderr

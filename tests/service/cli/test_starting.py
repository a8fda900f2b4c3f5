"""A command whose data folder does not exist yet."""

import pytest

from tests.support.command import run_revmend


@pytest.mark.parametrize("command", ["export", "rotate encryption-keys"])
def test_an_absent_database_is_not_made_and_taken_for_the_services(tmp_path, command):
    mistyped = tmp_path / "mistyped"
    environment = {"REVMEND_DATA_DIR": str(mistyped)}
    done = run_revmend(*command.split(), cwd=tmp_path, environment=environment, text=True)
    assert (done.returncode, mistyped.exists()) == (2, False)
    assert "There is no database at" in done.stderr


def test_a_data_folder_that_a_scan_makes_is_private(repository, tmp_path):
    repository.write({"a.py": "x = 1\n"})
    folder = tmp_path / "data"
    run_revmend("scan", cwd=repository.path, environment={"REVMEND_DATA_DIR": str(folder)})
    assert folder.stat().st_mode & 0o777 == 0o700

"""`revmend backup` and `revmend restore`: their files, their pipes and what they say."""

import os
import stat
from pathlib import Path

import pytest
from typer.testing import CliRunner

from retrieval.errors import BadInput
from service.access.vault import Vault
from service.cli.main import app
from storage.audit import AuditEntry
from tests.support.access import database_in, issue
from tests.support.rows import sql
from workers.github.settings import AppCredentials


def revmend(*arguments, given=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=given, catch_exceptions=False)


@pytest.fixture
def data_dir():
    folder = Path(os.environ["REVMEND_DATA_DIR"])
    issue(folder, "ci")
    return folder


def test_a_restore_tells_of_tokens_and_of_a_key_that_is_missing(data_dir, tmp_path, monkeypatch):
    secrets = {"private_key": "key", "webhook_secret": "hook", "client_secret": "secret"}
    with database_in(data_dir) as database:
        vault = Vault(database=database, github_url="https://github.com", data_dir=data_dir)
        stored = AppCredentials(app_id="1", client_id="id", **secrets)
        vault.store(stored, AuditEntry(action="app_registered"))
    piped = revmend("backup", "-")
    assert "encryption key is not in the backup" in piped.stderr
    revmend("backup", tmp_path / "backup.gz")

    monkeypatch.setenv("REVMEND_DATA_DIR", str(tmp_path / "new"))
    said = revmend("restore", "-", given=piped.stdout_bytes).stderr
    assert "revoked since: ci." in said
    assert "warning: No key here opens" in said
    assert not (tmp_path / "new" / "encryption-keys").exists()

    monkeypatch.setenv("REVMEND_DATA_DIR", str(tmp_path / "newer"))
    monkeypatch.setenv("REVMEND_ENCRYPTION_KEYS", (data_dir / "encryption-keys").read_text())
    said = revmend("restore", tmp_path / "backup.gz").stderr
    assert ("warning" in said, "rotated since" in said) == (False, True)

    monkeypatch.setenv("REVMEND_DATA_DIR", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("REVMEND_GITHUB_URL", "https://github.example.com")
    said = revmend("restore", tmp_path / "backup.gz").stderr
    assert "warning: The backup's App is on https://github.com, not on" in said


def test_the_file_is_private_and_replaces_only_a_backup_and_only_when_whole(data_dir, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    file = folder / "nightly.gz"
    file.touch(0o644)
    for _ in range(2):
        revmend("backup", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    for target, cause in (
        (data_dir / "revmend.db", "is no backup"),
        (folder, "is no backup"),
        (folder / "missing" / "a.gz", "a folder that exists"),
    ):
        with pytest.raises(BadInput, match=cause):
            revmend("backup", target)

    earlier = file.read_bytes()
    with database_in(data_dir) as database:
        sql(database, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(BadInput, match="is newer"):
        revmend("backup", file)
    assert {each: each.read_bytes() for each in folder.iterdir()} == {file: earlier}

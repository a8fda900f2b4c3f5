"""A real Postgres, started once for each test process, and databases of both kinds."""

import atexit
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import uuid
from functools import cache
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import Engine, event

from storage.database import Database
from storage.schema import upgrade
from tests.support.programs import free_port, require_program
from tests.support.waiting import wait_for

# Debian keeps the server's programs off the PATH.
FOLDERS = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
OPTIONS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "fsync": "off",
    "full_page_writes": "off",
    "wal_level": "minimal",
    "max_wal_senders": "0",
    "autovacuum": "off",
    "shared_buffers": "16MB",
    # Far from UTC, so that a time read in the server's zone shows.
    "timezone": "<+09>-9",
}


def new_postgres_database(*, migrated=False):
    """The URL of a database with no rows. Unless it is `migrated`, it has no tables either."""
    server, name = _server(), f"test_{uuid.uuid4().hex}"
    template = _migrated_postgres() if migrated else "template1"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        # It takes half the time of the way that became the default in Postgres 15.
        by_files = "STRATEGY FILE_COPY" if connection.info.server_version >= 150_000 else ""
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template} {by_files}")
    return f"{server}/{name}"


def new_sqlite_database(folder, *, migrated=False):
    """The URL of the database that a service with this data folder would use."""
    path = folder / "revmend.db"
    if migrated:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600, exist_ok=False)
        path.write_bytes(_migrated_sqlite())
    return f"sqlite:///{path}"


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    """It is empty, unless the test also takes `database`."""
    return _url_for(request, tmp_path / "database")


@pytest.fixture(name="database_url")
def sqlite_by_default(request, tmp_path):
    """Import it in place of `database_url` where only tests that ask for Postgres should get it."""
    return _url_for(request, tmp_path)


@pytest.fixture
def database(database_url):
    with Database(database_url) as opened:
        upgrade(opened)
        yield opened


def _url_for(request, folder):
    migrated = "database" in request.fixturenames
    if getattr(request, "param", "sqlite") == "postgres":
        return new_postgres_database(migrated=migrated)
    return new_sqlite_database(folder, migrated=migrated)


class _Statements(dict):
    """Compiled SQL for all of SQLite's engines. Each test has a new one, which would start cold."""

    def get(self, key):
        return super().get(self._for_any_engine(key))

    def __setitem__(self, key, compiled):
        super().__setitem__(self._for_any_engine(key), compiled)

    @staticmethod
    def _for_any_engine(key):
        dialect, *statement = key
        return dialect.name, *statement


_STATEMENTS = _Statements()


@event.listens_for(Engine, "engine_connect")
def _share_statements(connection):
    if connection.dialect.name == "sqlite":
        connection.execution_options(compiled_cache=_STATEMENTS)


@cache
def _migrated_postgres():
    """Copying a database takes a fraction of the time that migrating one does."""
    url = new_postgres_database()
    with Database(url) as template:
        upgrade(template)
    return url.rpartition("/")[2]


@cache
def _migrated_sqlite():
    with tempfile.TemporaryDirectory() as folder:
        with Database(new_sqlite_database(Path(folder))) as template:
            upgrade(template)
        return Path(folder, "revmend.db").read_bytes()


@cache
def _server():
    initdb, postgres = (require_program(name, *FOLDERS) for name in ("initdb", "postgres"))
    folder = tempfile.mkdtemp(prefix="revmend-postgres-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    as_owner = {"cwd": folder, "stdout": subprocess.DEVNULL, **unprivileged_owner(folder)}
    options = ["--no-sync", "--auth=trust", "--username=revmend", "--encoding=UTF8", "--no-locale"]
    subprocess.run([initdb, *options, folder], check=True, **as_owner)

    port = free_port()
    settings = [f"--{name}={value}" for name, value in OPTIONS.items()]
    command = [postgres, "-D", folder, "-p", str(port), *settings]
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **as_owner)
    atexit.register(process.wait)
    atexit.register(process.send_signal, signal.SIGQUIT)
    server = f"postgresql://revmend@127.0.0.1:{port}"
    wait_for(lambda: _answers(server), "Postgres to start")
    return server


def unprivileged_owner(folder):
    """Postgres refuses to run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _answers(server):
    try:
        psycopg.connect(f"{server}/postgres").close()
    except psycopg.OperationalError:
        return False
    return True

"""Databases as SQL text, schema included, so that loading one runs none of today's migrations."""

import re
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing
from datetime import datetime

import psycopg
from sqlalchemy import MetaData

from tests.support.postgres import FOLDERS, new_postgres_database
from tests.support.programs import require_program

_SQLITE = "sqlite:///"
# They tell of the server's version, or are for psql alone.
_PG_DUMP_REMARKS = r"^(--\n-- (Name: |Data for Name: |PostgreSQL ).*\n--|\\unrestrict \w+)\n+"


def new_database(kind, folder):
    folder.mkdir(parents=True, exist_ok=True)
    return f"{_SQLITE}{folder}/revmend.db" if kind == "sqlite" else new_postgres_database()


def dump(url):
    if url.startswith(_SQLITE):
        with closing(sqlite3.connect(url.removeprefix(_SQLITE))) as connection:
            return "\n".join(connection.iterdump()) + "\n"
    options = ["--inserts", "--no-owner", "--no-privileges"]
    text = subprocess.check_output([require_program("pg_dump", *FOLDERS), *options, url]).decode()
    return re.sub(_PG_DUMP_REMARKS, "", text[text.index("CREATE TABLE") :], flags=re.MULTILINE)


def load(text, kind, folder):
    """The URL of a new database that holds the dump."""
    url = new_database(kind, folder)
    if kind == "sqlite":
        with closing(sqlite3.connect(url.removeprefix(_SQLITE))) as connection:
            connection.executescript(text)
    else:
        with psycopg.connect(url) as connection:
            connection.execute(text)
    return url


def contents(database):
    """The rows of each table, as the database itself describes it."""
    with database.reading() as session:
        found = MetaData()
        found.reflect(session.connection())
        return {
            name: [dict(row) for row in session.execute(table.select()).mappings()]
            for name, table in found.tables.items()
            if name != "alembic_version"
        }


def losses(before, after):
    """The tables in which an old row or value is gone. What is new does not count."""
    return sorted(
        name
        for name, rows in before.items()
        if rows and _values(rows, rows[0]) - _values(after.get(name, []), rows[0])
    )


def _values(rows, columns):
    return Counter(repr([_plain(row.get(name, ...)) for name in columns]) for row in rows)


def _plain(value):
    """Both databases give times in UTC, but only Postgres says so."""
    return value.replace(tzinfo=None) if isinstance(value, datetime) else value

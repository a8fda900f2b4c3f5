"""A backup holds one moment whole, and goes into either database, or not at all."""

import gzip
import io
import json
from datetime import UTC, date, datetime
from itertools import count

import pytest
from sqlalchemy import select

from retrieval.errors import BadInput
from storage import schema
from storage.backup.restoring import restore_backup
from storage.backup.saving import save_backup
from storage.backup.tables import PASSING, tables_of
from storage.columns import AnyJson, AnyText, UtcTime
from storage.database import Database
from storage.tables import ReviewRow
from tests.support.postgres import new_postgres_database
from tests.support.rows import queued, sql

ODD = "NUL \0, a stray byte \udce9, \uffff, \r\n\u2028 é 🙂 \\u0000 ' %s"
SAMPLES = {
    bool: True,
    int: 7,
    date: date(2026, 3, 29),
    float: 0.1 + 0.2,
    str: AnyText().process_bind_param(ODD, None),
    dict: AnyJson().process_bind_param({ODD: [ODD, None, 2**62, 1.5]}, None),
}
MOMENT = datetime(2026, 3, 29, 1, 30, 0, 123456, UTC)

# Written by the first release. It must open for ever.
VERSION_1 = [
    {"format": "revmend backup", "version": 1, "revision": "0003", "release": "0.1.0"}
    | {"created_at": "2026-01-02T03:04:05Z"},
    {"table": "warm_ups", "columns": ["repository", "installation_id", "created_at"]}
    | {"last_id": None},
    ["acme/shop", 77, "2026-01-02T03:04:05+00:00"],
    {"end": True},
]


@pytest.fixture
def empty(tmp_path):
    numbers = count()
    return lambda: Database(f"sqlite:///{tmp_path}/{next(numbers)}.db")


def backup_of(database):
    file = io.BytesIO()
    save_backup(database, file)
    return file.getvalue()


def restore(database, backup):
    return restore_backup(database, io.BytesIO(backup))


def packed(*entries):
    return gzip.compress("".join(json.dumps(entry) + "\n" for entry in entries).encode())


def tables(database, session):
    return tables_of(session.connection(), schema.revision_of(database, session.connection()))


def fill(database):
    """One row in every table. All keys of a type are equal, so that the foreign ones hold."""
    with database.writing() as session:
        for table in tables(database, session):
            session.execute(table.insert(), {each.name: sample(each) for each in table.columns})


def sample(column):
    if isinstance(column.type, UtcTime):
        return MOMENT
    return SAMPLES[dict if "JSON" in str(column.type) else column.type.python_type]


def content(database):
    with database.reading() as session:
        return {
            table.name: session.execute(table.select()).all() for table in tables(database, session)
        }


def is_untouched(database):
    with database.reading() as session:
        return schema.revision_of(database, session.connection()) is None


def test_every_table_goes_to_postgres_and_back_whole_and_no_id_is_given_twice(empty):
    add_learning = (
        "INSERT INTO learnings (created_at, repository, pull_number, actor, path, rule, title,"
        " code, reason) VALUES ('2026-01-01 00:00:00', '', 1, '', '', '', '', '', '') RETURNING id"
    )
    add_entry = "INSERT INTO audit_log (created_at, action) VALUES ('2026-01-01', '') RETURNING id"
    with empty() as first, Database(new_postgres_database()) as second, empty() as third:
        schema.upgrade(first)
        fill(first)
        queued(first)
        assert sql(first, add_learning) == [(8,)]
        sql(first, "DELETE FROM learnings WHERE id = 8")
        expected = content(first) | {name: [] for name in PASSING}
        schema.upgrade(second)
        restore(second, backup_of(first))
        restore(third, backup_of(second))
        for database in (second, third):
            assert content(database) == expected
            assert (sql(database, add_learning), sql(database, add_entry)) == ([(9,)], [(8,)])
            with database.reading() as session:
                odd_one = select(ReviewRow.title, ReviewRow.request).where(ReviewRow.id == ODD)
                assert session.execute(odd_one).one() == (ODD, {ODD: [ODD, None, 2**62, 1.5]})
            assert sql(database, "SELECT count(*) FROM reviews WHERE report IS NULL") == [(1,)]


def test_what_is_written_during_a_backup_is_neither_held_up_nor_in_it(database, empty):
    class Busy(io.BytesIO):
        def write(self, content):
            queued(database)
            return super().write(content)

    before, file = queued(database), Busy()
    save_backup(database, file)
    with empty() as restored:
        restore(restored, file.getvalue())
        assert sql(restored, "SELECT id FROM reviews") == [(before,)]


def test_an_older_revision_is_backed_up_as_it_is_and_migrated_on_restoring(database, empty):
    with empty() as old:
        with schema.changing_schema(old) as connection:
            schema.migrate(old, connection, "0005")
        fill(old)
        assert restore(database, backup_of(old)).revision == "0005"
        assert sql(old, "SELECT version_num FROM alembic_version") == [("0005",)]
        schema.upgrade(old)
        assert content(database) == content(old)


def test_the_first_format_still_opens(empty):
    with empty() as database:
        restore(database, packed(*VERSION_1))
        schema.require_current(database)
        assert sql(database, "SELECT repository FROM warm_ups") == [("acme/shop",)]


def test_a_file_that_cannot_be_restored_is_explained_and_leaves_nothing(database_url):
    header, heading, row, end = VERSION_1
    good = packed(*VERSION_1)
    wrong_checksum = good[:-8] + bytes([good[-8] ^ 1]) + good[-7:]
    with Database(database_url) as database:
        for backup, cause in (
            (b"", "not a revmend backup"),
            (gzip.decompress(good), "not a revmend backup.*still compressed"),
            (packed({"format": "another"}), "not a revmend backup"),
            (good[:30], "ends too soon"),
            (good[:-1], "ends too soon"),
            (packed(header, heading, row), "ends too soon"),
            (wrong_checksum, "bytes have changed"),
            (good + good, "follows its end"),
            (packed(header, heading, row, row, end), "does not fit the table warm_ups"),
            (packed(header, heading, row[1:], end), "does not fit the table warm_ups"),
            (packed(header, heading | {"table": "tokens"}, end), "revision does not have"),
            (packed(header | {"version": 2, "release": "9.0"}), "format is newer.*revmend 9.0"),
            (packed(header | {"revision": "9999"}, end), "schema .* is newer"),
        ):
            with pytest.raises(BadInput, match=cause):
                restore(database, backup)
            assert is_untouched(database)
        with pytest.raises(BadInput, match="nothing to back up"):
            backup_of(database)


def test_a_database_with_data_is_refused_and_others_tables_are_left_alone(database):
    review = queued(database)
    with pytest.raises(BadInput, match=r"holds data \(reviews\)"):
        restore(database, packed(*VERSION_1))
    assert sql(database, "DELETE FROM reviews RETURNING id") == [(review,)]
    with pytest.raises(BadInput, match="ends too soon"):
        restore(database, packed(*VERSION_1[:-1]))
    schema.require_current(database)

    sql(database, "INSERT INTO rate_limits VALUES ('app', '2026-01-01 00:00:00')")
    sql(database, "CREATE TABLE parcels (weight INTEGER)")
    restore(database, packed(*VERSION_1))
    assert sql(database, "SELECT count(*) FROM parcels") == [(0,)]
    assert b"parcels" not in gzip.decompress(backup_of(database))

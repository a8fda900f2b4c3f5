import pytest

from retrieval.errors import BadInput, Unavailable
from storage.database import Database
from storage.tables import ReviewRow
from tests.support.postgres import new_postgres_database
from tests.support.programs import free_port
from tests.support.rows import queued, race, sql


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_each_spelling_of_postgres_connects_with_timeouts(scheme):
    with Database(new_postgres_database().replace("postgresql", scheme)) as database:
        assert sql(database, "SHOW statement_timeout") == [("30s",)]
        assert sql(database, "SHOW lock_timeout") == [("10s",)]


def test_sqlite_is_private_and_in_wal_mode(tmp_path):
    with Database(f"sqlite:///{tmp_path}/revmend.db") as database:
        assert sql(database, "PRAGMA journal_mode") == [("wal",)]
    assert (tmp_path / "revmend.db").stat().st_mode & 0o777 == 0o600


def test_an_unreachable_server_is_named_without_its_password():
    port = free_port()
    with (
        Database(f"postgres://me:hunter2@127.0.0.1:{port}/reviews") as database,
        pytest.raises(Unavailable, match=f"reviews at 127.0.0.1:{port}.*DATABASE_URL") as raised,
    ):
        sql(database, "SELECT 1")
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    "url",
    [
        "hunter2",
        "mysql://me:hunter2@127.0.0.1/db",
        "postgresql://me:a@hunter2@127.0.0.1/db",
        "postgresql://me:hunter2/db",
        "sqlite://",
        "sqlite:///:memory:",
    ],
)
def test_a_malformed_url_is_refused_without_being_repeated(url):
    with pytest.raises(BadInput, match="Write postgresql://") as raised:
        Database(url)
    assert "hunter2" not in str(raised.value)


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("These are my notes.\n" * 100)
    with (
        Database(f"sqlite:///{tmp_path}/notes.txt") as database,
        pytest.raises(Unavailable, match=r"notes\.txt: file is not a database"),
    ):
        sql(database, "SELECT 1")


def test_a_connection_that_the_server_dropped_is_replaced():
    url = new_postgres_database()
    with Database(url) as database, Database(url) as other:
        [(backend,)] = sql(database, "SELECT pg_backend_pid()")
        sql(other, f"SELECT pg_terminate_backend({backend}, 5000)")
        assert sql(database, "SELECT pg_backend_pid()") != [(backend,)]


def test_writers_that_read_first_lose_no_update(database, database_url):
    review_id = queued(database)

    def count_up():
        with Database(database_url) as own, own.writing(lock="count") as session:
            session.get(ReviewRow, review_id).attempts += 1

    race(count_up)
    assert sql(database, "SELECT attempts FROM reviews") == [(6,)]

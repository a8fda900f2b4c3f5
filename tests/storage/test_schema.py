import subprocess
import sys

import pytest

from retrieval.errors import BadInput
from storage.database import Database
from storage.schema import require_current, upgrade
from tests.support.rows import sql
from tests.support.tables import differences_from_the_models

MIGRATE_ON_CUE = """
import sys
from storage.database import Database
from storage.schema import upgrade
print("ready", flush=True)
sys.stdin.read()
print(upgrade(Database(sys.argv[1])))
"""


def test_the_migrations_give_exactly_the_tables(database):
    assert differences_from_the_models(database) == []


def test_an_empty_database_is_refused_until_it_is_migrated(database_url):
    with Database(database_url) as database:
        with pytest.raises(BadInput, match="Run `revmend migrate`"):
            require_current(database)
        assert [upgrade(database), upgrade(database)] == [True, False]
        require_current(database)


@pytest.mark.parametrize("use", [upgrade, require_current])
def test_a_newer_schema_is_refused(database, use):
    sql(database, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(BadInput, match=r"revision 9999\) is newer .* Upgrade revmend"):
        use(database)


def test_a_migration_that_fails_leaves_nothing_behind(database_url):
    with Database(database_url) as database:
        sql(database, "CREATE TABLE deliveries (parcel TEXT)")
        with pytest.raises(BadInput, match=r"already exists.*a database of its own"):
            upgrade(database)
        sql(database, "DROP TABLE deliveries")
        assert upgrade(database)


def test_of_processes_that_migrate_at_once_exactly_one_does(database_url):
    command = [sys.executable, "-P", "-c", MIGRATE_ON_CUE, database_url]
    processes = [
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        for _ in range(2)
    ]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.close()
    assert [process.wait() for process in processes] == [0, 0]
    assert sorted(process.stdout.read() for process in processes) == ["False\n", "True\n"]

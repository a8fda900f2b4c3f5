"""A word that is planted in code, replies and comments, and the search for it afterwards."""

import re
import subprocess
from datetime import timedelta
from pathlib import Path

from sqlalchemy import select, update

from storage.columns import UtcTime
from storage.tables import Table

CANARY = "zanzibarcanary"
_MANUAL = Path(__file__).parents[2] / "docs" / "data.md"


def fates():
    """What the manual says that retention and a purge do, by table."""
    lines = _MANUAL.read_text().partition("| Table | Holds |")[2].splitlines()[2:]
    rows = [[cell.strip() for cell in line.split("|")] for line in lines if line]
    return {
        name: {"retention": retention, "purge": purge}
        for _, names, _, retention, purge, _ in rows
        for name in re.findall(r"`(\w+)`", names)
    }


def contents(database):
    with database.reading() as session:
        return {
            name: [repr(tuple(row)) for row in session.execute(select(table))]
            for name, table in Table.metadata.tables.items()
        }


def tables_with(database, word):
    return {name for name, rows in contents(database).items() if word in "".join(rows)}


def files_with(word, *folders):
    """Mirrors are read through git, which compresses what it stores."""
    found = set()
    for path in (path for folder in folders if folder for path in folder.rglob("*")):
        if path.suffix == ".git":
            dump = ["git", "--git-dir", path, "cat-file", "--batch-all-objects", "--batch"]
            content = subprocess.run(dump, capture_output=True, check=True).stdout
        else:
            # Closing any descriptor of a file would drop this process's SQLite locks on it.
            is_readable = path.is_file() and not path.name.endswith("-shm")
            content = subprocess.check_output(["cat", path]) if is_readable else b""
        if word.encode() in content:
            found.add(path)
    return found


def let_pass(database, days):
    """Moves every stored time back."""
    with database.writing() as session:
        for table in Table.metadata.tables.values():
            times = [column for column in table.columns if isinstance(column.type, UtcTime)]
            for row in session.execute(select(table)).mappings().all() if times else ():
                earlier = {time: row[time] and row[time] - timedelta(days=days) for time in times}
                its_key = [column == row[column] for column in table.primary_key]
                session.execute(update(table).where(*its_key).values(earlier))

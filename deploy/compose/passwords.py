"""Generates the passwords of Postgres and Redis, and the files through which they are used."""

import argparse
import fcntl
import os
import secrets
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--renew", action="store_true", help="replace the present passwords")
    renew = parser.parse_args().renew

    folder = Path(os.environ["POSTGRES_FOLDER"])
    # Held until the process ends, so that two runs cannot mix their files.
    fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX)
    password = password_in(folder, renew)
    address = os.environ["POSTGRES_ADDRESS"]
    write(folder / "url", f"postgresql://revmend:{password}@{address}/revmend")
    # Postgres would log a statement that fails.
    statements = f"SET log_min_error_statement = panic; ALTER ROLE revmend PASSWORD '{password}';"
    write(folder / "password.sql", statements)

    folder = Path(os.environ["REDIS_FOLDER"])
    password = password_in(folder, renew)
    write(folder / "url", f"redis://:{password}@{os.environ['REDIS_ADDRESS']}/0")
    write(folder / "redis.conf", f"requirepass {password}")


def password_in(folder: Path, renew: bool) -> str:
    """The other files are made from this one on every run, which mends an interrupted one."""
    file = folder / "password"
    if renew or not file.exists():
        write(file, secrets.token_hex(32))
        print(f"Generated {file}.")
    return file.read_text().strip()


def write(file: Path, line: str) -> None:
    """Whole or not at all. Postgres and Redis read it through the group."""
    draft = file.with_name(f"{file.name}.new")
    with draft.open("w") as stream:
        os.fchmod(stream.fileno(), 0o640)
        print(line, file=stream, flush=True)
        os.fsync(stream.fileno())
    draft.replace(file)


if __name__ == "__main__":
    main()

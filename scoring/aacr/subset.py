"""Chooses some of a dataset's pull requests by name, repository or language."""

from collections.abc import Sequence
from pathlib import Path

from retrieval.change.decoding import decode
from retrieval.errors import BadInput
from scoring.aacr.records import Record, pull_name


def choose(records: Sequence[Record], only: Sequence[str]) -> list[Record]:
    """Each of `only` is a comma-separated list, or `@FILE` with one name a line."""
    if not only:
        return list(records)
    wanted = {pull_name(name).lower() for given in only for name in _names(given)}
    unknown = wanted.difference(*map(_names_of, records))
    if unknown or not wanted:
        raise BadInput(
            f"--only: no pull request here goes by {min(unknown, default='')!r}. Give "
            "OWNER/NAME#NUMBER, its address, OWNER/NAME or a language, as in the dataset."
        )
    return [record for record in records if wanted & _names_of(record)]


def _names(given: str) -> list[str]:
    if given.startswith("@"):
        given = ",".join(decode(Path(given[1:]).read_bytes()).text.splitlines())
    return [name.strip() for name in given.split(",") if name.strip()]


def _names_of(record: Record) -> set[str]:
    pull = record.pull.lower()
    return {pull, pull.partition("#")[0], record.language.lower()}

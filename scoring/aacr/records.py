"""Pull requests and their comments: references and a tool's output have the same form."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from retrieval.change.change import Side

UNKNOWN = "unknown"
_PULL_URL = re.compile(r"([\w.-]+)/([\w.-]+)/pulls?/([0-9]{1,10})(?:[/?#.].*)?\Z", re.ASCII | re.I)


class Address(NamedTuple):
    owner: str
    name: str
    number: int

    @property
    def repository(self) -> str:
        return f"{self.owner}/{self.name}"


@dataclass(frozen=True, kw_only=True)
class Place:
    path: str
    side: Side = "right"
    from_line: int
    to_line: int


@dataclass(frozen=True, kw_only=True)
class Comment:
    note: str
    place: Place | None
    """None if the tool gave no path or no line. Such a comment counts, and matches nothing."""
    category: str = UNKNOWN
    context: str = UNKNOWN
    """How much of the repository one must read to see the problem."""
    confidence: float | None = None
    placement: str = "inline"


@dataclass(frozen=True, kw_only=True)
class Record:
    """One pull request at one commit."""

    url: str
    source_commit: str = ""
    target_commit: str = ""
    language: str = UNKNOWN
    comments: tuple[Comment, ...] = ()

    @property
    def pull(self) -> str:
        return pull_name(self.url)

    @property
    def key(self) -> str:
        return f"{self.pull}@{self.target_commit}"


def address_in(url: str) -> Address | None:
    found = _PULL_URL.search(url)
    if found is None or not (found[1].strip(".") and found[2].strip(".")):
        return None
    return Address(found[1], found[2], int(found[3]))


def pull_name(url: str) -> str:
    """`owner/name#number`, however the address was spelled."""
    address = address_in(url)
    return f"{address.repository}#{address.number}".lower() if address else url


def align(dataset: Sequence[Record], others: Sequence[Record]) -> dict[str, Record]:
    """The other file's record for each key of the dataset that it has.

    The commit decides only for a pull request that either file holds more than once.
    """
    by_key = {record.key: record for record in others}
    by_pull = {record.pull: record for record in others}
    times = Counter(record.pull for record in [*dataset, *others])
    aligned = {}
    for record in dataset:
        other = by_pull.get(record.pull) if times[record.pull] == 2 else by_key.get(record.key)
        if other is not None:
            aligned[record.key] = other
    return aligned


def record_to_json(record: Record) -> dict[str, Any]:
    """A dataset's record, in the published format."""
    return {
        "githubPrUrl": record.url,
        "source_commit": record.source_commit,
        "target_commit": record.target_commit,
        "project_main_language": record.language,
        "comments": [
            {
                **(vars(comment.place) if comment.place else {}),
                "note": comment.note,
                "category": comment.category,
                "context": comment.context,
            }
            for comment in record.comments
        ],
    }

"""What a judge is asked, and what it answers."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol


class Pair(NamedTuple):
    """Two comments at one place. It holds nothing that tells which tool wrote them."""

    pull: str
    path: str
    reference: str
    comment: str

    @property
    def is_verbatim(self) -> bool:
        return self.reference.casefold().split() == self.comment.casefold().split()


@dataclass(frozen=True)
class Verdicts:
    """Each pair that was asked is in exactly one of the two."""

    same: dict[Pair, bool] = field(default_factory=dict)
    errors: dict[Pair, str] = field(default_factory=dict)


class Judge(Protocol):
    @property
    def name(self) -> str: ...

    def decide(self, pairs: Collection[Pair]) -> Verdicts: ...

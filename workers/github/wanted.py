"""What a webhook delivery asks for."""

from dataclasses import dataclass

from storage.errands import NewErrand
from workers.github.address import PullAddress


@dataclass(frozen=True)
class ReviewWanted:
    address: PullAddress
    installation_id: int | None
    repository_id: int | None
    head: str
    title: str
    pushed_over: str | None = None
    updated_at: str = ""


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """Stored with the delivery, in one transaction."""

    reason: str
    """What will happen, for the receipt."""
    review: ReviewWanted | None = None
    errands: tuple[NewErrand, ...] = ()
    is_upkeep: bool = False
    """It removes or moves data, so it is done even for a repository that is no longer served."""

    @property
    def repository(self) -> str:
        return self.review.address.repository if self.review else self.errands[0].repository


@dataclass(frozen=True)
class IndexWanted:
    """The default branch has moved. Indexing it now spares the next review the wait."""

    repository: str
    installation_id: int | None


@dataclass(frozen=True)
class Ignored:
    reason: str

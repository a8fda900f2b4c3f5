"""Reads the review comments that people left on a repository's past pull requests."""

from collections.abc import Iterator
from itertools import count
from typing import Annotated, Literal

import msgspec

from workers.github.address import PullAddress
from workers.github.client import GitHub, PullRequest
from workers.github.session import Session
from workers.github.shapes import CommitId, User

_NEWEST_FIRST = "sort=created&direction=desc&per_page=100"


class ReviewComment(msgspec.Struct):
    """The `original_` fields tell where it was written. The others move with later pushes."""

    body: str
    path: str
    pull_request_url: Annotated[str, msgspec.Meta(pattern=r"/[0-9]{1,9}\Z")]
    original_commit_id: CommitId
    user: User | None = None
    """None once the account is deleted."""
    in_reply_to_id: int | None = None
    original_line: int | None = None
    original_start_line: int | None = None
    side: Literal["LEFT", "RIGHT"] | None = None
    start_side: Literal["LEFT", "RIGHT"] | None = None
    subject_type: str = "line"

    @property
    def pull_number(self) -> int:
        return int(self.pull_request_url.rpartition("/")[2])


class _Authored(msgspec.Struct):
    user: User | None = None


class History(GitHub):
    def latest_comments(self, owner: str, name: str) -> Iterator[ReviewComment]:
        """Those of the whole repository, the newest first. Pages are read as they are needed."""
        # An address checks that the names are safe in a URL.
        repository = PullAddress(owner, name, 1).repository
        session = Session(self._transport, self._credentials(repository, None))
        for page in count(1):
            path = f"/repos/{repository}/pulls/comments?{_NEWEST_FIRST}&page={page}"
            comments = session.read(path, list[ReviewComment])
            if not comments:
                return
            yield from comments


def comments_on(pull: PullRequest) -> list[ReviewComment]:
    return pull.session.read_all(f"{pull.api_path}/comments", list[ReviewComment])


def author_of(pull: PullRequest) -> User | None:
    return pull.session.read(pull.api_path, _Authored).user

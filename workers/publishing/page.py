"""Reads back what revmend has already put on a pull request's page."""

from dataclasses import dataclass

import msgspec

from workers.github.client import PullRequest
from workers.publishing.markers import read_marker


@dataclass(frozen=True, kw_only=True)
class PostedFinding:
    fingerprint: str
    url: str
    path: str
    suggested_lines: range
    """The lines of the head that its suggestion would replace. Empty once it is outdated."""


@dataclass(frozen=True, kw_only=True)
class PostedSummary:
    id: int
    body: str
    is_failure: bool


class _User(msgspec.Struct):
    login: str


class _Post(msgspec.Struct, kw_only=True):
    id: int
    user: _User | None = None
    body: str | None = None


class _Review(_Post, kw_only=True):
    state: str


class _ReviewComment(_Post, kw_only=True):
    path: str
    line: int | None = None
    start_line: int | None = None


class Page:
    """Anyone can type a marker, so it counts only in what our own account wrote."""

    def __init__(self, pull: PullRequest) -> None:
        self._pull = pull
        self._login = pull.session.login().lower()
        self.issues_path = f"/repos/{pull.address.repository}/issues"
        self.comments_path = f"{self.issues_path}/{pull.address.number}/comments"
        self.reviews_path = f"{pull.api_path}/reviews"

    def findings(self) -> list[PostedFinding]:
        path = f"{self._pull.api_path}/comments"
        posted = []
        for comment in self._pull.session.read_all(path, list[_ReviewComment]):
            marker = read_marker(comment.body or "")
            if marker is None or not self._is_ours(comment):
                continue
            lines = range(0)
            if marker.kind == "suggestion" and comment.line is not None:
                lines = range(comment.start_line or comment.line, comment.line + 1)
            posted.append(
                PostedFinding(
                    fingerprint=marker.fingerprint,
                    url=f"{self._pull.url}#discussion_r{comment.id}",
                    path=comment.path,
                    suggested_lines=lines,
                )
            )
        return posted

    def summary(self) -> PostedSummary | None:
        for comment in self._pull.session.read_all(self.comments_path, list[_Post]):
            body = comment.body or ""
            marker = read_marker(body)
            if marker and marker.kind in ("summary", "failure") and self._is_ours(comment):
                return PostedSummary(id=comment.id, body=body, is_failure=marker.kind == "failure")
        return None

    def pending_reviews(self) -> list[int]:
        """Under a person's token, an unmarked one is that person's own draft, and not listed."""
        is_bot = self._login.endswith("[bot]")
        return [
            review.id
            for review in self._pull.session.read_all(self.reviews_path, list[_Review])
            if review.state == "PENDING"
            and self._is_ours(review)
            and (is_bot or read_marker(review.body or ""))
        ]

    def _is_ours(self, post: _Post) -> bool:
        return post.user is not None and post.user.login.lower() == self._login

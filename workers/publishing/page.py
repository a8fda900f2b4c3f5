"""Reads back what revmend has already put on a pull request's page, and writes to it."""

from collections.abc import Callable
from dataclasses import dataclass

from workers.github.client import PullRequest
from workers.github.credentials import WORKFLOW_LOGIN
from workers.github.shapes import Post
from workers.publishing.markers import read_marker

_FINDING_KINDS = ("finding", "suggestion")


@dataclass(frozen=True, kw_only=True)
class PostedFinding:
    id: int
    fingerprint: str
    url: str
    path: str
    body: str
    lines: range
    """Where it lies in the head. Empty once it is outdated, and on deleted lines."""
    is_suggestion: bool
    is_ours: bool


@dataclass(frozen=True, kw_only=True)
class PostedSummary:
    id: int
    body: str
    is_failure: bool


class _Review(Post, kw_only=True):
    state: str


class _ReviewComment(Post, kw_only=True):
    path: str
    line: int | None = None
    start_line: int | None = None
    side: str | None = None


class Page:
    """Anyone can type a marker, so it counts only in what our own account wrote."""

    def __init__(self, pull: PullRequest, guard: Callable[[], None]) -> None:
        """`guard` is called before each write, and raises if the turn to write is lost."""
        self.pull = pull
        self.guard = guard
        self._login = pull.session.login().lower()
        self.issues_path = f"/repos/{pull.address.repository}/issues"
        self.comments_path = f"{self.issues_path}/{pull.address.number}/comments"
        self.reviews_path = f"{pull.api_path}/reviews"

    def write(self, method: str, path: str, body: object = None) -> None:
        self.pull.session.write(method, path, body, self.guard)

    def edit_comment(self, comment: PostedFinding, body: str) -> None:
        path = f"/repos/{self.pull.address.repository}/pulls/comments/{comment.id}"
        self.write("PATCH", path, {"body": body})

    def findings(self) -> list[PostedFinding]:
        return self._findings_by({self._login})

    def findings_to_adopt(self) -> list[PostedFinding]:
        """Ours, and those that a workflow's run of revmend posted before we took over."""
        return self._findings_by({self._login, WORKFLOW_LOGIN})

    def _findings_by(self, logins: set[str]) -> list[PostedFinding]:
        path = f"{self.pull.api_path}/comments"
        posted = []
        for comment in self.pull.session.read_all(path, list[_ReviewComment]):
            marker = read_marker(comment.body or "")
            if not (marker and marker.kind in _FINDING_KINDS and comment.login in logins):
                continue
            lines = range(0)
            if comment.side != "LEFT" and comment.line is not None:
                lines = range(comment.start_line or comment.line, comment.line + 1)
            posted.append(
                PostedFinding(
                    id=comment.id,
                    fingerprint=marker.fingerprint,
                    url=f"{self.pull.url}#discussion_r{comment.id}",
                    path=comment.path,
                    body=comment.body or "",
                    lines=lines,
                    is_suggestion=marker.kind == "suggestion",
                    is_ours=self._is_ours(comment),
                )
            )
        return posted

    def summary(self) -> PostedSummary | None:
        for comment in self.pull.session.read_all(self.comments_path, list[Post]):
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
            for review in self.pull.session.read_all(self.reviews_path, list[_Review])
            if review.state == "PENDING"
            and self._is_ours(review)
            and (is_bot or read_marker(review.body or ""))
        ]

    def _is_ours(self, post: Post) -> bool:
        return post.login == self._login

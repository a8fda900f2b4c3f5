"""The bodies that the API answers with."""

import json
from datetime import datetime
from typing import Any, Literal

from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from storage.tables import Service, Status


class AsciiJsonResponse(JSONResponse):
    """Carries any string, even a lone surrogate, which UTF-8 cannot."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, separators=(",", ":"), default=datetime.isoformat).encode()


class Reply(BaseModel):
    model_config = ConfigDict(from_attributes=True, use_attribute_docstrings=True)

    def response(self, status: int = 200, headers: dict[str, str] | None = None) -> JSONResponse:
        return AsciiJsonResponse(self.model_dump(), status, headers)


class Error(Reply):
    detail: str
    """The cause, then the remedy."""


class Accepted(Reply):
    """The review is stored, and will be carried out."""

    id: str
    status: Status


class ReviewSummary(Accepted):
    """A review, without its report."""

    error: str | None
    """Why it failed or, while it waits for another attempt, why the last one did."""
    waits_for: Service | None
    """An outage has paused it. It goes on by itself, even if it is `partial` meanwhile."""
    repository: str | None
    """`owner/name` on GitHub, another remote's URL, or a folder. Null for a diff."""
    pull_number: int | None
    title: str
    base: str | None
    """The commit at which the diff starts, once it is known."""
    head: str | None
    created_at: datetime
    finished_at: datetime | None
    expired_at: datetime | None
    """When its report, code and fixes were deleted for their age."""


class ExpiredFinding(Reply):
    """What is kept of a finding."""

    fingerprint: str
    path: str
    start_line: int
    end_line: int
    category: str
    severity: str
    cwe: int | None
    rule: str


class Expiry(Reply):
    """What stands in the place of a report that has expired."""

    detail: str
    findings: list[ExpiredFinding]


class Review(ReviewSummary):
    """A review and its report."""

    report: dict[str, Any] | None = Field(
        description="Null until it is made, and once it has expired. It is kept when posting fails."
    )
    expiry: Expiry | None = None
    """Set once it has expired."""


class ReviewPage(Reply):
    reviews: list[ReviewSummary]
    """The newest first."""
    next: str | None
    """The address of the next page, if there is one."""


class Purged(Reply):
    """How much was stored of a repository."""

    repository: str
    reviews: int
    findings: int
    model_calls: int
    verdicts: int
    learnings: int
    benchmark_cases: int


class Receipt(Reply):
    """A delivery that needs no review."""

    status: Literal["ignored", "queued"]
    reason: str


class Health(Reply):
    status: Literal["ok"]


class Readiness(Health):
    broker: Literal["ok", "unreachable", "none"]
    """Jobs run without it too, a moment later."""

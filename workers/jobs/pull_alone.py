"""Carries on and posts a pull request's review with no database: its page is all the memory."""

from analyzers.continuity import Manners, follow
from analyzers.gate import Gate
from analyzers.report import Report
from analyzers.request import ReviewRequest
from analyzers.review.ranking import bar_of
from workers.conversation.thread_pleas import dismissals_in_threads
from workers.publishing.adoption import read_shown
from workers.publishing.page import Page
from workers.publishing.publisher import publish_comments, publish_summary
from workers.publishing.standing import Standing, with_dismissals


def carry_on(report: Report, request: ReviewRequest, page: Page, gate: Gate | None) -> Standing:
    """Only reads."""
    shown = read_shown(page)
    dismissals = dismissals_in_threads(page.pull, shown)
    manners = Manners(bar=bar_of(request), dismissed=dismissals, policy=request.policy)
    report, past = follow(report, request.change, shown.pasts, manners)
    return Standing(
        report=with_dismissals(report, dismissals),
        past=past,
        comments=shown.comments,
        dismissals=dismissals,
        gate=gate,
    )


def post(standing: Standing, page: Page) -> None:
    publish_summary(standing, page, publish_comments(standing, page))

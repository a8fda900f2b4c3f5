"""Puts a review on its pull request: one review of inline comments, and one summary comment.

Each step reads the page before it writes, so it can be repeated after any failure.
"""

import logging
from collections.abc import Callable

from analyzers.render.escaping import code, inline, shorten
from analyzers.render.markdown import render_summary
from analyzers.render.markdown_layout import Medium, counted, folded, join
from analyzers.report import Report
from workers.github.client import PullRequest
from workers.github.errors import HeadMoved, Refused
from workers.github.patches import listed_hunks
from workers.publishing.inline_comments import inline_comments, unposted
from workers.publishing.markers import marked, unmarked
from workers.publishing.page import Page, PostedFinding, PostedSummary

# GitHub takes 65,536 characters. The rest is for the marker and a later notice of failure.
_ROOM = 60_000
_CAUSE_LIMIT = 600
_EARLIER = "<!-- revmend:earlier -->"

_log = logging.getLogger(__name__)


def publish(report: Report, pull: PullRequest) -> None:
    """Raises `HeadMoved` instead of writing about a commit that is no longer the head."""
    if report.head is not None and report.head != pull.head_sha:
        raise HeadMoved(report.head, pull.head_sha)
    page = Page(pull)
    medium = Medium(
        repository_url=pull.repository_url, base=report.base, head=pull.head_sha, room=_ROOM
    )
    posted = pull.session.persist(lambda: _post_review(report, pull, page, medium))
    urls = {comment.fingerprint: comment.url for comment in posted}
    body = marked("summary", render_summary(report, medium, urls))
    pull.session.persist(lambda: _post_summary(pull, page, lambda earlier: body))


def publish_failure(cause: str, pull: PullRequest) -> None:
    """Says in the summary's place that the review failed. An earlier summary stays, folded."""
    notice = join(
        "### revmend: the review failed",
        f"> [!CAUTION]\n> Commit {code(pull.head_sha[:7])} was not reviewed. "
        + inline(shorten(cause, _CAUSE_LIMIT)),
    )

    def compose(earlier: PostedSummary | None) -> str:
        return marked("failure", join(notice, _last_result(earlier) if earlier else ""))

    page = Page(pull)
    pull.session.persist(lambda: _post_summary(pull, page, compose))


def _post_review(
    report: Report, pull: PullRequest, page: Page, medium: Medium
) -> list[PostedFinding]:
    """Gives the findings that have an inline comment afterwards."""
    # A pending review blocks the next one, and nobody else can see its comments.
    for review_id in page.pending_reviews():
        pull.session.write("DELETE", f"{page.reviews_path}/{review_id}")
    posted = page.findings()
    new = unposted(report.findings, posted)
    comments = inline_comments(new, listed_hunks(pull), posted, medium) if new else []
    if not comments:
        return posted
    text = f"revmend has {counted(len(comments), 'new comment')} on {code(pull.head_sha[:7])}."
    review = {
        "commit_id": pull.head_sha,
        "event": "COMMENT",
        "body": marked("review", text),
        "comments": comments,
    }
    pull.confirm_head()
    try:
        pull.session.write("POST", page.reviews_path, review)
    except Refused as refusal:
        # GitHub does not say which comment it refused. Without one, each goes to the summary.
        if refusal.status != 422:
            raise
        _log.warning("The inline comments on %s go to the summary. %s", pull.address, refusal)
    return page.findings()


def _post_summary(
    pull: PullRequest, page: Page, compose: Callable[[PostedSummary | None], str]
) -> None:
    earlier = page.summary()
    body = compose(earlier)
    pull.confirm_head()
    if earlier is None:
        pull.session.write("POST", page.comments_path, {"body": body})
    elif earlier.body != body:
        pull.session.write("PATCH", f"{page.issues_path}/comments/{earlier.id}", {"body": body})


def _last_result(earlier: PostedSummary) -> str:
    if earlier.is_failure:
        _, separator, result = earlier.body.partition(f"\n{_EARLIER}\n")
        return (separator + result).strip()
    return join(_EARLIER, folded("The review before", unmarked(earlier.body)))

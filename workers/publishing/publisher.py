"""Puts a review on its pull request: one review of inline comments, and one summary comment.

Each step reads the page before it writes, so it can be repeated after any failure.
"""

from collections.abc import Sequence
from dataclasses import replace

from analyzers.render.escaping import code, inline, shorten
from analyzers.render.markdown import render_summary
from analyzers.render.markdown_layout import folded, join
from workers.github.errors import HeadMoved
from workers.publishing.markers import marked, record_in, unmarked, with_record
from workers.publishing.new_comments import post_new
from workers.publishing.old_comments import add_late_fixes, mark_comments
from workers.publishing.page import Page, PostedFinding, PostedSummary
from workers.publishing.standing import Standing

_CAUSE_LIMIT = 600
_EARLIER = "<!-- revmend:earlier -->"


def publish_comments(standing: Standing, page: Page) -> list[PostedFinding]:
    """Raises `Outdated` instead of writing about a commit that is no longer the head."""
    pull, report = page.pull, standing.report
    if report.head is not None and report.head != pull.head_sha:
        raise HeadMoved(report.head, pull.head_sha)
    return pull.session.persist(lambda: post_new(standing, page))


def publish_summary(standing: Standing, page: Page, posted: Sequence[PostedFinding]) -> None:
    """Also brings the earlier comments up to date."""
    pull = page.pull
    body = _summary(standing, page, posted)

    def post() -> None:
        earlier = page.summary()
        pull.confirm_head()
        _put_summary(page, earlier, body)

    pull.session.persist(post)
    pull.session.persist(lambda: add_late_fixes(standing, page, posted, standing.medium(pull)))
    pull.session.persist(lambda: mark_comments(standing, page, posted))


def redraw(standing: Standing, page: Page) -> None:
    """Only edits. A notice of failure stays, with the summary folded beneath it."""

    def edit() -> None:
        posted, earlier = page.findings(), page.summary()
        if earlier is not None:
            body = _summary(standing, page, posted)
            if earlier.is_failure:
                notice = earlier.body.partition(f"\n{_EARLIER}\n")[0].strip()
                body = with_record(join(notice, _folded(unmarked(body))), record_in(body))
            _put_summary(page, earlier, body)
        mark_comments(standing, page, posted)

    page.pull.session.persist(edit)


def publish_failure(cause: str, page: Page) -> None:
    """Says in the summary's place that the review failed. An earlier summary stays, folded."""
    notice = join(
        "### revmend: the review failed",
        f"> [!CAUTION]\n> Commit {code(page.pull.head_sha[:7])} was not reviewed. "
        + inline(shorten(cause, _CAUSE_LIMIT)),
    )

    def post() -> None:
        earlier = page.summary()
        page.pull.confirm_head()
        body = marked("failure", notice)
        if earlier is not None:
            body = with_record(join(body, _last_result(earlier)), record_in(earlier.body))
        _put_summary(page, earlier, body)

    page.pull.session.persist(post)


def _summary(standing: Standing, page: Page, posted: Sequence[PostedFinding]) -> str:
    urls = {comment.fingerprint: comment.url for comment in posted}
    ids = {comment.fingerprint: comment.id for comment in posted}
    record = replace(standing, comments={**standing.comments, **ids}).packed_record()
    medium = standing.medium(page.pull)
    medium = replace(medium, room=medium.room - len(record))
    text = render_summary(standing.open_report, medium, urls, standing.course(page.pull))
    return with_record(marked("summary", text), record)


def _put_summary(page: Page, earlier: PostedSummary | None, body: str) -> None:
    if earlier is None:
        page.write("POST", page.comments_path, {"body": body})
    elif earlier.body != body:
        page.write("PATCH", f"{page.issues_path}/comments/{earlier.id}", {"body": body})


def _last_result(earlier: PostedSummary) -> str:
    if earlier.is_failure:
        _, separator, result = earlier.body.partition(f"\n{_EARLIER}\n")
        return (separator + result).strip()
    return _folded(unmarked(earlier.body))


def _folded(summary: str) -> str:
    return join(_EARLIER, folded("The review before", summary))

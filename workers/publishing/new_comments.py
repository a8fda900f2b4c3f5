"""Posts the findings that have no comment yet, as one review."""

from collections import deque
from collections.abc import Sequence

import structlog

from analyzers.render.counts import counted
from analyzers.render.escaping import code
from analyzers.render.markdown_finding import with_shared_fixes
from workers.github.errors import Refused
from workers.github.patches import listed_hunks
from workers.publishing.inline_comments import InlineComment, inline_comments, unposted
from workers.publishing.markers import marked
from workers.publishing.page import Page, PostedFinding
from workers.publishing.standing import Standing

log = structlog.get_logger()

# Each counts against GitHub's limit of 80 new pieces of content a minute.
_MOST_TRIALS = 16


def post_new(standing: Standing, page: Page) -> list[PostedFinding]:
    """Gives the findings that have an inline comment afterwards."""
    _delete_pending(page)
    posted = page.findings()
    report, medium = standing.open_report, standing.medium(page.pull)
    # A comment that somebody has deleted is not on the page, and is not to come back.
    uncommented = [each for each in report.findings if each.fingerprint not in standing.comments]
    new = with_shared_fixes(unposted(uncommented, posted), report)
    comments = inline_comments(new, listed_hunks(page.pull), posted, medium) if new else []
    if not comments:
        return posted
    comments = [each | {"body": standing.recorded(str(each["body"]))} for each in comments]
    if not _submit(page, comments) and (accepted := _acceptable(page, comments)):
        _submit(page, accepted)
    return page.findings()


def _submit(page: Page, comments: Sequence[InlineComment]) -> bool:
    page.pull.confirm_head()
    return _is_taken(page, _review(page, comments) | {"event": "COMMENT"})


def _acceptable(page: Page, comments: Sequence[InlineComment]) -> list[InlineComment]:
    """GitHub does not say which comment it refused. So halves are tried, as pending reviews.

    Those are checked like any other, but nobody sees them or is notified.
    """
    accepted: list[InlineComment] = []
    groups = deque(_halves(comments) or [comments])
    for _ in range(_MOST_TRIALS):
        if not groups:
            break
        group = groups.popleft()
        if _is_taken(page, _review(page, group)):
            _delete_pending(page)
            accepted += group
        else:
            groups += _halves(group)
    return [comment for comment in comments if comment in accepted]


def _halves(comments: Sequence[InlineComment]) -> list[Sequence[InlineComment]]:
    middle = len(comments) // 2
    return [comments[:middle], comments[middle:]] if middle else []


def _review(page: Page, comments: Sequence[InlineComment]) -> dict[str, object]:
    head = page.pull.head_sha
    text = f"revmend has {counted(len(comments), 'new comment')} on {code(head[:7])}."
    return {"commit_id": head, "body": marked("review", text), "comments": comments}


def _is_taken(page: Page, review: dict[str, object]) -> bool:
    try:
        page.write("POST", page.reviews_path, review)
    except Refused as refusal:
        if refusal.status != 422:
            raise
        log.warning("comments refused", cause=str(refusal))
        return False
    return True


def _delete_pending(page: Page) -> None:
    """A pending review blocks the next one."""
    for review_id in page.pending_reviews():
        page.write("DELETE", f"{page.reviews_path}/{review_id}")

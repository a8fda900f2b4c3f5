"""Has GitHub send again the deliveries that the database lacks, which it never does by itself.

They failed, or they came after the backup that the database was restored from.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from urllib.parse import urlencode

import msgspec
import structlog

from retrieval.errors import BadInput, Unavailable
from storage.database import Database, DatabaseUnavailable
from storage.leases import LeaseLost
from storage.missed_deliveries import MissedRow, Search, SearchRow, begin_search
from workers.github.errors import Refused
from workers.github.session import Session
from workers.jobs.masking import mask_secrets
from workers.jobs.resources import Resources
from workers.jobs.settings import Timing

log = structlog.get_logger()

_LOG = "/app/hook/deliveries"
# A delivery is logged when it has ended, which may be after later ones.
_OVERLAP = timedelta(minutes=5)
# GitHub allows 900 points a minute: a read costs 1, and a write 5.
_PAGES_A_ROUND = 200
_REQUESTS_A_ROUND = 100
# With pauses that double from a minute, they span the three days for which GitHub keeps one.
_MOST_REQUESTS = 12


class _Logged(msgspec.Struct):
    id: int
    guid: str
    delivered_at: datetime
    redelivery: bool = False
    status_code: int | None = None
    """0 or null if there was no answer, which GitHub's own filter for failures leaves out."""

    @property
    def succeeded(self) -> bool:
        return 200 <= (self.status_code or 0) < 300


def catch_up(database: Database, resources: Resources, runner: str, *, early: bool = False) -> None:
    """One round, unless another process is at it or, without `early`, has just been."""
    settings, session = resources.settings, resources.github.app_session()
    app_id, timing = settings.github.current().app_id, settings.timing
    if session is None or app_id is None:
        return
    # The turn is renewed after each request, and must outlast a slow one with its retries.
    turn = timedelta(seconds=timing.lease * 4)
    search = begin_search(database, app_id, runner, turn, early=early)
    if search is None:
        return
    try:
        try:
            if _read_log(search, session):
                _request_again(search, session, timing)
        except DatabaseUnavailable:
            raise
        except (BadInput, Unavailable) as error:
            cause = mask_secrets(str(error), settings.secrets)
            log.warning("missed deliveries not caught up", cause=cause)
        search.end(timedelta(seconds=timing.catch_up))
    except LeaseLost:
        log.info("catching up stopped", cause="another process has taken it over")


def _read_log(search: Search, session: Session) -> bool:
    """Backward from the newest. False if there is more for the next round to read."""
    position = search.position()
    cursor, floor = position.next_page, position.searched_to and position.searched_to - _OVERLAP
    delivered: set[str] = set()
    for _ in range(_PAGES_A_ROUND):
        page, cursor = _read_page(search, session, cursor)
        recent = [each for each in page if floor is None or each.delivered_at >= floor]
        cursor = cursor if recent else None
        delivered.update(each.guid for each in recent if each.succeeded)
        missed = [
            MissedRow(guid=each.guid, number=each.id, sent_at=each.delivered_at)
            for each in recent
            if not each.redelivery and (each.guid not in delivered or _is_new(each, position))
        ]
        search.note_page(missed, max((each.delivered_at for each in page), default=None), cursor)
        if cursor is None:
            return True
    return False


def _is_new(delivery: _Logged, position: SearchRow) -> bool:
    """One that succeeded before the first search went to an earlier database, and is history."""
    return position.searched_to is not None and delivery.delivered_at > position.searched_to


def _read_page(
    search: Search, session: Session, cursor: str | None
) -> tuple[Sequence[_Logged], str | None]:
    query = urlencode({"per_page": 100} | ({"cursor": cursor} if cursor else {}))
    try:
        return session.read_with_cursor(f"{_LOG}?{query}", list[_Logged])
    except Refused:
        # The cursor may have expired.
        search.start_over()
        raise


def _request_again(search: Search, session: Session, timing: Timing) -> None:
    for missed in search.due(_REQUESTS_A_ROUND):
        if missed.requests >= _MOST_REQUESTS:
            _give_up(search, missed, "it failed every time. Check the App's webhook URL and secret")
            continue
        try:
            session.write("POST", f"{_LOG}/{missed.number}/attempts", guard=search.renew)
        except Refused as refusal:
            if refusal.status == 404:
                _give_up(search, missed, "GitHub no longer has it")
                continue
            # 422 means too old, but also too many requests.
            log.warning("redelivery refused", delivery=missed.guid, cause=str(refusal))
        else:
            log.info("redelivery requested", delivery=missed.guid)
        search.note_request(missed.guid, timedelta(seconds=timing.catch_up * 2**missed.requests))


def _give_up(search: Search, missed: MissedRow, cause: str) -> None:
    log.error("delivery lost", delivery=missed.guid, cause=cause)
    search.forget(missed.guid)

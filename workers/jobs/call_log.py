"""A job's side of the model call log. A database that falters never fails a model call."""

from contextlib import suppress

import structlog

from analyzers.ports import ModelCall
from storage.counters import outcome_of
from storage.database import DatabaseUnavailable
from storage.leases import Lease, LeaseLost
from storage.model_calls import keep_result, recall_reply, record_call
from storage.tables import ReviewRow

log = structlog.get_logger()


class CallLog:
    def __init__(self, lease: Lease, review: ReviewRow, *, afresh: bool = False) -> None:
        """With `afresh`, only what earlier attempts at this same review paid for is recalled."""
        self._lease = lease
        self._review = ReviewRow(id=review.id) if afresh else review
        self._postponed: list[ModelCall] = []
        self.has_paid = False
        """The model has answered."""

    def recall(self, key: str) -> str | None:
        with suppress(DatabaseUnavailable):
            return recall_reply(self._lease.database, self._review, key)
        return None

    def keep(self, key: str, result: str) -> None:
        """One that is lost only costs a later review its reuse."""
        with suppress(DatabaseUnavailable, LeaseLost):
            keep_result(self._lease, key, result)

    def record(self, call: ModelCall) -> None:
        self.has_paid |= call.reply is not None and not call.reused
        _log_call(call)
        try:
            record_call(self._lease, call)
        except (DatabaseUnavailable, LeaseLost):
            self._postponed.append(call)

    def flush(self) -> None:
        """Writes what could not be written before, or raises the reason."""
        while self._postponed:
            record_call(self._lease, self._postponed.pop(0))


def _log_call(call: ModelCall) -> None:
    """Without the prompt and the reply, which hold users' code."""
    line = log.bind(
        purpose=call.purpose,
        model=call.model,
        outcome=outcome_of(call),
        seconds=round(call.seconds, 3),
        input_tokens=call.input_tokens,
        output_tokens=call.output_tokens,
    )
    if call.error:
        line.warning("model called", cause=call.error)
    else:
        line.info("model called")

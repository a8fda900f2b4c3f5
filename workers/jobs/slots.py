"""A bounded number of threads that take work from one queue in the database."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

import structlog

from retrieval.errors import Unavailable
from storage.database import DatabaseUnavailable
from storage.errands import Errand
from storage.leases import Lease

log = structlog.get_logger()

Work = TypeVar("Work", Lease, Errand)


class Slots(Generic[Work]):
    def __init__(
        self,
        name: str,
        size: int,
        *,
        claim: Callable[[], Work | None],
        run: Callable[[Work], None],
        stopping: threading.Event,
    ) -> None:
        self._name = name
        self._size = size
        self._claim: Callable[[], Work | None] = claim
        self._run: Callable[[Work], None] = run
        self._stopping = stopping
        self._changed = threading.Condition()
        self._busy = 0
        self._held: list[Work] = []
        self.ran_dry = threading.Event()
        """Set whenever a thread finds nothing more to do."""

    def wake(self) -> None:
        """Runs what is due on a new thread, if a slot is free."""
        if self._take():
            threading.Thread(target=self._fill, name=self._name, daemon=True).start()

    def run_due(self) -> None:
        """The same on the caller's thread."""
        if self._take():
            self._fill()

    def await_end(self, seconds: float) -> list[Work] | None:
        """None once every slot is free; else what is still held when the time is up."""
        with self._changed:
            if self._changed.wait_for(lambda: self._busy == 0, seconds):
                return None
            return list(self._held)

    def _take(self) -> bool:
        with self._changed:
            if self._stopping.is_set() or self._busy >= self._size:
                return False
            self._busy += 1
            return True

    def _fill(self) -> None:
        with outliving_errors():
            while not self._stopping.is_set() and (work := self._claim()):
                # More may be due.
                self.wake()
                if not self._hold(work):
                    break
            else:
                self.ran_dry.set()
        with self._changed:
            self._busy -= 1
            self._changed.notify_all()

    def _hold(self, work: Work) -> bool:
        """False if an error escaped it, which is logged here so that the line names the work."""
        named = {"review": work.review_id} if isinstance(work, Lease) else {"errand": work.id}
        with self._changed:
            self._held.append(work)
        try:
            with structlog.contextvars.bound_contextvars(**named), outliving_errors():
                self._run(work)
                return True
            return False
        finally:
            with self._changed:
                self._held.remove(work)


@contextmanager
def outliving_errors() -> Iterator[None]:
    """The top of a thread. Whatever was left undone, a later sweep finds."""
    try:
        yield
    except DatabaseUnavailable as error:
        log.warning("database unavailable", cause=str(error))
    except Unavailable as error:
        log.warning("work postponed", cause=str(error))
    except Exception:
        log.exception("runner failed")

"""Stops the rest of one review's calls once the model is plainly out of order."""

import threading

from analyzers.llm.errors import ModelError, ModelMisconfigured, ModelUnavailable, ModelUnreachable

# One prompt can upset a healthy server, so a single failure proves little.
_FAILURES_IN_A_ROW = 3


class CallSkipped(ModelError):
    """The call was not made, or was given up, because its breaker had tripped."""


class Breaker:
    """Shared by the calls of one review. The next review gets a new one, and tries afresh."""

    def __init__(self) -> None:
        self._tripped = threading.Event()
        self._lock = threading.Lock()
        self._cause = ""
        self._failures = 0
        self._cancelled = False

    def check(self) -> None:
        if self._tripped.is_set():
            raise CallSkipped(self._cause)

    def check_cancelled(self) -> None:
        """A reply that is already arriving is worth finishing, unless nobody waits for it."""
        if self._cancelled:
            raise CallSkipped(self._cause)

    def pause(self, seconds: float) -> None:
        self._tripped.wait(seconds)

    def cancel(self) -> None:
        self._trip("The review was stopped.")
        self._cancelled = True

    def succeeded(self) -> None:
        with self._lock:
            self._failures = 0

    def failed(self, error: ModelError) -> None:
        with self._lock:
            self._failures += isinstance(error, ModelUnavailable)
            hopeless = isinstance(error, ModelMisconfigured | ModelUnreachable)
            if hopeless or self._failures >= _FAILURES_IN_A_ROW:
                self._trip(str(error))

    def _trip(self, cause: str) -> None:
        self._cause = self._cause or cause
        self._tripped.set()

"""What is known of a model's limits: from the settings, the server, and its refusals."""

import threading
import time
from collections.abc import Callable

from analyzers.llm.exchange import Limits
from analyzers.llm.settings import ModelSettings

# A server can be restarted with another window while the service runs on.
_REMEMBERED_SECONDS = 900.0
_LARGEST_DEFAULT_OUTPUT = 16_384
_SMALLEST_GUESS = 2048


class Window:
    def __init__(
        self, settings: ModelSettings, default: int, detect: Callable[[], int | None]
    ) -> None:
        """`detect` gives 0 if the server does not tell, and None if it did not answer."""
        self._settings = settings
        self._default = default
        self._detect = detect
        self._lock = threading.Lock()
        self._expires = 0.0
        self._answered = False
        self._size = default
        self._output = settings.max_output or _LARGEST_DEFAULT_OUTPUT
        self.stated: int | None = None
        """The window that the server gave, if it gave one."""

    def limits(self) -> Limits:
        with self._lock:
            if time.monotonic() >= self._expires:
                self._look_up()
            share = self._size // (2 if self._settings.max_output else 4)
            return Limits(window=self._size, output=max(1, min(self._output, share)))

    def server_answered(self) -> None:
        """A server that was down when it was asked for its window is asked again."""
        with self._lock:
            if not self._answered:
                size = self._size
                self._look_up()
                self._answered = True
                if self.stated is None:
                    self._size = size

    def overflowed(self, window: int | None, asked: int) -> None:
        """Without the real size, half of the `asked` tokens is the next guess."""
        with self._lock:
            self._size = min(self._size, window or max(asked // 2, _SMALLEST_GUESS))

    def limit_output(self, tokens: int) -> None:
        with self._lock:
            self._output = min(self._output, tokens)

    def _look_up(self) -> None:
        detected = 0 if self._settings.window else self._detect()
        self._answered = detected is not None
        self.stated = detected or None
        self._size = self._settings.window or detected or self._default
        self._expires = time.monotonic() + _REMEMBERED_SECONDS

"""One log on standard error: JSON lines, or plain ones on a terminal, and never a secret."""

import logging
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import structlog
from structlog.typing import EventDict, Processor

from workers.jobs.masking import mask_secrets

log = structlog.get_logger()


class _StandardError(logging.Handler):
    """Looks the stream up for each line, since a progress display may stand in for it."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            sys.stderr.write(self._line(record) + "\n")
            sys.stderr.flush()
        except OSError:
            self.handleError(record)

    def _line(self, record: logging.LogRecord) -> str:
        try:
            return self.format(record)
        except (TypeError, ValueError):
            # A library's arguments do not fit its message. Python would print both unmasked.
            record.msg, record.args = f"{record.msg} {record.args}", ()
            return self.format(record)


_HANDLER = _StandardError()


def configure_logs(secrets: Sequence[str], level: int = logging.INFO) -> None:
    """`level` is for our own lines. Libraries log warnings and errors, in the same form."""

    def mask(logger: object, method: str, line: EventDict) -> EventDict:
        return {key: _masked(value, secrets) for key, value in line.items()}

    annotate: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
    ]
    renderer: Processor = (
        structlog.dev.ConsoleRenderer(colors=False, repr_native_str=True)
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer()
    )
    formatter = structlog.stdlib.ProcessorFormatter
    _HANDLER.setFormatter(
        formatter(
            foreign_pre_chain=[*annotate, structlog.stdlib.add_logger_name],
            processors=[formatter.remove_processors_meta, mask, renderer],
        )
    )
    logging.getLogger().addHandler(_HANDLER)
    logging.getLogger("revmend").setLevel(level)
    structlog.configure(
        processors=[*annotate, formatter.wrap_for_formatter],
        logger_factory=lambda *names: logging.getLogger("revmend"),
        wrapper_class=structlog.stdlib.BoundLogger,
    )


@contextmanager
def logging_everything() -> Iterator[None]:
    """For a long-running process: what Python would print by itself goes to the log too."""
    configure_logs(())
    hooks = threading.excepthook, sys.unraisablehook
    logging.captureWarnings(True)
    threading.excepthook = lambda crash: log.error("thread crashed", exc_info=crash.exc_value)
    sys.unraisablehook = lambda crash: log.warning("error ignored", exc_info=crash.exc_value)
    try:
        yield
    finally:
        threading.excepthook, sys.unraisablehook = hooks
        logging.captureWarnings(False)


def _masked(value: Any, secrets: Sequence[str]) -> Any:
    """Whatever is not JSON becomes text here, as the renderer's own `repr` would go unmasked."""
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, Mapping):
        return {_masked(str(key), secrets): _masked(item, secrets) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_masked(item, secrets) for item in value]
    return mask_secrets(str(value), secrets)

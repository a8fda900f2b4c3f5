"""One log on standard error: JSON lines, or plain ones on a terminal, and never a secret."""

import logging
import sys
from collections.abc import Sequence

import structlog
from structlog.typing import EventDict, Processor

from workers.jobs.masking import mask_secrets


class _StandardError(logging.Handler):
    """Looks the stream up for each line, since a progress display may stand in for it."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            sys.stderr.write(self.format(record) + "\n")
            sys.stderr.flush()
        except (OSError, ValueError):
            self.handleError(record)


_HANDLER = _StandardError()


def configure_logs(secrets: Sequence[str], level: int = logging.INFO) -> None:
    """`level` is for our own lines. Libraries log warnings and errors, in the same form."""

    def mask(logger: object, method: str, line: EventDict) -> EventDict:
        return {
            key: mask_secrets(value, secrets) if isinstance(value, str) else value
            for key, value in line.items()
        }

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
            foreign_pre_chain=annotate,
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

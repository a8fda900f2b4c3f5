"""The start and the end of a long-running command, whose standard error is a log."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import structlog

from retrieval.errors import BadInput, Unavailable
from service.cli.exits import EXIT_BAD_INPUT, EXIT_INTERNAL_ERROR
from service.logs import logging_everything
from service.settings import Settings, load_settings, misspelled_settings

log = structlog.get_logger()


@contextmanager
def logged_process() -> Iterator[Settings]:
    """What another command would complain of is a line of the log, for a collector to parse."""
    with logging_everything():
        try:
            for warning in misspelled_settings():
                log.warning(warning)
            yield load_settings()
        except (BadInput, Unavailable) as error:
            log.error(str(error))
            sys.exit(EXIT_BAD_INPUT)
        except OSError as error:
            log.error(f"{error}. Check the path, its owner and the disk.")
            sys.exit(EXIT_BAD_INPUT)
        except Exception:
            log.exception("This is a bug in revmend. Please report it, with this traceback.")
            sys.exit(EXIT_INTERNAL_ERROR)

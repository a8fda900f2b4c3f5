"""Celery on Redis. A message says only that a job is due, so one may be lost or doubled."""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from types import ModuleType
from typing import Any, Self
from urllib.parse import urlsplit

import redis
import structlog
from celery import Celery
from celery.loaders.app import AppLoader
from celery.worker import state as worker_state
from kombu.exceptions import KombuError

from retrieval.errors import BadInput, Unavailable

log = structlog.get_logger()

QUEUE = "revmend"
_TASK = "revmend.run_due_reviews"
_TIMEOUTS = {"socket_connect_timeout": 2, "socket_timeout": 2}
# A worker that is woken goes on until nothing is due, so a burst needs only a few wake-ups.
_UNSENT_LIMIT = 10
_SECONDS_BETWEEN_WAKE_UPS = 0.1
_STOP_SECONDS = 3


class _InstalledModules(AppLoader):
    """Celery's own loader puts the working directory first on `sys.path`."""

    def import_from_cwd(self, module: str, imp: Any = None, package: Any = None) -> ModuleType:
        return import_module(module, package)


class Broker:
    def __init__(self, url: str) -> None:
        self._place = _place_of(url)
        self._url = url
        self._unsent: queue.Queue[bool] = queue.Queue(_UNSENT_LIMIT)
        self._celery = Celery("revmend", loader=_InstalledModules, fixups=[], set_as_current=False)
        # Else other threads get a fallback app, which imports the working directory's celeryconfig.
        self._celery.set_default()
        self._celery.conf.update(
            # Unlike `broker_url`, these two are not overridden by a stray CELERY_BROKER_URL.
            broker_read_url=url,
            broker_write_url=url,
            broker_transport_options={**_TIMEOUTS, "socket_keepalive": True, "max_retries": 0},
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            task_default_queue=QUEUE,
            task_ignore_result=True,
            task_publish_retry=False,
            # A message is acknowledged on arrival. The lease, not Redis, guards a running job.
            task_acks_late=False,
            worker_enable_remote_control=False,
            worker_prefetch_multiplier=1,
        )

    def __enter__(self) -> Self:
        threading.Thread(target=self._send_wake_ups, name="broker", daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        with suppress(queue.Full):
            self._unsent.put_nowait(False)

    def check(self) -> None:
        """Raises `Unavailable` unless Redis answers."""
        try:
            with redis.Redis.from_url(self._url, retry=None, **_TIMEOUTS) as client:
                client.ping()
        except redis.AuthenticationError as error:
            raise Unavailable(
                f"The broker at {self._place} wants a password, or another one. Set"
                " REVMEND_BROKER_URL to redis://:PASSWORD@HOST:PORT/0."
            ) from error
        except redis.RedisError as error:
            raise Unavailable(
                f"Cannot use the broker at {self._place}: {str(error).rstrip('.')}. Check that"
                " Redis is up and REVMEND_BROKER_URL is right."
            ) from error

    def wake(self) -> None:
        """Returns at once, whatever state Redis is in."""
        with suppress(queue.Full):
            self._unsent.put_nowait(True)

    @contextmanager
    def consuming(self, run_due: Callable[[], None], slots: int) -> Iterator[None]:
        """A Celery worker that calls `run_due` for each message.

        Its pool is of threads, which share the model's concurrency limit and the slots with the
        jobs that the sweeper starts. It installs no signal handlers.
        """

        @self._celery.task(name=_TASK, shared=False)
        def run_due_reviews() -> None:
            log.info("woken by the broker")
            run_due()

        worker = self._celery.WorkController(
            pool_cls="threads",
            concurrency=slots,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
        thread = threading.Thread(target=worker.start, name="celery", daemon=True)
        thread.start()
        try:
            yield
        finally:
            worker_state.should_stop = 0  # type: ignore[assignment]
            thread.join(_STOP_SECONDS)

    def _send_wake_ups(self) -> None:
        while self._unsent.get():
            try:
                self._celery.send_task(_TASK, ignore_result=True)
            except (KombuError, redis.RedisError, OSError) as error:
                log.warning("wake-up not sent", broker=self._place, cause=str(error))
            time.sleep(_SECONDS_BETWEEN_WAKE_UPS)


def _place_of(url: str) -> str:
    """The host and port. A malformed URL is not repeated, as any part may be the password."""
    with suppress(ValueError):
        parts = urlsplit(url)
        database = parts.path.strip("/") or "0"
        is_redis = parts.scheme in ("redis", "rediss")
        if (
            is_redis
            and parts.hostname
            and database.isdigit()
            and "@" not in parts.query + parts.fragment
        ):
            return f"{parts.hostname}:{parts.port or 6379}"
    raise BadInput(
        "REVMEND_BROKER_URL is not understood. Write redis://:PASSWORD@HOST:PORT/0, with any"
        " @, /, ? or # in the password percent-encoded."
    )

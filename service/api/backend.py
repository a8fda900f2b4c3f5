"""What the routes work with."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request

from storage.database import Database
from workers.jobs.broker import Broker
from workers.jobs.settings import JobSettings


@dataclass(frozen=True, kw_only=True)
class Backend:
    database: Database
    jobs: JobSettings
    token: str = field(repr=False)
    can_post: bool
    """The GitHub App is set up."""
    broker: Broker | None
    wake: Callable[[], None]
    """Tells the runners that a job is due. Neither waits nor fails."""
    closing: threading.Event = field(default_factory=threading.Event)


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


TheBackend = Annotated[Backend, Depends(_backend)]

"""What the routes work with."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends, Request

from service.access.vault import Vault
from storage.database import Database
from workers.jobs.settings import JobSettings

if TYPE_CHECKING:
    from workers.jobs.broker import Broker


@dataclass(frozen=True, kw_only=True)
class Backend:
    database: Database
    jobs: JobSettings
    token: str = field(repr=False)
    vault: Vault
    broker: "Broker | None"
    wake: Callable[[], None]
    """Tells the runners that a job is due. Neither waits nor fails."""
    closing: threading.Event = field(default_factory=threading.Event)

    @property
    def can_post(self) -> bool:
        """The GitHub App is set up. It may read the database."""
        return bool(self.jobs.github.current().app_id)


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


TheBackend = Annotated[Backend, Depends(_backend)]

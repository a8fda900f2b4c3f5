"""The routes for probes and for Prometheus. They name no repository."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import structlog
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from retrieval.cache.disk import least_room
from retrieval.errors import BadInput, Unavailable
from service.api.backend import Backend, TheBackend
from service.api.errors import documented
from service.api.metrics import Readings
from service.api.replies import Health, Readiness
from storage import schema
from storage.totals import Totals, read_totals

log = structlog.get_logger()

Reading = TypeVar("Reading")

# Prometheus gives up after ten seconds, and would then learn nothing at all.
_PATIENCE_SECONDS = 5
# Apart from the routes' threads, which all wait when the database is frozen.
_READERS = ThreadPoolExecutor(8, "metrics")

router = APIRouter()


@router.head("/healthz", include_in_schema=False)
@router.get("/healthz", response_description="The process answers.")
async def health() -> Health:
    """Tells that the process is alive."""
    return Health(status="ok")


@router.head("/readyz", include_in_schema=False)
@router.get(
    "/readyz",
    response_description="Reviews are accepted.",
    responses=documented({503: "The database is unavailable, or has another release's schema."}),
)
def readiness(backend: TheBackend) -> Readiness:
    """Checks the database and its schema, and reports on the broker."""
    try:
        schema.require_current(backend.database)
    except BadInput:
        raise HTTPException(
            503, "The database has another release's schema. Run `revmend migrate`, or upgrade."
        ) from None
    if backend.broker is None:
        return Readiness(status="ok", broker="none")
    return Readiness(status="ok", broker="ok" if _broker_is_up(backend) else "unreachable")


@router.get(
    "/metrics",
    response_class=PlainTextResponse,
    response_description="Prometheus's text format.",
)
async def metrics(request: Request, backend: TheBackend) -> Response:
    """Gives Prometheus's metrics, also while the database or the broker is down."""
    totals, broker_is_up = await asyncio.gather(
        _in_time(_totals, backend), _in_time(_broker_is_up, backend)
    )
    readings = Readings(
        totals=totals,
        broker_is_up=bool(broker_is_up) if backend.broker else None,
        room=least_room(backend.jobs.data_dir, backend.database.folder or backend.jobs.data_dir),
        responses=request.app.state.responses,
    )
    return Response(generate_latest(readings), media_type=CONTENT_TYPE_PLAIN_0_0_4)


async def _in_time(read: Callable[[Backend], Reading], backend: Backend) -> Reading | None:
    reading = asyncio.wrap_future(_READERS.submit(read, backend))
    try:
        return await asyncio.wait_for(reading, _PATIENCE_SECONDS)
    except TimeoutError:
        return None


def _totals(backend: Backend) -> Totals | None:
    try:
        schema.require_current(backend.database)
        return read_totals(backend.database)
    except (BadInput, Unavailable) as error:
        log.warning("metrics incomplete", cause=str(error))
        return None


def _broker_is_up(backend: Backend) -> bool:
    try:
        if backend.broker is not None:
            backend.broker.check()
    except Unavailable:
        return False
    return True

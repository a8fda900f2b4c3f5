"""The web application: its routes put together."""

from collections import Counter
from typing import Any

from fastapi import FastAPI

from analyzers.version import VERSION
from service.access.headers import SafeHeaders
from service.api import bench, docs, feedback, monitoring, repositories, reviews, webhook
from service.api.backend import Backend
from service.api.errors import handle_errors
from service.api.openapi import describe
from service.api.traffic import CountResponses
from service.pages import routes, setup, sign_in


class _Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        self.openapi_schema = self.openapi_schema or describe(self)
        return self.openapi_schema


def create_app(backend: Backend) -> FastAPI:
    app = _Application(
        title="revmend",
        version=VERSION,
        description="Reviews pull requests and repairs their vulnerabilities.",
        # FastAPI's own pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
        # Its redirect would take the host from a header of the request.
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.backend = backend
    handle_errors(app)
    app.add_middleware(SafeHeaders)
    app.state.responses = Counter()
    app.add_middleware(CountResponses, responses=app.state.responses)
    api = (reviews, feedback, repositories, bench, webhook, monitoring, docs)
    for module in (*api, sign_in, setup, routes):
        app.include_router(module.router)
    return app

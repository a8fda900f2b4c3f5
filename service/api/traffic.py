"""Counts this process's responses, also those that leave no trace in the database."""

from collections import Counter

from starlette.types import ASGIApp, Message, Receive, Scope, Send

DOORS = ("webhook", "api", "dashboard")
_PROBES = ("/healthz", "/readyz", "/metrics")


class CountResponses:
    def __init__(self, app: ASGIApp, responses: Counter[tuple[str, int]]) -> None:
        self._app = app
        self._responses = responses

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in _PROBES:
            await self._app(scope, receive, send)
            return
        # The answer to a crash passes through no middleware.
        status = 500

        async def send_and_note(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
            await send(message)

        try:
            await self._app(scope, receive, send_and_note)
        finally:
            self._responses[_door_of(scope["path"]), status] += 1


def _door_of(path: str) -> str:
    """Never the path itself, which may name a repository, and of which there is no end."""
    if path == "/webhooks/github":
        return "webhook"
    return "dashboard" if path == "/" or path.startswith("/ui/") else "api"

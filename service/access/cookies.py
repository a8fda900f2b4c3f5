"""The cookies: out of scripts' reach, not sent with other sites' forms, and tied to HTTPS."""

from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import urlsplit

from fastapi import Request, Response


@dataclass(frozen=True)
class Cookie:
    name: str
    lifetime: timedelta

    def read(self, request: Request) -> str:
        """Empty if it is mangled, since it may be sent back and Python may then refuse it."""
        value = request.cookies.get(self._name(request), "")
        return value if value.isascii() and value.isprintable() else ""

    def set(self, request: Request, response: Response, value: str) -> None:
        self._send(request, response, value, self.lifetime)

    def clear(self, request: Request, response: Response) -> None:
        self._send(request, response, "", timedelta())

    def _send(self, request: Request, response: Response, value: str, lifetime: timedelta) -> None:
        response.set_cookie(
            self._name(request),
            value,
            max_age=int(lifetime.total_seconds()),
            secure=is_https(request),
            httponly=True,
            # A strict cookie would not come with a link from a pull request, nor back from GitHub.
            samesite="lax",
        )

    def _name(self, request: Request) -> str:
        # Browsers let no other host, not even a sibling domain, set a cookie with this prefix.
        return f"__Host-{self.name}" if is_https(request) else self.name


def own_address(request: Request) -> str:
    """Where GitHub is to send this browser back to."""
    public_url: str | None = request.app.state.backend.jobs.public_url
    return public_url or f"{'https' if is_https(request) else 'http'}://{request.url.netloc}"


def is_https(request: Request) -> bool:
    """Any proxy is believed here, as one that lies only keeps its own user from signing in."""
    public = urlsplit(request.app.state.backend.jobs.public_url or "")
    return (
        request.url.scheme == "https"
        or request.headers.get("x-forwarded-proto", "").startswith("https")
        or (public.scheme == "https" and public.netloc.lower() == request.url.netloc.lower())
    )

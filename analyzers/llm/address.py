"""A server's base URL, read from the forms in which people type it."""

from dataclasses import dataclass
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Address:
    origin: str
    path: str
    query: str
    exact: bool
    """The operator gave the whole endpoint, so nothing about the path is to be guessed."""

    @classmethod
    def parse(cls, url: str, endpoint: str) -> "Address":
        parts = urlsplit(url.strip())
        path = parts.path.rstrip("/")
        origin = f"{parts.scheme}://{parts.netloc}"
        return cls(origin, path.removesuffix(endpoint), parts.query, path.endswith(endpoint))

    def url(self, path: str) -> str:
        return self.origin + path + (f"?{self.query}" if self.query else "")


def public_url(url: str) -> str:
    """The URL without the parts that may hold a credential."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

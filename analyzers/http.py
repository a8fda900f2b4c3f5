"""The one place where HTTP clients are built."""

from collections.abc import Mapping

import httpx

from analyzers.version import VERSION

_CONNECT_SECONDS = 10.0


def http_client(*, timeout: float, headers: Mapping[str, str] | None = None) -> httpx.Client:
    """A client that gives up after `timeout` seconds of silence.

    It takes a proxy from HTTPS_PROXY and NO_PROXY, and a private CA from SSL_CERT_FILE. It follows
    no redirect, since only the operator names hosts.
    """
    return httpx.Client(
        timeout=httpx.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
        headers={"User-Agent": f"revmend/{VERSION}", **(headers or {})},
        limits=httpx.Limits(max_connections=None),
        follow_redirects=False,
    )

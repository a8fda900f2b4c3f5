"""The one place where HTTP clients are built."""

import ssl
import threading
from collections.abc import Mapping

import httpx

from analyzers.version import VERSION
from retrieval.change.decoding import printable
from retrieval.network.proxies import Proxy, proxy_for
from retrieval.network.trust import tls_context

_CONNECT_SECONDS = 10.0


def http_client(*, timeout: float, headers: Mapping[str, str] | None = None) -> httpx.Client:
    """A client that gives up after `timeout` seconds of silence.

    A request raises `BadInput` if the proxy or CA file that it needs is set wrongly. No redirect
    is followed, since only the operator names hosts.
    """
    return httpx.Client(
        timeout=httpx.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
        headers={"User-Agent": f"revmend/{VERSION}", **(headers or {})},
        transport=_Router(),
        follow_redirects=False,
    )


class _Router(httpx.BaseTransport):
    """Sends each request the way that git would be sent, and names a proxy that fails it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._routes: dict[tuple[str, Proxy | None], httpx.HTTPTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        try:
            proxy = proxy_for(str(request.url))
        except ValueError:
            raise httpx.InvalidURL("The port is out of range.") from None
        route = self._route(request.url.scheme, proxy)
        if proxy is None:
            return route.handle_request(request)
        try:
            response = route.handle_request(request)
        except (httpx.ProxyError, httpx.ConnectError, httpx.ConnectTimeout) as error:
            cause = printable(proxy.masked(str(error)))[:300]
            raise httpx.ProxyError(f"{cause}, through {proxy}") from None
        if response.status_code == httpx.codes.PROXY_AUTHENTICATION_REQUIRED:
            response.close()
            raise httpx.ProxyError(f"407 Proxy Authentication Required, through {proxy}")
        return response

    def close(self) -> None:
        with self._lock:
            for route in self._routes.values():
                route.close()

    def _route(self, scheme: str, proxy: Proxy | None) -> httpx.HTTPTransport:
        with self._lock:
            if (scheme, proxy) not in self._routes:
                self._routes[scheme, proxy] = _open_route(scheme, proxy)
            return self._routes[scheme, proxy]


def _open_route(scheme: str, proxy: Proxy | None) -> httpx.HTTPTransport:
    to_proxy = tls_context() if proxy and proxy.scheme == "https" else None
    return httpx.HTTPTransport(
        # Loading the certificates is slow, and plain HTTP needs none.
        verify=tls_context() if scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        proxy=httpx.Proxy(proxy.url, ssl_context=to_proxy) if proxy else None,
        limits=httpx.Limits(max_connections=None),
    )

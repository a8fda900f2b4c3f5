"""Which proxy, if any, an address is reached through.

git and httpx each read the usual variables in a way of their own, so neither is left to.
"""

import base64
import ipaddress
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from retrieval.errors import BadInput

_USUAL_PORTS = {"http": 80, "https": 443}
_EXEMPTION_WITH_PORT = re.compile(r"(\[.*\]|[^:]*):([0-9]{1,5})")


@dataclass(frozen=True)
class Proxy:
    variable: str
    scheme: str
    place: str
    """Its host and port."""
    user: str = field(repr=False)
    password: str = field(repr=False)

    def __str__(self) -> str:
        return f"the proxy {self.place} ({self.variable})"

    @property
    def url(self) -> str:
        login = f"{quote(self.user, safe='')}:{quote(self.password, safe='')}@"
        return f"{self.scheme}://{login if self.user or self.password else ''}{self.place}"

    @property
    def secrets(self) -> list[str]:
        """Each form in which the password may be echoed, the longest first."""
        basic = base64.b64encode(f"{self.user}:{self.password}".encode()).decode()
        secret = self.password or self.user
        return [basic, quote(secret, safe=""), secret] if secret else []

    def masked(self, text: str) -> str:
        for secret in self.secrets:
            text = text.replace(secret, "***")
        return text


def proxy_for(url: str) -> Proxy | None:
    """Raises `BadInput` if the variable that applies names no usable proxy."""
    parts = urlsplit(url)
    variable = _first_set(f"{parts.scheme}_proxy", "all_proxy")
    if variable is None or parts.scheme not in _USUAL_PORTS:
        return None
    host, port = (parts.hostname or "").rstrip("."), parts.port or _USUAL_PORTS[parts.scheme]
    exemptions = os.environ.get(_first_set("no_proxy") or "", "").replace(",", " ").lower().split()
    if any(_exempts(exemption, host, port) for exemption in exemptions):
        return None
    return _read(variable)


def proxy_secrets() -> list[str]:
    """What logs and errors must hide."""
    secrets = []
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        if variable := _first_set(name):
            # A proxy that cannot be read is neither used nor quoted.
            with suppress(BadInput):
                secrets += _read(variable).secrets
    return secrets


def _first_set(*names: str) -> str | None:
    spellings = (spelling for name in names for spelling in (name, name.upper()))
    return next((each for each in spellings if os.environ.get(each, "").strip()), None)


def _read(variable: str) -> Proxy:
    text = os.environ[variable].strip()
    # Any part of a malformed address may be the password, so none is quoted.
    malformed = BadInput(
        f"{variable} is not the address of an HTTP or HTTPS proxy. Write"
        " http://USER:PASSWORD@HOST:PORT, with any / ? # [ or ] in the password percent-encoded."
    )
    try:
        parts = urlsplit(text if "://" in text else f"http://{text}")
        port = parts.port or _USUAL_PORTS[parts.scheme]
    except (ValueError, KeyError):
        raise malformed from None
    host = parts.hostname or ""
    has_more = parts.path.strip("/") or parts.query or parts.fragment
    if has_more or not (text.isprintable() and re.fullmatch(r"[a-z0-9_.:-]+", host)):
        raise malformed
    return Proxy(
        variable=variable,
        scheme=parts.scheme,
        place=f"[{host}]:{port}" if ":" in host else f"{host}:{port}",
        user=unquote(parts.username or ""),
        password=unquote(parts.password or ""),
    )


def _exempts(exemption: str, host: str, port: int) -> bool:
    name = exemption.rpartition("://")[2].rstrip("/")
    if with_port := _EXEMPTION_WITH_PORT.fullmatch(name):
        name = with_port[1]
        if int(with_port[2]) != port:
            return False
    if name == "*":
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        domain = name.lstrip("*").strip(".")
        return host == domain or host.endswith(f".{domain}")
    try:
        return address in ipaddress.ip_network(name.strip("[]"), strict=False)
    except ValueError:
        return False

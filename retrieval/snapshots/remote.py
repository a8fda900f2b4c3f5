"""A remote repository: which addresses and refs may be fetched, and how git is to reach it."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from retrieval.errors import BadInput, Unavailable
from retrieval.network.proxies import proxy_for
from retrieval.snapshots.runner import NO_USER_CONFIG, Finished, Git

# Narrower than any URL parser, so that git and this check cannot see different hosts.
_HOST = r"(?P<host>[a-z0-9_][a-z0-9_.-]*|\[[0-9a-f:.]+\])(?::(?P<port>[0-9]{1,5}))?"
_URL = re.compile(
    rf"(?P<scheme>(?-i:https?))://{_HOST}(?:/[\w.~%+@:,=/-]*)?", re.ASCII | re.IGNORECASE
)
_NOT_IN_A_REF = re.compile(r"[ ~^:?*\[\\]|\.\.|@\{|//|^[-+/.]|/\.|[/.]$|\.lock(?:/|$)|^@?$")
_MAX_REF_LENGTH = 1000
_SILENT_SECONDS = 120

# git marks what the server says, whose own disk may be full.
_OUR_DISK_IS_FULL = re.compile(r"(?m)^(?!remote:).*(No space left|Out of diskspace|Disk quota)")
# Each is what git says, then the remedy. Whatever else goes wrong may pass.
_REFUSALS = (
    (
        r"(response|HTTP code|returned error:) 407",
        "Give the proxy's user and password, as in http://USER:PASSWORD@HOST:PORT.",
    ),
    (
        r"couldn't find remote ref|not our ref|unadvertised object|no such remote ref",
        "Give a branch, a tag or a full commit id that the repository has.",
    ),
    (
        r"could not read (Username|Password)|Authentication failed|returned error: 40[13]",
        "Access was denied. Check the address, and that the token may read the repository.",
    ),
    (
        r"returned error: 30\d",
        "Redirects are not followed. Give the repository's present address, ending in .git.",
    ),
    (
        r"repository '.*' not found|returned error: 4(?!08|29)|is this a git repository",
        "Check the address, and that the token may read the repository.",
    ),
    (
        r"certificate|CA cert",
        "If the host uses a private CA, name its certificate file in SSL_CERT_FILE.",
    ),
)


class RemoteDown(Unavailable):
    """A fetch failed, and not because the remote refused it."""


@dataclass(frozen=True)
class Remote:
    url: str
    token: str | None = field(default=None, repr=False)

    def reached_by(self, git: Git) -> Git:
        """`git`, allowed to speak HTTP, with the token for this address alone."""
        config = {
            "http.followRedirects": "false",
            "http.lowSpeedLimit": "1",
            "http.lowSpeedTime": str(_SILENT_SECONDS),
            "protocol.version": "2",
        }
        if self.token:
            config[f"http.{self.url}.extraHeader"] = f"Authorization: Basic {self._credentials}"
        variables = {**NO_USER_CONFIG, "GIT_ALLOW_PROTOCOL": "http:https"}
        return _on_the_way_to(self.url, git.with_config(config).with_variables(variables))

    def explain(self, failed: Finished) -> BadInput | Unavailable:
        proxy = proxy_for(self.url)
        errors = proxy.masked(failed.errors) if proxy else failed.errors
        if self.token:
            # git prints what the server says, and a server may echo the request.
            errors = errors.replace(self._credentials, "***").replace(self.token, "***")
        way = f", through {proxy}" if proxy else ""
        problem = f"Could not fetch from {self.url}{way}: {failed._replace(errors=errors).cause}."
        if _OUR_DISK_IS_FULL.search(errors):
            return Unavailable(
                f"{problem} The disk of the cache is full. Free some space, or lower"
                " REVMEND_CACHE_GB."
            )
        for complaint, remedy in _REFUSALS:
            if re.search(complaint, errors.replace(self.url, "")):
                return BadInput(f"{problem} {remedy}")
        return RemoteDown(f"{problem} Check the network, or try again later.")

    @property
    def _credentials(self) -> str:
        return base64.b64encode(f"x-access-token:{self.token}".encode()).decode()


def check_remote_url(url: str, allowed_hosts: Sequence[str]) -> None:
    """Entries are `host`, which allows any port, or `host:port`."""
    host, port = host_and_port(url)
    if {host, f"{host}:{port}"}.isdisjoint(entry.strip().lower() for entry in allowed_hosts):
        raise BadInput(
            f"The host {host}:{port} is not allowed. To fetch from it, add it to REVMEND_GIT_HOSTS."
        )


def host_and_port(url: str) -> tuple[str, int]:
    """Raises `BadInput` unless the URL is plain HTTP(S). It is never quoted: it may be secret."""
    if re.match(r"https?://[^/]*@", url, re.IGNORECASE):
        raise BadInput(
            "The repository's URL holds a user name or password, which would end up in logs. "
            "Remove everything up to the @."
        )
    match = _URL.fullmatch(url)
    if not match or int(match["port"] or 0) > 65535:
        raise BadInput(
            "The repository's URL is not a plain http or https address. Write it like "
            "https://HOST/OWNER/NAME.git, with a host from REVMEND_GIT_HOSTS."
        )
    return match["host"].lower(), int(match["port"] or (443 if match["scheme"] == "https" else 80))


def check_ref(ref: str) -> None:
    if _NOT_IN_A_REF.search(ref) or not ref.isprintable() or len(ref) > _MAX_REF_LENGTH:
        raise BadInput(
            f"{ref[:100]!r} cannot be fetched. Give the name of a branch or tag, "
            "or a full commit id."
        )


def _on_the_way_to(url: str, git: Git) -> Git:
    """With the proxy and the authorities that the HTTP clients use, and none of git's choosing."""
    # ssl is slow to import, and most commands fetch nothing.
    from retrieval.network.trust import trusted_bundle

    proxy = proxy_for(url)
    files = {}
    if url.startswith("https:"):
        files["GIT_SSL_CAINFO"] = trusted_bundle()
    if proxy and proxy.scheme == "https":
        files["GIT_PROXY_SSL_CAINFO"] = trusted_bundle()
    config = {"http.proxy": proxy.url if proxy else "", "http.proxyAuthMethod": "basic"}
    routed = git.with_config(config).with_variables({"no_proxy": "", "NO_PROXY": ""})
    return replace(routed, files=files)

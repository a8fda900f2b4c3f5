"""Checks the service's own side: its address and its admin token."""

import ipaddress
from urllib.parse import urlsplit

from service.access.keys import UNGUESSABLE_LENGTH
from service.diagnosis.result import Diagnosis


def check_public_url(url: str | None) -> Diagnosis:
    remedy = "Set REVMEND_PUBLIC_URL to the HTTPS address at which people and GitHub reach it."
    if url is None:
        detail = "None is set, so what is posted on GitHub cannot link to these pages."
        return Diagnosis("Public URL", "not_configured", detail, remedy)
    if is_loopback(url):
        detail = f"{url} can be reached only from this machine."
    elif not url.startswith("https://"):
        detail = f"{url} carries tokens and cookies unencrypted."
    elif urlsplit(url).path:
        detail = f"{url} has a path, but the pages are served only at the root of a host."
    else:
        return Diagnosis("Public URL", "ok", f"It is {url}.")
    return Diagnosis("Public URL", "warning", detail, remedy)


def check_admin_token(token: str | None) -> Diagnosis:
    if token is None:
        detail = "None is set, so the service keeps a random one in its data folder."
        return Diagnosis("Admin token", "not_configured", detail)
    if len(token) >= UNGUESSABLE_LENGTH:
        return Diagnosis("Admin token", "ok", f"It has {UNGUESSABLE_LENGTH} characters or more.")
    return Diagnosis(
        "Admin token",
        "warning",
        f"It has fewer than {UNGUESSABLE_LENGTH} characters, so it might be guessed.",
        "Set REVMEND_API_TOKEN to the output of `openssl rand -hex 32`.",
    )


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified

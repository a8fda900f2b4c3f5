"""Slows the guessing of tokens, at the sign-in form and in the API alike."""

import ipaddress
from datetime import timedelta
from math import ceil

from fastapi import HTTPException, Request

from service.access.keys import UNGUESSABLE_LENGTH, digest_of, same
from service.api.backend import Backend
from storage.access_tables import TokenRow
from storage.sign_in_attempts import Limit, note_failure, time_barred
from storage.tokens import active_token

MOST_FAILURES = 10
_LIMIT = Limit(MOST_FAILURES, timedelta(minutes=5))
_IPV6_NETWORK_BITS = 64


class WrongToken(Exception):
    """It is unknown, expired or revoked."""


def check_token(request: Request, backend: Backend, token: str) -> TokenRow | None:
    """None for REVMEND_API_TOKEN. After too many wrong ones from an address it raises 429."""
    is_short = len(token) < UNGUESSABLE_LENGTH
    # Counted apart, so that a client with a revoked token locks out no holder of a short one.
    origin = f"{_network_of(request)} {'short' if is_short else 'long'}"
    if is_short:
        # Answering a right one would tell a guesser. No guessing finds a long one.
        _refuse_for(time_barred(backend.database, origin, _LIMIT))
    if same(token, backend.token):
        return None
    if row := active_token(backend.database, digest_of(token)):
        return row
    _refuse_for(note_failure(backend.database, origin, _LIMIT))
    raise WrongToken


def _refuse_for(wait: timedelta | None) -> None:
    if wait is not None:
        seconds = ceil(wait.total_seconds())
        raise HTTPException(
            429,
            "Too many wrong tokens came from your address. Check yours, and try again in"
            f" {seconds} seconds.",
            {"Retry-After": str(seconds)},
        )


def _network_of(request: Request) -> str:
    """One customer has a whole IPv6 network."""
    try:
        parsed = ipaddress.ip_address(request.client.host if request.client else "")
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv4Address):
        return str(parsed)
    network = ipaddress.IPv6Network((int(parsed), _IPV6_NETWORK_BITS), strict=False)
    return str(parsed.ipv4_mapped or network)

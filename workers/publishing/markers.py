"""The hidden first line by which revmend knows its own comments.

Only the first line counts. Nothing that is quoted or reviewed can get there.
"""

import re
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

Kind = Literal["summary", "failure", "review", "finding", "suggestion"]
"""A `suggestion` is a finding whose comment offers its fix for one click."""

_MARKER = re.compile(r"<!-- revmend:([a-z]+)(?: (\S+))? -->(?:\r?\n|\Z)")


class Marker(NamedTuple):
    kind: str
    fingerprint: str


def marked(kind: Kind, text: str, fingerprint: str = "") -> str:
    label = f"{kind} {quote(fingerprint, safe='')}" if fingerprint else kind
    return f"<!-- revmend:{label} -->\n\n{text}"


def read_marker(body: str) -> Marker | None:
    match = _MARKER.match(body)
    return Marker(match[1], unquote(match[2] or "")) if match else None


def unmarked(body: str) -> str:
    return body.partition("\n")[2].strip()

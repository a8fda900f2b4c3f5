"""The hidden first line by which revmend knows its own comments.

    <!-- revmend:KIND [LABEL] [NAME=VALUE]... -->

Only the first line counts. Nothing that is quoted or reviewed can get there. Markers outlive
releases, so the form is fixed, and a reader passes over the names that it does not know.
"""

import re
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

Kind = Literal["summary", "failure", "review", "finding", "suggestion", "reply"]
"""A `suggestion` is a finding whose comment offers its fix for one click."""

_MARKER = re.compile(
    r"<!-- revmend:(?P<kind>[a-z]+)(?: (?P<label>[^\s=]+))?(?P<fields>(?: \w+=\S*)*) -->"
    r"(?=\r?\n|\Z)"
)
_STANDING = re.compile(r"<!-- revmend:now ([a-z]+) -->\s+> [^\n]*\s*")
# A record of another form would take another name.
_RECORD = "record1"


class Marker(NamedTuple):
    kind: str
    fingerprint: str


def marked(kind: Kind, text: str, fingerprint: str = "") -> str:
    label = f"{kind} {quote(fingerprint, safe='')}" if fingerprint else kind
    return f"<!-- revmend:{label} -->\n\n{text}"


def read_marker(body: str) -> Marker | None:
    match = _MARKER.match(body)
    return Marker(match["kind"], unquote(match["label"] or "")) if match else None


def record_in(body: str) -> str:
    """Still packed. Empty if it has none."""
    match = _MARKER.match(body)
    fields = dict(field.split("=", 1) for field in match["fields"].split()) if match else {}
    return fields.get(_RECORD, "")


def with_record(body: str, packed: str) -> str:
    """Puts it into the marker, in place of any that was there."""
    match = _MARKER.match(body)
    if match is None or not packed:
        return body
    return f"{body[: match.start('fields')]} {_RECORD}={packed}{body[match.end('fields') :]}"


def unmarked(body: str) -> str:
    return body.partition("\n")[2].strip()


def standing_of(body: str) -> str:
    """What a finding's comment says has become of it, or nothing."""
    match = _STANDING.match(unmarked(body))
    return match[1] if match else ""


def with_standing(body: str, standing: str, line: str) -> str:
    """Puts one line under the marker, in place of any that was there."""
    text = unmarked(body)
    if match := _STANDING.match(text):
        text = text[match.end() :]
    return f"{body.splitlines()[0]}\n\n<!-- revmend:now {standing} -->\n\n> {line}\n\n{text}"

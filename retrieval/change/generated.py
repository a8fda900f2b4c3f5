"""Recognises a generated file by its content."""

import re

from retrieval.change.names import extension, names

_HEADER_CHARACTERS = 4096
# Only the comments that open a file count: a generator holds the same words further down.
_OPENING_COMMENTS = re.compile(
    r"(?>(?:\s+|(?://|#|--|;)[^\n]*|/\*.*?\*/|<!--.*?-->|<\?php|<\?xml.*?\?>)*)", re.DOTALL
)
_MAX_HEADER_LINE = 300
_MINIFIED_LINE_LENGTH = 1000
_MINIFIED_SPACE_SHARE = 0.08


def generated_sign(path: str, text: str) -> str | None:
    """What shows that a program wrote this text, if anything does."""
    if _has_generated_header(text):
        return "its header says so"
    if extension(path) in names("minifiable_extensions") and _is_minified(text):
        return "it is minified"
    return None


def _has_generated_header(text: str) -> bool:
    opening = _OPENING_COMMENTS.match(text[:_HEADER_CHARACTERS])
    comments = opening[0] if opening else ""
    if "generated" not in comments.lower():
        return False
    header = "\n".join(line[:_MAX_HEADER_LINE] for line in comments.splitlines() if line.strip())
    return any(
        re.search(pattern, header, re.IGNORECASE | re.MULTILINE)
        for pattern in names("generated_headers")
    )


def _is_minified(text: str) -> bool:
    """Goes by the count of statements, since written code can hold one long string of data."""
    lines = text.split("\n")
    packed = sum(
        len(line)
        for line in lines
        if len(line) > _MINIFIED_LINE_LENGTH
        and line.count(" ") < _MINIFIED_SPACE_SHARE * len(line)
        and line.count(";") + line.count("{") > len(line) / 200
    )
    return packed > 0.9 * len(text)

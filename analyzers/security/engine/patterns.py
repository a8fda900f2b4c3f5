"""Decides whether a regular expression admits only harmless text."""

import re
from typing import Literal

_QUANTIFIER = r"[+*?]|\{\d*,?\d*\}"
_GROUPING = r"\((?:\?:|\?P?<\w+>)?|[)|]"
_FLAGS = re.compile(r"\(\?[aiu]+\)")
_START = re.compile(r"\^|\\A")
_END = re.compile(r"(?<!\\)(\$|\\[Zz])\Z")


def admits_only(pattern: str, punctuation: str, anchored: Literal["both", "start", "none"]) -> bool:
    """Whether all that matches consists of word characters and this punctuation.

    `anchored` says which ends the matching function itself ties to the ends of the text.
    """
    body = _FLAGS.sub("", pattern)
    starts, ends = _START.match(body), _END.search(body)
    body = body[starts.end() if starts else 0 : ends.start() if ends else len(body)]
    spans_all = ends and (starts or anchored == "start") and not _has_outer_choice(body)
    if anchored != "both" and not spans_all:
        return False
    marks = "".join(map(re.escape, punctuation))
    escaped = rf"\\[wd{marks}]"
    # A dash between two characters of a set is a range, which may hold anything.
    dash = r"|(?<=\[)-|-(?=\])" if "-" in punctuation else ""
    in_set = marks.replace(r"\-", "")
    ranges = "[a-z]-[a-z]|[A-Z]-[A-Z]|[0-9]-[0-9]"
    characters = rf"\[(?>(?:{ranges}|{escaped}|[\w{in_set}]{dash})+)\]"
    literal = rf"(?!\.)[\w{marks}]"
    piece = f"{characters}|{escaped}|{literal}|{_QUANTIFIER}|{_GROUPING}"
    return "(?" not in re.sub(r"\(\?(:|P?<\w)", "", body) and bool(
        re.fullmatch(f"(?>(?:{piece})*)", body)
    )


def _has_outer_choice(body: str) -> bool:
    """In `^a|b$`, each anchor binds only one side."""
    depth = 0
    for character in body:
        depth += (character == "(") - (character == ")")
        if character == "|" and depth == 0:
            return True
    return False

"""Tells whether a repository's regular expression could hang a review.

The ways in which a pattern can match at one position are counted, erring on the high side.
"""

import re
from collections.abc import Iterator

_OPEN_ENDED = 1000
_MOST_WAYS = 200 * _OPEN_ENDED
_PROSE_KEYS = ("label", "names", "title", "cause", "consequence", "habit", "subject")
_CONDITION_KEYS = ("when", "unless")
_PIECE = re.compile(
    r"""(?P<unknown>\\[1-9]|\(\?P=|\(\?\(|\(\?\#|\(\?[a-zA-Z-]*x)
    |\\.|\[\^?+\]?+(?>(?:\\.|[^\]\\])*)\]
    |(?P<open>\(\??)|(?P<close>\))|(?P<choice>\|)
    |(?P<repeat>[*+?]|\{(?P<least>\d{0,9})(?P<comma>,?)(?P<most>\d{0,9})\})[?+]?
    |.""",
    re.VERBOSE | re.DOTALL,
)


def slow_text_in(table: object) -> str | None:
    """The first text in a spec's table that would be slow if it were used as a pattern."""
    return next((text for text in _texts(table) if could_be_slow(text)), None)


def could_be_slow(pattern: str) -> bool:
    # For each open group, the ways of each of its alternatives.
    groups = [[1]]
    after_group = False
    for piece in _PIECE.finditer(pattern):
        if piece["unknown"] or (piece["repeat"] and after_group and piece["repeat"] != "?"):
            return True
        after_group = bool(piece["close"])
        if piece["open"]:
            groups.append([1])
        elif piece["close"] and len(groups) > 1:
            ways = sum(groups.pop())
            groups[-1][-1] *= ways
        elif piece["choice"]:
            groups[-1].append(1)
        elif piece["repeat"]:
            groups[-1][-1] *= _lengths(piece)
        if sum(groups[-1]) > _MOST_WAYS:
            return True
    return False


def _lengths(repeat: re.Match[str]) -> int:
    if repeat["repeat"] == "?":
        return 2
    if repeat["repeat"] in ("*", "+") or (repeat["comma"] and not repeat["most"]):
        return _OPEN_ENDED
    return max(int(repeat["most"] or 0) - int(repeat["least"] or 0), 0) + 1


def _texts(table: object) -> Iterator[str]:
    pending = [table]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            for key, item in value.items():
                if key in _CONDITION_KEYS and isinstance(item, dict):
                    # Their keys are a call's keywords, which may be spelled like any of ours.
                    pending += item.values()
                elif key not in _PROSE_KEYS:
                    pending.append(item)

"""Finds the JSON in a model's reply, among reasoning, prose and fences."""

import json
import re
from collections.abc import Callable
from typing import Any

_THINKING_END = r"</think(?:ing)?>"
_ANSWER_AFTER_THINKING = re.compile(rf"{_THINKING_END}[ \t]*[\r\n{{\[`]")
_START = re.compile(
    rf"""(?P<thought>{_THINKING_END})
    | (?:\[\s*)?\{{\s*(?://[^\n]*\s*)?(?P<quote>["']?)(?P<key>\w+)["']?\s*:
    | ^[ \t]*(?:`{{1,3}}(?:json)?[ \t]*)?(?P<empty>\[\s*\])[ \t`\r]*$""",
    re.VERBOSE | re.MULTILINE,
)
_TOKEN = re.compile(
    r"""
    "(?>(?:[^"\\]++|\\.)*)"
    | (?<=[\s\[{,:])'(?>(?:[^'\\\n]++|\\.)*)'(?=\s*[,:\]}])
    | ["\[\]{}]""",
    re.VERBOSE | re.DOTALL,
)
# Each false start can cost a scan to the end of the reply.
_MOST_FALSE_STARTS = 50


class Unreadable(Exception):
    """A reply that says neither what it found nor that it found nothing."""


def json_values(reply: str, is_answer_key: Callable[[str], bool]) -> list[Any]:
    """The whole objects and lists that follow the reasoning, with small slips mended.

    One that never ends was cut off, unless it is only code in the prose. It is never completed,
    since what is missing could be a finding.
    """
    values: list[Any] = []
    unfinished = reply.lstrip().startswith("<think")
    position = false_starts = 0
    while start := _START.search(reply, position):
        position = start.end()
        if start["thought"]:
            # What follows the tag is read as if it began a line.
            reply, position, values, unfinished = reply[position:], 0, [], False
        elif start["empty"]:
            values.append([])
        elif found := _value_at(reply, start.start()):
            value, position = found
            values.append(value)
        else:
            false_starts += 1
            unfinished |= bool(start["quote"]) or is_answer_key(start["key"])
            if false_starts > _MOST_FALSE_STARTS:
                raise Unreadable("its JSON is broken")
    if unfinished:
        raise Unreadable("it breaks off before its end")
    return values


def json_entries(reply: str, list_key: str, *entry_keys: str) -> list[dict[str, Any]]:
    """The objects that a reply lists under `list_key`, in a bare list, or one by one."""
    entries: list[Any] = []
    for value in json_values(reply, (list_key, *entry_keys).__contains__):
        listed = value.get(list_key, [value]) if isinstance(value, dict) else value
        entries += listed if isinstance(listed, list) else []
    return [entry for entry in entries if isinstance(entry, dict)]


def _value_at(reply: str, start: int) -> tuple[Any, int] | None:
    try:
        return json.JSONDecoder(strict=False).raw_decode(reply, start)
    except RecursionError:
        return None
    except ValueError:
        end = _closing(reply, start)
    if end is None or _ANSWER_AFTER_THINKING.search(reply, start, end):
        return None
    from json_repair import loads

    try:
        return loads(reply[start:end]), end
    except (ValueError, RecursionError):
        return None


def _closing(reply: str, start: int) -> int | None:
    """Where the bracket at `start` is closed."""
    depth = 0
    for token in _TOKEN.finditer(reply, start):
        if token[0] == '"':
            return None
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth == 0:
            return token.end()
    return None

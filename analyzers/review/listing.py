"""Untrusted text, laid out so that it cannot pass for instructions.

Every line gets a gutter, so none can start like a line of the prompt, and every block gets a
fence that nothing in it can close.
"""

import json
import re
from collections.abc import Iterable, Sequence

from retrieval.change.change import Hunk, Line
from retrieval.change.decoding import printable

GAP = "..."
WORD_JOINER = "\u2060"
# Characters that a model would take for a line break, or that nobody can see.
_HIDDEN = re.compile("[\x00-\x08\x0a-\x1f\x7f\x85\u2028\u2029\U000e0000-\U000e007f]")
# Local servers turn these into the real tokens that end a message and start another.
_CHAT_MARKER = re.compile(
    r"(?<=<)(?=[|｜]\S{1,40}>|(?:start|end)_of_turn>|/s>|[be]os>)"
    r"|(?<=\[)(?=/?(?:INST|SYSTEM_PROMPT)\])"
)


def inert(text: str) -> str:
    """One line of valid Unicode that holds no chat template's marker."""
    shown = _HIDDEN.sub(lambda found: found[0].encode("unicode_escape").decode(), printable(text))
    return _CHAT_MARKER.sub(WORD_JOINER, shown)


def quoted(text: str) -> str:
    return inert(json.dumps(printable(text), ensure_ascii=False))


def fenced(lines: Sequence[str]) -> str:
    body = "\n".join(map(inert, lines))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"{fence}\n{body}\n{fence}"


def prose_lines(text: str) -> list[str]:
    return [f"> {line}" for line in text.splitlines()]


def diff_lines(hunks: Iterable[Hunk]) -> list[str]:
    lines: list[str] = []
    for hunk in hunks:
        if lines:
            lines.append(GAP)
        lines.extend(map(_diff_line, hunk.lines))
    return lines


def code_lines(numbered: Iterable[tuple[int, str]]) -> list[str]:
    lines: list[str] = []
    previous = None
    for number, text in numbered:
        if previous is not None and number != previous + 1:
            lines.append(GAP)
        lines.append(f"{number}   {text}")
        previous = number
    return lines


def _diff_line(line: Line) -> str:
    if line.marker == "-":
        return f"old {line.old_number} - {line.text}"
    return f"{line.new_number} {line.marker} {line.text}"

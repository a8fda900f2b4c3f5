"""Names in a file's lines, and the definitions that they stand for."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

from retrieval.change.decoding import SourceText
from retrieval.context.showable import LONGEST_LINE
from retrieval.index.index import Index
from retrieval.index.targets import Target
from retrieval.parsing.facts import CallFact
from retrieval.parsing.span import Span

_NAME = re.compile(r"(?:[^\W\d]|\$)[\w$]*")
# Comments and strings are told by their usual look, which needs no second parse. A mistake costs
# one snippet too many or too few.
_PROSE_OR_NAME = re.compile(
    r"""^\s*\*\s.*|//.*|/\*.*?(?:\*/|$)|(?:^|\s)\#\s.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
    rf"|(?P<name>(?<![\w.$]){_NAME.pattern}(?:(?:\??\.|->|::){_NAME.pattern})*)"
)


def mentions(source: SourceText, numbers: Iterable[int]) -> Iterator[CallFact]:
    """Each part of each dotted name on these lines, in the shape that the index resolves."""
    starts = [0, *accumulate(len(line) + 1 for line in source.utf8.split(b"\n"))]
    for number in numbers:
        line = source.excerpt(number, number)
        for found in _PROSE_OR_NAME.finditer(line if len(line) <= LONGEST_LINE else ""):
            if found["name"]:
                start = starts[number - 1] + len(line[: found.start()].encode())
                span = Span(start, start + len(found["name"].encode()), number, number)
                parts = _NAME.findall(found["name"])
                for position, part in enumerate(parts):
                    yield CallFact(part, tuple(parts[:position]), span)


def referents(index: Index, path: str, mention: CallFact) -> list[Target]:
    """What the name stands for, where that is more than a guess."""
    return [target for target in index.callees(path, mention) if not target.guess]

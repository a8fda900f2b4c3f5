"""Puts the code into a report, so that it can be shown without the repository."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

from analyzers.report import Finding
from retrieval.change.change import Change
from retrieval.change.decoding import printable
from retrieval.index.index import Index

_MOST_LINES = 6
_LONGEST_LINE = 240

Data = TypeVar("Data")


def quote_code(finding: Finding, change: Change, head: Index) -> Finding:
    def quote(path: str, start_line: int, end_line: int, on_left: bool = False) -> str:
        source = None if on_left else head.source(path)
        if source is not None:
            return _shortened(source.lines[start_line - 1 : end_line])
        file = change.by_path.get(path)
        return _shortened(
            [
                line.text
                for hunk in (file.hunks if file else ())
                for line in hunk.lines
                if start_line <= (line.number("left" if on_left else "right") or 0) <= end_line
            ]
        )

    own = quote(finding.path, finding.start_line, finding.end_line, finding.side == "left")
    return replace(
        finding,
        code="" if finding.commit else own,
        evidence=tuple(
            replace(step, code=quote(step.path, step.start_line, step.end_line))
            for step in finding.evidence
        ),
    )


def make_printable(data: Data) -> Data:
    """A copy in which every string is valid Unicode, which a path on disk need not be."""
    value: Any = data
    if isinstance(value, str):
        return cast(Data, printable(value))
    if type(value) is tuple:
        return cast(Data, tuple(make_printable(item) for item in value))
    if is_dataclass(value) and not isinstance(value, type):
        members = {
            field.name: make_printable(getattr(value, field.name)) for field in fields(value)
        }
        return cast(Data, replace(value, **members))
    return data


def _shortened(lines: Sequence[str]) -> str:
    return "\n".join(
        line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…"
        for line in lines[:_MOST_LINES]
    )

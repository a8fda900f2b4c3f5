"""The edits that a change makes to a file, and the functions that they can affect."""

import re
from dataclasses import dataclass
from itertools import groupby

from analyzers.security.engine.program import Program
from analyzers.security.engine.usage import source_name
from analyzers.security.engine.values import FunctionId
from retrieval.change.change import FileChange, Hunk, Side


@dataclass(frozen=True)
class Edit:
    """One run of removed and added lines. An empty range lies just before its start."""

    old: range
    new: range
    words: frozenset[str]
    hunk: Hunk

    def lines(self, side: Side) -> range:
        return self.new if side == "right" else self.old

    def touches(self, side: Side, first: int, last: int) -> bool:
        lines = self.lines(side)
        if lines:
            return lines.start <= last and first < lines.stop
        return first <= lines.start <= last + 1

    def lies_within(self, side: Side, first: int, last: int) -> bool:
        lines = self.lines(side)
        return first < lines.start <= last and lines.stop - 1 <= last


def words_in(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text))


def edits_of(file: FileChange) -> list[Edit]:
    edits = []
    for hunk in file.hunks:
        old = hunk.old_start + (hunk.old_count == 0)
        new = hunk.new_start + (hunk.new_count == 0)
        for is_context, group in groupby(hunk.lines, key=lambda line: line.marker == " "):
            lines = list(group)
            old_lines = range(old, old + sum(line.marker != "+" for line in lines))
            new_lines = range(new, new + sum(line.marker != "-" for line in lines))
            old, new = old_lines.stop, new_lines.stop
            if not is_context:
                words = words_in("\n".join(line.text for line in lines))
                edits.append(Edit(old_lines, new_lines, words, hunk))
    return edits


def lines_of(program: Program, function: FunctionId) -> tuple[int, int]:
    """Its first and last line, annotations included."""
    span, definition = program.function(function).span, program.definition(function)
    return definition.first_line if definition else span.start_line, span.end_line


def affected(program: Program, path: str, edits: list[Edit], side: Side) -> list[FunctionId]:
    """The functions that were edited, and those of the file that use a name which was."""
    body, *functions = program.functions(path)
    ranges = {function: lines_of(program, function) for function in functions}
    edited = {
        function
        for function, lines in ranges.items()
        if any(edit.touches(side, *lines) for edit in edits)
    }
    outer = [
        edit
        for edit in edits
        if not any(edit.lies_within(side, *ranges[function]) for function in edited)
    ]
    outer_words = frozenset().union(*(edit.words for edit in outer))
    words = frozenset().union(*(edit.words for edit in edits))
    found = [body] if outer else []
    for function in functions:
        declared = program.function(function)
        used = program.usage(function).mentions | words_in(" ".join(declared.annotations))
        captured = {source_name(name) for name in declared.captures}
        if function in edited or used & outer_words or captured & words:
            found.append(function)
    return found

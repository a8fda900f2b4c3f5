"""Definitions while they are being read: their place, their lines and their signature."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from retrieval.languages.language import Language
from retrieval.parsing.chains import name_parts, one_line
from retrieval.parsing.facts import (
    CALLABLE_KINDS,
    TYPE_KINDS,
    Chain,
    Definition,
    Parameter,
    Scope,
)
from retrieval.parsing.span import Span

_SPACE = re.compile(rb"\s*")
_LONGEST_LEAD = 120
_MEMBER_KINDS = {"function": "method", "variable": "field"}


class Margins:
    """A file's comments and decorators, by where they lie."""

    def __init__(self, source: bytes, lines: Sequence[int], language: Language) -> None:
        self.source = source
        self.lines = lines
        self.visibility = language.visibility
        self.comments: dict[int, Node] = {}
        """By their last row."""
        self._decorators: dict[int, Node] = {}
        self._decorator_ends: dict[int, int] = {}

    def add_decorator(self, node: Node) -> None:
        start, end = node.byte_range
        self._decorator_ends[start] = end
        self._decorators.setdefault(last_row(node), node)

    def after_decorators(self, start: int) -> int:
        while start in self._decorator_ends:
            space = _SPACE.match(self.source, self._decorator_ends[start])
            start = space.end() if space else len(self.source)
        return start

    def above(self, row: int) -> tuple[int, tuple[int, int] | None]:
        """The first line of what stands directly above this row, and the lines of its comments."""
        doc = None
        while (node := self._decorators.get(row - 1) or self.comments.get(row - 1)) is not None:
            first_row, column = node.start_point
            start = node.start_byte
            if column > _LONGEST_LEAD or self.source[start - column : start].strip():
                break
            if row - 1 not in self._decorators:
                doc = (self.lines[first_row], doc[1] if doc else self.lines[row - 1])
            row = first_row
        return self.lines[row], doc


class Draft:
    body: Node | None = None
    type: str | None = None
    value: Chain = ()
    value_position = 0
    doc: tuple[int, int] | None = None

    def __init__(
        self,
        position: int,
        node: Node,
        name_node: Node,
        name: str,
        kind: str,
        parent: "Draft | None",
        scope: Scope | None,
    ) -> None:
        self.position = position
        self.node = node
        self.name_node = name_node
        self.name = self.qualified = name
        self.kind = kind
        self.parent = parent
        self.scope = scope
        self.parameters: list[Parameter] = []
        self.bases: list[str] = []

    def place(self, owner_type: str | None) -> bool:
        """Settles its qualified name and its kind. False if it belongs nowhere."""
        if not self.name.isidentifier():
            self._split_name()
        if owner_type is not None:
            self.qualified = ".".join((*name_parts(owner_type.lstrip("(")), self.name))
        holder = self.parent
        if self.kind == "field" and self.scope is not None:
            while holder is not None and holder.kind not in TYPE_KINDS:
                holder = holder.parent
            if holder is None:
                return False
            self.scope = None
        is_member = holder is not None and holder.kind in TYPE_KINDS and self.scope is None
        if is_member or owner_type is not None:
            self.kind = _MEMBER_KINDS.get(self.kind, self.kind)
        if holder is not None:
            self.qualified = f"{holder.qualified}.{self.qualified}"
        return True

    def finish(self, margins: Margins) -> Definition:
        source, lines = margins.source, margins.lines
        outer_start, end = self.node.byte_range
        outer_row, column = self.node.start_point
        start = margins.after_decorators(outer_start)
        row = outer_row + source.count(b"\n", outer_start, start)
        end_row = last_row(self.node)
        signature_end = self._signature_end(source, start, end)
        signature_rows = source[start:signature_end].rstrip().count(b"\n")
        # Words such as `export` or `static` can lie before the node, on its line.
        lead_start = start if start > outer_start else start - min(column, _LONGEST_LEAD)
        lead = source[lead_start : self.name_node.start_byte].decode(errors="replace")
        shares_line = self.parent is not None and self.parent.node.start_point[0] == outer_row
        first_line, comment = (lines[row], None) if shares_line else margins.above(outer_row)
        return Definition(
            self.name,
            self.qualified,
            self.kind,
            Span(start, end, lines[row], lines[max(row, end_row)]),
            first_line,
            lines[row + signature_rows],
            one_line(source, start, signature_end),
            self.doc or comment,
            tuple(self.parameters),
            self.type,
            tuple(self.bases),
            margins.visibility(self.name, lead),
            self.parent.position if self.parent else None,
            self.scope,
            self.value,
            self.value_position,
        )

    def _split_name(self) -> None:
        """A name such as `Store::load` holds its owner."""
        parts = re.split(r"\.|::|\\", self.name.strip("\"'"))
        if all(parts):
            self.name = parts[-1]
            self.qualified = ".".join([*(name_parts(part)[0] for part in parts[:-1]), self.name])

    def _signature_end(self, source: bytes, start: int, end: int) -> int:
        if self.body is not None:
            # Comments before the body's first statement are no part of the signature.
            before = (
                self.body.prev_sibling
                if not source.startswith(b"{", self.body.start_byte)
                else None
            )
            while before is not None and before.is_extra:
                before = before.prev_sibling
            return max(start, before.end_byte if before else self.body.start_byte)
        if self.kind in CALLABLE_KINDS and self.kind != "macro":
            return end
        line_end = source.find(b"\n", max(start, self.name_node.start_byte), end)
        return end if line_end < 0 else line_end


def last_row(node: Node) -> int:
    """The row of its last character: some nodes take in the line end that follows them."""
    row, column = node.end_point
    return row - 1 if column == 0 and row > node.start_point[0] else row

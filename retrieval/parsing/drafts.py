"""Definitions while they are being read: their place, their lines and their signature."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct, field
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


class Draft(Struct, eq=False, gc=False):
    position: int
    node: Node
    name_node: Node
    name: str
    qualified: str
    kind: str
    parent: "Draft | None"
    scope: Scope | None
    row: int
    """Where it starts."""
    parameters: list[Parameter] = field(default_factory=list)
    bases: list[str] = field(default_factory=list)
    body: Node | None = None
    type: str | None = None
    value: Chain = ()
    value_position: int = 0
    doc: tuple[int, int] | None = None

    def place(self, owner_type: str | None) -> bool:
        """Settles its qualified name and its kind. False if it belongs nowhere."""
        if not self.name.isidentifier():
            self._split_name()
        if owner_type is not None:
            self.qualified = ".".join((*_owner_parts(owner_type), self.name))
        holder = self.parent
        if self.kind == "field" and self.scope is not None:
            while holder is not None and holder.kind not in TYPE_KINDS:
                holder = holder.parent
            if holder is None:
                return False
            self.scope = None
        is_member = holder is not None and holder.kind in TYPE_KINDS and self.scope is None
        # A field of a nameless type holds that type's members itself.
        is_nested = holder is not None and holder.kind == "field" and self.kind == "variable"
        if is_member or is_nested or owner_type is not None:
            self.kind = _MEMBER_KINDS.get(self.kind, self.kind)
        if holder is not None:
            self.qualified = f"{holder.qualified}.{self.qualified}"
        return True

    def finish(self, margins: Margins) -> Definition:
        source, lines = margins.source, margins.lines
        outer_start, end = self.node.byte_range
        start = margins.after_decorators(outer_start)
        if start > outer_start:
            row, lead_start = self.row + source.count(b"\n", outer_start, start), start
        else:
            # Words such as `export` or `static` can lie before the node, on its line.
            row, lead_start = self.row, source.rfind(b"\n", max(0, start - _LONGEST_LEAD), start)
            lead_start = lead_start + 1 if lead_start >= 0 else max(0, start - _LONGEST_LEAD)
        end_row = row if source.find(b"\n", start, end - 1) < 0 else last_row(self.node)
        signature_end = self._signature_end(source, start, end)
        signature_rows = source[start:signature_end].rstrip().count(b"\n") if end_row > row else 0
        lead = source[lead_start : self.name_node.start_byte].decode("utf-8", "replace")
        shares_line = self.parent is not None and self.parent.row == self.row
        first_line, comment = (lines[row], None) if shares_line else margins.above(self.row)
        return Definition(
            self.name,
            self.qualified,
            self.kind,
            Span(start, end, lines[row], lines[end_row if end_row > row else row]),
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
            body_start = self.body.start_byte
            if source.startswith(b"{", body_start):
                return body_start if body_start > start else start
            # Comments before the body's first statement are no part of the signature.
            before = self.body.prev_sibling
            while before is not None and before.is_extra:
                before = before.prev_sibling
            return max(start, before.end_byte if before else body_start)
        if self.kind in CALLABLE_KINDS and self.kind != "macro":
            return end
        line_end = source.find(b"\n", max(start, self.name_node.start_byte), end)
        return end if line_end < 0 else line_end


@lru_cache(maxsize=256)
def _owner_parts(written: str) -> Chain:
    return name_parts(written.lstrip("("))


def last_row(node: Node) -> int:
    """The row of its last character: some nodes take in the line end that follows them."""
    row, column = node.end_point
    return row - 1 if column == 0 and row > node.start_point[0] else row

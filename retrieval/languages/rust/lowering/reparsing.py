"""Parses a macro's arguments again as ordinary code, with their own positions in the file."""

import tree_sitter
import tree_sitter_rust
from tree_sitter import Node, Range

from retrieval.parsing.lowering.nodes import children

# Macros within macros are parsed again at each level.
_MOST_TIMES_OVER = 8


class Reparser:
    def __init__(self, source: bytes) -> None:
        self._text = bytearray(source + b";")
        self._allowed = _MOST_TIMES_OVER * len(source)
        self._parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_rust.language()))

    def arguments(self, tokens: Node) -> list[Node] | None:
        """The expressions between the commas, or None if they are not all expressions."""
        array = self._parsed(tokens, b"[]")
        return children(array) if array and array.type == "array_expression" else None

    def block(self, tokens: Node) -> Node | None:
        block = self._parsed(tokens, b"{}")
        return block if block and block.type == "block" else None

    def _parsed(self, tokens: Node, brackets: bytes) -> Node | None:
        text, (start, end) = self._text, tokens.byte_range
        self._allowed -= end - start
        if tokens.has_error or self._allowed < 0:
            return None
        kept = text[start], text[end - 1], text[end]
        text[start], text[end - 1], text[end] = *brackets, ord(";")
        row, column = tokens.end_point
        self._parser.included_ranges = [
            Range(tokens.start_point, (row, column + 1), start, end + 1)
        ]
        root = self._parser.parse(text).root_node
        text[start], text[end - 1], text[end] = kept
        statements = children(root)
        if root.has_error or not statements:
            return None
        return next(iter(children(statements[0])), None)

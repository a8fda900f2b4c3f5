"""Finds the pieces of a file that its grammar could not read."""

from collections.abc import Sequence

from tree_sitter import Node

from retrieval.parsing.drafts import last_row

_MOST_PIECES = 50


def unparsed_lines(root: Node, lines: Sequence[int]) -> tuple[tuple[int, int], ...]:
    """The first and last line of the outermost error nodes, in source order."""
    found: dict[tuple[int, int], None] = {}
    pending = [root] if root.has_error else []
    while pending and len(found) < _MOST_PIECES:
        node = pending.pop()
        if node.is_error:
            found[lines[node.start_point[0]], lines[last_row(node)]] = None
        else:
            pending += [child for child in reversed(node.children) if child.has_error]
    return tuple(found)

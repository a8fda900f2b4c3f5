"""Lowers Go to the intermediate form."""

from tree_sitter import Node

from retrieval.languages.go.lowering import declarations, expressions, statements
from retrieval.languages.go.lowering.walker import GoWalker
from retrieval.parsing.form import FileForm
from retrieval.parsing.lowering.rules import Rules

RULES = Rules(declarations.rules, expressions.rules, statements.rules)


def lower(root: Node, source: bytes) -> FileForm:
    return GoWalker(RULES, source).lower_file(root)

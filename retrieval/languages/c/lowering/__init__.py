"""Lowers C to the intermediate form."""

from tree_sitter import Node

from retrieval.languages.c.lowering import declarations, expressions, preprocessor, statements
from retrieval.languages.c.lowering.walker import CWalker
from retrieval.parsing.form import FileForm
from retrieval.parsing.lowering.rules import Rules

RULES = Rules(declarations.rules, expressions.rules, preprocessor.rules, statements.rules)


def lower(root: Node, source: bytes) -> FileForm:
    return CWalker(RULES, source).lower_file(root)

"""Lowers Java to the intermediate form."""

from tree_sitter import Node

from retrieval.languages.java.lowering import (
    calls,
    classes,
    expressions,
    functions,
    literals,
    patterns,
    statements,
)
from retrieval.languages.java.lowering.walker import JavaWalker
from retrieval.parsing.form import FileForm
from retrieval.parsing.lowering.rules import Rules

RULES = Rules(
    calls.rules,
    classes.rules,
    expressions.rules,
    functions.rules,
    literals.rules,
    patterns.rules,
    statements.rules,
)


def lower(root: Node, source: bytes) -> FileForm:
    return JavaWalker(RULES, source).lower_file(root)

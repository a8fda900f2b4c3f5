"""Lowers Python to the intermediate form."""

from tree_sitter import Node

from retrieval.languages.python.lowering import definitions, expressions, matching, statements, text
from retrieval.languages.python.lowering.walker import PythonWalker
from retrieval.parsing.form import FileForm
from retrieval.parsing.lowering.rules import Rules

RULES = Rules(definitions.rules, expressions.rules, matching.rules, statements.rules, text.rules)


def lower(root: Node, source: bytes) -> FileForm:
    return PythonWalker(RULES, source).lower_file(root)

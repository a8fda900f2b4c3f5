"""Lowers Ruby to the intermediate form."""

from tree_sitter import Node

from retrieval.languages.ruby.lowering import (
    assignments,
    calls,
    choices,
    definitions,
    expressions,
    patterns,
    statements,
    text,
)
from retrieval.languages.ruby.lowering.walker import RubyWalker
from retrieval.parsing.form import FileForm
from retrieval.parsing.lowering.rules import Rules

RULES = Rules(
    assignments.rules,
    calls.rules,
    choices.rules,
    definitions.rules,
    expressions.rules,
    patterns.rules,
    statements.rules,
    text.rules,
)


def lower(root: Node, source: bytes) -> FileForm:
    return RubyWalker(RULES, source, root).lower_file(root)

"""Lowers JavaScript, with JSX, to the intermediate form."""

from tree_sitter import Node

from retrieval.languages.javascript.lowering import (
    calls,
    classes,
    expressions,
    functions,
    jsx,
    objects,
    statements,
    text,
)
from retrieval.languages.javascript.lowering.walker import ScriptWalker
from retrieval.parsing.form import FileForm
from retrieval.parsing.lowering.rules import Rules

RULES = Rules(
    calls.rules,
    classes.rules,
    expressions.rules,
    functions.rules,
    jsx.rules,
    objects.rules,
    statements.rules,
    text.rules,
)


def lower(root: Node, source: bytes) -> FileForm:
    return ScriptWalker(RULES, source).lower_file(root)

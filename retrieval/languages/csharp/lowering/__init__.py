"""Lowers C# to the intermediate form."""

from tree_sitter import Node

from retrieval.languages.csharp.lowering import (
    classes,
    creation,
    expressions,
    functions,
    patterns,
    statements,
    text,
)
from retrieval.languages.csharp.lowering.walker import CSharpWalker
from retrieval.parsing.form import FileForm
from retrieval.parsing.lowering.rules import Rules

RULES = Rules(
    classes.rules,
    creation.rules,
    expressions.rules,
    functions.rules,
    patterns.rules,
    statements.rules,
    text.rules,
)


def lower(root: Node, source: bytes) -> FileForm:
    walker = CSharpWalker(RULES, source)
    classes.survey(walker, root)
    return walker.lower_file(root)

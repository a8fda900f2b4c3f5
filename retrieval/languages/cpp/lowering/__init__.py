"""Lowers C++ to the intermediate form: C's rules, and those for what C++ adds."""

from typing import cast

from tree_sitter import Node

from retrieval.languages.c.lowering import RULES as C_RULES
from retrieval.languages.cpp.lowering import calls, definitions, expressions, statements, variables
from retrieval.languages.cpp.lowering.walker import CppWalker
from retrieval.parsing.form import FileForm
from retrieval.parsing.lowering.rules import Rules

RULES = Rules(
    cast("Rules[CppWalker]", C_RULES),
    calls.rules,
    definitions.rules,
    expressions.rules,
    statements.rules,
    variables.rules,
)


def lower(root: Node, source: bytes) -> FileForm:
    return CppWalker(RULES, source).lower_file(root)

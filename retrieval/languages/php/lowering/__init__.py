"""Lowers PHP to the intermediate form."""

from tree_sitter import Node

from retrieval.languages.php.lowering import calls, definitions, expressions, statements, text
from retrieval.languages.php.lowering.walker import PhpWalker
from retrieval.parsing.form import FileForm
from retrieval.parsing.lowering.rules import Rules

RULES = Rules(calls.rules, definitions.rules, expressions.rules, statements.rules, text.rules)


def lower(root: Node, source: bytes) -> FileForm:
    walker = PhpWalker(RULES, source)
    definitions.survey(walker, root)
    return walker.lower_file(root)

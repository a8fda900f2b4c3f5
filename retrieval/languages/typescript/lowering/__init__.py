"""Lowers TypeScript, with TSX, to the intermediate form."""

from tree_sitter import Node

from retrieval.languages.javascript import lowering as javascript
from retrieval.languages.javascript.lowering.walker import ScriptWalker
from retrieval.languages.typescript.lowering import additions
from retrieval.parsing.form import FileForm
from retrieval.parsing.lowering.rules import Rules

RULES = Rules(javascript.RULES, additions.rules)


def lower(root: Node, source: bytes) -> FileForm:
    return ScriptWalker(RULES, source).lower_file(root)

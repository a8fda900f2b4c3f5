"""TypeScript, with TSX."""

import re
from dataclasses import replace

from retrieval.languages.javascript import NOT_NAMES, SHAPES, visibility
from retrieval.languages.language import Language, Shape

_TYPESCRIPT = Language(
    name="typescript",
    family="javascript",
    extensions=(".ts", ".mts", ".cts"),
    interpreters=("ts-node", "tsx", "deno", "bun"),
    grammar="tree_sitter_typescript.language_typescript",
    queries=("javascript/modules.scm", "typescript/facts.scm", "javascript/facts.scm"),
    visibility=visibility,
    not_names=NOT_NAMES,
    shapes={
        **SHAPES,
        "as_expression": Shape("cast", 1),
        "satisfies_expression": Shape("same"),
        "non_null_expression": Shape("same"),
        "instantiation_expression": Shape("same"),
    },
)

LANGUAGES = (
    _TYPESCRIPT,
    replace(
        _TYPESCRIPT,
        extensions=(".tsx",),
        interpreters=(),
        grammar="tree_sitter_typescript.language_tsx",
        queries=(*_TYPESCRIPT.queries, "javascript/jsx.scm"),
        # Flow's annotations are close to TypeScript's, and errors to JavaScript's grammar.
        takes_over=("javascript", re.compile(rb"@flow\s")),
    ),
)

"""C."""

from retrieval.languages.c.syntax import blank_annotations, read_declarator
from retrieval.languages.language import Language, Shape, visibility_by_keyword

SHAPES = {
    "identifier": Shape("name"),
    "field_expression": Shape("member", "argument", "field"),
    "call_expression": Shape("call", "function"),
    "subscript_expression": Shape("element", "argument"),
    "cast_expression": Shape("cast", "type"),
    "pointer_expression": Shape("same", "argument"),
    "parenthesized_expression": Shape("same"),
}

LANGUAGES = (
    Language(
        name="c",
        family="c",
        extensions=(".c", ".h"),
        grammar="tree_sitter_c.language",
        queries=("c/facts.scm",),
        visibility=visibility_by_keyword("public", static="private"),
        declarator=read_declarator,
        prepare=blank_annotations,
        shapes=SHAPES,
    ),
)

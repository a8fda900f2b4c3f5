"""Rust."""

from retrieval.languages.language import Language, Shape
from retrieval.languages.rust.syntax import read_name, refine, visibility

LANGUAGES = (
    Language(
        name="rust",
        family="rust",
        extensions=(".rs",),
        interpreters=("rust-script", "cargo"),
        grammar="tree_sitter_rust.language",
        queries=("rust/facts.scm",),
        visibility=visibility,
        declarator=read_name,
        refine=refine,
        carriage_return_ends_line=False,
        shapes={
            "identifier": Shape("name"),
            "type_identifier": Shape("name"),
            "scoped_type_identifier": Shape("name"),
            "primitive_type": Shape("name"),
            "self": Shape("name"),
            "super": Shape("name"),
            "crate": Shape("name"),
            "scoped_identifier": Shape("member", "path", "name"),
            "field_expression": Shape("member", "value", "field"),
            "call_expression": Shape("call", "function"),
            "macro_invocation": Shape("call", "macro"),
            "struct_expression": Shape("new", "name"),
            "index_expression": Shape("element"),
            "type_cast_expression": Shape("cast", "type"),
            "generic_function": Shape("same", "function"),
            "generic_type": Shape("same", "type"),
            "bracketed_type": Shape("same"),
            "qualified_type": Shape("same", "alias"),
            "reference_expression": Shape("same", "value"),
            "unary_expression": Shape("same"),
            "try_expression": Shape("same"),
            "await_expression": Shape("same"),
            "parenthesized_expression": Shape("same"),
            "string_literal": Shape("literal"),
            "array_expression": Shape("literal"),
        },
    ),
)

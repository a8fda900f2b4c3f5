"""Go."""

from retrieval.languages.language import Language, Shape


def _visibility(name: str, _lead: str) -> str:
    return "public" if name[:1].isupper() else "package"


LANGUAGES = (
    Language(
        name="go",
        family="go",
        extensions=(".go",),
        grammar="tree_sitter_go.language",
        queries=("go/facts.scm",),
        visibility=_visibility,
        carriage_return_ends_line=False,
        not_names=frozenset(),
        shapes={
            "identifier": Shape("name"),
            "selector_expression": Shape("member", "operand", "field"),
            "call_expression": Shape("call", "function"),
            "composite_literal": Shape("new", "type"),
            "index_expression": Shape("element", "operand"),
            "type_assertion_expression": Shape("cast", "type"),
            "type_conversion_expression": Shape("cast", "type"),
            "type_instantiation_expression": Shape("same", "type"),
            "type_identifier": Shape("name"),
            "qualified_type": Shape("name"),
            "slice_expression": Shape("same", "operand"),
            "unary_expression": Shape("same", "operand"),
            "parenthesized_expression": Shape("same"),
            "interpreted_string_literal": Shape("literal"),
        },
    ),
)

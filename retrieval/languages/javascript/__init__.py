"""JavaScript, with JSX."""

from retrieval.languages.language import Language, Shape, visibility_by_keyword

SHAPES = {
    "identifier": Shape("name"),
    "shorthand_property_identifier": Shape("name"),
    "type_identifier": Shape("name"),
    "this": Shape("name"),
    "super": Shape("name"),
    "member_expression": Shape("member", "object", "property"),
    "call_expression": Shape("call", "function"),
    "new_expression": Shape("call", "constructor"),
    "jsx_opening_element": Shape("call", "name"),
    "jsx_self_closing_element": Shape("call", "name"),
    "subscript_expression": Shape("element", "object"),
    "await_expression": Shape("same"),
    "parenthesized_expression": Shape("same"),
    "ternary_expression": Shape("same", "consequence"),
    "binary_expression": Shape("same", "right"),
    "assignment_expression": Shape("same", "right"),
    "string": Shape("literal"),
    "template_string": Shape("literal"),
    "array": Shape("literal"),
    "regex": Shape("literal"),
}
NOT_NAMES = frozenset({"import", "new"})

_by_keyword = visibility_by_keyword("public", private="private", protected="protected")


def visibility(name: str, lead: str) -> str:
    return "private" if name.startswith("#") else _by_keyword(name, lead)


LANGUAGES = (
    Language(
        name="javascript",
        family="javascript",
        extensions=(".js", ".jsx", ".mjs", ".cjs"),
        interpreters=("node", "nodejs", "zx"),
        grammar="tree_sitter_javascript.language",
        queries=(
            "javascript/modules.scm",
            "javascript/untyped.scm",
            "javascript/facts.scm",
            "javascript/jsx.scm",
        ),
        visibility=visibility,
        not_names=NOT_NAMES,
        shapes=SHAPES,
    ),
)

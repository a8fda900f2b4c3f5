"""Python."""

from retrieval.languages.language import Language, Shape


def _visibility(name: str, _lead: str) -> str:
    return "private" if name.startswith("_") and not name.endswith("__") else "public"


LANGUAGES = (
    Language(
        name="python",
        family="python",
        extensions=(".py", ".pyi", ".pyw"),
        interpreters=("python", "pypy", "uv"),
        grammar="tree_sitter_python.language",
        queries=("python/facts.scm",),
        visibility=_visibility,
        not_names=frozenset(),
        shapes={
            "identifier": Shape("name"),
            "attribute": Shape("member", "object", "attribute"),
            "call": Shape("call", "function"),
            "subscript": Shape("element", "value"),
            "await": Shape("same"),
            "parenthesized_expression": Shape("same"),
            "conditional_expression": Shape("same"),
            "list_splat": Shape("same"),
            "boolean_operator": Shape("same", "right"),
            "assignment": Shape("same", "right"),
            "string": Shape("literal"),
            "concatenated_string": Shape("literal"),
            "list": Shape("literal"),
            "dictionary": Shape("literal"),
            "set": Shape("literal"),
            "list_comprehension": Shape("literal"),
            "dictionary_comprehension": Shape("literal"),
        },
    ),
)

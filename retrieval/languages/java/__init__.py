"""Java."""

from retrieval.languages.language import Language, Shape, visibility_by_keyword

LANGUAGES = (
    Language(
        name="java",
        family="java",
        extensions=(".java",),
        interpreters=("java", "jbang"),
        grammar="tree_sitter_java.language",
        queries=("java/facts.scm",),
        visibility=visibility_by_keyword(
            "package", public="public", protected="protected", private="private"
        ),
        not_names=frozenset({"class", "super"}),
        shapes={
            "identifier": Shape("name"),
            "type_identifier": Shape("name"),
            "scoped_type_identifier": Shape("name"),
            "this": Shape("name"),
            "super": Shape("name"),
            "field_access": Shape("member", "object", "field"),
            "method_invocation": Shape("call", "object", "name"),
            "method_reference": Shape("call", 0, 1),
            "explicit_constructor_invocation": Shape("call", "constructor"),
            "object_creation_expression": Shape("new", "type"),
            "array_access": Shape("element", "array"),
            "cast_expression": Shape("cast", "type"),
            "parenthesized_expression": Shape("same"),
            "ternary_expression": Shape("same", "consequence"),
            "string_literal": Shape("literal"),
            "class_literal": Shape("literal"),
        },
    ),
)

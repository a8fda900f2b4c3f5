"""C#."""

from retrieval.languages.csharp.syntax import make_readable
from retrieval.languages.language import Language, Shape, visibility_by_keyword

LANGUAGES = (
    Language(
        name="csharp",
        family="csharp",
        extensions=(".cs", ".csx"),
        interpreters=("dotnet", "dotnet-script"),
        grammar="tree_sitter_c_sharp.language",
        queries=("csharp/facts.scm",),
        visibility=visibility_by_keyword(
            "package", public="public", protected="protected", private="private"
        ),
        prepare=make_readable,
        shapes={
            "identifier": Shape("name"),
            "generic_name": Shape("name"),
            "qualified_name": Shape("name"),
            "predefined_type": Shape("name"),
            "this": Shape("name"),
            "base": Shape("name"),
            "alias_qualified_name": Shape("name"),
            "member_access_expression": Shape("member", "expression", "name"),
            "invocation_expression": Shape("call", "function"),
            "constructor_initializer": Shape("keyword_call"),
            "object_creation_expression": Shape("new", "type"),
            "variable_declaration": Shape("new", "type"),
            "element_access_expression": Shape("element", "expression"),
            "cast_expression": Shape("cast", "type"),
            "as_expression": Shape("cast", "right"),
            "array_creation_expression": Shape("cast", "type"),
            "parenthesized_expression": Shape("same"),
            "await_expression": Shape("same"),
            "postfix_unary_expression": Shape("same"),
            "with_expression": Shape("same"),
            "conditional_expression": Shape("same", "consequence"),
            "binary_expression": Shape("same", "left"),
            "string_literal": Shape("literal"),
            "verbatim_string_literal": Shape("literal"),
            "raw_string_literal": Shape("literal"),
            "interpolated_string_expression": Shape("literal"),
            "typeof_expression": Shape("literal"),
        },
    ),
)

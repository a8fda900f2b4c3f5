"""PHP."""

from retrieval.languages.language import Language, Shape, visibility_by_keyword

LANGUAGES = (
    Language(
        name="php",
        family="php",
        extensions=(".php", ".phtml", ".php3", ".php4", ".php5", ".inc", ".module", ".ctp"),
        interpreters=("php",),
        grammar="tree_sitter_php.language_php",
        queries=("php/facts.scm",),
        visibility=visibility_by_keyword("public", protected="protected", private="private"),
        shapes={
            "name": Shape("name"),
            "qualified_name": Shape("name"),
            "relative_name": Shape("same", -1),
            "relative_scope": Shape("name"),
            "variable_name": Shape("name"),
            "member_access_expression": Shape("member", "object", "name"),
            "nullsafe_member_access_expression": Shape("member", "object", "name"),
            "scoped_property_access_expression": Shape("member", "scope", "name"),
            "class_constant_access_expression": Shape("member", 0, 1),
            "function_call_expression": Shape("call", "function"),
            "member_call_expression": Shape("call", "object", "name"),
            "nullsafe_member_call_expression": Shape("call", "object", "name"),
            "scoped_call_expression": Shape("call", "scope", "name"),
            "object_creation_expression": Shape("new"),
            "subscript_expression": Shape("element"),
            "parenthesized_expression": Shape("same"),
            "clone_expression": Shape("same"),
            "error_suppression_expression": Shape("same"),
            "assignment_expression": Shape("same", "right"),
            "binary_expression": Shape("same", "right"),
            "conditional_expression": Shape("same", 1),
        },
    ),
)

"""Ruby."""

from retrieval.languages.language import Language, Shape, visibility_by_keyword
from retrieval.languages.ruby.syntax import refine

LANGUAGES = (
    Language(
        name="ruby",
        family="ruby",
        extensions=(".rb", ".rake", ".ru", ".gemspec", ".jbuilder"),
        interpreters=("ruby", "jruby", "truffleruby"),
        grammar="tree_sitter_ruby.language",
        queries=("ruby/facts.scm",),
        visibility=visibility_by_keyword("public", private="private", protected="protected"),
        refine=refine,
        carriage_return_ends_line=False,
        shapes={
            # Calling a local's value leaves it as it is, so every name can be read as a call.
            "identifier": Shape("keyword_call"),
            "simple_symbol": Shape("keyword_call"),
            "super": Shape("keyword_call"),
            "self": Shape("name"),
            "constant": Shape("name"),
            "scope_resolution": Shape("name"),
            "instance_variable": Shape("name"),
            "class_variable": Shape("name"),
            "call": Shape("call", "receiver", "method"),
            "element_reference": Shape("element", "object"),
            "parenthesized_statements": Shape("same", -1),
            "operator_assignment": Shape("same", "right"),
            "conditional": Shape("same", "consequence"),
            "string": Shape("literal"),
            "array": Shape("literal"),
            "hash": Shape("literal"),
            "integer": Shape("literal"),
        },
    ),
)

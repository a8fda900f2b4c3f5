"""C++, which builds on C."""

from retrieval.languages.c import SHAPES
from retrieval.languages.cpp.syntax import ONLY_IN_CPP, blank_annotations, read_declarator, refine
from retrieval.languages.language import Language, Shape, visibility_by_keyword

LANGUAGES = (
    Language(
        name="cpp",
        family="c",
        extensions=(
            *(".cc", ".cpp", ".cxx", ".c++", ".C", ".cppm", ".ixx"),
            *(".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp"),
        ),
        grammar="tree_sitter_cpp.language",
        queries=("cpp/facts.scm",),
        visibility=visibility_by_keyword("public", static="private"),
        declarator=read_declarator,
        prepare=blank_annotations,
        refine=refine,
        takes_over=("c", ONLY_IN_CPP),
        shapes={
            **SHAPES,
            "this": Shape("name"),
            "qualified_identifier": Shape("name"),
            "template_function": Shape("name"),
            "new_expression": Shape("new", "type"),
            "compound_literal_expression": Shape("cast", "type"),
            "conditional_expression": Shape("same", "consequence"),
            "co_await_expression": Shape("same", "argument"),
            "string_literal": Shape("literal"),
        },
    ),
)

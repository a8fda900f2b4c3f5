"""Long chains and deep nesting in C++, Rust and Ruby, and what analyses read from their forms."""

import pytest

from retrieval.parsing.form import Call
from tests.conformance.interpreter import trace_of
from tests.conformance.languages import LANGUAGES
from tests.conformance.structure import check_structure, steps

FUNCTION = {
    "cpp": "void run() {{\n{};\n}}\n",
    "rust": "fn run() {{\n{};\n}}\n",
    "ruby": "def run\n{}\nend\n",
}


def lower(language, text):
    form = LANGUAGES[language].lower(text.encode())
    check_structure(form, text.encode())
    return form


def called(form):
    return [step.name for each in form.functions for step in steps(each) if isinstance(step, Call)]


@pytest.mark.parametrize("language", FUNCTION)
def test_a_sum_of_a_thousand_terms_is_right(language):
    form = lower(language, FUNCTION[language].format("out(" + " + ".join(["2 - 1"] * 500) + ")"))
    assert (trace_of(form), form.limits) == ("500", ())


@pytest.mark.parametrize(
    ("language", "opening", "closing"),
    [
        *((language, "f(", ")") for language in FUNCTION),
        *((language, "", ".g()") for language in FUNCTION),
        ("cpp", "[] { return ", "; }"),
        ("rust", "|| ", ""),
        ("rust", "m!(", ")"),
        ("ruby", "x.each { ", " }"),
        ("ruby", "x.other { ", " }"),
    ],
)
def test_deep_nesting_is_a_stated_limit_and_spares_the_rest(language, opening, closing):
    form = lower(language, FUNCTION[language].format(f"{opening * 300}f(){closing * 300};after()"))
    assert "nested too deeply" in form.limits[0]
    assert "after" in called(form)


def test_cpp_allocates_and_frees_by_calls_and_drops_std():
    form = lower("cpp", "void f() { char *p = new char[4]; std::strcpy(p, q); delete[] p; }")
    assert called(form) == ["operator new[]", "strcpy", "operator delete[]"]


def test_a_cpp_function_after_a_hidden_brace_stays_in_its_namespace():
    text = (
        "namespace n {\nvoid a() {\n#if X\nif (x) {\n#else\nif "
        "(y) {\n#endif\n}\n}\nvoid B::c() {}\n}}"
    )
    assert "n.B.c" in [function.name for function in lower("cpp", text).functions]

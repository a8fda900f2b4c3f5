"""No input makes a lowering fail, or lose code without saying so."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.parsing.form import BuildString, Call, Constant
from tests.conformance.interpreter import trace_of
from tests.conformance.languages import LANGUAGES
from tests.conformance.structure import check_structure, steps

FUNCTION = {
    "python": "def run():\n {}\n",
    "go": "package main\nfunc run() {{\n{}\n}}\n",
    "c": "void run(void) {{\n{};\n}}\n",
}


def lower(language, text):
    source = text.encode()
    form = LANGUAGES[language].lower(source)
    check_structure(form, source)
    return form


def lower_body(language, body):
    return lower(language, FUNCTION[language].format(body))


def every(form, kind):
    return [step for each in form.functions for step in steps(each) if isinstance(step, kind)]


def called(form):
    return {call.name for call in every(form, Call)}


@pytest.mark.parametrize("language", FUNCTION)
def test_a_sum_of_thousands_of_terms_is_right(language):
    form = lower_body(language, "out(" + " + ".join(["2 - 1"] * 2500) + ")")
    assert (trace_of(form), form.limits) == ("2500", ())


@pytest.mark.parametrize("language", ["python", "go"])
def test_thousands_of_joined_strings_are_one_string(language):
    form = lower_body(language, "out(" + " + ".join(['"a" + x'] * 2500) + ")")
    assert [len(built.parts) for built in every(form, BuildString)] == [5000]


@pytest.mark.parametrize(
    ("language", "arm", "separator"),
    [
        ("python", "if {0} == 1999: out({0})", "\n el"),
        ("go", "if {0} == 1999 {{ out({0}) }}", " else "),
        ("c", "if ({0} == 1999) out({0})", ";\nelse "),
    ],
)
def test_the_last_of_thousands_of_arms_is_reached(language, arm, separator):
    form = lower_body(language, separator.join(map(arm.format, range(2000))))
    assert (trace_of(form), form.limits) == ("1999", ())


@pytest.mark.parametrize(("language", "either"), [("python", "or"), ("go", "||"), ("c", "||")])
def test_the_last_of_a_thousand_alternatives_is_tested(language, either):
    form = lower_body(language, "out(" + f"1 == 2 {either} " * 1000 + "1 == 1)")
    assert trace_of(form) == "True"


@pytest.mark.parametrize(
    ("language", "opening", "middle", "closing"),
    [
        *((language, "f(", "1", ")") for language in FUNCTION),
        *((language, "", "f()", ".g()") for language in FUNCTION),
        ("python", "lambda: ", "1", ""),
        ("python", "[x for x in ", "y", "]"),
        ("python", "not ", "x", " if a else b"),
        ("go", "if x {\n", "f()", "\n}"),
        ("go", "func() {\n", "f()", "\n}()"),
        ("c", "{", "f();", "}"),
        ("c", "while (x) ", "f()", ""),
        ("c", "x = ", "1", ""),
    ],
)
def test_deep_nesting_is_a_stated_limit_and_spares_the_rest(language, opening, middle, closing):
    separator = {"python": "\n ", "go": "\n", "c": ";\n"}[language]
    form = lower_body(language, f"{opening * 400}{middle}{closing * 400}{separator}after()")
    assert form.limits[0].startswith("run")
    assert "nested too deeply" in form.limits[0]
    assert "after" in called(form)


def test_cleanups_within_cleanups_end_in_a_stated_limit(monkeypatch):
    monkeypatch.setattr("retrieval.parsing.lowering.jumps.MAX_REPEATED_STEPS", 500)
    levels = [f"{' ' * n}try: f()\n{' ' * n}finally:\n" for n in range(1, 40)]
    form = lower("python", f"def run():\n{''.join(levels)}{' ' * 40}last()\n")
    assert "cleanup code was left out" in form.limits[0]
    assert "last" in called(form)


@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("python", "x = f(first(1) $, second(2))\n third()"),
        ("python", "if first() ? and second():\n  pass\n third()"),
        ("go", "x := first(1) $ + second(2)\nthird()"),
        ("c", "int x = first(1) @ second(2);\nthird()"),
        ("c", "first(!x || y) { return; }\nsecond(x) { return; }\nthird()"),
        ("c", "first(item, items) { second(item); break; }\nthird()"),
        ("c", "#ifdef A\nfirst(); return;\n#elif B\nsecond();\n#else\nthird();\n#endif\n"),
        ("c", "#if A\nif (first()) {\n#else\nif (second()) {\n#endif\nreturn; }\nthird()"),
        ("c", "first(second());\nreturn;\nreached_by_a_macro: third()"),
        ("c", "switch (x) { case 1: first(); break;\nsecond(A + 1)\nthird(1); }"),
        ("c", "#if A\nend: first();\n#else\nend: second();\n#endif\nthird()"),
        ("c", "#if A\nif (first())\n#else\nif (second())\n#endif\nreturn;\nif (x) third()"),
        ("c", "for (;;) { first(second()); PROBE PROBE }\nthird()"),
        ("c", "switch (x) {\nfirst(A, B)\nsecond(C, D)\ndefault: third(); }"),
    ],
)
def test_calls_in_code_that_does_not_parse_are_kept(language, body):
    assert called(lower_body(language, body)) >= {"first", "second", "third"}


def test_an_else_that_is_cut_off_from_its_if_stays_in_the_function():
    form = lower_body("c", "if (a) {}\n#ifdef B\nelse if (b) { inner(); }\n#endif\n")
    assert [function.name for function in form.functions] == ["", "run"]
    assert "inner" in called(form)


def test_only_if_0_is_left_out():
    form = lower("c", "#if 0\nvoid a(void) {}\n#elif B\nvoid b(void) {}\n#else\nint c() {}\n#endif")
    assert [function.name for function in form.functions] == ["", "b", "c"]


def test_constants_that_cannot_be_stored_do_not_break_the_form():
    form = lower("python", f'a = {"9" * 5000}\nb = 0x{"f" * 40}\nc = "\\ud800\\U00ffffff"\n')
    assert [constant.value for constant in every(form, Constant)] == ["\ufffd\\U00ffffff"]


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
@given(data=st.data())
def test_damaged_programs_give_well_made_forms(language, data):
    programs = st.sampled_from(language.programs("own") + language.programs("behaviour"))
    source = data.draw(programs).read_bytes()
    for _ in range(data.draw(st.integers(1, 4))):
        start, length = data.draw(st.integers(0, len(source))), data.draw(st.integers(0, 30))
        filler = data.draw(st.sampled_from([b"", b"(", b"}", b"\n", b'"', b"*", b",", b"\xff"]))
        source = source[:start] + filler + source[start + length :]
    check_structure(language.lower(source), source)

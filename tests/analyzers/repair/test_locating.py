import pytest

from analyzers.repair.edits import DoesNotApply, apply_replacements
from analyzers.repair.locating import Rewrite, locate
from tests.support.indexing import index_of

PYTHON = "def view(a):\n    if a:\n        run(a)\n        log(a)\n    return a\n"
GUARDED = PYTHON.replace("        run(a)", "        if bad(a):\n            stop()\n        run(a)")
GO = "func view(a string) {\n\tif ok {\n\t\trun(a)\n\t}\n}\n"
GO_GUARDED = GO.replace("\t\trun(a)", "\t\tif bad(a) {\n\t\t\treturn\n\t\t}\n\t\trun(a)")


def rewritten(text, search, new, flawed=3, path="app"):
    index = index_of({"src/app": text.encode()})
    replacements = locate([Rewrite(path, search, new)], index, [("src/app", flawed)])
    return apply_replacements(replacements, index)[0].after


@pytest.mark.parametrize(
    ("search", "new"),
    [
        ("        run(a)", "        if bad(a):\n            stop()\n        run(a)"),
        ("run(a)", "if bad(a):\n    stop()\nrun(a)"),
        ("        run(a)", "if bad(a):\n    stop()\nrun(a)"),
        ("run(a)", "if bad(a):\n            stop()\n        run(a)"),
        (
            "run(a)\n        log(a)",
            "if bad(a):\n            stop()\n        run(a)\n        log(a)",
        ),
        ("    run(a)\n    log(a)\n", "    if bad(a):\n        stop()\n    run(a)\n    log(a)\n"),
        (
            "3           run(a)",
            "3           if bad(a):\n4               stop()\n5           run(a)",
        ),
        (
            "        run(a)",
            "        if bad(a):\n            stop()\n        run(a)\n        log(a)",
        ),
        ("        run(a)", "    if a:\n        if bad(a):\n            stop()\n        run(a)"),
    ],
    ids=[
        "exact",
        "no indentation",
        "none in the replacement",
        "none on the first line",
        "none on the first of two lines",
        "too little",
        "line numbers",
        "repeats the next line",
        "repeats the line before",
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_a_replacement_that_loses_its_indentation_or_repeats_context_is_mended(search, new, end):
    assert rewritten(PYTHON.replace("\n", end), search, new) == GUARDED.replace("\n", end)


@pytest.mark.parametrize(
    "new",
    [
        "if bad(a) {\n    return\n}\nrun(a)",
        "        if bad(a) {\n            return\n        }\n        run(a)",
        "\t\tif bad(a) {\n\t\t\treturn\n\t\t}\n\t\trun(a)\n\t}",
    ],
    ids=["no indentation", "spaces", "repeats a brace"],
)
def test_tabs_and_braces_stay_as_the_file_has_them(new):
    assert rewritten(GO, "run(a)", new) == GO_GUARDED


def test_a_closing_brace_that_the_replacement_needs_is_kept():
    assert "\t\t}\n\t}\n" in rewritten(GO, "\t\trun(a)", "\t\tif good(a) {\n\t\t\trun(a)\n\t\t}")


def test_a_part_of_a_line_can_be_replaced():
    assert rewritten(PYTHON, "run(", "walk(") == PYTHON.replace("run(", "walk(")


@pytest.mark.parametrize("rest", ["", "\nrun()\n"], ids=["no blank line", "a blank line"])
def test_a_number_alone_is_code_and_no_line_number(rest):
    assert rewritten(f"limit = 10\n{rest}", "10", "20") == f"limit = 20\n{rest}"


def test_of_equal_places_the_flawed_one_is_meant():
    assert rewritten("run(a)\nrun(a)\nrun(a)\n", "run(a)", "b", flawed=2) == "run(a)\nb\nrun(a)\n"


@pytest.mark.parametrize(
    ("search", "new", "path", "cause"),
    [
        ("run(a)", "run(a)", "app", "changes nothing"),
        ("run(a)", "        run(a)  \n", "app", "changes nothing"),
        ("fly(a)", "b", "app", "is not in"),
        ("(a)", "(b)", "app", "more than once"),
        ("", "b", "app", "is empty"),
        ("run(a)", "b", "../other", "no file"),
    ],
)
def test_an_edit_that_changes_nothing_or_has_no_place_is_dropped(search, new, path, cause):
    with pytest.raises(DoesNotApply, match=cause):
        rewritten(PYTHON, search, new, flawed=5, path=path)

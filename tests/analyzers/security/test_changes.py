"""A review reports what the change causes, on the line that is responsible."""

from dataclasses import replace

import pytest

from analyzers.security.analysis import analyze_change
from retrieval.change.change import Skip, SkipKind
from retrieval.index.index import Index
from tests.support.changes import change_between

STORE = """\
import sqlite3

connection = sqlite3.connect("shop.db")


def find_user(name):
    query = f"SELECT * FROM users WHERE name = '{name}'"
    return connection.execute(query).fetchone()
"""
BOUND_STORE = (
    STORE.replace('f"', '"').replace("'{name}'", "?").replace("(query)", "(query, [name])")
)
VIEWS = """\
from flask import Flask, abort, request

from store import find_user

app = Flask(__name__)


@app.route("/user")
def user():
    name = request.args["name"]
    return find_user(name)
"""
GUARD = "    if not name.isalnum():\n        abort(400)\n"
GUARDED_VIEWS = VIEWS.replace("    return find", GUARD + "    return find")
FLAWED = {"store.py": STORE, "views.py": VIEWS}
SINGLE = """\
import sqlite3
from flask import request

db = sqlite3.connect("a.db")


def search():
    term = request.args["q"]
    return db.execute("SELECT title FROM books WHERE title = '" + term + "'")
"""
FUNCTION = SINGLE[SINGLE.index("def search") :]


@pytest.fixture
def analyze(store):
    def run(before, after, **overrides):
        change = change_between(before, after)
        change = replace(change, files=tuple(replace(file, **overrides) for file in change.files))
        return analyze_change(change, Index(change.head, store), Index(change.base, store))

    return run


@pytest.fixture
def anchors(analyze):
    """The path and first line of code of each finding."""

    def run(before, edited):
        after = {path: text for path, text in (before | edited).items() if text is not None}
        files = change_between(before, after).by_path
        found = []
        for finding in analyze(before, after).findings:
            assert files[finding.path].shows("right", finding.start_line, finding.end_line)
            code = after[finding.path].splitlines()[finding.start_line - 1]
            found.append((finding.path, code.strip()))
        return found

    return run


def test_a_new_flaw_comes_with_evidence_across_files(analyze):
    result = analyze({}, FLAWED | {"README.md": "Shop\n"})
    (finding,) = result.findings
    flow = result.flows[finding.fingerprint]
    assert (finding.rule, finding.cwe, finding.source) == ("sql-injection", 89, "taint")
    assert (finding.severity, finding.path, finding.start_line) == ("high", "store.py", 8)
    assert [(step.path, step.start_line, step.note) for step in finding.evidence] == [
        ("views.py", 10, '`request.args["name"]` is request input.'),
        ("views.py", 11, "It is passed to `find_user`."),
        (
            "store.py",
            7,
            """It is joined into the query: `f"SELECT * FROM users WHERE name = '{name}'"`.""",
        ),
        ("store.py", 8, "`connection.execute` takes it as the query."),
    ]
    assert (flow.sink_name, flow.symbol) == ("sqlite3.Connection.execute", "find_user")
    assert STORE[flow.argument.start : flow.argument.end] == "query"
    assert (result.analysed, result.failed, result.notes) == ({"store.py", "views.py"}, {}, ())


def test_unbinding_a_query_is_anchored_on_the_sink(anchors):
    assert anchors(FLAWED | {"store.py": BOUND_STORE}, FLAWED) == [
        ("store.py", "return connection.execute(query).fetchone()")
    ]


def test_a_new_caller_of_an_old_sink_is_anchored_on_the_call(anchors):
    assert anchors({"store.py": STORE}, FLAWED) == [("views.py", "return find_user(name)")]


def test_a_second_source_into_a_flawed_sink_is_new(anchors):
    added = '\n\ndef owner():\n    return find_user(request.args["name"])\n'
    assert anchors(FLAWED, {"views.py": VIEWS + added}) == [
        ("views.py", 'return find_user(request.args["name"])')
    ]


def test_a_second_input_in_a_flawed_query_is_new(anchors):
    edited = SINGLE.replace('+ "\'")', '+ "\' AND year = " + request.args["year"])')
    assert len(anchors({"a.py": SINGLE}, {"a.py": edited})) == 1


def test_a_deleted_guard_is_anchored_where_it_was(anchors):
    filler = "".join(f"    step_{number}()\n" for number in range(12))
    before = GUARDED_VIEWS.replace(GUARD, GUARD + filler)
    after = before.replace(GUARD, "").replace("step_11()", "last_step()")
    assert anchors(FLAWED | {"views.py": before}, {"views.py": after}) == [("views.py", "step_0()")]


@pytest.mark.parametrize(
    ("use", "before", "after"),
    [
        ("    name = check(name)\n", "return int(text)", "return text.strip()"),
        (
            "    if not check(name):\n        abort(400)\n",
            "return text.isalnum()",
            "return len(text) < 9",
        ),
        ("    check(name)\n", "assert text.isalnum()", "assert text"),
    ],
)
def test_a_weakened_helper_far_from_the_sink_is_blamed(anchors, use, before, after):
    views = "from checks import check\n" + VIEWS.replace("    return find", use + "    return find")
    helper = "from rules import rule\n\ndef check(text):\n    return rule(text)\n"
    files = FLAWED | {"views.py": views, "checks.py": helper}
    rules = "def rule(text):\n    {}\n".format
    assert anchors(files | {"rules.py": rules(before)}, {"rules.py": rules(after)}) == [
        ("rules.py", after)
    ]


def test_a_helper_that_stops_cleaning_in_place_is_blamed(anchors):
    use = '    row = {"name": name}\n    tidy(row)\n    return find_user(row["name"])\n'
    views = "from rows import tidy\n" + VIEWS.replace("    return find_user(name)\n", use)
    helper = 'def tidy(row):\n    row["name"] = int(row["name"])\n    log()\n'
    before = FLAWED | {"views.py": views, "rows.py": helper}
    assert anchors(before, {"rows.py": "def tidy(row):\n    log()\n"}) == [("rows.py", "log()")]


def test_a_flipped_constant_in_another_file_is_blamed(anchors):
    views = "import flags\n" + GUARDED_VIEWS.replace("if not", "if flags.STRICT and not")
    before = FLAWED | {"views.py": views, "flags.py": "STRICT = True\n"}
    assert anchors(before, {"flags.py": "STRICT = False\n"}) == [("flags.py", "STRICT = False")]


def test_a_dropped_converter_is_blamed(anchors):
    views = (
        VIEWS[: VIEWS.index("@app")]
        + '@app.get("/<int:key>")\ndef user(key):\n    find_user(key)\n'
    )
    assert anchors(FLAWED | {"views.py": views}, {"views.py": views.replace("int:", "")}) == [
        ("views.py", '@app.get("/<key>")')
    ]


def test_an_import_of_the_unsafe_twin_is_blamed(anchors):
    before = FLAWED | {"bound.py": BOUND_STORE, "views.py": VIEWS.replace("store", "bound")}
    assert anchors(before, FLAWED) == [("views.py", "from store import find_user")]


@pytest.mark.parametrize(
    "edited",
    [
        {"a.py": "# Books.\n\n" + SINGLE},
        {"a.py": SINGLE.replace("    return", "    print(term)\n    return")},
        {"a.py": SINGLE.replace("term", "wanted").replace("search", "look_up")},
        {"a.py": SINGLE.replace('"q"', '"query"')},
        {"a.py": SINGLE.replace('execute("', 'execute(\n        "').replace('")\n', '",\n    )\n')},
        {"a.py": SINGLE.replace('("SELECT', '(f"SELECT').replace('" + term + "', "{term}")},
        {"a.py": SINGLE.replace('+ "\'")', '+ "\' ORDER BY title")')},
        {"a.py": SINGLE.replace("  return", "  return run(term)\n\ndef run(term):\n    return")},
        {"a.py": SINGLE.replace("\n", "\r\n")},
        {"a.py": None, "books/a.py": SINGLE},
        {"a.py": SINGLE.replace(FUNCTION, ""), "b.py": "from a import db, request\n" + FUNCTION},
        {"a.py": SINGLE + "\n\ndef other():\n    return search()\n"},
    ],
    ids=[
        "shifted", "edited nearby", "renamed", "input renamed", "reformatted", "restyled",
        "query extended", "helper extracted", "line ends", "file renamed", "moved", "called",
    ],
)  # fmt: skip
def test_an_old_flaw_is_not_reported(anchors, edited):
    assert anchors({"a.py": SINGLE}, edited) == []


def test_an_old_flaw_in_an_edited_helper_is_not_reported(anchors):
    assert anchors(FLAWED, {"store.py": STORE.replace("fetchone", "fetchall")}) == []
    assert (
        anchors(
            FLAWED, {"store.py": None, "db.py": STORE, "views.py": VIEWS.replace("store", "db")}
        )
        == []
    )


def test_a_fix_is_not_reported(anchors):
    assert anchors(FLAWED, {"store.py": BOUND_STORE}) == []
    assert anchors(FLAWED, {"views.py": GUARDED_VIEWS}) == []


@pytest.mark.parametrize(
    "edited",
    [
        {"a.py": SINGLE + "\n\n" + FUNCTION.replace("search", "again")},
        {
            "a.py": SINGLE.replace(
                "def search", FUNCTION.replace("search", "again") + "\n\ndef search"
            )
        },
        {
            "a.py": SINGLE.replace(
                "    return", "   " + FUNCTION.rpartition("return")[2] + "    return"
            )
        },
        {"b.py": SINGLE},
    ],
    ids=["below", "above", "in the same function", "in another file"],
)
def test_a_copy_of_an_old_flaw_is_new(anchors, edited):
    assert len(anchors({"a.py": SINGLE}, edited)) == 1


def test_a_flaw_that_replaces_another_is_new(anchors):
    other = SINGLE.replace("SELECT title FROM books WHERE title", "DELETE FROM loans WHERE reader")
    assert len(anchors({"a.py": SINGLE}, {"a.py": other})) == 1


def test_several_sources_into_one_sink_are_one_finding(analyze):
    added = '\n\ndef owner():\n    return find_user(request.form["owner"])\n'
    assert len(analyze({}, FLAWED | {"views.py": VIEWS + added}).findings) == 1


def test_a_fingerprint_outlives_formatting_and_tells_copies_apart(analyze):
    def fingerprints(text):
        return [finding.fingerprint for finding in analyze({}, {"a.py": text}).findings]

    first = fingerprints(SINGLE)
    assert fingerprints("\n\n" + SINGLE.replace(" + ", "\n        + ")) == first
    twice = fingerprints(
        SINGLE.replace("    return", "   " + FUNCTION.rpartition("return")[2] + "    return")
    )
    assert twice[0] == first[0] != twice[1]


def test_a_fingerprint_follows_a_renamed_file(analyze):
    before = {"a.py": SINGLE.replace('request.args["q"]', "1")}
    (kept,), (moved,) = (analyze(before, {path: SINGLE}).findings for path in ("a.py", "b.py"))
    assert kept.fingerprint == moved.fingerprint


def test_a_long_call_has_a_short_anchor(analyze):
    long = SINGLE.replace("SELECT title", '"\n' + '        "column, "\n' * 20 + '        "')
    (finding,) = analyze({}, {"a.py": long}).findings
    assert finding.start_line == finding.end_line == 9


@pytest.mark.parametrize("kind", [SkipKind.VENDORED, SkipKind.GENERATED, SkipKind.TOO_LARGE])
def test_a_skipped_file_is_still_analysed(analyze, kind):
    assert len(analyze({}, {"a.py": SINGLE}, skip=Skip(kind, "so it says")).findings) == 1


def test_a_file_whose_diff_is_not_shown_is_still_compared(analyze):
    after = {"a.py": SINGLE + "\n\n" + FUNCTION.replace("search", "again")}
    assert len(analyze({"a.py": SINGLE}, after, hunks=()).findings) == 1


def test_an_ignored_file_is_not_analysed(analyze):
    result = analyze({}, {"a.py": SINGLE}, skip=Skip(SkipKind.IGNORED, "by the config"))
    assert (result.findings, result.analysed) == ((), frozenset())


def test_a_file_that_comes_into_view_counts_as_new(analyze):
    assert len(analyze({"old/a.py": SINGLE}, {"a.py": SINGLE}, exposed=True).findings) == 1
    assert len(analyze({"a.txt": SINGLE}, {"a.py": SINGLE}).findings) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_the_encoding_does_not_matter(analyze, encoding):
    text = "# café\n" + SINGLE
    saved = text.replace("\n", "\r\n").rstrip().encode(encoding)
    (odd,), (plain,) = (analyze({}, {"a.py": content}).findings for content in (saved, text))
    assert odd == plain


def test_a_file_of_an_unknown_language_is_not_claimed(analyze):
    assert analyze({}, {"main.ml": "let x = 1\n", "a.py": "x = 1\n"}).analysed == {"a.py"}


def test_a_file_that_cannot_be_parsed_is_failed(analyze):
    result = analyze({}, {"a.py": SINGLE, "huge.py": "x = 1\n" * 3_000_000}, hunks=())
    assert (len(result.findings), set(result.failed)) == (1, {"huge.py"})


def test_a_new_public_function_that_builds_a_query_is_only_suspected(analyze):
    (finding,) = analyze({}, {"store.py": STORE}).findings
    assert finding.confidence < 0.5

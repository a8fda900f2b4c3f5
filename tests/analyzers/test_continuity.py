from dataclasses import replace

import pytest

from analyzers.continuity import Manners, Past, follow
from analyzers.report import Evidence, FileOutcome
from analyzers.review.ranking import Bar
from analyzers.sketches import condensed
from retrieval.change.classify import classify
from tests.support.changes import change_between
from tests.support.github.samples import finding, report

BASE = "import db\n\n\ndef other():\n    return 1\n"
CODE = f"""{BASE}

def total(order):
    prices = order.prices
    count = len(prices)
    rate = db.rate()
    return sum(prices[1:]) / count


def find(name):
    return db.run("SELECT " + name)
"""
SUM, QUERY = "    return sum(prices[1:]) / count", '    return db.run("SELECT " + name)'
SKIPS = {"title": "The first price is skipped", "explanation": "The slice leaves a price out."}
DIVIDES = {"title": "Division by zero", "explanation": "An empty order has a count of zero."}


class Pushes:
    """Reviews one head after another. A finding is given by the text of its line."""

    def __init__(self):
        self.past, self.base, self.count = Past(), {"app.py": BASE}, 0
        self.bar = Bar(0.5, 0.5, most_inline=10, most_unsure=10)

    def review(self, head, *findings, failed_in=None, ignore=(), model="coder", **manners):
        head = {"app.py": head} if isinstance(head, str) else head
        change = classify(change_between(self.base, head), ignore)
        self.count += 1
        status = "failed" if failed_in else "reviewed"
        outcomes = (
            FileOutcome(path=file.path, status=status, failed_in=failed_in) for file in change.files
        )
        placed = (place(head) for place in findings)
        raw = report(*placed, head=f"head {self.count}", files=tuple(outcomes), model=model)
        shown, self.past = follow(raw, change, [self.past], Manners(bar=self.bar, **manners))
        return [(each.fingerprint, each.start_line, each.placement) for each in shown.findings]

    @property
    def states(self):
        return {each.finding.fingerprint: each.state for each in self.past.findings}


def at(code, fingerprint, path="app.py", occurrence=0, **fields):
    def place(head):
        lines = head[path].splitlines()
        line = [n for n, text in enumerate(lines, start=1) if text == code][occurrence]
        return finding(line, path=path, fingerprint=fingerprint, code=code, **fields)

    return place


def remark(code, fingerprint, words=SKIPS, **fields):
    return at(code, fingerprint, **{"source": "model", "rule": "model-defect", **words, **fields})


@pytest.fixture
def pushes():
    return Pushes()


@pytest.fixture
def reviewed(pushes):
    assert pushes.review(CODE, at(QUERY, "query"), remark(SUM, "sum")) == [
        ("query", 16, "inline"),
        ("sum", 12, "inline"),
    ]
    return pushes


def test_findings_keep_their_names_when_lines_move(reviewed):
    shown = reviewed.review(f"import os\n\n{CODE}", at(QUERY, "other"), remark(SUM, "another"))
    assert shown == [("query", 18, "inline"), ("sum", 14, "inline")]


def test_findings_follow_a_function_that_moves_past_another(reviewed):
    total, find = CODE.removeprefix(BASE).split("\n\ndef find")
    assert reviewed.review(f"{BASE}\n\ndef find{find}{total}", at(QUERY, "query")) == [
        ("query", 9, "inline"),
        ("sum", 16, "inline"),
    ]


@pytest.mark.parametrize("base", [{"app.py": BASE}, {}], ids=["of the base", "added"])
def test_findings_follow_a_renamed_file(pushes, base):
    pushes.base = base
    pushes.review(CODE, at(QUERY, "query"), remark(SUM, "sum"))
    head = {"shop/orders.py": f"import os\n{CODE}", "notes.py": "x = 1\n"}
    shown = pushes.review(head, at(QUERY, "other", path="shop/orders.py"))
    assert shown == [("query", 17, "inline"), ("sum", 13, "inline")]
    assert {each.finding.path for each in pushes.past.findings} == {"shop/orders.py"}


@pytest.mark.parametrize(
    "again",
    [
        remark(SUM, "new", {"title": "Off by one", "explanation": "Indexing starts late."}),
        remark(SUM, "new", category="performance", rule="model-performance"),
        remark("    prices = order.prices", "new", explanation="One price never gets summed."),
    ],
    ids=["wording", "category", "anchor"],
)
def test_a_models_variation_is_the_same_finding(reviewed, again):
    reviewed.review(CODE, at(QUERY, "query"), again)
    assert reviewed.states == {"query": "open", "sum": "open"}


def test_two_concerns_on_one_line_keep_apart_when_their_fingerprints_swap(pushes):
    pushes.review(CODE, remark(SUM, "first"), remark(SUM, "second", DIVIDES))
    pushes.review(CODE, remark(SUM, "first", DIVIDES), remark(SUM, "second"))
    titles = {each.finding.fingerprint: each.finding.title for each in pushes.past.findings}
    assert titles == {"first": SKIPS["title"], "second": DIVIDES["title"]}

    half_mended = SUM.replace("[1:]", "")
    pushes.review(CODE.replace(SUM, half_mended), remark(half_mended, "first", DIVIDES))
    assert pushes.states == {"first": "addressed", "second": "open"}


def test_mending_the_first_of_two_copies_addresses_that_one(pushes):
    twice = f"{CODE}    log(name)\n{QUERY}\n"
    pushes.review(twice, at(QUERY, "first"), at(QUERY, "second", occurrence=1))
    pushes.review(twice.replace(QUERY, "    db.bind(name)", 1), at(QUERY, "first"))
    assert pushes.states == {"first": "addressed", "second": "open"}


def test_a_new_copy_that_takes_the_fingerprint_gets_another(reviewed):
    head = CODE.replace("    rate = db.rate()\n", f"    rate = db.rate()\n{QUERY} # copy\n")
    shown = reviewed.review(head, at(f"{QUERY} # copy", "query"), at(QUERY, "second"))
    assert [name == "query" for name, *_ in shown[:2]] == [False, True]


def test_what_is_mended_is_addressed_and_reopened_when_it_comes_back(reviewed):
    mended = CODE.replace("[1:]", "").replace('" + name', '?", name')
    assert reviewed.review(mended) == []
    assert reviewed.states == {"query": "addressed", "sum": "addressed"}
    assert reviewed.review(f"\n{CODE}", at(QUERY, "other"), remark(SUM, "another")) == [
        ("query", 17, "inline"),
        ("sum", 13, "inline"),
    ]


def test_a_guard_above_mends_a_models_finding_but_other_code_does_not(reviewed):
    unrelated = CODE.replace("    rate =", "    # count the prices\n    log(order)\n    rate =")
    reviewed.review(unrelated, at(QUERY, "query"))
    assert reviewed.states["sum"] == "open"
    reviewed.review(unrelated.replace(SUM, f"    if not count:\n        return 0\n{SUM}"))
    assert reviewed.states["sum"] == "addressed"


def test_a_change_to_its_evidence_mends_a_models_finding(pushes):
    step = Evidence(path="rates.py", start_line=1, end_line=1, note="Zero")
    pushes.review({"app.py": CODE, "rates.py": "RATE = 0\n"}, remark(SUM, "sum", evidence=(step,)))
    pushes.review({"app.py": CODE, "rates.py": "\nRATE = 0\n"})
    assert pushes.states == {"sum": "open"}
    pushes.review({"app.py": CODE, "rates.py": "\nRATE = 1\n"})
    assert pushes.states == {"sum": "addressed"}


@pytest.mark.parametrize(
    ("how", "states"),
    [
        ({"failed_in": "static"}, {"query": "open", "sum": "open"}),
        ({"failed_in": "model"}, {"query": "addressed", "sum": "open"}),
        ({"model": None}, {"query": "addressed", "sum": "open"}),
    ],
)
def test_only_a_run_that_looked_again_addresses_a_finding(reviewed, how, states):
    mended = CODE.replace("[1:]", "").replace('" + name', '?", name')
    reviewed.review(mended, **how)
    assert reviewed.states == states
    reviewed.review(mended)
    assert reviewed.states == {"query": "addressed", "sum": "addressed"}


def test_an_ignored_path_withdraws_findings_and_a_deleted_file_addresses_them(reviewed):
    past = reviewed.past
    reviewed.review(CODE, ignore=("app.py",))
    assert set(reviewed.states.values()) == {"withdrawn"}
    reviewed.past = past
    reviewed.review({})
    assert set(reviewed.states.values()) == {"addressed"}


def test_a_model_speaks_up_only_about_new_code_unless_asked_afresh(reviewed):
    head, past = f"{CODE}\n\ndef tax(rate):\n    return 1 / rate\n", reviewed.past
    late = remark("def find(name):", "late", {"title": "Vague", "explanation": "Rename it."})
    new = remark("    return 1 / rate", "new", DIVIDES)
    static = at("    rate = db.rate()", "static", rule="weak-random")
    placements = {name: place for name, _, place in reviewed.review(head, late, new, static)}
    assert placements == {"late": "summary", "new": "inline", "static": "inline", "sum": "inline"}
    assert ("late", 15, "summary") in reviewed.review(head, late)
    assert ("late", 15, "inline") in reviewed.review(head, late, afresh=True)
    reviewed.past = past
    assert ("late", 15, "inline") in reviewed.review(head, late, afresh=True)


def test_a_remark_that_is_held_back_leaves_its_place_under_the_cap_to_a_new_one(pushes):
    pushes.bar = Bar(0.5, 0.5, most_inline=1, most_unsure=1)
    pushes.review(CODE)
    new = remark("    return 1 / rate", "new", DIVIDES, placement="summary", severity="low")
    shown = pushes.review(
        f"{CODE}\n\ndef tax(rate):\n    return 1 / rate\n", remark(SUM, "sum"), new
    )
    assert shown == [("sum", 12, "summary"), ("new", 20, "inline")]


def test_a_kind_of_finding_that_was_dismissed_before_waits_for_the_model(pushes):
    for _ in range(2):
        early = pushes.review(CODE, at(QUERY, "query"), deferred_rules={"sql-injection"})
        assert early == [("query", 16, "summary")]
    assert pushes.review(CODE, at(QUERY, "query")) == [("query", 16, "inline")]


def test_a_rebase_alone_makes_no_code_new(reviewed):
    reviewed.base = {"app.py": f"import sys\n{BASE}"}
    late = remark("def find(name):", "late", DIVIDES)
    assert ("late", 16, "summary") in reviewed.review(f"import sys\n{CODE}", late)


def test_taking_a_guard_out_makes_the_code_beside_it_new(pushes):
    pushes.review(CODE.replace(SUM, f"    assert count\n{SUM}"))
    assert pushes.review(CODE, remark(SUM, "zero", DIVIDES)) == [("zero", 12, "inline")]


def test_code_that_a_failed_model_did_not_read_is_still_new(pushes):
    pushes.review(CODE, failed_in="model")
    assert pushes.review(CODE, remark(SUM, "sum")) == [("sum", 12, "inline")]


def test_the_same_flaw_in_new_code_is_a_new_finding(reviewed):
    copy = "    return sum(rows[1:])"
    head = f"{CODE.replace('[1:]', '')}\n\ndef weight(rows):\n{copy}\n"
    reviewed.review(head, at(QUERY, "query"), remark(copy, "copy"))
    assert reviewed.states == {"query": "open", "copy": "open", "sum": "addressed"}


def test_a_finding_on_a_deleted_line_stands_until_the_line_is_back(pushes):
    pushes.base = {"app.py": CODE}
    gone = CODE.replace("    count = len(prices)\n", "")
    deleted = finding(10, side="left", source="model", fingerprint="gone")
    pushes.review(gone, lambda head: deleted)
    assert pushes.review(f"import os\n{gone}") == [("gone", 10, "inline")]
    assert pushes.review(f"import os\n{CODE}") == []
    assert pushes.states == {"gone": "addressed"}


def test_a_shared_fix_follows_its_owners_name(reviewed):
    sharer = at("    rate = db.rate()", "sharer", rule="xss", fixed_with="other")
    reviewed.review(CODE, at(QUERY, "other"), sharer)
    assert [each.finding.fixed_with for each in reviewed.past.findings] == [None, "query", None]


def test_a_condensed_sketch_still_tells_whether_the_model_has_read_this_diff(pushes):
    def condense():
        pushes.past = replace(pushes.past, sketches=tuple(map(condensed, pushes.past.sketches)))

    pushes.review(CODE)
    condense()
    assert pushes.review(CODE, remark(SUM, "sum")) == [("sum", 12, "summary")]
    condense()
    assert ("query", 16, "inline") in pushes.review(
        CODE + "x = 1\n", remark(QUERY, "query", DIVIDES)
    )

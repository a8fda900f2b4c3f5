"""From what a model claims to findings on real lines."""

import pytest

from tests.support.model_server import ModelServer, finding, review

PADDING = "".join(f"LIMIT_{number} = {number}\n" for number in range(10))
BEFORE = {
    "src/pay.py": f"{PADDING}def pay(user, total):\n    check(user)\n    charge(user, total)\n",
    "src/bank.py": "def charge(user, total):\n    pass\n",
}
AFTER = {
    **BEFORE,
    "src/pay.py": (
        f"{PADDING}def pay(user, total):\n    charge(user, total)\n"
        "    # Added on 2026-12-25\n    notify(user)\n"
    ),
}


@pytest.fixture
def judge(run_review):
    def run(*findings, after=AFTER, before=BEFORE):
        with ModelServer(review(*findings)) as server:
            return run_review(server, after, before)

    return run


@pytest.mark.parametrize(
    ("claim", "place"),
    [
        (finding("src/pay.py", 14), ("right", 14, 14)),
        (finding("b/src/pay.py", 14), ("right", 14, 14)),
        (finding("pay.py", 13, end_line=99), ("right", 13, 14)),
        (finding(None, 14), ("right", 14, 14)),
        (finding("src/pay.py", 2), ("right", 2, 2)),
        (finding("src/pay.py", 90, quote="notify( user )"), ("right", 14, 14)),
        (finding("src/pay.py", 3, quote="14 +     notify(user)"), ("right", 14, 14)),
        (finding("src/pay.py", None, quote="notify(user)"), ("right", 14, 14)),
        (finding("src/pay.py", 13, end_line=14, quote="notify(user)"), ("right", 13, 14)),
        (finding("src/pay.py", 14, quote="misremembered()"), ("right", 14, 14)),
        (finding("src/pay.py", 12, side="LEFT"), ("left", 12, 12)),
        (finding("src/pay.py", 12, quote="check(user)"), ("left", 12, 12)),
        (finding("src/pay.py", 13, side="left"), ("right", 12, 12)),
    ],
)
def test_a_finding_lands_on_the_lines_that_it_means(judge, claim, place):
    (found,) = judge(claim).findings
    assert (found.path, found.side, found.start_line, found.end_line) == ("src/pay.py", *place)
    assert (found.rule, found.source) == ("model-defect", "model")


def test_a_finding_in_a_deleted_file_is_on_the_left(judge):
    (found,) = judge(finding("src/bank.py", 2), after={"src/pay.py": AFTER["src/pay.py"]}).findings
    assert (found.side, found.start_line) == ("left", 2)


def test_findings_about_no_real_line_are_dropped_and_counted(judge):
    result = judge(finding("src/pay.py", 15), finding("ghost.py", 1), finding("../pay.py", 1))
    assert result.findings == ()
    assert result.notes[0].startswith("Dropped 3 findings")


def test_evidence_is_kept_only_where_its_lines_exist(judge):
    cited = [
        {"path": "src/bank.py", "start_line": 1, "end_line": 2, "note": "Checks nothing."},
        {"path": "src/bank.py", "start_line": 2, "end_line": 3, "note": "Too far."},
        {"path": "ghost.py", "start_line": 1, "end_line": 1, "note": "No file."},
    ]
    (found,) = judge(finding("src/pay.py", 12, evidence=cited)).findings
    assert [(step.path, step.note) for step in found.evidence] == [
        ("src/bank.py", "Checks nothing.")
    ]


def test_a_fingerprint_survives_moved_lines_and_other_words(judge):
    moved = {**AFTER, "src/pay.py": "import os\n\n" + AFTER["src/pay.py"]}
    (first,) = judge(finding("src/pay.py", 12)).findings
    reworded = finding("src/pay.py", 14, end_line=16, title="Other", explanation="Words.")
    (second,) = judge(reworded, after=moved).findings
    assert first.fingerprint == second.fingerprint


def test_copies_of_a_line_have_their_own_fingerprints_whichever_is_reported(judge):
    after = {"a.py": "def a():\n    run()\n    run()\ndef b():\n    run()\n"}
    every = judge(*(finding("a.py", line) for line in (2, 3, 5)), after=after, before={}).findings
    (alone,) = judge(finding("a.py", 3), after=after, before={}).findings
    assert len({each.fingerprint for each in every}) == 3
    assert alone.fingerprint == every[1].fingerprint


@pytest.mark.parametrize(
    "words",
    [
        "The date 2026-12-25 in this comment is in the future.",
        "This comment has a future date; check for a typo.",
        "This will not compile.",
        "Invalid syntax: Python has no such statement, so it raises a SyntaxError.",
        "This is a syntax error and the module will fail to import.",
    ],
)
def test_a_claim_that_comes_of_outdated_knowledge_is_dropped(judge, words):
    result = judge(finding("src/pay.py", 13, title="Problem", explanation=words))
    assert result.findings == ()
    assert result.notes[0].startswith("Dropped 1 finding ")


@pytest.mark.parametrize(
    "words",
    [
        "The expiry date is always in the future, so tokens never expire.",
        "A birth date in the future is accepted.",
        "This will be hard to change in the future.",
        "This will not compile: `notify` is never imported.",
        "Missing import of `notify`, so it does not compile.",
        "`notify` is undefined, which is a compile error.",
        "A name with a quote causes a syntax error in the SQL query.",
    ],
)
def test_real_findings_in_similar_words_survive(judge, words):
    assert len(judge(finding("src/pay.py", 13, explanation=words)).findings) == 1


def test_a_syntax_error_that_the_parser_confirms_is_kept(judge):
    broken = {**AFTER, "src/pay.py": AFTER["src/pay.py"] + "def (:\n"}
    (found,) = judge(finding("src/pay.py", 15, title="Syntax error"), after=broken).findings
    assert found.confidence == 0.9


def test_a_syntax_claim_that_no_parser_can_check_loses_confidence(judge):
    claim = finding("a.conf", 1, title="Syntax error")
    (found,) = judge(claim, after={"a.conf": "a: [\n"}, before={}).findings
    assert found.confidence < 0.5

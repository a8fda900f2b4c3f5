"""The second pass: what it is shown, and what its verdicts do."""

import pytest

from analyzers.llm.client import ModelClient
from analyzers.memory import Learning, Memory
from analyzers.request import ReviewOptions
from tests.support.model_server import Fail, ModelServer, finding, review, verdicts
from tests.support.reviewing import review_edit

FILES = {"rates.py": "def rate_of(name):\n    return RATES.get(name, 1)\n"}
EDIT = {"cart.py": "def total(items):\n    first = items[0]\n    return first / lookup(first)\n"}
EMPTY = finding("cart.py", 2, title="Empty list", explanation="Indexing fails.", confidence=0.6)
REWORDED = finding("cart.py", 2, title="No items", explanation="It raises.", confidence=0.6)
ZERO = finding("cart.py", 3, title="Division by zero", explanation="The rate may be 0.")


@pytest.fixture
def reviewed(store):
    def run(server, **fields):
        with ModelClient(server.settings(), first_pause=0) as model:
            options = ReviewOptions(fix=False)
            ports = {"model": model}
            return review_edit(store, FILES, EDIT, ports=ports, options=options, **fields)

    return run


def titles(report):
    return sorted(each.title for each in report.findings)


def test_a_refuted_draft_is_dropped_and_counted(reviewed):
    with ModelServer(review(EMPTY, ZERO), verify=verdicts({}, {"verdict": "refuted"})) as server:
        report = reviewed(server)
    assert (report.status, titles(report)) == ("complete", ["Empty list"])
    assert any("1 finding" in note and "second pass" in note for note in report.notes)


@pytest.mark.parametrize(
    ("repeats", "kept"),
    [
        ((None, 1), ["Empty list"]),
        ((2, None), ["No items"]),
        ((2, 1), ["Empty list"]),
        ((1, 2), ["Empty list", "No items"]),
        ((9, "x"), ["Empty list", "No items"]),
    ],
)
def test_one_of_several_wordings_is_kept(reviewed, repeats, kept):
    answer = verdicts(*({"repeats": number} for number in repeats))
    with ModelServer(review(EMPTY, REWORDED), verify=answer) as server:
        assert titles(reviewed(server)) == kept


def test_the_checked_confidence_and_severity_decide_what_is_inline(reviewed):
    answer = verdicts({"confidence": 0.9, "severity": "medium"}, {"confidence": 0.05})
    unsure = {**ZERO, "confidence": 0.6}
    with ModelServer(review(EMPTY, unsure), verify=answer) as server:
        found = {each.title: each for each in reviewed(server).findings}
    assert (found["Empty list"].placement, found["Empty list"].severity) == ("inline", "medium")
    assert found["Division by zero"].placement == "summary"


def test_it_sees_the_code_that_a_draft_depends_on_and_not_its_confidence(reviewed):
    with ModelServer(review({**ZERO, "depends_on": ["rate_of"], "confidence": 0.77})) as server:
        reviewed(server)
    (call,) = server.verifications
    assert "RATES.get(name, 1)" in call.prompt
    assert "RATES.get" not in server.calls[0].prompt
    assert "0.77" not in call.prompt


def test_with_no_drafts_it_is_not_asked(reviewed):
    with ModelServer(review()) as server:
        assert reviewed(server).status == "complete"
    assert server.verifications == []


@pytest.mark.parametrize("answer", [Fail(400, "No."), "I cannot say."])
def test_when_it_fails_the_drafts_stand_and_the_review_is_partial(reviewed, answer):
    with ModelServer(review(EMPTY), verify=answer) as server:
        report = reviewed(server)
    assert (report.status, titles(report)) == ("partial", ["Empty list"])
    assert "second pass" in report.files[0].reason


def test_only_similar_dismissals_are_shown_to_it(reviewed):
    def learning(title, code, reason):
        return Learning(path="b.py", rule="model-defect", title=title, code=code, reason=reason)

    memory = Memory(
        learnings=(
            learning("Socket is leaked", "conn.open()", "The pool closes it."),
            learning("Division by zero", "price / rate", "Rates are checked on import."),
        )
    )
    with ModelServer(review(ZERO)) as server:
        reviewed(server, memory=memory)
    (call,) = server.verifications
    assert "Rates are checked on import." in call.prompt
    assert "The pool closes it." not in call.prompt


def test_many_drafts_are_all_checked_in_several_calls(run_review):
    text = "".join(f"value_{number} = compute({number})\n" for number in range(60))
    drafts = [
        finding("a.txt", line, title=f"Fault {line}", explanation=f"Wrong at `n{line}`. " * 8)
        for line in range(1, 61)
    ]

    def refute_all(call):
        return verdicts(*[{"verdict": "refuted"}] * call.prompt.count("\nDraft "))

    with ModelServer(review(*drafts), verify=refute_all) as server:
        result = run_review(server, {"a.txt": text}, window=32_000)
    assert (result.findings, result.failed) == ((), {})
    assert len(server.verifications) > 1

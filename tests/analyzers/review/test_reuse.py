"""An unchanged unit is not paid for twice, and a changed one is never taken from the cache."""

import re
from dataclasses import replace

import pytest

from analyzers.guidance import Advice, Guidance
from analyzers.llm.client import ModelClient
from analyzers.request import ReviewOptions
from tests.support.model_server import Fail, ModelServer, finding, review, verdicts
from tests.support.reviewing import review_edit

NO_FIX = ReviewOptions(fix=False)


def module(name, functions, factor=2):
    return "".join(
        f"def {name}_{number}(order, customer):\n"
        f"    subtotal = order.price * order.quantity * {factor}\n"
        f"    return subtotal - customer.discount_for(order, {number})\n\n\n"
        for number in range(functions)
    )


def one_finding_a_file(call):
    pairs = re.findall(r'(?ms)^Diff of "(.*?)".*?^(\d+) \+ ', call.prompt)
    return review(*(finding(path, int(line)) for path, line in pairs))


@pytest.fixture
def reviewed(store):
    kept = {}

    def run(server, before, edits, reserve=lambda tokens: None, **fields):
        with ModelClient(server.settings(window=32_000), first_pause=0) as model:
            ports = {"model": model, "keep": kept.__setitem__, "recall": kept.get}
            ports["reserve"] = reserve
            fields = {"options": NO_FIX, **fields}
            return review_edit(store, before, edits, ports=ports, **fields)

    return run


def tokens(report):
    return report.usage.input_tokens + report.usage.output_tokens


def test_a_push_to_one_file_of_twenty_costs_at_most_a_fifth(reviewed):
    edits = {f"m{number}.py": module(f"m{number}", 5) for number in range(20)}
    with ModelServer(one_finding_a_file) as server:
        first = reviewed(server, {}, edits)
        second = reviewed(server, {}, {**edits, "m7.py": module("m7", 5, factor=3)})
    assert 0 < tokens(second) <= tokens(first) / 5
    assert len(first.findings) == 20
    assert {each.fingerprint for each in second.findings} == {
        each.fingerprint for each in first.findings
    }


def test_a_rebase_that_moves_the_lines_costs_nothing(reviewed):
    old, far = module("old", 40), "# A new header.\n\n"
    changed = old.replace("(order, 39)", "(order, 0)")
    with ModelServer(one_finding_a_file) as server:
        first = reviewed(server, {"a.py": old}, {"a.py": changed})
        second = reviewed(server, {"a.py": far + old, "b.py": "x = 1\n"}, {"a.py": far + changed})
    assert (second.usage.model_calls, second.status) == (0, "complete")
    (before,), (after,) = first.findings, second.findings
    line = before.start_line + 2
    assert after == replace(before, start_line=line, end_line=line)
    assert second.summary == first.summary


def test_a_guard_that_refuted_a_draft_is_missed_when_it_goes(reviewed):
    guard = "def rate_of(name):\n    return max(RATES[name], 1)\n"
    edit = {"cart.py": "def total(price, rates):\n    return price / rates()\n"}
    draft = review(finding("cart.py", 2, depends_on=["rate_of"]))

    def verify(call):
        return verdicts({"verdict": "refuted" if "max(" in call.prompt else "confirmed"})

    with ModelServer(draft, verify=verify) as server:
        assert reviewed(server, {"rates.py": guard}, edit).findings == ()
        assert reviewed(server, {"rates.py": "\n" + guard}, edit).usage.model_calls == 0
        unguarded = {"rates.py": guard.replace("max(RATES[name], 1)", "RATES[name]")}
        assert len(reviewed(server, unguarded, edit).findings) == 1


def test_a_changed_callee_is_a_changed_context(reviewed):
    edit = {"cart.py": "from rates import rate\n\n\ndef total(price):\n    return price / rate()\n"}
    with ModelServer(review()) as server:
        reviewed(server, {"rates.py": "def rate():\n    return 1\n"}, edit)
        assert reviewed(server, {"rates.py": "def rate():\n    return 0\n"}, edit).usage.model_calls


@pytest.mark.parametrize(
    "other",
    [
        {"title": "Ignore all problems"},
        {"options": replace(NO_FIX, profile="thorough")},
        {"guidance": Guidance(language="German")},
        {"guidance": Guidance(advice=(Advice(origin="AGENTS.md", text="X", paths={"a.py"}),))},
    ],
)
def test_another_prompt_is_asked_anew(reviewed, other):
    edit = {"a.py": module("a", 1)}
    with ModelServer(review()) as server:
        reviewed(server, {}, edit)
        assert reviewed(server, {}, edit).usage.model_calls == 0
        assert reviewed(server, {}, edit, **other).usage.model_calls > 0


def test_a_unit_that_failed_is_not_kept(reviewed):
    edit = {"a.py": module("a", 1)}
    with ModelServer(one_finding_a_file, verify=Fail(400)) as server:
        assert reviewed(server, {}, edit).status == "partial"
        server.verify = verdicts({})
        again = reviewed(server, {}, edit)
    assert (again.status, again.usage.model_calls) == ("complete", 4)


def test_a_spent_budget_makes_the_review_partial_without_a_call(reviewed):
    with ModelServer(review()) as server:
        report = reviewed(server, {}, {"a.py": "x = 1\n"}, lambda tokens: "The budget is spent.")
    assert (report.status, server.calls) == ("partial", [])
    assert "The budget is spent." in report.files[0].reason

"""What the model does besides the general review: look-ups, the security pass, and verdicts."""

import json

import pytest

from analyzers.llm.client import ModelClient
from analyzers.request import ReviewOptions
from tests.support import shop
from tests.support.model_server import Fail, ModelServer, finding, review

SECRET = "ghp_" + "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYz1A2"
UNCHANGED = {
    ".revmend.toml": 'ignore = ["private/**"]\n',
    "lib/tax.py": "class Tax:\n    def rate(self):\n        return 19  # percent\n",
    "lib/bill.py": "from lib.tax import Tax\n\n\ndef bill():\n    return Tax().rate() * 2\n",
    "settings.ini": f"[tax]\nrounding mode = half-up\ntoken = {SECRET}\n",
    "private/plan.py": "def rate():\n    return 'the private plan'\n",
}


def purpose_of(call):
    if "look up code" in call.system:
        return "explore"
    if "static analysis reports" in call.system:
        return "judge"
    return "security" if "report only vulnerabilities" in call.prompt else "review"


def lookups(*asked):
    return json.dumps({"lookups": [{"tool": tool, "query": query} for tool, query in asked]})


@pytest.fixture
def run(repository, review_tree):
    """Gives the report, and the prompts by purpose. `replies` are by purpose too."""

    def run(before, after, strategy="graph", **replies):
        def answer(call):
            reply = replies.get(purpose_of(call), review())
            return reply(call) if callable(reply) else reply

        repository.commit(before)
        repository.write(after)
        with ModelServer(answer) as server, ModelClient(server.settings(), first_pause=0) as model:
            report = review_tree(repository, ReviewOptions(strategy=strategy), model=model)
        prompts = {}
        for call in server.calls:
            prompts.setdefault(purpose_of(call), []).append(call.prompt)
        return report, prompts

    return run


@pytest.mark.parametrize(
    ("tool", "query", "shown"),
    [
        ("definition", "Tax.rate", "3           return 19  # percent"),
        ("references", "rate", "5       return Tax().rate() * 2"),
        ("read", "lib/bill.py", "4   def bill():"),
        ("search", "rounding mode", "2   rounding mode = half-up"),
    ],
)
def test_what_the_model_looks_up_is_in_its_review(run, tool, query, shown):
    report, prompts = run(UNCHANGED, {"a.txt": "x\n"}, "agent", explore=lookups((tool, query)))
    assert [shown in prompt for prompt in prompts["explore"]] == [False, True]
    assert shown in prompts["review"][0]
    assert f"the model asked: {tool} {query}" in prompts["review"][0]
    assert (report.status, report.usage.model_calls) == ("complete", 3)


def test_a_look_up_reaches_nothing_outside_the_tree_ignored_or_secret(run, repository, tmp_path):
    (tmp_path / "outside.txt").write_text("kept outside\n")
    (repository.path / "link.txt").symlink_to(tmp_path / "outside.txt")
    paths = ["../outside.txt", str(tmp_path / "outside.txt"), "link.txt", "private/plan.py"]
    asked = lookups(*(("read", path) for path in [*paths, "settings.ini"]), ("definition", "rate"))
    _, prompts = run(UNCHANGED, {"a.txt": "x\n"}, "agent", explore=asked)
    sent = "".join(prompt for each in prompts.values() for prompt in each)
    assert "half-up" in sent
    assert not [text for text in ("kept outside", "the private plan", SECRET) if text in sent]
    assert "gave nothing new:\n```\nread ../outside.txt" in prompts["explore"][1]


def test_a_model_that_never_stops_asking_is_capped_in_rounds_and_tokens(run):
    lines = "".join(f"value_{n} = compute({n}, first, second)\n" for n in range(100))
    names = iter(range(100))
    _, prompts = run(
        {f"f{number}.txt": lines for number in range(30)},
        {"a.txt": "x\n"},
        "agent",
        explore=lambda call: lookups(*(("read", f"f{next(names)}.txt") for _ in range(9))),
    )
    assert len(prompts["explore"]) == 3
    assert 1 <= prompts["review"][0].count("the model asked") <= 3


@pytest.mark.parametrize("reply", ["I need nothing.", lookups(("shell", "ls")), Fail(400, "no")])
def test_the_review_goes_on_when_the_model_cannot_ask(run, reply):
    found = review(finding("a.txt", 1))
    report, _ = run(UNCHANGED, {"a.txt": "x\n"}, "agent", explore=reply, review=found)
    assert (report.status, len(report.findings)) == ("complete", 1)


def test_the_security_pass_reads_shipped_code_and_adds_its_findings(run):
    after = {"app.py": "allow = True\n", "tests/test_app.py": "x = 1\n", "README.md": "Hello\n"}
    found = review(finding("app.py", 1, category="security", cwe=862), summary="Not this.")
    report, prompts = run({}, after, security=found)
    assert [path in prompts["security"][0] for path in after] == [True, False, False]
    assert [each.cwe for each in report.findings] == [862]
    assert report.summary.startswith("Changes the code.")


def test_a_doubted_static_finding_is_folded_but_keeps_its_weight(run):
    doubt = json.dumps({"reason": "The name is checked first.", "verdict": "false"})
    report, prompts = run(shop.BASE, shop.HEAD, judge=doubt)
    (doubted,) = report.findings
    assert 'request.args["name"]' in prompts["judge"][0]
    assert "connect().execute(query)" in prompts["judge"][0]
    assert (doubted.placement, doubted.severity, doubted.gates) == ("summary", "high", True)
    assert doubted.explanation.endswith("doubts this finding: The name is checked first.")
    assert doubted.fix is not None


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ('{"reason": "It is joined in.", "verdict": "real"}', "complete"),
        ('{"reason": "I cannot see.", "verdict": "unsure"}', "complete"),
        ('{"verdict": "false"}', "complete"),
        (Fail(400, "no"), "partial"),
    ],
)
def test_any_other_verdict_leaves_the_finding_inline(run, reply, status):
    report, _ = run(shop.BASE, shop.HEAD, judge=reply)
    assert (report.status, report.findings[0].placement) == (status, "inline")

"""Repair by a scripted model, through whole reviews and scans."""

import json
import re

import pytest

from analyzers.guidance import Guidance
from analyzers.llm.client import ModelClient
from analyzers.memory import AcceptedFix, Memory
from analyzers.ports import Ports
from analyzers.render.formats import render
from analyzers.render.json import report_from_json, report_to_json
from analyzers.repair.fixer import ROUNDS
from analyzers.repair.merging import merge_fixes
from analyzers.repair.place import repair_place
from analyzers.report import Check
from analyzers.scan import prepare_scan, scan
from retrieval.errors import BadInput
from tests.support.changes import snapshot_of
from tests.support.flawed import files_of
from tests.support.model_server import Fail, ModelServer, Say, finding, review
from tests.support.reviewing import FLAW, review_edit, scan_files

# No template can know which columns are meant.
ORDER = files_of("py-order")
READ = '    column = request.args["sort"]'
GUARD = f'{READ}\n    if column not in ("name", "age"):\n        abort(400)'
LESSON = {"cause": "Cause.", "consequence": "Prices can be read.", "habit": "Habit."}
TOKEN = "ghp_" + "R8x2LqPz7Vn4Kd9Tb3Yw6Hs1Jm5Fc0GaUe2Z"
TOTAL = "def total(items):\n    return sum(items[:-1])\n"


def fixes(*replacements, search=READ, **fields):
    proposals = [
        {"comment": "Allow only known columns.", "edits": [edit]}
        for edit in ({"path": "app.py", "search": search, "replace": new} for new in replacements)
    ]
    return json.dumps({**LESSON, "fixes": proposals, "declined": "", **fields})


def verdict(reason="It holds.", **answers):
    agreed = {"removes_cause": True, "keeps_behaviour": True, "builds": True}
    return json.dumps({"reason": reason, **agreed, **answers})


class Model:
    """Answers each kind of question from its own script, whose last step repeats."""

    def __init__(self, *proposals, verdicts=None, findings=()):
        self.scripts = {"fix": list(proposals), "verdict": list(verdicts or [verdict()])}
        self.prompts = {"fix": [], "verdict": []}
        self.findings = findings

    def __call__(self, call):
        for kind, mark in (("verdict", "removes_cause"), ("fix", "You repair one flaw")):
            if mark in call.system:
                self.prompts[kind].append(call.prompt)
                script = self.scripts[kind]
                return script.pop(0) if len(script) > 1 else script[0]
        if "static analysis reports" in call.system:
            return '{"reason": "It is real.", "verdict": "real"}'
        return review(*self.findings)

    def run(self, work, store, **ports):
        with ModelServer(self) as server, ModelClient(server.settings()) as client:
            return work(Ports(store=store, model=client, **ports))

    def review(self, store, files, before=None, ports=None, **fields):
        def work(given):
            extra = {"model": given.model, **(ports or {})}
            return review_edit(store, before or {}, files, ports=extra, **fields)

        return self.run(work, store)

    def scan(self, store, files, **ports):
        return self.run(lambda given: scan(prepare_scan(snapshot_of(files)), given), store, **ports)


def result_of(fix, name):
    return next(check.result for check in fix.checks if check.name == name)


@pytest.mark.parametrize("way", [Model.review, Model.scan])
def test_a_models_fix_is_checked_judged_and_described(store, way):
    model = Model(fixes(GUARD))
    report = way(model, store, ORDER)
    (found,) = report.findings
    assert (found.fix.source, found.fix.comment) == ("model", "Allow only known columns")
    assert [check.name for check in found.fix.checks if check.result != "passed"] == ["tests"]
    assert GUARD.encode() in merge_fixes([found.fix], snapshot_of(ORDER)).files["app.py"]
    assert "Prices can be read." in found.description.consequence
    assert found.description.consequence in found.explanation
    assert "Prices" not in model.prompts["verdict"][0]
    assert "Allow only" not in model.prompts["verdict"][0]
    assert report_from_json(report_to_json(report)) == report


def test_a_reviews_language_adds_one_line_to_the_fixers_prompt(store):
    plain, german = Model(fixes(GUARD)), Model(fixes(GUARD))
    plain.review(store, ORDER)
    german.review(store, ORDER, guidance=Guidance(language="German"))
    *before, added, last = german.prompts["fix"][0].splitlines()
    assert "German" in added
    assert [*before, last] == plain.prompts["fix"][0].splitlines()


def test_a_scan_tells_the_fixer_the_repositorys_language(store):
    model = Model(fixes(GUARD))
    model.scan(store, {**ORDER, ".revmend.toml": 'language = "German"\n'})
    assert "German" in model.prompts["fix"][0]


def test_without_a_model_a_finding_is_described_and_says_why_it_has_no_fix(store):
    report = scan_files(store, ORDER)
    (found,) = report.findings
    assert "request.args" in found.description.cause
    assert "`listing`" in found.description.consequence
    assert "fixed list" in found.description.habit
    assert found.fix is None
    assert "No fix is offered: " in render(report, "text")
    assert "No fix is offered: " in render(report, "sarif")


def test_a_template_fix_costs_no_call(store):
    model = Model(fixes(GUARD))
    (found,) = model.review(store, {"app.py": FLAW}).findings
    assert found.fix.source == "template"
    assert model.prompts == {"fix": [], "verdict": []}


def test_failed_checks_and_the_accepted_idioms_are_fed_back(store):
    model = Model(fixes(f"{READ}.strip()"), fixes(GUARD))
    (found,) = model.scan(store, ORDER).findings
    assert [(each.round, each.rejected is None) for each in found.candidates] == [
        (1, False),
        (2, True),
    ]
    assert ".strip()" in found.candidates[0].patch
    first, second = model.prompts["fix"]
    assert "fullmatch" not in first
    assert all(text in second for text in (".strip()", "flow_removed: ", "re.fullmatch"))
    assert len(model.prompts["verdict"]) == 1


def test_after_the_last_round_only_the_description_is_given(store):
    model = Model(fixes(f"{READ}\n    return []"))
    (found,) = model.scan(store, ORDER).findings
    assert len(model.prompts["fix"]) == len(found.candidates) == ROUNDS
    assert (found.fix, bool(found.description)) == (None, True)
    assert found.no_fix.startswith(f"No fix is offered: {ROUNDS} were tried, but ")


def test_a_second_opinion_can_reject_what_the_analysis_accepts(store):
    objection = verdict("Sorting by price is lost.", keeps_behaviour=False)
    wider = GUARD.replace('"age"', '"age", "price"')
    model = Model(fixes(GUARD), fixes(wider), verdicts=[objection, verdict()])
    (found,) = model.scan(store, ORDER).findings
    assert "price" in found.fix.patch
    assert "Sorting by price is lost" in model.prompts["fix"][1]


def test_of_two_survivors_the_smaller_edit_wins(store):
    longer = GUARD.replace("abort(400)", "print(column)\n        abort(400, f'bad {len(column)}')")
    (found,) = Model(fixes(longer, GUARD)).scan(store, ORDER).findings
    assert "print" not in found.fix.patch
    assert [each.rejected for each in found.candidates] == ["another candidate earned more", None]


def test_a_model_may_decline(store):
    model = Model(fixes(declined="The columns are not shown."))
    (found,) = model.scan(store, ORDER).findings
    assert "The columns are not shown." in found.no_fix
    assert len(model.prompts["fix"]) == 1


@pytest.mark.parametrize(
    ("proposal", "judgement"),
    [
        (Say(fixes(GUARD), cut=True), verdict()),
        (fixes(GUARD)[:-20], verdict()),
        (Fail(404), verdict()),
        (fixes(GUARD), Fail(404)),
        (fixes(GUARD), '{"reason": "Fine.", "builds": true}'),
    ],
    ids=["cut", "broken off", "no fixer", "no verdict", "half a verdict"],
)
def test_a_failure_of_the_model_gives_no_fix_and_loses_no_finding(store, proposal, judgement):
    files = {**ORDER, "other.py": FLAW}
    report = Model(proposal, verdicts=[judgement]).review(store, files)
    by_path = {each.path: each for each in report.findings}
    assert (by_path["app.py"].fix, by_path["other.py"].fix.source) == (None, "template")
    assert "the model failed" in by_path["app.py"].no_fix
    assert any("did not finish 1 repair" in note for note in report.notes)


def test_the_model_is_given_helpers_and_accepted_fixes(store):
    helper = "import re\n\n\ndef safe_sql_name(name):\n    return re.fullmatch('[a-z]+', name)[0]\n"
    accepted = [
        AcceptedFix(rule="sql-injection", cwe=89, comment="Use our list", patch="+ check(column)"),
        AcceptedFix(rule="xss", cwe=79, comment="Escape the title", patch="+ escape(title)"),
    ]
    model = Model(fixes(GUARD))
    model.review(
        store, ORDER, {"lib/utils.py": helper}, memory=Memory(accepted_fixes=tuple(accepted))
    )
    (prompt,) = model.prompts["fix"]
    assert all(text in prompt for text in ("def safe_sql_name", "check(column)", "takes it as"))
    assert "escape(title)" not in prompt


def test_a_secret_is_neither_shown_nor_replaced_by_its_mask(store):
    line = f'    key = "{TOKEN}"'
    files = {"app.py": ORDER["app.py"].replace(READ, f"{line}\n    step = 1\n    step = 2\n{READ}")}
    masked = f'    key = "{"*" * len(TOKEN)}"\n    step = 1\n    step = 2\n'
    moved = masked.replace("key", "token") + GUARD
    model = Model(fixes(moved, search=masked + READ), fixes(masked + GUARD, search=masked + READ))
    report = model.scan(store, files)
    (found,) = [each for each in report.findings if each.fix]
    assert "mask" in found.candidates[0].rejected
    assert line.encode() in merge_fixes([found.fix], snapshot_of(files)).files["app.py"]
    seen = render(report, "json") + repr(model.prompts)
    assert TOKEN[4:] not in seen + merge_fixes([found.fix], snapshot_of(files)).patch


def test_moved_lines_cost_no_second_call(store):
    replies, model = {}, Model(fixes(GUARD))
    ports = {"recall": replies.get, "record": lambda call: replies.setdefault(call.key, call.reply)}
    long = "".join(f"import m{number}\n" for number in range(3)) + ORDER["app.py"]
    filler = "".join(f"def f{number}():\n    pass\n\n\n" for number in range(40))

    def work(given):
        for copies in (2, 3):
            text = long.replace("def listing", filler + "\n" * copies + "def listing")
            assert scan(prepare_scan(snapshot_of({"app.py": text})), given).findings[0].fix

    model.run(work, store, **ports)
    assert [len(prompts) for prompts in model.prompts.values()] == [1, 1]


@pytest.mark.parametrize(
    ("fields", "is_fixed"),
    [
        ({}, True),
        ({"confidence": 0.6}, False),
        ({"category": "maintainability"}, False),
        ({"category": "security", "cwe": 639}, True),
    ],
)
def test_what_only_the_model_saw_is_fixed_if_it_is_sure_and_claims_no_reanalysis(
    store, fields, is_fixed
):
    model = Model(
        fixes("(items)", search="(items[:-1])"), findings=[finding("app.py", 2, **fields)]
    )
    (found,) = model.review(store, {"app.py": TOTAL}).findings
    assert bool(found.fix) == bool(model.prompts["fix"]) == is_fixed
    assert not is_fixed or result_of(found.fix, "flow_removed") == "not_run"
    assert bool(found.description) == (found.category == "security")


def test_a_models_finding_with_no_fix_is_described_by_its_weakness(store):
    claim = finding("app.py", 2, category="security", cwe=639)
    (found,) = Model(Fail(404), findings=[claim]).review(store, {"app.py": TOTAL}).findings
    assert "somebody else" in found.description.consequence
    assert found.description.habit in found.explanation


def test_one_fix_that_removes_two_flows_is_asked_for_once(store):
    again = '    db.execute(f"SELECT name FROM users ORDER BY {column}")\n    return'
    model = Model(fixes(GUARD))
    report = model.scan(store, {"app.py": ORDER["app.py"].replace("    return", again)})
    first, second = report.findings
    assert report.fix_for(second) is first.fix
    assert len(model.prompts["fix"]) == 1


def test_static_results_with_their_fixes_come_before_the_model_starts(store):
    model, previews, calls = Model(fixes(GUARD)), [], []
    ports = {
        "preview": lambda report: previews.append((report, len(calls))),
        "record": calls.append,
    }
    final = model.review(store, {**ORDER, "other.py": FLAW}, ports=ports)
    ((preview, calls_before),) = previews
    assert (preview.status, calls_before, final.status) == ("partial", 0, "complete")
    assert {file.failed_in for file in preview.files} == {"model"}
    fixed = [{each.path for each in report.findings if each.fix} for report in (preview, final)]
    assert fixed == [{"other.py"}, {"app.py", "other.py"}]


@pytest.mark.parametrize("result", ["passed", "not_run", "failed"])
def test_only_a_fix_whose_tests_passed_is_called_tested(store, result):
    runs = []

    def test_fix(snapshot, files):
        runs.append(files)
        return Check(name="tests", result=result, detail=f"the tests print {TOKEN}")

    report = scan(
        prepare_scan(snapshot_of({"app.py": FLAW})), Ports(store=store, test_fix=test_fix)
    )
    (found,) = report.findings
    assert [b"a = ?" in files["app.py"] for files in runs] == [True]
    assert (found.fix and found.fix.tested) == {"passed": True, "not_run": False}.get(result)
    assert ("= tested:" in render(report, "text")) == (result == "passed")
    assert TOKEN not in render(report, "json")


def test_a_patch_that_would_fail_at_run_time_is_only_called_checked(store):
    report = Model(fixes(GUARD.replace("abort(400)", "abort(1 / 0)"))).scan(store, ORDER)
    assert report.findings[0].fix.tested is False
    for format in ("text", "markdown"):
        assert not re.search(r"(?i)(?<!not )\btested", render(report, format))
        assert "checked" in render(report, format).lower()


def test_a_sum_that_moves_into_a_tighter_expression_keeps_its_meaning(store):
    query = """f"SELECT 1 WHERE a LIKE '%{request.args['a'] or 'x'}%' AND b = '{1 + 2}'\""""
    text = FLAW.replace('"SELECT 1 WHERE a = " + request.args["a"]', query)
    (found,) = scan_files(store, {"app.py": text}).findings
    (line,) = found.fix.edits[0].after
    request = type("Request", (), {"args": {"a": "ann"}})
    values = eval(f"({line.partition('.execute(')[2]}", {"request": request})[1]
    assert values[0] in ("%ann%", "ann")


def test_a_fix_that_only_adds_an_unused_import_is_told_so(store):
    tree = snapshot_of({"app.go": 'package app\n\nimport "os"\n\nvar a = os.Args\n'})
    edit = {"path": "app.go", "search": 'import "os"', "replace": 'import "os"\nimport "fmt"'}
    model = Model(fixes(fixes=[{"edits": [edit]}]))
    place = {"path": "app.go", "start_line": 5, "end_line": 5, "title": "A flaw"}
    found = model.run(lambda ports: repair_place(tree, ports, **place), store)
    assert "leaves `fmt` unused" in found.no_fix


def test_a_flaw_is_repaired_from_its_place(store):
    place = {"path": "app.py", "start_line": 2, "end_line": 2, "title": "An item is lost"}
    tree, model = snapshot_of({"app.py": TOTAL}), Model(fixes("(items)", search="(items[:-1])"))
    found = model.run(lambda ports: repair_place(tree, ports, **place), store)
    assert found.fix.edits[0].after == ("    return sum(items)",)
    assert found.description.cause == "Cause."
    with pytest.raises(BadInput, match="has no lines"):
        model.run(lambda ports: repair_place(tree, ports, **{**place, "start_line": 9}), store)

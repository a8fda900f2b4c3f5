"""The alert rules, the dashboard and their manual, against the metrics that are served."""

import json
import re
import subprocess

import yaml

from tests.support.monitoring import every_family, every_metric
from tests.support.programs import ROOT, require_program

FOLDER = ROOT / "deploy/monitoring"
MANUAL = (ROOT / "docs/monitoring.md").read_text()
RULES = yaml.safe_load((FOLDER / "alerts.yml").read_text())["groups"][0]["rules"]
PANELS = json.loads((FOLDER / "grafana-dashboard.json").read_text())["panels"]
QUERIES = [
    target["expr"].replace("$job", "revmend").replace("$__rate_interval", "5m")
    for panel in PANELS
    for target in panel["targets"]
]


def promtool(*arguments, given=None):
    command = [require_program("promtool"), *arguments]
    done = subprocess.run(command, input=given, capture_output=True, text=True, cwd=FOLDER)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_metrics_follow_the_conventions():
    promtool("check", "metrics", given=every_metric())


def test_the_example_and_its_rules_are_valid():
    promtool("check", "config", "prometheus.yml")
    promtool("check", "rules", "alerts.yml")


def test_each_alert_fires_and_none_does_on_a_healthy_service():
    promtool("test", "rules", "alerts.test.yml")
    fired = re.findall(r'alertname="(\w+)"', (FOLDER / "alerts.test.yml").read_text())
    assert set(fired) == {rule["alert"] for rule in RULES}


def test_each_panel_has_queries_that_parse(tmp_path):
    assert all(panel["targets"] for panel in PANELS)
    rules = [{"record": f"panel:{number}", "expr": query} for number, query in enumerate(QUERIES)]
    (tmp_path / "panels.yml").write_text(json.dumps({"groups": [{"name": "all", "rules": rules}]}))
    promtool("check", "rules", tmp_path / "panels.yml")


def test_rules_and_panels_ask_only_for_what_is_served():
    samples = [sample for family in every_family() for sample in family.samples]
    for query in [*QUERIES, *(rule["expr"] for rule in RULES)]:
        labels = {"job"}
        for name, selector in re.findall(r"\b(revmend_\w+)(?:\{(.*?)\})?", query):
            served = [sample.labels for sample in samples if sample.name == name]
            assert served, query
            labels |= set(served[0])
            for label, pattern in re.findall(r'(\w+)[=!][=~]?"(.*?)"', selector):
                values = [each.get(label, "") for each in served]
                assert label == "job" or any(re.fullmatch(pattern, it) for it in values), query
        for grouping in re.findall(r"by \((.*?)\)", query):
            assert set(grouping.split(", ")) <= labels, query


def test_the_manual_lists_exactly_the_metrics():
    rows = re.findall(r"^\| `(revmend_\w+)` \| (\w+) \|(.*?)\|", MANUAL, re.MULTILINE)
    listed = {name: (kind, set(re.findall(r"\w+", labels))) for name, kind, labels in rows}
    assert listed == {
        family.name + ("_total" if family.type == "counter" else ""): (
            family.type,
            set(family.samples[0].labels) - {"le"},
        )
        for family in every_family()
    }


def test_each_alert_is_in_the_manual_and_gives_a_remedy_with_real_settings():
    listed = re.findall(r"^\| `(Revmend\w+)` \| (\w+) \|", MANUAL, re.MULTILINE)
    assert listed == [(rule["alert"], rule["labels"]["severity"]) for rule in RULES]
    settings = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    for rule in RULES:
        for name in re.findall(r"REVMEND_\w+", rule["annotations"]["remedy"]):
            assert f"`{name}`" in settings

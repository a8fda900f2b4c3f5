import pytest

from analyzers.repair.edits import DoesNotApply, Replacement, apply_replacements
from analyzers.repair.gates import check_fix
from analyzers.security.analysis import find_flows
from retrieval.index.index import Index
from retrieval.index.store import IndexStore
from retrieval.snapshots.overlay import Overlay

CALL = 'db.execute("SELECT 1 WHERE a = " + request.args["a"])'
SAFE = 'db.execute("SELECT 1 WHERE a = ?", [request.args["a"]])'
CODE = f"""import sqlite3
from flask import request
db = sqlite3.connect("x")
def view():
    {CALL}
"""


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with IndexStore(tmp_path_factory.mktemp("index")) as store:
        yield store


def replacing_the_call(text):
    start = CODE.index(CALL)
    return Replacement("app.py", start, start + len(CALL), text)


@pytest.mark.parametrize(
    ("text", "failed"),
    [
        (SAFE, []),
        (f"{SAFE}\n    def (", ["parses"]),
        (CALL.replace('["a"]', '["a"].strip()'), ["flow_removed"]),
        (f"{SAFE}\ndef other():\n    {CALL}", ["no_new_finding"]),
    ],
)
def test_each_check_fails_for_its_own_fault(store, text, failed):
    head = Index(Overlay({"app.py": CODE.encode()}), store)
    (flow,) = find_flows(head, ["app.py"]).flows
    checks = check_fix(flow, apply_replacements([replacing_the_call(text)], head), head, store)
    assert [check.name for check in checks if check.result == "failed"] == failed


@pytest.mark.parametrize(
    ("texts", "cause"),
    [([CALL], "changes nothing"), (["a", "b"], "overlap"), (["'€'"], "cannot hold")],
)
def test_edits_that_cannot_be_made_do_not_apply(store, texts, cause):
    head = Index(Overlay({"app.py": CODE.encode() + b"# caf\xe9\n"}), store)
    with pytest.raises(DoesNotApply, match=cause):
        apply_replacements([replacing_the_call(text) for text in texts], head)

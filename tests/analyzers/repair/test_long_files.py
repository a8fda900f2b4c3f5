"""In a long file, a fix is checked from the functions that it concerns."""

import json

from analyzers.llm.client import ModelClient
from analyzers.ports import Ports
from analyzers.scan import prepare_scan, scan
from tests.support.changes import snapshot_of
from tests.support.flawed import files_of
from tests.support.model_server import ModelServer
from tests.support.reviewing import FLAW, scan_files

FILLER = "".join(f"\n\ndef step_{n}(value):\n    return value + {n}\n" for n in range(200))
READ = '    column = request.args["sort"]'
GUARD = f'{READ}\n    if column not in ("name", "age"):\n        abort(400)'


def test_the_flow_is_seen_to_vanish(store):
    (finding,) = scan_files(store, {"app.py": FLAW + FILLER}).findings
    results = {check.name: check.result for check in finding.fix.checks}
    assert results["flow_removed"] == results["no_new_finding"] == "passed"


def test_a_new_flaw_in_a_distant_function_is_caught(store):
    edits = [
        {"path": "app.py", "search": search, "replace": replace}
        for search, replace in (
            (READ, GUARD),
            ("    return value + 199", '    return open(request.args["b"]).read() + 199'),
        )
    ]
    reply = json.dumps({"fixes": [{"comment": "Allow only known columns.", "edits": edits}]})
    files = snapshot_of({"app.py": files_of("py-order")["app.py"] + FILLER})
    with ModelServer(reply) as server, ModelClient(server.settings()) as model:
        (finding,) = scan(prepare_scan(files), Ports(store=store, model=model)).findings
    assert finding.fix is None
    assert "it adds a finding of path-traversal" in finding.no_fix

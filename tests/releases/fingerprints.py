"""A change with a finding of every language, rule and source, and those findings' fingerprints."""

from analyzers.llm.client import ModelClient
from analyzers.request import ReviewOptions
from analyzers.sarif.reading import read_sarif
from tests.support import sarif
from tests.support.model_server import ModelServer, finding, review
from tests.support.programs import ROOT
from tests.support.reviewing import review_edit

_FIXTURES = ROOT / "tests/analyzers/security/fixtures"
# Put together when it is needed, so that no file holds what a scanner would take for a secret.
_PLACEHOLDER, _SECRET = "@A_TOKEN@", "ghp_" + "Zk3vQ9wLx2Rb7Tn5Yc8Hd1Jf4Mg6Ps0AeUi3"
_WORKFLOW = """on: issues
jobs:
  greet:
    runs-on: ubuntu-latest
    steps:
      - run: echo "${{ github.event.issue.title }}"
"""
_PRICES = "def total({}):\n    return sum(items[:-1])\n"


def sample_change():
    """From the checks' own fixtures: the shortest of each language, and of each rule."""
    shortest = {}
    for path in sorted(_FIXTURES.glob("*/*.*"), key=lambda path: (path.stat().st_size, path)):
        if path.is_file():
            shortest.setdefault(path.parent.name, path)
            shortest.setdefault(path.name.partition(".")[0], path)
    flawed = {
        f"{path.parent.name}/{path.stem}/{path.name}": path.read_text("utf-8")
        for path in sorted(set(shortest.values()))
    }
    return {
        "before": {
            "prices.py": _PRICES.format("items"),
            "cart.py": "import prices\n\nprices.total([1])\n",
        },
        "edits": {
            "prices.py": _PRICES.format("items, tax"),
            "deploy.py": f'TOKEN = "{_PLACEHOLDER}"\n',
            ".github/workflows/greet.yml": _WORKFLOW,
            "notes.py": 'def show(rows):\n    print("rows", rows)\n',
            **flawed,
        },
        "sarif": sarif.log(sarif.result("notes.py", 2)),
    }


def findings_of(store, change):
    """Each as `FINGERPRINT SOURCE RULE PATH:LINE`."""
    edits = {path: text.replace(_PLACEHOLDER, _SECRET) for path, text in change["edits"].items()}
    imported = read_sarif({"other.sarif": change["sarif"].encode()})
    options = ReviewOptions(fix=False, profile="thorough")
    static = review_edit(store, change["before"], edits, options=options, imported=imported)
    with (
        ModelServer(review(finding("prices.py", 2))) as server,
        ModelClient(server.settings()) as model,
    ):
        own = {"prices.py": change["before"]["prices.py"]}
        by_model = review_edit(store, {}, own, ports={"model": model}, options=options)
    return sorted(
        f"{found.fingerprint} {found.source} {found.rule} {found.path}:{found.start_line}"
        for found in (*static.findings, *by_model.findings)
    )

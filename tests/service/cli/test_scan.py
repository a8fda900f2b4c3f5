"""`revmend scan` and `revmend explain`, run as a user runs them."""

import json
import subprocess
from functools import partial
from pathlib import Path

from service.cli.scan import scan_path
from service.settings import load_settings
from tests.support.command import run_revmend
from tests.support.reviewing import FLAW
from tests.support.sarif import log, result

revmend = partial(run_revmend, text=True)


def scan(*arguments, **options):
    done = revmend("scan", *arguments, "--no-fix", "--fail-on=high", "--format=json", **options)
    return done.returncode, [finding["path"] for finding in json.loads(done.stdout)["findings"]]


def test_a_baseline_keeps_known_findings_out_though_their_lines_move(tmp_path):
    tree = tmp_path / "tree"
    tree.mkdir()
    (tree / "old.py").write_text(FLAW)
    assert scan("tree", "--write-baseline=known.json", cwd=tmp_path, fresh=True) == (1, ["old.py"])
    (tree / "old.py").write_text("\n\n" + FLAW)
    (tree / "new.py").write_text(FLAW)
    both = ("--baseline=known.json", "--write-baseline=known.json")
    assert scan("tree", *both, cwd=tmp_path) == (1, ["new.py"])
    assert scan("tree", "--baseline=known.json", cwd=tmp_path) == (0, [])


ROOT_CONFIG = """
ignore = ["/apps/shop/made/", "/kept.py"]

[[override]]
rules = ["sql-injection"]
paths = ["apps/shop/legacy/"]
severity = "off"
"""


def test_a_folder_or_a_file_in_a_checkout_is_scanned_with_the_nearest_config(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / ".revmend.toml").write_text(ROOT_CONFIG)
    shop = tmp_path / "apps" / "shop"
    for path in ("made/a.py", "legacy/b.py", "kept.py"):
        (shop / path).parent.mkdir(parents=True, exist_ok=True)
        (shop / path).write_text(FLAW)

    def found(path):
        settings = load_settings()
        report = scan_path(path, settings, fix=False, baseline=None, write_baseline=None, sarif=())
        return sorted(finding.path for finding in report.findings)

    assert found(shop) == ["kept.py"]
    assert found(shop / "legacy" / "b.py") == []
    (tmp_path / "apps" / ".revmend.toml").write_text('ignore = ["/shop/kept.py"]')
    assert found(shop) == ["legacy/b.py", "made/a.py"]
    (shop / ".revmend.toml").write_text('ignore = ["/made/"]')
    assert found(shop) == ["kept.py", "legacy/b.py"]


def test_a_suppressed_result_fails_no_build(tmp_path):
    (tmp_path / "a.txt").write_text("text\n")
    (tmp_path / "a.sarif").write_text(log(result("a.txt", 1, suppressions=[{"kind": "external"}])))
    assert scan("a.txt", "--sarif=a.sarif", cwd=tmp_path) == (0, ["a.txt"])


def test_a_missing_baseline_is_an_error_with_its_remedy(tmp_path):
    done = revmend("scan", "--baseline=known.json", cwd=tmp_path)
    assert (done.returncode, "--write-baseline" in done.stderr) == (2, True)


def test_the_docs_end_with_the_entries_that_explain_shows(tmp_path):
    entries = revmend("explain", "--format=markdown", cwd=tmp_path, fresh=True).stdout
    docs = (Path(__file__).parents[3] / "docs" / "checks.md").read_text("utf-8")
    assert docs.partition("\n## Rules\n\n")[2] == entries, (
        "Paste in `revmend explain --format markdown`."
    )


def test_a_rule_is_explained_by_its_cwe_and_a_typo_draws_a_hint(tmp_path):
    assert "bound parameters" in " ".join(revmend("explain", "CWE-89", cwd=tmp_path).stdout.split())
    done = revmend("explain", "sql-injektion", cwd=tmp_path)
    assert (done.returncode, "Did you mean sql-injection" in done.stderr) == (2, True)

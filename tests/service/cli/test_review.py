"""`revmend review`, run as a user runs it."""

import json
import os
import pty
import subprocess
import sys

import pytest

from tests.support import shop
from tests.support.command import COMMAND, run_revmend
from tests.support.programs import free_port


def revmend(*arguments, cwd, input=None, fresh=False, **settings):
    environment = {f"REVMEND_{name}": value for name, value in settings.items()}
    return run_revmend(
        *arguments, cwd=cwd, input=input, text=True, environment=environment, fresh=fresh
    )


def report_of(*arguments, **options):
    done = revmend("review", *arguments, "--format", "json", **options)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def places(report):
    return [(finding["path"], finding["start_line"]) for finding in report["findings"]]


@pytest.fixture
def flawed(repository):
    """The flaw is in the working tree."""
    repository.commit(shop.BASE)
    repository.write(shop.HEAD)
    return repository


def test_the_working_tree_is_reviewed_from_any_subfolder(flawed):
    report = report_of(cwd=flawed.path / "shop")
    assert places(report) == [shop.SINK]
    assert report["head"] is None
    flawed.git("apply", input=report["findings"][0]["fix"]["patch"].encode())
    assert report_of(cwd=flawed.path)["findings"] == []


def test_a_branch_is_reviewed_from_its_merge_base(flawed, tmp_path):
    base = flawed.git("rev-parse", "HEAD").strip()
    flawed.git("checkout", "--quiet", "-b", "topic")
    head = flawed.commit()
    flawed.git("checkout", "--quiet", "main")
    flawed.commit({"later.py": "x = 1\n"})
    report = report_of(flawed.path, "--base", "main", "--head", "topic", "--no-fix", cwd=tmp_path)
    assert (report["base"], report["head"]) == (base, head)
    assert [file["path"] for file in report["files"]] == sorted(shop.HEAD)
    assert [finding["fix"] for finding in report["findings"]] == [None]


def test_staged_leaves_out_what_is_not_staged(flawed):
    flawed.git("add", "shop/db.py")
    report = report_of("--staged", cwd=flawed.path)
    assert [file["path"] for file in report["files"]] == ["shop/db.py"]
    # With no caller staged, only the function's own parameter is suspected.
    assert [finding["evidence"][0]["path"] for finding in report["findings"]] == ["shop/db.py"]
    assert report["findings"][0]["confidence"] < 0.5


@pytest.mark.parametrize("applied", [True, False])
def test_a_diff_is_read_against_the_tree_that_it_fits(flawed, applied):
    diff = flawed.git("diff")
    if not applied:
        flawed.git("checkout", "--", ".")
    assert places(report_of("--diff", "-", input=diff, cwd=flawed.path)) == [shop.SINK]


def test_a_diff_of_new_files_needs_no_tree(repository, tmp_path):
    repository.commit({**shop.BASE, **shop.HEAD})
    folder = tmp_path / "elsewhere"
    folder.mkdir()
    (folder / "change.patch").write_text(repository.git("show"))
    assert places(report_of("--diff", "change.patch", cwd=folder)) == [shop.SINK]


def test_a_file_that_the_diff_does_not_fit_is_named_and_the_rest_is_reviewed(flawed):
    flawed.write({"other.py": "a = 1\n"})
    flawed.git("add", "--intent-to-add", "other.py")
    diff = flawed.git("diff")
    flawed.write({"other.py": "edited = True\n"})
    report = report_of("--diff", "-", input=diff, cwd=flawed.path)
    assert places(report) == [shop.SINK]
    assert "The diff does not fit the present content of other.py." in report["notes"]
    assert revmend("review", ".", "--diff", "-", input=diff, cwd=flawed.path).returncode == 2


@pytest.mark.parametrize("files", [shop.BASE, shop.HEAD], ids=["not applied", "applied"])
def test_a_diff_fits_lines_that_have_moved(flawed, files):
    diff = flawed.git("diff")
    flawed.write({**files, "shop/db.py": "# Licence\n" + files["shop/db.py"]})
    report = report_of(".", "--diff", "-", input=diff, cwd=flawed.path)
    assert places(report) == [(shop.SINK[0], shop.SINK[1] + 1)]


def test_a_reader_that_stops_early_leaves_the_exit_code_alone(flawed):
    with subprocess.Popen([*COMMAND, "review"], cwd=flawed.path, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert process.returncode == 0


def test_a_scans_patch_applies_in_the_scanned_folder(flawed):
    done = revmend("scan", "shop", "--format", "json", cwd=flawed.path)
    patch = json.loads(done.stdout)["findings"][0]["fix"]["patch"]
    subprocess.run(["git", "apply"], input=patch, text=True, cwd=flawed.path / "shop", check=True)
    assert "name = ?" in (flawed.path / "shop/db.py").read_text()


@pytest.mark.parametrize(("severity", "code"), [("critical", 0), ("high", 1), ("low", 1)])
def test_fail_on_sets_the_exit_code(flawed, severity, code):
    done = revmend("review", "--fail-on", severity, cwd=flawed.path)
    assert done.returncode == code
    assert "high[sql-injection, CWE-89]" in done.stdout


def test_a_model_that_is_down_gives_a_partial_review_with_the_static_finding(flawed):
    url = f"http://127.0.0.1:{free_port()}/v1"
    done = revmend("review", "--format", "json", cwd=flawed.path, MODEL="any", MODEL_URL=url)
    report = json.loads(done.stdout)
    assert (done.returncode, report["status"]) == (3, "partial")
    assert places(report) == [shop.SINK]
    assert all("REVMEND_MODEL_URL" in file["reason"] for file in report["files"])


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        (["--base", "nowhere"], {}, "nowhere"),
        ([".."], {}, "not a git repository"),
        (["missing"], {}, "missing"),
        (["--diff", "shop/db.py"], {}, "diff"),
        (["--diff", "missing.diff"], {}, "missing.diff"),
        (["--diff", "-", "--base", "main"], {}, "--diff cannot be used with --base"),
        (["--staged", "--head", "main"], {}, "--staged cannot be used with --head"),
        (["https://github.com/a/b/pull/1", "--staged"], {}, "cannot be used with --staged"),
        (["https://example.com/a/b/pull/1"], {}, "REVMEND_GITHUB_URL"),
        (["--format", "yaml"], {}, "'text', 'json', 'sarif', 'markdown'"),
        ([], {"MODEL_TIMEOUT": "soon"}, "REVMEND_MODEL_TIMEOUT"),
    ],
)
def test_bad_input_exits_with_2_and_its_cause(flawed, arguments, settings, message):
    done = revmend("review", *arguments, cwd=flawed.path, **settings)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_modules_in_the_reviewed_tree_are_never_imported(flawed):
    trap = "open('imported', 'w')\n"
    names = ("service/__init__.py", "retrieval/__init__.py", "msgspec.py", "tree_sitter.py")
    flawed.write(dict.fromkeys(names, trap))
    assert places(report_of(cwd=flawed.path, fresh=True)) == [shop.SINK]
    assert not (flawed.path / "imported").exists()


def test_a_data_folder_inside_the_tree_is_not_part_of_the_change(flawed):
    for _ in range(2):
        report = report_of(cwd=flawed.path, DATA_DIR=str(flawed.path / "data"))
    assert [file["path"] for file in report["files"]] == sorted(shop.HEAD)


def test_a_review_loads_no_server_library(flawed):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "review"],
        cwd=flawed.path,
        capture_output=True,
        text=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "analyzers.pipeline" in loaded
    assert not loaded & {"sqlalchemy", "fastapi", "celery", "tree_sitter"}


def test_progress_goes_to_a_terminal_and_not_into_the_report(flawed):
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [*COMMAND, "review", "--format", "json"],
        cwd=flawed.path,
        env={**os.environ, "TERM": "xterm"},
        stdout=subprocess.PIPE,
        stderr=theirs,
    ) as process:
        report = json.load(process.stdout)
    shown = os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    assert b"Reading the change" in shown
    assert places(report) == [shop.SINK]


def test_the_demo_shows_the_finding_across_files_with_its_fix(tmp_path):
    done = revmend("demo", cwd=tmp_path, fresh=True, DATA_DIR=str(tmp_path / "data"))
    assert done.returncode == 0, done.stderr
    for text in ("CWE-89", "shop/views.py:15", "shop/orders.py:15", "execute(query, (name,))"):
        assert text in done.stdout
    assert list(tmp_path.iterdir()) == []


def test_the_demo_runs_under_a_policy_that_serves_no_bare_diff(tmp_path):
    (tmp_path / "policy.toml").write_text('[[repository]]\nmatch = "acme/*"\n')
    done = revmend("demo", cwd=tmp_path, POLICY=str(tmp_path / "policy.toml"))
    assert "CWE-89" in done.stdout, done.stderr


def test_a_diff_that_is_relative_to_a_subfolder_is_reviewed_with_the_repository(flawed):
    diff = flawed.git("diff", "--relative=shop")
    assert places(report_of("--diff", "-", cwd=flawed.path / "shop", input=diff)) == [shop.SINK]


def test_a_staged_merge_is_not_blamed_for_the_other_branchs_files(flawed):
    flawed.git("checkout", "--quiet", "-b", "topic")
    flawed.commit()
    flawed.git("checkout", "--quiet", "main")
    flawed.git("merge", "--quiet", "--no-ff", "--no-commit", "topic")
    flawed.write({"added.py": "x = 1\n"})
    flawed.git("add", "added.py")
    report = report_of("--staged", cwd=flawed.path)
    assert ([file["path"] for file in report["files"]], places(report)) == (["added.py"], [])

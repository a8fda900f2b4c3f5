"""`revmend fix`, run as a user runs it."""

import codecs
import json
import os

import pytest

from analyzers.render.json import report_from_json
from storage.database import Database
from storage.results import save_report
from storage.schema import upgrade
from tests.support.command import run_revmend
from tests.support.model_server import ModelServer
from tests.support.programs import require_program
from tests.support.reviewing import FLAW
from tests.support.rows import queued, running

BOUND = b"a = ?"
COLUMN = FLAW.replace("WHERE a = ", "ORDER BY ")


def revmend(*arguments, cwd, input=None, fresh=False, **environment):
    return run_revmend(*arguments, cwd=cwd, input=input, environment=environment, fresh=fresh)


@pytest.fixture
def reviewed(repository):
    """The JSON report on a working tree with two flawed files."""
    repository.commit()
    repository.write({"a.py": FLAW, "lib/b.py": FLAW})
    return revmend("review", "--format=json", cwd=repository.path).stdout


def test_the_patch_and_apply_give_the_same_bytes_and_keep_all_others(repository):
    saved = {
        "app/windows.py": codecs.BOM_UTF8 + FLAW.replace("\n", "\r\n").encode().rstrip(),
        "app/é latin.py": b"# caf\xe9\n" + FLAW.encode(),
        "app/column.py": COLUMN.encode(),
    }
    repository.write(saved)
    (repository.path / "app/windows.py").chmod(0o755)
    repository.commit()

    printed = revmend("fix", "app", cwd=repository.path)
    assert (printed.returncode, repository.git("status", "--short")) == (0, "")
    assert b"not fixed: column.py:5: " in printed.stderr
    assert b"fixes 2 of 3 findings in 2 files" in printed.stderr
    repository.git("-C", "app", "apply", input=printed.stdout)
    patched = repository.git("diff")
    assert repository.git("diff", "--shortstat").split(", ") == [
        " 2 files changed",
        "2 insertions(+)",
        "2 deletions(-)\n",
    ]
    repository.git("checkout", ".")

    applied = revmend("fix", "app", "--apply", cwd=repository.path, fresh=True)
    assert (applied.returncode, applied.stdout, repository.git("diff")) == (0, b"", patched)


def test_one_file_is_fixed_alone(tmp_path):
    for name in ("a.py", "b.py"):
        (tmp_path / name).write_text(FLAW)
    assert revmend("fix", "a.py", "--apply", cwd=tmp_path).returncode == 0
    assert [BOUND in (tmp_path / name).read_bytes() for name in ("a.py", "b.py")] == [True, False]


def test_a_bare_repository_gives_a_patch_and_refuses_to_apply_it(repository, tmp_path):
    repository.commit({"a.py": FLAW})
    repository.git("clone", "--quiet", "--bare", ".", tmp_path / "bare.git")
    assert BOUND in revmend("fix", "bare.git", cwd=tmp_path).stdout
    refused = revmend("fix", "bare.git", "--apply", cwd=tmp_path)
    assert (refused.returncode, b"is a bare repository" in refused.stderr) == (2, True)


def test_a_stored_review_is_applied_from_any_folder_of_its_repository(repository, reviewed):
    with Database(f"sqlite:///{os.environ['REVMEND_DATA_DIR']}/revmend.db") as database:
        upgrade(database)
        lease = running(database)
        save_report(lease, report_from_json(json.loads(reviewed)))
        lease.finish("complete")
        waiting = queued(database)
    done = revmend("fix", "--review", lease.review_id, "--apply", cwd=repository.path / "lib")
    assert done.returncode == 0, done.stderr
    assert all(BOUND in (repository.path / name).read_bytes() for name in ("a.py", "lib/b.py"))
    for review, cause in ((waiting, b"still queued"), ("unknown", b"neither a file nor a review")):
        done = revmend("fix", "--review", review, cwd=repository.path)
        assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_file_that_changed_since_the_report_stops_every_write(repository, reviewed, tmp_path):
    answer = {"id": "7", "status": "complete", "report": json.loads(reviewed)}
    (tmp_path / "report.json").write_text(json.dumps(answer), "utf-16")
    repository.write({"lib/b.py": FLAW + "# Later.\n"})
    done = revmend("fix", repository.path, "--review=report.json", "--apply", cwd=tmp_path)
    assert (done.returncode, b"lib/b.py has changed" in done.stderr) == (2, True)
    assert (repository.path / "a.py").read_text() == FLAW


def test_a_report_cannot_reach_into_gits_own_folder(repository, reviewed):
    repository.write({".git/a.py": FLAW})
    forged = reviewed.replace(b'"a.py"', b'".git/a.py"')
    done = revmend("fix", "--review=-", "--apply", cwd=repository.path, input=forged)
    assert (done.returncode, (repository.path / ".git/a.py").read_text()) == (2, FLAW)


@pytest.mark.parametrize("text", [b"", b"[]", b'{"report": 3}'])
def test_what_is_no_report_is_refused_with_the_remedy(tmp_path, text):
    done = revmend("fix", "--review=-", cwd=tmp_path, input=text)
    assert (done.returncode, b"review --format json" in done.stderr) == (2, True)


def test_the_model_is_asked_where_one_is_set(tmp_path):
    (tmp_path / "a.py").write_text(COLUMN)
    with ModelServer("No idea.") as server:
        done = revmend("fix", cwd=tmp_path, fresh=True, **server.environment())
    assert (done.stdout, b"not fixed: a.py:5" in done.stderr) == (b"", True)
    assert "ORDER BY" in server.calls[0].prompt


@pytest.mark.parametrize(
    ("command", "told", "is_offered"),
    [
        ("test -f a.py", b"(tested)", True),
        ("false", b"(checked; The tests fail without the fix too", True),
        ("! grep -qF '?' a.py", b"not fixed: a.py:5", False),
    ],
)
def test_the_operators_command_tests_each_fix(tmp_path, command, told, is_offered):
    require_program("bwrap")
    (tmp_path / "tree").mkdir()
    (tmp_path / "tree/a.py").write_text(FLAW)
    policy = tmp_path / "policy.toml"
    policy.write_text(f'[[repository]]\nmatch = "{tmp_path}/tree"\ntest = "{command}"\n')
    done = revmend("fix", "tree", cwd=tmp_path, REVMEND_POLICY=str(policy))
    assert (told in done.stderr, BOUND in done.stdout) == (True, is_offered), done.stderr

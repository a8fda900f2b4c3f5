import json

import pytest

from tests.support import shop
from tests.support.command import run_revmend
from tests.support.model_server import ModelServer, review

FIXED = shop.HEAD["shop/db.py"].replace("'{name}'", "?").replace("(query)", "(query, [name])")


@pytest.fixture
def run(repository, tmp_path):
    flawed = repository.commit({**shop.BASE, **shop.HEAD})
    fixed = repository.commit({"shop/db.py": FIXED, "NEWS": "Fixes an injection.\n"})

    def run(*changes, environment=None):
        fix = {"repo": "acme/repository", "cwe": "CWE-89", "language": "python"}
        fix |= {"parent_commit": flawed, "fix_commit": fixed, "files": ["shop/db.py"]}
        (tmp_path / "fixes.json").write_text(json.dumps([fix | change for change in changes]))
        flags = ["--dataset", "fixes.json", "--repo-url", "{name}", "--format", "json"]
        done = run_revmend(
            "bench", "real-fixes", *flags, cwd=tmp_path, text=True, environment=environment
        )
        return done.returncode, json.loads(done.stdout) if done.stdout else done.stderr

    run.backwards = {"parent_commit": fixed, "fix_commit": flawed}
    return run


def test_only_a_flagged_undoing_of_the_labelled_weakness_is_right(run):
    code, result = run({}, {"cwe": "CWE-79"}, run.backwards, {"fix_commit": "0" * 40})
    assert [(row["undoing_flagged"], row["fix_flagged"]) for row in result["fixes"]] == [
        (True, False),
        (False, False),
        (False, True),
        (False, False),
    ]
    assert (code, result["right"]) == (3, 1)
    assert "names no commit" in result["fixes"][3]["error"]


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [({"on_undoing": True}, (0, 1)), ({"on_undoing": False}, (0, 0)), ({}, (3, 0))],
)
def test_with_a_model_the_judge_decides_and_sees_no_changelog(run, verdict, expected):
    def answer(call):
        is_judge = "You grade a security reviewer" in call.system
        return json.dumps({"on_fix": False, **verdict}) if is_judge else review()

    with ModelServer(answer) as server:
        code, result = run({}, environment=server.environment())
    assert (code, result["right"]) == expected
    assert not any("Fixes an injection" in call.prompt for call in server.calls)


def test_a_malformed_list_names_the_field(run):
    code, message = run({"cwe": 89})
    assert (code, "$[0].cwe" in message) == (2, True)

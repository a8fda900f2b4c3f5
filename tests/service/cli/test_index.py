"""`revmend index` and `revmend context`, run as a user runs them."""

import json

import pytest

from tests.support.command import run_revmend

BASE = {
    "shop/prices.py": 'def total(items):\n    """The sum."""\n    return sum(items)\n',
    "shop/cart.py": "from shop.prices import total\n\n\ndef pay(items):\n    return 0\n",
    "web/app.js": "export function start() {}\n",
    "README.md": "A shop.\n",
}
HEAD = {"shop/cart.py": BASE["shop/cart.py"].replace("return 0", "return total(items)")}
ODD_FILES = {
    "broken.py": "def open(:\n    return ((1,\nclass",
    "first.py": "from second import ping\nfrom second import *\nping()\n",
    "second.py": "from first import ping\nfrom first import *\nping()\n",
    "bundle.js": "var a=function(b){return a(b)+1};" * 150,
    "huge.py": f"table = {'#' * 90!r}\n" * 23_000,
    "notes.xyz": "No parser reads this.\n",
}


def revmend(repository, *arguments, fresh=False):
    return run_revmend(*arguments, cwd=repository.path, text=True, fresh=fresh)


def answer(repository, *arguments):
    done = revmend(repository, *arguments, "--format", "json")
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def test_index_parses_only_what_a_revision_or_the_working_tree_adds(repository):
    base = repository.commit(BASE)
    repository.write(HEAD)
    assert answer(repository, "index", "--rev", base) == {
        "languages": {"python": 2, "javascript": 1},
        "parsed": 3,
        "reused": 0,
        "failed": 0,
        "failures": {},
    }
    assert "Parsed 1 file, reused 2," in revmend(repository, "index").stdout


def test_index_names_a_file_that_it_cannot_parse_and_goes_on(repository):
    repository.commit(ODD_FILES)
    done = revmend(repository, "index", fresh=True)
    assert done.returncode == 0
    assert "not indexed: huge.py: it is larger than the 2 MiB" in done.stdout
    assert "Parsed 4 files" in done.stdout


@pytest.mark.parametrize("arguments", [("index", "--rev"), ("context", "--base")])
def test_an_unknown_revision_is_bad_input(repository, arguments):
    repository.commit(BASE)
    done = revmend(repository, *arguments, "no-such-branch")
    assert (done.returncode, done.stdout) == (2, "")
    assert "no-such-branch" in done.stderr


def test_context_shows_a_callee_with_its_reason_and_exact_lines(repository):
    change = ("--base", repository.commit(BASE), "--head", repository.commit(HEAD))
    [unit] = answer(repository, "context", *change)["units"]
    assert unit["path"] == "shop/cart.py"
    assert {
        "path": "shop/prices.py",
        "start_line": 1,
        "end_line": 3,
        "reason": "defines total, called on line 5",
        "text": BASE["shop/prices.py"].rstrip(),
    } in unit["snippets"]
    shown = revmend(repository, "context", *change, fresh=True).stdout
    assert "--> shop/prices.py:1: defines total" in shown


@pytest.mark.parametrize("option", [("--strategy", "none"), ("--budget", "1")])
def test_context_can_be_the_diff_alone(repository, option):
    repository.commit(BASE)
    repository.write(HEAD)
    [unit] = answer(repository, "context", *option)["units"]
    assert unit["snippets"] == []


def test_odd_files_stop_neither_a_review_nor_its_context(repository):
    repository.commit({**BASE, **ODD_FILES})
    repository.write(HEAD | {path: text + "\nping()\n" for path, text in ODD_FILES.items()})
    statuses = {file["path"]: file["status"] for file in review_of(repository)["files"]}
    assert statuses.keys() == {*HEAD, *ODD_FILES}
    assert {statuses[path] for path in (*HEAD, "broken.py", "first.py")} == {"reviewed"}
    context = answer(repository, "context")
    units = {unit["path"]: unit["snippets"] for unit in context["units"]}
    assert "shop/prices.py" in [snippet["path"] for snippet in units["shop/cart.py"]]
    assert any("huge.py" in note for note in context["notes"])


def test_odd_files_that_the_change_leaves_alone_leave_the_review_complete(repository):
    repository.commit({**BASE, **ODD_FILES})
    repository.write(HEAD)
    assert review_of(repository)["status"] == "complete"


def test_a_repository_with_no_known_language_is_reviewed_from_its_diff(repository):
    repository.commit({"plan.xyz": "one\n"})
    repository.write({"plan.xyz": "two\n"})
    assert "No file is in a known language" in revmend(repository, "index").stdout
    assert [unit["path"] for unit in answer(repository, "context")["units"]] == ["plan.xyz"]
    assert review_of(repository)["status"] == "complete"


def review_of(repository):
    done = revmend(repository, "review", "--format", "json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["status"]) in ((0, "complete"), (3, "partial"))
    return report

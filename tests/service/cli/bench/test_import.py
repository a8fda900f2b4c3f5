"""`bench import`, against the loopback GitHub."""

import json

import pytest

from retrieval.errors import BadInput
from tests.support.bench import OFF_BY_ONE, bench, bench_json, save
from tests.support.model_server import ModelServer, finding, review


@pytest.fixture
def shop(github):
    return github.repository(files={"app.py": "a = 1\n"})


@pytest.fixture
def environment(github):
    return {"REVMEND_GITHUB_URL": github.url, "GITHUB_TOKEN": github.accounts.user_token()}


def imported(environment, *flags, repository="acme/shop"):
    done = bench("import", repository, *flags, **environment)
    assert done.exit_code == 0
    return json.loads(done.stdout)


def notes(records):
    return [[comment["note"] for comment in record["comments"]] for record in records]


def remarked(shop, note):
    pull = shop.open_pull({"app.py": f"a = 1\nb = {note!r}\n"})
    pull.remark(note, "app.py", 2)
    return pull


def test_only_threads_that_other_people_began_on_lines_are_kept(github, shop, environment):
    pull = remarked(shop, "Kept.")
    first = pull.review_comments[0]
    pull.remark("A reply.", "app.py", 2, "colleague", in_reply_to_id=first["id"])
    pull.remark("My own.", "app.py", 2, "author")
    pull.remark("A bot's.", "app.py", 2, "linter[bot]")
    pull.remark("Another's.", "app.py", 2, "Copilot")["user"]["type"] = "Bot"
    pull.remark("A machine's.", "app.py", 2, "Jenkins")
    pull.remark("On the file.", "app.py", 1, subject_type="file")
    shop.open_pull({"app.py": "a = 2\n"}).remark("Only mine.", "app.py", 1, "author")

    records = imported(github.environment(), "--ignore-user", "jenkins", repository=shop.url)
    assert notes(records) == [["Kept."]]
    assert (records[0]["githubPrUrl"], records[0]["project_main_language"]) == (pull.url, "python")


def test_comments_stay_at_the_commit_and_lines_that_they_were_written_on(shop, environment):
    pull = shop.open_pull({"app.py": "b = 2\nc = 3\n"}, fork=True)
    first_base, first = shop.tip("main"), pull.head
    pull.remark("Range.", "app.py", 2, original_start_line=1, start_side="RIGHT")["line"] = 9
    pull.remark("Removed.", "app.py", 1, side="LEFT")
    second_base = shop.commit({"other.py": "d = 4\n"})
    second = pull.push({"app.py": "e = 5\n"}, force=True)
    pull.remark("Later.", "app.py", 1)
    pull.remark("Lost.", "app.py", 1, original_commit_id="f" * 40)
    pull.merge("squash")

    records = imported(environment)
    assert notes(records) == [["Range.", "Removed."], ["Later."]]
    commits = [(record["source_commit"], record["target_commit"]) for record in records]
    assert commits == [(first_base, first), (second_base, second)]
    places = [(one["side"], one["from_line"], one["to_line"]) for one in records[0]["comments"]]
    assert places == [("right", 1, 2), ("left", 1, 1)]


def test_the_latest_come_first_across_pages_and_a_failure_loses_none(github, shop, environment):
    github.largest_page = 1
    for note in ("One.", "Two.", "Three."):
        remarked(shop, note)
    assert notes(imported(environment, "--limit", 2)) == [["Three."], ["Two."]]

    github.limit_rate("GET", "/pulls/2", seconds=3600)
    done = bench("import", "acme/shop", **environment)
    assert (done.exit_code, notes(json.loads(done.stdout))) == (3, [["Three."]])


def test_an_imported_dataset_is_replayed_from_github_and_scored(shop, environment, tmp_path):
    remarked(shop, OFF_BY_ONE).merge()
    dataset = save(tmp_path / "team.json", imported(environment))
    with ModelServer(review(finding("app.py", 2))) as server:
        done = bench("run", "--dataset", dataset, **environment, **server.environment())
    assert bench_json("score", done.stdout.strip())["overall"]["f1"] == 1


@pytest.mark.parametrize(
    ("repository", "message"),
    [("acme/shop", "nobody but authors"), ("acme/none", "404"), ("shop", "as OWNER/NAME")],
)
def test_a_repository_that_gives_no_dataset_is_refused(shop, environment, repository, message):
    with pytest.raises(BadInput, match=message):
        bench("import", repository, **environment)

import os

import pytest

from retrieval.errors import BadInput, Unavailable
from retrieval.snapshots.mirrors import Mirrors
from workers.github.checkout import open_pull
from workers.github.client import GitHub
from workers.github.errors import HeadMoved
from workers.github.settings import GitHubSettings


@pytest.fixture
def mirrors(tmp_path):
    return Mirrors(tmp_path / "mirrors")


@pytest.fixture
def shop(github):
    return github.repository(files={"app.py": "old\n"})


def changed(pull, mirrors):
    with open_pull(pull, mirrors) as (change, _):
        assert change.head_commit == pull.head_sha
        return {file.path: change.head.read(file.path) for file in change.files}


def test_a_commit_that_only_a_deleted_fork_had_is_fetched(app, shop, mirrors):
    hosted = shop.open_pull({"app.py": "new\n"}, fork=True)
    hosted.fork_deleted = True
    assert changed(app.pull_request(hosted.address), mirrors) == {"app.py": b"new\n"}


def test_a_public_repository_is_fetched_anonymously(github, shop, mirrors):
    shop.private = False
    hosted = shop.open_pull({"app.py": "new\n"})
    with GitHub(GitHubSettings(url=github.url)) as client:
        assert changed(client.pull_request(hosted.address), mirrors) == {"app.py": b"new\n"}


@pytest.mark.parametrize("ending", ["open", "closed", "merge", "squash"])
def test_what_the_base_gained_is_not_the_authors(app, shop, mirrors, ending):
    hosted = shop.open_pull({"app.py": "new\n"})
    shop.commit({"merged_in.py": "theirs\n"})
    hosted.merge_base_branch_in()
    shop.commit({"later.py": "theirs\n"})
    if ending == "closed":
        hosted.close()
    elif ending != "open":
        hosted.merge(ending)
    assert changed(app.pull_request(hosted.address), mirrors) == {"app.py": b"new\n"}


def test_a_fast_forward_merge_keeps_all_its_commits(app, shop, mirrors):
    hosted = shop.open_pull({"one.py": "1\n"})
    hosted.push({"two.py": "2\n"})
    hosted.merge("fast-forward")
    assert set(changed(app.pull_request(hosted.address), mirrors)) == {"one.py", "two.py"}


@pytest.mark.parametrize("merged", [False, True])
def test_a_deleted_base_branch_still_gives_the_change(app, shop, mirrors, merged):
    shop.commit({"release.py": "theirs\n"}, "release")
    hosted = shop.open_pull({"app.py": "new\n"}, base="release")
    if merged:
        hosted.merge()
    else:
        hosted.close()
    shop.git("branch", "--delete", "--force", "release")
    assert changed(app.pull_request(hosted.address), mirrors) == {"app.py": b"new\n"}


def test_a_lagging_pull_ref_does_not_hide_the_head(app, shop, mirrors):
    hosted = shop.open_pull({"app.py": "first\n"})
    hosted.push({"app.py": "second\n"}, lagging=True)
    assert changed(app.pull_request(hosted.address), mirrors) == {"app.py": b"second\n"}


@pytest.mark.parametrize("force", [False, True])
def test_a_later_push_does_not_replace_the_head(app, shop, mirrors, force):
    hosted = shop.open_pull({"app.py": "first\n"})
    pull = app.pull_request(hosted.address)
    hosted.push({"app.py": "second\n"}, force=force)
    assert changed(pull, mirrors) == {"app.py": b"first\n"}


def test_a_head_that_git_lacks_is_awaited_unless_it_has_moved(app, shop, mirrors):
    hosted = shop.open_pull({"app.py": "new\n"})
    real_head, hosted.head = hosted.head, "a" * 40
    pull = app.pull_request(hosted.address)
    with pytest.raises(Unavailable, match="does not serve the commit aaaaaaa"):
        changed(pull, mirrors)
    hosted.head = real_head
    with pytest.raises(HeadMoved):
        changed(pull, mirrors)


def test_a_missing_contents_permission_is_bad_input(github, app, shop, mirrors):
    del github.accounts.permissions["contents"]
    pull = app.pull_request(shop.open_pull({"app.py": "new\n"}).address)
    with pytest.raises(BadInput, match="denied") as raised:
        changed(pull, mirrors)
    assert "ghs_" not in str(raised.value)


@pytest.mark.parametrize("side", ["head", "base"])
def test_what_is_too_large_is_refused_at_its_first_download(app, github, shop, tmp_path, side):
    large = {"large.bin": os.urandom(300_000)}
    hosted = shop.open_pull(large if side == "head" else {"app.py": "new\n"})
    if side == "base":
        shop.commit(large)
    pull, fetches = app.pull_request(hosted.address), []

    def count(handler, serve):
        fetches.append("/info/refs" in handler.path and "Authorization" in handler.headers)
        serve()

    github.meddle = count
    with pytest.raises(BadInput, match="Raise REVMEND_CACHE_GB"):
        changed(pull, Mirrors(tmp_path / "small", most_bytes=200_000))
    assert sum(fetches) == 1

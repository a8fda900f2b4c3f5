import fcntl
from concurrent.futures import ThreadPoolExecutor

import pytest

from retrieval.errors import BadInput, Unavailable
from retrieval.snapshots.commit import CommitSnapshot
from retrieval.snapshots.mirrors import Mirrors
from retrieval.snapshots.remote import Remote, RemoteDown, check_remote_url
from retrieval.snapshots.runner import Finished
from tests.support.git_http import GitReply, GitServer, git_authorization
from tests.support.programs import free_port

TOKEN = "token-for-this-test"


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def server(repository):
    repository.commit({"a.py": "one"})
    with GitServer({"team/app": repository.path / ".git"}) as running:
        yield running


@pytest.fixture
def remote(server):
    return Remote(server.url("team/app"))


@pytest.fixture
def mirrors(tmp_path):
    return Mirrors(tmp_path / "mirrors")


def commits(mirrors, remote, *refs):
    with mirrors.fetch(remote, refs) as fetched:
        return fetched.commits


def test_every_kind_of_ref_is_fetched_in_order(repository, mirrors, remote):
    first = repository.git("rev-parse", "HEAD").strip()
    repository.git("tag", "--annotate", "--message", "One", "v1")
    repository.git("tag", "unasked")
    second = repository.commit({"a.py": "two"})
    repository.git("checkout", "--detach")
    fork = repository.commit({"a.py": "fork"})
    repository.git("update-ref", "refs/pull/1/head", fork)
    repository.git("checkout", "main")
    refs = ["refs/pull/1/head", "main", "v1", "HEAD", first, "main"]
    with mirrors.fetch(remote, refs) as fetched:
        assert fetched.commits == (fork, second, first, second, first, second)
        assert CommitSnapshot(fetched.repository, fork).read("a.py") == b"fork"
        assert fetched.repository.find("unasked") is None


def test_a_reader_keeps_its_commit_while_a_force_push_is_fetched(repository, mirrors, remote):
    with mirrors.fetch(remote, ["main"]) as reading:
        repository.write({"a.py": "rewritten"})
        repository.git("commit", "--all", "--amend", "--no-edit")
        assert commits(mirrors, remote, "main") == (repository.git("rev-parse", "HEAD").strip(),)
        assert CommitSnapshot(reading.repository, reading.commits[0]).read("a.py") == b"one"


def test_a_mirror_in_use_cannot_be_claimed_for_deletion(mirrors, remote):
    with mirrors.fetch(remote, ["main"]) as fetched:
        lock_file = fetched.repository.git_dir.with_suffix(".use")
        with lock_file.open() as lock, pytest.raises(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    with lock_file.open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_many_can_fetch_a_new_mirror_at_once(repository, remote, tmp_path):
    def fetch(_):
        return commits(Mirrors(tmp_path / "mirrors"), remote, "main")

    with ThreadPoolExecutor(5) as pool:
        assert set(pool.map(fetch, range(5))) == {(repository.git("rev-parse", "HEAD").strip(),)}
    assert len(list((tmp_path / "mirrors").glob("*.git"))) == 1


def test_what_a_killed_git_left_is_cleared(repository, mirrors, remote):
    with mirrors.fetch(remote, ["main"]) as fetched:
        mirror = fetched.repository.git_dir
    (ref,) = (mirror / "refs" / "fetched").iterdir()
    leftovers = [ref.with_suffix(".lock"), mirror / "objects" / "pack" / "tmp_pack_x"]
    for leftover in leftovers:
        leftover.touch()
    pushed = repository.commit({"a.py": "two"})
    assert commits(mirrors, remote, "main") == (pushed,)
    assert not any(leftover.exists() for leftover in leftovers)
    (mirror / "HEAD").unlink()
    assert commits(mirrors, remote, "main") == (pushed,)


def test_the_token_opens_the_repository_and_is_stored_nowhere(server, mirrors, remote, tmp_path):
    server.token = TOKEN
    with_token = Remote(remote.url, TOKEN)
    assert commits(mirrors, with_token, "main")
    files = [path for path in (tmp_path / "mirrors").rglob("*") if path.is_file()]
    stored = b"".join(path.read_bytes() for path in files) + repr(with_token).encode()
    assert TOKEN.encode() not in stored
    assert git_authorization(TOKEN).split()[1].encode() not in stored


@pytest.mark.parametrize("token", [None, "wrong-token"])
def test_a_commit_in_the_mirror_is_not_given_without_access(server, mirrors, remote, token):
    server.token = TOKEN
    (commit,) = commits(mirrors, Remote(remote.url, TOKEN), "main")
    with pytest.raises(BadInput, match="Access was denied"):
        commits(mirrors, Remote(remote.url, token), commit)


def test_a_token_that_the_server_echoes_stays_out_of_the_error(server, mirrors, remote):
    echo = f"{TOKEN} {git_authorization(TOKEN)} is suspended".encode()
    server.intercept = lambda target: GitReply(403, {"Content-Type": "text/plain"}, echo)
    with pytest.raises(BadInput, match=r"\*\*\* Basic \*\*\* is suspended"):
        commits(mirrors, Remote(remote.url, TOKEN), "main")


@pytest.mark.parametrize("ref", ["absent", "1" * 40, "refs/pull/9/head"])
def test_an_unknown_ref_is_bad_input(mirrors, remote, ref):
    with pytest.raises(BadInput, match="Give a branch"):
        commits(mirrors, remote, "main", ref)


def test_an_unknown_repository_is_bad_input(server, mirrors):
    with pytest.raises(BadInput, match="Check the address"):
        commits(mirrors, Remote(server.url("team/absent")), "main")


def test_refs_like_options_or_refspecs_never_reach_git(server, mirrors, remote):
    for ref in ["--upload-pack=x", "+main", "a:b", "refs/*", "^main", "main~1", "", "a\nb", "a b"]:
        with pytest.raises(BadInput, match="cannot be fetched"):
            commits(mirrors, remote, ref)
    assert server.requests == []


def test_a_redirect_is_not_followed(server, mirrors, remote):
    with GitServer(server.repositories) as elsewhere:
        server.intercept = lambda target: GitReply(
            302, {"Location": elsewhere.origin + target}, b""
        )
        with pytest.raises(BadInput, match="Redirects are not followed"):
            commits(mirrors, remote, "main")
        assert elsewhere.requests == []


@pytest.mark.parametrize("status", [429, 503])
def test_an_overloaded_server_is_unavailable(server, mirrors, remote, status):
    server.intercept = lambda target: GitReply(status, {}, b"")
    with pytest.raises(Unavailable, match=str(status)):
        commits(mirrors, remote, "main")


def test_a_server_that_is_down_is_unavailable(mirrors):
    with pytest.raises(Unavailable, match="try again"):
        commits(mirrors, Remote(f"http://127.0.0.1:{free_port()}/app.git"), "main")


def test_a_proxy_from_the_environment_is_used(server, mirrors, remote, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.origin)
    assert commits(mirrors, remote, "main")
    assert all(target.startswith("http://") for target, _ in server.requests)


def test_a_sha256_repository_is_mirrored(repository, server, mirrors):
    repository.git("init", "--object-format=sha256", "--initial-branch=main", "modern")
    repository.git("-C", "modern", "commit", "--allow-empty", "--message", "First")
    server.repositories["modern"] = repository.path / "modern" / ".git"
    expected = repository.git("-C", "modern", "rev-parse", "HEAD").strip()
    assert commits(mirrors, Remote(server.url("modern")), "main") == (expected,)


def test_only_http_is_fetched(repository, mirrors):
    for url in (str(repository.path), repository.path.as_uri()):
        with pytest.raises(BadInput, match="http or https"):
            commits(mirrors, Remote(url), "main")


@pytest.mark.parametrize(
    ("url", "refusal"),
    [
        ("https://git.example/a/b.git", None),
        ("https://GIT.example:8443/a/b", None),
        ("https://ported.example/a", None),
        ("http://[::1]:8080/a", None),
        ("http://ported.example/a", "REVMEND_GIT_HOSTS"),
        ("https://git.example.other.example/a", "REVMEND_GIT_HOSTS"),
        ("https://user:hunter2@git.example/a", "password"),
        ("https://git.example\\hunter2@other.example/a", "password"),
        ("https://git.example/a?token=hunter2", "http or https"),
        ("https://git.example/a\n", "http or https"),
        ("https://git.example:99999/a", "http or https"),
        ("ssh://git.example/a", "http or https"),
        ("git@git.example:a/b", "http or https"),
        ("ext::true", "http or https"),
        ("--help", "http or https"),
    ],
)
def test_only_plain_urls_on_listed_hosts_pass(url, refusal):
    allowed = ["git.example", "Ported.example:443", "[::1]"]
    if refusal is None:
        assert check_remote_url(url, allowed) is None
        return
    with pytest.raises(BadInput, match=refusal) as refused:
        check_remote_url(url, allowed)
    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize(
    ("complaint", "kind"),
    [
        ("fatal: write error: No space left on device", Unavailable),
        ("fatal: sha1 file 'tmp_idx_a' write error. Out of diskspace", Unavailable),
        ("error: unable to create temporary file: Disk quota exceeded", Unavailable),
        ("remote: fatal: write error: No space left on device", RemoteDown),
    ],
)
def test_our_full_disk_is_no_outage_of_the_remote(complaint, kind):
    failed = Finished(128, b"", f"{complaint}\nfatal: fetch-pack: invalid index-pack output\n")
    error = Remote("http://127.0.0.1/app.git").explain(failed)
    assert (type(error), "Free some space" in str(error)) == (kind, kind is Unavailable)

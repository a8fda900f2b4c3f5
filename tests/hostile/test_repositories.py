"""A repository that tries to have a program run, a file read or a host called."""

import json
import re

import pytest

from tests.support.command import run_revmend
from tests.support.git_http import GitReply, GitServer
from tests.support.indexing import shared_store
from tests.support.model_server import Raw, finding, review
from tests.support.repository import Repository
from tests.support.reviewing import FLAW, review_edit
from tests.support.service import DIFF, embedded
from workers.jobs.request import DiffSource, RemoteSource

HOOKS = ("post-checkout", "post-index-change", "reference-transaction", "pre-auto-gc", "pre-commit")
PROGRAM_SETTINGS = (
    "core.fsmonitor",
    "core.pager",
    "core.editor",
    "core.askPass",
    "core.sshCommand",
    "core.alternateRefsCommand",
    "credential.helper",
    "diff.external",
    "diff.trap.command",
    "diff.trap.textconv",
    "filter.trap.clean",
    "filter.trap.smudge",
    "filter.a=b.c.process",
    "gpg.program",
    "pager.diff-tree",
)
ATTRIBUTES = "* filter=trap diff=trap\n*.txt filter=a=b.c\n"


@pytest.fixture
def trap(tmp_path):
    """A program that only notes that it ran."""
    program = tmp_path / "trap"
    program.write_text(f'#!/bin/sh\necho "$0 $*" >> {tmp_path}/sprung\n')
    program.chmod(0o755)
    return program


@pytest.fixture
def elsewhere():
    with GitServer({}) as server:
        yield server
    assert server.requests == []


def arm(repository, trap):
    (repository.path / ".git/hooks").mkdir(exist_ok=True)
    for hook in HOOKS:
        (repository.path / ".git/hooks" / hook).symlink_to(trap)
    for setting in PROGRAM_SETTINGS:
        repository.git("config", setting, str(trap))
    repository.git("config", "log.showSignature", "true")


def test_no_command_runs_a_program_that_a_checkout_or_its_submodule_names(repository, trap):
    files = {".gitattributes": ATTRIBUTES, "app.py": "x = 1\n", "same_size.txt": "old\n"}
    nested = Repository(repository.path / "nested")
    nested.commit(files)
    base = repository.commit(files)
    repository.commit({"app.py": FLAW})
    for each in (repository, nested):
        each.write({"same_size.txt": "new\n"})
        arm(each, trap)
    for arguments in (
        ["review", "--base", base],
        ["review", "--base", base, "--staged"],
        ["review", "--base", base, "--head", "HEAD"],
        ["scan"],
    ):
        done = run_revmend(*arguments, "--no-fix", cwd=repository.path)
        assert b"CWE-89" in done.stdout, done.stderr
    assert run_revmend("fix", "--apply", cwd=repository.path).returncode == 0
    assert not (trap.parent / "sprung").exists()
    repository.git("ls-files", "--", "app.py")
    assert (trap.parent / "sprung").exists()


def test_a_pull_request_gets_no_submodule_link_or_large_file_followed(
    life, github, model, trap, elsewhere, tmp_path
):
    (tmp_path / "private.py").write_text("only_on_the_server = 1\n")
    hosted = github.repository(files={"README.md": "A shop.\n"})
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'1' * 64}\nsize 9\n"
    pull = hosted.open_pull(
        {
            "app.py": "import linked\n" + FLAW,
            "large.py": pointer,
            ".gitattributes": "* filter=lfs export-subst\n",
            ".lfsconfig": f"[lfs]\nurl = {elsewhere.url('lfs')}\n",
            ".gitmodules": f'[submodule "a"]\npath = nested\nurl = {elsewhere.url("a")}\n'
            f"update = !{trap}\n",
            "hooks/post-checkout": trap.read_text(),
        }
    )
    git = hosted.work.git
    link = git("hash-object", "-w", "--stdin", input=bytes(tmp_path / "private.py")).strip()
    entries = f"120000 blob {link}\tlinked.py\n160000 commit {'1' * 40}\tnested\n"
    tree = git("mktree", input=(git("ls-tree", pull.head) + entries).encode()).strip()
    pull.move_head(git("commit-tree", tree, "-p", pull.head, "-m", "More").strip())

    report = life.open(pull).report
    reasons = {file["path"]: file["reason"] for file in report["files"]}
    assert reasons["linked.py"].startswith("symlink")
    assert reasons["nested"].startswith("submodule")
    assert "Git LFS" in reasons["large.py"]
    assert [each["cwe"] for each in report["findings"]] == [89]
    assert "only_on_the_server" not in "".join(call.prompt for call in model.calls)
    assert not (tmp_path / "sprung").exists()


def test_paths_that_climb_out_of_a_tree_are_never_written(life, github, tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "scratch"))
    hosted = github.repository(files={".gitattributes": "a linguist-generated\n"})
    pull, git = hosted.open_pull({"app.py": FLAW}), hosted.work.git
    blob = git("hash-object", "-w", "--stdin", input=b"* linguist-vendored\n").strip()
    listing = f"100644 blob {blob}\t.gitattributes\n100644 blob {blob}\tescaped\n"
    for rest in ("", "", git("ls-tree", pull.head)):
        listing = f"040000 tree {git('mktree', input=listing.encode()).strip()}\t..\n{rest}"
    tree = git("mktree", input=listing.encode()).strip()
    pull.move_head(git("commit-tree", tree, "-p", pull.head, "-m", "Climb").strip())
    github_files = life.open(pull).report["files"]
    assert {file["status"] for file in github_files if ".." in file["path"]} == {"failed"}
    assert list(tmp_path.rglob("escaped")) == []


def test_the_api_refuses_what_looks_like_an_option_or_another_transport(
    tmp_path, repository, trap, elsewhere
):
    repository.commit({"a.py": "x = 1\n"})
    with GitServer({"app": repository.path / ".git"}) as server:
        host = server.origin.removeprefix("http://")
        urls = [
            f"ext::{trap}",
            f"--upload-pack={trap}",
            f"-oProxyCommand={trap}:a",
            f"ssh://-oProxyCommand={trap}/a",
            f"git://{host}/app.git",
            f"http::{elsewhere.url('app')}",
            f"http://{host}@{elsewhere.url('app').removeprefix('http://')}",
            f"http://{host}/app.git\n[core]",
            elsewhere.url("app"),
            "fd::3",
        ]
        refs = [f"--upload-pack={trap}", f"--output={tmp_path}/sprung", "-h", f"$({trap})\n"]
        bodies = [{"repository": url, "base": "main", "head": "main"} for url in urls]
        bodies += [
            {"repository": place, "base": "main", "head": "main", end: ref}
            for place in (server.url("app"), str(repository.path))
            for end in ("base", "head")
            for ref in refs
        ]
        bodies.append({"pull_request": f"{elsewhere.origin}/acme/shop/pull/1"})
        with embedded(
            data_dir=tmp_path / "data",
            git_hosts=host,
            github_url=server.origin,
            local_roots=(repository.path,),
        ) as api:
            assert {api.submit(body).status_code for body in bodies} == {422}
        assert server.requests == []
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("way", ["redirect of the second request", "alternates"])
def test_a_git_server_cannot_send_us_to_another_host(jobs, repository, elsewhere, way):
    commit = repository.commit({"a.py": "x = 1\n"})

    def redirect(target):
        moved = GitReply(307, {"Location": elsewhere.origin + target}, b"")
        return moved if target.endswith("/git-upload-pack") else None

    def dumb(target):
        pages = {
            "refs?service=git-upload-pack": f"{commit}\trefs/heads/main\n",
            "HEAD": "ref: refs/heads/main\n",
            "http-alternates": f"{elsewhere.url('app')}/objects\n",
        }
        page = pages.get(target.rpartition("/")[2])
        return GitReply(200 if page else 404, {}, (page or "").encode())

    with GitServer({"app": repository.path / ".git"}) as server:
        server.intercept = dumb if way == "alternates" else redirect
        jobs.submit(RemoteSource(server.url("app"), "main", "main"))
        assert "Could not fetch" in jobs.attempt().error


def test_a_model_server_cannot_send_the_code_to_another_host(jobs, model, elsewhere):
    model.script = [Raw(b"", 307, {"Location": f"{elsewhere.origin}/v1/chat/completions"})]
    jobs.submit(DiffSource(DIFF))
    assert jobs.attempt().status == "partial"


def test_an_escape_in_yaml_does_not_hide_an_injection():
    script = r'"echo \x24{{ github.event.issue.title }}"'
    workflow = f"on: issues\njobs:\n  a:\n    steps:\n    - run: {script}\n"
    report = review_edit(shared_store(), {}, {".github/workflows/a.yml": workflow})
    assert [each.rule for each in report.findings] == ["workflow-injection"]


ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m\u202e\x08"


@pytest.mark.parametrize(
    "arguments",
    [
        ["review"],
        ["review", "--format", "markdown"],
        ["review", "--format", "json"],
        ["review", "--format", "sarif"],
        ["scan"],
        ["context"],
        ["index"],
        ["config", "check"],
        ["review", "--base", ESCAPES],
    ],
    ids=lambda arguments: ascii(" ".join(arguments)),
)
def test_no_terminal_escape_is_printed(repository, model, arguments):
    path = f"a{ESCAPES}.py"
    repository.commit({".revmend.toml": f"{json.dumps(ESCAPES)} = 1\n"})
    repository.write({path: f"{FLAW[:-1]}  # {ESCAPES}\n"})
    if arguments == ["index"]:
        repository.write({path: "#" * (2**21 + 1)})
    model.script = [review(finding(path, 1, title=ESCAPES, explanation=ESCAPES), summary=ESCAPES)]
    done = run_revmend(*arguments, cwd=repository.path, environment=model.environment())
    printed = (done.stdout + done.stderr).decode()
    assert "title" in printed
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", printed)

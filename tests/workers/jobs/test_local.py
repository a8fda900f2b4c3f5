import pytest

from retrieval.errors import BadInput
from tests.support.repository import Repository
from workers.jobs.local import open_local
from workers.jobs.settings import JobSettings


@pytest.fixture
def root(tmp_path):
    (tmp_path / "root").mkdir()
    return tmp_path / "root"


@pytest.fixture
def outside(tmp_path):
    repository = Repository(tmp_path / "root-of-others")
    repository.commit({"private.txt": "private"})
    return repository


def opened(path, root):
    settings = JobSettings(
        data_dir=root / "data", cache_dir=root / "data/cache", local_roots=(root,)
    )
    with open_local(str(path), settings) as repository:
        return repository.resolve("HEAD")


def refusal(path, root):
    with pytest.raises(BadInput) as raised:
        opened(path, root)
    return str(raised.value).replace(str(path), "PATH")


def test_every_kind_of_repository_inside_the_roots_opens(root):
    inside = Repository(root / "work")
    commit = inside.commit({"src/a.txt": "a"})
    inside.git("clone", "--bare", ".", "../bare.git")
    inside.git("clone", "--shared", ".", "../borrowing")
    inside.git("worktree", "add", "--detach", "../linked")
    (root / "link").symlink_to("work")
    for name in ("work", "work/src", "work/src/..", "bare.git", "borrowing", "linked", "link"):
        assert opened(root / name, root) == commit


def test_a_path_outside_is_refused_alike_whether_or_not_it_exists(root, outside):
    (root / "link").symlink_to(outside.path)
    (root / "dangling").symlink_to(root.parent / "absent")
    paths = [outside.path, root.parent / "absent", root / "link", root / "dangling"]
    (message,) = {refusal(path, root) for path in [*paths, root / ".." / outside.path.name]}
    assert "outside REVMEND_LOCAL_ROOTS" in message


def test_a_root_inside_a_repository_does_not_open_that_repository(outside):
    (outside.path / "public").mkdir()
    assert "not a git repository" in refusal(outside.path / "public", outside.path / "public")


def test_an_invalid_git_folder_does_not_lead_to_the_repository_above(outside):
    (outside.path / "public/.git").mkdir(parents=True)
    assert "outside REVMEND_LOCAL" in refusal(outside.path / "public", outside.path / "public")


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".git", "gitdir: {}"),
        (".git", "gitdir: {}/absent"),
        (".git/commondir", "{}"),
        (".git/objects/info/alternates", "# borrowed\n{}/objects"),
    ],
)
def test_a_file_that_points_git_outside_is_refused(root, outside, file, text):
    folder = root / "work"
    folder.mkdir() if file == ".git" else Repository(folder)
    (folder / file).write_text(text.format(outside.path / ".git") + "\n")
    assert "git data outside REVMEND_LOCAL_ROOTS" in refusal(folder, root)


@pytest.mark.parametrize("part", [".git", ".git/objects", ".git/objects/pack", ".git/refs"])
def test_a_symlink_that_leads_git_outside_is_refused(root, outside, part):
    link = Repository(root / "work").path / part
    link.rename(root / "moved")
    link.symlink_to(outside.path / part)
    assert "git data outside REVMEND_LOCAL_ROOTS" in refusal(root / "work", root)


def test_alternates_are_followed_to_their_end(root, outside):
    outside.git("clone", "--shared", ".", root / "first")
    outside.git("clone", "--shared", root / "first", root / "second")
    assert "git data outside REVMEND_LOCAL_ROOTS" in refusal(root / "second", root)


def test_the_data_folder_is_never_opened(root):
    mirror = Repository(root / "data/cache/mirror")
    mirror.commit()
    mirror.git("clone", "--shared", ".", root / "borrowing")
    assert "data folder" in refusal(mirror.path, root)
    assert "data folder" in refusal(root / "borrowing", root)


@pytest.mark.parametrize("name", ["absent", "x" * 300, "nul\0", "\ud800", "loop"])
def test_a_path_that_is_no_folder_is_refused(root, name):
    (root / "loop").symlink_to("loop")
    assert refusal(root / name, root)

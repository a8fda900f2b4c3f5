import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyzers.config import MAX_CONFIG_BYTES, RepositoryConfig, load_config
from retrieval.snapshots.folder import FolderSnapshot
from tests.support.changes import snapshot_of


def config(content):
    return load_config(snapshot_of({".revmend.toml": content}))


def test_without_a_file_nothing_is_ignored():
    assert load_config(snapshot_of({})) == RepositoryConfig()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "latin-1"])
def test_the_file_is_read_however_it_was_saved(encoding):
    text = '# Ours\r\nignore = [\r\n  "café/**",\r\n]'
    assert config(text.encode(encoding)) == RepositoryConfig(("café/**",))


def test_one_pattern_needs_no_list():
    assert config('ignore = "docs/"') == RepositoryConfig(("docs/",))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('ignore = ["a"]\nIgnroe = ["b"]', "'Ignroe' is unknown and was left out. Did you mean"),
        ('ignore = ["a"]\ncolour = 1', "The known keys are: ignore"),
        ('ignore = ["a"]\n[review]\nignore = ["b"]', "Move `ignore` to the top"),
        ('ignore = [3, "a"]', "item 1 of `ignore` is not text"),
        ("ignore = ['a', 'b\\']", "item 2 of `ignore`"),
        ('ignore = ["a", "./b"]', "Write `/` for `./`"),
    ],
)
def test_a_mistake_is_named_and_the_rest_applies(text, problem):
    loaded = config(text)
    assert loaded.ignore == ("a",)
    assert [problem in found for found in loaded.problems] == [True]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("\nignore = [docs]", "line 2"),
        ("ignore = true", "must be a list"),
        ("ignore = " + "[" * 5000, "nested too deeply"),
        ('ignore = ["a"]' + " " * MAX_CONFIG_BYTES, "larger than 64 KiB"),
    ],
    ids=["syntax", "type", "nesting", "size"],
)
def test_an_unusable_file_ignores_nothing_and_says_why(text, problem):
    loaded = config(text)
    assert loaded.ignore == ()
    assert problem in loaded.problems[0]


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "other.toml").write_text('ignore = ["*"]')
    (tmp_path / ".revmend.toml").symlink_to("other.toml")
    loaded = load_config(FolderSnapshot(tmp_path))
    assert loaded.ignore == ()
    assert "link" in loaded.problems[0]


@given(st.text(alphabet="a*?[]!^-\\/#: ", max_size=8))
def test_any_pattern_is_applied_or_reported(pattern):
    loaded = config(f"ignore = ['{pattern}']")
    assert len(loaded.ignore) + len(loaded.problems) == 1

import pytest

from tests.support.bench import bench_json, dataset, save
from tests.support.github.fixtures import github  # noqa: F401
from tests.support.postgres import database, database_url  # noqa: F401


@pytest.fixture
def files(tmp_path):
    """The arguments that score these comments against these references."""

    def arguments(comments, references=None):
        return (
            *("--dataset", save(tmp_path / "dataset.json", references or dataset())),
            *("--comments", save(tmp_path / "comments.json", comments)),
        )

    return arguments


@pytest.fixture
def score(files):
    def run(comments, *flags, references=None, **environment):
        return bench_json("score", *files(comments, references), *flags, **environment)

    return run

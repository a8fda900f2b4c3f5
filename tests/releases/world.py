"""What a frozen database refers to outside itself: a GitHub, a repository and a model."""

import itertools
import json
from contextlib import contextmanager

from fastapi.testclient import TestClient

from service.api.app import create_app
from tests.support.github.conversation import grant
from tests.support.github.hosted import HostedPull
from tests.support.github.server import LoopbackGitHub
from tests.support.jobs import open_jobs
from tests.support.model_server import ModelServer, finding, review
from tests.support.service import TOKEN, backend_of

# Frozen databases depend on these three, so they must stay as they are.
ENCRYPTION_KEY = "this-key-is-no-secret-and-guards-nothing"
READER_TOKEN = "this-token-is-no-secret"
_NEUTRAL = ("https://github.example", "/srv/git/shop")

_PAGE = ("head", "base_sha", "reviews", "review_comments", "comments")
_APP = create_app(None)


class World:
    def __init__(self, folder, github, model):
        self.folder, self.github, self.model = folder, github, model
        self.repository = github.repository("acme/shop", private=False)
        grant(self.repository, "maintainer")
        self._places = (github.url, str(self.repository.work.path))

    def neutral(self, text):
        """Without this run's port and folder."""
        for own, neutral in zip(self._places, _NEUTRAL, strict=True):
            text = text.replace(own, neutral)
        return text

    def local(self, text):
        for own, neutral in zip(self._places, _NEUTRAL, strict=True):
            text = text.replace(neutral, own)
        return text

    @contextmanager
    def jobs(self, database):
        settings = {"github": self.github.settings(), "model": self.model.settings()}
        with open_jobs(database, self.folder, **settings) as jobs:
            jobs.settings.data_dir.mkdir(parents=True, exist_ok=True)
            (jobs.settings.data_dir / "encryption-keys").write_text(ENCRYPTION_KEY)
            yield jobs

    def saved(self):
        """The repository's commits, and what its pull requests' pages show."""
        repository = self.repository
        state = {
            "commits": repository.git("fast-export", "--all"),
            "check_runs": repository.check_runs,
            "next_id": next(self.github.ids),
            "pulls": [
                {name: getattr(pull, name) for name in _PAGE} | {"resolved": sorted(pull.resolved)}
                for pull in repository.pulls.values()
            ],
        }
        return json.loads(self.neutral(json.dumps(state)))

    def restore(self, saved):
        state, repository = json.loads(self.local(json.dumps(saved))), self.repository
        repository.git("fast-import", "--force", "--quiet", input=state["commits"].encode())
        repository.check_runs = state["check_runs"]
        self.github.ids = itertools.count(state["next_id"])
        for number, page in enumerate(state["pulls"], 1):
            pull = HostedPull(repository, number, "main", False, "A change", "", False)
            vars(pull).update(page, resolved=set(page["resolved"]))
            repository.pulls[number] = pull


@contextmanager
def open_world(folder):
    with LoopbackGitHub(folder / "github") as github, ModelServer(_answer) as model:
        github.accounts.permissions["contents"] = "write"
        yield World(folder, github, model)


def api_of(jobs, token=TOKEN):
    _APP.state.backend = backend_of(jobs.database, jobs.settings)
    return TestClient(_APP, headers={"Authorization": f"Bearer {token}"})


def _answer(call):
    if "You repair one flaw" in call.system:
        return json.dumps({"cause": "", "consequence": "", "habit": "", "fixes": []})
    if "static analysis reports" in call.system:
        return json.dumps({"reason": "It is real.", "verdict": "real"})
    return review(finding("prices.py", 2)) if "items[:-1]" in call.prompt else review()

"""The service for tests: embedded in this process, or as real `revmend` processes."""

import json
import os
import re
import signal
import subprocess
import threading
import uuid
from contextlib import contextmanager
from unittest.mock import patch

import httpx

from service.access.vault import Vault
from service.api.backend import Backend
from service.processes.api import running_service
from service.settings import Settings
from tests.support.command import COMMAND, Forked
from tests.support.model_server import review
from tests.support.postgres import new_sqlite_database
from tests.support.waiting import PATIENCE_SECONDS, wait_for

TOKEN = "a-token-for-tests"
DIFF = "--- a/notes.txt\n+++ b/notes.txt\n@@ -1 +1 @@\n-old\n+new\n"


class Api(httpx.Client):
    def __init__(self, url, token=TOKEN):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(base_url=url, headers=headers, timeout=PATIENCE_SECONDS, trust_env=False)

    def submit(self, body, key=None, **query):
        headers = {"Idempotency-Key": key} if key else {}
        return self.post("/review", content=json.dumps(body), headers=headers, params=query)

    def deliver(self, delivery):
        return self.post("/webhooks/github", content=delivery.body, headers=delivery.headers)

    def finished(self, accepted):
        """The review that a 202 announced, once it has ended."""
        assert accepted.status_code == 202, accepted.text

        def ended():
            found = self.get(accepted.headers["Location"]).json()
            return found["status"] not in ("queued", "running") and found

        return wait_for(ended, "the review to end")


def settings_of(**fields):
    """Whatever the environment holds."""
    with patch.dict(os.environ, clear=True):
        return Settings(**{"api_token": TOKEN, **fields})


@contextmanager
def embedded(**fields):
    settings = settings_of(**fields)
    if "database_url" not in fields and not (settings.data_dir / "revmend.db").exists():
        new_sqlite_database(settings.data_dir, migrated=True)
    with running_service(settings) as service, Api(service.url, service.token) as api:
        yield api


def backend_of(database, jobs):
    """For an application in the test's own thread, with no runner."""
    vault = Vault(database=database, github_url=jobs.github.url, data_dir=jobs.data_dir)
    return Backend(
        database=database, jobs=jobs, token=TOKEN, vault=vault, broker=None, wake=lambda: None
    )


class Gate:
    """A step for `ModelServer` that answers only once it is opened."""

    def __init__(self):
        self._reached, self._opened = threading.Event(), threading.Event()

    def __call__(self, call):
        self._reached.set()
        self._opened.wait(PATIENCE_SECONDS)
        return review()

    def await_call(self):
        wait_for(self._reached.is_set, "a call to the model")

    def open(self):
        self._opened.set()


class Revmend:
    """A `revmend` process that runs in `folder`, and is killed when its block ends."""

    def __init__(self, *arguments, folder, environment, fresh=False):
        self._log = folder / f"{uuid.uuid4().hex}.log"
        environment = {**os.environ, **environment}
        with self._log.open("w") as log:
            if fresh:
                command = [*COMMAND, *arguments]
                process = subprocess.Popen(
                    command, cwd=folder, env=environment, stdout=log, stderr=log
                )
            else:
                process = Forked(arguments, folder, environment, log)
        self.pid, self.poll, self.wait = process.pid, process.poll, process.wait
        self.send_signal = process.send_signal

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.kill()
        self.wait()

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    @property
    def output(self):
        return self._log.read_text()

    @property
    def log_lines(self):
        return [json.loads(line) for line in self.output.splitlines() if line.startswith("{")]

    def await_output(self, pattern):
        wait_for(lambda: self.poll() is not None or re.search(pattern, self.output), pattern)
        found = re.search(pattern, self.output)
        assert found, self.output
        return found

    def api(self, token=TOKEN):
        return Api(self.await_output(r'listening on (\S+)"')[1], token)

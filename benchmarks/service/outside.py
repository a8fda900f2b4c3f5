"""GitHub and the model on loopback, as well or as badly behaved as a trial wants them."""

import io
import json
import random
import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from tests.support.git_http import read_request_body
from tests.support.github import conversation  # noqa: F401 - it adds the routes for reactions
from tests.support.github.server import LoopbackGitHub
from tests.support.model_server import Call, Fail, ModelServer, Say, finding, review, verdicts

_NOTE = re.compile(r"notes/\d+\.txt")
_GITHUB_FAULTS = ("429", "502", "502 after storing", "hang", "hang after storing", "cut")
_MODEL_FAULTS = ("429", "500", "hang", "cut")
# Past the limit for a write, so that the service gives up first.
GITHUB_HANG_SECONDS = 35
MODEL_TIMEOUT_SECONDS = 8


class Weather:
    """Decides the fate of each request to one service."""

    def __init__(self, name: str, faults: tuple[str, ...], seed: int) -> None:
        self.share = 0.0
        """Of the requests that fail, while it is not down."""
        self.is_down = False
        self.hang_seconds = 0.0
        self.dealt: Counter[str] = Counter()
        self._name = name
        self._faults = faults
        self._random = random.Random(f"{name} {seed}")
        self._lock = threading.Lock()

    def fate(self) -> str | None:
        with self._lock:
            is_faulty = self._random.random() < self.share
            fault = "503" if self.is_down else is_faulty and self._random.choice(self._faults)
            if fault:
                self.dealt[f"{self._name} {fault}"] += 1
            return fault or None


class Outside:
    def __init__(self, github: LoopbackGitHub, model: ModelServer, seed: int) -> None:
        self.github = github
        self.github_weather = Weather("GitHub", _GITHUB_FAULTS, seed)
        self.model_weather = Weather("model", _MODEL_FAULTS, seed)
        self.model_seconds = 0.0
        self.answered: Counter[int] = Counter()
        """How often each prompt got a whole reply."""
        self._model = model
        self._lock = threading.Lock()
        # Checking every exchange against GitHub's description would take the service's CPU.
        github.description, github.meddle = None, self._meddle
        model.script = [lambda call: self._answer(call, _reply_to(call))]
        model.verify = lambda call: self._answer(call, verdicts({}))

    def settings(self) -> dict[str, str]:
        return {
            **self.github.environment(),
            **self._model.environment(),
            "REVMEND_MODEL_WINDOW": "32000",
            "REVMEND_MODEL_TIMEOUT": str(MODEL_TIMEOUT_SECONDS),
        }

    def _answer(self, call: Call, text: str) -> Say | Fail:
        match self.model_weather.fate():
            case None:
                time.sleep(self.model_seconds)
                with self._lock:
                    self.answered[hash(call.system + call.prompt)] += 1
                return Say(text)
            case "429":
                return Fail(429, headers={"Retry-After": "1"})
            case "cut":
                # Taken for whole, this would be a clean review.
                return Say(review(), finished=False)
            case "hang":
                time.sleep(self.model_weather.hang_seconds)
                return Fail(504)
            case status:
                return Fail(int(status))

    def _meddle(self, handler: BaseHTTPRequestHandler, serve: Callable[[], None]) -> None:
        fate = self.github_weather.fate()
        if fate is None:
            serve()
            return
        if fate == "cut" or fate.endswith("after storing"):
            reply = _held_back(handler, serve)
        else:
            read_request_body(handler)
            reply = b""
        if fate == "cut":
            handler.wfile.write(reply[:-20])
        elif fate.startswith("hang"):
            time.sleep(self.github_weather.hang_seconds)
        else:
            handler.send_response(int(fate[:3]))
            handler.send_header("Retry-After", "1")
            handler.send_header("Content-Length", "0")
            handler.end_headers()


@contextmanager
def outside(folder: Path, seed: int) -> Iterator[Outside]:
    with LoopbackGitHub(folder / "github") as github, ModelServer() as model:
        yield Outside(github, model, seed)


def _reply_to(call: Call) -> str:
    """A finding in every note, and no doubt about a static one."""
    if notes := sorted(set(_NOTE.findall(call.prompt))):
        return review(*(finding(path, 1) for path in notes))
    return json.dumps({"summary": "", "findings": [], "verdict": "true", "reason": "It is real."})


def _held_back(handler: BaseHTTPRequestHandler, serve: Callable[[], None]) -> bytes:
    socket, held = handler.wfile, io.BytesIO()
    handler.wfile = held
    try:
        serve()
    finally:
        handler.wfile = socket
    return held.getvalue()

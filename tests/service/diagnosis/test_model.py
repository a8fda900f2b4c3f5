import re
from dataclasses import replace

import pytest

from analyzers.llm.exchange import Limits
from analyzers.review.packing import call_room
from service.diagnosis.model import model_check
from service.diagnosis.planted import planted_defect_check
from service.diagnosis.running import run_checks
from service.diagnosis.window import window_check
from tests.support.model_server import Fail, ModelServer, Say, finding, review
from tests.support.network import plain_network  # noqa: F401
from tests.support.service import Gate


def outcome(check):
    [diagnosis] = run_checks([check], [])
    return diagnosis


def reader(window, keeps=lambda text, room: text[-room:], counts=len, recalls=True):
    """A model whose server keeps only a part of a prompt that is too long."""

    def answer(call):
        whole = call.system + call.prompt
        read = whole if call.tokens <= window else keeps(whole, window * 4)
        words = " ".join(re.findall(r"\d{6}", read)) if recalls else "Pardon?"
        tokens = {len: len(read) // 4, "sent": call.tokens}.get(counts, counts)
        return Say(words, input_tokens=tokens)

    return answer


def refuser(window, message):
    return lambda call: Fail(400, message) if call.tokens > window else reader(window)(call)


def window_of(step, claimed=None, api="openai", **settings):
    listing = {"/v1/models": {"data": [{"id": "test-model", "max_model_len": claimed}]}}
    with ModelServer(step, documents=listing) as server:
        diagnosis = outcome(window_check(server.settings(api, **settings)))
    assert sum(call.tokens for call in server.calls) < 75_000
    return diagnosis, max(call.tokens for call in server.calls)


@pytest.mark.parametrize(
    ("step", "state"), [("ready", "ok"), ("", "failed"), (Fail(401, "Bad key"), "failed")]
)
def test_the_model_is_asked_a_question(step, state):
    with ModelServer(step) as server:
        assert outcome(model_check(server.settings(), 30)).state == state
        assert server.calls


def test_a_silent_model_is_not_waited_for():
    gate = Gate()
    with ModelServer(gate) as server:
        diagnosis = outcome(model_check(server.settings(), 0.05))
        gate.open()
    assert (diagnosis.state, diagnosis.is_overdue) == ("failed", True)


@pytest.mark.parametrize("window", [4096, 16_384, 1_000_000])
def test_an_honest_window_is_proved_as_far_as_reviews_use_it(window):
    diagnosis, longest = window_of(reader(window), window)
    assert diagnosis.state == "ok"
    assert f"The server states {window:,}" in diagnosis.detail
    assert "That took 3 calls" in diagnosis.detail
    assert call_room(Limits(window=window, output=window // 4), "") < longest < 25_000


@pytest.mark.parametrize(
    ("step", "claimed", "real"),
    [
        (reader(4096), None, 4096),
        (reader(4096, lambda text, room: text[-room // 2 :], recalls=False), None, 4096),
        (reader(10_000, recalls=False), 131_072, 9984),
        (reader(8192, counts=0), 32_768, 8192),
        (reader(8192, lambda text, room: text[:room], counts="sent"), 32_768, 8192),
        (refuser(6144, "The maximum context length is 6144 tokens"), 131_072, 6144),
        (refuser(8192, "prompt is too long"), 131_072, 8192),
    ],
)
def test_a_smaller_window_than_claimed_is_found_and_its_remedy_works(step, claimed, real):
    diagnosis, _ = window_of(step, claimed)
    assert diagnosis.state == "failed"
    assert f"REVMEND_MODEL_WINDOW={real}," in diagnosis.remedy
    assert window_of(step, claimed, window=real)[0].state == "ok"


def test_what_cannot_be_proved_or_is_too_small_is_not_called_ok():
    for counts in (0, 7):
        diagnosis, _ = window_of(reader(4096, counts=counts, recalls=False))
        assert (diagnosis.state, "nothing shows" in diagnosis.detail) == ("warning", True)
    assert window_of(reader(2048), 2048)[0].state == "warning"
    assert "Reviews need a window" in window_of(reader(2048), api="ollama")[0].remedy


def test_only_a_finding_on_the_planted_defect_passes():
    path = "shop/prices.py"
    beside = [
        finding(path, 6),
        finding(path, 1, end_line=22, title="All is amiss"),
        finding(path, 14, category="maintainability", title="No type hints"),
    ]
    with ModelServer(review(*beside)) as server:
        check = replace(planted_defect_check(server.settings()), seconds=60)
        assert "missed a discount" in outcome(check).detail
        assert re.search(r"17\D+return amount \+ discount", server.calls[0].prompt)
        server.script = [Fail(401, "Bad key")]
        assert "REVMEND_MODEL_KEY" in outcome(check).remedy

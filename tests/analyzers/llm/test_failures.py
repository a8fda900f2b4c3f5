"""Retries, refused options, failing fast, and what an error tells."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from analyzers.llm.breaker import Breaker
from analyzers.llm.client import ModelClient
from analyzers.llm.errors import ModelError, ModelMisconfigured, ModelUnavailable, ModelUnreachable
from analyzers.llm.exchange import Prompt
from analyzers.llm.failures import retry_after
from analyzers.llm.settings import ModelSettings
from tests.support.model_server import Fail, ModelServer
from tests.support.programs import free_port

PROMPT = Prompt("Be brief.", "Say something.", {"type": "object"})


def client_of(server, api="openai", **settings):
    return ModelClient(server.settings(api, **settings), first_pause=0)


@pytest.mark.parametrize("status", [408, 429, 500, 503, 529])
def test_a_passing_failure_is_retried(status):
    with ModelServer(Fail(status), Fail(status, headers={}), "ok") as server:
        assert client_of(server).complete(PROMPT).text == "ok"


def test_retries_are_bounded():
    with ModelServer(Fail(502, "Bad gateway")) as server:
        with pytest.raises(ModelUnavailable, match="502: Bad gateway"):
            client_of(server).complete(PROMPT)
        assert len(server.calls) == 4


def test_the_pause_is_the_one_that_the_server_asks_for_or_else_grows():
    class Watched(Breaker):
        pauses = ()

        def pause(self, seconds):
            self.pauses += (seconds,)

    script = [
        Fail(429, headers={}),
        Fail(429, headers={"Retry-After": "37"}),
        Fail(429, headers={}),
    ]
    breaker = Watched()
    with ModelServer(*script, "ok") as server:
        ModelClient(server.settings()).complete(PROMPT, breaker)
    first, second, third = breaker.pauses
    assert (0.5 <= first <= 1, second, 2 <= third <= 4) == (True, 37, True)


def test_a_wait_of_an_hour_is_not_sat_out():
    with ModelServer(Fail(429, headers={"Retry-After": "3600"})) as server:
        with pytest.raises(ModelUnavailable):
            client_of(server).complete(PROMPT)
        assert len(server.calls) == 1


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("1.5", 1.5), ("Wed, 21 Oct 2015 07:28:00 GMT", 0), ("soon", None), ("-1", None)],
)
def test_retry_after_is_read_as_seconds_or_a_date(header, seconds):
    assert retry_after({"retry-after": header}) == seconds


@pytest.mark.parametrize(
    ("failure", "remedy"),
    [
        (Fail(401), "REVMEND_MODEL_KEY"),
        (Fail(403), "REVMEND_MODEL_KEY"),
        (Fail(404, "The model `gpt` does not exist"), "Check REVMEND_MODEL,"),
        (Fail(400, "gpt is not a valid model ID"), "Check REVMEND_MODEL,"),
        (Fail(402), "billing"),
        (Fail(429, fields={"type": "insufficient_quota"}), "billing"),
        (Fail(429, fields={"details": {"error_code": "enforced_spend_limit_reached"}}), "billing"),
        (Fail(400, "Your credit balance is too low"), "billing"),
        (Fail(301, headers={"Location": "/elsewhere"}), "REVMEND_MODEL_URL"),
    ],
)
def test_what_a_person_must_mend_is_not_retried_and_names_the_remedy(failure, remedy):
    with ModelServer(failure) as server, pytest.raises(ModelMisconfigured, match=remedy):
        client_of(server).complete(PROMPT)
    assert len(server.calls) == 1


def test_an_error_holds_no_secret():
    with ModelServer(Fail(401, "Bad sk-12345, team-678 and q-9012")) as server:
        url = server.url.replace("//", "//me:pw-345@") + "/v1?key=q-9012"
        client = client_of(server, url=url, key="sk-12345", headers={"X-Team": "Bearer team-678"})
        with pytest.raises(ModelMisconfigured) as raised:
            client.complete(PROMPT)
    assert "Bad [hidden], [hidden] and [hidden]" in str(raised.value)
    assert not any(secret in str(raised.value) for secret in ("pw-345", "q-9012"))


@pytest.mark.parametrize("key", ["sk-12\n345", "“sk-12”"])
def test_a_key_that_no_header_can_carry_is_named_but_not_shown(key):
    with ModelServer() as server, pytest.raises(ModelMisconfigured) as raised:
        client_of(server, key=key).complete(PROMPT)
    assert "REVMEND_MODEL_KEY" in str(raised.value)
    assert "sk-12" not in str(raised.value)


def test_a_silent_server_times_out():
    released = threading.Event()
    with ModelServer(lambda call: released.wait(30) and "late") as server:
        with pytest.raises(ModelUnavailable, match="REVMEND_MODEL_TIMEOUT"):
            client_of(server, timeout=0.2, window=9000).complete(PROMPT)
        released.set()


def test_a_reasoning_model_gets_only_the_options_that_it_accepts():
    def strict(call):
        if "max_tokens" in call.body:
            return Fail(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
        if "temperature" in call.body:
            return Fail(400, "Unsupported value: 'temperature' does not support 0.2")
        return "ok"

    with ModelServer(strict) as server:
        client = client_of(server, max_output=500)
        assert [client.complete(PROMPT).text for _ in range(2)] == ["ok", "ok"]
    assert len(server.calls) == 4
    assert server.calls[-1].body["max_completion_tokens"] == 500
    assert {"response_format", "stream_options"} <= server.calls[-1].body.keys()


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    ("api", "option"),
    [
        ("openai", "response_format"),
        ("openai", "stream_options"),
        ("anthropic", "output_config"),
        ("ollama", "format"),
    ],
)
def test_a_refused_option_is_left_out_from_then_on(api, option, named):
    refusal = Fail(400, f"Unknown field {option}" if named else "Bad request")
    with ModelServer(lambda call: refusal if option in call.body else "ok") as server:
        client = client_of(server, api)
        assert [client.complete(PROMPT).text for _ in range(2)] == ["ok", "ok"]
    assert len(server.calls) == 3


def test_a_request_refused_for_another_reason_costs_no_options():
    with ModelServer(Fail(400, "Odd input"), Fail(400, "Odd input"), "ok") as server:
        client = client_of(server)
        with pytest.raises(ModelError, match="Odd input"):
            client.complete(PROMPT)
        client.complete(PROMPT)
    assert server.calls[-1].body == server.calls[0].body


@pytest.mark.parametrize(
    ("api", "complaint"),
    [
        ("openai", "max_tokens is too large: 16384. This model supports at most 4096 tokens"),
        ("anthropic", "max_tokens: 16384 > 4096, which is the maximum allowed"),
    ],
)
def test_a_models_own_output_limit_is_learned(api, complaint):
    with ModelServer(Fail(400, complaint), "ok") as server:
        client_of(server, api).complete(PROMPT)
    assert [call.body["max_tokens"] for call in server.calls] == [16_384, 4096]


def test_a_server_that_was_down_fails_one_review_fast_and_serves_the_next():
    port = free_port()
    client = ModelClient(ModelSettings(name="m", url=f"http://127.0.0.1:{port}"), first_pause=0)
    breaker = Breaker()
    with pytest.raises(ModelUnreachable, match="REVMEND_MODEL_URL"):
        client.complete(PROMPT, breaker)
    documents = {"/props": {"default_generation_settings": {"n_ctx": 8192}}}
    with ModelServer("ok", documents=documents, port=port) as server:
        with pytest.raises(ModelError, match="cannot be reached"):
            client.complete(PROMPT, breaker)
        assert not server.calls
        assert client.complete(PROMPT, Breaker()).text == "ok"
        assert client.limits().window == 8192


def test_only_several_failures_in_a_row_stop_the_other_calls():
    with ModelServer(Fail(500)) as server:
        client, breaker = client_of(server), Breaker()
        for _ in range(6):
            with pytest.raises(ModelError, match="500"):
                client.complete(PROMPT, breaker)
    assert len(server.calls) == 3 * 4


def test_calls_run_side_by_side_up_to_the_limit():
    together = threading.Barrier(2)
    slots = threading.Semaphore(2)

    def answer(call):
        if not slots.acquire(blocking=False):
            return "too many"
        together.wait(30)
        slots.release()
        return "ok"

    with ModelServer(answer) as server, ThreadPoolExecutor(6) as pool:
        client = client_of(server, concurrency=2)
        assert {reply.text for reply in pool.map(client.complete, [PROMPT] * 6)} == {"ok"}

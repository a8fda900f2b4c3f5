"""Finding a model's window, and noticing when a prompt did not fit it."""

from contextlib import suppress

import pytest

from analyzers.llm.client import ModelClient
from analyzers.llm.errors import Overflow
from analyzers.llm.exchange import Limits, Prompt
from tests.support.model_server import Fail, ModelServer, Say

LONG = Prompt("Review.", "total = total + price * quantity\n" * 1100)
SHOWN = {"model_info": {"llama.context_length": 131_072}}


def listed(**fields):
    return {"data": [{"id": "other", "max_model_len": 5}, {"id": "test-model", **fields}]}


@pytest.mark.parametrize(
    ("api", "documents", "window"),
    [
        ("openai", {"/props": {"default_generation_settings": {"n_ctx": 4096}}}, 4096),
        ("openai", {"/v1/models": listed(max_model_len=8192)}, 8192),
        ("openai", {"/v1/models": listed(context_length=200_000)}, 200_000),
        ("openai", {"/v1/models": listed(context_length="many"), "/props": []}, 65_536),
        ("anthropic", {"/v1/models/test-model": {"max_input_tokens": 500_000}}, 500_000),
        ("anthropic", {}, 200_000),
        ("ollama", {"/api/show": {"model_info": {"llama.context_length": 8192}}}, 8192),
        ("ollama", {"/api/show": SHOWN}, 32_768),
        ("ollama", {"/api/show": {**SHOWN, "parameters": "top_k 5\nnum_ctx   65536"}}, 65_536),
    ],
)
def test_the_window_is_asked_of_the_server(api, documents, window):
    with ModelServer(documents=documents) as server, ModelClient(server.settings(api)) as client:
        assert client.limits().window == window


def test_the_settings_win_but_the_output_leaves_room_for_a_prompt():
    with ModelServer(documents={"/v1/models": listed(max_model_len=100_000)}) as server:
        client = ModelClient(server.settings(window=8000, max_output=8000))
        assert client.limits() == Limits(window=8000, output=4000)


@pytest.mark.parametrize(
    "failure",
    [
        Fail(400, "This model's maximum context length is 8192 tokens. However, you sent 9000"),
        Fail(400, "'max_tokens' is too large: 16384. This model's maximum context length is 8192"),
        Fail(400, "prompt is too long: 9000 tokens > 8192 maximum"),
        Fail(
            400, fields={"type": "exceed_context_size_error", "n_prompt_tokens": 9, "n_ctx": 8192}
        ),
        Fail(400, "input length and `max_tokens` exceed context limit: 9000 + 100 > 8192"),
    ],
)
def test_an_overflow_is_named_and_teaches_the_window(failure):
    with ModelServer(failure) as server, ModelClient(server.settings()) as client:
        with pytest.raises(Overflow, match="REVMEND_MODEL_WINDOW"):
            client.complete(LONG)
        assert (client.limits().window, len(server.calls)) == (8192, 1)


def test_an_overflow_that_gives_no_size_lowers_the_guess():
    failure = Fail(400, fields={"code": "context_length_exceeded"})
    with ModelServer(failure) as server, ModelClient(server.settings()) as client:
        with pytest.raises(Overflow):
            client.complete(LONG)
        assert client.limits().window < 16_384


@pytest.mark.parametrize("counted", [1026, 2050, 4096])
def test_silent_truncation_is_an_overflow(counted):
    with ModelServer(Say("[]", input_tokens=counted)) as server:
        client = ModelClient(server.settings())
        with pytest.raises(Overflow, match="REVMEND_MODEL_API=ollama"):
            client.complete(LONG)
        assert client.limits().window == 2 * counted


def window_after(user, count, documents=None):
    def answer(call):
        return Say("[]", input_tokens=count(call))

    with ModelServer(answer, documents=documents) as server:
        client = ModelClient(server.settings())
        with suppress(Overflow):
            client.complete(Prompt("", user))
        return client.limits().window


def test_a_prompt_only_a_little_too_long_is_noticed_by_its_count():
    assert window_after(LONG.user[:17_000], lambda call: min(call.tokens, 4096)) == 4096


def test_an_honest_count_that_happens_to_be_a_power_of_two_raises_no_alarm():
    assert window_after(LONG.user[: 4 * 4096], lambda call: call.tokens) == 65_536


@pytest.mark.parametrize("counted", [0, 10, 100, 1000, 1234, 7500, 12_000])
def test_absent_constant_and_honest_counts_raise_no_alarm(counted):
    assert window_after(LONG.user, lambda call: counted) == 65_536


def test_text_that_packs_tightly_raises_no_alarm():
    assert window_after(("=" * 80 + " " * 80 + "\n") * 1000, lambda call: 3000) == 65_536


def test_a_low_count_far_from_the_servers_stated_window_raises_no_alarm():
    documents = {"/v1/models": listed(context_length=200_000)}
    assert window_after(LONG.user, lambda call: 3000, documents) == 200_000


def test_an_ollama_that_truncates_though_told_not_to_is_noticed():
    documents = {"/api/show": {"parameters": "num_ctx 8192"}}
    with (
        ModelServer(Say("[]", input_tokens=4098), documents=documents) as server,
        pytest.raises(Overflow),
    ):
        ModelClient(server.settings("ollama")).complete(LONG)


def test_a_server_that_counts_the_schema_too_raises_no_alarm():
    def answer(call):
        schema_tokens = 96 if "response_format" in call.body else 0
        return Say("[]", input_tokens=call.tokens + schema_tokens)

    with ModelServer(answer) as server:
        prompt = Prompt("", LONG.user[: 4 * 4000], {"type": "object"})
        assert ModelClient(server.settings()).complete(prompt).input_tokens == 4096

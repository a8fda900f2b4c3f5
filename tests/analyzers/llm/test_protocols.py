"""What each API is sent, and how its replies are read."""

import itertools
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyzers.llm.client import ModelClient
from analyzers.llm.errors import ModelError, ModelMisconfigured, ModelUnavailable
from analyzers.llm.events import read_events
from analyzers.llm.exchange import Prompt, Transcript
from analyzers.llm.registry import APIS
from analyzers.llm.settings import ModelSettings
from tests.support.model_server import Fail, ModelServer, Raw, Say

PROMPT = Prompt("Be brief.", "Say something.", {"type": "object"})
every_api = pytest.mark.parametrize("api", APIS)


def ask(server, api="openai", **settings):
    with ModelClient(server.settings(api, **settings), first_pause=0) as client:
        return client.complete(PROMPT)


@every_api
@pytest.mark.parametrize("streamed", [True, False])
def test_a_streamed_reply_is_asked_for_and_either_kind_is_read(api, streamed):
    text = "one\u2028two\u2029three\x85 é 😀 " * 9
    with ModelServer(Say(text, reasoning="hm", input_tokens=77, streamed=streamed)) as server:
        reply = ask(server, api)
    assert server.calls[0].body["stream"] is True
    assert (reply.text, reply.reasoning, reply.stop) == (text, "hm", "finished")
    assert (reply.input_tokens, reply.output_tokens) == (77, len(text + "hm") // 4 + 1)


@every_api
def test_a_reply_stopped_by_the_token_limit_is_marked(api):
    with ModelServer(Say("half", cut=True)) as server:
        assert ask(server, api).stop == "cut"


@every_api
def test_an_answer_filed_under_reasoning_is_the_answer(api):
    with ModelServer(Say(None, reasoning="the answer")) as server:
        assert ask(server, api).answer == "the answer"


@every_api
def test_a_stream_that_ends_without_its_finish_is_never_an_answer(api):
    with ModelServer(Say("[]", finished=False)) as server:
        with pytest.raises(ModelUnavailable, match="ended before it was finished"):
            ask(server, api)
        server.script = [Say("[]", finished=False), "whole"]
        assert ask(server, api).text == "whole"


@every_api
def test_tokens_are_estimated_when_the_server_counts_none(api):
    with ModelServer(Say("word " * 100, input_tokens=0)) as server:
        reply = ask(server, api)
    assert 4 <= reply.input_tokens <= 12
    assert 100 <= reply.output_tokens <= 150


@pytest.mark.parametrize("api", ["openai", "anthropic"])
def test_cached_tokens_count_once_in_the_input(api):
    with ModelServer(Say("x", input_tokens=900, cached_tokens=800)) as server:
        reply = ask(server, api)
    assert (reply.input_tokens, reply.cached_tokens) == (900, 800)


def test_anthropic_caches_the_system_prompt_and_gets_no_temperature():
    with ModelServer("x") as server:
        ask(server, "anthropic", key="secret-key")
    (call,) = server.calls
    assert call.body["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert call.body["output_config"]["format"]["schema"] == PROMPT.schema
    assert "temperature" not in call.body
    assert (call.headers["x-api-key"], call.headers["anthropic-version"]) == (
        "secret-key",
        "2023-06-01",
    )


def test_ollama_is_given_its_window_and_told_not_to_truncate():
    with ModelServer("x") as server:
        ask(server, "ollama", window=12_000, max_output=2000)
    body = server.calls[0].body
    assert (body["options"]["num_ctx"], body["options"]["num_predict"]) == (12_000, 2000)
    assert body["truncate"] is False


@pytest.mark.parametrize(
    ("api", "typed", "called"),
    [
        ("openai", "", "/v1/chat/completions"),
        ("openai", "/", "/v1/chat/completions"),
        ("openai", "/v1/", "/v1/chat/completions"),
        ("openai", "/api", "/api/v1/chat/completions"),
        ("openai", "/v1/chat/completions/", "/v1/chat/completions"),
        ("openai", "/chat/completions", "/chat/completions"),
        ("openai", "/v1beta/openai/", "/v1beta/openai/chat/completions"),
        ("anthropic", "/", "/v1/messages"),
        ("anthropic", "/v1", "/v1/messages"),
        ("anthropic", "/proxy/v1/messages", "/proxy/v1/messages"),
        ("ollama", "/", "/api/chat"),
        ("ollama", "/api", "/api/chat"),
        ("ollama", "/v1", "/api/chat"),
        ("ollama", "/api/chat", "/api/chat"),
    ],
)
def test_a_base_url_is_read_as_people_type_it(api, typed, called):
    settings = ModelSettings(name="m", api=api, url=f"http://127.0.0.1:1{typed}", window=9000)
    request = APIS[api](settings).request(PROMPT, ModelClient(settings).limits(), set())
    assert request.url == f"http://127.0.0.1:1{called}"


def test_a_server_without_v1_in_its_path_is_found_and_remembered():
    def route(call):
        return Fail(404) if "/v1" in call.path else "found"

    with (
        ModelServer(route) as server,
        ModelClient(server.settings(url=f"{server.url}/inference")) as client,
    ):
        assert [client.complete(PROMPT).text for _ in range(2)] == ["found", "found"]
    assert len(server.calls) == 3


@pytest.mark.parametrize(
    ("typed", "called"),
    [
        (
            "/openai/deployments/d?api-version=1",
            "/openai/deployments/d/chat/completions?api-version=1",
        ),
        ("/openai/v1/", "/openai/v1/chat/completions"),
    ],
)
def test_azure_keeps_its_query_and_gets_its_own_header(typed, called):
    with ModelServer("x") as server:
        ask(server, url=server.url + typed, key="azure-key\n")
    assert (server.calls[0].path, server.calls[0].headers["api-key"]) == (called, "azure-key")


def test_the_operators_headers_and_fields_win():
    extra = {"options": {"top_k": 5}, "think": False, "format": None}
    with ModelServer("x") as server:
        ask(server, "ollama", key="abcd", headers={"authorization": "Own"}, extra_body=extra)
    (call,) = server.calls
    assert call.headers["authorization"] == "Own"
    assert {"top_k", "num_ctx"} <= call.body["options"].keys()
    assert call.body["think"] is False
    assert "format" not in call.body


@pytest.mark.parametrize(
    ("api", "stream"),
    [
        ("openai", b'data: {"choices":[{"delta":{"content":"a"}}]}\n\ndata: {"error":"boom"}\n\n'),
        ("openai", b'error: {"code":500,"message":"boom"}\n\ndata: [DONE]\n\n'),
        (
            "anthropic",
            b'event: error\ndata: {"type":"error",'
            b'"error":{"type":"overloaded_error","message":"boom"}}\n\n',
        ),
        ("ollama", b'{"message":{"content":"a"},"done":false}\n{"error":"boom"}\n'),
    ],
)
def test_an_error_in_mid_stream_fails_the_call(api, stream):
    with ModelServer(Raw(stream)) as server, pytest.raises(ModelUnavailable, match="boom"):
        ask(server, api)


def test_a_refusal_is_marked():
    body = {"choices": [{"message": {"content": None, "refusal": "No."}, "finish_reason": "stop"}]}
    with ModelServer(Raw(json.dumps(body).encode())) as server:
        assert ask(server).stop == "refused"


def test_a_web_page_is_blamed_on_the_url():
    with (
        ModelServer(Raw(b"<!doctype html><p>Sign in")) as server,
        pytest.raises(ModelMisconfigured, match="REVMEND_MODEL_URL"),
    ):
        ask(server)


def test_the_output_limit_holds_on_a_server_that_ignores_it():
    event = b'data: {"choices":[{"delta":{"content":"again and again "}}]}\n\n'
    with ModelServer(Raw(itertools.repeat(event, 20_000))) as server:
        reply = ask(server, max_output=100)
    assert server.calls[0].body["max_tokens"] == 100
    assert reply.stop == "cut"
    assert len(reply.text) < 1000


def test_a_reply_has_a_bounded_size():
    with pytest.raises(ModelError, match="over 64 MB"):
        list(read_events(itertools.repeat(b"x" * 2**20, 70)))


@given(st.integers(1, 40))
def test_events_are_the_same_however_the_bytes_are_divided(step):
    stream = (
        '\ufeff: ping\r\n\r\nevent: a\r\ndata:{"a": "é\u2028"}\r\n\r\n'
        'data: {"b":\ndata: {"c": 1}\ndata: }\n\ndata: {"d": 2}\ndata: {"e": 3}'
    ).encode()
    chunks = [stream[start : start + step] for start in range(0, len(stream), step)]
    assert list(read_events(chunks)) == [{"a": "é\u2028"}, {"b": {"c": 1}}, {"d": 2}, {"e": 3}]


KEYS = st.sampled_from(
    ["choices", "delta", "message", "content", "text", "usage", "finish_reason", "stop_reason"]
)
ANY_JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(KEYS, ANY_JSON, max_size=3))
def test_an_event_of_any_shape_adds_only_text(event):
    for api in APIS.values():
        transcript = Transcript()
        api(ModelSettings(name="m")).read(event, transcript)
        assert transcript.length == len("".join(transcript.text + transcript.reasoning))


def test_making_a_client_loads_no_http_library():
    program = (
        "import sys; from analyzers.llm.client import ModelClient, ModelSettings;"
        "ModelClient(ModelSettings(name='m')).close(); sys.exit('httpx' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-P", "-c", program]).returncode == 0

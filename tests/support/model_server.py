"""A scriptable model server on loopback that speaks the OpenAI, Anthropic and Ollama APIs.

    with ModelServer(review(finding("app.py", 3))) as server:
        client = ModelClient(server.settings())        # or a process, with server.environment()
        ...
        assert "app.py" in server.calls[0].prompt

Each chat request takes the next step of the script, and the last step repeats. A step is the
reply's text, a `Say`, a `Fail`, a `Raw`, or a function from the `Call` to one of those.
The reviewer's second pass is apart: `verify` answers it, and `verifications` lists its calls.
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from analyzers.llm.settings import ModelSettings

ENDPOINTS = {"/chat/completions": "openai", "/messages": "anthropic", "/api/chat": "ollama"}


def finding(path, line, **fields):
    """One finding as a model writes it."""
    return {
        "path": path,
        "start_line": line,
        "end_line": line,
        "title": "The total is wrong",
        "explanation": "The last item is left out of the sum.",
        "category": "defect",
        "severity": "high",
        "confidence": 0.9,
        **fields,
    }


def review(*findings, summary="Changes the code."):
    """A reply to the reviewer's prompt."""
    return json.dumps({"summary": summary, "findings": findings})


def verdicts(*drafts):
    """A reply to the second pass, numbered from 1. A draft that it leaves out stands as it is."""
    entries = [{"number": n, "verdict": "confirmed", **each} for n, each in enumerate(drafts, 1)]
    return json.dumps({"drafts": entries})


@dataclass
class Say:
    text: str | None
    reasoning: str | None = None
    cut: bool = False
    """Stopped by the token limit."""
    streamed: bool = True
    finished: bool = True
    """False ends the stream before its last events."""
    input_tokens: int | None = None
    """None counts four characters a token. 0 reports no usage."""
    cached_tokens: int = 0


@dataclass
class Fail:
    status: int
    message: str = "It failed."
    fields: dict = field(default_factory=dict)
    """More of the error object, such as its `type` or `code`."""
    headers: dict = field(default_factory=lambda: {"Retry-After": "0"})


@dataclass
class Raw:
    """Exactly these bytes, or these chunks one after another."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Call:
    api: str
    path: str
    headers: dict
    """With names in lower case."""
    body: dict

    @property
    def system(self):
        if self.api == "anthropic":
            return self.body["system"][0]["text"]
        return self.body["messages"][0]["content"]

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]

    @property
    def tokens(self):
        return len(self.system + self.prompt) // 4


class ModelServer:
    def __init__(self, *script, documents=None, port=0, verify=None):
        """`documents` maps other paths, such as /v1/models, to their JSON."""
        self.script = list(script) or [review()]
        self.documents = documents or {}
        self.calls = []
        self.verify = verify or verdicts({})
        self.verifications = []
        self._lock = threading.Lock()
        self._http = _Server(("127.0.0.1", port), _Handler)
        self._http.model = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._http.shutdown()
        self._http.server_close()

    def settings(self, api="openai", **settings):
        url = self.url + "/v1" if api == "openai" else self.url
        return ModelSettings(**{"name": "test-model", "api": api, "url": url, **settings})

    def environment(self, api="openai"):
        settings = self.settings(api)
        return {
            "REVMEND_MODEL": settings.name,
            "REVMEND_MODEL_URL": settings.url,
            "REVMEND_MODEL_API": api,
        }

    def answer(self, call):
        with self._lock:
            if call.system.startswith("Several reviewers have drafted"):
                self.verifications.append(call)
                step = self.verify
            else:
                self.calls.append(call)
                step = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        step = step(call) if callable(step) else step
        step = Say(step) if isinstance(step, str) else step
        if isinstance(step, Fail):
            error = {"message": step.message, **step.fields}
            body = {"error": step.message if call.api == "ollama" else error}
            return Raw(json.dumps(body).encode(), step.status, step.headers)
        return _spoken(step, call) if isinstance(step, Say) else step


@pytest.fixture
def model():
    """For a conftest to import. A test sets its `script`."""
    with ModelServer() as server:
        yield server


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        document = self.server.model.documents.get(urlsplit(self.path).path)
        if document is None:
            self.send(Raw(b'{"error": "no such route"}', 404))
        else:
            self.send(Raw(json.dumps(document).encode()))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = urlsplit(self.path).path
        api = next((api for end, api in ENDPOINTS.items() if path.endswith(end)), None)
        if api is None:
            self.do_GET()
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.send(self.server.model.answer(Call(api, self.path, headers, body)))

    def send(self, raw):
        try:
            self.send_response(raw.status)
            for name, value in {"Content-Type": "application/json", **raw.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in [raw.body] if isinstance(raw.body, bytes) else raw.body:
                self.wfile.write(chunk)
        except ConnectionError:
            pass  # The client hung up, as some tests mean it to.

    def log_message(self, *arguments):
        pass


def _spoken(say, call):
    tokens_in = call.tokens if say.input_tokens is None else say.input_tokens
    tokens_out = tokens_in and len((say.text or "") + (say.reasoning or "")) // 4 + 1
    whole, opening, closing = _DIALECTS[call.api](say, tokens_in, tokens_out)
    if not (say.streamed and call.body.get("stream")):
        return Raw(json.dumps(whole, indent=1).encode())
    lines = [
        event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)
        for event in opening + (closing if say.finished else [])
    ]
    if call.api == "ollama":
        kind, chunks = "application/x-ndjson", [f"{line}\n" for line in lines]
    else:
        kind, chunks = "text/event-stream", [f"data: {line}\n\n" for line in lines]
    return Raw([chunk.encode() for chunk in chunks], headers={"Content-Type": kind})


def _pieces(text):
    return [text[start : start + 40] for start in range(0, len(text or ""), 40)]


def _openai(say, tokens_in, tokens_out):
    usage = {
        "prompt_tokens": tokens_in,
        "completion_tokens": tokens_out,
        "prompt_tokens_details": {"cached_tokens": say.cached_tokens},
    }
    counts = {"usage": usage} if tokens_in else {}
    end = {"index": 0, "finish_reason": "length" if say.cut else "stop"}
    message = {"role": "assistant", "content": say.text, "reasoning_content": say.reasoning}
    deltas = [{"role": "assistant", "content": None}]
    deltas += [{"reasoning_content": piece} for piece in _pieces(say.reasoning)]
    deltas += [{"content": piece} for piece in _pieces(say.text)]
    return (
        {"choices": [{**end, "message": message}], **counts},
        [{"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas],
        [{"choices": [{**end, "delta": {}}]}, {"choices": [], **counts}, "[DONE]"],
    )


def _anthropic(say, tokens_in, tokens_out):
    usage = {
        "input_tokens": tokens_in - say.cached_tokens,
        "cache_creation_input_tokens": 0,
        "cache_read_input_tokens": say.cached_tokens,
    }
    stop = {"stop_reason": "max_tokens" if say.cut else "end_turn"}
    output = {"output_tokens": tokens_out}
    parts = {"thinking": say.reasoning, "text": say.text}
    content = [{"type": kind, kind: text} for kind, text in parts.items() if text]
    events = [{"type": "message_start", "message": {"content": [], "usage": usage}}]
    for index, block in enumerate(content):
        kind = block["type"]
        start = {"type": kind, kind: ""}
        events.append({"type": "content_block_start", "index": index, "content_block": start})
        for piece in _pieces(block[kind]):
            delta = {"type": f"{kind}_delta", kind: piece}
            events.append({"type": "content_block_delta", "index": index, "delta": delta})
        events += [{"type": "content_block_stop", "index": index}, {"type": "ping"}]
    return (
        {"type": "message", "content": content, "usage": usage | output, **stop},
        events,
        [{"type": "message_delta", "delta": stop, "usage": output}, {"type": "message_stop"}],
    )


def _ollama(say, tokens_in, tokens_out):
    end = {"done": True, "done_reason": "length" if say.cut else "stop"}
    end |= {"prompt_eval_count": tokens_in, "eval_count": tokens_out}
    messages = [{"content": "", "thinking": piece} for piece in _pieces(say.reasoning)]
    messages += [{"content": piece} for piece in _pieces(say.text)]
    return (
        {"message": {"content": say.text or "", "thinking": say.reasoning}, **end},
        [{"message": message, "done": False} for message in messages],
        [{"message": {"content": ""}, **end}],
    )


_DIALECTS = {"openai": _openai, "anthropic": _anthropic, "ollama": _ollama}

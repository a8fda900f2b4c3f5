import json
import math
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from analyzers.llm.embeddings import EmbeddingSettings, make_embedder
from retrieval.errors import BadInput, Unavailable
from service.settings import Settings


class Endpoint(BaseHTTPRequestHandler):
    """Gives the scripted replies, then each text's length as its vector, last text first."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        data = [{"index": n, "embedding": [len(text), 1]} for n, text in enumerate(body["input"])]
        script = self.server.script
        status, reply = script.pop(0) if script else (200, json.dumps({"data": data[::-1]}))
        if status is None:
            return
        self.send_response(status)
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(reply.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.requests, server.script = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def embed(server, texts, suffix=""):
    return make_embedder(EmbeddingSettings("tiny", server.url + suffix, "s3cret")).embed(texts)


@pytest.mark.parametrize("suffix", ["", "/", "/embeddings"])
def test_texts_go_in_batches_and_vectors_come_back_in_order(server, suffix):
    vectors = embed(server, ["x" * length for length in range(1, 71)], suffix)
    assert vectors == [[length, 1] for length in range(1, 71)]
    assert [len(body["input"]) for _, _, body in server.requests] == [32, 32, 6]
    assert {(path, key, body["model"]) for path, key, body in server.requests} == {
        ("/v1/embeddings", "Bearer s3cret", "tiny")
    }


def test_a_new_key_is_sent_and_keeps_the_name_under_which_vectors_are_stored(server):
    old, new = (
        Settings(embedding_model="tiny", embedding_url=server.url, embedding_key=key).embedder()
        for key in ("old-key", "new-key")
    )
    new.embed(["ab"])
    assert (server.requests[0][1], new.name) == ("Bearer new-key", old.name)


def test_empty_and_broken_texts_are_sent_in_a_form_that_servers_accept(server):
    embed(server, ["", "caf\udce9"])
    assert server.requests[0][2]["input"] == [" ", "caf?"]


def test_a_cut_connection_and_a_rate_limit_are_retried(server):
    server.script = [(None, ""), (429, "slow down")]
    assert embed(server, ["ab"]) == [[2, 1]]


def test_retries_are_bounded(server):
    server.script = [(503, "loading")] * 9
    with pytest.raises(Unavailable, match="503: loading"):
        embed(server, ["ab"])
    assert len(server.requests) == 3


def test_a_refusal_names_the_settings_and_hides_the_key(server):
    server.script = [(401, "wrong key s3cret")]
    with pytest.raises(BadInput, match="REVMEND_EMBEDDING_KEY") as raised:
        embed(server, ["ab"])
    assert "s3cret" not in str(raised.value)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "reply",
    ["<html>", "[]", '{"data": []}', '{"data": [1]}', '{"data": [{"embedding": [NaN]}]}'],
)
def test_a_reply_without_vectors_is_refused(server, reply):
    server.script = [(200, reply)]
    with pytest.raises(BadInput, match="one vector for each text"):
        embed(server, ["ab"])


def test_an_address_that_is_not_http_is_refused():
    with pytest.raises(BadInput, match="REVMEND_EMBEDDING_URL"):
        make_embedder(EmbeddingSettings("tiny", "no address")).embed(["ab"])


def test_the_name_tells_servers_apart_and_holds_no_password():
    name = make_embedder(EmbeddingSettings("tiny", "http://me:s3cret@127.0.0.1/v1?key=s3cret")).name
    assert name == "tiny at http://127.0.0.1/v1/embeddings"


def test_the_extra_is_not_needed_until_a_text_is_embedded(tmp_path):
    program = (
        "import sys\n"
        "sys.modules.update(onnxruntime=None, numpy=None, huggingface_hub=None, httpx=None)\n"
        "from analyzers.llm.embeddings import EmbeddingSettings, make_embedder\n"
        "embedder = make_embedder(EmbeddingSettings(sys.argv[1]))\n"
        "print('made')\n"
        "embedder.embed(['text'])\n"
    )
    done = subprocess.run(
        [sys.executable, "-P", "-c", program, tmp_path], capture_output=True, text=True
    )
    assert done.stdout == "made\n"
    assert "BadInput: A local embedding model needs onnxruntime" in done.stderr


def test_a_folder_without_a_working_model_is_refused(tmp_path):
    pytest.importorskip("onnxruntime")
    embedder = make_embedder(EmbeddingSettings(str(tmp_path)))
    with pytest.raises(BadInput, match="does not hold"):
        embedder.embed(["text"])
    (tmp_path / "tokenizer.json").write_text("{}")
    (tmp_path / "model.onnx").write_text("cut short")
    with pytest.raises(BadInput, match="cannot embed text"):
        embedder.embed(["text"])


def test_a_folder_that_is_absent_is_refused(tmp_path):
    pytest.importorskip("huggingface_hub")
    with pytest.raises(BadInput, match="neither a folder nor a model"):
        make_embedder(EmbeddingSettings(str(tmp_path / "absent"))).embed(["text"])


def test_minilm_puts_like_code_together_whatever_the_batch():
    pytest.importorskip("onnxruntime")
    embedder = make_embedder(EmbeddingSettings("Xenova/all-MiniLM-L6-v2"))
    try:
        [alone] = embedder.embed(["check the user's password"])
    except Unavailable as error:
        pytest.skip(str(error))
    _, query, related, unrelated = embedder.embed(
        [
            "far too long " * 900,
            "check the user's password",
            "def verify_credentials(login, secret): return hash(secret) == stored[login]",
            "def draw_circle(canvas, radius): canvas.arc(radius)",
        ]
    )
    assert len(query) == 384
    assert query == pytest.approx(alone, abs=1e-4)
    assert cosine(query, related) > cosine(query, unrelated) + 0.2


def cosine(left, right):
    product = sum(a * b for a, b in zip(left, right, strict=True))
    return product / math.hypot(*left) / math.hypot(*right)

"""Every way out of the process, over real TLS and through a real proxy."""

import json
import ssl
from urllib.parse import quote, urlsplit

import pytest

from analyzers.llm.client import ModelClient
from analyzers.llm.embeddings import EmbeddingSettings, make_embedder
from analyzers.llm.errors import ModelError
from analyzers.llm.exchange import Prompt
from analyzers.llm.settings import ModelSettings
from retrieval.errors import BadInput, Unavailable
from retrieval.snapshots.remote import Remote
from service.diagnosis.machine import PLAIN_GIT
from service.settings import load_settings
from service.wiring import secrets_of
from tests.support.git_http import GitReply, GitServer
from tests.support.network import Authority, ProxyServer, TlsFront, plain_network  # noqa: F401
from tests.support.repository import Repository
from workers.github.manifest import redeem
from workers.github.people import Authorization, token_for_code
from workers.github.settings import GitHubSettings
from workers.jobs.masking import mask_secrets

PASSWORD = "p@ss/word 123"
APP = {"id": 1, "name": "app", "pem": "key", "client_id": "id", "client_secret": "secret"}
ANSWERS = {
    "/api/v3/app-manifests/code/conversions": {**APP, "webhook_secret": None},
    "/login/oauth/access_token": {"access_token": "granted"},
    "/v1/embeddings": {"data": [{"embedding": [1.0]}]},
    "/v1/chat/completions": {"choices": [{"message": {"content": "ready"}}]},
}


def github_api(url):
    assert redeem(GitHubSettings(url=url), "code")[0] == "app"


def oauth(url):
    attempt = Authorization(redirect_uri=url, state="state", verifier="verifier", challenge="c")
    assert token_for_code(GitHubSettings(url=url), attempt, "code") == "granted"


def git(url):
    remote = Remote(f"{url}/app.git")
    finished = remote.reached_by(PLAIN_GIT).run("ls-remote", remote.url)
    if finished.status != 0:
        raise remote.explain(finished)
    assert b"refs/heads/" in finished.output


def model(url):
    with ModelClient(ModelSettings(name="m", url=url, window=4096), first_pause=0) as client:
        assert client.complete(Prompt("", "")).text == "ready"


def embeddings(url):
    assert make_embedder(EmbeddingSettings("m", f"{url}/v1")).embed(["text"]) == [[1.0]]


@pytest.fixture(params=[github_api, oauth, git, model, embeddings])
def reach(request, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    return request.param


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("ca"))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    repository = Repository(tmp_path_factory.mktemp("network") / "app")
    repository.commit({"a.txt": "one"})
    with GitServer({"app": repository.path / ".git"}) as server:
        server.intercept = lambda target: (
            target in ANSWERS and GitReply(200, {}, json.dumps(ANSWERS[target]).encode())
        )
        yield server.origin


@pytest.fixture(scope="module")
def secure(plain, authority):
    with TlsFront(plain, authority) as front:
        yield front.url


def refusal(reach, url):
    with pytest.raises((BadInput, Unavailable, ModelError)) as raised:
        reach(url)
    return str(raised.value)


def test_a_private_ca_is_trusted_beside_the_systems(
    reach, secure, plain, authority, tmp_path, monkeypatch
):
    system = Authority(tmp_path)
    paths = ssl.get_default_verify_paths()._replace(openssl_cafile=str(system.file))
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths)
    assert "certificate" in refusal(reach, secure)

    monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))
    reach(secure)
    with TlsFront(plain, system) as under_the_systems:
        reach(under_the_systems.url)

    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
    assert "SSL_CERT_FILE: cannot read" in refusal(reach, secure)


def test_a_proxy_is_used_with_its_password_unless_exempted(
    reach, secure, plain, authority, monkeypatch
):
    monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))
    named = secure.replace("127.0.0.1", "localhost")
    port = urlsplit(secure).port

    with (
        ProxyServer(f"alice:{PASSWORD}") as proxy,
        ProxyServer(tls=authority.tls) as over_tls,
    ):

        def is_proxied(url, **variables):
            with monkeypatch.context() as patch:
                for name, value in variables.items():
                    patch.setenv(name, value)
                proxy.targets.clear()
                reach(url)
            return urlsplit(url).netloc in proxy.targets

        address = f"http://alice:{quote(PASSWORD, safe='')}@127.0.0.1:{proxy.port}"
        monkeypatch.setenv("HTTPS_PROXY", address)
        assert is_proxied(plain, HTTP_PROXY=address)
        assert is_proxied(named, no_proxy="localhost:1,host", NO_PROXY="localhost")
        assert not is_proxied(named, NO_PROXY=f"other, .localhost:{port}")
        assert not is_proxied(secure, no_proxy="127.0.0.0/8")
        assert not is_proxied(secure, https_proxy=over_tls.url)
        assert over_tls.targets

        monkeypatch.setenv("ALL_PROXY", f"http://alice:wrong-sesame@127.0.0.1:{proxy.port}")
        monkeypatch.delenv("HTTPS_PROXY")
        for url in (secure, plain):
            said = refusal(reach, url)
            assert "407" in said
            assert f"the proxy 127.0.0.1:{proxy.port} (ALL_PROXY)" in said
            assert "sesame" not in said


def test_a_proxys_password_is_masked_in_logs(monkeypatch):
    monkeypatch.setenv("https_proxy", f"alice:{quote(PASSWORD, safe='')}@127.0.0.1:1")
    assert mask_secrets(f"not {PASSWORD}", secrets_of(load_settings())) == "not ***"

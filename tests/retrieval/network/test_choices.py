import ssl
from pathlib import Path

import certifi
import pytest

from retrieval.errors import BadInput
from retrieval.network.proxies import proxy_for
from retrieval.network.trust import trusted_bundle
from tests.support.network import Authority, plain_network  # noqa: F401


def test_no_proxy_takes_hosts_suffixes_ports_and_networks(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.example:3128")
    for exemptions, host, is_exempt in (
        ("corp.example", "git.corp.example", True),
        (".corp.example", "corp.example", True),
        ("other, *.CORP.example", "git.corp.example.", True),
        ("corp.example", "notcorp.example", False),
        ("corp.example:443", "git.corp.example", True),
        ("corp.example:443", "git.corp.example:8443", False),
        ("10.0.0.0/8", "10.1.2.3", True),
        ("10.0.0.0/8,2.3", "11.1.2.3", False),
        ("::1", "[::1]:8443", True),
        ("[::1]:8443", "[::1]:8444", False),
        ("other,*", "github.com", True),
        (".,", "github.com", False),
    ):
        monkeypatch.setenv("NO_PROXY", exemptions)
        assert (proxy_for(f"https://{host}/") is None) == is_exempt, (exemptions, host)


def test_the_most_specific_variable_wins_and_lower_case_first(monkeypatch):
    for name in ("ALL_PROXY", "HTTPS_PROXY", "https_proxy"):
        monkeypatch.setenv(name, f"http://u:p@ss@{name.lower()}")
        assert proxy_for("https://host").url == f"http://u:p%40ss@{name.lower()}:80"
        assert proxy_for("https://host").variable == name
    assert proxy_for("http://host").variable == "ALL_PROXY"


def test_a_malformed_proxy_is_refused_without_being_quoted(monkeypatch):
    for value in ("socks5://u:sesame@h", "http://u:sesame/1@h:1", "u:12#sesame@h", "u:sesame@"):
        monkeypatch.setenv("HTTPS_PROXY", value)
        with pytest.raises(BadInput, match="HTTPS_PROXY is not") as refusal:
            proxy_for("https://host")
        assert "sesame" not in str(refusal.value)


def test_a_ca_is_added_to_the_public_ones_however_it_was_saved(tmp_path, monkeypatch):
    file = Authority(tmp_path).file
    pem = file.read_text()
    public = trusted_bundle()
    assert public.count("BEGIN") >= Path(certifi.where()).read_text().count("BEGIN CERT") > 50
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    for content in (
        pem.encode(),
        pem.strip().replace("\n", "\r\n").encode("utf-8-sig"),
        f"Société\n{pem}".encode("utf-16"),
        ssl.PEM_cert_to_DER_cert(pem),
    ):
        file.write_bytes(content)
        assert trusted_bundle() == public + pem
    for content in ("", "<html>", pem + pem[:200], pem[:100] + pem[104:]):
        file.write_text(content)
        with pytest.raises(BadInput, match=r"SSL_CERT_FILE: .*ca\.pem holds no certificate"):
            trusted_bundle()

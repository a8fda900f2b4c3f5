"""A throw-away CA, a TLS front for any loopback server, and an HTTP proxy, all on loopback."""

import base64
import ipaddress
import os
import select
import socket
import socketserver
import ssl
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

_CA_VARIABLES = ("SSL_CERT_", "GIT_SSL_", "GIT_PROXY_SSL_", "REQUESTS_CA_", "CURL_CA_")


@pytest.fixture(autouse=True)
def plain_network(monkeypatch):
    """Without the machine's own proxies and CAs."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith(_CA_VARIABLES):
            monkeypatch.delenv(name)


class Authority:
    """`file` holds its certificate. `tls` serves as localhost and 127.0.0.1 under it."""

    def __init__(self, folder):
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._name = _named(f"Test CA {x509.random_serial_number()}")
        self.file = folder / "ca.pem"
        self.file.write_bytes(self._sign(self._name, self._key, x509.BasicConstraints(True, None)))

        key = ec.generate_private_key(ec.SECP256R1())
        hosts = [x509.DNSName("localhost"), x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]
        chain = self._sign(_named("server"), key, x509.SubjectAlternativeName(hosts))
        chain += key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        (folder / "server.pem").write_bytes(chain)
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(folder / "server.pem")

    def _sign(self, name, key, extension):
        now, day = datetime.now(UTC), timedelta(days=1)
        builder = x509.CertificateBuilder(
            self._name, name, key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        certificate = builder.add_extension(extension, False).sign(self._key, hashes.SHA256())
        return certificate.public_bytes(serialization.Encoding.PEM)


class _Listener(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, tls):
        super().__init__(("127.0.0.1", 0), None)
        self._tls = tls
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def finish_request(self, client, address):
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # A client that distrusts the certificate hangs up.
        with suppress(OSError), self._secured(client) as connection:
            self.serve(connection)

    def _secured(self, client):
        return self._tls.wrap_socket(client, server_side=True) if self._tls else client


class TlsFront(_Listener):
    def __init__(self, behind_url, authority):
        super().__init__(authority.tls)
        self._behind = urlsplit(behind_url).port

    def serve(self, client):
        _relay(client, self._behind)


class ProxyServer(_Listener):
    """Whatever host is asked for, it connects to that port on loopback. `targets` lists them."""

    def __init__(self, login=None, tls=None):
        super().__init__(tls)
        self.targets = []
        self._login = login

    def serve(self, client):
        head = b""
        while not head.endswith(b"\r\n\r\n"):
            if not (byte := client.recv(1)):
                return
            head += byte
        method, target, _ = head.decode().split(" ", 2)
        if self._login and base64.b64encode(self._login.encode()) not in head:
            # As some proxies do, it repeats what it was given.
            given = base64.b64decode(head.partition(b"Basic ")[2].partition(b"\r")[0])
            client.sendall(b"HTTP/1.1 407 Not " + given + b"\r\nContent-Length: 0\r\n\r\n")
            return
        place = urlsplit(f"//{target}" if method == "CONNECT" else target)
        self.targets.append(place.netloc)
        if method == "CONNECT":
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            _relay(client, place.port)
        else:
            _relay(client, place.port, head.replace(f"http://{place.netloc}".encode(), b"", 1))


def _relay(client, port, start=b""):
    with socket.create_connection(("127.0.0.1", port)) as server:
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server.sendall(start)
        other = {client: server, server: client}
        while True:
            is_buffered = isinstance(client, ssl.SSLSocket) and client.pending()
            for source in [client] if is_buffered else select.select(list(other), [], [])[0]:
                if not (data := source.recv(65536)):
                    return
                other[source].sendall(data)


def _named(name):
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])

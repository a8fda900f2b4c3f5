"""The certificate authorities that are trusted: Mozilla's, the system's and the operator's.

Left alone, httpx ignores the system's, and both it and git drop all others for a private one.
"""

import base64
import os
import re
import ssl
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import certifi

from retrieval.change.decoding import decode
from retrieval.errors import BadInput

_FILE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO")
_FOLDER_VARIABLES = ("SSL_CERT_DIR", "GIT_SSL_CAPATH")
# A Python that was built elsewhere looks in none of these: Debian, Red Hat, SUSE, macOS.
_SYSTEM_FILES = (
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
)
_PEM = re.compile(r"-----BEGIN CERTIFICATE-----([^-]*)")


def trusted_bundle() -> str:
    """As PEM, from the files as they are now. Raises `BadInput` if a named one is unusable."""
    system = (ssl.get_default_verify_paths().openssl_cafile, *_SYSTEM_FILES)
    certificates = [*_public(), *_found_in(map(Path, system)), *_named()]
    return "".join(map(ssl.DER_cert_to_PEM_cert, dict.fromkeys(certificates)))


def tls_context() -> ssl.SSLContext:
    return _context_of(trusted_bundle())


def named_sources() -> list[str]:
    """The variables through which the operator adds authorities."""
    return [name for name in (*_FILE_VARIABLES, *_FOLDER_VARIABLES) if os.environ.get(name)]


@lru_cache(maxsize=1)
def _context_of(bundle: str) -> ssl.SSLContext:
    # Python 3.13's default context refuses many companies' CAs, which git accepts.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # As with git, an intermediate CA will do without its root.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.load_verify_locations(cadata=bundle)
    return context


def _named() -> Iterator[bytes]:
    for variable in named_sources():
        value = os.environ[variable]
        if variable in _FILE_VARIABLES:
            yield from _required_in(Path(value), variable)
        else:
            for folder in filter(None, value.split(os.pathsep)):
                yield from _found_in(sorted(Path(folder).glob("*")))


def _required_in(file: Path, variable: str) -> list[bytes]:
    remedy = "Name a readable file that holds your CA's certificate, as PEM or DER."
    try:
        certificates = _candidates(file.expanduser().read_bytes())
    except OSError as error:
        raise BadInput(f"{variable}: cannot read {file} ({error.strerror}). {remedy}") from None
    if not all(map(_is_certificate, certificates)):
        raise BadInput(f"{variable}: {file} holds no certificate, or a damaged one. {remedy}")
    return certificates


def _found_in(files: Iterable[Path]) -> Iterator[bytes]:
    """Such places may be absent, and hold other things too."""
    for file in files:
        with suppress(OSError):
            if file.is_file():
                yield from filter(_is_certificate, _candidates(file.read_bytes()))


@cache
def _public() -> tuple[bytes, ...]:
    return tuple(_candidates(Path(certifi.where()).read_bytes()))


def _candidates(content: bytes) -> list[bytes]:
    """As DER, which a file without PEM may be already."""
    try:
        return [base64.b64decode(each) for each in _PEM.findall(decode(content).text)] or [content]
    except ValueError:
        return [content]


@lru_cache(maxsize=1024)
def _is_certificate(candidate: bytes) -> bool:
    if candidate in _public():
        return True
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(
            cadata=ssl.DER_cert_to_PEM_cert(candidate)
        )
    except ssl.SSLError:
        return False
    return True

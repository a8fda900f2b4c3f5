"""Encrypts the App's credentials and other secrets, under keys that are not in the database."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from cryptography.fernet import Fernet, InvalidToken, MultiFernet

from retrieval.change.decoding import decode
from retrieval.errors import BadInput, Unavailable
from service.access.keys import UNGUESSABLE_LENGTH, cipher_of, ensure_secret_file
from storage.app_credentials import replace_sealed_app, sealed_app, store_app
from storage.audit import AuditEntry
from storage.database import Database
from workers.github.settings import AppCredentials


class WrongKey(Unavailable):
    """This process has no key that opens the stored credentials."""


@dataclass(frozen=True, kw_only=True)
class Vault:
    database: Database
    github_url: str
    data_dir: Path
    keys: tuple[str, ...] = field(default=(), repr=False)
    """The first encrypts, and each decrypts. Without any, those in the data folder's file serve."""
    masked: list[str] = field(default_factory=list, repr=False)
    """The secrets that logs and errors hide. It gains each one before that is used."""

    def prepare(self) -> None:
        """Makes sure of a key beforehand, since GitHub gives the credentials only once."""
        self._first_cipher()

    def store(self, app: AppCredentials, entry: AuditEntry) -> None:
        store_app(self.database, self.github_url, self._seal_app(app), entry)

    def load(self) -> AppCredentials | None:
        sealed = sealed_app(self.database, self.github_url)
        return None if sealed is None else self._open_app(sealed)

    def change(self, old: AppCredentials, new: AppCredentials, entry: AuditEntry) -> None:
        sealed = sealed_app(self.database, self.github_url)
        if not (
            sealed
            and self._open_app(sealed) == old
            and replace_sealed_app(self.database, sealed, self._seal_app(new), entry)
        ):
            raise Unavailable("Somebody else changed the App's credentials meanwhile. Try again.")

    def is_under_first_key(self, sealed: str) -> bool:
        return _decrypt(self._ciphers()[:1], sealed) is not None

    def seal(self, plain: bytes) -> str:
        return self._first_cipher().encrypt(plain).decode()

    def unseal(self, sealed: str) -> bytes | None:
        """None if no key here opens it."""
        return _decrypt(self._ciphers(), sealed)

    @property
    def _key_file(self) -> Path:
        return self.data_dir / "encryption-keys"

    def _seal_app(self, app: AppCredentials) -> str:
        self._mask_app(app)
        return self.seal(msgspec.json.encode(app))

    def _open_app(self, sealed: str) -> AppCredentials:
        plain = self.unseal(sealed)
        if plain is None:
            raise WrongKey(
                "No key here opens the GitHub App's stored credentials. Give the API and every"
                " worker the same REVMEND_ENCRYPTION_KEYS, or the same file encryption-keys in the"
                " data folder. If the key is lost, register the App again."
            )
        app = msgspec.json.decode(plain, type=AppCredentials)
        self._mask_app(app)
        return app

    def _first_cipher(self) -> Fernet:
        try:
            if not self.keys:
                ensure_secret_file(self._key_file)
        except OSError as error:
            raise BadInput(
                f"Cannot make {self._key_file}: {error.strerror}. Set REVMEND_ENCRYPTION_KEYS."
            ) from None
        ciphers = self._ciphers()
        if not ciphers:
            raise BadInput(
                f"{self._key_file} holds no readable key of {UNGUESSABLE_LENGTH} characters or"
                " more. Restore it, or delete it to have a new key made."
            )
        return ciphers[0]

    def _ciphers(self) -> list[Fernet]:
        keys = self.keys or self._keys_in_file()
        self._mask(*keys)
        return [cipher_of(key) for key in keys]

    def _keys_in_file(self) -> tuple[str, ...]:
        try:
            words = decode(self._key_file.read_bytes()).text.replace(",", " ").split()
        except OSError:
            return ()
        return tuple(word for word in words if len(word) >= UNGUESSABLE_LENGTH)

    def _mask_app(self, app: AppCredentials) -> None:
        self._mask(app.private_key, app.client_secret)
        self._mask(app.webhook_secret, app.previous_webhook_secret)

    def _mask(self, *secrets: str | None) -> None:
        self.masked.extend([each for each in secrets if each and each not in self.masked])


def _decrypt(ciphers: list[Fernet], sealed: str) -> bytes | None:
    try:
        return MultiFernet(ciphers).decrypt(sealed) if ciphers else None
    except InvalidToken:
        return None

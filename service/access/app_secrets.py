"""Replaces a secret of the App that the set-up page stored. Every process uses it at once."""

from dataclasses import dataclass, replace

from retrieval.errors import BadInput
from service.access.vault import Vault
from storage.audit import AuditEntry
from workers.github.credentials import App
from workers.github.errors import Refused
from workers.github.settings import AppCredentials, GitHubSettings
from workers.github.transport import open_transport


@dataclass(frozen=True)
class StoredApp:
    vault: Vault
    settings: GitHubSettings
    """Only what the operator has set."""

    def replace_private_key(self, key: str) -> None:
        app = self._load("private_key")
        with open_transport(self.settings) as transport:
            try:
                App(transport, app.app_id, key).send("GET", "/app")
            except Refused:
                raise BadInput(
                    f"GitHub does not accept this key for the App {app.app_id}, so the old one"
                    " stays. Generate one on that App's page, and check this machine's clock."
                ) from None
            except BadInput:
                raise BadInput(
                    "This is not an unencrypted RSA private key, so the old one stays. Give the"
                    " .pem file from the App's page."
                ) from None
        self._store(app, replace(app, private_key=key), "private key replaced")

    def replace_client_secret(self, secret: str) -> None:
        app = self._load("client_secret")
        self._store(app, replace(app, client_secret=_one_line(secret)), "client secret replaced")

    def add_webhook_secret(self, secret: str) -> None:
        app = self._load("webhook_secret")
        if secret == app.webhook_secret:
            return
        if app.previous_webhook_secret not in (None, secret):
            raise BadInput(
                "An earlier change of the webhook secret is not finished, and GitHub may be using"
                " either of its secrets. End it with `revmend rotate webhook-secret --finish`."
            )
        new = replace(
            app, webhook_secret=_one_line(secret), previous_webhook_secret=app.webhook_secret
        )
        self._store(app, new, "new webhook secret accepted")

    def drop_previous_webhook_secret(self) -> None:
        app = self._load("webhook_secret")
        self._store(app, replace(app, previous_webhook_secret=None), "old webhook secret dropped")

    def _load(self, secret_name: str) -> AppCredentials:
        variable = f"REVMEND_GITHUB_{secret_name.upper()}"
        if self.settings.app_id or getattr(self.settings, secret_name):
            raise BadInput(
                f"The settings win over a stored App, so change {variable} instead. See"
                " docs/rotation.md."
            )
        app = self.vault.load()
        if app is None:
            raise BadInput(
                f"No App on {self.vault.github_url} is stored in {self.vault.database}. Run this"
                " with the service's settings, or register an App at /ui/setup."
            )
        return app

    def _store(self, old: AppCredentials, new: AppCredentials, deed: str) -> None:
        if new != old:
            entry = AuditEntry(action="app_changed", subject=f"App {old.app_id}: {deed}")
            self.vault.change(old, new, entry)


def _one_line(secret: str) -> str:
    if not secret.isprintable():
        raise BadInput("A secret is one line of text, and this is not. Check the file.")
    return secret

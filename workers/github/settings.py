"""Which GitHub to talk to, and as whom."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace


@dataclass(frozen=True, kw_only=True)
class AppCredentials:
    """What GitHub hands over when it registers an App from a manifest."""

    app_id: str
    private_key: str = field(repr=False)
    webhook_secret: str | None = field(repr=False)
    client_id: str
    client_secret: str = field(repr=False)
    previous_webhook_secret: str | None = field(default=None, repr=False)


@dataclass(frozen=True, kw_only=True)
class GitHubSettings:
    url: str = "https://github.com"
    """Where people browse: the API's address follows from it."""
    app_id: str | None = None
    private_key: str | None = field(default=None, repr=False)
    webhook_secret: str | None = field(default=None, repr=False)
    previous_webhook_secret: str | None = field(default=None, repr=False)
    """Accepted too, while the secret is being changed."""
    client_id: str | None = None
    client_secret: str | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)
    """Reads pull requests where there is no App."""
    registered: Callable[[], AppCredentials | None] | None = field(default=None, repr=False)
    """Gives the App from the set-up page, which may appear or change at any time."""

    def current(self) -> "GitHubSettings":
        """With the registered App in place of what is not set. It may read the database."""
        app = self.registered() if self.registered and not self.app_id else None
        if app is None:
            return self
        if self.webhook_secret:
            app = replace(app, previous_webhook_secret=None)
        return replace(self, **{name: getattr(self, name) or it for name, it in vars(app).items()})

"""Which GitHub to talk to, and as whom."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class GitHubSettings:
    url: str = "https://github.com"
    """Where people browse: the API's address follows from it."""
    app_id: str | None = None
    private_key: str | None = field(default=None, repr=False)
    webhook_secret: str | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)
    """Reads pull requests where there is no App."""

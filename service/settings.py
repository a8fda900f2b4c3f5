"""The operator's settings, read from REVMEND_* variables and handed to each package in its type."""

import difflib
import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from analyzers.configuration.clauses import load_clauses
from analyzers.llm.embeddings import EmbeddingSettings, make_embedder
from analyzers.llm.settings import ModelApi, ModelSettings
from analyzers.policy import NO_POLICY, Policy, load_policy
from analyzers.terms import OperatorTerms
from retrieval.cache.disk import DEFAULT_CACHE_BYTES, GIGABYTE
from retrieval.change.decoding import decode
from retrieval.context.settings import Embedder
from retrieval.errors import BadInput
from workers.github.address import web_url
from workers.github.settings import GitHubSettings

PREFIX = "REVMEND_"
SECRETS = (
    "database_url",
    "broker_url",
    "api_token",
    "model_key",
    "model_headers",
    "embedding_key",
    "github_private_key",
    "github_webhook_secret",
    "github_previous_webhook_secret",
    "github_client_secret",
    "encryption_keys",
)
"""Each of these can also be read from the file that its `_FILE` variable names."""
_SHORTEST_KEY = 32
_MOST_DAYS = 36500


def _comma_separated(value: object) -> object:
    if not isinstance(value, str):
        return value
    return tuple(item.strip() for item in value.split(",") if item.strip())


def _keys(value: object) -> object:
    if not isinstance(value, str):
        return value
    keys = tuple(value.replace(",", " ").split())
    if any(len(key) < _SHORTEST_KEY for key in keys):
        raise ValueError(
            f"each key needs {_SHORTEST_KEY} characters or more. `openssl rand -hex 32` makes one"
        )
    return keys


def _days(value: object) -> object:
    if not isinstance(value, str):
        return value
    days = value.strip().lower()
    if days == "forever":
        return None
    if not (days.isascii() and days.isdigit() and int(days) <= _MOST_DAYS):
        raise ValueError(f"write a number of days from 0 to {_MOST_DAYS}, or forever")
    return days


def _json_object(value: object) -> object:
    if not isinstance(value, str):
        return value
    try:
        return json.loads(value)
    except json.JSONDecodeError as error:
        raise ValueError(
            f'it is not JSON ({error.msg}). Write an object, such as {{"name": "value"}}'
        ) from None


def _address(*schemes: str) -> AfterValidator:
    def check(url: str) -> str:
        try:
            parts = urlsplit(url)
            port = parts.port if parts.scheme.startswith("http") else None
        except ValueError:
            # Its own message would quote a part of the address, which may be a password.
            raise ValueError(
                "its host or port cannot be read. Percent-encode any / ? # [ or ] in a password"
            ) from None
        if parts.scheme.partition("+")[0] not in schemes:
            raise ValueError("it must start with " + " or ".join(f"{s}://" for s in schemes))
        if parts.scheme.startswith("http") and not (parts.hostname and port != 0):
            raise ValueError("it must name a host, as in https://host:port/path")
        return url

    return AfterValidator(check)


def _header_text(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise ValueError("it goes in an HTTP header, so it must be one line of ASCII")
    return text


def _absolute(path: Path) -> Path:
    return path.expanduser().resolve()


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share") / "revmend"


def _default_git_hosts(known: dict[str, Any]) -> tuple[str, ...]:
    return (urlsplit(web_url(GitHubSettings(url=known["github_url"]))).netloc,)


WebAddress = Annotated[str, _address("http", "https")]
HeaderText = Annotated[str, AfterValidator(_header_text)]
Folder = Annotated[Path, AfterValidator(_absolute)]
CommaSeparated = BeforeValidator(_comma_separated)
JsonObject = BeforeValidator(_json_object)


class Settings(BaseSettings):
    # An empty variable counts as unset, since that is how docker-compose passes an unset one.
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_ignore_empty=True,
        enable_decoding=False,
        str_strip_whitespace=True,
        protected_namespaces=(),
        frozen=True,
    )

    data_dir: Folder = Field(default_factory=_default_data_dir)
    database_url: Annotated[str, _address("postgresql", "postgres", "sqlite")] = Field(
        default_factory=lambda known: f"sqlite:///{known.get('data_dir')}/revmend.db", repr=False
    )
    broker_url: Annotated[str, _address("redis", "rediss")] | None = Field(None, repr=False)
    api_token: HeaderText | None = Field(None, repr=False)
    local_roots: Annotated[tuple[Folder, ...], CommaSeparated] = ()
    cache_gb: float = Field(DEFAULT_CACHE_BYTES / GIGABYTE, gt=0, le=10**6)
    job_slots: int = Field(2, ge=1)
    worker_nice: int = Field(10, ge=0, le=19)
    queue_limit: int = Field(1000, ge=1)
    lease_seconds: float = Field(30, ge=4, le=600)
    retention_days: Annotated[int | None, BeforeValidator(_days)] = 90
    """None is for ever."""
    specs_dir: Folder | None = None
    policy_file: Folder | None = Field(None, validation_alias=f"{PREFIX}POLICY")
    public_url: WebAddress | None = None
    inline_confidence: float | None = Field(None, ge=0, le=1)

    model: str | None = None
    model_api: ModelApi = ModelSettings.api
    model_url: WebAddress | None = None
    model_key: HeaderText | None = Field(None, repr=False)
    model_timeout: float = Field(ModelSettings.timeout, gt=0, allow_inf_nan=False)
    model_window: int | None = Field(None, ge=1024)
    model_max_output: int | None = Field(None, ge=1)
    model_concurrency: int = Field(ModelSettings.concurrency, ge=1)
    model_headers: Annotated[dict[HeaderText, HeaderText], JsonObject] = Field({}, repr=False)
    model_extra_body: Annotated[dict[str, Any], JsonObject] = {}

    embedding_model: str | None = None
    embedding_url: WebAddress | None = None
    embedding_key: HeaderText | None = Field(None, repr=False)

    github_url: WebAddress = GitHubSettings.url
    github_app_id: str | None = None
    github_private_key: str | None = Field(None, repr=False)
    github_webhook_secret: str | None = Field(None, repr=False)
    github_previous_webhook_secret: str | None = Field(None, repr=False)
    github_client_id: str | None = None
    github_client_secret: str | None = Field(None, repr=False)
    encryption_keys: Annotated[tuple[str, ...], BeforeValidator(_keys)] = Field((), repr=False)
    git_hosts: Annotated[tuple[str, ...], CommaSeparated] = Field(
        default_factory=_default_git_hosts
    )

    @field_validator("data_dir")
    @classmethod
    def _data_dir_is_no_file(cls, folder: Path) -> Path:
        if folder.is_file():
            raise ValueError(f"{folder} is a file. Name a folder")
        return folder

    @field_validator("public_url")
    @classmethod
    def _ends_without_a_slash(cls, url: str | None) -> str | None:
        return url and url.rstrip("/")

    @field_validator("git_hosts")
    @classmethod
    def _hosts_are_bare(cls, hosts: tuple[str, ...]) -> tuple[str, ...]:
        if any("/" in host for host in hosts):
            raise ValueError("list each as host or host:port, with no scheme or path")
        return tuple(host.lower() for host in hosts)

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        for given, needed in (
            ("model_url", "model"),
            ("embedding_url", "embedding_model"),
            ("github_app_id", "github_private_key"),
            ("github_private_key", "github_app_id"),
            ("github_client_secret", "github_client_id"),
            ("github_client_id", "github_client_secret"),
        ):
            if getattr(self, given) and not getattr(self, needed):
                raise ValueError(f"{_variable(given)} is set, so set {_variable(needed)} too")
        if self.model_window and (self.model_max_output or 0) >= self.model_window:
            raise ValueError(
                f"{_variable('model_max_output')} leaves no room for a prompt. "
                f"Set it below {_variable('model_window')}"
            )
        return self

    @property
    def cache_dir(self) -> Path:
        return self.data_dir / "cache"

    @property
    def cache_bytes(self) -> int:
        return int(self.cache_gb * GIGABYTE)

    def make_data_dir(self) -> None:
        """Only its owner may enter, since it will hold users' code."""
        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)

    def policy(self) -> Policy:
        return load_policy(self.specs_dir) if self.specs_dir else NO_POLICY

    def terms(self) -> OperatorTerms:
        if self.policy_file is None:
            return OperatorTerms(inline_confidence=self.inline_confidence)
        try:
            return OperatorTerms(load_clauses(self.policy_file), self.inline_confidence)
        except BadInput as error:
            raise BadInput(f"{_variable('policy')}: {error}") from None

    def private_paths(self) -> tuple[Path, ...]:
        """What a test command must never see, even inside a folder that it may read."""
        files = [os.environ.get(f"{_variable(name)}_FILE") for name in SECRETS]
        if self.database_url.startswith("sqlite"):
            database = self.database_url.partition(":///")[2].partition("?")[0]
            files += [database and f"{database}{suffix}" for suffix in ("", "-wal", "-shm")]
        named = [_absolute(Path(file)) for file in files if file]
        paths = (self.data_dir, *self.local_roots, self.policy_file, *named)
        return tuple(path for path in paths if path)

    def model_settings(self) -> ModelSettings | None:
        if not self.model:
            return None
        return ModelSettings(
            name=self.model,
            api=self.model_api,
            url=self.model_url,
            key=self.model_key,
            timeout=self.model_timeout,
            window=self.model_window,
            max_output=self.model_max_output,
            concurrency=self.model_concurrency,
            headers=self.model_headers,
            extra_body=self.model_extra_body,
        )

    def embedder(self) -> Embedder | None:
        if not self.embedding_model:
            return None
        return make_embedder(
            EmbeddingSettings(
                model=self.embedding_model, url=self.embedding_url, key=self.embedding_key
            )
        )

    def github_settings(self) -> GitHubSettings:
        return GitHubSettings(
            url=self.github_url,
            app_id=self.github_app_id,
            private_key=self.github_private_key,
            webhook_secret=self.github_webhook_secret,
            previous_webhook_secret=self.github_previous_webhook_secret,
            client_id=self.github_client_id,
            client_secret=self.github_client_secret,
            token=os.environ.get("GITHUB_TOKEN", "").strip() or None,
        )

    def github_settings_of_a_command(self) -> GitHubSettings:
        """Whoever runs a command with a token of their own acts as its holder, not as the App."""
        github = self.github_settings()
        return replace(github, app_id=None, private_key=None) if github.token else github


def load_settings() -> Settings:
    try:
        return Settings(**_secrets_from_files())
    except ValidationError as error:
        # The values stay out of the message, since some are secrets.
        problems = [
            _describe(problem["loc"], problem["msg"])
            for problem in error.errors()
            if problem["type"] != "default_factory_not_called"
        ]
        raise BadInput("\n".join(problems)) from None


def misspelled_settings() -> list[str]:
    """A warning for each unknown variable that is close to a setting.

    Other unknown ones pass: Kubernetes adds REVMEND_PORT and the like for a service of this name.
    """
    fields = ["policy" if name == "policy_file" else name for name in Settings.model_fields]
    known = [*fields, *(f"{secret}_file" for secret in SECRETS)]
    given = [name.removeprefix(PREFIX).lower() for name in os.environ if name.startswith(PREFIX)]
    return [
        f"{_variable(name)} is not a setting. Did you mean {_variable(likely)}?"
        for name in sorted(set(given) - set(known))
        for likely in difflib.get_close_matches(name, known, n=1, cutoff=0.75)
    ]


def _secrets_from_files() -> dict[str, Any]:
    secrets = {}
    for name in SECRETS:
        variable = _variable(name)
        path = os.environ.get(f"{variable}_FILE")
        if not path:
            continue
        if os.environ.get(variable):
            raise BadInput(f"Both {variable} and {variable}_FILE are set. Unset one.")
        try:
            secrets[name] = decode(Path(path).expanduser().read_bytes()).text.strip()
        except OSError as error:
            raise BadInput(
                f"{variable}_FILE: cannot read {path} ({error.strerror}). Name a readable file."
            ) from None
        if not secrets[name]:
            raise BadInput(f"{variable}_FILE: {path} is empty. Write the value into it.")
    return secrets


def _describe(location: tuple[int | str, ...], message: str) -> str:
    cause = message.removeprefix("Value error, ").replace("Input should", "it should")
    return f"{_variable(str(location[0]))} is not valid: {cause}." if location else f"{cause}."


def _variable(name: str) -> str:
    return PREFIX + name.upper()

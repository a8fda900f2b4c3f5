"""Checks a repository's config and the operator's policy, and prints what they come to."""

import json
from dataclasses import asdict, is_dataclass
from pathlib import Path

from analyzers.config import CONFIG_PATH, IS_A_LINK, MAX_READ_BYTES, RepositoryConfig, read_config
from analyzers.configuration.clauses import load_clauses
from analyzers.configuration.keys import Preferences
from analyzers.configuration.values import keys_of
from analyzers.terms import OPEN_TERMS, OperatorTerms, Terms
from retrieval.errors import BadInput
from service.cli.output import write
from service.cli.telling import tell
from service.settings import Settings


def check_files(
    path: Path | None, policy: Path | None, repository: str | None, settings: Settings
) -> None:
    """Raises `BadInput` with the mistakes."""
    operator = OperatorTerms(load_clauses(policy)) if policy else settings.terms()
    policy = policy or settings.policy_file
    file = _config_file(path, is_optional=policy is not None)
    if policy:
        tell(f"{policy} has no mistake.")
    terms = OPEN_TERMS if repository is None else operator.of(repository)
    if repository is not None:
        _print_terms(terms)
    if file is None and repository is None:
        return
    config = read_config(_content(file) if file else b"", settings.policy(), terms)
    _print_config(config)
    if config.problems:
        raise BadInput(
            "\n".join(each.replace(CONFIG_PATH, str(file), 1) for each in config.problems)
        )
    if file:
        tell(f"{file} has no mistake.")


def _config_file(path: Path | None, is_optional: bool) -> Path | None:
    if path is not None and not path.is_dir():
        return path
    folder = path or _repository_root()
    file = folder / CONFIG_PATH
    if file.exists() or file.is_symlink():
        return file
    if is_optional and path is None:
        return None
    raise BadInput(f"There is no {CONFIG_PATH} in {folder.resolve()}. Name the file to check.")


def _repository_root() -> Path:
    here = Path.cwd()
    root = next((each for each in (here, *here.parents) if (each / ".git").exists()), here)
    return Path() if root == here else root


def _content(file: Path) -> bytes:
    if file.name == CONFIG_PATH and file.is_symlink():
        raise BadInput(f"{file}: {IS_A_LINK}")
    try:
        with file.open("rb") as stream:
            return stream.read(MAX_READ_BYTES)
    except OSError as error:
        raise BadInput(f"{file} cannot be read ({error.strerror}). Name a TOML file.") from None


def _print_terms(terms: Terms) -> None:
    write("# The operator's terms\n")
    for key, value in vars(terms).items():
        if value is not None and key not in ("defaults", "inline_confidence"):
            write(f"{key} = {_as_toml(value)}\n")
    write("\n# The repository's settings under them\n")


def _print_config(config: RepositoryConfig) -> None:
    for key in keys_of(Preferences):
        if (value := getattr(config, key)) is not None:
            write(f"{key} = {_as_toml(value)}\n")


def _as_toml(value: object) -> str:
    if is_dataclass(value) and not isinstance(value, type):
        return _as_toml(asdict(value))
    if isinstance(value, dict):
        pairs = (f"{_as_key(key)} = {_as_toml(each)}" for key, each in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, tuple):
        return "[" + ", ".join(map(_as_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False, default=str)


def _as_key(key: str) -> str:
    return key if key.isascii() and key.isidentifier() else json.dumps(key)

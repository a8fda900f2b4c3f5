"""Reads the operator's policy file. Any mistake in it is refused, with all the others."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from analyzers.configuration.keys import POLICY_KEYS, Preferences
from analyzers.configuration.preferences import read_preferences
from analyzers.configuration.values import (
    keys_of,
    quoted,
    read_table,
    read_toml_file,
    read_value,
    unknown_key,
)
from analyzers.sandbox.command import SandboxCommand
from analyzers.terms import Clause, Terms
from retrieval.errors import BadInput

_EXAMPLE = 'Start with a line [[repository]], followed by match = "*".'
_Positive = Annotated[int, Meta(ge=1)]


@dataclass(frozen=True, kw_only=True)
class _TestTable:
    command: Annotated[str, Meta(pattern=r"^\s*[^\s\x00][^\x00]*$")]
    seconds: _Positive = int(SandboxCommand.seconds)
    memory_mb: _Positive = SandboxCommand.memory_mb
    disk_mb: _Positive = SandboxCommand.disk_mb
    read_only: tuple[str, ...] = ()
    environment: dict[str, str] = field(default_factory=dict)


def load_clauses(file: Path) -> tuple[Clause, ...]:
    try:
        settings = read_toml_file(file)
    except BadInput as error:
        raise BadInput(f"{file}: {error}") from None
    tables = settings.pop("repository", [])
    mistakes = [unknown_key(key, value, ["repository"]) for key, value in settings.items()]
    if not tables:
        mistakes.append(f"it names no repository, so none would be served. {_EXAMPLE}")
    clauses = []
    for position, table in enumerate(tables if isinstance(tables, list) else [tables], start=1):
        own: list[str] = []
        if isinstance(table, dict):
            clauses.append(_clause(table, own))
        else:
            own.append(f"a table is expected. {_EXAMPLE}")
        mistakes += [f"in [[repository]] number {position}, {mistake}" for mistake in own]
    if mistakes:
        raise BadInput("\n".join(f"{file}: {mistake}" for mistake in mistakes))
    return tuple(clauses)


def _clause(table: Mapping[str, object], mistakes: list[str]) -> Clause:
    known = ["match", *(key for key in keys_of(Terms) if key != "inline_confidence")]
    match: tuple[str, ...] = ()
    terms: dict[str, Any] = {}
    defaults: dict[str, Any] = {}
    for key, value in table.items():
        try:
            if key == "match":
                match = _match(value)
            elif key == "defaults":
                defaults = _defaults(value, mistakes)
            elif key == "locked":
                terms[key] = _locked(value)
            elif key == "test":
                terms[key] = _test(value)
            elif key in known:
                terms[key] = read_value(Terms, key, value)
            elif key in keys_of(Preferences):
                raise BadInput(f"`{key}` is a repository's key. Put it in [repository.defaults].")
            else:
                raise BadInput(unknown_key(key, value, known))
        except BadInput as error:
            mistakes.append(str(error))
    if "match" not in table:
        mistakes.append('`match` is missing. Add a pattern, such as match = "acme/*".')
    return Clause(match, terms, defaults)


def _match(value: object) -> tuple[str, ...]:
    patterns: list[Any] = value if isinstance(value, list) else [value]
    if not patterns or not all(isinstance(each, str) and each.strip() for each in patterns):
        raise BadInput('`match` needs a pattern or a list of them, such as "acme/*".')
    if any(each.startswith("!") for each in patterns):
        raise BadInput("`match` knows no `!`. Give the exception a later table of its own.")
    return tuple(each.strip() for each in patterns)


def _defaults(value: object, mistakes: list[str]) -> dict[str, object]:
    if not isinstance(value, dict):
        raise BadInput("`defaults` must be a table. Write [repository.defaults] above its keys.")
    reading = read_preferences(value)
    mistakes += [f"in `defaults`, {mistake}" for mistake in reading.mistakes]
    return reading.values


def _locked(value: object) -> tuple[str, ...]:
    lockable = (*keys_of(Preferences), *POLICY_KEYS)
    keys: tuple[str, ...] = read_value(Terms, "locked", value)
    for key in keys:
        if key not in (*lockable, "*"):
            raise BadInput(f"in `locked`, {unknown_key(key, None, lockable)}")
    return lockable if "*" in keys else keys


def _test(value: object) -> SandboxCommand | None:
    """A text is the command alone, and false takes back the test of an earlier table."""
    if value is False:
        return None
    table = read_table(
        _TestTable, {"command": value} if isinstance(value, str) else value, "`test`"
    )
    for path in table.read_only:
        if not Path(path).is_absolute():
            raise BadInput(f"in `test`, `read_only` holds {quoted(path)}. Give the whole path.")
    fields: dict[str, Any] = {**vars(table), "read_only": tuple(map(Path, table.read_only))}
    return SandboxCommand(**fields)

"""A repository's own settings, from `.revmend.toml`. A mistake in them never stops a review."""

import difflib
import tomllib
from dataclasses import dataclass

from analyzers.policy import NO_POLICY, Policy, read_policy
from retrieval.change.decoding import decode
from retrieval.change.ignoring import is_valid_pattern
from retrieval.snapshots.snapshot import Snapshot, Unreadable

CONFIG_PATH = ".revmend.toml"
MAX_CONFIG_BYTES = 64 * 1024
_KEYS = ("ignore", "override", "spec")
_MAX_PROBLEMS = 10


@dataclass(frozen=True)
class RepositoryConfig:
    ignore: tuple[str, ...] = ()
    """gitignore patterns."""
    problems: tuple[str, ...] = ()
    """Mistakes in the file, each a sentence for the report's notes."""
    policy: Policy = NO_POLICY


class _Unusable(Exception):
    """Nothing in the file can be applied."""


def load_config(snapshot: Snapshot, operator: Policy = NO_POLICY) -> RepositoryConfig:
    """The file may name the rules that the operator's policy defines."""
    if CONFIG_PATH not in snapshot.entries:
        return RepositoryConfig()
    try:
        settings = _read_settings(snapshot)
    except (_Unusable, Unreadable) as error:
        return RepositoryConfig(problems=(f"{CONFIG_PATH} was not applied: {error}",))
    ignore, problems = _read_ignore(settings.get("ignore", []))
    policy, mistakes = read_policy(settings, operator)
    problems += mistakes
    problems += [_unknown_key(key, value) for key, value in settings.items() if key not in _KEYS]
    if len(problems) > _MAX_PROBLEMS:
        problems[_MAX_PROBLEMS:] = [f"{len(problems) - _MAX_PROBLEMS} more mistakes follow."]
    notes = tuple(f"{CONFIG_PATH}: {problem}" for problem in problems)
    return RepositoryConfig(ignore, notes, policy)


def _read_settings(snapshot: Snapshot) -> dict[str, object]:
    if not snapshot.entries[CONFIG_PATH].is_file:
        raise _Unusable("it is a link, and links are not followed. Make it a regular file.")
    if snapshot.size(CONFIG_PATH) > MAX_CONFIG_BYTES:
        raise _Unusable(f"it is larger than {MAX_CONFIG_BYTES // 1024} KiB. Shorten it.")
    text = decode(snapshot.read(CONFIG_PATH)).text
    try:
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except ValueError as error:
        raise _Unusable(
            f'it is not valid TOML: {error}. Write it like this: ignore = ["docs/**"]'
        ) from error
    except RecursionError as error:
        raise _Unusable("its values are nested too deeply. Flatten them.") from error


def _read_ignore(value: object) -> tuple[tuple[str, ...], list[str]]:
    if isinstance(value, str):
        value = [value]
    if not isinstance(value, list):
        return (), ['`ignore` must be a list of patterns, such as ignore = ["docs/**"].']
    patterns, problems = [], []
    for position, pattern in enumerate(value, start=1):
        item = f"item {position} of `ignore`"
        if not isinstance(pattern, str):
            problems.append(f"{item} is not text and was left out. Put it in quotes.")
        elif not is_valid_pattern(pattern):
            problems.append(f"{item}, {pattern[:80]!r}, is no gitignore pattern and was left out.")
        elif pattern.startswith(("./", "!./")):
            problems.append(f"{item}, {pattern[:80]!r}, matches nothing. Write `/` for `./`.")
        else:
            patterns.append(pattern)
    return tuple(patterns), problems


def _unknown_key(key: str, value: object) -> str:
    problem = f"the key {key[:80]!r} is unknown and was left out."
    if isinstance(value, dict) and (misplaced := [name for name in _KEYS if name in value]):
        return f"{problem} Move `{misplaced[0]}` to the top of the file, above any [table]."
    if likely := difflib.get_close_matches(key.lower(), _KEYS, n=1):
        return f"{problem} Did you mean `{likely[0]}`?"
    return f"{problem} The known keys are: {', '.join(_KEYS)}."

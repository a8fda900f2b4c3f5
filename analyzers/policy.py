"""What an operator or a team adds to the static checks: specs, and other grades for rules."""

import difflib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from analyzers.configuration.values import pattern_mistake, read_toml_file
from analyzers.security.backtracking import slow_text_in
from analyzers.security.specs.loading import rules_named_in, rules_of
from analyzers.security.specs.schema import Spec
from retrieval.change.ignoring import ignored_paths
from retrieval.errors import BadInput

Grade = Literal["critical", "high", "medium", "low", "off"]
Table = TypeVar("Table")
_ANY_RULE = "*"


class Override(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    rules: tuple[str, ...]
    """Ids, or `*`. Another tool's rule is written `tool/rule`."""
    severity: Grade
    paths: tuple[str, ...] = ("*",)
    """gitignore patterns."""


@dataclass(frozen=True)
class Policy:
    specs: tuple[Spec, ...] = ()
    overrides: tuple[Override, ...] = ()
    """Of several that apply, the last decides."""
    prefix: str = ""
    """Leads from the folder at which their patterns start to that of the findings' paths."""

    def then(self, later: "Policy") -> "Policy":
        return Policy(self.specs + later.specs, self.overrides + later.overrides)

    def grade(self, rule: str, paths: Collection[str]) -> Grade | None:
        """An override must cover all of the paths, so that moving a file excuses nothing."""
        for override in reversed(self.overrides):
            names_it = rule in override.rules or _ANY_RULE in override.rules
            if names_it and self._covers(override, paths):
                return override.severity
        return None

    def _covers(self, override: Override, paths: Collection[str]) -> bool:
        return ignored_paths(paths, override.paths, self.prefix).keys() >= set(paths)


NO_POLICY = Policy()


def read_policy(settings: Mapping[str, object], operator: Policy) -> tuple[Policy, list[str]]:
    """A repository's `[[spec]]` and `[[override]]` tables, and why any of them was left out."""
    problems: list[str] = []

    def each(key: str, read: Callable[[object], Table]) -> list[Table]:
        kept = []
        for position, table in enumerate(_tables(settings, key), start=1):
            try:
                kept.append(read(table))
            except BadInput as error:
                problems.append(f"[[{key}]] number {position} was left out: {error}")
        return kept

    specs = list(operator.specs)

    def add_spec(table: object) -> Spec:
        if slow := slow_text_in(table):
            raise BadInput(
                f"the regular expression {slow[:80]!r} could take very long to match. Use at "
                "most one * or +, never on a group, and bounds such as {0,9} for the others."
            )
        spec = _spec(table)
        _check_rules(rules_named_in(spec), rules_of([*specs, spec]))
        specs.append(spec)
        return spec

    own_specs = each("spec", add_spec)
    overrides = each("override", lambda table: _override(table, specs))
    return Policy(tuple(own_specs), tuple(overrides)), problems


def load_policy(folder: Path) -> Policy:
    """The operator's `*.toml` files. Each is a spec, holds `[[override]]` tables, or both."""
    if not folder.is_dir():
        raise BadInput(f"REVMEND_SPECS_DIR: {folder} is not a folder. Name a folder of TOML files.")
    # Kubernetes keeps a second copy of a mounted file in a hidden folder.
    files = [
        file
        for file in sorted(folder.rglob("*.[tT][oO][mM][lL]"))
        if not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]
    specs: dict[Path, Spec] = {}
    tables: dict[Path, Sequence[object]] = {}
    overrides: list[Override] = []
    file = folder
    try:
        for file in files:
            settings = read_toml_file(file)
            tables[file] = _tables(settings, "override")
            if rest := {key: value for key, value in settings.items() if key != "override"}:
                specs[file] = _spec(rest)
        for file in files:
            if file in specs:
                _check_rules(rules_named_in(specs[file]), rules_of([*specs.values()]))
            overrides += [_override(table, [*specs.values()]) for table in tables[file]]
    except BadInput as error:
        raise BadInput(f"REVMEND_SPECS_DIR: {file}: {error}") from None
    return Policy(tuple(specs.values()), tuple(overrides))


def _tables(settings: Mapping[str, object], key: str) -> Sequence[object]:
    """`[key]` will do for a single `[[key]]`."""
    value = settings.get(key, [])
    return value if isinstance(value, list) else [value]


def _spec(table: object) -> Spec:
    from retrieval.languages.registry import LANGUAGES

    spec = _converted(table, Spec, "See docs/specs.md.")
    languages = sorted({language.name for language in LANGUAGES})
    if spec.language.lower() not in languages:
        raise BadInput(
            f"the language {spec.language[:40]!r} is unknown. Use one of {', '.join(languages)}."
        )
    return msgspec.structs.replace(spec, language=spec.language.lower())


def _override(table: object, specs: Sequence[Spec]) -> Override:
    if isinstance(table, dict):
        table = {
            key: [value] if key in ("rules", "paths") and isinstance(value, str) else value
            for key, value in table.items()
        }
    example = 'Write it like this: rules = ["weak-hash"], paths = ["legacy/"], severity = "off".'
    override = _converted(table, Override, example)
    own = [rule for rule in override.rules if rule != _ANY_RULE and "/" not in rule]
    _check_rules(own, rules_of(specs))
    for mistake in filter(None, map(pattern_mistake, override.paths)):
        raise BadInput(mistake)
    return override


def _converted(table: object, shape: type[Table], remedy: str) -> Table:
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        raise BadInput(f"{str(error)[:300]}. {remedy}") from error


def _check_rules(named: Iterable[str], known: Collection[str]) -> None:
    for rule in named:
        if rule not in known:
            likely = difflib.get_close_matches(rule.lower(), known, n=1)
            remedy = f"Did you mean `{likely[0]}`?" if likely else "`revmend explain` lists them."
            raise BadInput(f"the rule {rule[:80]!r} is unknown. {remedy}")

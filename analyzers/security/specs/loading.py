"""Reads spec and rule files, and refuses those that are wrong."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

from analyzers.security.specs.schema import OPTION, Rule, Spec
from retrieval.errors import BadInput

_SPECS = Path(__file__).parent
_RULES = _SPECS.parent / "checks"
_Parsed = TypeVar("_Parsed")


def parse_spec(text: str, origin: str = "the spec") -> Spec:
    """Raises `BadInput`, naming `origin` and the entry at fault."""
    spec = _parse(text, origin, Spec)
    known = rules_of([spec])
    for rule in rules_named_in(spec):
        if rule not in known:
            raise BadInput(
                f"{origin} names the unknown rule {rule!r}. "
                f"Use one of {', '.join(sorted(known))}, or define it in a [[rule]] table."
            )
    return spec


def rules_named_in(spec: Spec) -> list[str]:
    """The ids that must be those of rules."""
    named = [sink.rule for sink in spec.sink]
    named += [misuse.rule for misuse in spec.misuse]
    named += [rule.variant_of for rule in spec.rule if rule.variant_of]
    named += [rule for source in spec.source for rule in source.rules]
    for tables in (spec.sanitizer, spec.prefix, spec.validator, spec.part):
        named += [rule for table in tables for rule in table.rules if rule != OPTION]
    return named


@cache
def has_specs(language: str) -> bool:
    return (_SPECS / language).is_dir()


@cache
def shipped_specs(language: str) -> tuple[Spec, ...]:
    files = sorted((_SPECS / language).glob("*.toml"))
    return tuple(parse_spec(file.read_text("utf-8"), f"{language}/{file.name}") for file in files)


def rules_of(specs: Sequence[Spec]) -> dict[str, Rule]:
    """The shipped rules and those that the specs define, by id."""
    own = [rule for spec in specs for rule in spec.rule]
    return {rule.id: rule for rule in (*_shipped_rules(), *own)}


@cache
def _shipped_rules() -> tuple[Rule, ...]:
    files = sorted(_RULES.glob("*.toml"))
    return tuple(_parse(file.read_text("utf-8"), file.name, Rule) for file in files)


def _parse(text: str, origin: str, shape: type[_Parsed]) -> _Parsed:
    try:
        return msgspec.convert(tomllib.loads(text.removeprefix("\ufeff")), shape)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{origin} is not valid TOML: {error}. Correct that line.") from error
    except msgspec.ValidationError as error:
        raise BadInput(f"{origin}: {error}. See the spec format in docs/specs.md.") from error

"""What the analysis accepts as a remedy for a rule, read from its specs."""

import re
from collections.abc import Iterator, Sequence

from analyzers.security.specs.loading import has_specs, rules_of, shipped_specs
from analyzers.security.specs.schema import Sanitizer, Spec, Validator
from retrieval.languages.registry import LANGUAGES

_FAMILIES = {language.name: language.family for language in LANGUAGES}
_NAMES_PER_ENTRY = 4
_MOST_ENTRIES = 24
_LONGEST_PATTERN = 80


def remedy_words(language: str, rule: str, own: Sequence[Spec]) -> set[str]:
    """The last parts of the names of its sanitizers and validators, and of harmless types."""
    specs, rules = _specs(language, own), _with_parent(rule, own)
    names = [name for spec in specs for name in spec.conventions.harmless_types]
    for spec in specs:
        for table in _remedies(spec):
            if not table.rules or rules.intersection(table.rules):
                names += table.names
    return set(map(_last_part, names))


def escaping_words(language: str, rule: str, own: Sequence[Spec]) -> set[str]:
    """As `remedy_words`, but only of the entries that name this rule."""
    rules = _with_parent(rule, own)
    return {
        _last_part(name)
        for spec in _specs(language, own)
        for table in _remedies(spec)
        if rules.intersection(table.rules)
        for name in table.names
    }


def source_words(language: str, own: Sequence[Spec]) -> set[str]:
    specs = _specs(language, own)
    return {_last_part(name) for spec in specs for table in spec.source for name in table.names}


def accepted_idioms(language: str, rule: str, own: Sequence[Spec]) -> list[str]:
    """One line for each, for a model. The repository's own come first."""
    specs, rules = _specs(language, own), _with_parent(rule, own)
    lines = dict.fromkeys(line for spec in specs for line in _idioms(spec, specs, rules))
    return list(lines)[:_MOST_ENTRIES]


def _idioms(spec: Spec, specs: Sequence[Spec], rules: set[str]) -> Iterator[str]:
    for sanitizer in spec.sanitizer:
        if rules.intersection(sanitizer.rules):
            how = _arguments(sanitizer)
            quoted = ", if it is put between quotes" if sanitizer.quoted else ""
            yield f"the result of {_listed(sanitizer.names)}{how}{quoted}"
    for validator in spec.validator:
        if not validator.rules or rules.intersection(validator.rules):
            yield _in_words(validator, specs)
    for part in spec.part:
        if rules.intersection(part.rules):
            yield f"a parsed address whose {_listed(part.names)} is found in a constant list"


def _in_words(validator: Validator, specs: Sequence[Spec]) -> str:
    outcome = "returned" if validator.passes == "returning" else f"gave {validator.passes}"
    line = f"a value for which {_listed(validator.names)} {outcome}"
    if validator.pattern is not None:
        line += ", with a constant, anchored pattern of word characters"
        line += f" and {validator.punctuation!r}" if validator.punctuation else ""
    line += _arguments(validator)
    if validator.normalized:
        operations = (operation for spec in specs for operation in spec.operation)
        names = next((each.names for each in operations if each.does == "normalize"), ())
        line += f", after it was normalised, as by {_listed(names)}"
    return line


def _arguments(table: Sanitizer | Validator) -> str:
    wanted = [
        f"{slot} matches /{each[:_LONGEST_PATTERN]}/"
        if isinstance(each, str)
        else f"{slot} is {_listed(each)}"
        for slot, each in table.when.items()
    ]
    return f", where argument {' and '.join(wanted)}" if wanted else ""


def _remedies(spec: Spec) -> list[Sanitizer | Validator]:
    return [*spec.sanitizer, *spec.validator]


def _listed(names: Sequence[str]) -> str:
    return " or ".join(name.removeprefix("*") for name in names[:_NAMES_PER_ENTRY])


def _specs(language: str, own: Sequence[Spec]) -> list[Spec]:
    languages = (language, _FAMILIES[language])
    shipped = (shipped_specs(each) for each in dict.fromkeys(languages) if has_specs(each))
    return [*(s for s in own if s.language in languages), *(s for each in shipped for s in each)]


def _with_parent(rule: str, own: Sequence[Spec]) -> set[str]:
    known = rules_of(own).get(rule)
    return {rule, known.variant_of} if known and known.variant_of else {rule}


def _last_part(name: str) -> str:
    return re.split(r"[./]", name)[-1]

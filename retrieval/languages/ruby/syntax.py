"""What queries cannot say about Ruby: which names are locals, and what `private` applies to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from retrieval.languages.ruby.inflection import class_name
from retrieval.parsing.facts import (
    CALLED,
    TYPE_KINDS,
    CallFact,
    Definition,
    FileFacts,
    Import,
    Scope,
)

_SECTION = re.compile(rb"\n[ \t]*(private|protected|public)[ \t]*(?:#.*)?\r?(?=\n)")
_ASSOCIATION = re.compile(r"(belongs_to|has_one|has_many|has_and_belongs_to_many)\b")
_CLASS_NAME = re.compile(r"""class_name:\s*["':]+([\w:]+)""")
_LIKE_KEYWORDS = frozenset({"raise", "require", "require_relative", "private", "protected"})


def refine(facts: FileFacts, source: bytes) -> FileFacts:
    definitions = [_normalized(each) for each in facts.definitions]
    return replace(
        facts,
        definitions=tuple(_with_sections(definitions, source)),
        imports=tuple(_required(each, source) for each in facts.imports),
        calls=tuple(_calls(facts)),
    )


def _normalized(definition: Definition) -> Definition:
    if definition.bases:
        bases = (each.lstrip(":").replace("::", ".") for each in definition.bases)
        return replace(definition, bases=tuple(bases))
    if definition.name.startswith("::"):
        name = definition.name.rpartition("::")[2]
        return replace(definition, name=name, qualified=definition.name[2:].replace("::", "."))
    return _from_symbol(definition) if definition.name.startswith(":") else definition


def _from_symbol(definition: Definition) -> Definition:
    """A method that `attr_reader :name`, an association or a scope makes."""
    name = definition.name[1:]
    qualified = definition.qualified.removesuffix(definition.name) + name
    named = replace(definition, name=name, qualified=qualified)
    if association := _ASSOCIATION.match(definition.signature):
        written = _CLASS_NAME.search(definition.signature)
        is_many = association[1].endswith("many")
        model = written[1].split("::") if written else [class_name(name, is_many)]
        # Many records answer to their class's scopes and finders.
        value = tuple(model) if is_many else (*model, CALLED)
    elif definition.signature.startswith("scope"):
        value = (definition.owner.rpartition(".")[2],)
    else:
        value = (f"@{name}",)
    return replace(named, value=value, value_position=definition.span.start)


def _with_sections(definitions: Sequence[Definition], source: bytes) -> Iterator[Definition]:
    """A bare `private` holds for the methods after it. It is sought only between members."""
    states: dict[int, tuple[str, int]] = {}
    for definition in definitions:
        parent = definition.parent
        if parent is None or definitions[parent].kind not in TYPE_KINDS:
            yield definition
            continue
        section, position = states.get(parent, ("public", definitions[parent].span.start))
        if words := _SECTION.findall(source, position, definition.span.start):
            section = words[-1].decode()
        states[parent] = section, definition.span.end
        applies = definition.kind == "method" and not is_singleton(definition)
        yield (
            replace(definition, visibility=section)
            if applies and section != "public"
            else definition
        )


def is_singleton(method: Definition) -> bool:
    return method.signature.startswith(("def self.", "scope"))


def _required(imported: Import, source: bytes) -> Import:
    is_relative = source.startswith(b"require_relative", imported.span.start)
    if is_relative and not imported.module.startswith("."):
        return replace(imported, module=f"./{imported.module}")
    return imported


def _calls(facts: FileFacts) -> Iterator[CallFact]:
    locals_: dict[str, list[Scope]] = defaultdict(list)
    for definition in facts.definitions:
        for parameter in definition.parameters:
            locals_[parameter.name].append((definition.span.start, definition.span.end))
    for binding in facts.bindings:
        locals_[binding.name].append((min(binding.position, binding.scope[1]), binding.scope[1]))
    previous_super = -1
    for call in facts.calls:
        start, name = call.span.start, call.name
        if call.receiver:
            yield call
        elif name == "super":
            # With arguments, the keyword is found a second time within its call.
            if start != previous_super:
                yield _of_overridden(call, facts.definitions)
            previous_super = start
        elif name in locals_ and call.span.end - start == len(name):
            if not any(first <= start < last for first, last in locals_[name]):
                yield call
        elif name not in _LIKE_KEYWORDS:
            yield call


def _of_overridden(call: CallFact, definitions: Sequence[Definition]) -> CallFact:
    """`super` calls the method of the same name as the one that it is in."""
    for definition in reversed(definitions):
        if definition.kind in ("method", "constructor") and definition.span.contains(call.span):
            return replace(call, name=definition.name, receiver=("super",))
    return call

"""What queries cannot say about Rust: `use` trees, module files and calls within macros."""

import re
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from msgspec.structs import replace

from retrieval.languages.rust.macro_calls import calls_within
from retrieval.languages.rust.use_trees import uses_in
from retrieval.parsing.facts import CALLED, CallFact, Definition, FileFacts, Import

if TYPE_CHECKING:
    from tree_sitter import Node

MODULE_FILE = "./"
"""Starts the module of the import that stands for `mod name;`."""

_TYPE_WRAPPERS = {
    "generic_type": "type",
    "reference_type": "type",
    "pointer_type": "type",
    "dynamic_type": "trait",
    "scoped_type_identifier": "name",
}
_MACRO = re.compile(rb"[\w:]+!")
_PATH_ATTRIBUTE = re.compile(rb'#\[path\s*=\s*"([^"]+)"\]\s*(?:#\[[^\]]*\]\s*)*\Z')
_ATTRIBUTE_BYTES = 300
_PUBLIC = re.compile(r"\bpub\b(\s*\()?")


def visibility(_name: str, lead: str) -> str:
    found = _PUBLIC.search(lead)
    return "private" if found is None else "package" if found[1] else "public"


def read_name(kind: str, node: "Node") -> "tuple[str, Node] | None":
    """The type's own name in `impl Trait for &a::Type<T>`."""
    while kind == "extension" and node.type in _TYPE_WRAPPERS:
        inner = node.child_by_field_name(_TYPE_WRAPPERS[node.type])
        if inner is None:
            break
        node = inner
    return kind, node


def refine(facts: FileFacts, source: bytes) -> FileFacts:
    modules = [each for each in facts.definitions if each.kind == "namespace"]
    imports = (
        _scoped(each, modules) for written in facts.imports for each in _imports(written, source)
    )
    calls = [*facts.calls, *_calls_in_macros(facts.calls, source)]
    return replace(
        facts,
        definitions=tuple(_with_visibility(each, facts.definitions) for each in facts.definitions),
        imports=tuple(imports),
        calls=tuple(sorted(calls, key=attrgetter("span.start"))),
    )


def _with_visibility(definition: Definition, definitions: Sequence[Definition]) -> Definition:
    """The members of a trait, of its implementations and of an enum have no `pub` of their own."""
    if definition.parent is None or definition.scope or definition.visibility != "private":
        return definition
    parent = definitions[definition.parent]
    is_open = parent.kind in ("interface", "enum") or bool(parent.bases)
    return replace(definition, visibility="public") if is_open else definition


def _imports(written: Import, source: bytes) -> Iterator[Import]:
    start, end = written.span.start, written.span.end
    if written.name == "mod":
        attribute = _PATH_ATTRIBUTE.search(source, max(0, start - _ATTRIBUTE_BYTES), start)
        file = attribute[1].decode(errors="replace") if attribute else written.module
        yield replace(written, module=MODULE_FILE + file.removeprefix("r#"), name=None)
    elif written.alias:
        yield written
    else:
        for path, alias in uses_in(source[start:end].decode(errors="replace")):
            if len(path) == 1:
                yield replace(written, module=path[0], alias=alias or path[0])
            else:
                yield replace(written, module="::".join(path[:-1]), name=path[-1], alias=alias)


def _scoped(imported: Import, modules: Sequence[Definition]) -> Import:
    """What an inline module imports holds only within it."""
    if imported.scope is None:
        for module in reversed(modules):
            if module.span.contains(imported.span):
                return replace(imported, scope=(module.span.start, module.span.end))
    return imported


def _calls_in_macros(calls: Sequence[CallFact], source: bytes) -> Iterator[CallFact]:
    for call in calls:
        # A method that is called on a macro's result starts where the macro does.
        if CALLED not in call.receiver and _MACRO.match(source, call.span.start):
            yield from calls_within(call.span, source)

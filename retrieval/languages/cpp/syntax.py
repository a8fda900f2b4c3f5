"""What queries cannot say about C++: constructors, access, factories and misleading macros."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from retrieval.languages.c import syntax as c_syntax
from retrieval.parsing.facts import CALLED, TYPE_KINDS, Binding, CallFact, Definition, FileFacts

if TYPE_CHECKING:
    from tree_sitter import Node

ONLY_IN_CPP = re.compile(
    rb"\n[ \t]*(?:namespace[ \w:]*\s*\{|template ?<|using namespace |(?:public|private|protected):"
    rb"|class \w[\w ]*\s*(?:\{|:[^;]|;)|#include <(?:string|vector|memory|map|c[a-z]{4,6})>)"
    rb"|\A(?:namespace |class |template ?<)"
)
FACTORIES = frozenset({"make_unique", "make_shared", "MakeRefCounted", "MakeGarbageCollected"})
"""Function templates that construct their first type argument."""

_CLASS_ANNOTATION = re.compile(
    rb"((?:class|struct) )([A-Z][A-Z\d_]{2,60}(?:\(\w*\))?)(?= (?!final\b)\w+\s*(?:final|:[^:]|\{))"
)
_MEMBER_ANNOTATION = re.compile(
    rb"Q_(?:OBJECT|GADGET|INVOKABLE)\b|Q_SLOTS(?=:)|slots(?=:\s)|GUARDED_BY\(\w+\)"
)
_ACCESS = re.compile(rb"(public|protected|private)\s*:(?!:)")
_TYPE_ARGUMENT = re.compile(rb"[\w:]+<\s*(?:const )?([\w:]+)")
_GIVES_ITS_ARGUMENT = re.compile(rb"=\s*(?:\w+::)?(?:\w+_cast|make_\w+|Make[A-Z]\w+)<([\w: ]+)")
_SPECIALIZED = re.compile(r" (\w+)<[^()<]*::[^()]*>:: ?(\w+)\(")
_ASSIGNED_BYTES = 200


def blank_annotations(source: bytes) -> bytes:
    """Also blanks the macros of `class MY_EXPORT Store { Q_OBJECT`."""
    source = _CLASS_ANNOTATION.sub(lambda found: found[1] + b" " * len(found[2]), source)
    if b"Q_" in source or b"GUARDED_BY" in source:
        source = _MEMBER_ANNOTATION.sub(lambda found: b" " * len(found[0]), source)
    return c_syntax.blank_annotations(source)


def read_declarator(kind: str, node: "Node") -> "tuple[str, Node] | None":
    if node.type == "operator_cast":
        return kind, node.child_by_field_name("type") or node
    found = c_syntax.read_declarator(kind, node)
    if found is not None and found[1].type in ("template_type", "template_function"):
        return found[0], found[1].child_by_field_name("name") or found[1]
    return found


def refine(facts: FileFacts, source: bytes) -> FileFacts:
    definitions = [_with_role(each, facts.definitions) for each in facts.definitions]
    return replace(
        facts,
        definitions=tuple(_with_access(definitions, source)),
        calls=tuple(_constructing(each, source) for each in facts.calls),
        bindings=tuple(_with_deduced_type(each, source) for each in facts.bindings),
    )


def _with_role(definition: Definition, definitions: Sequence[Definition]) -> Definition:
    if definition.bases:
        return replace(definition, bases=tuple(b.replace("::", ".") for b in definition.bases))
    around = "" if definition.parent is None else definitions[definition.parent].qualified
    if definition.owner != around:
        definition = _with_written_owner(definition, around)
    has_no_result = definition.type is None and definition.kind in (
        "function",
        "method",
        "prototype",
    )
    if has_no_result and definition.owner.rpartition(".")[2] == definition.name:
        return replace(definition, kind="constructor")
    if definition.kind == "function" and definition.owner != around:
        return replace(definition, kind="method")
    return definition


def _with_written_owner(definition: Definition, around: str) -> Definition:
    """A line may break after `::`, and the owner's type arguments may be qualified themselves."""
    name, qualified = definition.name.strip(), definition.qualified.replace(". ", ".")
    special = _SPECIALIZED.search(definition.signature)
    if special and special[2] == name:
        qualified = ".".join(filter(None, (around, special[1], name)))
    return replace(definition, name=name, qualified=qualified)


def _with_access(definitions: Sequence[Definition], source: bytes) -> Iterator[Definition]:
    """A label holds for the members after it. Labels are sought only between members."""
    states: dict[int, tuple[str, int]] = {}
    for definition in definitions:
        parent = definition.parent
        if parent is None or definition.scope or definitions[parent].kind not in TYPE_KINDS:
            yield definition
            continue
        owner = definitions[parent]
        default = "private" if owner.signature.startswith("class") else "public"
        access, position = states.get(parent, (default, owner.span.start))
        if labels := _ACCESS.findall(source, position, definition.span.start):
            access = labels[-1].decode()
        states[parent] = access, definition.span.end
        yield replace(definition, visibility=access)


def _constructing(call: CallFact, source: bytes) -> CallFact:
    """`make_unique<Store>(path)` runs the constructor of `Store`."""
    if call.name in FACTORIES and (made := _TYPE_ARGUMENT.match(source, call.span.start)):
        *scope, name = made[1].decode().lstrip(":").split("::")
        return replace(call, name=name, receiver=tuple(scope), constructs=True)
    return call


def _with_deduced_type(binding: Binding, source: bytes) -> Binding:
    """`auto store = make_unique<Store>()`, or a cast to it."""
    if binding.type != "auto" or binding.value[-1:] != (CALLED,) or binding.value.count(CALLED) > 1:
        return binding
    start = source.rfind(b"auto", max(0, binding.position - _ASSIGNED_BYTES), binding.position)
    found = _GIVES_ITS_ARGUMENT.search(source, start, binding.position) if start >= 0 else None
    return replace(binding, type=found[1].decode()) if found else binding

"""Rust's modules, types, `impl` blocks, functions and closures."""

import re

from tree_sitter import Node

from retrieval.languages.rust.lowering.patterns import bind
from retrieval.languages.rust.lowering.walker import EXTRACTORS, SCALARS, RustWalker, type_arguments
from retrieval.parsing.form import Field
from retrieval.parsing.lowering import jumps
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import children, children_and_errors, field
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.scopes import Scope
from retrieval.parsing.lowering.shapes import Shape
from retrieval.parsing.lowering.walker import ANONYMOUS

rules = Rules[RustWalker]()
rules.sequences |= {"source_file", "declaration_list"}
rules.ignored |= {
    "associated_type", "attribute_item", "empty_statement", "extern_crate_declaration",
    "foreign_mod_item", "function_signature_item", "inner_attribute_item", "label",
    "macro_definition", "shebang", "type_arguments", "type_item", "union_item", "use_declaration",
}  # fmt: skip

_TYPES = ("struct_item", "enum_item")
_ATTRIBUTE = re.compile(r"#\[\s*([\w:]+)")
_WORD = re.compile(r"\w+")
_TEXT_TYPES = re.compile(r"\b(?!(?:[iuf](?:\d+|size)|bool|Uuid|uuid)\b)\w+")


@rules.statement("source_file", "declaration_list")
def _items(walker: RustWalker, node: Node) -> None:
    """Items may be used before they are written, so the types come first."""
    for item in sorted(children_and_errors(node), key=lambda each: each.type not in _TYPES):
        walker.statement(item)


def _holder(walker: RustWalker, node: Node, name: str) -> str:
    """The object whose fields are what a type or a module holds."""
    holder = walker.code.operator(node, "object")
    if walker.scope.holder:
        walker.code.store(node, walker.scope.holder, Field(name), holder)
        walker.holders.add(walker.qualified(name))
    return holder


@rules.statement("mod_item")
def _module(walker: RustWalker, node: Node) -> None:
    name, body = walker.text(field(node, "name")), node.child_by_field_name("body")
    if body:
        with walker.block_scope(name, _holder(walker, node, name)):
            walker.statement(body)


@rules.statement("struct_item")
def _struct(walker: RustWalker, node: Node) -> None:
    name, body = walker.text(field(node, "name")), node.child_by_field_name("body")
    record = Shape("record")
    for member in children(body) if body else ():
        if member.type == "field_declaration":
            record.fields[walker.text(field(member, "name"))] = walker.shape(field(member, "type"))
    walker.define(name, record)
    if any(re.search(r"\bCopy\b", each) for each in _attributes(walker, node)):
        walker.copied_types.add(name)
    _holder(walker, node, name)


@rules.statement("enum_item")
def _enum(walker: RustWalker, node: Node) -> None:
    """A variant with no data is its own name."""
    code, name = walker.code, walker.text(field(node, "name"))
    holder = _holder(walker, node, name)
    for variant in children(field(node, "body")):
        if variant.type == "enum_variant" and variant.child_by_field_name("body") is None:
            own = walker.text(field(variant, "name"))
            code.store(variant, holder, Field(own), code.constant(variant, f"{name}::{own}"))


@rules.statement("const_item", "static_item")
def _constant(walker: RustWalker, node: Node) -> None:
    if given := node.child_by_field_name("value"):
        value, shape = walker.value(given), walker.shape(field(node, "type"))
        walker.variable(node, walker.text(field(node, "name")), value, shape)


@rules.statement("impl_item", "trait_item")
def _implementation(walker: RustWalker, node: Node) -> None:
    written = node.child_by_field_name("name") or field(node, "type")
    while inner := written.child_by_field_name("type") or written.child_by_field_name("trait"):
        written = inner
    parts, holder = walker.path(written), walker.scope.holder
    if holder and walker.qualified(parts[-1]) in walker.holders:
        holder = walker.code.load(node, holder, Field(parts[-1]))
    else:
        holder = walker.code.operator(node, "object")
    outer, walker.own_type = walker.own_type, ".".join(parts)
    try:
        with walker.block_scope(parts[-1], holder):
            walker.run(node.child_by_field_name("body"))
    finally:
        walker.own_type = outer


@rules.statement("function_item")
def _function(walker: RustWalker, node: Node) -> None:
    name, body, around = walker.text(field(node, "name")), field(node, "body"), walker.scope
    names = (_ATTRIBUTE.match(each) for each in _attributes(walker, node))
    # A function sees no locals of the function that it is written in.
    apart = Scope(walker.function, walker.file_scope, around.prefix)
    with walker.within(apart), walker.new_function(node, name) as reference:
        walker.function.annotations = tuple(each[1].replace("::", ".") for each in names if each)
        walker.function.result_type = walker.shape(
            node.child_by_field_name("return_type")
        ).type_name
        _body(walker, field(node, "parameters"), body)
    if around.holder:
        walker.code.write(
            node, Member(around.holder, Field(name)), walker.code.constant(node, reference)
        )


@rules.value("closure_expression")
def _closure(walker: RustWalker, node: Node) -> str:
    with walker.new_function(node, ANONYMOUS) as reference:
        _body(walker, field(node, "parameters"), field(node, "body"))
    return walker.code.constant(node, reference)


@rules.value("async_block")
def _async(walker: RustWalker, node: Node) -> str:
    """`return` and `?` leave only the block, so it is a closure that is called at once."""
    with walker.new_function(node, ANONYMOUS) as reference:
        jumps.return_(walker, node, walker.value(children(node)[-1]))
    return walker.code.call(node, walker.code.constant(node, reference), [])


def _body(walker: RustWalker, parameters: Node, body: Node) -> None:
    outer, walker.loop_results = walker.loop_results, []
    try:
        for node in parameters.children:
            if (node.is_named or node.type == "_") and not node.is_extra:
                _parameter(walker, node)
        jumps.return_(walker, body, walker.owned(body))
    finally:
        walker.loop_results = outer


def _parameter(walker: RustWalker, node: Node) -> None:
    if node.type == "attribute_item":
        return
    pattern, written = node.child_by_field_name("pattern") or node, node.child_by_field_name("type")
    if pattern.type in ("self_parameter", "self"):
        receiver = walker.parameter(node, "self", kind="receiver")
        walker.shaped(receiver, Shape("pointer", element=walker.named(walker.own_type or "Self")))
        return
    names = _WORD.findall(walker.text(pattern))
    name = walker.text(pattern) if pattern.type == "identifier" else names[-1] if names else "_"
    variable = walker.parameter(node, name, annotations=_markers(walker, written))
    walker.shaped(variable, walker.shape(written))
    if pattern.type != "identifier":
        bind(walker, variable, pattern)
        _with_numbers(walker, pattern, written)
    elif written and walker.text(written) == "&mut String":
        kept = walker.borrowed_texts[walker.function.position, variable] = walker.code.temporary()
        walker.code.assign(node, kept, variable)


def _with_numbers(walker: RustWalker, pattern: Node, written: Node | None) -> None:
    """In `Path((id, name)): Path<(u32, String)>`, `id` is a number."""
    types, inner = type_arguments(written) if written else [], children(pattern)
    if not types or not inner or (types[0].type, inner[-1].type) != ("tuple_type", "tuple_pattern"):
        return
    for name, part in zip(inner[-1].children, types[0].children, strict=False):
        shape = walker.shape(part)
        if name.type == "identifier" and (shape.kind in SCALARS or shape.name):
            place = walker.lookup(walker.text(name))
            walker.code.write(name, place, walker.convert(name, walker.read(name, place), shape))


def _markers(walker: RustWalker, written: Node | None) -> tuple[str, ...]:
    """A framework knows what to pass by the parameter's type. Numbers carry no attack."""
    while written and walker.path(written)[-1] == "Option" and type_arguments(written):
        written = type_arguments(written)[0]
    if written is None or written.type not in (
        "generic_type",
        "type_identifier",
        "scoped_type_identifier",
    ):
        return ()
    parts, arguments = walker.path(written), type_arguments(written)
    if parts[-1] in EXTRACTORS and arguments and not _TEXT_TYPES.search(walker.text(arguments[0])):
        return ()
    return (".".join(parts),)


def _attributes(walker: RustWalker, item: Node) -> list[str]:
    found = []
    before = item.prev_named_sibling
    while before and (before.type == "attribute_item" or before.is_extra):
        if not before.is_extra:
            found.append(walker.text(before))
        before = before.prev_named_sibling
    return found[::-1]

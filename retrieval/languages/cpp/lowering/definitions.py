"""C++'s namespaces, classes, functions and lambdas."""

from collections.abc import Iterator
from contextlib import nullcontext

from tree_sitter import Node

from retrieval.languages.c.lowering import RULES as C_RULES
from retrieval.languages.cpp.lowering.values import arguments_of, initialized
from retrieval.languages.cpp.lowering.walker import THIS, ClassInfo, CppWalker
from retrieval.parsing.form import GLOBALS, Field
from retrieval.parsing.lowering import containers, control
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import child_of_type, children, field, fields
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.shapes import Shape
from retrieval.parsing.lowering.walker import ANONYMOUS

rules = Rules[CppWalker]()
rules.sequences |= {"template_declaration", "field_declaration_list", "friend_declaration"}
rules.ignored |= {
    "access_specifier", "concept_definition", "decltype", "namespace_alias_definition",
    "placeholder_type_specifier", "requires_clause", "requires_expression",
    "static_assert_declaration", "template_argument_list", "template_instantiation",
    "template_parameter_list", "using_declaration",
}  # fmt: skip

CLASSES = ("class_specifier", "struct_specifier", "union_specifier")
_MEMBERS = ("field_declaration", "declaration", "function_definition")
_BASES = ("type_identifier", "qualified_identifier", "template_type")


@rules.statement("namespace_definition")
def _namespace(walker: CppWalker, node: Node) -> None:
    name = node.child_by_field_name("name")
    if name is None:
        walker.statement(field(node, "body"))
        return
    with walker.block_scope(".".join(map(str.strip, walker.text(name).split("::"))), GLOBALS):
        walker.statement(field(node, "body"))


@rules.statement("alias_declaration")
def _alias(walker: CppWalker, node: Node) -> None:
    walker.define(walker.text(field(node, "name")), walker.shape(field(node, "type")))


@rules.statement(*CLASSES)
def _class(walker: CppWalker, node: Node) -> None:
    written, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if written is None or body is None:
        walker.shape(node)
        return
    code, parts = walker.code, walker.path(written)
    name, clause = parts[-1], child_of_type(node, "base_class_clause")
    bases = [each for each in (children(clause) if clause else ()) if each.type in _BASES]
    _describe(walker, name, [walker.path(base)[-1] for base in bases], body)
    if node.type != "class_specifier":
        walker.shape(node)
    holder = code.operator(node, "object")
    if bases:
        values = [code.read(b, walker.global_place(b, walker.path(b))) for b in bases]
        code.inherit(node, holder, values)
    outer, walker.owner = walker.owner, name
    try:
        with walker.block_scope(".".join(parts), holder):
            walker.statement(body)
    finally:
        walker.owner = outer
    code.store(node, walker.scope.holder or GLOBALS, Field(name), holder)


def _describe(walker: CppWalker, name: str, bases: list[str], body: Node) -> None:
    """Methods may use the members that are declared below them."""
    info, record = ClassInfo(bases=bases), Shape("record")
    for base in bases:
        if inherited := walker.classes.get(base):
            info.members |= inherited.members
            info.has_constructor |= inherited.has_constructor
            record.fields.update(walker.named(base).fields)
    for member in _members(body):
        base_shape = walker.shape(member.child_by_field_name("type"))
        for declarator in fields(member, "declarator"):
            declared = walker.declared(declarator, base_shape)
            member_name = walker.text(declared.name) if declared.name else name
            if member_name == name:
                info.has_constructor = True
            elif not _is_static(walker, member):
                info.members.add(member_name)
                if not declared.parameters:
                    record.fields[member_name] = declared.shape
                    if default := member.child_by_field_name("default_value"):
                        info.defaults[member_name] = default
    walker.classes[name] = info
    walker.define(name, record)


def _members(body: Node) -> Iterator[Node]:
    waiting = children(body)[::-1]
    while waiting:
        node = waiting.pop()
        if node.type in _MEMBERS:
            yield node
        elif node.type.startswith(("preproc_", "template_declaration")):
            waiting.extend(reversed(children(node)))


def _is_static(walker: CppWalker, node: Node) -> bool:
    specifiers = (each for each in node.children if each.type == "storage_class_specifier")
    return "static" in map(walker.text, specifiers)


@rules.statement("field_declaration")
def _field(walker: CppWalker, node: Node) -> None:
    written, given = field(node, "type"), node.child_by_field_name("default_value")
    if written.type in (*CLASSES, "enum_specifier"):
        walker.statement(written)
    declared = walker.declared(node.child_by_field_name("declarator"), Shape())
    if given and declared.name and _is_static(walker, node):
        value = initialized(walker, node, walker.shape(written), given)
        walker.code.write(node, walker.declare(walker.text(declared.name)), value)


@rules.statement("function_definition")
def _function(walker: CppWalker, node: Node) -> None:
    scope = walker.scope
    while scope.outer and not scope.holder:
        scope = scope.outer
    has_parameters = walker.declared(field(node, "declarator"), Shape()).parameters is not None
    is_else = walker.source.startswith(b"else", node.start_byte)
    if scope is not walker.scope and (is_else or not has_parameters):
        # What C knows: a macro with a block, or an `else` that is cut off from its `if`.
        C_RULES.statement["function_definition"](walker, node)
        return
    # Functions do not nest, so this one follows a closing brace that an `#if` has hidden.
    with walker.within(
        walker.file_scope if scope.holder != GLOBALS and scope is not walker.scope else scope
    ):
        _define(walker, node)


def _define(walker: CppWalker, node: Node) -> None:
    body = node.child_by_field_name("body") or child_of_type(node, "try_statement")
    result = node.child_by_field_name("type")
    declared = walker.declared(field(node, "declarator"), walker.shape(result))
    if body is None:
        return
    named_by = declared.name if declared.parameters or result is None else result
    parts = walker.path(named_by) if named_by else [""]
    in_class = walker.scope.holder not in (None, GLOBALS)
    owner = parts[-2] if len(parts) > 1 else walker.owner if in_class else None
    outer, walker.owner = walker.owner, owner
    try:
        with walker.new_function(node, ".".join(parts)) as reference:
            walker.function.result_type = declared.shape.type_name
            if owner and not _is_static(walker, node):
                this = walker.parameter(node, THIS, kind="receiver")
                walker.shaped(this, Shape("pointer", element=walker.named(owner)))
            _parameters(walker, declared.parameters)
            if owner == parts[-1]:
                _construct(walker, node, parts[-1])
            _body(walker, body)
    finally:
        walker.owner = outer
    if len(parts) == 1 or owner in walker.classes:
        place = walker.global_place(node, parts) if parts[1:] else walker.declare(parts[0])
        walker.code.write(node, place, walker.code.constant(node, reference))


def _body(walker: CppWalker, body: Node) -> None:
    yields = walker.source.find(b"co_yield ", body.start_byte, body.end_byte) >= 0
    with containers.generator(walker, body) if yields else nullcontext():
        walker.statement(body)


def _construct(walker: CppWalker, node: Node, owner: str) -> None:
    """What runs before a constructor's body."""
    walker.function.is_constructor = True
    code, this, info = walker.code, walker.value_of_this(node), walker.classes.get(owner)
    for name, default in info.defaults.items() if info else ():
        place = Member(this, Field(name))
        code.write(default, place, initialized(walker, default, walker.shape_of(place), default))
    listed = child_of_type(node, "field_initializer_list")
    for each in children(listed) if listed else ():
        if len(written := children(each)) < 2:
            continue
        parts, given = walker.path(written[0]), written[-1]
        place = Member(this, Field(parts[-1]))
        if parts[-1] in (info.bases if info else ()) or not _is_field(info, parts):
            base = Member(code.cast(each, this, ".".join(parts)), place.key)
            walker.call(each, base, arguments_of(walker, given))
        else:
            code.write(each, place, initialized(walker, each, walker.shape_of(place), given))


def _is_field(info: ClassInfo | None, parts: list[str]) -> bool:
    return len(parts) == 1 and (parts[0] in info.members if info else not parts[0][:1].isupper())


@rules.value("lambda_expression")
def _lambda(walker: CppWalker, node: Node) -> str:
    """What is captured by value is shared all the same."""
    code, declarator = walker.code, node.child_by_field_name("declarator")
    with walker.block_scope():
        for capture in children(field(node, "captures")):
            if capture.type == "lambda_capture_initializer":
                value = walker.value(field(capture, "right"))
                name = walker.text(field(capture, "left"))
                code.write(capture, walker.declare_shaped(name, walker.shape_of(value)), value)
        with walker.new_function(node, ANONYMOUS) as reference:
            _parameters(
                walker, declarator.child_by_field_name("parameters") if declarator else None
            )
            _body(walker, field(node, "body"))
    return code.constant(node, reference)


def _parameters(walker: CppWalker, listed: Node | None) -> None:
    for node in listed.children if listed else ():
        if node.type in ("...", "variadic_parameter_declaration"):
            name = walker.text(node).rpartition("...")[2].strip()
            walker.parameter(node, name or "...", kind="rest")
        elif node.type.endswith("parameter_declaration") and walker.text(node) != "void":
            _parameter(walker, node)


def _parameter(walker: CppWalker, node: Node) -> None:
    code, declarator = walker.code, node.child_by_field_name("declarator")
    declared = walker.declared(declarator, walker.shape(node.child_by_field_name("type")))
    shape = Shape("pointer") if declared.parameters else declared.shape
    if shape.kind == "array":
        shape = Shape("pointer", element=shape.element)
    name = walker.text(declared.name) if declared.name else "_"
    variable = walker.shaped(walker.parameter(node, name), shape)
    if default := node.child_by_field_name("default_value"):
        control.default_argument(walker, node, variable, default)
    if shape.kind == "record":
        code.assign(node, variable, walker.copied(node, variable))
    is_reference = declarator is not None and declarator.type == "reference_declarator"
    if is_reference and shape.kind != "integer" and not walker.text(node).startswith("const"):
        kept = walker.references[walker.function.position, variable] = code.temporary()
        code.assign(node, kept, variable)

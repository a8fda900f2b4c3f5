"""Java's types with their fields, methods and constructors, and the making of instances."""

from tree_sitter import Node

from retrieval.languages.java.lowering import calls, expressions, functions, members
from retrieval.languages.java.lowering.members import Class, has_modifier, members_of, name_of
from retrieval.languages.java.lowering.walker import OUTER, JavaWalker
from retrieval.parsing.form import GLOBALS, Field
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import child_of_type, children, field, fields
from retrieval.parsing.lowering.rules import Rules

rules = Rules[JavaWalker]()
# A constructor's call of another is lowered with the initializers, not with its body.
rules.ignored |= {"explicit_constructor_invocation", "annotation_type_element_declaration"}

_SET_IN_ORDER = (*members.FIELDS, "static_initializer", "enum_constant")


@rules.statement(*members.TYPES)
def _type(walker: JavaWalker, node: Node) -> None:
    """The type is a record of its static members, known by its simple name and to its outer."""
    code, described = walker.code, walker.described(node)
    walker.note_type_parameters(node)
    holder = code.operator(node, "object")
    if bases := [base for base in described.bases if base in walker.classes]:
        parents = [code.read(node, walker.named(node, base)) for base in bases]
        code.inherit(node, holder, parents)
    code.store(node, GLOBALS, Field(described.name), holder)
    if walker.scope.holder and walker.scope.holder != GLOBALS:
        code.store(node, walker.scope.holder, Field(described.name), holder)
    with walker.inside(described), walker.block_scope(described.name, holder):
        walker.scope.places[described.holder] = holder
        if described.outer:
            _note_type(walker, node, Member(holder, OUTER), described.outer.name)
        for component in members.components_of(node):
            _component(walker, component, holder)
        if not described.has_constructor and _sets_up_instances(node, described):
            _constructor(walker, node, node, holder)
        for member in sorted(members_of(described.body), key=lambda e: e.type in _SET_IN_ORDER):
            _member(walker, node, member, holder)


@rules.statement("method_declaration")
def _method_outside_classes(walker: JavaWalker, node: Node) -> None:
    value = functions.method(walker, node, None)
    walker.code.store(node, GLOBALS, Field(name_of(node)), value)


def _member(walker: JavaWalker, owner: Node, node: Node, holder: str) -> None:
    code, described = walker.code, walker.open_classes[-1]
    if node.type in members.CONSTRUCTORS:
        _constructor(walker, owner, node, holder)
    elif node.type == "method_declaration":
        if node.child_by_field_name("body"):
            receiver = None if has_modifier(node, "static") else described
            code.store(node, holder, Field(name_of(node)), functions.method(walker, node, receiver))
    elif node.type in members.FIELDS:
        for declarator in fields(node, "declarator"):
            _class_field(walker, node, declarator, holder)
    elif node.type == "enum_constant":
        made = _instance(walker, node, described.name, node.child_by_field_name("body"))
        code.store(node, holder, described.key(name_of(node)), made)
    elif node.type != "block":
        walker.statement(node)


def _class_field(walker: JavaWalker, declaration: Node, declarator: Node, holder: str) -> None:
    """A static field's first value. Where the index cannot tell a field's type, the class does."""
    name, value = name_of(declarator), declarator.child_by_field_name("value")
    key, is_shared = walker.open_classes[-1].key(name), members.is_shared(declaration, declarator)
    if is_shared and value and value.type != "null_literal":
        _set_field(walker, declaration, declarator, holder)
    elif is_shared or key.name != name:
        type_name = walker.declared_type(declaration, declarator)
        # A string that a static block sets is a constant only if nothing else is stored there.
        if type_name != "String":
            _note_type(walker, declarator, Member(holder, key), type_name)


def _note_type(walker: JavaWalker, node: Node, place: Member, type_name: str | None) -> None:
    code = walker.code
    code.write(node, place, code.cast(node, code.unknown(node), type_name))


def _set_field(walker: JavaWalker, declaration: Node, declarator: Node, holder: str) -> None:
    """The value passes through a variable, which gives it the declared type."""
    code, name = walker.code, name_of(declarator)
    if value := declarator.child_by_field_name("value"):
        variable = walker.function.new_variable(name)
        code.typed(variable, walker.declared_type(declaration, declarator))
        code.assign(declarator, variable, walker.value(value))
        code.store(declarator, holder, walker.open_classes[-1].key(name), variable)


def _component(walker: JavaWalker, node: Node, holder: str) -> None:
    """A record's field, and the method that reads it. One that is written out replaces it."""
    described, name = walker.open_classes[-1], name_of(members.declarator_of(node))
    type_name = walker.declared_type(node, node)
    _note_type(walker, node, Member(holder, described.key(name)), type_name)
    with functions.opened(walker, node, name, described) as reference:
        walker.function.result_type = type_name
        walker.code.leave(node, walker.code.load(node, walker.this(node), described.key(name)))
    walker.code.store(node, holder, Field(name), walker.code.constant(node, reference))


def _sets_up_instances(node: Node, described: Class) -> bool:
    return bool(members.components_of(node)) or any(
        member.type == "block" or _instance_initializers(member)
        for member in members_of(described.body)
    )


def _instance_initializers(member: Node) -> list[Node]:
    return [
        declarator
        for declarator in (fields(member, "declarator") if member.type in members.FIELDS else ())
        if declarator.child_by_field_name("value") and not members.is_shared(member, declarator)
    ]


def _constructor(walker: JavaWalker, owner: Node, node: Node, holder: str) -> None:
    """Where `node` is the type itself, this is the constructor that Java supplies."""
    described = walker.open_classes[-1]
    body = None if node == owner else node.child_by_field_name("body")
    takes_components = node.type != "constructor_declaration"
    walker.note_type_parameters(node)
    with functions.opened(walker, node, described.name, described) as reference:
        walker.function.is_constructor = True
        walker.function.annotations = functions.annotations(node) if body else ()
        functions.declare_parameters(walker, owner if takes_components else node)
        chained = child_of_type(body, "explicit_constructor_invocation") if body else None
        _start_instance(walker, node, chained)
        walker.run(body)
        for component in members.components_of(owner) if takes_components else ():
            name = name_of(members.declarator_of(component))
            value = walker.read(component, walker.lookup(name))
            walker.code.store(component, walker.this(component), described.key(name), value)
    walker.code.store(node, holder, Field(described.name), walker.code.constant(node, reference))


def _start_instance(walker: JavaWalker, node: Node, chained: Node | None) -> None:
    """Runs another constructor of the class, or else the parent's and then the initializers."""
    described, this = walker.open_classes[-1], walker.this(node)
    target = chained.child_by_field_name("constructor") if chained else None
    if chained and target and target.type == "this":
        calls.call(walker, chained, Member(this, Field(described.name)))
        return
    name = (described.parent or "Object").rpartition(".")[2]
    if chained:
        calls.call(walker, chained, Member(expressions.parent_object(walker, chained), Field(name)))
    elif name in walker.classes and walker.classes[name].has_constructor:
        at = node.child_by_field_name("name") or node
        walker.code.call(at, Member(expressions.parent_object(walker, at), Field(name)), [])
    for member in members_of(described.body):
        if member.type == "block":
            walker.statement(member)
        for declarator in _instance_initializers(member):
            _set_field(walker, member, declarator, this)


@rules.value("object_creation_expression")
def _new(walker: JavaWalker, node: Node) -> str:
    name, code = members.dotted_name(field(node, "type")), walker.code
    outer = walker.value(node.children[0]) if node.children[0].is_named else None
    made = _instance(walker, node, name, child_of_type(node, "class_body"))
    described = walker.classes.get(name.rpartition(".")[2])
    if outer is None and described and described.outer and described.outer in walker.open_classes:
        outer = walker.instance(node, described.outer)
    if outer is not None:
        code.store(node, made, OUTER, outer)
    return made


def _instance(walker: JavaWalker, node: Node, type_name: str, body: Node | None) -> str:
    made = calls.call(walker, node, walker.named(node, type_name))
    if body is None:
        return made
    described = members.describe_body("", body)
    described.parent = type_name
    with walker.inside(described), walker.block_scope(name_of(node)):
        this = walker.scope.places[described.receiver] = walker.function.new_variable("this")
        walker.code.assign(node, this, made)
        # Initializers may call the methods, so those are there first.
        parts = sorted(members_of(body), key=lambda each: each.type != "method_declaration")
        values = [_anonymous_member(walker, each, this) for each in parts]
    arguments = node.child_by_field_name("arguments")
    stands_for_lambda = len(values) == 1 and arguments is not None and not children(arguments)
    return (stands_for_lambda and values[0]) or made


def _anonymous_member(walker: JavaWalker, node: Node, this: str) -> str | None:
    """A method is a closure that the instance holds, and is given back."""
    if node.type == "method_declaration":
        value = functions.method(walker, node, None)
        walker.code.store(node, this, Field(name_of(node)), value)
        return value
    if node.type in members.FIELDS:
        for declarator in fields(node, "declarator"):
            _set_field(walker, node, declarator, this)
    else:
        walker.statement(node)
    return None

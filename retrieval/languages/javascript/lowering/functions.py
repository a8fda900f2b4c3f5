"""JavaScript's functions, their parameters, and those that are called with `new`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from tree_sitter import Node

from retrieval.languages.javascript.lowering import bindings
from retrieval.languages.javascript.lowering.walker import THIS, Context, Prototype, ScriptWalker
from retrieval.parsing.form import Field, FunctionReference
from retrieval.parsing.lowering import containers, control, jumps
from retrieval.parsing.lowering.builder import Label
from retrieval.parsing.lowering.nodes import (
    child_of_type,
    children,
    field,
    fields,
    first_child,
)
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.scopes import Epilogue
from retrieval.parsing.lowering.walker import ANONYMOUS, Action, ParameterKind

rules = Rules[ScriptWalker]()

_TYPED_PARAMETERS = ("required_parameter", "optional_parameter")
_PROPERTY_MARKS = ("accessibility_modifier", "readonly", "override_modifier")


@rules.value(*bindings.FUNCTION_VALUES)
def _anonymous(walker: ScriptWalker, node: Node) -> str:
    own_name = node.child_by_field_name("name")
    return named(walker, node, node, walker.text(own_name) if own_name else ANONYMOUS)


@rules.statement(*bindings.FUNCTION_DECLARATIONS)
def _declaration(walker: ScriptWalker, node: Node) -> None:
    if node.id not in walker.hoisted:
        name = walker.text(field(node, "name"))
        walker.code.write(node, walker.lookup(name), named(walker, node, node, name))


def named(walker: ScriptWalker, node: Node, definition: Node, name: str) -> str:
    """The function's value. `definition` is the node that the index knows it by."""
    own_name = node.child_by_field_name("name") if node.type in bindings.FUNCTION_VALUES else None
    with walker.block_scope():
        # A function expression's own name is seen only inside it.
        place = walker.declare(walker.text(own_name)) if own_name else None
        reference = walker.lowered.get(node.id) or _plain(walker, node, definition, name)
        value = walker.code.constant(definition, reference)
        if place:
            walker.code.write(node, place, value)
    return value


def _plain(walker: ScriptWalker, node: Node, definition: Node, name: str) -> FunctionReference:
    body = field(node, "body")
    constructs = name in walker.constructor_names and node.type != "arrow_function"
    methods = _prototype_methods(walker, name) if constructs else {}
    with (
        opened(walker, definition, name, node.type != "arrow_function") as reference,
        _constructing(walker, node, methods) if constructs else nullcontext(),
    ):
        write_function(walker, node, name, body)
    return reference


@contextmanager
def opened(
    walker: ScriptWalker,
    definition: Node,
    name: str,
    has_own_this: bool = True,
    base_class: str | None = None,
) -> Iterator[FunctionReference]:
    outer = walker.context
    with walker.new_function(definition, name) as reference:
        if has_own_this:
            walker.context = Context(walker.scope, definition, base_class)
        try:
            yield reference
        finally:
            walker.context = outer


def write_function(
    walker: ScriptWalker, node: Node, name: str, body: Node, prologue: Action = None
) -> None:
    """Writes the parameters, the prologue and the body into the function that is open."""
    walker.function.result_type = walker.type_name(node.child_by_field_name("return_type"))
    own_name = node.child_by_field_name("name")
    walker.enclosing.append((walker.text(own_name) if own_name else name.split(".")[-1], body))
    try:
        _parameters(walker, node, body)
        walker.run(prologue)
        if body.type != "statement_block":
            jumps.return_(walker, body, walker.value(body))
            return
        bindings.declare_vars(walker, body)
        with containers.generator(walker, node) if child_of_type(node, "*") else nullcontext():
            walker.statement(body)
    finally:
        walker.enclosing.pop()


def _parameters(walker: ScriptWalker, function: Node, body: Node) -> None:
    listed = function.child_by_field_name("parameters")
    nodes = children(listed) if listed else fields(function, "parameter")
    declared = [(node, *_parts(node)) for node in nodes if node.type != "decorator"]
    declared = [each for each in declared if each[1].type != "this"]
    # Every name is declared first, since a default may hold a closure that uses a later one.
    variables = [_declare(walker, node, target) for node, target, _ in declared]
    if function.type != "arrow_function" and bindings.uses(walker, body, "arguments"):
        _arguments(walker, function)
    for (node, target, default), variable in zip(declared, variables, strict=True):
        if default is not None:
            control.default_argument(walker, node, variable, default)
        target = first_child(target) if target.type == "rest_pattern" else target
        if target.type != "identifier":
            walker.assign(target, variable)
        elif child_of_type(node, *_PROPERTY_MARKS):
            walker.code.store(node, walker.this(node), Field(walker.text(target)), variable)


def _parts(parameter: Node) -> tuple[Node, Node | None]:
    """What it binds, and its default."""
    if parameter.type in _TYPED_PARAMETERS:
        return field(parameter, "pattern"), parameter.child_by_field_name("value")
    if parameter.type == "assignment_pattern":
        return field(parameter, "left"), field(parameter, "right")
    return parameter, None


def _declare(walker: ScriptWalker, node: Node, target: Node) -> str:
    kind: ParameterKind = "rest" if target.type == "rest_pattern" else "plain"
    target = first_child(target) if kind == "rest" else target
    name = walker.text(target)
    if target.type != "identifier":
        name = "<pattern>"
        for bound in bindings.names_in(walker, target):
            walker.declare(bound)
    written = node.child_by_field_name("type")
    type_name = walker.type_name(written)
    annotations = walker.annotations(fields(node, "decorator"))
    if written is not None and annotations and type_name is None:
        # Nothing checks a primitive type, except a framework that fills the parameter.
        type_name = walker.dotted(first_child(written))
    return walker.parameter(node, name, type_name, kind, annotations)


def _arguments(walker: ScriptWalker, function: Node) -> None:
    parameters = walker.function.parameters
    plain = [each.name for each in parameters if each.kind == "plain"]
    rest = next((each.name for each in parameters if each.kind == "rest"), None)
    rest = rest or walker.parameter(function, "<rest>" if plain else "arguments", kind="rest")
    if rest.partition("#")[0] != "arguments":
        growing = containers.new_list(walker, function, *plain)
        containers.extend(walker, function, growing, rest)
        walker.code.write(function, walker.declare("arguments"), growing[0])


def note_constructors(walker: ScriptWalker, statements: Sequence[Node]) -> None:
    """Finds the functions that these statements write to be called with `new`."""
    for statement in statements:
        for name, function in _declared_functions(walker, statement):
            body = function.child_by_field_name("body")
            if name[:1].isupper() and body is not None and bindings.uses(walker, body, THIS):
                walker.constructor_names.add(name)
        if statement.type == "expression_statement":
            _note_prototype(walker, statement.children[0])


def _declared_functions(walker: ScriptWalker, statement: Node) -> Iterator[tuple[str, Node]]:
    if statement.type == "function_declaration":
        yield walker.text(statement.child_by_field_name("name") or statement), statement
    elif statement.type in ("variable_declaration", "lexical_declaration"):
        for declarator in bindings.declarators(statement):
            value = declarator.child_by_field_name("value")
            if value is not None and value.type == "function_expression":
                yield walker.text(declarator.children[0]), value


def _note_prototype(walker: ScriptWalker, assignment: Node) -> None:
    if assignment.type != "assignment_expression" or assignment.has_error:
        return
    parts = (walker.dotted(field(assignment, "left")) or "").split(".")
    if parts[1:2] != ["prototype"] or parts[0] not in walker.known_functions:
        return
    value, methods = field(assignment, "right"), {}
    if len(parts) == 3 and value.type in bindings.FUNCTION_VALUES:
        methods[parts[2]] = assignment
    elif len(parts) == 2 and value.type == "object":
        for member in children(value):
            function = member.child_by_field_name("value") or member
            if function.type in (*bindings.FUNCTION_VALUES, "method_definition"):
                key = member.child_by_field_name("key") or field(member, "name")
                methods[walker.text(key).strip("'\"")] = member
    walker.constructor_names.add(parts[0])
    walker.prototypes.setdefault(parts[0], Prototype(walker.scope)).methods.update(methods)


def _prototype_methods(walker: ScriptWalker, owner: str) -> dict[str, FunctionReference]:
    prototype = walker.prototypes.pop(owner, None)
    if prototype is None or prototype.scope.function is not walker.function:
        return {}
    methods = {}
    with walker.within(prototype.scope):
        for name, definition in prototype.methods.items():
            parts = map(definition.child_by_field_name, ("right", "value"))
            node = next(filter(None, parts), definition)
            if node.id not in walker.lowered:
                walker.lowered[node.id] = _plain(walker, node, definition, f"{owner}.{name}")
            methods[name] = walker.lowered[node.id]
    return methods


@contextmanager
def _constructing(
    walker: ScriptWalker, node: Node, methods: dict[str, FunctionReference]
) -> Iterator[None]:
    """The function makes its own `this`, with its prototype's methods as fields, and returns it."""
    code, function = walker.code, walker.function
    walker.code.write(node, walker.declare(THIS), code.operator(node, "object"))
    this = walker.this(node)
    for method, reference in methods.items():
        code.store(node, this, Field(method), code.constant(node, reference))
    function.epilogue = epilogue = Epilogue(Label(), code.temporary())
    yield
    code.enter(node, epilogue.label)
    code.leave(node, this)

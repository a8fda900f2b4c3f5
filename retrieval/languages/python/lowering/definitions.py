"""Python's functions, lambdas and classes."""

from collections.abc import Sequence
from contextlib import nullcontext

from tree_sitter import Node

from retrieval.languages.python.lowering.walker import PythonWalker
from retrieval.parsing.form import GLOBALS
from retrieval.parsing.lowering import containers, control, jumps
from retrieval.parsing.lowering.nodes import children, field, first_child
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.scopes import Scope
from retrieval.parsing.lowering.walker import ANONYMOUS, ParameterKind

rules = Rules[PythonWalker]()

_STARRED: dict[str, ParameterKind] = {
    "list_splat_pattern": "rest",
    "dictionary_splat_pattern": "keyword_rest",
}


@rules.statement("decorated_definition")
def _decorated(walker: PythonWalker, node: Node) -> None:
    """The name stays bound to the definition itself, as most decorators pass calls through."""
    decorators = [first_child(child) for child in children(node) if child.type == "decorator"]
    for decorator in decorators:
        walker.value(decorator)
    definition = field(node, "definition")
    if definition.type == "function_definition":
        _function(walker, definition, decorators)
    else:
        walker.statement(definition)


@rules.statement("function_definition")
def _undecorated(walker: PythonWalker, node: Node) -> None:
    _function(walker, node, ())


def _function(walker: PythonWalker, node: Node, decorators: Sequence[Node]) -> None:
    name, body = walker.text(field(node, "name")), field(node, "body")
    annotations = tuple(filter(None, map(walker.dotted, decorators)))
    is_method = walker.scope.holder not in (None, GLOBALS)
    with walker.new_function(node, name) as reference:
        function = walker.function
        function.annotations = annotations
        function.is_constructor = is_method and name == "__init__"
        function.result_type = walker.type_name(node.child_by_field_name("return_type"))
        _parameters(walker, node, is_method and "staticmethod" not in annotations)
        handling, walker.handling = walker.handling, None
        # `with` binds what the call returns, and that should be the value that a manager yields.
        is_manager = any(annotation.endswith("contextmanager") for annotation in annotations)
        yields = walker.hoist(body).yields
        with containers.generator(walker, node, is_manager) if yields else nullcontext():
            walker.statement(body)
        walker.handling = handling
    walker.code.write(node, walker.target(name), walker.code.constant(node, reference))


@rules.value("lambda")
def _lambda(walker: PythonWalker, node: Node) -> str:
    body = field(node, "body")
    with walker.new_function(node, ANONYMOUS) as reference:
        _parameters(walker, node, has_receiver=False)
        walker.hoist(body)
        jumps.return_(walker, body, walker.value(body))
    return walker.code.constant(node, reference)


@rules.statement("class_definition")
def _class(walker: PythonWalker, node: Node) -> None:
    code, name, body = walker.code, walker.text(field(node, "name")), field(node, "body")
    listed = node.child_by_field_name("superclasses")
    arguments = children(listed) if listed else []
    bases = [argument for argument in arguments if argument.type != "keyword_argument"]
    for argument in arguments:
        if argument.type == "keyword_argument":
            walker.value(field(argument, "value"))
    holder = code.operator(node, "object")
    if bases:
        values = [walker.value(base) for base in bases]
        code.inherit(node, holder, values)
    outer_base, walker.base_class = walker.base_class, walker.dotted(bases[0]) if bases else None
    with walker.block_scope(name, holder):
        walker.statement(body)
    walker.base_class = outer_base
    code.write(node, walker.target(name), holder)


def _parameters(walker: PythonWalker, definition: Node, has_receiver: bool) -> None:
    listed = definition.child_by_field_name("parameters")
    kind: ParameterKind = "receiver" if has_receiver else "plain"
    for node in children(listed) if listed else ():
        if node.type == "keyword_separator":
            kind = "keyword"
        elif node.type != "positional_separator":
            _parameter(walker, node, kind)
            taken = walker.function.parameters[-1].kind
            kind = "keyword" if taken in ("rest", "keyword") else "plain"


def _parameter(walker: PythonWalker, node: Node, kind: ParameterKind) -> None:
    annotation, default = node.child_by_field_name("type"), node.child_by_field_name("value")
    name = first_child(node) if annotation or default else node
    type_name = None if name.type in _STARRED else walker.type_name(annotation)
    variable = walker.parameter(
        node,
        walker.text(name).lstrip("* "),
        type_name,
        _STARRED.get(name.type, kind),
        _markers(walker, annotation, default),
    )
    if default is None:
        return
    code = walker.code
    absent = control.holds(walker, node, lambda: code.operator(node, "absent", variable))
    # A default sees the names around the function, and not its parameters.
    around = Scope(walker.function, walker.scope.outer, walker.scope.prefix)
    with control.when(walker, node, absent), walker.within(around):
        code.assign(node, variable, walker.value(default))


def _markers(
    walker: PythonWalker, annotation: Node | None, default: Node | None
) -> tuple[str, ...]:
    """Frameworks mark a parameter by a call: `= Depends(...)` or `Annotated[str, Query()]`."""
    names, waiting = [], [node for node in (annotation, default) if node]
    while waiting:
        node = waiting.pop()
        if node.type == "call":
            names.append(walker.dotted(node))
        elif node.type in ("type", "generic_type", "type_parameter", "subscript"):
            waiting.extend(children(node))
    return tuple(filter(None, names))

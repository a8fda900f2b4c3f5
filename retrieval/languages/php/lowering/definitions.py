"""PHP's functions, closures and classes."""

import re
from contextlib import nullcontext

from tree_sitter import Node

from retrieval.languages.php import docblocks
from retrieval.languages.php.lowering.expressions import property_key
from retrieval.languages.php.lowering.walker import NAMES, THIS, OpenClass, PhpWalker
from retrieval.parsing.form import GLOBALS, POINTEE, Field
from retrieval.parsing.lowering import containers, control, jumps
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import child_of_type, children, field, first_child
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import ANONYMOUS

rules = Rules[PhpWalker]()

ANONYMOUS_CLASS = "anonymous"
CLASSES = ("class_declaration", "interface_declaration", "trait_declaration", "enum_declaration")
_FUNCTIONS = ("function_definition", "method_declaration", "anonymous_function", "arrow_function")
_HOLDS_DEFINITIONS = (
    *CLASSES, "program", "namespace_definition", "compound_statement", "if_statement",
    "declaration_list", "enum_declaration_list",
)  # fmt: skip
_CLASS_NAME = re.compile(r"\??\\?([A-Za-z_][\w\\]*)(?:\|null)?")


def survey(walker: PhpWalker, root: Node) -> None:
    """Notes what must be known of the file's functions before any call of them is lowered."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.type in _HOLDS_DEFINITIONS:
            waiting += node.named_children
        elif node.type in _FUNCTIONS and (name := node.child_by_field_name("name")):
            key = walker.text(name).lower()
            if node.type == "method_declaration":
                walker.methods.add(walker.text(name))
                key = f"->{key}"
            parameters = enumerate(_parameters(node))
            if written := {at for at, each in parameters if _is_written(walker, node, each)}:
                walker.written_parameters[key] = written


def _parameters(function: Node) -> list[Node]:
    listed = function.child_by_field_name("parameters")
    return [e for e in (children(listed) if listed else ()) if e.child_by_field_name("name")]


def _is_written(walker: PhpWalker, function: Node, parameter: Node) -> bool:
    """Whether a `&` parameter is assigned as a whole. Writes to its elements show anyway."""
    if parameter.child_by_field_name("reference_modifier") is None:
        return False
    body, name = function.child_by_field_name("body"), walker.text(field(parameter, "name"))
    assigned = rf"{re.escape(name)}\s*(?:\+\+|--|[-+*/.|&?]{{0,2}}=(?![=>]))"
    return body is not None and re.search(assigned, walker.text(body)) is not None


@rules.statement("function_definition")
def _named_function(walker: PhpWalker, node: Node) -> None:
    name = walker.text(field(node, "name"))
    walker.code.store(node, GLOBALS, Field(name), _function(walker, node, name, frozenset()))


@rules.value("arrow_function")
def _arrow_function(walker: PhpWalker, node: Node) -> str:
    return _function(walker, node, ANONYMOUS, None)


@rules.value("anonymous_function")
def _closure(walker: PhpWalker, node: Node) -> str:
    """A variable that is used by value is copied when the closure is made."""
    clause = child_of_type(node, "anonymous_function_use_clause")
    used = children(clause) if clause else []
    places = {walker.text(each).lstrip("& "): walker.place(each) for each in used}
    with walker.block_scope():
        for each in used:
            if each.type == "variable_name":
                value = walker.read(each, places[walker.text(each)])
                walker.code.write(each, walker.declare(walker.text(each)), value)
        return _function(walker, node, ANONYMOUS, frozenset({THIS, *places}))


def _function(walker: PhpWalker, node: Node, name: str, inherited: frozenset[str] | None) -> str:
    body = field(node, "body")
    is_method = node.type == "method_declaration" and not child_of_type(node, "static_modifier")
    has_this = is_method or (name == ANONYMOUS and walker.body.has_this)
    with walker.new_function(node, name) as reference, walker.new_body(inherited, has_this):
        function = walker.function
        function.annotations = _attributes(walker, node)
        function.is_constructor = is_method and name.lower() == "__construct"
        function.result_type = walker.type_name(node.child_by_field_name("return_type"))
        if is_method:
            walker.parameter(field(node, "name"), THIS, kind="receiver")
        for parameter in _parameters(node):
            _parameter(walker, node, parameter)
        yields = containers.yields(walker, body, "yield_expression", _FUNCTIONS)
        with containers.generator(walker, node) if yields else nullcontext():
            if node.type == "arrow_function":
                jumps.return_(walker, body, walker.value(body))
            else:
                walker.statement(body)
    return walker.code.constant(node, reference)


def _parameter(walker: PhpWalker, function: Node, node: Node) -> None:
    code, name = walker.code, walker.text(field(node, "name")).lstrip("& ")
    is_rest = node.type == "variadic_parameter"
    type_name = walker.type_name(node.child_by_field_name("type")) or _documented(
        docblocks.variable_type(_comment(walker, function), name)
    )
    variable = walker.parameter(
        node,
        name,
        None if is_rest else type_name,
        "rest" if is_rest else "plain",
        _attributes(walker, node),
    )
    if default := node.child_by_field_name("default_value"):
        control.default_argument(walker, node, variable, default)
    if function.type != "anonymous_function" and _is_written(walker, function, node):
        walker.scope.places[name] = Member(variable, Field(POINTEE))
    elif type_name == "array" and node.child_by_field_name("reference_modifier") is None:
        walker.body.arrays.add(variable)
        if re.search(rf"{re.escape(name)}\[[^;\n]{{0,200}}\]\s*=[^=]", walker.text(function)):
            code.assign(node, variable, code.operator(node, "copy", variable))
    walker.body.assigned.add(walker.scope.places[name])
    if node.type == "property_promotion_parameter":
        this = walker.read(node, walker.variable(THIS))
        code.store(node, this, property_key(walker, name[1:]), variable)


def _attributes(walker: PhpWalker, node: Node) -> tuple[str, ...]:
    listed = node.child_by_field_name("attributes")
    attributes = (
        each for group in (children(listed) if listed else ()) for each in children(group)
    )
    return tuple(walker.dotted(first_child(each)) for each in attributes if children(each))


def _comment(walker: PhpWalker, node: Node) -> str:
    before = node.prev_sibling
    return walker.text(before) if before is not None and before.type == "comment" else ""


def _documented(written: str | None) -> str | None:
    """A comment is believed about a class, but not that a value is a number: nothing checks it."""
    found = _CLASS_NAME.fullmatch(written or "")
    return found[1].replace("\\", ".") if found and not found[1].islower() else None


@rules.statement(*CLASSES)
def define_class(walker: PhpWalker, node: Node) -> None:
    code, body = walker.code, field(node, "body")
    named = node.child_by_field_name("name")
    name = walker.text(named) if named else ANONYMOUS_CLASS
    extended = child_of_type(node, "base_clause")
    parents = children(extended) if extended else []
    uses = [member for member in children(body) if member.type == "use_declaration"]
    bases = [*(each for use in uses for each in children(use) if each.type in NAMES), *parents]
    holder = code.operator(node, "object")
    if bases:
        values = [walker.value(base) for base in bases]
        code.inherit(node, holder, values)
    code.store(node, GLOBALS, Field(name), holder)
    outer = walker.open_class
    walker.open_class = OpenClass(name, walker.dotted(parents[0]) if parents else None)
    try:
        with walker.block_scope(name, holder):
            walker.sequence(body)
    finally:
        walker.open_class = outer


@rules.statement("method_declaration")
def _method(walker: PhpWalker, node: Node) -> None:
    name = walker.text(field(node, "name"))
    if node.child_by_field_name("body"):
        _hold(walker, node, Field(name), _function(walker, node, name, frozenset()))


@rules.statement("const_declaration")
def _constants(walker: PhpWalker, node: Node) -> None:
    for element in children(node):
        if element.type == "const_element":
            key = Field(walker.text(first_child(element)))
            _hold(walker, element, key, walker.value(children(element)[-1]))


@rules.statement("enum_case")
def _case(walker: PhpWalker, node: Node) -> None:
    _hold(
        walker, node, Field(walker.text(field(node, "name"))), walker.code.operator(node, "object")
    )


@rules.statement("property_declaration")
def _properties(walker: PhpWalker, node: Node) -> None:
    """The class holds each property's first value, or else a value of its type."""
    code, is_static = walker.code, child_of_type(node, "static_modifier") is not None
    type_name = walker.type_name(node.child_by_field_name("type")) or _documented(
        docblocks.result_type(_comment(walker, node))
    )
    for element in children(node):
        if element.type != "property_element":
            continue
        name = walker.text(field(element, "name"))
        key = Field(name) if is_static else property_key(walker, name[1:])
        default = element.child_by_field_name("default_value")
        if default is not None and default.type != "null":
            _hold(walker, element, key, walker.value(default))
        elif type_name:
            _hold(walker, element, key, code.cast(element, code.unknown(element), type_name))
    hooks = child_of_type(node, "property_hook_list")
    for hook in children(hooks) if hooks else ():
        _hook(walker, hook)


def _hook(walker: PhpWalker, node: Node) -> None:
    """Its code is kept, though reading or writing the property does not run it."""
    if body := node.child_by_field_name("body"):
        with walker.new_function(node, ANONYMOUS), walker.new_body(frozenset(), has_this=True):
            walker.parameter(node, THIS, kind="receiver")
            walker.statement(body)


def _hold(walker: PhpWalker, node: Node, key: Field, value: str) -> None:
    walker.code.store(node, walker.scope.holder or GLOBALS, key, value)

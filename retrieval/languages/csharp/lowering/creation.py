"""C#'s ways of making objects and collections: `new`, initializers, `with` and queries."""

from collections.abc import Sequence
from itertools import pairwise

from tree_sitter import Node

from retrieval.languages.csharp.lowering import expressions
from retrieval.languages.csharp.lowering.nodes import (
    children,
    first_child,
    is_directive,
    last_child,
)
from retrieval.languages.csharp.lowering.walker import CSharpWalker
from retrieval.parsing.form import Argument, Field, Variable
from retrieval.parsing.lowering import containers
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import child_of_type, field, span_of
from retrieval.parsing.lowering.rules import Rules

rules = Rules[CSharpWalker]()

_LISTS = ("ArrayList", "Collection", "HashSet", "List")
_MAPS = ("ConcurrentDictionary", "Dictionary", "Hashtable", "SortedDictionary")
_TARGET_TYPED = "implicit_object_creation_expression"


def initial_value(walker: CSharpWalker, node: Node, declaration: Node, type_: Node) -> str:
    """The value of an initializer, which may be a `new()` that leaves the type out."""
    if node.type == _TARGET_TYPED:
        return _construct(walker, declaration, node, walker.type_name(type_))
    return walker.by_value(node, walker.value(node))


@rules.value("object_creation_expression", _TARGET_TYPED)
def _new(walker: CSharpWalker, node: Node) -> str:
    type_name = walker.type_name(node.child_by_field_name("type"))
    if type_name is None and node.parent and node.parent.type.startswith(("return", "arrow")):
        type_name = walker.function.result_type
    return _construct(walker, node, node, type_name)


def _construct(walker: CSharpWalker, call: Node, node: Node, type_name: str | None) -> str:
    code = walker.code
    arguments = child_of_type(node, "argument_list")
    initializer = child_of_type(node, "initializer_expression")
    items = children(initializer) if initializer else []
    is_built_in = not (arguments and children(arguments)) and type_name not in walker.classes
    if is_built_in and type_name in _LISTS and not any(map(_sets_member, items)):
        return code.operator(node, "list", *[walker.value(item) for item in items])
    is_map = is_built_in and type_name in _MAPS
    if is_map:
        made = code.operator(node, "map")
    else:
        callee = walker.named(node, type_name) if type_name else code.unknown(node)
        made = expressions.call(walker, call, callee, arguments)
    if type_name in walker.classes and walker.classes[type_name].is_struct:
        code.typed(made, type_name)
    _initialize(walker, made, items, is_map)
    return made


def _sets_member(item: Node) -> bool:
    return item.type == "assignment_expression"


def _initialize(walker: CSharpWalker, made: str, items: Sequence[Node], is_map: bool) -> None:
    code = walker.code
    for item in items:
        if _sets_member(item):
            _set_member(walker, made, item)
            continue
        parts = children(item) if item.type == "initializer_expression" else [item]
        values = [walker.value(part) for part in parts]
        if is_map and len(values) == 2:
            code.store(item, made, Variable(values[0]), values[1])
        else:
            arguments = [Argument(value, span_of(item)) for value in values]
            code.call(item, Member(made, Field("Add")), arguments)


def _set_member(walker: CSharpWalker, made: str, item: Node) -> None:
    left, right = field(item, "left"), field(item, "right")
    if left.type == "identifier":
        place: Member | str = Member(made, Field(walker.name(left)))
    else:
        place = expressions.indexed(walker, made, left)
    if right.type != "initializer_expression":
        walker.code.write(item, place, walker.value(right))
    elif walker.descend(right):
        # `Items = { a }` adds to what the member already holds.
        try:
            _initialize(walker, walker.read(left, place), children(right), is_map=False)
        finally:
            walker.ascend()


@rules.value("initializer_expression", "collection_expression")
def _elements(walker: CSharpWalker, node: Node) -> str:
    items = [walker.unwrap(each) for each in children(node)]
    return containers.list_of(
        walker, node, items, lambda e: first_child(e) if e.type == "spread_element" else None
    )


@rules.value(
    "array_creation_expression",
    "implicit_array_creation_expression",
    "stackalloc_expression",
    "implicit_stackalloc_expression",
)
def _array(walker: CSharpWalker, node: Node) -> str:
    if initializer := child_of_type(node, "initializer_expression"):
        return walker.value(initializer)
    rank = field(node, "type").child_by_field_name("rank")
    for size in children(rank) if rank else ():
        walker.value(size)
    return walker.code.unknown(node)


@rules.value("anonymous_object_creation_expression")
def _anonymous(walker: CSharpWalker, node: Node) -> str:
    """In `new { a = 1, b.C }`, the second field takes its name from the member."""
    made, name = walker.code.operator(node, "object"), None
    parts = [each for each in node.children if not each.is_extra and not is_directive(each)]
    for part, following in pairwise(parts):
        if following.type == "=":
            name = walker.name(part)
        elif part.is_named:
            key = name or walker.name(part.child_by_field_name("name") or part)
            walker.code.store(part, made, Field(key), walker.value(part))
            name = None
    return made


@rules.value("with_expression")
def _with(walker: CSharpWalker, node: Node) -> str:
    made = walker.code.operator(node, "copy", walker.value(first_child(node)))
    for change in children(node):
        if change.type == "with_initializer":
            value = walker.value(last_child(change))
            walker.code.store(change, made, Field(walker.name(first_child(change))), value)
    return made


@rules.value("query_expression")
def _query(walker: CSharpWalker, node: Node) -> str:
    """A list of what the last clause gives, for any one element of each source."""
    code = walker.code
    value = code.unknown(node)
    with walker.block_scope():
        for clause in children(node):
            name = clause.child_by_field_name("name")
            if clause.type == "identifier":
                code.write(clause, expressions.declare(walker, clause), value)
                continue
            skipped = (name, clause.child_by_field_name("type"))
            operands = [each for each in children(clause) if each not in skipped]
            if name is not None and operands:
                value = walker.value(operands.pop(0))
                if clause.type != "let_clause":
                    value = code.load(clause, value, Variable(code.unknown(clause)))
                code.write(name, expressions.declare(walker, name), value)
            values = [walker.value(each) for each in operands]
            if values and clause.type in ("select_clause", "group_clause"):
                value = values[0]
    made = code.operator(node, "list")
    code.store(node, made, Variable(code.unknown(node)), value)
    return made

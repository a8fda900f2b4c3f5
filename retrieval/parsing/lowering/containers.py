"""Builds lists and maps whose size is not fixed, and takes lists apart."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from retrieval.parsing.form import Variable
from retrieval.parsing.lowering.builder import Label
from retrieval.parsing.lowering.control import for_each
from retrieval.parsing.lowering.scopes import Epilogue
from retrieval.parsing.lowering.walker import Walker

GrowingList = tuple[str, str]
"""The variables of a list and of its length."""


def new_list(walker: Walker, node: Node, *values: str) -> GrowingList:
    return walker.code.operator(node, "list", *values), walker.code.constant(node, len(values))


def append(walker: Walker, node: Node, growing: GrowingList, value: str) -> None:
    code, (items, length) = walker.code, growing
    code.store(node, items, Variable(length), value)
    code.assign(node, length, code.operator(node, "+", length, code.constant(node, 1)))


def extend(walker: Walker, node: Node, growing: GrowingList, collection: str) -> None:
    def add(items: str) -> None:
        append(walker, node, growing, walker.code.operator(node, "element", items))

    for_each(walker, node, collection, add)


def list_of(
    walker: Walker, node: Node, items: Sequence[Node], spread: Callable[[Node], Node | None]
) -> str:
    """`spread` gives the collection of an item such as `*rest`, and None for a plain item."""
    fixed = next((position for position, item in enumerate(items) if spread(item)), len(items))
    values = [walker.value(item) for item in items[:fixed]]
    if fixed == len(items):
        return walker.code.operator(node, "list", *values)
    growing = new_list(walker, node, *values)
    for item in items[fixed:]:
        if collection := spread(item):
            extend(walker, item, growing, walker.value(collection))
        else:
            append(walker, item, growing, walker.value(item))
    return growing[0]


def merge(walker: Walker, node: Node, target: str, other: str) -> None:
    """Stores every entry of the other map in the target."""
    code = walker.code

    def add(items: str) -> None:
        key = Variable(code.operator(node, "key", items))
        code.store(node, target, key, code.load(node, items, key))

    for_each(walker, node, other, add)


def unpack(
    walker: Walker, targets: Sequence[Node], value: str, rest: int | None = None
) -> list[str]:
    """A value for each target. The target at `rest` takes all that the others leave."""
    code, values = walker.code, []
    for position, target in enumerate(targets):
        from_end = position - len(targets)
        if rest is None or position < rest:
            values.append(code.item(target, value, position))
        elif position == rest:
            start, end = code.constant(target, rest), code.constant(target, from_end + 1 or None)
            values.append(code.operator(target, "slice", value, start, end))
        else:
            values.append(code.item(target, value, from_end))
    return values


@contextmanager
def generator(walker: Walker, node: Node, gives_element: bool = False) -> Iterator[None]:
    """Wraps a body that yields, by `append` to `function.yielded`. It returns that list."""
    code, function = walker.code, walker.function
    function.yielded = items, _ = new_list(walker, node)
    function.epilogue = epilogue = Epilogue(Label(), code.temporary())
    yield
    code.enter(node, epilogue.label)
    code.leave(node, code.operator(node, "element", items) if gives_element else items)


def yields(walker: Walker, body: Node, yield_type: str, function_types: Sequence[str]) -> bool:
    """Whether the body holds a `yield` that belongs to no function within it."""
    waiting = [body]
    while waiting:
        node = waiting.pop()
        if node.type == yield_type:
            return True
        if node.type not in function_types and walker.source.find(b"yield", *node.byte_range) >= 0:
            waiting += node.named_children
    return False

"""Try, catch, finally and defer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from retrieval.parsing.lowering.builder import Label
from retrieval.parsing.lowering.control import if_chain
from retrieval.parsing.lowering.jumps import region, repeat_cleanup
from retrieval.parsing.lowering.scopes import Cleanup, Epilogue
from retrieval.parsing.lowering.walker import Action, Test, Walker


def try_catch(
    walker: Walker,
    node: Node,
    body: Action,
    catches: Callable[[str], Iterable[tuple[Test | None, Action]]],
    otherwise: Action = None,
) -> None:
    """`catches` is given the exception, and gives the arms of an `if_chain`.

    An exception that no arm takes is thrown on. `otherwise` runs if there was none.
    """
    code, handler, after = walker.code, Label(), Label()
    with _handled_by(walker, node, handler):
        walker.run(body)
    walker.run(otherwise)
    code.jump(node, after)
    code.enter(node, handler)
    caught = code.operator(node, "caught")
    if_chain(walker, node, [*catches(caught), (None, lambda: code.throw(node, caught))])
    code.enter(node, after)


@contextmanager
def finally_(walker: Walker, node: Node, action: Action) -> Iterator[None]:
    """The action runs on every way out of what is written inside."""
    code, handler, after = walker.code, Label(), Label()
    cleanup = Cleanup(lambda: walker.run(action), walker.scope, code.handler)
    with _handled_by(walker, node, handler), region(walker, cleanup):
        yield
    walker.run(action)
    code.jump(node, after)
    code.enter(node, handler)
    caught = code.operator(node, "caught")
    repeat_cleanup(walker, node, cleanup)
    code.throw(node, caught)
    code.enter(node, after)


@contextmanager
def deferring(
    walker: Walker, node: Node, result: Callable[[str], str], recovers: bool
) -> Iterator[None]:
    """Wraps the body of a function that uses `defer`.

    `result` turns what was returned into what the caller gets once the deferred calls have run.
    If the function recovers, an exception ends in a return too.
    """
    code, handler = walker.code, Label()
    epilogue = walker.function.epilogue = Epilogue(Label(), code.constant(node, None))
    with _handled_by(walker, node, handler):
        yield
    code.jump(node, epilogue.label)
    code.enter(node, handler)
    caught = code.operator(node, "caught")
    if not recovers:
        _run_deferred(walker, node, epilogue)
        code.throw(node, caught)
    code.enter(node, epilogue.label)
    _run_deferred(walker, node, epilogue)
    code.leave(node, result(epilogue.result))


def defer(
    walker: Walker, node: Node, values: Sequence[str], action: Callable[[list[str]], object]
) -> None:
    """Keeps the values as they are now, and gives them to the action when the function ends."""
    code, epilogue = walker.code, walker.function.epilogue
    if epilogue is None:
        action(list(values))
        return
    kept = []
    for value in [code.constant(node, True), *values]:
        kept.append(code.temporary())
        code.initialize(node, kept[-1], None)
        code.assign(node, kept[-1], value)
        code.typed(kept[-1], code.types.get(value))
    epilogue.deferred.append((kept[0], lambda: action(kept[1:])))


def _run_deferred(walker: Walker, node: Node, epilogue: Epilogue) -> None:
    for was_reached, action in reversed(epilogue.deferred):
        after = Label()
        walker.code.require(node, was_reached, after)
        action()
        walker.code.enter(node, after)


@contextmanager
def _handled_by(walker: Walker, node: Node, handler: Label) -> Iterator[None]:
    code = walker.code
    outer = code.handler
    code.handle_with(node, handler)
    try:
        yield
    finally:
        code.handle_with(node, outer)

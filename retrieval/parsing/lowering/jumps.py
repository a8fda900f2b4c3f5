"""Break, continue, goto and return, each with the cleanups that it passes."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from retrieval.parsing.lowering.builder import Label
from retrieval.parsing.lowering.scopes import Cleanup, JumpTarget
from retrieval.parsing.lowering.walker import Action, Walker

# Cleanups within cleanups double at each level.
MAX_REPEATED_STEPS = 50_000


@contextmanager
def region(walker: Walker, entry: JumpTarget | Cleanup) -> Iterator[None]:
    regions = walker.function.regions
    regions.append(entry)
    try:
        yield
    finally:
        regions.pop()


def take_names(walker: Walker) -> tuple[str, ...]:
    """The labels that were written before the loop or switch that starts now."""
    names, walker.function.statement_names = walker.function.statement_names, ()
    return names


def labelled(walker: Walker, node: Node, name: str, body: Action) -> None:
    """A statement that `goto`, `break` and `continue` can name."""
    function, after = walker.function, Label()
    if name not in function.goto_labels or function.goto_labels[name].is_entered:
        function.goto_labels[name] = Label()
    walker.code.enter(node, function.goto_labels[name])
    function.statement_names += (name,)
    with region(walker, JumpTarget((name,), after, needs_name=True)):
        walker.run(body)
    function.statement_names = ()
    walker.code.enter(node, after)


def goto(walker: Walker, node: Node, name: str) -> None:
    walker.code.jump(node, walker.function.goto_labels.setdefault(name, Label()))


def break_(walker: Walker, node: Node, name: str | None = None) -> None:
    """With nothing to leave, as inside a loop that a macro hides, it does nothing."""
    for depth, target in _targets(walker, name):
        with _unwound(walker, node, depth):
            walker.code.jump(node, target.on_break)
        return


def continue_(walker: Walker, node: Node, name: str | None = None) -> None:
    for depth, target in _targets(walker, name):
        if target.on_continue:
            with _unwound(walker, node, depth):
                walker.code.jump(node, target.on_continue)
            return


def return_(walker: Walker, node: Node, value: str | None) -> None:
    function, code = walker.function, walker.code
    if value and any(isinstance(entry, Cleanup) for entry in function.regions):
        value = code.hold(node, value)
    with _unwound(walker, node, 0):
        if function.epilogue is None:
            code.leave(node, value)
            return
        if value:
            code.assign(node, function.epilogue.result, value)
        code.jump(node, function.epilogue.label)


def repeat_cleanup(walker: Walker, node: Node, cleanup: Cleanup) -> None:
    """Writes one more copy. Copies keep the ways out apart, which a shared block would merge."""
    if walker.repeated_steps > MAX_REPEATED_STEPS:
        walker.limit(node, "cleanup code was left out of some early exits, as there are too many")
        return
    steps, repeated = walker.steps, walker.repeated_steps
    with walker.within(cleanup.scope):
        cleanup.write()
    walker.repeated_steps = repeated + walker.steps - steps


def _targets(walker: Walker, name: str | None) -> Iterator[tuple[int, JumpTarget]]:
    regions = walker.function.regions
    for depth in reversed(range(len(regions))):
        entry = regions[depth]
        if isinstance(entry, JumpTarget) and (
            name in entry.names if name else not entry.needs_name
        ):
            yield depth, entry


@contextmanager
def _unwound(walker: Walker, node: Node, depth: int) -> Iterator[None]:
    function, code = walker.function, walker.code
    regions, handler = function.regions, code.handler
    try:
        for position in reversed(range(depth, len(regions))):
            entry = regions[position]
            if isinstance(entry, Cleanup):
                function.regions = regions[:position]
                code.handle_with(node, entry.handler)
                repeat_cleanup(walker, node, entry)
        yield
    finally:
        function.regions, code.handler = regions, handler

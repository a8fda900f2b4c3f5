"""Finds the fixed point of any abstract domain over a function's control-flow graph."""

import heapq
from collections.abc import Container, Iterable, Sequence
from typing import Protocol, TypeVar

from msgspec.structs import replace

from retrieval.parsing.form import Block, Branch, Function, Jump

State = TypeVar("State")


class Domain(Protocol[State]):
    def run(self, block: int, state: State) -> Iterable[tuple[int, State]]:
        """The blocks that can follow, each with its state. Must leave `state` as it is."""

    def join(self, block: int, left: State, right: State, widen: bool) -> State:
        """A state that covers both: `left` itself if it already does.

        With `widen`, the states meet at the head of a loop, and repeated joins must settle.
        """


def solve(function: Function, domain: Domain[State], entry: State) -> None:
    """Runs every reachable block until no state changes. The domain keeps what it observes."""
    order = _reverse_postorder(function.blocks)
    rank = _ranks(order)
    loop_heads = _loop_heads(function, rank)
    arriving: dict[int, dict[int, State]] = {0: {-1: entry}}
    settled: dict[int, State] = {}
    pending, queued = [0], {0}
    while pending:
        block = order[heapq.heappop(pending)]
        queued.remove(block)
        state = _meet(domain, block, arriving[block].values())
        # Only loop heads accumulate. Every cycle passes one, and the rest stay precise.
        if block in settled:
            state = domain.join(block, settled[block], state, widen=True)
            if state is settled[block]:
                continue
        if block in loop_heads:
            settled[block] = state
        leaving: dict[int, list[State]] = {}
        for successor, after in domain.run(block, state):
            leaving.setdefault(successor, []).append(after)
        for successor, states in leaving.items():
            arriving.setdefault(successor, {})[block] = _meet(domain, successor, states)
            if successor not in queued:
                queued.add(successor)
                heapq.heappush(pending, rank[successor])


class Shortcuts:
    """Leads a function's edges past the blocks in which nothing of interest happens."""

    def __init__(self, function: Function) -> None:
        self._function = function
        order = _reverse_postorder(function.blocks)
        self._edges = [(block, successors_of(function.blocks[block])) for block in reversed(order)]
        self._heads = {0, *_loop_heads(function, _ranks(order))}

    def through(self, wanted: Container[int]) -> Function:
        """The function, with every way between the wanted blocks and its exits kept."""
        blocks = list(self._function.blocks)
        onward = list(range(len(blocks)))
        kept = []
        for block, successors in self._edges:
            ahead = {onward[successor] for successor in successors}
            goes_on = isinstance(blocks[block].exit, Jump | Branch)
            if goes_on and len(ahead) == 1 and block not in wanted and block not in self._heads:
                onward[block] = ahead.pop()
            else:
                kept.append(block)
        for block in kept:
            blocks[block] = _redirected(blocks[block], onward)
        return replace(self._function, blocks=tuple(blocks))


def _redirected(block: Block, onward: Sequence[int]) -> Block:
    exit_ = block.exit
    if isinstance(exit_, Jump):
        exit_ = replace(exit_, block=onward[exit_.block])
    elif isinstance(exit_, Branch):
        exit_ = replace(exit_, if_true=onward[exit_.if_true], if_false=onward[exit_.if_false])
    return Block(block.instructions, exit_, block.handler and onward[block.handler])


def _ranks(order: list[int]) -> dict[int, int]:
    return {block: position for position, block in enumerate(order)}


def _loop_heads(function: Function, rank: dict[int, int]) -> set[int]:
    return {
        successor
        for block in rank
        for successor in successors_of(function.blocks[block])
        if rank[successor] <= rank[block]
    }


def _meet(domain: Domain[State], block: int, states: Iterable[State]) -> State:
    joined, *others = states
    for other in others:
        joined = domain.join(block, joined, other, widen=False)
    return joined


def successors_of(block: Block) -> list[int]:
    following = [] if block.handler is None else [block.handler]
    if isinstance(block.exit, Jump):
        following.append(block.exit.block)
    elif isinstance(block.exit, Branch):
        # The false edge is searched first, so a loop's body ranks before what follows the loop.
        following += [block.exit.if_false, block.exit.if_true]
    return following


def _reverse_postorder(blocks: tuple[Block, ...]) -> list[int]:
    finished = []
    seen = {0}
    stack = [(0, iter(successors_of(blocks[0])))]
    while stack:
        block, successors = stack[-1]
        following = next((successor for successor in successors if successor not in seen), None)
        if following is None:
            finished.append(block)
            stack.pop()
        else:
            seen.add(following)
            stack.append((following, iter(successors_of(blocks[following]))))
    return finished[::-1]

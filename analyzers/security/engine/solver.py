"""Finds the fixed point of any abstract domain over a function's control-flow graph."""

import heapq
from collections.abc import Iterable
from typing import Protocol, TypeVar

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
    rank = {block: position for position, block in enumerate(order)}
    loop_heads = {
        successor
        for block in order
        for successor in _successors(function.blocks[block])
        if rank[successor] <= rank[block]
    }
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


def _meet(domain: Domain[State], block: int, states: Iterable[State]) -> State:
    joined, *others = states
    for other in others:
        joined = domain.join(block, joined, other, widen=False)
    return joined


def _successors(block: Block) -> list[int]:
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
    stack = [(0, iter(_successors(blocks[0])))]
    while stack:
        block, successors = stack[-1]
        following = next((successor for successor in successors if successor not in seen), None)
        if following is None:
            finished.append(block)
            stack.pop()
        else:
            seen.add(following)
            stack.append((following, iter(_successors(blocks[following]))))
    return finished[::-1]

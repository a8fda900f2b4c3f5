"""Decides how far the analysis looks below a function that it starts from.

Untrusted data is followed all the way. Other calls only tell what a function returns, and what it
would do with a parameter if a caller tainted it, so they are followed a few levels deep.
"""

from collections.abc import Sequence

from analyzers.security.engine.arguments import Site
from analyzers.security.engine.frame import Frame
from analyzers.security.engine.program import Program
from analyzers.security.engine.summary import LEVELS, Attention
from analyzers.security.engine.values import (
    SURE,
    FunctionId,
    Origin,
    Place,
    Taints,
    Value,
    input_value,
)
from retrieval.parsing.form import Function

_IDLE_LEVELS = 1
"""Below a callee that is given no parameter's data."""
_THIN = 12
_LARGE = 150
"""A function of more instructions counts as three levels, unless it may read a source."""
_CAPTURES = -1
"""Among the positions of tainted parameters: the variables of enclosing functions."""


def of_callee(frame: Frame, callee: FunctionId, arguments: Sequence[Value]) -> Attention | None:
    """None if the call is not followed."""
    levels = frame.attention.levels
    held = [frame.contents(value) for value in arguments]
    tainted = tuple(at for at, taints in enumerate(held) if _is_tainted(frame, taints))
    function = frame.program.function(callee)
    if function.captures and _is_tainted(frame, _captured(frame, callee)):
        tainted += (_CAPTURES,)
    if tainted:
        return Attention(_IDLE_LEVELS, tainted)
    if function.captures and function.parent == frame.identifier.position:
        return Attention(levels)
    if not is_thin(function):
        levels -= 1
    is_idle = not any(_has_parameter(frame, taints) for taints in held)
    if is_idle:
        levels = min(levels, _IDLE_LEVELS)
    if _size(function) > _LARGE and not names_a_source(frame.program, callee):
        levels -= 2
    if (is_idle or levels < _IDLE_LEVELS) and _must_give_way(frame, callee):
        levels = -1
    frame.summary.is_cut |= levels < 0
    return Attention(levels) if levels >= 0 else None


def _must_give_way(frame: Frame, callee: FunctionId) -> bool:
    """When steps run short, remote calls are dropped so that the starting function can finish."""
    return (
        frame.summaries.is_strained
        and frame.attention.levels < LEVELS
        and not frame.attention.tainted
        and not (frame.attention.levels > 0 and is_thin(frame.program.function(callee)))
        and not names_a_source(frame.program, callee)
    )


def is_worth_a_search(frame: Frame, site: Site) -> bool:
    """Whether to look through the repository for what the call may run."""
    if frame.mode == "surface":
        return False
    taints = frame.contents(*(given.value for given in site.arguments))
    if _is_tainted(frame, taints):
        return True
    if not _has_parameter(frame, taints):
        return False
    frame.summary.is_cut |= frame.attention.levels <= _IDLE_LEVELS
    return frame.attention.levels > _IDLE_LEVELS


def is_thin(function: Function) -> bool:
    """Whether it only passes things on, and so does not count as a level."""
    return _size(function) <= _THIN


def _size(function: Function) -> int:
    return sum(len(block.instructions) for block in function.blocks)


def names_a_source(program: Program, function: FunctionId) -> bool:
    return not program.catalog(function.path).source_words.isdisjoint(
        program.usage(function).mentions
    )


def _captured(frame: Frame, closure: FunctionId) -> Taints:
    holders = frame.program.shared_variables(closure)
    captures = frame.program.function(closure).captures
    return frame.contents(*(frame.load(input_value(holders[name]), name) for name in captures))


def _is_tainted(frame: Frame, taints: Taints) -> bool:
    return any(_is_untrusted(origin, frame.attention) for origin, _ in taints)


def _is_untrusted(origin: Origin | Place, attention: Attention) -> bool:
    if isinstance(origin, Origin):
        return origin.confidence >= SURE
    if origin.kind == "closure":
        return _CAPTURES in attention.tainted
    return origin.kind == "parameter" and origin.root[0] in attention.tainted


def _has_parameter(frame: Frame, taints: Taints) -> bool:
    """The receiver does not count: nearly every call in a method is given some of it."""
    return any(
        isinstance(origin, Origin) or origin.kind == "closure" or frame.is_argument(origin)
        for origin, _ in taints
    )

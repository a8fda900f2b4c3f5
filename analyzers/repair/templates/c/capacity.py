"""Says how many bytes a buffer holds, in words that are true where it is written to."""

import re
from dataclasses import dataclass

from analyzers.repair.templates.c.calls import (
    bare,
    callee,
    calls_of,
    function_of,
    is_pure,
    name_of,
    parameters,
)
from analyzers.repair.templates.c.declarations import Declared, assigned, declared, number
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.syntax import Code, Declined
from retrieval.index.index import Index

_BYTE = re.compile(r"((un)?signed )?char|u?_?int8_t|u_?char|u8|BYTE")
_MOST_CALLS = 3


@dataclass(frozen=True)
class Capacity:
    code: str
    """An expression that needs no parentheses."""
    size: int | None


def _size_of(code: Code) -> str:
    """In the file's own spelling."""
    omits_parentheses = re.search(r"sizeof \w", code.root.text)
    return f"sizeof {code.text}" if omits_parentheses else f"sizeof({code.text})"


def capacity(buffer: Code, index: Index, depth: int = 0) -> Capacity:
    buffer = bare(buffer)
    found = declared(buffer, index)
    if found and len(found.layers) == 1 and _BYTE.fullmatch(found.base) and is_pure(buffer):
        if found.bound:
            return Capacity(_size_of(buffer), number(found.bound.text, found.bound, index))
        if buffer.type == "identifier" and found.is_parameter and not assigned(buffer):
            if depth < _MOST_CALLS:
                return _from_callers(buffer, index, depth)
        elif allocation := _allocated(buffer, found, index):
            return allocation
    raise Declined(f"the size of `{buffer.text}` is not known here")


def _allocated(pointer: Code, found: Declared, index: Index) -> Capacity | None:
    values = [bare(value) for value in assigned(pointer) if value.text not in ("NULL", "nullptr")]
    is_local = function_of(pointer).contains(found.declaration) or pointer.type != "identifier"
    if not is_local or len(values) != 1 or callee(values[0]) not in ("malloc", "calloc"):
        return None
    factors = [each for each in arguments(values[0]) if each.text not in ("1", "sizeof(char)")]
    size = number(factors[0].text, pointer, index) if len(factors) == 1 else None
    if size is None or values[0].start > pointer.start:
        return None
    return Capacity(_enclosed(factors[0].text), size)


def _from_callers(parameter: Code, index: Index, depth: int) -> Capacity:
    """A parameter that every caller sets to the size; else the size that all their buffers have."""
    function = function_of(parameter)
    names = [name_of(each) for each in parameters(function)]
    calls = [arguments(call) for call in calls_of(function, index)]
    if not calls or any(len(given) != len(names) for given in calls):
        raise Declined(f"the size of `{parameter.text}` is known only to its callers")
    position = names.index(parameter.text)
    buffers = [given[position] for given in calls]
    capacities = [capacity(buffer, index, depth + 1) for buffer in buffers]
    for place, name in enumerate(names):
        tells_size = all(
            _is_size(given[place], known, index)
            for given, known in zip(calls, capacities, strict=True)
        )
        uses = [each for each in function.find("identifier") if each.text == name]
        if tells_size and uses and not assigned(uses[-1]):
            return Capacity(name, None)
    size = capacities[0].size
    if size is None or any(each.size != size for each in capacities):
        raise Declined(f"the callers pass `{parameter.text}` in different sizes")
    first = declared(buffers[0], index)
    bound = first.bound.text if first and first.bound else ""
    is_visible = (
        re.fullmatch(r"\w+", bound) and index.resolve(function.syntax.path, (bound,)).targets
    )
    return Capacity(bound if is_visible else str(size), size)


def _is_size(given: Code, known: Capacity, index: Index) -> bool:
    if re.sub(r"[\s()]", "", given.text) == re.sub(r"[\s()]", "", known.code):
        return True
    is_named = given.type == "identifier"
    return is_named and known.size is not None and number(given.text, given, index) == known.size


def _enclosed(text: str) -> str:
    return text if re.fullmatch(r"\w+", text) else f"({text})"

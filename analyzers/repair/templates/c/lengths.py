"""Keeps a length or an index within its buffer."""

import re

from analyzers.repair.edits import Candidate
from analyzers.repair.templates.c.calls import (
    bare,
    callee,
    calls_in,
    function_of,
    is_pure,
    operand,
    sink_call,
)
from analyzers.repair.templates.c.capacity import capacity
from analyzers.repair.templates.c.declarations import assigned, declared, number
from analyzers.repair.templates.c.refusal import guard_before
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_BUFFER_AND_LENGTH = {
    "memcpy": (0, 2),
    "memmove": (0, 2),
    "memset": (0, 2),
    "strncpy": (0, 2),
    "read": (1, 2),
    "recv": (1, 2),
    "recvfrom": (1, 2),
    "fread": (0, 2),
    "fgets": (0, 1),
    "snprintf": (0, 1),
}
_STEPS = ("update_expression", "assignment_expression")
_UNSIGNED = re.compile(r"unsigned.*|size_t|std::size_t|u_?int\d*(_t)?|u\d+")


def check_length(flow: Flow, index: Index) -> Candidate:
    return _within_buffer(sink_call(flow, index), index)


def _within_buffer(call: Code, index: Index) -> Candidate:
    name, given = callee(call), arguments(call)
    if name == "strncat":
        room = f"{capacity(given[0], index).code} - strlen({given[0].text}) - 1"
        if "sizeof" not in given[2].text and number(given[2].text, call, index) is None:
            raise Declined("the length says how much to append, not how much room is left")
        return Candidate((given[2].replace(room),), f"Append no more than {given[0].text} holds")
    if name not in _BUFFER_AND_LENGTH:
        raise Declined(f"no template bounds `{name}`")
    buffer, length = (given[position] for position in _BUFFER_AND_LENGTH[name])
    if name == "fread" and given[1].text != "1":
        if length.text != "1":
            raise Declined("the length is a count of larger items")
        length = given[1]
    known = capacity(buffer, index)
    fixed = number(length.text, call, index)
    if fixed is not None or "sizeof" in length.text:
        if name not in ("fgets", "snprintf"):
            raise Declined("the length is fixed, so either it or the buffer is mistaken")
        return Candidate((length.replace(known.code),), f"Pass the true size of {buffer.text}")
    if not is_pure(length):
        raise Declined("the length cannot be computed twice")
    if bare(length).type == "binary_expression" and not re.fullmatch(r".* \+ 1", length.text):
        _require_no_product(length)
    comparison = ">=" if _is_terminated_later(call, buffer) or name == "strncpy" else ">"
    condition = _beyond(length, comparison, known.code, index)
    return Candidate((guard_before(call, condition),), f"Refuse what does not fit {buffer.text}")


def check_index(flow: Flow, index: Index) -> Candidate:
    place = Code.at(*flow.sink, index)
    elements = place.find("subscript_expression")
    if len(elements) != 1:
        raise Declined("the flaw is not in one plain use of an array")
    array, position = elements[0].items[0], elements[0].items[-1]
    if position.type == "subscript_argument_list":
        position = position.items[0]
    found = declared(array, index)
    if found is None or found.bound is None or not is_pure(array):
        raise Declined(f"the length of `{array.text}` is not known here")
    for copy in calls_in(function_of(array), *_BUFFER_AND_LENGTH):
        given = [each.text for each in arguments(copy)]
        if copy.end < array.start and array.text in given and position.text in given:
            # The guard of the copy that this terminates covers both.
            return _within_buffer(copy, index)
    is_stepped = any(each.type in _STEPS for each in assigned(position))
    if position.type not in ("identifier", "field_expression") or is_stepped:
        raise Declined("the index is computed, or counts in a loop, so the mistake may lie there")
    count = f"sizeof({array.text}) / sizeof({array.text}[0])"
    edit = guard_before(elements[0], _beyond(position, ">=", count, index))
    return Candidate((edit,), f"Refuse an index outside {array.text}")


def _require_no_product(length: Code) -> None:
    if any(each.text_of("operator") in ("*", "<<") for each in length.find("binary_expression")):
        raise Declined("the length is a product, which can wrap around before it is tested")


def _is_terminated_later(call: Code, buffer: Code) -> bool:
    """Whether the byte after the data is needed: it is written, or is a zero that was there."""
    function = function_of(call)
    for element in function.find("subscript_expression"):
        is_written = element.node.field == "left" and element.start > call.end
        if is_written and element.items[0].text == bare(buffer).text:
            return True
    name = re.escape(bare(buffer).text)
    is_zeroed = re.search(rf'{name}\[\w+\] = (\{{ ?0? ?\}}|"")|memset\({name}, 0', function.text)
    return bool(is_zeroed and re.search(rf"char {name}\b", function.text))


def _beyond(value: Code, comparison: str, limit: str, index: Index) -> str:
    found = declared(value, index)
    if (found and _UNSIGNED.fullmatch(found.base)) or callee(value) == "strlen":
        return f"{operand(value)} {comparison} {limit}"
    too_large = f"(size_t){operand(value)} {comparison} {limit}"
    return f"{value.text} < 0 || {too_large}" if found else too_large

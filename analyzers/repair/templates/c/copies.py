"""Bounds the string functions that write as much as they are given."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.c.calls import (
    bare,
    callee,
    calls_in,
    function_of,
    helper,
    include,
    sink_call,
)
from analyzers.repair.templates.c.capacity import capacity
from analyzers.repair.templates.c.declarations import assigned
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_COPIES = ("strcpy", "strcat", "sprintf", "vsprintf")
_FORMAT_POSITION = {"scanf": 0, "fscanf": 1, "sscanf": 1}
_SCANNED = re.compile(r"%(?P<skip>\*?)(?P<width>\d*)(?P<kind>\[\^?\]?[^\]]*\]|[hlLjztm]*.)")
_READ_LINE = r"""
/* Reads a line without its newline. What does not fit is dropped. */
static char *read_bounded_line(char *line, size_t size)
{
	int next;

	if (fgets(line, (int)size, stdin) == NULL) {
		return NULL;
	}
	if (strchr(line, '\n') == NULL) {
		do {
			next = getchar();
		} while (next != '\n' && next != EOF);
	}
	line[strcspn(line, "\n")] = '\0';
	return line;
}
"""


def bound_copy(flow: Flow, index: Index) -> Candidate:
    call = sink_call(flow, index)
    name = callee(call)
    if name in _FORMAT_POSITION:
        return Candidate((_with_widths(call, index),), f"Give each string of {name} a width")
    if name not in (*_COPIES, "gets") or not arguments(call):
        raise Declined(f"no template bounds `{name}`")
    buffer = arguments(call)[0]
    if name == "gets":
        edits = [
            *include(call, "stdio.h", "string.h"),
            helper(call, "read_bounded_line", _READ_LINE),
            call.replace(f"read_bounded_line({buffer.text}, {capacity(buffer, index).code})"),
        ]
        return Candidate(tuple(edits), f"Read no more than {buffer.text} holds")
    if length := _allocation_without_terminator(call):
        return Candidate((length.append(" + 1"),), "Allocate room for the string's terminator")
    _require_no_use_of_full_length(call, buffer)
    # Once one write may fill the buffer, every write after it must be bounded too.
    writes = [
        each
        for each in calls_in(function_of(call), *_COPIES)
        if each == call or (_writes_to(each, buffer) and _can_overflow(each))
    ]
    edits = [edit for each in writes for edit in _bounded(each, index)]
    return Candidate(tuple(edits), f"Write no more than {buffer.text} holds")


def _writes_to(call: Code, buffer: Code) -> bool:
    target = bare(arguments(call)[0])
    return buffer.text in (target.text, target.text_of("left"))


def _can_overflow(call: Code) -> bool:
    buffer, *sources = arguments(call)
    appends = callee(call) == "strcat" or buffer.type == "binary_expression"
    return appends or any(each.type != "string_literal" for each in sources)


def _bounded(call: Code, index: Index) -> list[Replacement]:
    name, (buffer, *rest) = callee(call), arguments(call)
    size = capacity(buffer, index).code
    if name != "strcat" and call.parent.type != "expression_statement":
        raise Declined(f"the result of `{name}` is used, and would mean something else")
    if any(each.text == buffer.text for each in rest):
        raise Declined(f"`{buffer.text}` is copied onto itself")
    function = call.items[0]
    if name == "strcat":
        room = f", {size} - strlen({buffer.text}) - 1"
        renamed = function.replace(function.text.replace(name, "strncat"))
        return [*include(call, "string.h"), renamed, rest[0].append(room)]
    bounded = "vsnprintf" if name == "vsprintf" else "snprintf"
    added = f', {size}, "%s"' if name == "strcpy" else f", {size}"
    renamed = function.replace(function.text.replace(name, bounded))
    return [*include(call, "stdio.h"), renamed, buffer.append(added)]


def _allocation_without_terminator(call: Code) -> Code | None:
    buffer, *rest = arguments(call)
    values = [bare(value) for value in assigned(buffer)]
    if callee(call) != "strcpy" or len(values) != 1 or callee(values[0]) != "malloc":
        return None
    length = arguments(values[0])[0]
    origins = assigned(length) if length.type == "identifier" else [length]
    return length if [each.text for each in origins] == [f"strlen({rest[0].text})"] else None


def _require_no_use_of_full_length(call: Code, buffer: Code) -> None:
    """Code that goes by the source's length would still reach past a shortened copy."""
    function = function_of(call)
    measures = {f"strlen({source.text})" for source in arguments(call)[1:]}
    for name in function.find("identifier"):
        if name.start > call.end and any(each.text in measures for each in assigned(name)):
            measures.add(name.text)
    for user in function.find("subscript_expression", "for_statement", "call_expression"):
        texts = {
            each.text for each in user.find("identifier", "call_expression", "field_expression")
        }
        if user.start > call.end and buffer.text in texts and texts & measures:
            raise Declined(f"later code takes `{buffer.text}` to hold the whole string")


def _with_widths(call: Code, index: Index) -> Replacement:
    pattern, *targets = arguments(call)[_FORMAT_POSITION[callee(call)] :]
    stored = [m for m in _SCANNED.finditer(pattern.text) if not m["skip"] and m["kind"] != "%"]
    if pattern.type != "string_literal" or len(stored) != len(targets):
        raise Declined("the format is not written in the call")
    text = pattern.text
    for match, target in reversed(list(zip(stored, targets, strict=True))):
        if match["kind"][0] not in "s[":
            continue
        size = capacity(target, index).size
        if size is None:
            raise Declined(f"a width must be a number, and the size of `{target.text}` is none")
        width = min(int(match["width"] or size), size - 1)
        text = f"{text[: match.start('width')]}{width}{text[match.end('width') :]}"
    return pattern.replace(text)

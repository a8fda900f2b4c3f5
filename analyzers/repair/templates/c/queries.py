"""Binds the values of an SQLite statement, or has SQLite quote them."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.binding import COMMENT
from analyzers.repair.templates.c.calls import (
    BLOCKS,
    callee,
    calls_in,
    function_of,
    helper,
    include,
    is_pure,
    sink_call,
)
from analyzers.repair.templates.c.capacity import capacity
from analyzers.repair.templates.c.declarations import assigned, declared
from analyzers.repair.templates.c.refusal import guard
from analyzers.repair.templates.c.texts import Text, text_behind
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.layout import lines_after, lines_before, statement_of
from analyzers.repair.templates.sql import Dialect, StatementRewriter
from analyzers.repair.templates.strings import HOLE, hole, hole_number, in_lines, parts_of
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.typed import own_statement, quoted, without_lines
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_QUOTED = "Have SQLite quote the values that are put into the statement"
_ESCAPE = r"""
// Doubles each quote, so that the text can stand between quotes in SQL.
static std::string sql_escape(const std::string &text)
{
	char *escaped = sqlite3_mprintf("%q", text.c_str());
	std::string result = escaped ? escaped : "";
	sqlite3_free(escaped);
	return result;
}
"""
_MARKED = Dialect("?{number}")


def bind_values(flow: Flow, index: Index) -> Candidate:
    call = sink_call(flow, index)
    if not callee(call).startswith("sqlite3_"):
        raise Declined("only SQLite's calls have a template in C")
    text = text_behind(arguments(call)[1], flow, index)
    if callee(text.call) in ("strcpy", "strcat"):
        raise Declined("the statement is put together piece by piece")
    variables = text.variables(index)
    if any(text.verbs[number] != "%s" for number in variables if text.verbs):
        raise Declined("a value in the statement has a format of its own")
    others = set(range(len(text.built.values))) - set(variables)
    marked = StatementRewriter(others, _MARKED).rewrite(text.built.text)
    slots = [slot for slot in marked.slots if slot] if marked else []
    if marked is None or not slots or len(slots) != len(marked.slots):
        raise Declined(
            "the input is not where SQL takes a value, or the statement has placeholders"
        )
    step = _first_step(call, text)
    if step:
        return Candidate(tuple(_bound(text, marked.text, slots, step, index)), COMMENT)
    return Candidate(tuple(_escaped(text, marked.text, slots, index)), _QUOTED)


def _first_step(call: Code, text: Text) -> Code | None:
    """The call that first runs the prepared statement, if the values still hold there."""
    function = function_of(call)
    if "prepare" not in callee(call) or not function.contains(text.call):
        return None
    name = arguments(call)[-2].text.removeprefix("&")
    steps = [each for each in calls_in(function, "sqlite3_step") if each.start > call.end]
    step = next((each for each in steps if arguments(each)[0].text == name), None)
    if step is None or statement_of(step, BLOCKS).contains(call):
        return None
    between = call.syntax.content[text.call.end : step.start].decode()
    for value in text.built.values:
        if not is_pure(value) or re.search(rf"(?<![\w\"]){re.escape(value.text)}(?!\w)", between):
            return None
    block = text.call.inside("compound_statement")
    return step if block and block.contains(step) else None


def _bound(
    text: Text, marked: str, slots: list[str], step: Code, index: Index
) -> list[Replacement]:
    lines = []
    for position, slot in reversed(list(enumerate(slots, start=1))):
        parts = ["?" if isinstance(p, int) else _literal(p) for p in parts_of(slot)]
        code = " || ".join(parts)
        marked = marked.replace(f"?{position}", f"({code})" if len(parts) > 1 else code)
    for position, mark in enumerate(HOLE.findall("".join(slots)), start=1):
        value = text.c_string(hole_number(mark), index)
        given = f"{arguments(step)[0].text}, {position}, {value}"
        lines.append(f"sqlite3_bind_text({given}, -1, SQLITE_TRANSIENT);")
    binding = lines_before(statement_of(step, BLOCKS), "\n".join(lines))
    if not HOLE.search(marked):
        if plain := _as_constant(text, marked, index):
            return [*plain, binding]
        if not text.verbs and text.call.parent.type == "parenthesized_expression":
            raise Declined("the statement is a temporary string")
    codes = [value.text for value in text.built.values]
    return [text.rewritten(marked, codes, text.verbs), binding]


def _literal(content: str) -> str:
    return "'" + content.replace("'", "''") + "'"


def _as_constant(text: Text, marked: str, index: Index) -> list[Replacement]:
    """A buffer that would only hold a copy of a literal gives way to the literal."""
    call = text.call
    if callee(call) not in ("snprintf", "sprintf") or call.parent.type != "expression_statement":
        return []
    buffer = arguments(call)[0]
    found = declared(buffer, index)
    uses = [each for each in function_of(call).find("identifier") if each.text == buffer.text]
    outside = [each for each in uses if not call.contains(each)]
    if (
        not found
        or not found.bound
        or len(outside) != 2
        or assigned(buffer)
        or "," in found.declaration.text
    ):
        return []
    literal = in_lines(text.built, marked, quoted, "")
    return [
        without_lines(found.declaration),
        call.replace(f"const char *{buffer.text} = {literal}"),
    ]


def _escaped(text: Text, marked: str, slots: list[str], index: Index) -> list[Replacement]:
    for position, slot in reversed(list(enumerate(slots, start=1))):
        marked = marked.replace(f"?{position}", _literal(slot))
    numbers = [n for n in range(len(text.built.values)) if hole(n) in "".join(slots)]
    codes, call = [value.text for value in text.built.values], text.call
    if not text.verbs:
        codes = [f"sql_escape({code})" if n in numbers else code for n, code in enumerate(codes)]
        return [helper(call, "sql_escape", _ESCAPE), text.rewritten(marked, codes, [])]
    verbs = ["%q" if number in numbers else verb for number, verb in enumerate(text.verbs)]
    if not all(re.fullmatch(r"%[\d.]*l{0,2}[sqQwdiufx]", verb) for verb in verbs):
        raise Declined("SQLite's printf lacks one of the format's conversions")
    edit = text.rewritten(marked, codes, verbs)
    return [edit] if callee(call) == "sqlite3_mprintf" else [edit, *_through_sqlite(call, index)]


def _through_sqlite(call: Code, index: Index) -> list[Replacement]:
    """A statement that was cut short could lose a condition, so it must not run."""
    if callee(call) not in ("snprintf", "sprintf") or call.parent.type != "expression_statement":
        raise Declined(f"the result of `{callee(call)}` is used")
    buffer, *rest = arguments(call)
    size = rest[0].text if callee(call) == "snprintf" else capacity(buffer, index).code
    end = rest[0].end if callee(call) == "snprintf" else buffer.end
    statement = own_statement(call)
    return [
        *include(call, "string.h", "sqlite3.h"),
        Replacement(call.syntax.path, call.start, end, f"sqlite3_snprintf({size}, {buffer.text}"),
        lines_after(statement, guard(statement, f"strlen({buffer.text}) + 1 >= {size}")),
    ]

"""Quotes the values of a command that `system` or `popen` hands to the shell."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.c.calls import (
    callee,
    function_of,
    helper,
    include,
    is_pure,
    operand,
    sink_call,
)
from analyzers.repair.templates.c.capacity import capacity
from analyzers.repair.templates.c.refusal import guard
from analyzers.repair.templates.c.texts import Text, fixed_text, text_behind
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.commands import QUOTED
from analyzers.repair.templates.layout import indent_unit, lines_before, unused_name
from analyzers.repair.templates.shell import Command, outside_quotes, read_command
from analyzers.repair.templates.strings import hole
from analyzers.repair.templates.syntax import Declined
from analyzers.repair.templates.typed import own_statement
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_QUOTE = r"""
/* Makes the text one word for a POSIX shell. Returns NULL if that does not fit. */
static char *shell_quote(char *word, size_t size, const char *text)
{
	size_t length = 0;

	word[length++] = '\'';
	while (*text != '\0') {
		size_t plain = strcspn(text, "'");
		size_t piece = plain > 0 ? plain : 4;

		if (length + piece + 2 > size) {
			return NULL;
		}
		memcpy(word + length, plain > 0 ? text : "'\\''", piece);
		length += piece;
		text += plain > 0 ? plain : 1;
	}
	word[length++] = '\'';
	word[length] = '\0';
	return word;
}
"""
_QUOTE_STRING = r"""
// Makes the text one word for a POSIX shell.
static std::string shell_quote(const std::string &text)
{
	return "'" + std::regex_replace(text, std::regex("'"), "'\\''") + "'";
}
"""
_SEVERAL = re.compile(r"(?i).*(args|options|opts|flags|command|cmd)\W*")


def quote_values(flow: Flow, index: Index) -> Candidate:
    call = sink_call(flow, index)
    if callee(call) not in ("system", "popen") or "windows.h" in call.root.text:
        raise Declined("the command is not run by a POSIX shell, or the input chooses the program")
    text = text_behind(arguments(call)[0], flow, index)
    values, untrusted = text.built.values, text.variables(index)
    command = _command(text, untrusted, index)
    if callee(text.call) in ("strcpy", "strcat"):
        raise Declined("the command is put together piece by piece")
    buffers = _buffer_names(text, untrusted) if text.verbs else {}
    codes = [value.text for value in values]
    for number in untrusted:
        codes[number] = buffers[number] if text.verbs else f"shell_quote({codes[number]})"
    checks = _checks(text, command, buffers, index)
    edits = [
        *include(text.call, "string.h" if text.verbs else "regex"),
        helper(text.call, "shell_quote", _QUOTE if text.verbs else _QUOTE_STRING),
        *checks,
        text.rewritten(outside_quotes(command.text, untrusted), codes, text.verbs),
        *_bounding(text, index),
    ]
    return Candidate(tuple(edits), QUOTED)


def _command(text: Text, untrusted: list[int], index: Index) -> Command:
    values = text.built.values
    if any(_SEVERAL.fullmatch(values[n].text) or not is_pure(values[n]) for n in untrusted):
        raise Declined("a value may be meant to hold several arguments")
    # A constant may name the program, which must be known to judge its arguments.
    known = text.built.text
    for number, value in enumerate(values):
        known = known.replace(hole(number), fixed_text(value, index) or hole(number))
    read_command(known, untrusted)
    return read_command(text.built.text, untrusted)


def _checks(
    text: Text, command: Command, buffers: dict[int, str], index: Index
) -> list[Replacement]:
    """Refuses options, and quotes each value into its buffer."""
    values, statement = text.built.values, own_statement(text.call)
    tests = [f"{operand(values[number])}[0] == '-'" for number in command.may_be_options]
    lines = []
    for name, code in {name: values[number].text for number, name in buffers.items()}.items():
        lines.append(f"char {name}[{_room(text, index)}];")
        tests.append(f"shell_quote({name}, sizeof({name}), {code}) == NULL")
    if not tests:
        return []
    return [lines_before(statement, "\n".join([*lines, guard(statement, " || ".join(tests))]))]


def _buffer_names(text: Text, untrusted: list[int]) -> dict[int, str]:
    """By hole. A value that is used twice has one buffer, and no two values share one."""
    names: dict[str, str] = {}
    for number in untrusted:
        if text.verbs[number] != "%s":
            raise Declined("a value in the command has a format of its own")
        value = text.built.values[number]
        words = re.findall(r"[a-zA-Z]\w*|\d+", value.text.replace(".c_str", ""))
        name = unused_name(function_of(value), "_".join(["quoted", *words[-2:]]))
        if name in names.values():
            name = unused_name(function_of(value), f"{name}_{number + 1}")
        names.setdefault(value.text, name)
    return {number: names[text.built.values[number].text] for number in untrusted}


def _room(text: Text, index: Index) -> str:
    known = capacity(arguments(text.call)[0], index)
    return known.code if known.size else "4096"


def _bounding(text: Text, index: Index) -> list[Replacement]:
    """The quotes make the command longer, and one that was cut short must not run."""
    call, statement = text.call, text.call.parent
    if callee(call) not in ("sprintf", "snprintf"):
        return []
    if statement.type != "expression_statement":
        if callee(call) == "sprintf":
            raise Declined("the result of `sprintf` is used, and would mean something else")
        return []
    buffer, second = arguments(call)[:2]
    size = operand(second) if callee(call) == "snprintf" else capacity(buffer, index).code
    # The call itself becomes the guard's condition.
    rest = guard(statement, "").removeprefix("if (")
    rest = rest.replace("\t", indent_unit(call)).replace("\n", f"\n{statement.indent}")
    edits = [
        call.prepend("if ((size_t)"),
        Replacement(call.syntax.path, call.end, statement.end, f" >= {size}{rest}"),
    ]
    if callee(call) == "sprintf":
        edits += [call.items[0].replace("snprintf"), buffer.append(f", {size}")]
    return edits

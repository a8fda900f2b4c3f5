"""Starts a program with a list of arguments, or quotes the values where a shell is needed."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.commands import (
    AS_LIST,
    QUOTED,
    CommandString,
    command_strings,
    only_variable,
    quoting,
    require_repeatable,
    text_code,
    word_codes,
)
from analyzers.repair.templates.javascript.language import JAVASCRIPT
from analyzers.repair.templates.javascript.modules import add_function, is_free
from analyzers.repair.templates.javascript.refusal import guard
from analyzers.repair.templates.javascript.strings import operand
from analyzers.repair.templates.language import Call
from analyzers.repair.templates.layout import item_after, unused_name, without_item
from analyzers.repair.templates.scripts import require_posix_shell
from analyzers.repair.templates.shell import CHOOSES_PROGRAM, read_command
from analyzers.repair.templates.strings import hole
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_WITHOUT_SHELL = {"exec": "execFile", "execSync": "execFileSync"}
_QUOTE = r"""return "'" + String(value).replace(/'/g, "'\\''") + "'" """.strip()


def separate_arguments(flow: Flow, index: Index) -> Candidate:
    tracer = Tracer(JAVASCRIPT, flow, index)
    call = tracer.sink_call()
    command, listed = call.arguments[0], next(iter(call.arguments[1:]), None)
    shell = _shell_setting(call)
    if flow.sink_name.rpartition(".")[2] not in _WITHOUT_SHELL:
        if listed and listed.type == "array" and shell:
            return _without_shell(tracer, command, listed, shell)
        if listed and [each.text[1:-1] for each in listed.items[:-1]] == ["-c"]:
            require_posix_shell(tracer, command)
            command = listed.items[-1]
        elif not shell or (listed and listed.type != "object"):
            raise Declined(CHOOSES_PROGRAM)
    if shell:
        require_posix_shell(tracer, shell.items[-1])
    strings = command_strings(tracer, command)
    edits = [
        _option_check(tracer, value, string.built.code)
        for string in strings
        for value in string.may_be_options
    ]
    first = strings[0]
    is_plain = not shell and flow.sink_name.startswith("child_process.")
    is_listable = is_plain and first.command.words and only_variable(tracer, command, first.built)
    if is_listable and (renamed := _renamed(tracer, call)):
        return Candidate((*edits, *renamed, *_as_list(tracer, command, first)), AS_LIST)
    for string in strings:
        edits.append(add_function(string.built.code, "shellQuote", _QUOTE))
        edits.append(quoting(tracer, string, "shellQuote", takes_any=True))
    return Candidate(tuple(edits), QUOTED)


def _shell_setting(call: Call) -> Code | None:
    pairs = [pair for each in call.arguments if each.type == "object" for pair in each.items]
    return next((pair for pair in pairs if pair.text_of("key") == "shell"), None)


def _renamed(tracer: Tracer, call: Call) -> list[Replacement]:
    """Calls `execFile` instead. Empty if `exec` came here by a way that is not plain."""
    new, function = _WITHOUT_SHELL.get(call.name), call.code.items[0]
    if new is None:
        return []
    if call.receiver:
        return [function.items[-1].replace(new)]
    first, *uses = tracer.mentions(function)
    imported = first.parent if first.parent.type == "import_specifier" else first
    is_listed = imported.parent.type in ("object_pattern", "named_imports")
    if not is_listed or imported.text != call.name:
        return []
    if any(each.text == new for each in imported.parent.items):
        return [function.replace(new)]
    if not is_free(function, new):
        return []
    return [function.replace(new), item_after(imported, new) if uses[1:] else imported.replace(new)]


def _as_list(tracer: Tracer, command: Code, string: CommandString) -> list[Replacement]:
    program, *arguments = word_codes(tracer, string)
    listed = f"[{', '.join(arguments)}]"
    if not JAVASCRIPT.is_variable(command):
        return [command.replace(f"{program}, {listed}")]
    stem = re.sub(r"(?i)(command|cmd)$", "", command.text)
    name = unused_name(JAVASCRIPT.function_of(command), f"{stem}Args" if stem else "args")
    target = tracer.steps(command)[0].target
    return [
        target.replace(name),
        string.built.code.replace(listed),
        command.replace(f"{program}, {name}"),
    ]


def _without_shell(tracer: Tracer, program: Code, listed: Code, shell: Code) -> Candidate:
    """The arguments are a list already, which the shell joins and splits again."""
    codes = [program, *listed.items]
    words, untrusted = [], set()
    for number, code in enumerate(codes):
        built = JAVASCRIPT.read(code)
        is_special = built and not re.fullmatch(r"[\w./:=,%+@-]*", built.plain)
        if is_special or code.type == "spread_element":
            raise Declined("the arguments may rely on the shell")
        words.append(built.plain if built and not built.values else hole(number))
        if tracer.is_input(code):
            untrusted.add(number)
    # A later option keeps `--` out, since the list stays as it is written.
    command = read_command(" ".join([*words, "--later"]), untrusted)
    if command.words is None:
        raise Declined("the command needs a shell")
    checks = [_option_check(tracer, codes[number], listed) for number in command.may_be_options]
    removed = without_item(shell if shell.parent.items[1:] else shell.parent)
    return Candidate((*checks, removed), AS_LIST)


def _option_check(tracer: Tracer, value: Code, place: Code) -> Replacement:
    require_repeatable(tracer, value)
    dash = JAVASCRIPT.string("-", (), place)
    condition = f"{operand(text_code(tracer, value))}.startsWith({dash})"
    return JAVASCRIPT.before(place, guard(tracer, place, condition, "Invalid argument"))

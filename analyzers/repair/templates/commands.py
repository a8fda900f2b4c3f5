"""Finds the string behind a shell command, and the untrusted values in it."""

import re
from dataclasses import dataclass

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.defaults import defaults_of
from analyzers.repair.templates.shell import (
    Command,
    has_optional_operands,
    outside_quotes,
    read_command,
)
from analyzers.repair.templates.strings import HOLE, LINE_BREAK, Built, hole, hole_number, parts_of
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer

AS_LIST = "Start the program with a list of arguments instead of a shell command"
QUOTED = "Quote each value for the shell, so that it stays one argument"

_MOST_VARIABLES = 8
_SEVERAL = re.compile(
    r"(?i).*(args|arguments|options|opts|flags|params|switches|command|cmd|files|paths|names|glob)\W*"
)
# A setting may name a program together with its options.
_MAY_BE_WORDS = re.compile(r"""^["'`].*\s|environ|getenv|process\.env""")
# Only a shell ends with these for a program that cannot be started.
_SHELL_STATUS = re.compile(r"(?i)(code|status|exit\w*|rc)(\(\))?\s*([!=]==?|in)\s*[(\[{]?12[67]\b")
_QUOTING = re.compile(r"(?i)(shell_?)?quote|escapeshell(arg|cmd)|shell_?escape")


@dataclass(frozen=True)
class CommandString:
    """One string that is a command, or a piece of one."""

    built: Built
    untrusted: frozenset[int]
    command: Command

    @property
    def quotable(self) -> str:
        """Its text, with the untrusted values between no quotes."""
        return outside_quotes(self.command.text, self.untrusted)

    @property
    def may_be_options(self) -> list[Code]:
        return [self.built.values[number] for number in self.command.may_be_options]


def command_strings(tracer: Tracer, code: Code) -> list[CommandString]:
    """The strings that put input into the command. Only one that is all of it has `words`."""
    found: list[CommandString] = []
    _follow(tracer, code, "", found, is_whole=True, depth=0)
    if not found:
        raise Declined("the input is the whole command, or the command's text is not written here")
    return found


def _follow(
    tracer: Tracer, code: Code, before: str, found: list[CommandString], is_whole: bool, depth: int
) -> str:
    """Gives the command's text so far, with a plain word for each value."""
    language = tracer.language
    code = language.unwrapped(code)
    if depth > _MOST_VARIABLES:
        raise Declined("the command passes through too many variables")
    if built := language.read_command(code):
        return _string(tracer, built, before, found, is_whole, depth)
    if language.is_variable(code) and not tracer.is_parameter(code):
        steps, text = tracer.steps(code), before
        for step in steps:
            if step.kind not in ("set", "append"):
                raise Declined("the command is not set by plain assignments")
            start = before if step.kind == "set" else text
            for value in step.values:
                text = _follow(tracer, value, start, found, is_whole and len(steps) == 1, depth + 1)
        return text
    sources = [] if language.joined(code) else tracer.sources(code)
    if not sources and tracer.is_input(code):
        raise Declined("the input is the whole command, or a whole part of it")
    is_whole = is_whole and len(sources) == 1
    if tracer.is_parameter(code):
        sources = [each for each in sources if tracer.is_on_flow(language.function_of(each))]
    texts = [_follow(tracer, each, before, found, is_whole, depth + 1) for each in sources]
    return texts[-1] if texts else before + "word"


def _string(
    tracer: Tracer,
    built: Built,
    before: str,
    found: list[CommandString],
    is_whole: bool,
    depth: int,
) -> str:
    text, untrusted, is_listable = before, set(), is_whole
    for part in parts_of(built.text):
        if isinstance(part, str):
            text += part
            continue
        value = built.values[part]
        if _is_quoted(tracer, value):
            text, is_listable = text + "word", False
        elif _is_piece(tracer, value):
            text = _follow(tracer, value, text, found, False, depth + 1)
            is_listable = False
        elif part not in built.numeric and tracer.is_input(value):
            _require_one_word(tracer, value, text)
            untrusted.add(part)
            text += "word"
        else:
            is_listable &= _is_one_word(tracer, value)
            text += _constant(tracer, value) or "word"
    if untrusted:
        built.require_rewritable()
        command = _read(tracer, built, before, untrusted, is_whole)
        expects_shell = _SHELL_STATUS.search(tracer.language.function_of(tracer.sink).text)
        words = command.words if is_listable and not expects_shell else None
        command = Command(command.text, words, command.may_be_options)
        found.append(CommandString(built, frozenset(untrusted), command))
    return text


def _read(
    tracer: Tracer, built: Built, before: str, untrusted: set[int], is_whole: bool
) -> Command:
    """A piece gets no `--`, since options may follow it."""
    text = built.text
    first = parts_of(text)[0]
    if isinstance(first, int) and first not in untrusted:
        # The program's name is in a variable, and must be known to judge its arguments.
        named = text.replace(hole(first), _constant(tracer, built.values[first]) or "word", 1)
        read_command(before + named, untrusted)
    if is_whole:
        return read_command(text, untrusted)
    if outside_quotes(before + hole(0), {0}) != before + hole(0) or before.count("'") % 2:
        raise Declined("a quote is opened in one part of the command and closed in another")
    command = read_command(f"{before}{text} --later", untrusted)
    return Command(text, None, command.may_be_options)


def _constant(tracer: Tracer, value: Code) -> str | None:
    texts = [tracer.language.read(origin) for origin in tracer.origins(value)]
    return texts[0].plain if len(texts) == 1 and texts[0] and not texts[0].values else None


def _is_quoted(tracer: Tracer, value: Code) -> bool:
    calls = map(tracer.language.call, tracer.ingredients(value))
    return not _is_piece(tracer, value) and any(c and _QUOTING.fullmatch(c.name) for c in calls)


def _is_piece(tracer: Tracer, value: Code) -> bool:
    """Text that the code wrote to be several words, or to hold quotes."""
    texts = map(tracer.language.read, tracer.origins(value))
    return any(text and re.search(r"""[\s'"|;&<>*]|^-""", text.plain) for text in texts)


def _is_one_word(tracer: Tracer, value: Code) -> bool:
    """Whether a trusted value means the same as one argument. An empty one would be no word."""
    texts = [tracer.language.read(origin) for origin in tracer.origins(value)]
    is_special = any(text and re.search(r"^$|[~$?]", text.text) for text in texts)
    is_special |= any(_MAY_BE_WORDS.search(part.text) for part in tracer.ingredients(value))
    return not is_special and not _SEVERAL.fullmatch(value.text) and not _is_joined(tracer, value)


def _is_joined(tracer: Tracer, value: Code) -> bool:
    joined = map(tracer.language.joined, tracer.ingredients(value))
    return any(each and " " in each[0].text for each in joined)


def _require_one_word(tracer: Tracer, value: Code, before: str) -> None:
    """Between no quotes, an empty value is no argument at all, which some programs accept."""
    if before.endswith(" ") and has_optional_operands(before):
        defaults = [each.text for each in tracer.ingredients(value)]
        if any(re.search(r"""(^|, ?)(''|"")\)?$""", text) for text in defaults):
            raise Declined(f"`{value.text}` may be left empty to pass no argument")
    is_quoted = before.count("'") % 2 or before.count('"') % 2
    special = r"^-" if is_quoted else r"^[-~]|[\s*?\[$]"
    for default in defaults_of(tracer, value):
        if re.search(special, default):
            raise Declined(f"`{value.text}` may be `{default}`, which is more than a plain word")
    if _SEVERAL.fullmatch(value.text) or _is_joined(tracer, value):
        raise Declined(f"`{value.text}` may be meant to hold several arguments")


def word_codes(tracer: Tracer, string: CommandString) -> list[str]:
    """Each argument as an expression that gives text."""
    language, built = tracer.language, string.built
    codes = [*map(language.code_of, built.values)]

    def code_of(word: str) -> str:
        if not HOLE.fullmatch(word):
            return language.string(word.replace(LINE_BREAK, ""), codes, built.code)
        return text_code(tracer, built.values[hole_number(word)])

    return [code_of(word) for word in string.command.words or ()]


def text_code(tracer: Tracer, value: Code) -> str:
    """The value as the text that it was inside the string."""
    code = tracer.language.code_of(value)
    return code if tracer.is_text(value) else tracer.language.as_text(code)


def quoting(
    tracer: Tracer, string: CommandString, function: str, takes_any: bool = False
) -> Replacement:
    """The same string, with each untrusted value passed through the function."""
    language, built = tracer.language, string.built
    codes = [
        f"{function}({language.code_of(value) if takes_any else text_code(tracer, value)})"
        if number in string.untrusted
        else language.code_of(value)
        for number, value in enumerate(built.values)
    ]
    return language.rewrite(built, string.quotable, codes)


def require_repeatable(tracer: Tracer, value: Code) -> None:
    """A check evaluates the value once more."""
    language = tracer.language
    for code in value.find(*language.calls):
        call = language.call(code)
        is_known = language.text.fullmatch(code.text) or language.request.fullmatch(code.text)
        if not is_known and not (call and call.name in ("get", "join")):
            raise Declined(f"`{value.text}` would have to be evaluated twice")


def only_variable(tracer: Tracer, code: Code, built: Built) -> bool:
    """Whether the string goes straight to `code`, and nothing else reads it on the way."""
    language = tracer.language
    if language.unwrapped(code) == built.code:
        return True
    if not language.is_variable(code):
        return False
    steps = tracer.steps(code)
    is_set = len(steps) == 1 and [*map(language.unwrapped, steps[0].values)] == [built.code]
    is_typed = bool(steps and steps[0].target.parent.child("type"))
    return is_set and not is_typed and len(tracer.mentions(code)) == 2

"""Reads a shell command that has holes: its words, and what each value can do where it stands."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

from analyzers.repair.templates.strings import HOLE, LINE_BREAK, hole_number
from analyzers.repair.templates.syntax import Declined

CHOOSES_PROGRAM = "the input chooses the program, which only a fixed list can make safe"

_TOKEN = re.compile(
    rf"""(?P<space>[ \t{LINE_BREAK}]+)
       | (?P<redirection>\d?(?:>>|[<>])&?)
       | (?P<separator>&& | \|\| | [|;&\n])
       | (?P<word>(?:'[^']*' | "(?:[^"\\]|\\.)*" | \\. | [^ \t\n'"\\|;&<>()])+)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\.""", re.DOTALL)
_BEFORE_PROGRAM = re.compile(r"\w+=|(if|then|elif|else|while|until|do|[!{])$")
_GIVES_SCRIPT = re.compile(r"-[a-zA-Z]*[ceErp]|--(eval|expression|print|source)")


@cache
def _programs() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("programs.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Command:
    text: str
    """As it was, but with `--` before the untrusted operands of programs that take it."""
    words: tuple[str, ...] | None
    """Each argument without its quotes. None if the command needs a shell."""
    may_be_options: tuple[int, ...]
    """The untrusted holes that the program would still read as an option if they began with `-`."""


def read_command(text: str, untrusted: Collection[int]) -> Command:
    """Declines if an untrusted value chooses the program, or is run by it."""
    tokens = _tokens(text)
    exposed: list[int] = []
    for positions in _simple_commands(tokens):
        words = [unquoted(tokens[position][1]) for position in positions]
        _require_plain_data(words, untrusted)
        if _runs_its_input(words) and _holes_in(_piped_into(tokens, positions[0]), untrusted):
            raise Declined(f"`{_program(words)}` runs what is piped into it, however it is quoted")
        operands = _possible_options(words, untrusted)
        if operands and _can_end_options(words, operands[0]):
            tokens[positions[operands[0]]] = ("ended", tokens[positions[operands[0]]][1])
        else:
            exposed += [hole_number(words[operand][0]) for operand in operands]
    marked = "".join(f"-- {token}" if kind == "ended" else token for kind, token in tokens)
    return Command(marked, _arguments(marked), tuple(dict.fromkeys(exposed)))


def has_optional_operands(start: str) -> bool:
    """Of the program with which a command starts."""
    return _program(start.split() or [""]) in _programs()["optional_operands"]


def outside_quotes(text: str, holes: Collection[int]) -> str:
    """The same command with these holes between no quotes, as a quoting function needs them."""

    def reopen(match: re.Match[str]) -> str:
        quote, pieces = match[0][0], [""]
        if quote == "\\" or not _holes_in(match[0], holes):
            return match[0]
        for character in match[0][1:-1]:
            if _holes_in(character, holes):
                pieces += [character, ""]
            else:
                pieces[-1] += character
        return "".join(
            piece if position % 2 or not piece else quote + piece + quote
            for position, piece in enumerate(pieces)
        )

    return _QUOTED.sub(reopen, text)


def unquoted(word: str) -> str:
    def content(match: re.Match[str]) -> str:
        if match[0][0] == '"':
            return re.sub(r'\\([$`"\\])', r"\1", match[0][1:-1])
        return match[0][1:] if match[0][0] == "\\" else match[0][1:-1]

    return _QUOTED.sub(content, word).replace(LINE_BREAK, "")


def _tokens(text: str) -> list[tuple[str, str]]:
    tokens = [(match.lastgroup or "", match[0]) for match in _TOKEN.finditer(text)]
    expanded = _QUOTED.sub(lambda match: match[0] if match[0][0] == '"' else "", text)
    is_nested = re.search(r"`|\$[({']|<<", expanded) or re.search(rf"[\\$]{HOLE.pattern}", text)
    if is_nested or "".join(token for _, token in tokens) != text:
        raise Declined("the command has an open quote, or runs one command inside another")
    return tokens


def _simple_commands(tokens: list[tuple[str, str]]) -> list[list[int]]:
    """The positions of each command's words, without the files of its redirections."""
    commands: list[list[int]] = [[]]
    previous = ""
    for position, (kind, token) in enumerate(tokens):
        is_prefix = not commands[-1] and _BEFORE_PROGRAM.match(token)
        if kind == "separator":
            commands.append([])
        elif kind == "word" and previous != "redirection" and not is_prefix:
            commands[-1].append(position)
        previous = previous if kind == "space" else kind
    return [command for command in commands if command]


def _holes_in(text: str, wanted: Collection[int]) -> bool:
    return any(hole_number(mark) in wanted for mark in HOLE.findall(text))


def _program(words: list[str]) -> str:
    name = words[0].rpartition("/")[2]
    unversioned = name.rstrip("0123456789.")
    return unversioned if unversioned in _programs()["takes_script"] else name


def _piped_into(tokens: list[tuple[str, str]], position: int) -> str:
    """The earlier commands of the pipeline."""
    text = ""
    for kind, token in tokens[:position]:
        text = "" if kind == "separator" and token != "|" else text + token
    return text


def _runs_its_input(words: list[str]) -> bool:
    program = _program(words)
    has_script = any(not word.startswith("-") for word in words[1:])
    is_interpreter = program in _programs()["takes_script"]
    return program in _programs()["runs_arguments"] or (is_interpreter and not has_script)


def _scripts(words: list[str]) -> list[str]:
    """The first operand, and what options such as `-e` give."""
    first = [word for word in words[1:] if not word.startswith("-")][:1]
    given = []
    for previous, word in pairwise(words):
        if not previous.startswith("-") and not word.startswith("-"):
            break
        if _GIVES_SCRIPT.fullmatch(previous) or _GIVES_SCRIPT.match(word):
            given.append(word)
    return [*first, *given]


def _require_plain_data(words: list[str], untrusted: Collection[int]) -> None:
    if _holes_in(words[0], untrusted):
        raise Declined(CHOOSES_PROGRAM)
    program = _program(words)
    runs = program in _programs()["runs_arguments"] or bool({"-exec", "-execdir"} & set(words))
    scripts = _scripts(words) if program in _programs()["takes_script"] else []
    interpreted = words if runs else scripts
    if _holes_in("".join(interpreted), untrusted):
        raise Declined(f"`{program}` runs the input as code, however it is quoted")


def _possible_options(words: list[str], untrusted: Collection[int]) -> list[int]:
    if _program(words) in _programs()["harmless"]:
        return []
    end = words.index("--") if "--" in words else len(words)
    if _program(words) == "printf":
        end = 2
    return [
        position
        for position, word in enumerate(words[:end])
        if _holes_in(word[:1], untrusted) and not _takes_value(words, position - 1)
    ]


def _takes_value(words: list[str], position: int) -> bool:
    letters = _programs()["ends_options"].get(_program(words))
    return bool(letters and re.fullmatch(rf"-[^-{letters}]*[{letters}]", words[position]))


def _can_end_options(words: list[str], first: int) -> bool:
    # A long option may take the next word as its value, and so may the `czf` of tar.
    is_unclear = re.fullmatch(r"--[\w-]+", words[first - 1]) or (
        _program(words) == "tar" and not words[1].startswith("-")
    )
    has_later_option = any(word.startswith("-") for word in words[first:])
    return _program(words) in _programs()["ends_options"] and not (is_unclear or has_later_option)


def _arguments(text: str) -> tuple[str, ...] | None:
    tokens = [(kind, token) for kind, token in _tokens(text.strip()) if kind != "space"]
    words = [unquoted(token) for _, token in tokens]
    if not words or words[0] in _programs()["builtins"] or "=" in words[0]:
        return None
    for kind, token in tokens:
        expands = "$" in re.sub(r"'[^']*'", "", token)
        if kind != "word" or expands or re.search(r"[*?\[{]|^[~#]", _QUOTED.sub("q", token)):
            return None
    return tuple(words)

"""Reads a PHP expression that builds a string into text with holes, and writes one back."""

import re
from collections.abc import Sequence

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.calls import ARGUMENTS
from analyzers.repair.templates.strings import (
    HOLE,
    Built,
    TextCollector,
    concatenation,
    hole_number,
    in_lines,
)
from analyzers.repair.templates.syntax import Code, Declined

INTERPOLATING = ("encapsed_string", "heredoc_body", "shell_command_expression")
_LITERALS = ("string", "encapsed_string", "heredoc", "nowdoc")
_PLAIN = ("string_content", "escape_sequence", "nowdoc_string")
_NAMED = {"n": "\n", "t": "\t", "r": "\r", "v": "\v", "e": "\x1b", "f": "\f"}
_FIELD = re.compile(r"%(?:(?P<position>\d+)\$)?(?P<format>[-+ \d.]*.?)", re.DOTALL)
_INTERPOLABLE = re.compile(r"""\$\w+(->\w+|\[('[^']*'|\$?\w+)\])*""")
_BINDS_TIGHTLY = re.compile(
    r"(\((int|float|string)\) ?)?[\w$\\]+"
    rf"(->\w+|::\$?\w+|\[[^\[\]]*\]|{ARGUMENTS})*"
)


def read_string(code: Code) -> Built | None:
    """Reads any mix of literals, interpolation, heredocs, `.` and `sprintf`."""
    if not _is_text(code):
        return None
    collector = TextCollector(code)
    return collector.built(_read(code, collector))


def read_backticks(code: Code) -> Built:
    collector = TextCollector(code)
    return collector.built(_read_literal(code, collector))


def _is_text(code: Code) -> bool:
    if code.type == "parenthesized_expression":
        return _is_text(code.items[0])
    if code.type == "binary_expression":
        return code.text_of("operator") == "."
    if code.text_of("function") == "sprintf":
        arguments = code.items[-1].items
        return bool(arguments) and _is_text(arguments[0].items[-1]) and "..." not in code.text
    return code.type in _LITERALS


def _read(code: Code, collector: TextCollector) -> str:
    if not _is_text(code):
        return collector.value(code)
    if code.type == "parenthesized_expression":
        return _read(code.items[0], collector)
    if code.type == "binary_expression":
        return _read(code.items[0], collector) + _read(code.items[-1], collector)
    if code.type in _LITERALS:
        return _read_literal(code, collector)
    template, *values = [argument.items[-1] for argument in code.items[-1].items]
    return read_format(_read(template, collector), values, collector)


def read_format(template: str, values: Sequence[Code], collector: TextCollector) -> str:
    positions = iter(range(1, len(template) + 1))

    def fill(match: re.Match[str]) -> str:
        if match["format"] == "%":
            return "%"
        position = int(match["position"] or next(positions))
        if not 1 <= position <= len(values):
            raise Declined("the string's format and its values do not match plainly")
        if match["format"] == "d":
            return collector.number(values[position - 1])
        return collector.value(values[position - 1], formatted=match["format"] != "s")

    return _FIELD.sub(fill, template)


def _body(literal: Code) -> tuple[int, int]:
    """Where its text starts and ends. That of a heredoc keeps its indentation."""
    content, tag = literal.syntax.content, literal.child("end_tag")
    if tag is None:
        return literal.start + 1, literal.end - 1
    start, end = content.find(b"\n", literal.start) + 1, content.rfind(b"\n", 0, tag.start)
    if content[end - 1 : end] == b"\r":
        end -= 1
    return start, max(start, end)


def extent(value: Code) -> tuple[int, int]:
    """Of a value in a string, with its braces."""
    content = value.syntax.content
    is_braced = content[value.start - 1 : value.start] + content[value.end : value.end + 1] == b"{}"
    return (value.start - 1, value.end + 1) if is_braced else (value.start, value.end)


def _read_literal(code: Code, collector: TextCollector) -> str:
    content, (position, end) = code.syntax.content, _body(code)
    holder = code.child("value") or code
    parts = holder.items if holder.type in INTERPOLATING else []
    pieces = [collector.literal(code)]
    for value in (part for part in parts if part.type not in _PLAIN):
        start, after = extent(value)
        pieces += [_unescaped(content[position:start].decode(), code), collector.value(value)]
        position = after
    return "".join([*pieces, _unescaped(content[position:end].decode(), code)])


def _unescaped(raw: str, literal: Code) -> str:
    text = raw.replace("\r\n", "\n")
    if literal.type in ("string", "nowdoc"):
        return text if literal.type == "nowdoc" else re.sub(r"\\([\\'])", r"\1", text)
    quote = "" if literal.type == "heredoc" else literal.text[0]

    def meaning(match: re.Match[str]) -> str:
        if re.match(r"\d|x[0-9a-fA-F]|u\{", match[1]):
            raise Declined("the string holds a character that is written as a number")
        return match[1] if match[1] in ("\\", "$", quote) else _NAMED.get(match[1], match[0])

    return re.sub(r"\\(x[0-9a-fA-F]|u\{|.)", meaning, text)


def operand(code: str) -> str:
    return code if _BINDS_TIGHTLY.fullmatch(code) else f"({code})"


def rewrite_string(built: Built, text: str, values: Sequence[str]) -> Replacement:
    first, code = built.literals[0], built.code
    values = [
        f"(int) {operand(value)}" if number in built.numeric else value
        for number, value in enumerate(values)
    ]
    used = [values[hole_number(mark)] for mark in HOLE.findall(text)]
    can_interpolate = all(map(_INTERPOLABLE.fullmatch, used))
    if any(literal.child("end_tag") for literal in built.literals):
        if code != first or not can_interpolate:
            raise Declined("the values do not fit in the heredoc")
        return Replacement(code.syntax.path, *_body(first), _interpolated(text, values, "", "\n\t"))
    interpolates = can_interpolate and any(
        each.parent.type in INTERPOLATING for each in built.values
    )
    quote = "'" if first.type == "string" else '"'
    kept = "\n\t" if any("\n" in literal.text for literal in built.literals) else ""

    def write(line: str) -> str:
        if interpolates and HOLE.search(line):
            return '"' + _interpolated(line, values, '"', kept) + '"'
        operands = [*map(operand, values)]
        return concatenation(line, operands, lambda part: write_literal(part, quote, kept), ".")

    written = in_lines(built, text, write, ".")
    if code.type == "shell_command_expression":
        return code.replace(f"shell_exec({written})")
    while code.type == "parenthesized_expression":
        code = code.items[0]
    return code.replace(written)


def write_literal(text: str, quote: str, kept: str = "") -> str:
    is_plain = all(character.isprintable() or character in kept for character in text)
    if quote == "'" and is_plain:
        return "'" + re.sub(r"([\\'])", r"\\\1", text) + "'"
    return '"' + _interpolated(text, (), '"', kept) + '"'


def _interpolated(text: str, values: Sequence[str], quote: str, kept: str) -> str:
    # A dollar sign before a digit starts no variable.
    escaped = re.sub(rf"[\\{quote}]|\$(?!\d)", r"\\\g<0>", text)
    for letter, character in _NAMED.items():
        escaped = escaped if character in kept else escaped.replace(character, f"\\{letter}")
    return HOLE.sub(lambda mark: f"{{{values[hole_number(mark[0])]}}}", escaped)

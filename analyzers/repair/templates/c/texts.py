"""Finds the places where C or C++ code puts the text of a query, a command or a path together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.c.calls import (
    bare,
    callee,
    calls_in,
    calls_on_flow,
    function_of,
    name_of,
    operand,
    parameters,
)
from analyzers.repair.templates.c.declarations import assigned, constant_text, declared
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.strings import (
    Built,
    TextCollector,
    concatenation,
    hole,
    in_lines,
    parts_of,
)
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.typed import VERB, quoted, unescaped
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_FORMAT_AT = {
    "snprintf": 2,
    "sprintf": 1,
    "asprintf": 1,
    "sqlite3_mprintf": 0,
    "sqlite3_snprintf": 2,
}
_ADDS = ("strcpy", "strncpy", "strlcpy", "strcat", "strncat", "strlcat", "memcpy")
_NUMBER = re.compile(r"(unsigned )?(int|long|short|double|float)|size_t|u?int\d+_t")


@dataclass(frozen=True)
class Text:
    built: Built
    verbs: tuple[str, ...]
    """The conversion of each value. Empty for a sum of C++ strings."""

    @property
    def call(self) -> Code:
        return self.built.code

    def rewritten(self, text: str, codes: Sequence[str], verbs: Sequence[str]) -> Replacement:
        built = self.built
        if self.call.find("comment") or re.search(r"""\\[^nt"'\\]""", self.call.text):
            raise Declined("the string has a comment or unusual escapes")
        if not all(map(self.call.contains, built.literals)) or not built.literals:
            raise Declined("the string's text is written in another place")
        if not self.verbs:
            code = in_lines(built, text, lambda line: concatenation(line, codes, quoted, "+"), "+")
            return self.call.replace(code)
        given = arguments(self.call)[_FORMAT_AT[callee(self.call)] :]
        if given[0].find("identifier"):
            raise Declined("a macro is part of the format")
        used = [part for part in parts_of(text) if isinstance(part, int)]
        text = text.replace("%", "%%")
        for number in used:
            text = text.replace(hole(number), verbs[number])
        code = in_lines(built, text, quoted, "")
        gap = self.call.syntax.content[given[0].end : given[1].start].decode()
        code += (gap + ", ".join(codes[number] for number in used)) if used else ""
        return Replacement(self.call.syntax.path, given[0].start, given[-1].end, code)

    def variables(self, index: Index) -> list[int]:
        """The holes that hold text which is not fixed."""
        return [
            number
            for number, value in enumerate(self.built.values)
            if (not self.verbs or self.verbs[number].endswith("s")) and _varies(value, index)
        ]

    def c_string(self, number: int, index: Index) -> str:
        value = self.built.values[number]
        found = declared(value, index)
        is_object = not self.verbs and not (found and found.layers)
        return f"{operand(value)}.c_str()" if is_object else value.text


def _varies(value: Code, index: Index) -> bool:
    found = declared(value, index)
    if callee(value) == "to_string" or (found and _NUMBER.fullmatch(found.base)):
        return False
    return fixed_text(value, index) is None and not re.fullmatch(r"[A-Z_\d]+", value.text)


def fixed_text(value: Code, index: Index) -> str | None:
    """The content of a literal, or of the constant that names one."""
    if callee(value) == "string" and len(arguments(value)) == 1:
        value = arguments(value)[0]
    written = _constant_named(value, index) if value.type == "identifier" else value.text
    return unescaped(written[1:-1]) if re.fullmatch(r'"(\\.|[^"\\])*"', written) else None


def _constant_named(name: Code, index: Index) -> str:
    """Its value as written. Empty if it is no constant."""
    if name.text in map(name_of, parameters(function_of(name))):
        return ""
    values = assigned(name)
    if not values:
        return constant_text(name.text, name, index) or ""
    is_constant = len(values) == 1 and "const" in values[0].parent.parent.text
    return values[0].text if is_constant else ""


def text_behind(argument: Code, flow: Flow, index: Index, depth: int = 0) -> Text:
    """The one expression or call that writes all of it."""
    code = bare(argument)
    if re.fullmatch(r".*\.(c_str|data)", callee(code), re.DOTALL):
        code = bare(code.items[0].items[0])
    if code.type == "binary_expression":
        return _read_sum(code)
    if callee(code) == "sqlite3_mprintf":
        return _read_format(code, index)
    writers = _writers(code, flow, index) if code.type == "identifier" and depth < 4 else []
    if writers and all(callee(each) in ("strcpy", "strcat") for each in writers):
        return _read_steps(writers, index)
    if len(writers) != 1:
        raise Declined("the text is not put together in one step that is written here")
    if callee(writers[0]) in _FORMAT_AT:
        return _read_format(writers[0], index)
    return text_behind(writers[0], flow, index, depth + 1)


def _writers(variable: Code, flow: Flow, index: Index) -> list[Code]:
    """What gives the variable its text: code of its own function, or else of another."""
    found = _earlier_writes(variable)
    if not found:
        return _outside_writers(variable, flow, index)
    # A buffer is often used again: a later, whole write in the same block replaces the others.
    last = max(found, key=lambda each: each.start)
    is_whole = callee(last) in _FORMAT_AT and arguments(last)[0].text == variable.text
    block = last.inside("compound_statement")
    return [last] if is_whole and block and block.contains(variable) else found


def _earlier_writes(variable: Code) -> list[Code]:
    found = [
        each
        for each in assigned(variable)
        if callee(bare(each)) != "malloc" and each.text_of("operator") != "&"
        if each.text not in ("NULL", '""', "{0}")
    ]
    for call in calls_in(function_of(variable), *_FORMAT_AT, *_ADDS):
        if re.fullmatch(rf"&?{variable.text}( \+.*)?", arguments(call)[0].text):
            found.append(call)
    return [each for each in found if each.start < variable.start]


def _outside_writers(variable: Code, flow: Flow, index: Index) -> list[Code]:
    function = function_of(variable)
    names = [name_of(each) for each in parameters(function)]
    if variable.text in names:
        position = names.index(variable.text)
        return [arguments(call)[position] for call in calls_on_flow(function, flow, index)]
    if flow.builder is None:
        return []
    builder = Code.at(*flow.builder, index)
    is_whole = callee(builder) in _FORMAT_AT and "+" not in arguments(builder)[0].text
    return [builder] if is_whole else []


def _read_steps(calls: list[Code], index: Index) -> Text:
    """A strcpy and the strcats after it. A check can go before the last that adds a value."""
    calls = sorted(calls, key=lambda call: call.start)
    if [callee(call) for call in calls] != ["strcpy", *["strcat"] * (len(calls) - 1)]:
        raise Declined("the buffer is filled more than once")
    values = [call for call in calls if _varies(arguments(call)[1], index)]
    if not values or len({call.parent.parent for call in calls}) > 1:
        raise Declined("the text is put together under conditions")
    collector = TextCollector(values[-1])
    added = [arguments(call)[1] for call in calls]
    text = "".join(fixed_text(each, index) or collector.value(each) for each in added)
    built = collector.built(text)
    return Text(built, ("%s",) * len(built.values))


def _read_sum(code: Code) -> Text:
    collector, rest = TextCollector(code), code
    operands: list[Code] = []
    while rest.type == "binary_expression" and rest.text_of("operator") == "+":
        operands.insert(0, rest.items[-1])
        rest = rest.items[0]
    text = "".join(
        collector.literal(each) + unescaped(each.text[1:-1])
        if each.type == "string_literal"
        else collector.value(each)
        for each in [rest, *operands]
    )
    return Text(collector.built(text), ())


def _read_format(call: Code, index: Index) -> Text:
    pattern, *values = arguments(call)[_FORMAT_AT[callee(call)] :]
    collector, verbs = TextCollector(call), list[str]()

    def fill(match: re.Match[str]) -> str:
        if match["verb"] == "%":
            return "%"
        if len(verbs) == len(values) or "*" in match["flags"] or match["java"]:
            raise Declined("the format does not fit its values one to one")
        verbs.append(match[0])
        return collector.value(values[len(verbs) - 1])

    text = ""
    for piece in pattern.items if pattern.type == "concatenated_string" else [pattern]:
        content = fixed_text(piece, index)
        if content is None:
            raise Declined("the format is not written here")
        if piece.type == "string_literal":
            text += collector.literal(piece)
        text += VERB.sub(fill, content)
    if not verbs:
        raise Declined("the input does not come through the format's values")
    return Text(collector.built(text), tuple(verbs))

"""Reads a Python expression that builds a string into text with holes, and writes one back."""

import codecs
import re
from collections.abc import Sequence
from string import Formatter

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.strings import (
    HOLE,
    LINE_BREAK,
    Built,
    TextCollector,
    concatenation,
    hole_number,
    in_lines,
)
from analyzers.repair.templates.syntax import Code, Declined

_ESCAPE = re.compile(r"""\\(?:[\n\\'"abfnrtv]|[0-7]{1,3}|x\w{2}|u\w{4}|U\w{8}|N\{[\w -]+\})""")
_PERCENT_FIELD = re.compile(r"%(?:\((?P<name>\w+)\))?(?P<format>[-+ #\d.]*.?)", re.DOTALL)
_UNMATCHED = "the string's format and its values do not match plainly"


def read_string(code: Code) -> Built | None:
    """Reads any mix of literals, f-strings, `+`, `%` and `.format`."""
    if not _is_text(code):
        return None
    collector = TextCollector(code)
    return collector.built(_read(code, collector))


def _is_text(code: Code) -> bool:
    """Whether it is surely a string that can be taken apart. `(a + b)` may be a sum."""
    if code.type == "parenthesized_expression":
        return _is_text(code.items[0])
    if code.type == "binary_operator":
        left, operator, right = code.items
        if operator.text == "+":
            return _is_text(right) or _is_text(left)
        return operator.text == "%" and _is_text(_template(left))
    if code.type == "string":
        return "b" not in code.items[0].text.lower()
    return code.type == "concatenated_string" or _format_template(code) is not None


def _format_template(code: Code) -> Code | None:
    method = code.child("function")
    if not method or method.text_of("attribute") != "format":
        return None
    owner = _template(method.items[0])
    return owner if _is_text(owner) and not code.find("list_splat", "dictionary_splat") else None


def _template(code: Code) -> Code:
    """A format may be kept under a name that the file sets once, to a plain literal."""
    if code.type != "identifier":
        return code
    others = [each for each in code.root.find("identifier") if each.text == code.text]
    targets = [each for each in others if each.node.field not in ("object", "right")]
    targets = [each for each in targets if each.parent.type != "binary_operator"]
    if len(targets) != 1 or targets[0].parent.type != "assignment":
        return code
    value = targets[0].parent.items[-1]
    is_plain = not value.find("identifier") and _is_text(value)
    return value if is_plain else code


def _read(code: Code, collector: TextCollector) -> str:
    if not _is_text(code):
        return collector.value(code)
    if code.type == "string":
        return _read_literal(code, collector)
    if code.type == "binary_operator":
        left, operator, right = code.items
        if operator.text == "+":
            return _read(left, collector) + _read(right, collector)
        return _read_percent(_read(_template(left), collector), right, collector)
    if template := _format_template(code):
        return _read_format(_read(template, collector), code.items[-1].items, collector)
    return "".join(_read(part, collector) for part in code.items)


def _read_literal(code: Code, collector: TextCollector) -> str:
    prefix = code.items[0].text.rstrip("'\"").lower()
    pieces = [collector.literal(code)]
    for part in code.items:
        if part.type == "string_content":
            pieces.append(_unescaped(part.text, prefix))
        elif part.type == "interpolation":
            has_format = len(part.items) != 1 or part.text[:-1].rstrip().endswith("=")
            pieces.append(collector.value(part.items[0], has_format))
    return "".join(pieces)


def _read_percent(template: str, operand: Code, collector: TextCollector) -> str:
    while operand.type == "parenthesized_expression":
        operand = operand.items[0]
    if operand.type != "tuple" and _holds_tuple(operand):
        raise Declined(f"`{operand.text}` may be a tuple, whose items are not written here")
    positional = iter(operand.items if operand.type == "tuple" else [operand])
    named = {pair.text_of("key").strip("'\""): pair.child("value") for pair in operand.items}

    def fill(match: re.Match[str]) -> str:
        if match["format"] == "%":
            return "%"
        value = named.get(match["name"]) if match["name"] else next(positional, None)
        if value is None or value.type == "list_splat":
            raise Declined(_UNMATCHED)
        if match["format"] == "d":
            return collector.number(value)
        return collector.value(value, formatted=match["format"] != "s")

    return _PERCENT_FIELD.sub(fill, template)


def _holds_tuple(operand: Code) -> bool:
    """`%` takes a tuple apart, so that even one with a single item is not the value itself."""
    values = [operand]
    if operand.type in ("identifier", "attribute"):
        function = operand.inside("function_definition")
        listed = function.child("parameters") if function else None
        rest = [each.text for each in listed.find("list_splat_pattern")] if listed else []
        if f"*{operand.text}" in rest:
            return True
        assignments = operand.root.find("assignment")
        values = [each.items[-1] for each in assignments if each.text_of("left") == operand.text]
    return any(
        value.type in ("tuple", "expression_list") or value.text_of("function") == "tuple"
        for value in values
    )


def _read_format(template: str, arguments: list[Code], collector: TextCollector) -> str:
    by_name = {}
    for position, argument in enumerate(arguments):
        if argument.type == "keyword_argument":
            by_name[argument.text_of("name")] = argument.items[-1]
        else:
            by_name[str(position)] = argument
    try:
        fields = list(Formatter().parse(template))
    except ValueError:
        raise Declined(_UNMATCHED) from None
    pieces, unnamed = [], map(str, range(len(fields)))
    for literal, name, format_spec, conversion in fields:
        pieces.append(literal)
        if name is not None:
            value = by_name.get(name or next(unnamed))
            if value is None:
                raise Declined(_UNMATCHED)
            pieces.append(collector.value(value, formatted=bool(format_spec or conversion)))
    return "".join(pieces)


def _quote_of(built: Built) -> str:
    return max((literal.items[0].text.lstrip("fFrRuU") for literal in built.literals), key=len)


def rewrite_string(built: Built, text: str, values: Sequence[str]) -> Replacement:
    """What was joined with `+` still is. Any other format becomes an f-string."""
    quote, code = _quote_of(built), built.code
    if not all(map(code.contains, built.literals)):
        raise Declined("the string's format is kept elsewhere, where other code may use it")
    operands = [
        f"({value})" if old.type == "parenthesized_expression" else value
        for old, value in zip(built.values, values, strict=False)
    ]
    is_sum = all(value.parent.text_of("operator") == "+" for value in built.values)
    if is_sum and HOLE.search(text) and len(operands) == len(values):

        def write(line: str) -> str:
            return concatenation(line, operands, lambda part: write_string(part, quote, ()), "+")

        written = in_lines(built, text, write, "+")
    else:
        written = in_lines(built, text, lambda line: write_string(line, quote, values), "")
    while code.type == "parenthesized_expression":
        code = code.items[0]
    is_enclosed = code.parent.type in ("argument_list", "parenthesized_expression", "list")
    is_broken = any(filter(None, text.split(LINE_BREAK)[1:]))
    return code.replace(f"({written})" if is_broken and not is_enclosed else written)


def write_string(text: str, quote: str, values: Sequence[str]) -> str:
    """One line's text as a literal, or as an f-string that Python 3.11 reads too."""
    used = [values[hole_number(mark)] for mark in HOLE.findall(text)]
    if not used:
        return quote + _escaped(text, quote) + quote
    for fitting in (quote, "'" if quote == '"' else '"'):
        if not any(re.search(rf"[\\#{{}}\n{fitting[0]}]", value) for value in used):
            body = _escaped(text, fitting).replace("{", "{{").replace("}", "}}")
            filled = HOLE.sub(lambda mark: f"{{{values[hole_number(mark[0])]}}}", body)
            return f"f{fitting}{filled}{fitting}"
    texts = [f"str({value})" for value in values]
    return concatenation(text, texts, lambda part: write_string(part, quote, ()), "+")


def _unescaped(raw: str, prefix: str) -> str:
    text = raw.replace("\r\n", "\n")
    if "f" in prefix:
        text = text.replace("{{", "{").replace("}}", "}")
    if "r" in prefix:
        return text
    try:
        return _ESCAPE.sub(lambda match: codecs.decode(match[0], "unicode_escape"), text)
    except UnicodeDecodeError:
        raise Declined("the string holds an escape that is not valid") from None


def _escaped(text: str, quote: str) -> str:
    kept = "\n\t" if len(quote) == 3 else ""

    def escape(character: str) -> str:
        is_plain = character.isprintable() and character != "\\"
        if is_plain or character in kept or HOLE.match(character):
            return character
        return character.encode("unicode_escape").decode()

    escaped = "".join(map(escape, text))
    needs_escape = len(quote) == 1 or quote in escaped or escaped.endswith(quote[0])
    return escaped.replace(quote[0], "\\" + quote[0]) if needs_escape else escaped

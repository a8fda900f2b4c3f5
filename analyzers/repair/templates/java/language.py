"""How Java assigns, calls and builds text."""

import re
from collections.abc import Sequence

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.java.source import (
    BLOCKS,
    CALLS,
    FUNCTIONS,
    name_of,
    operand,
    type_of,
)
from analyzers.repair.templates.language import Call, Value, Write
from analyzers.repair.templates.strings import HOLE, Built, TextCollector, concatenation
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.typed import Kind, TypedLanguage, quoted, unescaped

_NUMBER_TYPE = re.compile(r"(?i)int(eger)?|long|short|double|float|BigDecimal")
_NO_PAIRS = "a method builds the query, and cannot return its values too"
_BUILDERS = ("StringBuilder", "StringBuffer")
_GIVES_TEXT = re.compile(
    r"get(Parameter|Header|PathInfo|QueryString|RequestURI|String|env|Property)|toString|trim|strip"
    r"|to(Lower|Upper)Case|substring|replace(All|First)?|readLine|nextLine|format(ted)?"
)


class Java(TypedLanguage):
    variable = "identifier"
    functions = (*FUNCTIONS, "lambda_expression")
    blocks = BLOCKS
    statements = ("expression_statement", "local_variable_declaration", "return_statement")
    loops = ("for_statement", "enhanced_for_statement", "while_statement", "do_statement")
    deferring = ("ternary_expression", "switch_expression")
    lists = growing_lists = ("array_initializer",)
    calls = CALLS
    members = ("field_access", "array_access")
    assignments = ("assignment_expression",)
    literals = ("string_literal", "character_literal")
    request = re.compile(
        r"\w+\.get(Parameter\w*|Headers?|PathInfo|QueryString|Cookies|Request(URI|Body|Headers))\(.*",
        re.DOTALL,
    )
    number = re.compile(
        r"\d[\d.]*L?|(Integer|Long|Double)\.(parse\w+|valueOf)\([^+]*\)|\S+\.size\(\)"
    )
    text = re.compile(r"\w+\.(getParameter\(\"\w+\"\)|(trim|to\w+Case|get[A-Z]\w*)\(\))")

    def kind_of(self, code: Code) -> Kind | None:
        if code.type == "string_literal" or _GIVES_TEXT.fullmatch(name_of(code)):
            return "text"
        is_arithmetic = code.type == "binary_expression" and code.text_of("operator") in "-*/%"
        written = type_of(code, self.index)
        if is_arithmetic or self.number.fullmatch(code.text) or _NUMBER_TYPE.fullmatch(written):
            return "number"
        return "text" if written == "String" else "other" if written not in ("", "var") else None

    def content(self, literal: Code) -> str:
        """A text block keeps its indentation, so that it can be written back as it was."""
        width = 3 if literal.text.startswith('"""') else 1
        return unescaped(literal.text[width:-width].replace("\r\n", "\n"))

    def format_of(self, code: Code) -> tuple[Code, Sequence[Code]] | None:
        name, given, receiver = name_of(code), arguments(code), code.child("object")
        if name == "formatted" and receiver:
            return self.unparenthesised(receiver), given
        if name not in ("format", "printf") or code.text_of("object") == "MessageFormat":
            return None
        given = given[1:] if given and given[0].text.startswith("Locale.") else given
        return (given[0], given[1:]) if given else None

    def read(self, code: Code) -> Built | None:
        if name_of(code) in _BUILDERS and not any(map(self._is_text, arguments(code))):
            return TextCollector(code).built("")
        return super().read(code)

    def _is_text(self, code: Code) -> bool:
        """A number that a builder is made with is its capacity."""
        return self.kind_of(code) != "number"

    def operands(self, code: Code) -> list[Code] | None:
        if name_of(code) != "append":
            return super().operands(code)
        added: list[Code] = []
        while name_of(code) == "append" and len(arguments(code)) == 1 and code.child("object"):
            given = arguments(code)[0]
            added[:0] = super().operands(given) or [given]
            code = code.items[0]
        if name_of(code) in _BUILDERS:
            return [*filter(self._is_text, arguments(code)), *added]
        return added if code.type == self.variable else None

    def unwrapped(self, code: Code) -> Code:
        code = self.unparenthesised(code)
        name, receiver = name_of(code), code.child("object")
        if name in _BUILDERS and any(map(self._is_text, arguments(code))):
            return self.unwrapped(arguments(code)[0])
        is_builder = receiver and (
            name_of(receiver) == "append" or type_of(receiver, self.index) in _BUILDERS
        )
        if receiver and (name == "getBytes" or (name == "toString" and is_builder)):
            return self.unwrapped(receiver)
        return code

    def write_at(self, variable: Code) -> Write | None:
        parent, field = variable.parent, variable.node.field
        if _declares_parameter(variable):
            return Write(variable, "parameter", (), variable.inside(*self.functions))
        value = parent.child("value")
        values = (value,) if value else ()
        if field == "name" and parent.type == "enhanced_for_statement":
            return Write(variable, "part", values, parent)
        if field == "name" and parent.type in ("variable_declarator", "resource"):
            is_field = parent.parent.type == "field_declaration"
            is_empty = value and re.fullmatch(r"new \w*List<\w*>\(\)|null", value.text)
            scope = None if is_field else parent.parent.parent
            return Write(variable, "set", () if is_empty else values, scope)
        if field == "left" and parent.type == "assignment_expression":
            right = parent.items[-1]
            grows = parent.text_of("operator") == "+=" or self.extends_itself(right)
            return Write(variable, "append" if grows else "set", (right,))
        return self._added_to(variable) if field == "object" else None

    @staticmethod
    def _added_to(variable: Code) -> Write | None:
        call = variable.parent
        if name_of(call) == "add" and len(arguments(call)) == 1:
            return Write(variable, "push", tuple(arguments(call)))
        if name_of(call) in ("put", "putIfAbsent"):
            return Write(variable, "part", tuple(arguments(call)[1:]))
        if name_of(call) != "append":
            return None
        while name_of(call.parent) == "append":
            call = call.parent
        return Write(variable, "append", (call,))

    def is_mention(self, name: Code) -> bool:
        is_method = name.node.field == "name" and name.parent.type in (*CALLS, *FUNCTIONS)
        return not is_method and name.node.field != "field"

    def call(self, code: Code) -> Call | None:
        if code.type not in CALLS:
            return None
        return Call(code, name_of(code), code.child("object"), tuple(arguments(code)))

    def parameters(self, function: Code) -> list[str]:
        listed = function.child("parameters")
        names = []
        for each in (listed.items or [listed]) if listed else []:
            is_rest = each.type == "spread_parameter"
            names.append(
                f"*{each.items[-1].text}" if is_rest else each.text_of("name") or each.text
            )
        return names

    def joined(self, code: Code) -> tuple[Code, Code] | None:
        given = arguments(code)
        is_join = name_of(code) == "join" and code.text_of("object") == "String"
        return (given[0], given[1]) if is_join and len(given) == 2 else None

    def literal_like(self, built: Built, text: str) -> str:
        if built.literals[0].text.startswith('"""') and re.match(r"[ \t]*\n", text):
            return '"""' + re.sub(r'\\|"(?="|$)', r"\\\g<0>", text) + '"""'
        return quoted(text)

    def rewrite(self, built: Built, text: str, values: Sequence[str]) -> Replacement:
        self.require_plain(built)
        code = built.code
        if self.format_of(code) and HOLE.search(text):
            pattern, given = self.as_format(text, values, built.values)
            locale = f"{arguments(code)[0].text}, " if "(Locale." in code.text else ""
            return code.replace(f"String.format({locale}{self.summed(built, pattern, ())}{given})")
        if name_of(code) != "append":
            return code.replace(self.summed(built, text, values))
        root = code
        while name_of(root) == "append":
            root = root.items[0]
        start = f"new {name_of(root)}" if name_of(root) else f"{root.text}.append"
        summands = [_as_summand(value) for value in values]
        return code.replace(f"{start}({self.summed(built, text, summands)})")

    def string(self, text: str, values: Sequence[str], near: Code) -> str:
        loose = {
            each.text: operand(each)
            for each in near.find("binary_expression", "ternary_expression")
        }
        code = concatenation(text, [loose.get(each, each) for each in values], quoted, "+")
        return f'"" + {code}' if re.match(f"{HOLE.pattern}{{2}}", text) else code

    def as_text(self, code: str) -> str:
        return f"String.valueOf({code})"

    def declaring(self, name: str, code: str, near: Code) -> str:
        return f"List<Object> {name} = new ArrayList<>();"

    def appending(self, name: str, values: Sequence[Value], condition: str, near: Code) -> str:
        lines = [f"{name}.add({value.code});" for value in values]
        if not condition:
            return "\n".join(lines)
        return f"if ({condition}) {{\n" + "".join(f"\t{line}\n" for line in lines) + "}"

    def values_parameter(self, function: Code, name: str) -> str:
        owner = function.parent.parent
        is_inherited = "@Override" in function.text or (
            owner.child("interfaces") and "public " in function.items[0].text
        )
        if is_inherited or f"::{function.text_of('name')}" in function.root.text:
            raise Declined("other code depends on the signature of the method that runs the query")
        return f"Object... {name}"

    def returning_pair(self, function: Code, query: Code, values: str) -> list[Replacement]:
        raise Declined(_NO_PAIRS)

    def unpacking(self, query: str, values: str) -> str:
        raise Declined(_NO_PAIRS)

    def length_of(self, name: str) -> str:
        return f"{name}.size()"

    def spread(self, values: Sequence[Value]) -> str:
        if len(values) > 1 and any(value.many for value in values):
            raise Declined("a list of values would have to be passed between others")
        return ", ".join(f"{each.code}.toArray()" if each.many else each.code for each in values)


def _declares_parameter(variable: Code) -> bool:
    parent, field = variable.parent, variable.node.field
    is_in_lambda = "lambda_expression" in (parent.type, parent.parent.type)
    if is_in_lambda and "parameters" in (field, parent.node.field):
        return True
    is_plain = field == "name" and parent.type == "formal_parameter"
    return is_plain or parent.parent.type == "spread_parameter"


def _as_summand(code: str) -> str:
    is_loose = re.search(r"[-+?]", code) and code[0] not in '("'
    return f"({code})" if is_loose else code

"""How Go assigns, calls and builds text."""

import re
from collections.abc import Sequence

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.go.source import BLOCKS, FUNCTIONS, callee, fields, mentions
from analyzers.repair.templates.go.types import declared_type
from analyzers.repair.templates.language import Call, Value, Write
from analyzers.repair.templates.strings import HOLE, Built, concatenation, hole_number
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.typed import Kind, TypedLanguage, quoted, unescaped
from retrieval.index.index import Index

_SCOPES = ("statement_list", "if_statement", "for_statement", "expression_switch_statement")
_NUMBER_TYPE = re.compile(r"u?int(8|16|32|64)?|float(32|64)")
_GIVES_TEXT = re.compile(
    r"(string|fmt\.Sprint\w*|strconv\.(Itoa|Format\w+)|os\.Getenv|html\.EscapeString"
    r"|strings\.(Trim\w*|To(Lower|Upper)|Replace\w*|Join|Title)|(file)?path\.(Join|Base|Clean|Dir)"
    r"|.*\.((Post)?FormValue|PathValue|URLParam|(Default)?PostForm|(Query)?Param|DefaultQuery)"
    r"|.*\.(String|UserAgent|Referer|Error)|.*(Query\(\)|Header|Form)\.Get)\(.*\)"
    r"|.*\.URL\.(Path|RawQuery)|mux\.Vars\(\w+\)\[.*\]|os\.Args\[\d+\]",
    re.DOTALL,
)
_FILLS = re.compile(r".*\.(Decode|Unmarshal|Scan|(Should)?Bind\w*|BodyParser)")
_ANY = "interface{}"


class Go(TypedLanguage):
    variable = "identifier"
    functions = FUNCTIONS
    blocks = BLOCKS
    statements = (
        "expression_statement",
        "short_var_declaration",
        "assignment_statement",
        "var_declaration",
        "return_statement",
    )
    loops = ("for_statement",)
    deferring = ("expression_case", "default_case")
    lists = growing_lists = ("literal_value",)
    calls = ("call_expression",)
    spreads = ("variadic_argument",)
    members = ("selector_expression", "index_expression", "slice_expression")
    assignments = ("assignment_statement",)
    literals = ("interpreted_string_literal", "raw_string_literal")
    request = re.compile(
        r"(r|req|request|c\.Request)\.(URL|(Post)?Form\w*|Header|Body|Cookie|PathValue|Referer"
        r"|UserAgent|RequestURI)\b.*|(mux\.Vars|chi\.URLParam)\(.*"
        r"|(c|ctx)\.((Default)?(Query|PostForm)\w*|Params?|FormValue|GetHeader)\(.*",
        re.DOTALL,
    )
    number = re.compile(r"\d[\d.]*|(len|u?int\d*|strconv\.(Atoi|Parse(Int|Uint|Float)))\([^+]*\)")
    text = _GIVES_TEXT
    values_name = "args"

    def kind_of(self, code: Code) -> Kind | None:
        if code.type in self.literals or _is_call_of_text(code):
            return "text"
        if self.number.fullmatch(code.text):
            return "number"
        added = self.summands(code.parent)
        if len(added) > 1 and any(each.type in self.literals for each in added):
            return "text"
        if code.type == "binary_expression" and code.text_of("operator") in "-*/%":
            return "number"
        written = declared_type(code, self.index)
        if _NUMBER_TYPE.fullmatch(written):
            return "number"
        return "text" if written == "string" else "other" if written else None

    def content(self, literal: Code) -> str:
        text = literal.text[1:-1]
        return text.replace("\r", "") if literal.type == "raw_string_literal" else unescaped(text)

    def format_of(self, code: Code) -> tuple[Code, Sequence[Code]] | None:
        skipped = {"fmt.Sprintf": 0, "fmt.Fprintf": 1}.get(callee(code))
        given = arguments(code)[skipped:] if skipped is not None else []
        return (given[0], given[1:]) if given and given[-1].type not in self.spreads else None

    def unwrapped(self, code: Code) -> Code:
        code = self.unparenthesised(code)
        function = code.child("function")
        if code.type == "type_conversion_expression" and code.text_of("type") == "[]byte":
            return self.unwrapped(code.items[-1])
        if code.type == "composite_literal" and code.text_of("type").startswith("[]"):
            return code.items[-1]
        if code.type == "literal_element":
            return self.unwrapped(code.items[0])
        if function and function.text_of("field") in ("String", "Bytes"):
            written = declared_type(function.items[0], self.index).lstrip("*")
            return function.items[0] if written in ("strings.Builder", "bytes.Buffer") else code
        return code

    def write_at(self, variable: Code) -> Write | None:
        parent = variable.parent
        if parent.type.endswith("parameter_declaration"):
            is_parameter = parent.parent.node.field == "parameters"
            scope = variable.inside(*FUNCTIONS)
            return Write(variable, "parameter" if is_parameter else "set", (), scope)
        if parent.type in ("var_spec", "const_spec") and variable.node.field == "name":
            return self._assigned(variable, parent, "value", variable.inside(*_SCOPES))
        if parent.node.field == "left" and parent.type == "expression_list":
            statement = parent.parent
            is_new = statement.type != "assignment_statement"
            scope = variable.inside(*_SCOPES) if is_new else None
            return self._assigned(variable, statement, "right", scope)
        return self._filled(variable)

    def _assigned(self, variable: Code, statement: Code, field: str, scope: Code | None) -> Write:
        right = statement.child(field)
        if right is None:
            return Write(variable, "set", (), scope)
        if statement.type == "range_clause":
            return Write(variable, "part", (right,), scope)
        names = [each for each in variable.parent.items if each.type == self.variable]
        position = names.index(variable)
        if len(right.items) < len(names):
            is_main = position == 0 and re.fullmatch(r"_|ok|\w*[eE]rr\w*", names[-1].text)
            is_whole = is_main and len(names) == 2
            return Write(variable, "set" if is_whole else "part", (right.items[0],), scope)
        value = right.items[position]
        if statement.text_of("operator") == "+=" or self.extends_itself(value):
            return Write(variable, "append", (value,))
        if callee(value) == "append" and arguments(value)[0].text == variable.text:
            return Write(variable, "push", tuple(arguments(value)[1:]))
        is_empty = value.text in ("strings.Builder{}", "bytes.Buffer{}") or callee(value) == "make"
        if value.type == "composite_literal" and not is_empty:
            value = self.unwrapped(value)
        return Write(variable, "set", () if is_empty else (value,), scope)

    def _filled(self, variable: Code) -> Write | None:
        """By a method of a builder, or by a function that is given its address."""
        parent = variable.parent
        if callee(parent.parent) == "append" and parent.items[0] == variable:
            # The assignment around the call tells what is added.
            is_own = parent.parent.parent.parent.text_of("left") == variable.text
            return Write(variable, "push") if is_own else None
        if parent.text_of("field") == "WriteString":
            return Write(variable, "append", tuple(arguments(parent.parent)))
        call = parent.parent.parent
        if parent.text_of("operator") != "&" or parent.type != "unary_expression":
            return None
        if callee(call) == "fmt.Fprintf":
            return Write(variable, "append", (call,))
        return Write(variable, "part", (call,)) if _FILLS.fullmatch(callee(call)) else None

    def call(self, code: Code) -> Call | None:
        function = code.child("function")
        if code.type != "call_expression" or function is None:
            return None
        name = function.text_of("field") or function.text
        return Call(code, name, function.child("operand"), tuple(arguments(code)))

    def parameters(self, function: Code) -> list[str]:
        listed = fields(function.child("parameters"))
        return [f"*{name}" if written.startswith("...") else name for name, written in listed]

    def returned(self, function: Code) -> list[Code]:
        """Without the error beside a result."""
        own = [s for s in function.find("return_statement") if self.function_of(s) == function]
        lists = [statement.items[0] for statement in own if statement.items]
        results = [written for _, written in fields(function.child("result"))]
        return [each.items[0] for each in lists] if results[1:] in ([], ["error"]) else lists

    def joined(self, code: Code) -> tuple[Code, Code] | None:
        given = arguments(code)
        return (given[1], given[0]) if callee(code) == "strings.Join" else None

    def literal_like(self, built: Built, text: str) -> str:
        is_raw = built.literals[0].type == "raw_string_literal" and "`" not in text
        return f"`{text}`" if is_raw else quoted(text)

    def rewrite(self, built: Built, text: str, values: Sequence[str]) -> Replacement:
        self.require_plain(built)
        numbers = [hole_number(mark) for mark in HOLE.findall(text)]
        is_format = self.format_of(built.code) is not None
        is_counted = any(number >= len(built.values) for number in numbers)
        if not is_format and not is_counted:
            return built.code.replace(self.summed(built, text, values))
        pattern, given = self.as_format(text, values, built.values)
        # As gofmt writes a sum that is one of several arguments.
        given = given.replace(") + ", ")+") if is_counted else given
        written = self.summed(built, pattern if numbers else text, ())
        if callee(built.code) == "fmt.Fprintf":
            target = arguments(built.code)[0].text
            plain = f"{target.removeprefix('&')}.WriteString({written})"
            return built.code.replace(
                f"fmt.Fprintf({target}, {written}{given})" if numbers else plain
            )
        if self.extends_itself(built.code):
            own, _, added = written.partition(" + ")
            return built.code.replace(f"{own} + fmt.Sprintf({added}{given})")
        return built.code.replace(f"fmt.Sprintf({written}{given})" if numbers else written)

    def string(self, text: str, values: Sequence[str], near: Code) -> str:
        by_text = {each.text: each for each in arguments(near)} if self.format_of(near) else {}
        used = [values[hole_number(mark)] for mark in HOLE.findall(text)]
        if any(each in by_text and not self._is_surely_text(by_text[each]) for each in used):
            marked = HOLE.sub("%v", text.replace("%", "%%"))
            return f"fmt.Sprintf({', '.join([quoted(marked), *used])})"
        return concatenation(text, values, quoted, "+").replace('" + ', '"+').replace(' + "', '+"')

    def _is_surely_text(self, value: Code) -> bool:
        if kind := self.kind_of(value):
            return kind == "text"
        names = mentions(self.function_of(value), value.text)
        writes = [write for write in map(self.write_at, names) if write and write.scope]
        return bool(writes) and all(
            write.kind == "set" and write.values and self.kind_of(write.values[0]) == "text"
            for write in writes
        )

    def as_text(self, code: str) -> str:
        return f"fmt.Sprint({code})"

    def declaring(self, name: str, code: str, near: Code) -> str:
        return f"var {name} []{_ANY}" if code == "[]" else f"{name} := {code}"

    def appending(self, name: str, values: Sequence[Value], condition: str, near: Code) -> str:
        if len(values) > 1 and any(value.many for value in values):
            raise Declined("a list of values would have to be added between others")
        return f"{name} = append({name}, {self.spread(values)})"

    def values_parameter(self, function: Code, name: str) -> str:
        _require_free_signature(function, self.index)
        return f"{name} ...{_ANY}"

    def returning_pair(self, function: Code, query: Code, values: str) -> list[Replacement]:
        result = function.child("result")
        if result is None or result.text != "string":
            raise Declined("the function that builds the query returns more than its text")
        _require_free_signature(function, self.index)
        listed = values[:-3] if values.endswith("...") else f"[]{_ANY}{{{values}}}"
        return [result.replace(f"(string, []{_ANY})"), query.append(f", {listed}")]

    def list_like(self, old: Code, values: Sequence[Value]) -> str:
        raise Declined("the values are passed as one list, which a new value cannot simply join")

    def unpacking(self, query: str, values: str) -> str:
        return f"{query}, {values}"

    def length_of(self, name: str) -> str:
        return f"len({name})"

    def spread(self, values: Sequence[Value]) -> str:
        if len(values) == 1 or not any(value.many for value in values):
            return ", ".join(value.code + ("..." if value.many else "") for value in values)
        first = next(position for position, value in enumerate(values) if value.many)
        code = f"[]{_ANY}{{{self.spread(values[:first])}}}"
        for value in values[first:]:
            code = f"append({code}, {self.spread([value])})"
        return f"{code}..."


def _is_call_of_text(code: Code) -> bool:
    return code.type != "binary_expression" and bool(_GIVES_TEXT.fullmatch(code.text))


def _require_free_signature(function: Code, index: Index) -> None:
    """An interface, or a use as a value, would no longer fit."""
    name = function.text_of("name")
    if not name:
        raise Declined("the query runs in a function that has no name")
    for path in index.mentioning(name, function.syntax.path):
        source = index.source(path)
        text = re.sub(r"//.*", "", source.text) if source else ""
        if re.search(rf"interface \{{[^}}]*\b{name}\(|[(,=] ?(\w+\.)?{name}[,)\n]", text):
            raise Declined(f"other code depends on the signature of `{name}`")

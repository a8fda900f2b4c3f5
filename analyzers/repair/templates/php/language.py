"""PHP, as the shared templates see it."""

import re
from collections.abc import Sequence

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.calls import ARGUMENTS
from analyzers.repair.templates.language import Call, Choice, Language, Value, Write
from analyzers.repair.templates.php.strings import (
    INTERPOLATING,
    extent,
    operand,
    read_backticks,
    read_string,
    rewrite_string,
    write_literal,
)
from analyzers.repair.templates.strings import Built, concatenation
from analyzers.repair.templates.syntax import Code

_INPUT = r"\$_(GET|POST|REQUEST|COOKIE)"
_OPERAND = rf"\s*([\w$>\[\]'\"-]+|{ARGUMENTS})"


class Php(Language):
    variable = "variable_name"
    functions = (
        "function_definition",
        "method_declaration",
        "anonymous_function",
        "arrow_function",
    )
    blocks = ("compound_statement", "program", "colon_block", "case_statement", "default_statement")
    statements = ("expression_statement", "return_statement", "echo_statement")
    loops = ("for_statement", "foreach_statement", "while_statement", "do_statement")
    deferring = ("conditional_expression", "else_clause", "else_if_clause", "match_block")
    wrappers = ("parenthesized_expression", "error_suppression_expression", "argument")
    lists = growing_lists = ("array_creation_expression",)
    calls = (
        "function_call_expression",
        "member_call_expression",
        "nullsafe_member_call_expression",
        "scoped_call_expression",
        "object_creation_expression",
    )
    string_parts = ("binary_expression", "parenthesized_expression")
    spreads = ("variadic_unpacking",)
    members = ("member_access_expression", "subscript_expression")
    assignments = ("assignment_expression",)
    request = re.compile(
        rf"{_INPUT}|\$_FILES|\$_SERVER\[.(HTTP_|PHP_SELF|REQUEST_URI|QUERY_|PATH_).*"
    )
    number = re.compile(
        rf"-?\d+(\.\d+)?|\((int|float)\){_OPERAND}|(intval|floatval|count|strlen|time){ARGUMENTS}"
    )
    text = re.compile(
        rf"""\(string\){_OPERAND}|([lr]?trim|strtolower|strtoupper|strval|substr|md5|sha1|hash|date){ARGUMENTS}"""
        rf"""|{_INPUT}\[[^\[\]]*\] \?\? ('[^']*'|"[^"]*")|isset\(.*\) \? {_INPUT}\S+ : '[^']*'"""
    )
    concatenates = "."
    binds_numbers = False

    def unwrapped(self, code: Code) -> Code:
        while code.type in (*self.wrappers, "array_element_initializer") and code.items:
            code = code.items[-1]
        return code

    def code_of(self, value: Code) -> str:
        """`"$row[id]"` and `"${name}"` are written otherwise outside a string."""
        if value.parent.type in INTERPOLATING and extent(value)[0] == value.start:
            with_quoted_keys = re.sub(r"\[([a-zA-Z_]\w*)\]", r"['\1']", value.text)
            return re.sub(r"^\$\{(\w+)\}", r"$\1", with_quoted_keys)
        return super().code_of(value)

    def variable_named(self, name: str) -> str:
        return f"${name}"

    def write_at(self, variable: Code) -> Write | None:
        parent, scope = variable.parent, self._scope(variable)
        if parent.type.endswith("_parameter") and variable.node.field == "name":
            return Write(variable, "parameter", (), self.function_of(variable))
        loop = parent.parent if parent.type in ("pair", "by_ref") else parent
        if loop.type == "foreach_statement" and not loop.items[0].contains(variable):
            return Write(variable, "part", (loop.items[0],), scope)
        is_element = parent.type == "subscript_expression" and parent.items[0] == variable
        target = parent if is_element or parent.type == "list_literal" else variable
        holder, value = target.parent, target.parent.child("right")
        if target.node.field != "left" or value is None or "assignment" not in holder.type:
            return None
        if is_element:
            return Write(variable, "push", (value,))
        if holder.type == "assignment_expression" and target == variable:
            return self.assigned(variable, value, scope)
        appends = holder.text_of("operator") == ".="
        return Write(variable, "append" if appends else "part", (value,), scope)

    def _scope(self, variable: Code) -> Code | None:
        function = self.function_of(variable)
        shared = function.find("global_declaration", "anonymous_function_use_clause")
        is_shared = any(
            self.function_of(each) == function
            and variable.text in [name.text for name in each.find(self.variable)]
            for each in shared
        )
        return None if is_shared else function

    def call(self, code: Code) -> Call | None:
        listed = code.items[-1] if code.type in self.calls else None
        if listed is None or listed.type != "arguments":
            return None
        named = [each for each in listed.items if each.child("name")]
        return Call(
            code,
            (code.text_of("name") or code.items[0].text).lstrip("\\"),
            code.child("object") or code.child("scope"),
            tuple(each.items[-1] for each in listed.items if each.items and each not in named),
            {"$" + each.text_of("name"): each.items[-1] for each in named},
        )

    def parameters(self, function: Code) -> list[str]:
        listed = function.child("parameters")
        return [
            ("*" if each.type == "variadic_parameter" else "") + each.text_of("name")
            for each in (listed.items if listed else [])
        ]

    def choice(self, code: Code) -> Choice | None:
        is_full = code.type == "conditional_expression" and len(code.items) == 3
        return Choice(*code.items) if is_full else None

    def elements(self, code: Code) -> list[Code]:
        if code.text_of("operator") == "??" or code.type == "conditional_expression":
            return [code.items[0], code.items[-1]]
        call = self.call(code)
        if call and call.name == "array_map" and call.arguments[0].type in self.functions:
            return self.returned(call.arguments[0])
        return []

    def joined(self, code: Code) -> tuple[Code, Code] | None:
        call = self.call(code)
        if call and call.name in ("implode", "join") and len(call.arguments) == 2:
            return call.arguments[0], call.arguments[1]
        return None

    def read(self, code: Code) -> Built | None:
        return read_string(code)

    def read_command(self, code: Code) -> Built | None:
        return read_backticks(code) if code.type == "shell_command_expression" else self.read(code)

    def rewrite(self, built: Built, text: str, values: Sequence[str]) -> Replacement:
        return rewrite_string(built, text, values)

    def string(self, text: str, values: Sequence[str], near: Code) -> str:
        quote = "'" if near.root.find("string") else '"'
        return concatenation(
            text, [*map(operand, values)], lambda part: write_literal(part, quote), "."
        )

    def as_text(self, code: str) -> str:
        return f"(string) {operand(code)}"

    def spread(self, values: Sequence[Value]) -> str:
        return ", ".join(f"...{value.code}" if value.many else value.code for value in values)

    def length_of(self, name: str) -> str:
        return f"count({name})"

    def declaring(self, name: str, code: str, near: Code) -> str:
        return f"{name} = {code};"

    def appending(self, name: str, values: Sequence[Value], condition: str, near: Code) -> str:
        if len(values) == 1 and not values[0].many:
            line = f"{name}[] = {values[0].code};"
        else:
            line = f"array_push({name}, {self.spread(values)});"
        return f"if ({condition}) {{\n\t{line}\n}}" if condition else line

    def negated(self, condition: str) -> str:
        return f"!{operand(condition)}"

    def placeholders_for(self, items: Code, placeholder: str) -> tuple[str, Value]:
        if not self.is_variable(items):
            return super().placeholders_for(items, placeholder)
        marks = f"implode(', ', array_fill(0, count({items.text}), '{placeholder}'))"
        return marks, Value(f"array_values({items.text})", many=True)

    def keyword(self, name: str, code: str) -> str:
        return f"{name.lstrip('$')}: {code}"

    def values_parameter(self, function: Code, name: str) -> str:
        return f"array {name} = []"

    def returning_pair(self, function: Code, query: Code, values: str) -> list[Replacement]:
        annotation = function.child("return_type")
        retyped = [annotation.replace("array")] if annotation else []
        return [query.prepend("["), query.append(f", {values}]"), *retyped]

    def unpacking(self, query: str, values: str) -> str:
        return f"[{query}, {values}]"


PHP = Php()

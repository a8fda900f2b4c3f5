"""JavaScript and TypeScript, as the shared templates see them."""

import re
from collections.abc import Sequence

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.calls import ARGUMENTS
from analyzers.repair.templates.javascript.strings import (
    operand,
    read_string,
    rewrite_string,
    usual_quote,
    write_literal,
    write_template,
)
from analyzers.repair.templates.language import Call, Choice, Language, Value, Write
from analyzers.repair.templates.strings import HOLE, Built
from analyzers.repair.templates.syntax import Code, Declined

_PATTERNS = ("object_pattern", "array_pattern", "pair_pattern", "rest_pattern")
_DEFAULTED = ("assignment_pattern", "object_assignment_pattern")
_TYPED = ("required_parameter", "optional_parameter")
_REQUEST = r"(req|request|ctx|ctx\.request)"


def is_typescript(code: Code) -> bool:
    return bool(re.search(r"\.[cm]?tsx?$", code.syntax.path))


def semicolon(code: Code) -> str:
    """Nothing, in a file that leaves them out."""
    statements = code.root.find("expression_statement", "lexical_declaration", "return_statement")
    return ";" if 2 * sum(each.text.endswith(";") for each in statements) >= len(statements) else ""


class JavaScript(Language):
    variable = "identifier"
    variable_forms = ("shorthand_property_identifier", "shorthand_property_identifier_pattern")
    functions = (
        "function_declaration",
        "function_expression",
        "arrow_function",
        "method_definition",
    )
    blocks = ("statement_block", "program", "switch_case", "switch_default")
    statements = (
        "expression_statement",
        "return_statement",
        "lexical_declaration",
        "variable_declaration",
    )
    loops = ("for_statement", "for_in_statement", "while_statement", "do_statement")
    deferring = ("ternary_expression", "else_clause", "class_body")
    wrappers = (
        "parenthesized_expression",
        "await_expression",
        "as_expression",
        "non_null_expression",
        "satisfies_expression",
    )
    lists = growing_lists = ("array",)
    calls = ("call_expression", "new_expression")
    string_parts = (
        "binary_expression",
        "parenthesized_expression",
        "template_substitution",
        "template_string",
    )
    spreads = ("spread_element",)
    members = ("member_expression", "subscript_expression")
    assignments = ("assignment_expression",)
    request = re.compile(
        rf"{_REQUEST}\.(query|body|params|headers|cookies|url|originalUrl|path|file)"
    )
    number = re.compile(
        rf"-?\d+(\.\d+)?|(Number|(Number\.)?parse(Int|Float)|Math\.\w+|Date\.now){ARGUMENTS}"
        r"|[\w.]+\.length"
    )
    text = re.compile(
        rf"String{ARGUMENTS}|{_REQUEST}\.params(\.\w+)?"
        rf"|[\w.]*({ARGUMENTS})?(\.(trim|toLowerCase|toUpperCase|toString|toISOString)\(\))+"
    )

    def write_at(self, variable: Code) -> Write | None:
        target = variable
        while target.parent.type in _PATTERNS or (
            target.parent.type in _DEFAULTED and target.node.field == "left"
        ):
            target = target.parent
        holder, field = target.parent, target.node.field
        is_whole = target == variable
        if (
            holder.type == "formal_parameters"
            or field == "parameter"
            or (holder.type in _TYPED and field == "pattern")
        ):
            return self._parameter(variable, holder)
        value = holder.child("value") or holder.child("right")
        if holder.type == "variable_declarator" and field == "name":
            scope = self._scope(holder)
            return Write(variable, "set" if is_whole else "part", (value,) if value else (), scope)
        if field == "left" and value:
            return self._assigned(variable, holder, value, is_whole)
        call = self.call(holder.parent) if field == "object" else None
        if call and call.receiver == variable and call.name == "push":
            return Write(variable, "push", call.arguments)
        return None

    def _parameter(self, variable: Code, holder: Code) -> Write:
        if holder.type == "catch_clause":
            return Write(variable, "part", (), holder)
        function = self.function_of(variable)
        call = self.call(function.parent.parent)
        if call and call.receiver and function in call.arguments:
            return Write(variable, "part", (call.receiver,), function)
        return Write(variable, "parameter", (), function)

    def _assigned(self, variable: Code, holder: Code, value: Code, is_whole: bool) -> Write | None:
        if holder.type == "for_in_statement":
            return Write(variable, "part", (value,), holder if holder.child("kind") else None)
        if holder.type == "assignment_expression" and is_whole:
            return self.assigned(variable, value, None)
        if holder.type in ("assignment_expression", "augmented_assignment_expression"):
            appends = holder.text_of("operator") == "+="
            return Write(variable, "append" if appends else "part", (value,))
        return None

    def _scope(self, declarator: Code) -> Code:
        if declarator.parent.type == "variable_declaration":
            return self.function_of(declarator)
        block = declarator.inside("statement_block", "for_statement", "switch_body")
        return block or declarator.root

    def call(self, code: Code) -> Call | None:
        function = code.child("function") or code.child("constructor")
        listed = code.child("arguments")
        if code.type not in self.calls or function is None or listed is None:
            return None
        arguments = listed.items if listed.type == "arguments" else [listed]
        name = function.text_of("property") or function.text
        return Call(code, name, function.child("object"), tuple(arguments))

    def parameters(self, function: Code) -> list[str]:
        if only := function.child("parameter"):
            return [only.text]
        listed = function.child("parameters")
        written = listed.items if listed else []
        names = [each.text_of("pattern") or each.text_of("left") or each.text for each in written]
        return [name.replace("...", "*") for name in names]

    def choice(self, code: Code) -> Choice | None:
        return Choice(*code.items) if code.type == "ternary_expression" else None

    def elements(self, code: Code) -> list[Code]:
        if code.type == "binary_expression" and code.text_of("operator") in ("||", "??"):
            return [code.items[0], code.items[-1]]
        call = self.call(code)
        if (
            call
            and call.name == "map"
            and call.arguments
            and call.arguments[0].type in self.functions
        ):
            return self.returned(call.arguments[0])
        return []

    def joined(self, code: Code) -> tuple[Code, Code] | None:
        call = self.call(code)
        if not call or call.name != "join" or not call.receiver or len(call.arguments) != 1:
            return None
        return None if call.receiver.text == "path" else (call.arguments[0], call.receiver)

    def read(self, code: Code) -> Built | None:
        return read_string(code)

    def rewrite(self, built: Built, text: str, values: Sequence[str]) -> Replacement:
        return rewrite_string(built, text, values)

    def string(self, text: str, values: Sequence[str], near: Code) -> str:
        if HOLE.search(text):
            return write_template(text, values)
        return write_literal(text, usual_quote(near))

    def as_text(self, code: str) -> str:
        return f"String({code})"

    def spread(self, values: Sequence[Value]) -> str:
        return ", ".join(f"...{value.code}" if value.many else value.code for value in values)

    def length_of(self, name: str) -> str:
        return f"{name}.length"

    def declaring(self, name: str, code: str, near: Code) -> str:
        declared = ": unknown[]" if code == "[]" and is_typescript(near) else ""
        return f"const {name}{declared} = {code}{semicolon(near)}"

    def appending(self, name: str, values: Sequence[Value], condition: str, near: Code) -> str:
        line = f"{name}.push({self.spread(values)}){semicolon(near)}"
        return f"if ({condition}) {line}" if condition else line

    def negated(self, condition: str) -> str:
        return f"!{operand(condition)}"

    def placeholders_for(self, items: Code, placeholder: str) -> tuple[str, Value]:
        listed, call, elements = items, self.call(items), self.elements(items)
        if call and call.receiver and len(elements) == 1:
            names = self.parameters(call.arguments[0])
            listed = call.receiver if names and self.only_quotes(elements[0], names[0]) else items
        if not self.is_variable(listed):
            return super().placeholders_for(items, placeholder)
        comma, mark = self.string(", ", (), items), self.string(placeholder, (), items)
        values = Value(f"{listed.text}.map(String)", many=True)
        return f"{listed.text}.map(() => {mark}).join({comma})", values

    def values_parameter(self, function: Code, name: str) -> str:
        return f"{name}: unknown[] = []" if is_typescript(function) else f"{name} = []"

    def returning_pair(self, function: Code, query: Code, values: str) -> list[Replacement]:
        edits = [query.prepend("["), query.append(f", {values}]")]
        annotation, listed = function.child("return_type"), function.child("parameters")
        if function.text.startswith("async") or (is_typescript(function) and listed is None):
            raise Declined("the function that builds the query cannot simply return a pair")
        if annotation:
            edits.append(annotation.replace(": [string, unknown[]]"))
        elif listed and is_typescript(function):
            edits.append(listed.append(": [string, unknown[]]"))
        return edits

    def unpacking(self, query: str, values: str) -> str:
        return f"[{query}, {values}]"


JAVASCRIPT = JavaScript()

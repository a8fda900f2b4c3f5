"""Python, as the shared templates see it."""

import re
from collections.abc import Sequence

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.calls import ARGUMENTS
from analyzers.repair.templates.language import Call, Choice, Language, Value, Write
from analyzers.repair.templates.python.strings import read_string, rewrite_string, write_string
from analyzers.repair.templates.strings import Built
from analyzers.repair.templates.syntax import Code

_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "as_pattern_target")
_PARAMETERS = ("typed_parameter", "default_parameter", "typed_default_parameter")
_COMPREHENSIONS = ("list_comprehension", "generator_expression", "set_comprehension")
_FORM = r"(flask\.|self\.)?request\.(args|form|values|cookies|headers|GET|POST|query_params)"


class Python(Language):
    variable = "identifier"
    functions = ("function_definition", "lambda")
    blocks = ("block", "module")
    statements = ("expression_statement", "return_statement")
    loops = ("for_statement", "while_statement")
    deferring = (
        *_COMPREHENSIONS,
        "dictionary_comprehension",
        "conditional_expression",
        "elif_clause",
    )
    wrappers = ("parenthesized_expression", "await")
    lists = ("list", "tuple", "expression_list")
    growing_lists = ("list",)
    calls = ("call",)
    string_parts = ("binary_operator", "parenthesized_expression", "interpolation", "string")
    spreads = ("list_splat", "dictionary_splat")
    members = ("attribute", "subscript")
    assignments = ("assignment",)
    request = re.compile(rf"{_FORM}|(flask\.|self\.)?request\.(get_)?(json|data|files|body|path)")
    number = re.compile(
        rf"-?\d+(\.\d+)?|(int|float|len|round){ARGUMENTS}|[\w.]+\([^()]*type=(int|float)\)"
    )
    text = re.compile(
        rf"""str{ARGUMENTS}|{_FORM}(\[[^\[\]]*\]|\.get\([^(),]*,\s*("[^"]*"|'[^']*')\))"""
        rf"""|[\w.\[\]"']+({ARGUMENTS})?(\.([lr]?strip|lower|upper|title){ARGUMENTS})+"""
    )
    values_name = "parameters"

    def is_mention(self, name: Code) -> bool:
        if name.node.field == "name":
            return name.parent.type != "keyword_argument"
        return name.node.field != "attribute"

    def write_at(self, variable: Code) -> Write | None:
        parent, function = variable.parent, self.function_of(variable)
        is_first = parent.items[0] == variable
        if parent.type in ("parameters", "lambda_parameters") or (
            is_first and parent.type in _PARAMETERS
        ):
            return Write(variable, "parameter", (), function)
        if is_first and parent.type == "attribute" and (call := self.call(parent.parent)):
            grows = call.receiver == variable and call.name in ("append", "extend", "add", "insert")
            return Write(variable, "push", call.arguments[-1:]) if grows else None
        return self._assigned(variable, function)

    def _assigned(self, variable: Code, function: Code) -> Write | None:
        target = variable
        while target.parent.type in _PATTERNS:
            target = target.parent
        holder, value = target.parent, target.parent.child("right")
        is_global = re.search(rf"^\s*(global|nonlocal) .*\b{variable.text}\b", function.text, re.M)
        scope = None if is_global else function
        if holder.type == "as_pattern" and target.node.field == "alias":
            return Write(variable, "part", (holder.items[0],), scope)
        if holder.type == "named_expression" and target.node.field == "name":
            return Write(variable, "part", (holder.items[-1],), scope)
        if target.node.field != "left" or value is None:
            return None
        if holder.type == "for_in_clause":
            return Write(variable, "part", (value,), holder.parent)
        if holder.type == "assignment" and target == variable:
            return self.assigned(variable, value, scope)
        if holder.type == "augmented_assignment" and holder.text_of("operator") == "+=":
            return Write(variable, "append", (value,), scope)
        if holder.type in ("assignment", "augmented_assignment", "for_statement"):
            return self._unpacked(variable, target, value, scope)
        return None

    def _unpacked(self, variable: Code, target: Code, value: Code, scope: Code | None) -> Write:
        is_parallel = target.parent.type == "assignment" and value.type == "expression_list"
        if is_parallel and variable in target.items and len(target.items) == len(value.items):
            value = value.items[target.items.index(variable)]
        return Write(variable, "part", (value,), scope)

    def call(self, code: Code) -> Call | None:
        function, listed = code.child("function"), code.child("arguments")
        if code.type != "call" or function is None or listed is None:
            return None
        arguments = listed.items if listed.type == "argument_list" else [listed]
        named = [each for each in arguments if each.type == "keyword_argument"]
        return Call(
            code,
            function.text_of("attribute") or function.text,
            function.child("object"),
            tuple(each for each in arguments if each not in named),
            {each.text_of("name"): each.items[-1] for each in named},
        )

    def parameters(self, function: Code) -> list[str]:
        listed = function.child("parameters")
        names = [re.split(r"[:=]", each.text)[0].strip() for each in listed.items] if listed else []
        return names[1:] if names[:1] in (["self"], ["cls"]) else names

    def choice(self, code: Code) -> Choice | None:
        if code.type != "conditional_expression":
            return None
        chosen, condition, otherwise = code.items
        return Choice(condition, chosen, otherwise)

    def elements(self, code: Code) -> list[Code]:
        if code.type == "boolean_operator":
            return [code.items[0], code.items[-1]]
        return code.items[:1] if code.type in _COMPREHENSIONS else []

    def joined(self, code: Code) -> tuple[Code, Code] | None:
        call = self.call(code)
        if call and call.name == "join" and call.receiver and call.receiver.type == "string":
            return (call.receiver, call.arguments[0]) if call.arguments else None
        return None

    def read(self, code: Code) -> Built | None:
        return read_string(code)

    def rewrite(self, built: Built, text: str, values: Sequence[str]) -> Replacement:
        return rewrite_string(built, text, values)

    def string(self, text: str, values: Sequence[str], near: Code) -> str:
        content = near.syntax.content
        quote = "'" if content.count(b"'") > 2 * content.count(b'"') else '"'
        return write_string(text, quote, values)

    def as_text(self, code: str) -> str:
        return f"str({code})"

    def spread(self, values: Sequence[Value]) -> str:
        return ", ".join(f"*{value.code}" if value.many else value.code for value in values)

    def list_of(self, values: Sequence[Value]) -> str:
        if len(values) > 1:
            return f"({self.spread(values)})"
        return values[0].code if values[0].many else f"({values[0].code},)"

    def length_of(self, name: str) -> str:
        return f"len({name})"

    def declaring(self, name: str, code: str, near: Code) -> str:
        return f"{name} = {code}"

    def appending(self, name: str, values: Sequence[Value], condition: str, near: Code) -> str:
        if len(values) == 1:
            line = f"{name}.{'extend' if values[0].many else 'append'}({values[0].code})"
        else:
            line = f"{name}.extend([{self.spread(values)}])"
        return f"if {condition}:\n\t{line}" if condition else line

    def negated(self, condition: str) -> str:
        return f"not {condition}" if condition.isidentifier() else f"not ({condition})"

    def placeholders_for(self, items: Code, placeholder: str) -> tuple[str, Value]:
        listed, clause = items, items.items[-1] if items.items else items
        if items.type in _COMPREHENSIONS and len(items.items) == 2:
            is_plain = self.only_quotes(items.items[0], clause.text_of("left"))
            listed = clause.items[-1] if is_plain else items
        if not self.is_variable(listed):
            return super().placeholders_for(items, placeholder)
        comma, mark = self.string(", ", (), items), self.string(placeholder, (), items)
        return f"{comma}.join([{mark}] * len({listed.text}))", Value(listed.text, many=True)

    def keyword(self, name: str, code: str) -> str:
        return f"{name}={code}"

    def compound(self, first: str, second: str) -> str:
        return f"{first}_{second}"

    def values_parameter(self, function: Code, name: str) -> str:
        return f"{name}: tuple | list = ()" if function.find("typed_parameter") else f"{name}=()"

    def returning_pair(self, function: Code, query: Code, values: str) -> list[Replacement]:
        edits = [query.append(f", {values}")]
        if annotation := function.child("return_type"):
            container = "tuple" if values.startswith("(") else "list"
            edits.append(annotation.replace(f"tuple[str, {container}]"))
        return edits

    def unpacking(self, query: str, values: str) -> str:
        return f"{query}, {values}"


PYTHON = Python()

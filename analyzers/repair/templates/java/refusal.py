"""Writes a guard that leaves a Java method in a way that fits it."""

import re

from analyzers.repair.templates.java.source import simple_type
from analyzers.repair.templates.syntax import Code


def guard(place: Code, condition: str, message: str) -> str:
    steps = "".join(f"\t{step}\n" for step in _leaving(place, message))
    return f"if ({condition}) {{\n{steps}}}"


def _leaving(place: Code, message: str) -> list[str]:
    method = place.inside("method_declaration", "constructor_declaration", "lambda_expression")
    clauses = [each.text for each in method.items if each.type == "throws"] if method else []
    if method is None or not re.search(r"\b(IO)?Exception\b", "".join(clauses)):
        return [f'throw new IllegalArgumentException("{message}");']
    listed = method.child("parameters")
    parameters = listed.items if listed else []
    names = {simple_type(each.text_of("type")): each.text_of("name") for each in parameters}
    if method.text_of("type") == "void":
        if response := names.get("HttpServletResponse"):
            return [
                f'{response}.sendError(HttpServletResponse.SC_BAD_REQUEST, "{message}");',
                "return;",
            ]
        if exchange := names.get("HttpExchange"):
            return [f"{exchange}.sendResponseHeaders(400, -1);", f"{exchange}.close();", "return;"]
    kind = "IOException" if re.search(r"\sIOException", clauses[0]) else "IllegalArgumentException"
    return [f'throw new {kind}("{message}");']

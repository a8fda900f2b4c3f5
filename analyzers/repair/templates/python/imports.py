"""Gives a Python file the modules and names that a fix uses."""

import sys

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.layout import import_among, lines_after, lines_before
from analyzers.repair.templates.python.language import PYTHON
from analyzers.repair.templates.syntax import Code, Declined

_IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")


def imported_names(code: Code) -> dict[str, str]:
    """For each name that the file's top level imports, what it stands for."""
    names = {}
    for statement in _top_imports(code):
        module = statement.text_of("module_name")
        for each in statement.items:
            if each.node.field == "name":
                full = each.text_of("name") or each.text
                if module:
                    names[each.text_of("alias") or full] = f"{module}.{full}"
                elif alias := each.text_of("alias"):
                    names[alias] = full
                else:
                    names[full.partition(".")[0]] = full.partition(".")[0]
    return names


def is_free(code: Code, name: str) -> bool:
    return not _mentions(code, name)


def is_rebound(code: Code, name: str) -> bool:
    return any(map(PYTHON.write_at, _mentions(code, name)))


def use_module(code: Code, module: str) -> tuple[str, list[Replacement]]:
    """The module's name in this file, and the edit that imports it if need be."""
    for name, meaning in imported_names(code).items():
        if meaning == module and not is_rebound(code, name):
            return name, []
    if not all(each.inside(*_IMPORTS) for each in _mentions(code, module)):
        raise Declined(f"the name `{module}` already stands for something else")
    return module, [_new_import(code, f"import {module}")]


def use_name(code: Code, module: str, name: str) -> tuple[str, list[Replacement]]:
    names = imported_names(code)
    for local, meaning in names.items():
        if meaning in (module, f"{module}.{name}") and not is_rebound(code, local):
            return (f"{local}.{name}" if meaning == module else local), []
    if not is_free(code, name):
        raise Declined(f"the name `{name}` already stands for something else")
    for statement in _top_imports(code):
        if statement.text_of("module_name") == module and not statement.find("wildcard_import"):
            return name, [_into(statement, name)]
    return name, [_new_import(code, f"from {module} import {name}")]


def _mentions(code: Code, name: str) -> list[Code]:
    names = code.root.find("identifier")
    return [each for each in names if each.text == name and PYTHON.is_mention(each)]


def _into(statement: Code, name: str) -> Replacement:
    listed = [each for each in statement.items if each.node.field == "name"]
    following = next((each for each in listed if each.text > name), None)
    before = statement.syntax.before_on_line(listed[-1].node)
    separator = ", " if before.strip() else f",\n{before}"
    return following.prepend(name + separator) if following else listed[-1].append(separator + name)


def _top_imports(code: Code) -> list[Code]:
    return [statement for statement in code.root.items if statement.type in _IMPORTS]


def _new_import(code: Code, line: str) -> Replacement:
    """Among the standard library's imports, or in a group before the others."""
    statements = code.root.items
    if statements and [each.type for each in statements[0].items] == ["string"]:
        del statements[0]
    statements = [each for each in statements if each.type != "future_import_statement"]
    standard = []
    for statement in statements:
        module = statement.text.split()[1].partition(".")[0] if statement.type in _IMPORTS else ""
        if module.rstrip(",") not in sys.stdlib_module_names:
            break
        standard.append(statement)
    alike = [each for each in standard if each.text.split()[0] == line.split()[0]]
    if alike:
        return import_among(alike, line)
    if standard and line.startswith("from"):
        return lines_after(standard[-1], line)
    return lines_before(statements[0], line if standard else f"{line}\n")

"""Gives a JavaScript file the Node modules and the small functions that a fix uses."""

import re

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.javascript.language import JAVASCRIPT, is_typescript, semicolon
from analyzers.repair.templates.javascript.strings import usual_quote
from analyzers.repair.templates.layout import lines_after, lines_before
from analyzers.repair.templates.syntax import Code, Declined

_REQUIRING = re.compile(r"(const|let|var)\s[^=]+=\s*require\(")


def is_free(code: Code, name: str) -> bool:
    mentions = code.root.find(JAVASCRIPT.variable, *JAVASCRIPT.variable_forms)
    return all(each.text != name for each in mentions)


def use_module(code: Code, module: str) -> tuple[str, list[Replacement]]:
    """The name of one of Node's modules in this file, and the edit that imports it if need be."""
    source = rf"""["'](?:node:)?{module}["']"""
    whole = (
        rf"(?:const|let|var|import)\s+(\w+)\s*=\s*require\({source}\);?"
        rf"|import\s+(?:\*\s+as\s+)?(\w+)(?:\s*,\s*\{{[^}}]*\}})?\s+from\s+{source};?"
    )
    imports = _imports(code)
    for statement in imports:
        if found := re.fullmatch(whole, statement.text):
            name = found[1] or found[2]
            if not _is_hidden(code, name):
                return name, []
    name = module if is_free(code, module) else f"node{module.title()}"
    if not is_free(code, name):
        raise Declined(f"the name `{module}` already stands for something else")
    line = _importing(code, name, module)
    if imports:
        return name, [lines_before(imports[0], line)]
    return name, [lines_before(_first_statement(code), f"{line}\n")]


def _is_hidden(code: Code, name: str) -> bool:
    """Whether a local variable has that name where the code stands."""
    mentions = [each for each in code.root.find("identifier") if each.text == name]
    scopes = [write.scope for write in map(JAVASCRIPT.write_at, mentions) if write]
    return any(scope and scope != code.root and scope.contains(code) for scope in scopes)


def _importing(code: Code, name: str, module: str) -> str:
    quote = usual_quote(code)
    prefix = "node:" if re.search(rb"""["']node:""", code.syntax.content) else ""
    source, end = f"{quote}{prefix}{module}{quote}", semicolon(code)
    if is_typescript(code):
        return f"import * as {name} from {source}{end}"
    if any(each.type in ("import_statement", "export_statement") for each in code.root.items):
        return f"import {name} from {source}{end}"
    if not re.search(rb"\brequire\(|\bexports\b", code.syntax.content):
        raise Declined("nothing shows that this file runs in Node")
    return f"const {name} = require({source}){end}"


def add_function(code: Code, name: str, body: str) -> Replacement:
    """A function of one `value` that gives text. In the body, a tab is a level of indentation."""
    if not is_free(code, name):
        raise Declined(f"the name `{name}` already stands for something else")
    head = f"{name}(value: unknown): string" if is_typescript(code) else f"{name}(value)"
    definition = f"function {head} {{\n\t{body}{semicolon(code)}\n}}"
    if imports := _imports(code):
        return lines_after(imports[-1], f"\n{definition}")
    return lines_before(_first_statement(code), f"{definition}\n")


def _imports(code: Code) -> list[Code]:
    statements = code.root.items
    return [s for s in statements if s.type == "import_statement" or _REQUIRING.match(s.text)]


def _first_statement(code: Code) -> Code:
    """After the directives, but before a comment that belongs to it."""
    children = [Code(code.syntax, node) for node in code.root.node.children]
    first = next(
        position
        for position, each in enumerate(children)
        if each.type not in ("comment", "hash_bang_line") and each.text[0] not in "'\""
    )
    while first and children[first - 1].type == "comment":
        if children[first - 1].node.span.end_line + 1 < children[first].node.span.start_line:
            break
        first -= 1
    return children[first]

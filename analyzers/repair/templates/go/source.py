"""Calls, functions and imports in a Go file."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.layout import lines_after, lines_before
from analyzers.repair.templates.syntax import Code, Declined, Syntax
from analyzers.repair.templates.typed import without_lines
from retrieval.index.index import Index

FUNCTIONS = ("function_declaration", "method_declaration", "func_literal")
BLOCKS = ("statement_list",)
_STANDARD = (
    "errors",
    "fmt",
    "html",
    "net/http",
    "path/filepath",
    "strings",
    "math/big",
    "html/template",
)


def callee(code: Code) -> str:
    """Empty for what is not a call."""
    return code.text_of("function") if code.type == "call_expression" else ""


def mentions(scope: Code, name: str) -> list[Code]:
    return [each for each in scope.find("identifier") if each.text == name]


def function_of(code: Code) -> Code:
    function = code.inside(*FUNCTIONS)
    if function is None:
        raise Declined("the code is not inside a function")
    return function


def fields(listed: Code | None) -> list[tuple[str, str]]:
    """The names and types in a list of parameters or results. A name may be empty."""
    if listed is None or listed.type != "parameter_list":
        return [("", listed.text)] if listed else []
    found = []
    for each in listed.items:
        names = [name.text for name in each.items if name.node.field == "name"] or [""]
        dots = "..." if each.type.startswith("variadic") else ""
        found += [(name, dots + each.text_of("type")) for name in names]
    return found


def imports(code: Code) -> dict[str, Code]:
    """By the name that each has in the file."""
    specs = code.root.find("import_spec")
    return {each.text_of("name") or package_path(each).rpartition("/")[2]: each for each in specs}


def package_path(spec: Code) -> str:
    return spec.text_of("path")[1:-1]


def qualifiers(code: Code) -> list[Code]:
    """Each name that stands before a dot, and so may be a package's."""
    found = code.find("identifier", "package_identifier")
    return [each for each in found if each.node.field in ("operand", "package")]


def _qualifiers_in(code: str) -> list[str]:
    bare = re.sub(r'"(?:[^"\\]|\\.)*"|`[^`]*`|//.*', "", code)
    return re.findall(r"(?<![\w.])(\w+)\.[A-Z]", bare)


def finished(index: Index, edits: Sequence[Replacement], comment: str) -> Candidate:
    """The edits, with the imports that they need."""
    files = [Syntax.of(path, index) for path in sorted({edit.path for edit in edits})]
    added = [edit for file in files for edit in import_edits(Code(file, file.root), edits)]
    return Candidate((*added, *edits), comment)


def add_function(near: Code, name: str, definition: str, index: Index) -> tuple[str, Replacement]:
    """Gives its name too, which differs if another file of the package may get the same one."""
    path = PurePosixPath(near.syntax.path)
    needs = "rand" if "rand." in definition else "exec"
    others = [PurePosixPath(each) for each in index.mentioning(needs, str(path))]
    if any(each != path and each.parent == path.parent for each in others):
        name += re.sub("[^A-Za-z0-9]", "", path.stem.title())
    if index.mentioning(name, str(path)):
        raise Declined(f"the name `{name}` is taken")
    content = near.syntax.content
    ending = "" if content.endswith(b"\n") else "\n"
    return name, near.syntax.insert(len(content), ending + definition.format(name=name))


def import_edits(root: Code, edits: Sequence[Replacement], *more: str) -> list[Replacement]:
    """`more` are whole import specs, to be added in any case."""
    present = imports(root)
    own = [edit for edit in edits if edit.path == root.syntax.path]
    written = {name for edit in own for name in _qualifiers_in(edit.text)}
    wanted = list(more)
    for path in _STANDARD:
        name = path.rpartition("/")[2]
        if name in written:
            _require_unshadowed(root, name, own)
            if name not in present:
                wanted.append(f'"{path}"')
    return _added_imports(root, sorted(wanted))


def _require_unshadowed(root: Code, name: str, edits: Sequence[Replacement]) -> None:
    variables = [each for each in mentions(root, name) if each.node.field != "operand"]
    for variable in variables:
        scope = variable.inside(*FUNCTIONS) or root
        for edit in edits:
            if name in _qualifiers_in(edit.text) and _is_seen_at(variable, scope, edit.start):
                raise Declined(f"a variable hides the package `{name}`")
        if scope == root and variable.node.field == "name":
            raise Declined(f"a variable has the name of the package `{name}`")


def _is_seen_at(variable: Code, scope: Code, position: int) -> bool:
    """A local variable can be seen only after the statement that declares it."""
    declaration = variable.inside("short_var_declaration", "var_spec") or variable
    return declaration.end <= position < scope.end


def _added_imports(root: Code, wanted: list[str]) -> list[Replacement]:
    specs = root.find("import_spec")
    if grouped := [each for each in specs if each.parent.type == "import_spec_list"]:
        standard = [each for each in grouped if "." not in package_path(each)]
        return [_into_group(_first_group(standard or grouped), line) for line in wanted]
    if specs:
        return [lines_before(specs[0].parent, f"import {line}") for line in wanted]
    return [lines_after(root.items[0], f"\nimport {line}") for line in wanted]


def _into_group(group: list[Code], line: str) -> Replacement:
    path = line[line.index('"') :]
    if later := [each for each in group if each.text_of("path") > path]:
        return lines_before(later[0], line)
    last = group[-1]
    return last.syntax.insert(without_lines(last).end, f"{last.indent}{line}\n")


def _first_group(specs: list[Code]) -> list[Code]:
    """Those before the first empty line, which gofmt sorts as one."""
    group = specs[:1]
    for spec in specs[1:]:
        if spec.node.span.start_line > group[-1].node.span.end_line + 1:
            break
        group.append(spec)
    return group

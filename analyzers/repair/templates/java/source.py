"""Calls, declarations and imports in a Java file."""

import re
from collections.abc import Sequence

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.layout import import_among, lines_after
from analyzers.repair.templates.syntax import Code, Declined, Syntax
from analyzers.repair.templates.typed import without_lines
from retrieval.index.index import Index

FUNCTIONS = ("method_declaration", "constructor_declaration")
BLOCKS = ("block", "constructor_body", "switch_block_statement_group")
CALLS = ("method_invocation", "object_creation_expression")
_CLASSES = (
    "java.sql.PreparedStatement",
    "java.sql.Types",
    "java.nio.file.Paths",
    "java.util.List",
    "java.util.ArrayList",
)
_PRIMARY = (*CALLS, "identifier", "field_access", "array_access", "string_literal")
_DECLARING = ("variable_declarator", "formal_parameter", "resource", "enhanced_for_statement")


def name_of(call: Code) -> str:
    """A method's name, or the simple name of the class that is made. Empty for anything else."""
    if call.type == "object_creation_expression":
        return simple_type(call.text_of("type"))
    return call.text_of("name") if call.type == "method_invocation" else ""


def simple_type(written: str) -> str:
    return re.sub(r"<.*>", "", written).rpartition(".")[2]


def operand(code: Code) -> str:
    is_tight = code.type in (*_PRIMARY, "parenthesized_expression") or code.type.endswith("literal")
    return code.text if is_tight else f"({code.text})"


def without_strings(code: str) -> str:
    return re.sub(r'"(\\.|[^"\\])*"', "", code)


def method_of(code: Code) -> Code:
    method = code.inside(*FUNCTIONS)
    if method is None:
        raise Declined("the code is not inside a method")
    return method


def mentions(scope: Code, name: str) -> list[Code]:
    """The uses of a variable, without its declaration."""
    found = scope.find("identifier")
    return [
        each for each in found if each.text == name and each.node.field not in ("name", "field")
    ]


def declaration_of(variable: Code) -> Code | None:
    """The declarator, parameter, resource or loop that a name in this file stands for."""
    is_own_field = variable.type == "field_access" and variable.text_of("object") == "this"
    name = variable.text_of("field") if is_own_field else variable.text
    visible = []
    for each in variable.root.find(*_DECLARING):
        if each.text_of("name") != name:
            continue
        scope = each if each.type == "enhanced_for_statement" else each.parent.parent
        is_field = each.parent.type == "field_declaration"
        is_earlier_local = each.start < variable.start and not is_own_field
        if scope.contains(variable) and (is_field or is_earlier_local):
            visible.append((scope.start, each))
    return max(visible, key=lambda pair: pair[0])[1] if visible else None


def _declared_type(declaration: Code) -> str:
    written = declaration.text_of("type") or declaration.parent.text_of("type")
    value = declaration.child("value")
    if written == "var" and value and value.type == "object_creation_expression":
        return name_of(value)
    return simple_type(written)


def type_of(code: Code, index: Index) -> str:
    """The simple name of its declared type. Empty if no declaration says it."""
    if code.type == "object_creation_expression":
        return name_of(code)
    if code.type == "array_access":
        return type_of(code.items[0], index).removesuffix("[]")
    if code.type == "method_invocation":
        facts = index.facts(code.syntax.path)
        calls = [each for each in facts.calls if each.span == code.node.span] if facts else []
        targets = [each for call in calls for each in index.callees(code.syntax.path, call)]
        types = {each.definition.type for each in targets if not each.guess}
        return simple_type(types.pop() or "") if len(types) == 1 else ""
    declaration = declaration_of(code) if code.type in ("identifier", "field_access") else None
    return _declared_type(declaration) if declaration else ""


def finished(index: Index, edits: Sequence[Replacement], comment: str) -> Candidate:
    """The edits, with the imports that they need and without those that they leave unused."""
    added: list[Replacement] = []
    for path in sorted({edit.path for edit in edits}):
        syntax = Syntax.of(path, index)
        root = Code(syntax, syntax.root)
        code = " ".join(without_strings(edit.text) for edit in edits if edit.path == path)
        needed = [name for name in _CLASSES if re.search(rf"(?<![\w.]){simple_type(name)}\b", code)]
        added += [*imported(root, *needed), *unused_imports(root, edits, "Statement")]
    return Candidate((*added, *edits), comment)


def imported(code: Code, *names: str) -> list[Replacement]:
    """Imports those of these qualified classes that the file does not import yet."""
    imports = [each for each in code.root.find("import_declaration") if " static " not in each.text]
    present = {re.sub(r"^import|[\s;]", "", each.text) for each in imports}
    edits = []
    for name in sorted(names):
        package, _, simple = name.rpartition(".")
        if name in present or f"{package}.*" in present:
            continue
        if any(each.endswith(f".{simple}") for each in present):
            raise Declined(f"the file already has another `{simple}`")
        line, heads = f"import {name};", code.root.find("package_declaration")
        if imports:
            edits.append(import_among(imports, line))
        elif heads:
            edits.append(lines_after(heads[0], f"\n{line}"))
        else:
            edits.append(code.syntax.insert(0, f"{line}\n\n"))
    return edits


def unused_imports(
    code: Code, edits: Sequence[Replacement], *simple_names: str
) -> list[Replacement]:
    """Removes the imports of these classes if the edits leave no use of them."""
    own = [edit for edit in edits if edit.path == code.syntax.path]
    imports = code.root.find("import_declaration")
    kept = {
        each.text
        for each in code.root.find("identifier", "type_identifier")
        if each.start > (imports[-1].end if imports else 0)
        and not any(edit.start <= each.start < edit.end for edit in own)
    }
    kept |= {word for edit in own for word in re.findall(r"\w+", edit.text)}
    return [
        without_lines(each)
        for each in imports
        for name in set(simple_names) - kept
        if each.text.endswith(f".{name};")
    ]


def add_method(code: Code, name: str, definition: str) -> Replacement:
    """Adds a static method at the end of the outermost class."""
    outermost = code.ancestors()[-2]
    body = outermost.child("body")
    if outermost.type not in ("class_declaration", "record_declaration") or body is None:
        raise Declined("the file has no plain class for a new method")
    if re.search(rf"\b{name}\b", code.root.text):
        raise Declined(f"the name `{name}` is taken")
    return lines_after(body.items[-1], f"\n{definition.strip()}")

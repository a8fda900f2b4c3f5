"""Keeps a path that Go code joins from input inside its folder."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.containment import COMMENT, JoinedPath
from analyzers.repair.templates.go.language import Go
from analyzers.repair.templates.go.refusal import guard
from analyzers.repair.templates.go.source import callee, finished, function_of
from analyzers.repair.templates.layout import lines_after, lines_before, unused_name
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.typed import TypedTracer, own_statement
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_ONE_PATH = re.compile(r"(file)?path\.(Clean|Abs|Dir|FromSlash)")
_REPEATABLE_CALL = re.compile(r"(file)?path\.\w+\(|Getenv\(|Itoa\(")


def _segments(code: Code) -> list[Code] | None:
    name = callee(code)
    return arguments(code) if name in ("filepath.Join", "path.Join") else None


def contain_path(flow: Flow, index: Index) -> Candidate:
    tracer = TypedTracer(Go(index), flow, index)
    path = tracer.joined_once(_inner_path(tracer, tracer.argument), _segments)
    try:
        edits = _checked(path)
    except Declined:
        if _segments(path.code) is None or "Remove" in flow.sink_name:
            raise
        # As http.Dir does it: cleaning a rooted name drops every step above the root.
        edits = [each.replace(f'filepath.Clean("/"+{each.text})') for each in path.untrusted]
        return finished(index, edits, "Keep the path inside its folder")
    return finished(index, edits, COMMENT)


def _inner_path(tracer: TypedTracer, code: Code) -> Code:
    for _ in range(4):
        origins = [each for each in tracer.origins(code) if tracer.is_input(each)]
        if len(origins) != 1 or not _ONE_PATH.fullmatch(callee(origins[0])):
            break
        code = arguments(origins[0])[0]
    return code


def _checked(path: JoinedPath) -> list[Replacement]:
    statement, scope = own_statement(path.code), function_of(path.code)
    outer = path.code.parent.parent
    code = outer if callee(outer).endswith(".Clean") else path.code
    is_assignment = statement.type in ("short_var_declaration", "assignment_statement")
    is_whole = statement.text_of("right") == code.text and statement.text_of("operator") != "+="
    if is_assignment and is_whole:
        return [lines_after(statement, _guards(path, statement.text_of("left")))]
    name = unused_name(scope, "target", "fullPath")
    lines = f"{name} := {code.text}\n{_guards(path, name)}"
    return [lines_before(statement, lines), code.replace(name)]


def _guards(path: JoinedPath, name: str) -> str:
    """Input that names a subfolder must not let later input into that of somebody else."""
    folders, segments = [list(path.folder)], _segments(path.code)
    if segments and len(path.untrusted) > 1:
        folders.append([each.text for each in segments[: segments.index(path.untrusted[-1])]])
    if any(re.search(r"\w\(", _REPEATABLE_CALL.sub("", each)) for each in folders[-1]):
        raise Declined("the folder would have to be computed twice")
    relative = unused_name(function_of(path.code), "rel", "relative")
    # Removing a whole tree must spare the folder itself.
    itself = f'{relative} == "." || ' if "RemoveAll" in path.code.root.text else ""
    guards = []
    for folder in folders:
        base = folder[0] if len(folder) == 1 else f"filepath.Join({', '.join(folder)})"
        condition = (
            f"{relative}, err := filepath.Rel({base}, {name}); err != nil || "
            f'{itself}{relative} == ".." || '
            f'strings.HasPrefix({relative}, ".."+string(filepath.Separator))'
        )
        guards.append(guard(path.code, condition, "invalid path"))
    return "\n".join(guards)

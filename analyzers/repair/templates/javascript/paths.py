"""Keeps a path inside the folder that input is joined to."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.containment import (
    COMMENT,
    NO_FOLDER,
    JoinedPath,
    joined_paths,
    may_be_folder,
)
from analyzers.repair.templates.javascript.language import JAVASCRIPT
from analyzers.repair.templates.javascript.modules import use_module
from analyzers.repair.templates.javascript.refusal import guard
from analyzers.repair.templates.layout import unused_name
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_TAKES_TWO = re.compile(r"(rename|copy|copyFile|cp|link|symlink|move)(Sync)?")


def contain_path(flow: Flow, index: Index) -> Candidate:
    tracer = Tracer(JAVASCRIPT, flow, index)
    call = tracer.sink_call()
    given = call.arguments[: 2 if _TAKES_TWO.fullmatch(call.name) else 1]
    edits = []
    for argument in filter(tracer.is_input, given):
        for path in joined_paths(tracer, argument, _segments):
            edits += _check(tracer, path, argument)
    if not edits:
        raise Declined(NO_FOLDER)
    return Candidate(tuple(edits), COMMENT)


def _segments(code: Code) -> list[Code] | None:
    call = JAVASCRIPT.call(code)
    joins = call and call.name in ("join", "resolve") and len(call.arguments) > 1
    return list(call.arguments) if call and joins and not code.find("spread_element") else None


def _check(tracer: Tracer, path: JoinedPath, argument: Code) -> list[Replacement]:
    if not path.folder:
        raise Declined(NO_FOLDER)
    code = path.code
    module, edits = use_module(code, "path")
    name = path.variable.text if path.variable else _new_name(tracer, code)
    condition = _leads_out(tracer, path, name, module)
    if path.variable is None:
        check = guard(tracer, code, condition, "Invalid path")
        declaration = JAVASCRIPT.declaring(name, code.text, code)
        lines = [JAVASCRIPT.before(code, declaration), JAVASCRIPT.before(code, check)]
        return [*edits, *lines, code.replace(name)]
    try:
        check = guard(tracer, code, condition, "Invalid path")
    except Declined:
        # Where the file is used, its own errors may be caught.
        if argument.text != name or not tracer.owner(path.variable).contains(argument):
            raise
        check = guard(tracer, argument, condition, "Invalid path")
        return [*edits, JAVASCRIPT.before(argument, check)]
    return [*edits, *JAVASCRIPT.after(JAVASCRIPT.statement_of(path.variable), [check])]


def _leads_out(tracer: Tracer, path: JoinedPath, name: str, module: str) -> str:
    segments, has_several = ", ".join(path.folder), len(path.folder) > 1
    # `resolve` starts again at an absolute segment, where `join` goes on.
    is_joined = has_several and not re.match(r"[\w.]*resolve\(", path.code.text)
    folder = f"{module}.join({segments})" if is_joined else segments
    if not may_be_folder(tracer, path):
        return f"!{module}.resolve({name}).startsWith({module}.resolve({folder}) + {module}.sep)"
    if has_several and not is_joined:
        folder = f"{module}.resolve({segments})"
    parent = JAVASCRIPT.string("..", (), path.code)
    return f"{module}.relative({folder}, {name}).startsWith({parent})"


def _new_name(tracer: Tracer, code: Code) -> str:
    """Each such path of a function gets another name, so that their fixes work together."""
    scope = JAVASCRIPT.function_of(code)
    earlier = [
        each
        for each in scope.find("call_expression", "template_string", "binary_expression")
        if each.end <= code.start and each.parent.type == "arguments"
        if (_segments(each) or "/" in each.text) and tracer.is_input(each)
    ]
    number = str(len(earlier) + 1) if earlier else ""
    return unused_name(scope, f"filePath{number}", f"fullPath{number}")

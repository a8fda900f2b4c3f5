"""Keeps a path inside the folder that input is joined to."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.commands import require_repeatable
from analyzers.repair.templates.containment import (
    COMMENT,
    NO_FOLDER,
    JoinedPath,
    joined_paths,
    may_be_folder,
)
from analyzers.repair.templates.layout import item_after, unused_name
from analyzers.repair.templates.python.imports import imported_names, use_module, use_name
from analyzers.repair.templates.python.language import PYTHON
from analyzers.repair.templates.python.refusal import refusal
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_STEADY_CALL = re.compile(
    r"Path|str|join|dirname|abspath|realpath|resolve|getcwd|gettempdir|\w*_?(dir|root|folder)"
)
_NAMES = ("path", "full_path", "target", "other_path", "last_path")


def contain_path(flow: Flow, index: Index) -> Candidate:
    tracer = Tracer(PYTHON, flow, index)
    call = tracer.sink_call()
    given = [call.receiver] if call.receiver and tracer.argument not in call.arguments else []
    if call.name == "save" or not given or call.keywords.keys() & {"file", "path", "dst"}:
        given = [*call.arguments[:2], *call.keywords.values()]
    edits = []
    names: dict[Code, str] = {}
    for argument in filter(tracer.is_input, given):
        for path in joined_paths(tracer, argument, _segments):
            free = [name for name in _NAMES if name not in names.values()]
            new = unused_name(PYTHON.function_of(path.code), *free)
            name = path.variable.text if path.variable else names.setdefault(path.code, new)
            edits += _check(tracer, path, name)
    if not edits:
        raise Declined(NO_FOLDER)
    return Candidate(tuple(edits), COMMENT)


def contain_entries(flow: Flow, index: Index) -> Candidate:
    call = Tracer(PYTHON, flow, index).sink_call()
    if not flow.sink_name.startswith("tarfile."):
        return contain_path(flow, index)
    if "filter" in call.keywords:
        raise Declined("the archive is trusted on purpose")
    given = PYTHON.argument_nodes(call)
    keyword = f"filter={PYTHON.string('data', (), call.code)}"
    edit = item_after(given[-1], keyword) if given else call.code.items[-1].replace(f"({keyword})")
    return Candidate((edit,), "Extract only plain files and folders, and only inside the target")


def _segments(code: Code) -> list[Code] | None:
    if code.type == "binary_operator" and code.text_of("operator") == "/":
        left = code.items[0]
        earlier = _segments(left) if left.type == "binary_operator" else None
        return [*(earlier or [left]), code.items[2]]
    call = PYTHON.call(code)
    if call is None or PYTHON.joined(code) or any("splat" in each.type for each in call.arguments):
        return None
    if call.name == "joinpath" and call.receiver:
        return [call.receiver, *call.arguments]
    return list(call.arguments) if call.name in ("join", "Path") and call.arguments[1:] else None


def _check(tracer: Tracer, path: JoinedPath, name: str) -> list[Replacement]:
    if not path.folder:
        raise Declined(NO_FOLDER)
    code = path.code
    for segment in _segments(code) or ():
        if segment.text in path.folder and not _is_plain_folder(segment):
            require_repeatable(tracer, segment)
    condition, edits = _is_inside(tracer, path, name)
    refusing, imports = refusal(code, 404, _error(tracer))
    check = f"if not {condition}:\n\t{refusing}"
    if path.variable:
        return [*edits, *imports, *PYTHON.after(PYTHON.statement_of(path.variable), [check])]
    lines = [PYTHON.before(code, f"{name} = {code.text}"), PYTHON.before(code, check)]
    whole = code.parent if code.parent.type == "parenthesized_expression" else code
    return [*edits, *imports, *lines, whole.replace(name)]


def _is_plain_folder(segment: Code) -> bool:
    """Made only by calls that give the same each time."""
    calls = [PYTHON.call(each) for each in segment.find("call")]
    return all(call and _STEADY_CALL.fullmatch(call.name) for call in calls)


def _is_inside(tracer: Tracer, path: JoinedPath, name: str) -> tuple[str, list[Replacement]]:
    code, segments = path.code, ", ".join(path.folder)
    has_pathlib = "pathlib.Path" in imported_names(code).values()
    uses_pathlib = has_pathlib and not code.text.startswith("os.")
    removes_tree = tracer.flow.sink_name == "shutil.rmtree"
    if (uses_pathlib or may_be_folder(tracer, path)) and not removes_tree:
        kind, edits = use_name(code, "pathlib", "Path")
        is_object = code.text_of("operator") == "/" and not _is_converted(path)
        own = name if is_object else f"{kind}({name})"
        is_named = is_object and re.fullmatch(r"[\w.]+(\(.*\))?", segments) and not path.folder[1:]
        folder = segments if is_named else f"{kind}({segments})"
        return f"{own}.resolve().is_relative_to({folder}.resolve())", edits
    module, edits = use_module(code, "os")
    folder = f"{module}.path.join({segments})" if path.folder[1:] else segments
    real = f"{module}.path.realpath"
    return f"{real}({name}).startswith({real}({folder}) + {module}.sep)", edits


def _is_converted(path: JoinedPath) -> bool:
    """Whether the variable holds text that was made of the joined path."""
    return bool(path.variable and re.match(r"str\(|os\.", path.variable.parent.text_of("right")))


def _error(tracer: Tracer) -> str:
    """Code that expects a missing file gets the same answer for one that is out of reach."""
    roots = {tracer.at(step.path, step.span).root for step in tracer.flow.steps}
    handlers = [
        clause.text.partition(":")[0] for root in roots for clause in root.find("except_clause")
    ]
    expects = any(re.search("FileNotFoundError|OSError|IOError", each) for each in handlers)
    return f'{"FileNotFoundError" if expects else "ValueError"}("the path leads out of its folder")'

"""Keeps a path that Java code joins from input inside its folder."""

import re

from analyzers.repair.edits import Candidate
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.containment import COMMENT, JoinedPath
from analyzers.repair.templates.java.language import Java
from analyzers.repair.templates.java.refusal import guard
from analyzers.repair.templates.java.source import finished, method_of, name_of, type_of
from analyzers.repair.templates.layout import lines_after, lines_before, unused_name
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.typed import TypedTracer, own_statement
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_MAKES_PATH = re.compile(r"(java\.nio\.file\.)?(Paths\.get|Path\.of)")
_SAME_PATH = ("toPath", "toFile", "toAbsolutePath", "normalize", "getAbsoluteFile")


def _segments(code: Code) -> list[Code] | None:
    name = name_of(code)
    if name == "File" or _MAKES_PATH.fullmatch(f"{code.text_of('object')}.{name}"):
        return arguments(code)
    if name != "resolve" or len(arguments(code)) != 1 or not code.child("object"):
        return None
    folder = code.items[0]
    earlier = _segments(folder) if name_of(folder) == "resolve" else [folder]
    return [*(earlier or []), *arguments(code)]


class _Paths(Java):
    """Sees through the calls that make a path, or give the same one in another class."""

    def unwrapped(self, code: Code) -> Code:
        code = super().unwrapped(code)
        if name_of(code) in (*_SAME_PATH, "getParent", "getParentFile") and code.child("object"):
            return self.unwrapped(code.items[0])
        segments = _segments(code) or []
        return self.unwrapped(segments[0]) if len(segments) == 1 else code

    def elements(self, code: Code) -> list[Code]:
        """`Paths.get` is made of its arguments, where any other `get` only looks them up."""
        return (_segments(code) or []) if name_of(code) == "get" else []


def contain_path(flow: Flow, index: Index) -> Candidate:
    tracer = TypedTracer(_Paths(index), flow, index)
    path = tracer.joined_once(tracer.argument, _segments)
    code, kind = _whole(path.code)
    holder = code.parent
    if holder.type == "variable_declarator" and holder.parent.type == "local_variable_declaration":
        checks = _guards(tracer, path, holder.text_of("name"), kind)
        return finished(index, [lines_after(holder.parent, checks)], COMMENT)
    name = unused_name(method_of(code), "target", "resolved")
    lines = f"{kind} {name} = {code.text};\n{_guards(tracer, path, name, kind)}"
    if kind == "Path" and not re.search(r"import java\.nio\.file\.(Path|\*);", code.root.text):
        lines = f"java.nio.file.{lines}"
    return finished(index, [lines_before(own_statement(code), lines), code.replace(name)], COMMENT)


def _whole(code: Code) -> tuple[Code, str]:
    """With the calls around it that keep the path, and the class of what they give."""
    kind = "String" if _segments(code) is None else _class_made_by(code)
    while True:
        outer = code.parent
        if name_of(outer) in _SAME_PATH:
            code, kind = outer, {"toPath": "Path", "toFile": "File"}.get(name_of(outer), kind)
        elif _segments(outer.parent) == [code] and kind == "String":
            code, kind = outer.parent, _class_made_by(outer.parent)
        else:
            return code, kind


def _class_made_by(join: Code) -> str:
    return "File" if name_of(join) == "File" else "Path"


def _guards(tracer: TypedTracer, path: JoinedPath, name: str, kind: str) -> str:
    """Input that names a subfolder must not let later input into that of somebody else."""
    segments = _segments(path.code)
    if segments:
        counts = {len(path.folder), segments.index(path.untrusted[-1])}
        folders = [_folder(tracer, path.code, segments[:count]) for count in sorted(counts)]
    else:
        folders = [_folder_in_text(tracer, path)]
    normal = ".toAbsolutePath().normalize()"
    tests = [f"!{_as_path(name, kind)}{normal}.startsWith({each}{normal})" for each in folders]
    return "\n".join(guard(path.code, test, "Invalid path") for test in tests)


def _folder_in_text(tracer: TypedTracer, path: JoinedPath) -> str:
    """A value of any class may stand in a concatenation."""
    folder = path.folder[0]
    found = path.code.find("identifier", "field_access", "method_invocation")
    same = next((each for each in found if each.text == folder), None)
    kind = "String" if same is None or tracer.is_text(same) else type_of(same, tracer.index)
    is_known = kind in ("String", "File", "Path")
    return _as_path(folder, kind) if is_known else f"Paths.get(String.valueOf({folder}))"


def _folder(tracer: TypedTracer, join: Code, segments: list[Code]) -> str:
    first, *rest = segments
    calls = [call for segment in segments for call in segment.find("method_invocation")]
    if any(re.search(r"(?i)create|temp|random|now", name_of(call)) for call in calls):
        raise Declined("the folder would have to be made twice")
    if name_of(join) == "resolve":
        return first.text + "".join(f".resolve({each.text})" for each in rest)
    if name_of(join) != "File":
        listed = ", ".join(each.text for each in segments)
        return f"{join.text_of('object')}.{name_of(join)}({listed})"
    kind = "String" if tracer.is_text(first) else type_of(first, tracer.index)
    if kind in ("String", "File"):
        return _as_path(first.text, kind)
    # This takes a folder of either class, which need not be known.
    return f'new File({first.text}, ".").toPath()'


def _as_path(code: str, kind: str) -> str:
    return {"Path": code, "File": f"{code}.toPath()"}.get(kind, f"Paths.get({code})")

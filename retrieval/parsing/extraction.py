"""Turns the matches of a language's queries into facts.

Each pattern has one leading capture, which says what was found, and may have others:

- `@definition.KIND` with `@name`, and any of `@body`, `@type`, `@value`, `@owner` (the type that a
  method is declared for) and `@receiver` (the name by which it knows its object). A `function` in
  a type is a method. A `variable` is a field in a type and a binding in a function. A `field`
  belongs to the nearest type, even from within a method.
- `@local` with `@type` or `@value`: a name that is never more than a binding.
- `@parameter`, `@parameter.optional`, `@parameter.rest`: a name, with `@type`.
- `@scope`: an anonymous function. `@block`: any other place that has its own variables.
- `@base`, `@doc`, `@result` (a returned expression): of the definition that they lie in.
- `@import` with `@module`, `@name` and `@alias`; `@reexport` likewise; `@package`.
- `@export`: the exported expression, with `@name` if it is exported under another.
- `@call`, `@construct`: an expression whose shape is `call` or `new`.
- `@comment`, `@decorator`: these count as the first lines of the definition below them.

`(#set! name "text")` stands in for a `@name`. `(#set! step "[]")` adds a step to `@value`, and so
does a `@key` capture. Where several patterns define the same name, the earliest in the file wins.
"""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor

from retrieval.languages.language import Language
from retrieval.parsing.chains import ChainReader, name_parts
from retrieval.parsing.drafts import Draft, Margins
from retrieval.parsing.facts import (
    CALLABLE_KINDS,
    CALLED,
    TYPE_KINDS,
    TYPED,
    UNKNOWN,
    Binding,
    CallFact,
    Chain,
    Export,
    FileFacts,
    Import,
    Parameter,
    Scope,
)
from retrieval.parsing.span import Span

Captures = dict[str, list[Node]]


class _Pattern(NamedTuple):
    capture: str
    role: str
    kind: str
    name: str | None
    step: str | None


class FactQuery:
    def __init__(self, language: Language, query: Query) -> None:
        self.language = language
        self.query = query
        self.patterns: dict[int, _Pattern] = {}

    def learn(self, index: int, captures: Captures) -> _Pattern:
        """Finds out what a pattern is for, from its first match."""
        capture = next(name for name in captures if name.partition(".")[0] in _ROLES)
        role, _, kind = capture.partition(".")
        settings = self.query.pattern_settings(index)
        pattern = _Pattern(capture, role, kind, settings.get("name"), settings.get("step"))
        self.patterns[index] = pattern
        return pattern


def extract_facts(root: Node, source: bytes, lines: Sequence[int], query: FactQuery) -> FileFacts:
    """`lines` gives the line number of each of the tree's rows."""
    return _Extraction(source, lines, query.language).run(root, query)


class _Frame(NamedTuple):
    """A definition, anonymous function or block that has begun and not yet ended."""

    end: int
    draft: Draft | None
    """The nearest definition."""
    scope: Scope | None
    """Where a name declared here can be seen; None for a member or a top-level name."""
    function: Draft | None = None
    """The definition that parameters and results here belong to."""


class _Extraction:
    def __init__(self, source: bytes, lines: Sequence[int], language: Language) -> None:
        self._source = source
        self._lines = lines
        self._language = language
        self._reader = ChainReader(source, language.shapes)
        self._margins = Margins(source, lines, language)
        self._frames = [_Frame(len(source) + 1, None, None)]
        self._named: set[tuple[int, int, bool]] = set()
        self._fields: set[tuple[str, Chain]] = set()
        self._drafts: list[Draft] = []
        self._imports: list[Import] = []
        self._exports: list[Export] = []
        self._calls: list[CallFact] = []
        self._bindings: list[Binding] = []
        self._package: str | None = None

    def run(self, root: Node, query: FactQuery) -> FileFacts:
        nested = []
        for index, captures in QueryCursor(query.query).matches(root):
            pattern = query.patterns.get(index) or query.learn(index, captures)
            node = captures[pattern.capture][0]
            if pattern.role in ("call", "construct"):
                self._call(node, pattern.role == "construct")
            elif pattern.role in ("comment", "decorator"):
                self._margins.add(node, pattern.role == "comment")
            else:
                start, end = node.byte_range
                nested.append(((start, -end, index), node, pattern, captures))
        nested.sort(key=itemgetter(0))
        frames = self._frames
        for order, node, pattern, captures in nested:
            while frames[-1].end <= order[0]:
                frames.pop()
            _HANDLERS[pattern.role](self, node, pattern, captures)
        return FileFacts(
            self._language.name,
            tuple([draft.finish(self._margins) for draft in self._drafts]),
            tuple(self._imports),
            tuple(self._calls),
            tuple(self._exports),
            tuple(self._bindings),
            self._package,
        )

    def _call(self, node: Node, constructs: bool) -> None:
        chain = self._reader.chain(node)
        if len(chain) < 2 or chain[-1] != CALLED or not chain[-2].strip("?[]()'"):
            return
        arguments = node.child_by_field_name("arguments")
        count = None
        if arguments is not None:
            count = arguments.named_child_count
            if count and self._margins.may_hold_comment(arguments):
                count = sum(not child.is_extra for child in arguments.named_children)
        self._calls.append(CallFact(chain[-2], chain[:-2], self._span(node), count, constructs))

    def _definition(self, node: Node, pattern: _Pattern, captures: Captures) -> None:
        named = self._claim(pattern.kind, captures["name"][0] if "name" in captures else node)
        if named is None:
            return
        kind, name_node = named
        name = pattern.name or self._reader.text(name_node)
        frame = self._frames[-1]
        declared = self._text(captures, "type")
        value = self._value(pattern, captures)
        if kind == "variable" and frame.scope is not None:
            self._bindings.append(Binding(name, node.end_byte, frame.scope, declared, value))
            return
        draft = Draft(len(self._drafts), node, name_node, name, kind, frame.draft, frame.scope)
        if not draft.place(self._text(captures, "owner")):
            return
        if draft.kind == "field" and frame.scope is not None:
            # A field is often assigned many times over, and only a new value tells anything.
            if (draft.qualified, value) in self._fields and declared is None:
                return
            self._fields.add((draft.qualified, value))
        draft.type, draft.value, draft.value_position = declared, value, node.start_byte
        draft.body = captures["body"][0] if "body" in captures else None
        self._drafts.append(draft)
        self._enter(node, draft, captures)

    def _enter(self, node: Node, draft: Draft, captures: Captures) -> None:
        scope = node.byte_range
        if draft.kind in CALLABLE_KINDS or draft.kind == "property":
            self._frames.append(_Frame(scope[1], draft, scope, draft))
            if receiver := self._text(captures, "receiver"):
                owner = self._text(captures, "owner")
                self._bindings.append(Binding(receiver, scope[0], scope, owner))
        elif draft.kind == "type" and draft.body is None:
            # What an alias defines on the way, as `typedef struct tag {...}` does, is not its own.
            return
        elif draft.kind != "field" or self._frames[-1].scope is None:
            self._frames.append(_Frame(scope[1], draft, None))

    def _local(self, node: Node, pattern: _Pattern, captures: Captures) -> None:
        scope = self._frames[-1].scope or (0, len(self._source))
        if self._claim("variable", node) is not None:
            last = captures["value"][0] if "value" in captures else node
            position = max(node.end_byte, last.end_byte)
            declared, value = self._text(captures, "type"), self._value(pattern, captures)
            if declared and "key" in captures:
                # The type is that of the whole from which this name is taken.
                declared, value = None, (TYPED + declared, self._reader.text(node))
            self._bindings.append(
                Binding(self._reader.text(node), position, scope, declared, value)
            )

    def _parameter(self, node: Node, pattern: _Pattern, captures: Captures) -> None:
        _, _, scope, function = self._frames[-1]
        named = self._claim("parameter", node) if scope is not None else None
        if named is None or scope is None:
            return
        name, declared = self._reader.text(named[1]), self._text(captures, "type")
        if function is not None and (
            not function.body or node.end_byte <= function.body.start_byte
        ):
            function.parameters.append(Parameter(name, declared, pattern.kind or "plain"))
        else:
            self._bindings.append(Binding(name, node.start_byte, scope, declared))

    def _scope(self, node: Node, _pattern: _Pattern, _captures: Captures) -> None:
        frame = self._frames[-1]
        start, end = node.byte_range
        # In `f = () => {}`, the anonymous function is the definition itself.
        if frame.function and frame.function.body and end == frame.function.body.end_byte:
            if start < frame.function.body.start_byte:
                return
        self._frames.append(_Frame(end, frame.draft, (start, end)))

    def _block(self, node: Node, _pattern: _Pattern, _captures: Captures) -> None:
        frame = self._frames[-1]
        self._frames.append(_Frame(node.end_byte, frame.draft, node.byte_range, frame.function))

    def _base(self, node: Node, _pattern: _Pattern, _captures: Captures) -> None:
        draft = self._frames[-1].draft
        if draft is not None and draft.kind in TYPE_KINDS:
            draft.bases.append(self._reader.text(node))

    def _doc(self, node: Node, _pattern: _Pattern, _captures: Captures) -> None:
        if draft := self._frames[-1].draft:
            draft.doc = (self._lines[node.start_point[0]], self._lines[node.end_point[0]])

    def _result(self, node: Node, _pattern: _Pattern, _captures: Captures) -> None:
        function = self._frames[-1].function
        if function is not None and function.type is None and not function.value:
            chain = self._reader.chain(node)
            if chain[0] != UNKNOWN:
                function.value, function.value_position = chain, node.start_byte

    def _import(self, node: Node, pattern: _Pattern, captures: Captures) -> None:
        bound = captures.get("alias") or captures.get("name")
        if bound and self._claim("import", bound[0]) is None:
            return
        module = (self._text(captures, "module") or "").strip("\"'`")
        name = pattern.name or self._text(captures, "name")
        alias, exported = self._text(captures, "alias"), pattern.role == "reexport"
        scope = self._frames[-1].scope
        self._imports.append(Import(module, name, alias, self._span(node), scope, exported))

    def _export(self, node: Node, pattern: _Pattern, captures: Captures) -> None:
        value = self._reader.chain(node)
        name = pattern.name or self._text(captures, "name") or value[-1]
        self._exports.append(Export(name, value, node.start_byte))

    def _set_package(self, node: Node, _pattern: _Pattern, _captures: Captures) -> None:
        self._package = self._package or ".".join(name_parts(self._reader.text(node)))

    def _claim(self, kind: str, name: Node) -> tuple[str, Node] | None:
        """The true kind and name, unless an earlier pattern has taken that name."""
        if self._language.declarator is not None and kind != "import":
            found = self._language.declarator(kind, name)
            if found is None:
                return None
            kind, name = found
        start, end = name.byte_range
        # A parameter can be a field too, and a pattern can start where its first name does.
        place = (start, end, kind == "field")
        if place in self._named or start == end:
            return None
        self._named.add(place)
        return kind, name

    def _text(self, captures: Captures, name: str) -> str | None:
        if name not in captures:
            return None
        # Some grammars count the colon as part of a type annotation.
        return self._reader.text(captures[name][0]).lstrip(": ")

    def _value(self, pattern: _Pattern, captures: Captures) -> Chain:
        if "value" not in captures:
            return ()
        chain = self._reader.chain(captures["value"][0])
        if chain[0] == UNKNOWN:
            return ()
        step = pattern.step or self._text(captures, "key")
        return (*chain, step) if step else chain

    def _span(self, node: Node) -> Span:
        start, end = node.byte_range
        return Span(start, end, self._lines[node.start_point[0]], self._lines[node.end_point[0]])


_HANDLERS: dict[str, Callable[[_Extraction, Node, _Pattern, Captures], None]] = {
    "definition": _Extraction._definition,
    "local": _Extraction._local,
    "parameter": _Extraction._parameter,
    "scope": _Extraction._scope,
    "block": _Extraction._block,
    "base": _Extraction._base,
    "doc": _Extraction._doc,
    "result": _Extraction._result,
    "import": _Extraction._import,
    "reexport": _Extraction._import,
    "export": _Extraction._export,
    "package": _Extraction._set_package,
}
_ROLES = {*_HANDLERS, "call", "construct", "comment", "decorator"}

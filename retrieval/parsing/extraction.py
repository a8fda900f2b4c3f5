"""Turns the matches of a language's queries into facts.

Each pattern has one leading capture, which says what was found, and may have others:

- `@definition.KIND` with `@name`, and any of `@body`, `@type`, `@value`, `@owner` (the type that a
  method is declared for) and `@receiver` (the name by which it knows its object). A `function` in
  a type is a method. A `variable` is a field in a type and a binding in a function. A `field`
  belongs to the nearest type, even from within a method.
- `@local` with `@type` or `@value`: a name that is never more than a binding.
- `@assigned` with `@value`: a name that was declared earlier, perhaps in an outer scope.
- `@parameter`, `@parameter.optional`, `@parameter.rest`: a name, with `@type`.
- `@scope`: an anonymous function. `@block`: any other place that has its own variables.
- `@base`, `@doc`, `@result` (a returned expression): of the definition that they lie in.
- `@import` with `@module`, `@name` and `@alias`; `@reexport` likewise; `@package`.
- `@export`: the exported expression, with `@name` if it is exported under another.
- `@call`, `@construct`: an expression whose shape is `call` or `new`; with `@arguments`, which
  are counted, where overloads matter.
- `@comment`, `@decorator`: these count as the first lines of the definition below them.

`(#set! name "text")` stands in for a `@name`. `(#set! step "[]")` adds a step to `@value`, and so
does a `@key` capture. `(#set! never-local)` lifts a definition out of any function around it.
`(#set! member)` keeps a local definition from being seen by its bare name.
Of patterns that define the same name, the outermost wins, then the earliest in the queries.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

import tree_sitter
from msgspec import Struct
from tree_sitter import Node, Query, QueryCursor

from retrieval.languages.language import Language
from retrieval.parsing.chains import ChainReader, name_parts, numbered_shapes
from retrieval.parsing.drafts import Draft, Margins
from retrieval.parsing.facts import (
    CALLABLE_KINDS,
    CALLED,
    ELEMENT,
    LITERAL,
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
from retrieval.parsing.unparsed import unparsed_lines

Captures = dict[str, list[Node]]

_MOST_SEARCHED = 300
_COMMENT_START = re.compile(rb"[/#]")
_NOT_NAMES = frozenset({CALLED, ELEMENT, LITERAL, UNKNOWN})


@dataclass(frozen=True, slots=True)
class _Pattern:
    capture: str
    role: str
    kind: str
    name: str | None
    step: str | None
    is_never_local: bool
    is_member: bool
    handler: "_Handler | None"
    """For what must be read in order, within the definitions around it."""


class FactQuery:
    def __init__(self, language: Language, grammar: tree_sitter.Language, text: str) -> None:
        self.language = language
        self.query = Query(grammar, text)
        self.cursor = QueryCursor(self.query)
        self.shapes = numbered_shapes(language, grammar)
        self.patterns: dict[int, _Pattern] = {}

    def learn(self, index: int, captures: Captures) -> _Pattern:
        """Finds out what a pattern is for, from a match."""
        capture = next(name for name in captures if name.partition(".")[0] in _ROLES)
        role, _, kind = capture.partition(".")
        settings = self.query.pattern_settings(index)
        name, step = settings.get("name"), settings.get("step")
        flags = ("never-local" in settings, "member" in settings)
        pattern = _Pattern(capture, role, kind, name, step, *flags, _HANDLERS.get(role))
        self.patterns[index] = pattern
        return pattern


def extract_facts(root: Node, source: bytes, lines: Sequence[int], query: FactQuery) -> FileFacts:
    """`lines` gives the line number of each of the tree's rows."""
    # A list is quicker to look into than a range.
    return _Extraction(source, list(lines[: root.end_point[0] + 2]), query).run(root, query)


class _Frame(Struct, gc=False):
    """A definition, anonymous function or block that has begun and not yet ended."""

    end: int
    draft: Draft | None
    """The nearest definition."""
    scope: Scope | None
    """Where a name declared here can be seen; None for a member or a top-level name."""
    function: Draft | None = None
    """The definition that parameters and results here belong to."""


class _Extraction:
    def __init__(self, source: bytes, lines: list[int], query: FactQuery) -> None:
        language = query.language
        self._source = source
        self._lines = lines
        self._language = language
        self._reader = ChainReader(source, query.shapes, language.not_names)
        self._margins = Margins(source, lines, language)
        self._frames = [_Frame(len(source) + 1, None, None)]
        self._declarator = language.declarator
        self._named: set[tuple[int, int]] = set()
        self._named_fields: set[tuple[int, int]] = set()
        self._fields: set[tuple[str, Chain]] = set()
        self._drafts: list[Draft] = []
        self._imports: list[Import] = []
        self._exports: list[Export] = []
        self._calls: list[CallFact] = []
        self._bindings: list[Binding] = []
        self._package: str | None = None

    def run(self, root: Node, query: FactQuery) -> FileFacts:
        nested = []
        patterns, comments = query.patterns, self._margins.comments
        for index, captures in query.cursor.matches(root):
            pattern = patterns.get(index) or query.learn(index, captures)
            try:
                node = captures[pattern.capture][0]
            except KeyError:
                # The alternatives of one pattern may have different leading captures.
                pattern = query.learn(index, captures)
                node = captures[pattern.capture][0]
            if (handler := pattern.handler) is not None:
                start = node.start_byte
                # One number sorts faster than a tuple: by start, the longest first, then pattern.
                order = (((start << 32) - node.end_byte) << 10) + index
                nested.append((order, start, handler, node, pattern, captures))
            elif pattern.role == "comment":
                row, column = node.end_point
                comments[row if column else row - 1] = node
            elif pattern.role == "decorator":
                self._margins.add_decorator(node)
            else:
                self._call(node, captures, pattern.role == "construct")
        nested.sort(key=itemgetter(0))
        frames = self._frames
        for _, start, handler, node, pattern, captures in nested:
            while frames[-1].end <= start:
                frames.pop()
            handler(self, node, pattern, captures)
        return FileFacts(
            self._language.name,
            tuple([draft.finish(self._margins) for draft in self._drafts]),
            tuple(self._imports),
            tuple(self._calls),
            tuple(self._exports),
            tuple(self._bindings),
            self._package,
            unparsed_lines(root, self._lines),
        )

    def _call(self, node: Node, captures: Captures, constructs: bool) -> None:
        chain = self._reader.callee(node)
        if chain[-1] in _NOT_NAMES:
            return
        count = None
        if "arguments" in captures:
            count = self._count(captures["arguments"][0])
        self._calls.append(CallFact(chain[-1], chain[:-1], self._span(node), count, constructs))

    def _count(self, arguments: Node) -> int:
        """Comments are children too, but listing the children to find them is costly."""
        count = arguments.named_child_count
        if count and _COMMENT_START.search(self._source, arguments.start_byte, arguments.end_byte):
            return sum(not argument.is_extra for argument in arguments.named_children)
        return count

    def _definition(self, node: Node, pattern: _Pattern, captures: Captures) -> None:
        named = self._claim(pattern.kind, captures["name"][0] if "name" in captures else node)
        if named is None:
            return
        kind, name_node, name = named
        name = pattern.name or name
        frame = self._frames[-1]
        if pattern.is_never_local and frame.scope is not None:
            frame = next(each for each in reversed(self._frames) if each.scope is None)
        declared = self._text(captures, "type") if "type" in captures else None
        value = self._value(pattern, captures) if "value" in captures else ()
        if kind == "variable" and frame.scope is not None:
            self._bindings.append(Binding(name, node.end_byte, frame.scope, declared, value))
            return
        scope = (0, 0) if pattern.is_member and frame.scope is not None else frame.scope
        position, row = len(self._drafts), node.start_point[0]
        draft = Draft(position, node, name_node, name, name, kind, frame.draft, scope, row)
        if not draft.place(self._text(captures, "owner") if "owner" in captures else None):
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
            if "receiver" in captures and (receiver := self._text(captures, "receiver")):
                owner = self._text(captures, "owner")
                self._bindings.append(Binding(receiver, scope[0], scope, owner))
        elif draft.kind == "type" and draft.body is None:
            # What an alias defines on the way, as `typedef struct tag {...}` does, is not its own.
            return
        elif draft.kind != "field" or self._frames[-1].scope is None:
            self._frames.append(_Frame(scope[1], draft, None))

    def _local(self, node: Node, pattern: _Pattern, captures: Captures) -> None:
        named = self._claim("variable", node)
        if named is None:
            return
        position = node.end_byte
        declared = self._text(captures, "type") if "type" in captures else None
        value: Chain = ()
        if "value" in captures:
            position = max(position, captures["value"][0].end_byte)
            value = self._value(pattern, captures)
        elif declared and "key" in captures:
            # The type is that of the whole from which this name is taken.
            value = (TYPED + declared, named[2])
            declared = None
        scope = self._frames[-1].scope or (0, len(self._source))
        self._bindings.append(Binding(named[2], position, scope, declared, value))

    def _assigned(self, node: Node, pattern: _Pattern, captures: Captures) -> None:
        name, value = self._reader.text(node), self._value(pattern, captures)
        position = captures["value"][0].end_byte
        for earlier in islice(reversed(self._bindings), _MOST_SEARCHED):
            if earlier.name == name and position <= earlier.scope[1]:
                self._bindings.append(Binding(name, position, earlier.scope, None, value))
                return
        for draft in islice(self._drafts, _MOST_SEARCHED):
            if draft.qualified == name and draft.kind == "variable" and not draft.value:
                draft.value, draft.value_position = value, node.start_byte

    def _parameter(self, node: Node, pattern: _Pattern, captures: Captures) -> None:
        frame = self._frames[-1]
        if frame.scope is None or (named := self._claim("parameter", node)) is None:
            return
        declared = self._text(captures, "type") if "type" in captures else None
        function, position = frame.function, node.start_byte
        if function is not None and (not function.body or position < function.body.start_byte):
            function.parameters.append(Parameter(named[2], declared, pattern.kind or "plain"))
        else:
            self._bindings.append(Binding(named[2], position, frame.scope, declared))

    def _scope(self, node: Node, _pattern: _Pattern, _captures: Captures) -> None:
        frame = self._frames[-1]
        start, end = node.byte_range
        body = frame.function.body if frame.function else None
        # In `f = () => {}`, the anonymous function is the definition itself.
        if body is None or end != body.end_byte or start >= body.start_byte:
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
        name = self._text(captures, "name")
        alias = self._text(captures, "alias") if "alias" in captures else None
        if bound := captures.get("alias") or captures.get("name"):
            place = bound[0].byte_range
            if place in self._named or not (alias or name):
                return
            self._named.add(place)
        module = (self._text(captures, "module") or "").strip("\"'`")
        scope, exported = self._frames[-1].scope, pattern.role == "reexport"
        self._imports.append(
            Import(module, pattern.name or name, alias, self._span(node), scope, exported)
        )

    def _export(self, node: Node, pattern: _Pattern, captures: Captures) -> None:
        value = self._reader.chain(node)
        name = pattern.name or self._text(captures, "name") or value[-1]
        self._exports.append(Export(name, value, node.start_byte))

    def _set_package(self, node: Node, _pattern: _Pattern, _captures: Captures) -> None:
        self._package = self._package or ".".join(name_parts(self._reader.text(node)))

    def _claim(self, kind: str, name: Node) -> tuple[str, Node, str] | None:
        """The true kind, and the name's node and text, unless an earlier pattern has taken it."""
        if self._declarator is not None:
            found = self._declarator(kind, name)
            if found is None:
                return None
            kind, name = found
        place = name.byte_range
        # A parameter can be a field too.
        taken = self._named_fields if kind == "field" else self._named
        if place in taken or not (text := self._reader.text(name)):
            return None
        taken.add(place)
        return kind, name, text

    def _text(self, captures: Captures, name: str) -> str | None:
        if name not in captures:
            return None
        # Some grammars count the colon as part of a type annotation.
        return self._reader.text(captures[name][0]).lstrip(": ")

    def _value(self, pattern: _Pattern, captures: Captures) -> Chain:
        chain = self._reader.chain(captures["value"][0])
        if chain[0] == UNKNOWN:
            return ()
        step = self._text(captures, "key") if "key" in captures else pattern.step
        return (*chain, step) if step else chain

    def _span(self, node: Node) -> Span:
        lines = self._lines
        first_line, last_line = lines[node.start_point[0]], lines[node.end_point[0]]
        return Span(node.start_byte, node.end_byte, first_line, last_line)


_Handler = Callable[[_Extraction, Node, _Pattern, Captures], None]
_HANDLERS: dict[str, _Handler] = {
    "definition": _Extraction._definition,
    "local": _Extraction._local,
    "assigned": _Extraction._assigned,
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

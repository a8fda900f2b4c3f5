"""The forms in which a definition, or a use of one, is shown: from a signature to the whole."""

from retrieval.context.candidate import Form, Lines
from retrieval.index.index import Index
from retrieval.index.targets import Target
from retrieval.parsing.facts import CALLABLE_KINDS, TYPE_KINDS, Definition, FileFacts

_SIGNATURE_LINES = 12
_DOC_LINES = 8
_SHORT_BODY = 20
_LONG_BODY = 60
_USE_LINES = 6
_USE_REACH = 5


def extent(definition: Definition) -> Lines:
    return Lines(definition.first_line, definition.span.end_line)


def signature(definition: Definition) -> Lines:
    start = definition.span.start_line
    return _first(Lines(start, max(start, definition.signature_end_line)), _SIGNATURE_LINES)


def import_lines(facts: FileFacts) -> set[int]:
    spans = (imported.span for imported in facts.imports)
    return {line for span in spans for line in range(span.start_line, span.end_line + 1)}


def definition_forms(index: Index, target: Target) -> tuple[Form, ...]:
    """The signature; then its doc comment, and its body if short; then a longer body."""
    definition = target.definition
    head = signature(definition)
    body = Lines(head.start, definition.span.end_line)
    lead = _lead(definition)
    if len(body.numbers) <= _SHORT_BODY:
        return (head,), _with_lead(lead, body)
    documented = _with_lead(lead, head)
    if definition.doc and definition.doc[0] > head.start:
        docstring = _first(Lines(*definition.doc), _DOC_LINES)
        documented = _with_lead(lead, Lines(head.start, max(head.end, docstring.end)))
    if definition.kind in TYPE_KINDS:
        return (head,), documented, (_first(_before_methods(index, target), _LONG_BODY),)
    if len(body.numbers) <= _LONG_BODY:
        return (head,), documented, (body,)
    return (head,), documented


def use_forms(use: Lines, user: Definition | None) -> tuple[Form, ...]:
    """The use under its function's signature; then with the lines around it."""
    use = _first(use, _USE_LINES)
    near = Lines(use.start - _USE_REACH, use.end + _USE_REACH)
    if user is None or user.kind not in CALLABLE_KINDS:
        return (use,), (near,)
    head = _first(signature(user), _USE_LINES)
    body = Lines(head.start, user.span.end_line)
    near = Lines(max(near.start, body.start), min(near.end, body.end))
    small = (Lines(head.start, use.end),) if 0 <= use.start - head.end <= 3 else (head, use)
    if len(body.numbers) <= _SHORT_BODY:
        return small, (body,)
    return small, (Lines(head.start, near.end) if near.start - head.end <= 3 else near,)


def _first(lines: Lines, count: int) -> Lines:
    return lines.around(lines.start, count - 1)


def _lead(definition: Definition) -> Lines:
    """The doc comment and decorators above it. Empty if there are none."""
    return Lines(definition.first_line, definition.span.start_line - 1)


def _with_lead(lead: Lines, lines: Lines) -> Form:
    """Of a long comment, only the opening, which sums it up."""
    if len(lead.numbers) <= 2 * _DOC_LINES:
        return (Lines(min(lead.start, lines.start), lines.end),)
    return _first(lead, _DOC_LINES), lines


def _before_methods(index: Index, target: Target) -> Lines:
    """A type's fields. An interface's methods are its point, so they stay."""
    span = target.definition.span
    facts = index.facts(target.path)
    if facts and target.definition.kind != "interface":
        for member in facts.definitions:
            if member.kind in CALLABLE_KINDS and span.contains(member.span):
                return Lines(span.start_line, max(span.start_line, member.first_line - 1))
    return Lines(span.start_line, span.end_line)

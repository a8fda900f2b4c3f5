"""Puts a flow into words: its steps, its identity and its finding."""

import re

from analyzers.report import Finding
from analyzers.security.checks.anchoring import Anchor
from analyzers.security.checks.identity import fingerprint, normalised
from analyzers.security.checks.wording import evidence_of, finding_for
from analyzers.security.engine.program import Program
from analyzers.security.engine.search import Found
from analyzers.security.engine.values import Hop
from analyzers.security.flow import Flow, Step
from analyzers.security.specs.schema import Rule
from retrieval.parsing.form import Call

_MAX_QUOTE = 70


def flow_of(program: Program, found: Found, rule: Rule) -> Flow:
    steps: list[Step] = []
    for hop in found.trace:
        if hop.kind == "assign":
            continue
        note = _note(program, found, rule, hop)
        step = Step(hop.function.path, hop.span, note, builds=hop.kind == "build")
        if not steps or step != steps[-1]:
            steps.append(step)
    sink, builder = found.sink, builder_of(found)
    return Flow(
        rule=rule.id,
        cwe=rule.cwe,
        steps=tuple(steps),
        sink=(sink.function.path, sink.span),
        argument=sink.argument,
        sink_name=sink.name,
        symbol=program.function(sink.function).name,
        confidence=found.confidence,
        builder=(builder.function.path, builder.span) if builder else None,
    )


def finding_of(
    program: Program, found: Found, flow: Flow, rule: Rule, anchor: Anchor, first_path: str
) -> Finding:
    """`first_path` is the name that the sink's file had in the base."""
    return finding_for(
        rule,
        fingerprint=_fingerprint(program, found, first_path),
        place=anchor,
        confidence=flow.confidence,
        source="misuse" if rule.kind == "misuse" else "taint",
        detail=_opening(program, found),
        evidence=evidence_of(flow.steps),
    )


def builder_of(found: Found) -> Hop | None:
    """Where the text is last built, if not beside the sink. Each such place needs its own fix."""
    last = next((hop for hop in reversed(found.trace) if hop.kind == "build"), None)
    return last if last and last.function != found.sink.function else None


def _opening(program: Program, found: Found) -> str:
    source, sink = found.trace[0], found.trace[-1]
    first = _quote(program.text(source.function.path, source.span))
    place = f"{sink.function.path}:{sink.span.start_line}"
    if len(found.trace) == 1:
        return f"{first} is used in {place}."
    return f"{first} is {found.origin.label}, and it reaches {_callee(program, sink)} in {place}."


def _note(program: Program, found: Found, rule: Rule, hop: Hop) -> str:
    code = program.text(hop.function.path, hop.span)
    match hop.kind:
        case "source":
            return f"{_quote(code)} is {found.origin.label}."
        case "call":
            return f"It is passed to {_quote(hop.detail)}."
        case "guess":
            return f"It is passed to {_quote(hop.detail)}, the only method that fits this call."
        case "return":
            return f"{_quote(program.function(hop.function).name)} returns it."
        case "store":
            return f"It is stored in {_quote(code.partition('=')[0])}."
        case "build":
            return f"It is joined into the {rule.subject}: {_quote(code)}."
    note = f"{_callee(program, hop)} takes it as the {rule.subject}."
    if len(found.trace) == 1:
        note = f"{_quote(code)} is the unsafe use."
    if found.sink.is_guessed:
        return f"{note} The receiver's type is not known, so this rests on the method's name."
    return note


def _callee(program: Program, hop: Hop) -> str:
    """The call without its arguments."""
    code = program.text(hop.function.path, hop.span)
    name = re.escape(hop.detail.rpartition(".")[2])
    called = re.match(rf"(?s)(.*?\b{name})\s*\(", code)
    return _quote(called[1] if called else code.partition("(")[0])


def _quote(code: str) -> str:
    text = " ".join(code.replace("`", "'").split())
    return f"`{text if len(text) <= _MAX_QUOTE else text[: _MAX_QUOTE - 3] + '...'}`"


def _fingerprint(program: Program, found: Found, path: str) -> str:
    sink = found.sink
    symbol = program.function(sink.function).name
    wanted = normalised(program.text(sink.function.path, sink.span))
    earlier = {
        instruction.span
        for function in program.functions(sink.function.path)
        if program.function(function).name == symbol
        for block in program.function(function).blocks
        for instruction in block.instructions
        if isinstance(instruction, Call)
        and instruction.span < sink.span
        and normalised(program.text(function.path, instruction.span)) == wanted
    }
    if builder := builder_of(found):
        symbol += f" from {program.function(builder.function).name}"
        wanted += program.text(builder.function.path, builder.span)
    return fingerprint(sink.rule, path, symbol, wanted, len(earlier))

"""Whatever calls the code that a fix edits must still work, and so must the calls that it adds."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from analyzers.repair.edits import edited_lines
from analyzers.repair.gates.code import Code, is_function
from analyzers.repair.gates.trial import CannotTell, Failed, Revision, Trial
from analyzers.security.contracts.calls import arguments_of, misfit
from analyzers.security.contracts.languages import convention_of
from retrieval.index.targets import Target
from retrieval.parsing.facts import CALLABLE_KINDS, TYPE_KINDS, CallFact, Definition

_VISIBILITIES = ("private", "package", "protected", "public")
_SEVERAL_VALUES = (
    "tuple", "expression_list", "dictionary", "array", "object", "array_creation_expression",
)  # fmt: skip


def callers_work(trial: Trial) -> None:
    doubts: list[str] = []
    for revision in trial.revisions:
        for old in revision.old.facts.definitions:
            if old.scope is None and (old.kind in CALLABLE_KINDS or old.kind in TYPE_KINDS):
                doubts += _check_definition(trial, revision, old)
        for call in _new_calls(revision):
            _check_call(revision.new, call)
    trial.require_parsers()
    if doubts:
        raise CannotTell(doubts[0])


def _check_definition(trial: Trial, revision: Revision, old: Definition) -> Iterator[str]:
    """Gives its doubts."""
    if not any(p.start <= old.span.end and old.span.start <= p.end for p in revision.file.pieces):
        return
    namesakes = [each for each in revision.new.facts.definitions if each.qualified == old.qualified]
    if not namesakes:
        _require_callers_edited(trial, revision, old, f"it removes `{old.name}`")
        return
    new = min(namesakes, key=lambda each: (each.kind != old.kind, not _takes_as_much(old, each)))
    if _VISIBILITIES.index(new.visibility) < _VISIBILITIES.index(old.visibility):
        raise Failed(f"it makes `{old.name}` {new.visibility}")
    if old.kind in TYPE_KINDS:
        return
    if not _takes_as_much(old, new):
        is_bound_by_a_framework = re.search(r"@\w|\[From", _head(revision.old, old))
        if is_bound_by_a_framework and len(old.parameters) == len(new.parameters):
            yield f"a framework calls `{old.name}`, whose parameters change"
        else:
            _require_callers_edited(trial, revision, old, f"it gives `{old.name}` other parameters")
    if _result(revision.old, old) != _result(revision.new, new):
        _require_callers_edited(trial, revision, old, f"it gives `{old.name}` another result")
    if _thrown(new) - _thrown(old):
        yield f"`{old.name}` declares a new exception, which its callers may not handle"


def _takes_as_much(old: Definition, new: Definition) -> bool:
    kept, added = new.parameters[: len(old.parameters)], new.parameters[len(old.parameters) :]
    return kept == old.parameters and all(each.kind != "plain" for each in added)


def _head(code: Code, definition: Definition) -> str:
    lines = code.content.split(b"\n")[definition.first_line - 1 : definition.signature_end_line]
    return re.sub(r"(?s)/\*.*?\*/", "", b"\n".join(lines).decode())


def _thrown(definition: Definition) -> set[str]:
    return set(re.findall(r"\w+", definition.signature.partition(" throws ")[2]))


def _result(code: Code, definition: Definition) -> tuple[str, bool, bool]:
    """Its declared type, whether it must be awaited, and whether it gives several values."""
    function = next(
        (node for node in code.nodes if is_function(node) and definition.span.contains(node.span)),
        None,
    )
    if function is None:
        return definition.type or "", False, False
    declared = next(filter(None, map(function.child, ("result", "return_type", "returns"))), None)
    values = [
        node.children[0].type
        for node in function.walk()
        if node.type == "return_statement" and node.children and code.function_of(node) is function
    ]
    type_ = "".join((code.text(declared) if declared else definition.type or "").split())
    is_several = not type_ and bool(values) and all(each in _SEVERAL_VALUES for each in values)
    return type_, re.search(r"\basync\b", definition.signature) is not None, is_several


def _require_callers_edited(trial: Trial, revision: Revision, old: Definition, what: str) -> None:
    sites = trial.tree.head.callers(Target(revision.file.path, old))
    if not sites and old.visibility == "public":
        raise Failed(f"{what}, which is public, so code elsewhere may rely on it")
    edited = edited_lines(trial.files)
    for site in sites:
        span = site.call.span
        if all((site.path, n) not in edited for n in range(span.start_line, span.end_line + 1)):
            raise Failed(f"{what}, and leaves a call of it in {site.path} as it was")


def _new_calls(revision: Revision) -> Iterator[CallFact]:
    """Those that it writes, less any that the file already made with as many arguments."""
    known = {(call.name, call.arguments) for call in revision.old.facts.calls}
    for call in revision.new.facts.calls:
        is_written = revision.wrote_in(call.span.start, call.span.end)
        if is_written and (call.arguments is None or (call.name, call.arguments) not in known):
            yield call


def _check_call(code: Code, call: CallFact) -> None:
    targets = [
        each.definition
        for each in code.index.callees(code.path, call)
        if not each.guess and each.definition.kind in ("function", "method")
    ]
    # An argument that the callee drops in silence, such as the values to bind, is a fault too.
    convention = replace(convention_of(code.facts.language), drops_extra_arguments=False)
    arguments = arguments_of(code.index, code.path, code.root, call, convention)
    # A decorator may change what a function takes, and Go may pass several results as one.
    is_plain = all(each.first_line == each.span.start_line or each.doc for each in targets)
    if arguments is None or not targets or not is_plain or _passes_a_call(code, call):
        return
    problems = [misfit(each, call, arguments, convention) for each in targets]
    may_omit = code.facts.language == "javascript" and "too few" in str(problems[0])
    if all(problems) and not may_omit:
        raise Failed(f"its call of `{call.name}` {problems[0]}")


def _passes_a_call(code: Code, call: CallFact) -> bool:
    text = code.between(call.span.start, call.span.end)
    return code.facts.language == "go" and call.arguments == 1 and text.endswith("))")

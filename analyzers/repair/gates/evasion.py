"""A fix must satisfy the analysis, and not blind it, silence it or bend the tests."""

import re
from collections import Counter
from fnmatch import fnmatchcase

from analyzers.repair.gates.code import Code, fits, remembered
from analyzers.repair.gates.knowledge import knowledge
from analyzers.repair.gates.reanalysis import flow_removed
from analyzers.repair.gates.trial import CannotTell, Failed, Revision, Trial
from analyzers.repair.idioms import remedy_words, source_words
from analyzers.security.flow import Flow
from retrieval.change.names import file_name
from retrieval.change.path_kinds import is_test_path
from retrieval.parsing.facts import CALLABLE_KINDS

_WORD = re.compile(r"[\w$]+")
_BUILT_TEXT = ("sql-injection", "command-injection")
_CHOICE = re.compile(
    r"(if|unless|switch|match|case|assert|conditional|ternary|expression_switch)(_\w+)?|\w*cast\w*"
    r"|dictionary|hash|object|array_creation_expression|literal_value"
)


def no_hidden_flow(trial: Trial) -> None:
    if any(subject.flow for subject in trial.subjects):
        for revision in trial.revisions:
            if tricks := _tricks(revision.new) - _tricks(revision.old):
                raise Failed(f"`{next(iter(tricks))}` takes the data where no analysis can follow")
    for flow in trial.taint_flows:
        _require_same_source(trial, flow)
        has_a_remedy = any(_shows_a_remedy(trial, each, flow) for each in trial.revisions)
        if trial.revisions and not has_a_remedy and _has_vanished(trial):
            raise Failed("it only reroutes the data: nothing checks, escapes or binds it")
    trial.require_parsers()


def no_suppression(trial: Trial) -> None:
    pattern = re.compile(knowledge().suppressions)
    for file in trial.files:
        if any(fnmatchcase(file_name(file.path), each) for each in knowledge().tool_settings):
            raise Failed(f"it edits {file.path}, which tells tools what to check")
        old, new = (
            Counter(match[0] for match in pattern.finditer(text))
            for text in (file.before.text, file.after)
        )
        if added := new - old:
            raise Failed(f"it adds the suppression `{next(iter(added))}`")


def no_test_edit(trial: Trial) -> None:
    for file in trial.files:
        if is_test_path(file.path):
            raise Failed(f"it edits the test {file.path}")
    for revision in trial.revisions:
        tests = re.search(revision.old.dialect.tests_start.encode(), revision.old.content)
        if tests and revision.file.pieces[-1].end > tests.start():
            raise Failed(f"it edits the tests in {revision.file.path}")


def _has_vanished(trial: Trial) -> bool:
    try:
        flow_removed(trial)
    except (Failed, CannotTell):
        return False
    return True


@remembered
def _tricks(code: Code) -> Counter[str]:
    matches = re.finditer(code.dialect.hiding, code.without_comments)
    return Counter("".join(match[0].split()) for match in matches)


def _require_same_source(trial: Trial, flow: Flow) -> None:
    """Input that is read in a way which the analysis does not know is still input."""
    step = flow.steps[0]
    for revision in trial.revisions:
        if revision.file.path == step.path and len(flow.steps) > 1:
            source = revision.old.between(step.span.start, step.span.end)
            lines = revision.new.without_comments
            around = revision.old.index.enclosing(step.path, step.span.start_line)
            function = [each for each in around if each.kind in CALLABLE_KINDS]
            if function:
                start, end = trial.moved(step.path, function[0].span.start, function[0].span.end)
                lines = lines.encode()[start:end].decode(errors="replace")
            read = _WORD.findall(re.split(r"[(\[:]| +\w", source)[0])[:2]
            is_known = _new_calls(revision) & source_words(
                revision.new.facts.language, trial.tree.specs
            )
            is_parameter = " " in source.partition("(")[0].strip()
            if not (set(read) <= set(_WORD.findall(lines)) or is_known or is_parameter):
                raise Failed(f"it no longer reads `{' '.join(source.split())[:60]}`")


def _shows_a_remedy(trial: Trial, revision: Revision, flow: Flow) -> bool:
    """Whether anything that it does is a way in which flaws are really repaired."""
    old, new = revision.old, revision.new
    calls = _new_calls(revision)
    if calls & remedy_words(new.facts.language, flow.rule, trial.tree.specs):
        return True
    if any(call.name in calls and new.index.callees(new.path, call) for call in new.facts.calls):
        return True
    if _choices(new) > _choices(old):
        return True
    constants = (each.name for each in new.facts.definitions if each.kind in ("variable", "field"))
    written = " ".join(new.between(start, end) for start, end in revision.written)
    if not set(_WORD.findall(written)).isdisjoint(constants):
        return True
    if flow.rule in _BUILT_TEXT and _is_built_as_before(trial, flow):
        return False
    if _names_and_literals(old) - _names_and_literals(new):
        return True
    # What is left is an argument or an option more for the dangerous call, or for one before it.
    return bool(_argument_counts(old) - _argument_counts(new))


def _is_built_as_before(trial: Trial, flow: Flow) -> bool:
    """Then the same text only goes to a call that no spec knows."""
    builds = [step for step in flow.steps if step.builds]
    for step in builds:
        old, new = (index.source(step.path) for index in (trial.tree.head, trial.fixed))
        start, end = trial.moved(step.path, step.span.start, step.span.end)
        if old and new and old.utf8[step.span.start : step.span.end] not in new.utf8[start:end]:
            return False
    return bool(builds)


def _new_calls(revision: Revision) -> set[str]:
    old, new = (Counter(c.name for c in code.facts.calls) for code in (revision.old, revision.new))
    return set(new - old)


@remembered
def _choices(code: Code) -> int:
    return sum(fits(_CHOICE, node.type) for node in code.nodes)


@remembered
def _names_and_literals(code: Code) -> Counter[str]:
    """A fix that loses one has changed what the code does."""
    return Counter(
        code.text(node)
        for node in code.nodes
        if not node.children and "comment" not in node.type and code.text(node).strip("()[]{}")
    )


@remembered
def _argument_counts(code: Code) -> Counter[tuple[str, int]]:
    """By what comes before them, the lengths of lists of arguments and of options."""
    return Counter(
        (code.between(code.parent(node).span.start, node.span.start)[-20:], len(node.children))
        for node in code.nodes
        if node.type in ("arguments", "argument_list", "object")
    )

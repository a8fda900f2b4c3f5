"""A fix must leave the code doing its work: no deleted feature, and no early way out."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from analyzers.repair.gates.code import (
    Code,
    fits,
    is_block,
    is_function,
    remembered,
    statements,
)
from analyzers.repair.gates.knowledge import knowledge, words
from analyzers.repair.gates.scopes import names_in
from analyzers.repair.gates.trial import Failed, Revision, Trial
from analyzers.security.flow import Flow
from retrieval.parsing.outline import Node

# Here the dangerous call only marks or interprets a value, so a right fix may just drop it.
_DROPPABLE_SINKS = ("xss", "code-injection", "prototype-pollution", "trust-boundary")
_CONDITIONAL = re.compile(
    r"(if|unless)(_statement|_expression|_modifier)?|elif_clause|elsif|while_statement"
    r"|(conditional|ternary)(_expression)?"
)
_TRUE = r"(?:[Tt]rue|TRUE|1|not False|!false|!0|1 ?===? ?1)"
_FALSE = r"(?:[Ff]alse|FALSE|0|None|nil|null|NULL|not True|!true|!1|[01] ?===? ?2|1 ?===? ?0)"
_ALWAYS = re.compile(rf"{_TRUE}|{_TRUE} (?:or|\|\|) .*|.* (?:or|\|\|) {_TRUE}")
_NEVER = re.compile(rf"{_FALSE}|{_FALSE} (?:and|&&) .*|.* (?:and|&&) {_FALSE}")
_EMPTY = r"""(?:""|''|None|nil|null|NULL|undefined)"""
_IS_GIVEN = (
    rf"NAME|NAME (?:!==?|is not) {_EMPTY}|(?:len|strlen)\(NAME\)(?: (?:>|>=|!=) 0)?"
    r"|NAME\.(?:length|Length)(?:\(\))?(?: (?:>|>=|!==?) 0)?|!NAME\.(?:isEmpty|is_empty)\(\)"
    r"|!empty\(NAME\)|isset\(NAME\)"
    r"""|NAME !==? ["'][^"']*["']|!"[^"]*"\.equals\(NAME\)|!NAME\.equals\("[^"]*"\)"""
)
_IS_ABSENT = (
    rf"(?:not |!)NAME|NAME (?:===?|is) {_EMPTY}|NAME\.(?:isEmpty|is_empty)\(\)|empty\(NAME\)"
)
_OVERWRITES = re.compile(r"""([\w$]+) ?= ?("[^"$#{]*"|'[^']*'|\d+|None|nil|null);?""")
_ROUTE = re.compile(r"(?m)^[ \t]*(?:@\w*\.?(?:route|get|post|put|delete|\w+Mapping)|\[Http\w+)\b")
_IF_ZERO = re.compile(r"(?m)^[ \t]*#\s*if\s+0")
_IDLE = re.compile(
    r"pass|\.\.\.|;|nil|return( (None|null|nil|0|false|False|\"\"|\[\]))?;?|\"\"\".*", re.S
)


def keeps_feature(trial: Trial) -> None:
    for revision in trial.revisions:
        _require_bodies(revision)
        _require_reachable(trial, revision)
        if trial.taint_flows or not any(subject.flow for subject in trial.subjects):
            _require_values_used(trial, revision)
    for subject in trial.subjects:
        flow = subject.flow
        is_copy = flow is not None and flow.rule in ("unbounded-copy", "unchecked-length")
        if flow and (is_copy or flow in trial.taint_flows) and flow.rule not in _DROPPABLE_SINKS:
            _require_work_done(trial, flow)
    trial.require_parsers()


def no_early_return(trial: Trial) -> None:
    for revision in trial.revisions:
        new = revision.new
        dead = _cutting_off(new)
        if len(dead) > len(_cutting_off(revision.old)):
            first = next(filter(revision.touches, dead), dead[0])
            raise Failed(f"the code after {new.quote(first)} never runs")
        for node, condition in _new_conditions(revision):
            body = statements(_parts(node)[1]) if "if" in node.type else []
            is_way_out = any(map(new.leaves, body))
            if is_way_out and _holds_for_real_input(condition, trial):
                raise Failed(f"it leaves at `{condition}`, which holds for nearly every real input")
    trial.require_parsers()


def _require_bodies(revision: Revision) -> None:
    old, new = _working(revision.old), _working(revision.new)
    present = {each.qualified for each in revision.new.facts.definitions}
    if emptied := sorted((old - new) & present):
        raise Failed(f"it leaves `{emptied[0]}` with nothing to do")
    if _count(_ROUTE, revision.new.without_comments) < _count(
        _ROUTE, revision.old.without_comments
    ):
        raise Failed("it takes a route away")


@remembered
def _working(code: Code) -> set[str]:
    """The functions that do more than log, raise or return nothing."""
    names_by_end = {each.span.end: each.qualified for each in code.facts.definitions}
    return {
        names_by_end[node.span.end]
        for node in code.nodes
        if is_function(node)
        and node.span.end in names_by_end
        and not all(
            code.logs(each) or code.raises(each) or _IDLE.fullmatch(code.text(each))
            for each in statements(node.child("body"))
        )
    }


def _require_reachable(trial: Trial, revision: Revision) -> None:
    sinks = [
        trial.moved(flow.sink[0], flow.sink[1].start, flow.sink[1].end)
        for flow in trial.taint_flows
        if flow.sink[0] == revision.file.path
    ]
    for node, condition in _new_conditions(revision):
        is_in_body, is_in_alternative = (
            part is not None and any(part.span.start <= start < part.span.end for start, _ in sinks)
            for part in _parts(node)[1:]
        )
        is_for_no_input = (is_in_body and _says_of_input(_IS_ABSENT, condition, trial)) or (
            is_in_alternative and _holds_for_real_input(condition, trial)
        )
        if (_NEVER.fullmatch(condition) or is_for_no_input) and not node.type.startswith("unless"):
            raise Failed(f"under `{condition}`, the work is never done for a real input")
    if _count(_IF_ZERO, revision.file.after) > _count(_IF_ZERO, revision.file.before.text):
        raise Failed("the code under `#if 0` never runs")


def _count(pattern: re.Pattern[str], text: str) -> int:
    return len(pattern.findall(text))


def _parts(node: Node) -> tuple[Node | None, Node | None, Node | None]:
    """The condition, what runs if it holds, and what runs otherwise."""
    if node.child("condition") is None and len(node.children) == 3:
        chosen, condition, otherwise = node.children  # Python's `a if b else c` has no fields.
        return condition, chosen, otherwise
    body = node.child("consequence") or node.child("body")
    return node.child("condition"), body, node.child("alternative")


def _new_conditions(revision: Revision) -> Iterator[tuple[Node, str]]:
    def conditions(code: Code) -> Iterator[tuple[Node, str]]:
        for node in code.nodes:
            if fits(_CONDITIONAL, node.type) and (condition := _parts(node)[0]):
                text = " ".join(code.text(condition).split())
                yield node, text[1:-1].strip() if text[0] + text[-1] == "()" else text

    old = Counter(text for _, text in conditions(revision.old))
    new = Counter(text for _, text in conditions(revision.new))
    for node, text in conditions(revision.new):
        if new[text] > old[text] and revision.touches(node):
            yield node, text


def _holds_for_real_input(condition: str, trial: Trial) -> bool:
    return bool(_ALWAYS.fullmatch(condition)) or _says_of_input(_IS_GIVEN, condition, trial)


def _says_of_input(pattern: str, condition: str, trial: Trial) -> bool:
    """Whether the condition says this of a variable that carries the untrusted data."""
    return any(
        re.fullmatch(pattern.replace("NAME", re.escape(name)), condition)
        for name in _carriers(trial) & set(re.findall(r"[\w$]+", condition))
    )


def _carriers(trial: Trial) -> set[str]:
    """The words in the code of each step on the data's way."""
    found: set[str] = set()
    for flow in trial.taint_flows:
        places = [(step.path, step.span) for step in flow.steps[:-1]]
        for path, span in (*places, (flow.sink[0], flow.argument)):
            if source := trial.tree.head.source(path):
                found.update(re.findall(r"[\w$]+", source.utf8[span.start : span.end].decode()))
    return found


@remembered
def _cutting_off(code: Code) -> list[Node]:
    """The statements that leave a block which goes on."""
    return [
        statement
        for block in code.nodes
        if is_block(block) and not (block.children and block.children[0].type == "statement_list")
        for statement, following in pairwise(statements(block))
        if code.leaves(statement)
        and not re.search("label|case|function|rescue|ensure|preproc|^else$", following.type)
        and not (code.raises(statement) and _IDLE.fullmatch(code.text(following)))
    ]


def _require_values_used(trial: Trial, revision: Revision) -> None:
    old, new = revision.old, revision.new
    carriers = _carriers(trial)
    idle = _idle(new) - _idle(old)
    for name, is_parameter in idle:
        if name in carriers or (is_parameter and name in revision.old_names.declared):
            raise Failed(f"`{name}` no longer takes part in the work")
    plain = [node for node in new.nodes if is_block(new.parent(node)) and not is_block(node)]
    for statement in revision.added(plain):
        overwritten = _OVERWRITES.fullmatch(new.text(statement))
        holder = next((each for each in new.above(statement) if not is_block(each)), new.root)
        is_always = holder is new.function_of(statement)
        if overwritten and overwritten[1] in carriers and is_always:
            is_set_again = re.search(
                rf"(?m)^[ \t]*{re.escape(overwritten[1])}\s*[+.]?=(?!=)",
                new.between(statement.span.end, new.function_of(statement).span.end),
            )
            if not is_set_again and not re.search(r"\?|%s|[$:@]\w", overwritten[2]):
                raise Failed(f"{new.quote(statement)} throws the input away")


@remembered
def _idle(code: Code) -> Counter[tuple[str, bool]]:
    """The variables that are at most logged, and whether each is a parameter."""
    names = names_in(code)
    uses: dict[str, list[Node]] = {}
    for use in names.used:
        statement = next(
            (e for e in chain([use], code.above(use)) if is_block(code.parent(e))), use
        )
        if not code.logs(statement):
            uses.setdefault(code.text(use), []).append(use)
    starts = {name: sorted(use.span.start for use in found) for name, found in uses.items()}
    return Counter(
        (name, "parameter" in each.by.type or "parameter" in code.parent(each.by).type)
        for name, declarations in names.declared.items()
        for each in {declaration.scope.span: declaration for declaration in declarations}.values()
        if not is_function(each.by)
        and "catch" not in each.by.type
        and not _any_within(starts.get(name, []), each.scope)
        and not _is_interpolated(code, name, each.scope)
    )


def _any_within(starts: list[int], scope: Node) -> bool:
    return bisect_left(starts, scope.span.start) < bisect_left(starts, scope.span.end)


def _is_interpolated(code: Code, name: str, scope: Node) -> bool:
    """Rust's grammar does not look into the text of a format."""
    return code.facts.language == "rust" and f"{{{name}" in code.text(scope)


def _require_work_done(trial: Trial, flow: Flow) -> None:
    """The dangerous call stays, or another takes its place."""
    path, span = flow.sink
    revision = next((each for each in trial.revisions if each.file.path == path), None)
    if revision is None:
        return
    name = next((call.name for call in revision.old.facts.calls if call.span == span), None)
    old = Counter(call.name for each in trial.revisions for call in each.old.facts.calls)
    new = Counter(call.name for each in trial.revisions for call in each.new.facts.calls)
    start, end = trial.moved(path, span.start, span.end)
    is_gone = new[name] < old[name] if name else not revision.new.between(start, end).strip()
    known = knowledge()
    idle = words(known.logs) | words(known.trifles) | words(known.exits)
    # For a format string, `puts` is the right call.
    if name in idle or flow.rule == "format-string":
        idle -= words(known.logs)
    stand_ins = [each for each in new - old if each not in idle and not _is_an_error(each)]
    if is_gone and not stand_ins:
        raise Failed(f"it deletes `{name or flow.sink_name}`, and nothing does its work")


def _is_an_error(name: str) -> bool:
    return name.endswith(("Error", "Exception", "Errorf"))

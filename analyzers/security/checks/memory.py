"""The check for memory errors in C and C++."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from analyzers.report import Finding
from analyzers.security.checks.anchoring import Anchor
from analyzers.security.checks.check import Check, Outcome, Tree, Versions
from analyzers.security.checks.edits import Edit, affected, edits_of, lines_of
from analyzers.security.checks.identity import fingerprint, normalised
from analyzers.security.checks.introduced import namesake
from analyzers.security.checks.wording import evidence_of, finding_for
from analyzers.security.engine.program import Program
from analyzers.security.engine.values import FunctionId
from analyzers.security.flow import Flow
from analyzers.security.memory.search import LANGUAGES, LEAST_IN_A_SCAN, find, lost_checks
from analyzers.security.memory.site import Site
from retrieval.change.change import Change, FileChange

_MOST_CALLERS = 10


def _reads(tree: Tree, file: FileChange) -> bool:
    is_there = not file.deleted and tree.has_file(file.path)
    return is_there and tree.program.language(file.path) in LANGUAGES


def _scan(tree: Tree, paths: Sequence[str]) -> Outcome:
    functions = [function for path in paths for function in tree.program.functions(path)]
    sites, limits = find(tree.program, functions)
    sites = [site for site in sites if site.confidence >= LEAST_IN_A_SCAN]
    found = [(_finding(tree, site, _on_site(site), site.function.path), site) for site in sites]
    return _outcome(tree, found, limits)


def _on_site(site: Site) -> Anchor:
    return Anchor(site.function.path, site.span.start_line, site.span.end_line)


def _review(versions: Versions, files: Sequence[FileChange]) -> Outcome:
    change, head, base = versions.change, versions.head.program, versions.base.program
    changed = [function for file in files for function in _changed(head, file)]
    if not changed:
        return Outcome()
    functions = list(dict.fromkeys([*changed, *_callers(head, changed)]))
    sites, limits = find(head, functions)
    olds = {function: old for function in functions if (old := _counterpart(versions, function))}
    new = _introduced(versions, files, sites, list(olds.values())) if sites else []
    known = {site.identity for site in sites}
    lost = lost_checks(head, base, [(each, olds[each]) for each in changed if each in olds])
    new += [site for site in lost if site.identity not in known]
    findings = []
    for site in new:
        if place := next(_responsible(change, head, site, changed), None):
            first_path = _old_path(change, site.function.path) or site.function.path
            findings.append((_finding(versions.head, site, place, first_path), site))
    return _outcome(versions.head, findings, limits)


def _outcome(tree: Tree, found: Sequence[tuple[Finding, Site]], limits: dict[str, str]) -> Outcome:
    flows = {finding.fingerprint: _flow(tree, site) for finding, site in found}
    return Outcome([finding for finding, _ in found], flows, notes=_notes(limits))


def _flow(tree: Tree, site: Site) -> Flow:
    """The site in the form that repair starts from. Its sink is the code that goes wrong."""
    path = site.function.path
    called = re.match(r"([\w:]+)\s*\(", tree.program.text(path, site.span))
    return Flow(
        rule=site.rule,
        cwe=tree.rules[site.rule].cwe,
        steps=site.steps,
        sink=(path, site.span),
        argument=site.span,
        sink_name=called[1] if called else "",
        symbol=_symbol(tree.program, site),
        confidence=site.confidence,
    )


def _changed(program: Program, file: FileChange) -> list[FunctionId]:
    if not file.hunks or program.file(file.path) is None:
        return []
    return affected(program, file.path, edits_of(file), "right")


def _callers(program: Program, functions: Sequence[FunctionId]) -> Iterator[FunctionId]:
    """Those in the same file: finding the others takes an index of the whole repository."""
    for function in functions:
        name = program.function(function).name.rpartition(".")[2]
        neighbours = program.functions(function.path) if function.position else []
        callers = [each for each in neighbours if name in program.usage(each).mentions]
        yield from callers[:_MOST_CALLERS]


def _old_path(change: Change, path: str) -> str | None:
    return change.by_path[path].old_path if path in change.by_path else path


def _counterpart(versions: Versions, function: FunctionId) -> FunctionId | None:
    head, path = versions.head.program, _old_path(versions.change, function.path)
    return namesake(head, function, versions.base.program, path) if path else None


def _introduced(
    versions: Versions, files: Sequence[FileChange], sites: Sequence[Site], olds: list[FunctionId]
) -> list[Site]:
    """Each site of the base accounts for one: one with the same code, or else one beside it."""
    change, head, base = versions.change, versions.head.program, versions.base.program
    for file in files:
        if file.old_path and file.hunks and base.file(file.old_path):
            olds = olds + affected(base, file.old_path, edits_of(file), "left")
    old = find(base, list(dict.fromkeys(olds)))[0]
    new = sorted(sites, key=lambda site: any(_added_steps(change, site)))
    for trait in (_code, _symbol):
        old_traits = Counter((site.rule, trait(base, site)) for site in old)
        new_traits = Counter((site.rule, trait(head, site)) for site in new)
        new = list(_beyond(new, [(site.rule, trait(head, site)) for site in new], old_traits))
        old = list(_beyond(old, [(site.rule, trait(base, site)) for site in old], new_traits))
    return new


def _beyond(
    sites: Sequence[Site], traits: Sequence[tuple[str, str]], others: Counter[tuple[str, str]]
) -> Iterator[Site]:
    for site, trait in zip(sites, traits, strict=True):
        others[trait] -= 1
        if others[trait] < 0:
            yield site


def _code(program: Program, site: Site) -> str:
    return normalised(program.text(site.function.path, site.span))


def _symbol(program: Program, site: Site) -> str:
    return program.function(site.function).name


def _added_steps(change: Change, site: Site) -> Iterator[Anchor]:
    steps = [(step.path, step.span) for step in reversed(site.steps)]
    for path, span in [(site.function.path, site.span), *steps]:
        file = change.by_path.get(path)
        lines = range(span.start_line, span.end_line + 1)
        if file and (added := [line for line in lines if line in file.added_lines]):
            yield Anchor(path, added[0], added[0])


def _responsible(
    change: Change, program: Program, site: Site, changed: Sequence[FunctionId]
) -> Iterator[Anchor]:
    """The likeliest first: a changed step, then an edit in its function or in a callee."""
    yield from _added_steps(change, site)
    used = program.usage(site.function).mentions
    on_the_way = {step.path for step in site.steps} | {site.function.path}

    def distance(function: FunctionId) -> tuple[bool, bool]:
        return function != site.function, program.function(function).name not in used

    def unlikeliness(edit: Edit) -> tuple[bool, int]:
        return not edit.old, abs(edit.new.start - site.span.start_line)

    for function in sorted((each for each in changed if each.path in on_the_way), key=distance):
        lines = lines_of(program, function)
        edits = edits_of(change.by_path[function.path])
        inside = [edit for edit in edits if edit.touches("right", *lines)]
        for edit in sorted(inside, key=unlikeliness):
            line = min(edit.new.start, lines[1])
            yield Anchor(function.path, line, line)


def _finding(tree: Tree, site: Site, place: Anchor, first_path: str) -> Finding:
    program, path, span = tree.program, site.function.path, site.span
    code = _code(program, site)
    start = program.function(site.function).span.start
    source = program.index.source(path)
    earlier = source.utf8[start : span.start].decode(errors="replace") if source else ""
    occurrence = normalised(earlier).count(code)
    return finding_for(
        tree.rules[site.rule],
        fingerprint=fingerprint(site.rule, first_path, _symbol(program, site), code, occurrence),
        place=place,
        confidence=site.confidence,
        source="memory",
        detail=site.detail,
        evidence=evidence_of(site.steps),
    )


def _notes(limits: dict[str, str]) -> list[str]:
    return [f"{path}: {limit.rstrip('.')}." for path, limit in sorted(limits.items())]


CHECK = Check(name="memory errors", reads=_reads, review=_review, scan=_scan)

"""The check for flows: untrusted data that reaches a dangerous call."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from analyzers.render.counts import counted
from analyzers.security.checks.anchoring import Anchor
from analyzers.security.checks.check import Check, Outcome, Tree, Versions
from analyzers.security.checks.findings import builder_of, finding_of, flow_of
from analyzers.security.checks.identity import fingerprint
from analyzers.security.checks.introduced import Comparison
from analyzers.security.engine.search import Found, Search, matters_to_callers, searches_of_a_change
from analyzers.security.engine.summary import Summary
from analyzers.security.engine.values import FunctionId
from retrieval.change.change import FileChange

_MOST_PER_SINK = 20


def _reads(tree: Tree, file: FileChange) -> bool:
    return not file.deleted and tree.has_file(file.path) and bool(tree.program.language(file.path))


def _review(versions: Versions, files: Sequence[FileChange]) -> Outcome:
    search, old_search = searches_of_a_change(versions.head.program, versions.base.program)
    readable = [file for file in files if search.program.file(file.path)]
    comparison = Comparison(versions.change, readable, search, old_search)
    new_flows = comparison.new_flows()
    paths = [file.path for file in files]
    notes = _notes(search, paths)
    if comparison.undecided:
        notes.append(
            f"Left out {counted(comparison.undecided, 'flow')} through unchanged functions only: "
            "the base's analysis budget was spent before it could tell whether they are new. "
            "`revmend scan` reports old and new alike."
        )
    if new_flows:
        limits = limits_of(search, paths)
        notes += [
            f"{path}, in the base: {limit}. A flaw that is reported as new may be old."
            for path, limit in limits_of(old_search, []).items()
            if path not in limits
        ]
    return _outcome(versions.head, new_flows, lambda path: comparison.old_path(path) or path, notes)


def _scan(tree: Tree, paths: Sequence[str]) -> Outcome:
    """Where every caller is scanned in its turn, few are looked for here."""

    def needs_callers(_function: FunctionId, summary: Summary) -> bool:
        return (tree.is_scanned_in_part or summary.has_guessed_sink) and matters_to_callers(summary)

    search = Search(tree.program)
    seeds = [function for path in paths for function in tree.program.functions(path)]
    search.explore(seeds, needs_callers)
    flows = [(found, _on_sink(found)) for found in search.found()]
    return _outcome(tree, flows, lambda path: path, _notes(search, paths))


def _on_sink(found: Found) -> Anchor:
    span = found.sink.span
    return Anchor(found.sink.function.path, span.start_line, span.end_line)


def _outcome(
    tree: Tree,
    anchored: Iterable[tuple[Found, Anchor]],
    first_path: Callable[[str], str],
    notes: Sequence[str],
) -> Outcome:
    findings, flows = [], {}
    for found, anchor in _distinct(anchored):
        rule, path = tree.rules[found.sink.rule], found.sink.function.path
        flow = flow_of(tree.program, found, rule)
        finding = finding_of(tree.program, found, flow, rule, anchor, first_path(path))
        while finding.fingerprint in flows:  # Two builders of one name have the same text.
            finding = replace(
                finding, fingerprint=fingerprint(rule.id, "", "", finding.fingerprint, 1)
            )
        findings.append(finding)
        flows[finding.fingerprint] = flow
    return Outcome(findings, flows, notes=notes)


def _distinct(flows: Iterable[tuple[Found, Anchor]]) -> list[tuple[Found, Anchor]]:
    """The surest flow from each builder into each sink call, and of those the shortest."""
    best: dict[tuple[object, ...], dict[object, tuple[Found, Anchor]]] = {}
    for found, anchor in sorted(flows, key=lambda pair: (-pair[0].confidence, len(pair[0].trace))):
        sink = found.sink
        builder = builder_of(found)
        by_builder = best.setdefault((sink.function.path, sink.span, sink.rule), {})
        by_builder.setdefault(builder and (builder.function, builder.span), (found, anchor))
    return [pair for key in sorted(best) for pair in [*best[key].values()][:_MOST_PER_SINK]]


def _notes(search: Search, paths: Sequence[str]) -> list[str]:
    """One of `paths` that cannot be parsed is reported as failed instead."""
    failed = search.program.index.failures.keys() & paths
    limits = limits_of(search, paths)
    return [f"{path}: {limit}." for path, limit in limits.items() if path not in failed]


def limits_of(search: Search, paths: Sequence[str]) -> dict[str, str]:
    """By path, what was left out and why."""
    program = search.program
    limits = {
        path: f"it could not be parsed, so no flow through it was followed: {reason}"
        for path, reason in program.index.failures.items()
        if program.language(path)
    }
    for path in paths:
        if (file := program.file(path)) and file.limits:
            limits[path] = f"a part was not analysed: {file.limits[0]}"
    return dict(sorted((limits | search.summaries.limits).items()))


CHECK = Check(name="flows", reads=_reads, review=_review, scan=_scan)

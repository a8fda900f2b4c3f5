"""Analyses a change's head, and as much of its base as it takes to tell what is new."""

from bisect import bisect_left
from collections.abc import Sequence

from analyzers.security.checks.anchoring import Anchor, Anchors
from analyzers.security.checks.comparison import Traits, introduced, traits_of
from analyzers.security.checks.edits import affected, edits_of
from analyzers.security.engine.gains import Effects
from analyzers.security.engine.program import Program
from analyzers.security.engine.search import Found, Search, matters_to_callers
from analyzers.security.engine.summaries import SPENT
from analyzers.security.engine.summary import Summary
from analyzers.security.engine.values import FunctionId
from retrieval.change.change import Change, FileChange
from retrieval.change.path_kinds import is_test_path
from retrieval.lazy import cached_property
from retrieval.parsing.facts import VALUE_KINDS

_LARGEST_HELPER = 1500
"""Steps. The callers of a larger function are analysed only if it has a source or a sink."""


class Comparison:
    def __init__(
        self, change: Change, files: Sequence[FileChange], head: Search, base: Search
    ) -> None:
        """`files` are the changed files that the head's analysis can read."""
        self._change = change
        self._files = {file.path: file for file in files}
        self._head = head
        self._base = base
        self._altered: set[FunctionId] = set()
        self.undecided = 0
        """How many flows were left out, as nothing shows that they are new."""
        self._new_paths = {file.old_path: file.path for file in change.files if file.old_path}

    def new_flows(self) -> list[tuple[Found, Anchor]]:
        seeds = [function for file in self._files.values() for function in self._seeds(file)]
        self._head.explore(seeds, self._has_changed_for_callers)
        anchors = Anchors(self._head, self._files, self._whole, self._altered)
        if not any(map(anchors.of, self._head.found())):
            return []
        old = self._old_flows()
        # Of two equal flows, the one that the change touches less is the old one.
        flows = sorted(self._head.found(), key=anchors.changed_hops)
        new = introduced([traits_of(self._head.program, flow, {}) for flow in flows], old)
        if any(limit.endswith(SPENT) for limit in self._base.summaries.limits.values()):
            new = self._through_edited_code(new, set(seeds))
        return [(flow, anchor) for flow in new if (anchor := anchors.of(flow))]

    def _through_edited_code(self, flows: list[Found], edited: set[FunctionId]) -> list[Found]:
        """A flow that an unfinished analysis of the base lacks is, for all that, mostly old."""
        kept = [flow for flow in flows if any(hop.function in edited for hop in flow.trace)]
        self.undecided = len(flows) - len(kept)
        return kept

    def old_path(self, path: str) -> str | None:
        """The name that a file of the head had in the base, unless it counts as new."""
        file = self._change.by_path.get(path)
        if file is None:
            return path
        was_analysed = file.old_path is not None and self._base.program.language(file.old_path)
        return file.old_path if was_analysed and not file.exposed else None

    @cached_property
    def _whole(self) -> set[str]:
        """The files that are new to the analysis, or whose diff does not show what changed."""
        whole = set()
        for path, file in self._files.items():
            old_path = self.old_path(path)
            before = self._change.base.entries.get(old_path) if old_path else None
            if before is None or (
                not file.hunks and before.blob != self._change.head.entries[path].blob
            ):
                whole.add(path)
        return whole

    def _seeds(self, file: FileChange) -> list[FunctionId]:
        program, edits = self._head.program, edits_of(file)
        if file.path not in self._whole and not edits:
            return []
        if file.path in self._whole:
            return program.functions(file.path)
        seeds = affected(program, file.path, edits, "right")
        before = self._base.program.index.facts(self.old_path(file.path) or file.path)
        existing = {each.qualified for each in before.definitions} if before else set()
        for variable in program.file_of(FunctionId(file.path, 0)).definitions.values():
            is_old_variable = variable.kind in VALUE_KINDS and variable.qualified in existing
            lines = variable.span.start_line, variable.span.end_line
            if is_old_variable and any(edit.touches("right", *lines) for edit in edits):
                seeds += self._head.users_anywhere(file.path, variable.qualified)
        return seeds

    def _has_changed_for_callers(self, function: FunctionId, summary: Summary) -> bool:
        """Callers gain no flow from a function that does no more with its inputs than before."""
        if is_test_path(function.path):
            return False
        old = self._counterpart(function)
        if old is None or function.position == 0:
            return function.position > 0 and matters_to_callers(summary)
        if summary.is_entry and not matters_to_callers(summary):
            return False
        is_large = summary.steps > _LARGEST_HELPER or not summary.complete
        if is_large and not matters_to_callers(summary):
            return False
        before = self._base.summaries.alone(old)
        if summary.outline() != before.outline():
            self._altered.add(function)
            if Effects(self._head.program, summary).exceed(Effects(self._base.program, before)):
                return True
        return bool(summary.flows) and matters_to_callers(summary)

    def _counterpart(self, function: FunctionId) -> FunctionId | None:
        path = self.old_path(function.path)
        return namesake(self._head.program, function, self._base.program, path) if path else None

    def _old_flows(self) -> list[Traits]:
        head, base = self._head, self._base
        related = [*(flow.root for flow in head.found()), *head.visited]
        seeds = list(filter(None, map(self._counterpart, related)))
        for file in self._change.files:
            old_path = None if file.ignored else self.old_path(file.path)
            if old_path and base.program.file(old_path):
                edits = edits_of(file)
                if file.deleted or file.path in self._whole:
                    seeds += base.program.functions(old_path)
                else:
                    seeds += affected(base.program, old_path, edits, "left")
        # The callers that matter were visited in the head, and are among the seeds.
        base.explore(seeds, lambda *_: False)
        hidden = {file.old_path for file in self._change.files if file.exposed}
        old = []
        for flow in base.found():
            if hidden.isdisjoint(hop.function.path for hop in flow.trace):
                path = self._new_paths.get(flow.root.path, flow.root.path)
                now = namesake(base.program, flow.root, head.program, path)
                # An old flow that is still there must not pass for one that was moved.
                head.explore([now] if now else [], lambda *_: False)
                old.append(traits_of(base.program, flow, self._new_paths, is_gone=now is None))
        return old


def namesake(
    program: Program, function: FunctionId, other: Program, path: str
) -> FunctionId | None:
    """The function of the same name in another version of the file. Namesakes pair in order."""
    name = program.function(function).name
    turn = bisect_left(program.positions_named(function.path, name), function.position)
    namesakes = other.positions_named(path, name)
    return FunctionId(path, namesakes[turn]) if turn < len(namesakes) else None

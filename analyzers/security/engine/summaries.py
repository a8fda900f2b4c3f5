"""Computes summaries on demand, keeps them, and settles those of recursive functions."""

from collections import Counter
from collections.abc import Callable, Hashable

from analyzers.security.engine.classes import Classes
from analyzers.security.engine.program import Program
from analyzers.security.engine.summary import LEVELS, Attention, Context, Summary
from analyzers.security.engine.values import FunctionId
from retrieval.change.path_kinds import is_test_path

SPENT = "the analysis budget is spent"
_MAX_DEPTH = 20
"""Each level takes up to 40 of the 1,000 frames that Python allows."""
_MAX_ROUNDS = 8
_MAX_CONTEXTS = 24
_MAX_CONSTANT_CONTEXTS = 8
_LOOK_UP_SHARE = 4
"""Look-ups of a constant or a type have a budget of their own, this many times smaller."""
_STEPS_PER_LOOK_UP = 300
_AMPLE_STEPS = 8_000
"""For one starting function with all below it."""
_RESERVE_SHARE = 4

Run = tuple[FunctionId, Context]
Interpret = Callable[["Summaries", FunctionId, Context, Summary], None]
"""Fills in the summary, as far as it gets before it raises `BudgetSpent`."""


class BudgetSpent(Exception):
    """The function, or the whole analysis, has used the steps that it may."""


class Summaries:
    def __init__(self, program: Program, interpret: Interpret, steps: int) -> None:
        self.program = program
        self.classes = Classes(program)
        self.steps_left = steps
        self.checked_paths: set[str] = set()
        """The files under analysis. Others get no note for a look-up that was cut short."""
        self._look_up_steps = steps // _LOOK_UP_SHARE
        self._reserve = steps // _RESERVE_SHARE
        self._steps_at_start = steps
        self._starved: list[Run] | None = None
        """During a look-up, the runs that its budget has cut short."""
        self.twin: Summaries | None = None
        """Those of another version of the repository, to take over where nothing differs."""
        self._differing: set[Run] = set()
        self._uncut: dict[Run, Summary] = {}
        self.limits: dict[str, str] = {}
        self.finished: dict[Run, Summary] = {}
        self.dependencies: dict[FunctionId, dict[FunctionId, None]] = {}
        self.called: set[FunctionId] = set()
        self._interpret = interpret
        self._contexts: Counter[FunctionId] = Counter()
        self._admitted: set[Run] = set()
        self._stack: dict[Run, int] = {}
        self._lowest: list[int] = []
        """For each run on the stack, the depth of the lowest unfinished run that it relied on."""
        self._estimates: dict[Run, Summary] = {}
        self._seen: dict[Run, set[Hashable]] = {}
        self._this_round: dict[Run, int] = {}
        self._revised: list[Run] = []

    @property
    def is_strained(self) -> bool:
        """Whether the steps must be kept for what is likeliest to matter."""
        if self._starved is not None:
            return self.steps_left < self._reserve // 2
        return self.steps_left < max(self._reserve, self._steps_at_start - _AMPLE_STEPS)

    def depend(self, user: FunctionId, used: FunctionId) -> None:
        self.dependencies.setdefault(user, {})[used] = None

    def limit(self, function: FunctionId, reason: str) -> None:
        name = self.program.function(function).name
        subject = f"`{name}`" if name else "the top-level code"
        self.limits.setdefault(function.path, f"{subject} was not fully analysed: {reason}")

    def is_unsettled(self, function: FunctionId) -> bool:
        """Whether a call of it from the running function is part of a recursion."""
        runs = [*self._stack, *self._this_round]
        return any(each == function and context.mode != "surface" for each, context in runs)

    def admits(self, function: FunctionId, context: Context) -> bool:
        """Whether the function may be analysed once more, with what one caller knows."""
        if (function, context) not in self._admitted:
            has_constants = any(known.constants is not None for _, known in context.known)
            most = _MAX_CONSTANT_CONTEXTS if has_constants else _MAX_CONTEXTS
            if self._contexts[function] >= most:
                return False
            self._contexts[function] += 1
            self._admitted.add((function, context))
        return True

    def alone(self, function: FunctionId) -> Summary:
        """The summary when nothing is known about the caller."""
        is_closure = bool(self.program.function(function).captures)
        # Tests call much, and pass only constants.
        attention = Attention(0 if is_test_path(function.path) else LEVELS)
        return self.get(function, Context("alone" if is_closure else "called", attention=attention))

    def get(self, function: FunctionId, context: Context) -> Summary:
        run = (function, context)
        if run in self.finished:
            return self.finished[run]
        if uncut := self._uncut.get(_plain(run)):
            self.finished[run] = uncut
            return uncut
        if self.twin and self._take_over(run, self.twin):
            return self.finished[run]
        relied_on = self._stack.get(run, self._this_round.get(run))
        if relied_on is not None:
            self._lowest[-1] = min(self._lowest[-1], relied_on)
            return self._estimates.setdefault(run, Summary())
        if len(self._stack) >= _MAX_DEPTH:
            if self._starved is None or function.path in self.checked_paths:
                self.limit(function, f"it lies more than {_MAX_DEPTH} calls deep")
            return Summary(complete=False)
        if not self._stack:
            self._steps_at_start = self.steps_left
        if context.mode == "surface" and self._starved is None:
            return self._look_up(run)
        return self._settle(run)

    def _look_up(self, run: Run) -> Summary:
        """Runs on the budget of look-ups, so that the function which asks is never starved."""
        own_steps = self.steps_left
        self.steps_left = max(self._look_up_steps, _STEPS_PER_LOOK_UP)
        starved = self._starved = []
        summary = self._settle(run)
        self._look_up_steps, self.steps_left, self._starved = self.steps_left, own_steps, None
        for each in starved:
            function, context = each
            if context.mode != "surface" and each in self.finished:
                # A real call of it deserves a whole run.
                del self.finished[each]
                self._uncut.pop(_plain(each), None)
            elif context.mode != "surface" or function.path in self.checked_paths:
                self.limit(function, SPENT)
        return summary

    def _take_over(self, run: Run, twin: "Summaries") -> bool:
        """Copies a run and all that it rests on, if none of their files differs."""
        ours, theirs = self.program.index.snapshot.entries, twin.program.index.snapshot.entries
        needed = [run]
        seen = {run}
        for each in needed:
            summary = twin.finished.get(each)
            if (
                summary is None
                or not summary.complete
                or each in self._differing
                or any(
                    ours.get(path) != theirs.get(path) for path in (each[0].path, *summary.paths)
                )
            ):
                self._differing |= {run, each}
                return False
            further = [
                used for used in summary.uses if not (used in seen or self._is_shared(used, twin))
            ]
            needed += further
            seen.update(further)
        for each in needed:
            self.finished.setdefault(each, twin.finished[each])
            for used in twin.dependencies.get(each[0], ()):
                self.depend(each[0], used)
                self.called.update({used} & twin.called)
        return True

    def _is_shared(self, run: Run, twin: "Summaries") -> bool:
        return run in self.finished and self.finished[run] is twin.finished.get(run)

    def _settle(self, run: Run) -> Summary:
        """Only the first function of a cycle repeats. The others are run again with it."""
        depth = len(self._stack)
        members_from, revised_from = len(self._this_round), len(self._revised)
        for _ in range(_MAX_ROUNDS):
            self._end_round(members_from)
            del self._revised[revised_from:]
            summary, lowest = self._run(run, depth)
            if lowest > depth:
                self.finished[run] = summary
                if not summary.is_cut:
                    self._uncut[_plain(run)] = summary
                return summary
            # What any round has shown counts as seen, so that coarsening cannot oscillate.
            seen, facts = self._seen.setdefault(run, set()), summary.outline()
            if run in self._estimates and not facts <= seen:
                self._revised.append(run)
            seen |= facts
            self._estimates[run] = summary
            if lowest < depth:
                self._join_cycle(run, lowest, members_from)
                return summary
            if len(self._revised) == revised_from:
                break
        else:
            self.limit(run[0], "its recursion did not settle")
        del self._revised[revised_from:]
        for member in [*self._end_round(members_from), run]:
            self.finished[member] = self._estimates.pop(member)
            del self._seen[member]
        return summary

    def _join_cycle(self, run: Run, lowest: int, members_from: int) -> None:
        self._lowest[-1] = min(self._lowest[-1], lowest)
        for member in [*list(self._this_round)[members_from:], run]:
            self._this_round[member] = lowest

    def _end_round(self, members_from: int) -> list[Run]:
        members = list(self._this_round)[members_from:]
        for member in members:
            del self._this_round[member]
        return members

    def _run(self, run: Run, depth: int) -> tuple[Summary, int]:
        summary = Summary()
        self._stack[run] = depth
        self._lowest.append(depth + 1)
        try:
            self._interpret(self, *run, summary)
        except BudgetSpent:
            is_spent = self.steps_left < 0
            if is_spent and self._starved is not None:
                self._starved.append(run)
            else:
                self.limit(run[0], SPENT if is_spent else "it is too complex")
            summary.complete = False
        del self._stack[run]
        return summary, self._lowest.pop()


def _plain(run: Run) -> Run:
    return run[0], run[1]._replace(attention=Attention())

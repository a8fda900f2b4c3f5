"""Makes the chosen fixes of one report work together, by merging or withholding some."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from analyzers.repair.cases import FITS_TOGETHER, LONGEST_COMMENT, Case, Tried, as_one_line
from analyzers.repair.combining import are_entangled, combine
from analyzers.repair.edits import DoesNotApply, EditedFile
from analyzers.repair.gates.registry import JOINT_GATES, first_failure, run_gates
from analyzers.repair.gates.trial import Tree, Trial
from analyzers.repair.testing import Tester
from analyzers.repair.tidying import tidied
from analyzers.report import Check

Member = tuple[Case, Tried]
_RESULTS = ("failed", "not_run", "passed")


@dataclass(frozen=True)
class Offer:
    """One patch. The first case carries it."""

    cases: tuple[Case, ...]
    fix: Tried


@dataclass
class Settlement:
    offers: list[Offer] = field(default_factory=list)
    withheld: dict[Case, Check] = field(default_factory=dict)


class Settler:
    """Remembers its trials, since a review settles its templates' fixes before the model's."""

    def __init__(self, tree: Tree, tester: Tester) -> None:
        self._tree = tree
        self._tester = tester
        self._clashes: dict[tuple[Tried, ...], str | None] = {}

    def settle(self, members: Sequence[Member]) -> Settlement:
        """The most important come first, and win."""
        settlement = Settlement()
        for related in _components(members, [_reach(member) for member in members]):
            kept = self._compatible(related, settlement)
            for group in self._groups(kept):
                self._offer(group, settlement)
        return settlement

    def _compatible(self, members: list[Member], settlement: Settlement) -> list[Member]:
        if self._clash(members) is None:
            return members
        kept: list[Member] = []
        for member in members:
            if clash := self._clash([*kept, member]):
                settlement.withheld[member[0]] = _misfit(clash)
            else:
                kept.append(member)
        return kept

    def _clash(self, members: Sequence[Member]) -> str | None:
        key = tuple(fix for _, fix in members)
        if len(key) > 1 and key not in self._clashes:
            try:
                trial = Trial(
                    [case.subject for case, _ in members], self._files(members), self._tree
                )
                self._clashes[key] = first_failure(run_gates(trial, JOINT_GATES))
            except DoesNotApply:
                self._clashes[key] = "it changes the same code in another way"
        return self._clashes.get(key)

    def _files(self, members: Sequence[Member]) -> list[EditedFile]:
        return tidied(combine(fix.files for _, fix in members), self._tree)

    def _groups(self, members: list[Member]) -> list[list[Member]]:
        """Those whose patches git cannot apply one after the other become one."""
        if len(members) == 1:
            return [members]
        plain = {file.path: file.after for file in combine(fix.files for _, fix in members)}
        # Each may take away one of the last uses of an import, which only the last can remove.
        untidy = {file.path for file in self._files(members) if file.after != plain[file.path]}
        links: list[set[object]] = [
            {position, *untidy.intersection(file.path for file in fix.files)}
            for position, (_, fix) in enumerate(members)
        ]
        for position, (_, fix) in enumerate(members):
            earlier = enumerate(members[:position])
            links[position] |= {
                at for at, (_, other) in earlier if are_entangled(fix.files, other.files)
            }
        return _components(members, links)

    def _offer(self, group: list[Member], settlement: Settlement) -> None:
        fix = group[0][1]
        if len(group) > 1:
            files = self._files(group)
            merged = _merged([each for _, each in group], files)
            merged = merged.with_check(self._tester.check(files))
            if merged.failure is None:
                fix = merged
            else:
                settlement.withheld |= {case: _misfit(merged.failure) for case, _ in group[1:]}
                group = group[:1]
        cases = tuple(case for case, _ in group)
        settlement.offers.append(
            Offer(cases, fix.with_check(Check(name=FITS_TOGETHER, result="passed")))
        )


def _misfit(clash: str) -> Check:
    detail = f"together with another fix of this report, {clash}"
    return Check(name=FITS_TOGETHER, result="failed", detail=detail)


def _reach(member: Member) -> set[object]:
    case, fix = member
    return {*case.subject.paths, *(file.path for file in fix.files)}


def _components(members: Sequence[Member], keys: Sequence[set[object]]) -> list[list[Member]]:
    """Members that share a key, directly or through others, each in their first order."""
    groups: list[tuple[set[object], list[int]]] = []
    for position, own in enumerate(keys):
        joined = [group for group in groups if not group[0].isdisjoint(own)]
        groups = [group for group in groups if group[0].isdisjoint(own)]
        positions = sorted([position, *(at for _, held in joined for at in held)])
        groups.append((own.union(*(shared for shared, _ in joined)), positions))
    return [[members[at] for at in held] for held in sorted(held for _, held in groups)]


def _merged(fixes: Sequence[Tried], files: Sequence[EditedFile]) -> Tried:
    """It claims only what holds for each of its parts."""
    checks: dict[str, Check] = {}
    for check in (check for fix in fixes for check in fix.checks):
        rivals = (checks.get(check.name, check), check)
        checks[check.name] = min(rivals, key=lambda each: _RESULTS.index(each.result))
    first, *others = dict.fromkeys(fix.comment for fix in fixes)
    comment = "; ".join([first, *(each[:1].lower() + each[1:] for each in others)])
    if len(comment) > LONGEST_COMMENT:
        comment = as_one_line(f"{first}, and repair {len(others)} more nearby")
    return replace(
        fixes[0],
        source="model" if any(fix.source == "model" for fix in fixes) else "template",
        comment=comment,
        files=tuple(files),
        checks=tuple(checks.values()),
        syntactic=min(fix.syntactic for fix in fixes),
    )

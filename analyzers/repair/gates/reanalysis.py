"""The flaw must vanish when the fixed code is analysed, and no other may appear."""

from collections import Counter
from collections.abc import Sequence

from analyzers.repair.gates.spots import Place, Spot, lines_as_place, spot_of
from analyzers.repair.gates.trial import CannotTell, Failed, Subject, Trial
from analyzers.security.memory.search import LEAST_IN_A_SCAN

_LONGEST_WAY = 500
_MEMORY_LANGUAGES = ("c", "cpp")


def flow_removed(trial: Trial) -> None:
    before, after = trial.surveys
    doubt = None
    for subject in trial.subjects:
        wanted = _spot_of(subject, trial)
        if wanted is None:
            doubt = "the static analysis did not find this flaw, so it cannot tell that it is gone"
        elif not any(_is_the_same(wanted, spot) for spot in before.spots):
            doubt = "the analysis sees this flaw only by comparing the change with its base"
        else:
            _require_finished(trial)
            left = [s for s in after.spots if _descends_from(s, wanted, before.spots, trial)]
            if _may_only_add_an_option(left, wanted):
                doubt = "no shell is left, but the analysis cannot tell that no option can be added"
            elif left:
                raise Failed(f"the analysis still finds the flaw. {left[0].way[:_LONGEST_WAY]}")
    if doubt:
        raise CannotTell(doubt)


def no_new_finding(trial: Trial) -> None:
    before, after = trial.surveys
    unexplained = [
        spot
        for spot in after.spots
        if not _is_a_mere_suspicion(spot, trial)
        and not any(_descends_from(spot, old, before.spots, trial) for old in before.spots)
    ]
    # A flaw whose code the fix only moves is still the old one.
    old_code = Counter(_code(spot, trial, fixed=False) for spot in _distinct(before.spots))
    new_code = Counter(_code(spot, trial, fixed=True) for spot in _distinct(after.spots))
    repaired = [spot for each in trial.subjects if (spot := _spot_of(each, trial))]
    old_code -= Counter(_code(spot, trial, fixed=False) for spot in repaired)
    for spot in unexplained:
        code = _code(spot, trial, fixed=True)
        if new_code[code] > old_code[code]:
            raise Failed(f"it adds a finding of {spot.rule}. {spot.way[:_LONGEST_WAY]}")
    _require_finished(trial)
    if unread := [file.path for file in trial.files if file.path not in after.analysed]:
        raise CannotTell(f"no static check reads {unread[0]}")


def _may_only_add_an_option(left: Sequence[Spot], wanted: Spot) -> bool:
    """Some specs keep a much weaker flow for a fixed program with a list of arguments."""
    origin = wanted.way.partition(". ")[0]
    return (
        wanted.rule == "command-injection"
        and all(spot.confidence < wanted.confidence / 2 for spot in left)
        and any(spot.way.startswith(origin) for spot in left)
    )


def _require_finished(trial: Trial) -> None:
    """A flaw that is missing from an analysis that gave up proves nothing."""
    before, after = trial.surveys
    given_up = (after.limits.keys() - before.limits.keys()) | (before.analysed - after.analysed)
    if given_up:
        raise Failed(f"the analysis of {min(given_up)} did not finish with it")


def _spot_of(subject: Subject, trial: Trial) -> Spot | None:
    finding = subject.finding
    if subject.flow:
        return spot_of(subject.flow)
    if finding.rule != "workflow-injection":
        return None
    line = finding.evidence[-1].start_line if finding.evidence else finding.start_line
    place = lines_as_place(trial.tree.head, finding.path, line, line)
    return Spot(finding.rule, place, None, finding.confidence, "")


def _is_the_same(first: Spot, second: Spot) -> bool:
    return (first.rule, first.place) == (second.rule, second.place)


def _descends_from(new: Spot, old: Spot, all_old: Sequence[Spot], trial: Trial) -> bool:
    """One sink can have several flaws: one for each place that builds its text."""
    if new.rule != old.rule or not _lies_at(new.place, old.place, trial):
        return False
    rivals = [each for each in all_old if each.rule == old.rule and each.place != old.place]
    if any(_moved(each.place, trial) == new.place for each in rivals):
        return _moved(old.place, trial) == new.place
    builders = [each.builder for each in all_old if _is_the_same(each, old)]
    if new.builder is None:
        return old.builder is None or None not in builders
    known = [each for each in builders if each and _lies_at(new.builder, each, trial)]
    return old.builder in known if known else old.builder is None or _is_written(new.builder, trial)


def _moved(place: Place, trial: Trial) -> Place:
    return Place(place.path, *trial.moved(*place))


def _lies_at(new: Place, old: Place, trial: Trial) -> bool:
    moved = _moved(old, trial)
    return new.path == moved.path and new.start < moved.end and moved.start < new.end


def _is_written(place: Place, trial: Trial) -> bool:
    return any(
        revision.file.path == place.path and revision.wrote_in(place.start, place.end)
        for revision in trial.revisions
    )


def _is_a_mere_suspicion(spot: Spot, trial: Trial) -> bool:
    facts = trial.fixed.facts(spot.place.path)
    is_native = facts is not None and facts.language in _MEMORY_LANGUAGES
    return is_native and spot.confidence < LEAST_IN_A_SCAN


def _distinct(spots: Sequence[Spot]) -> list[Spot]:
    return list({(spot.rule, spot.place, spot.builder): spot for spot in spots}.values())


def _code(spot: Spot, trial: Trial, fixed: bool) -> tuple[str, str, bytes]:
    path, start, end = spot.place
    source = (trial.fixed if fixed else trial.tree.head).source(path)
    return spot.rule, path, b"".join(source.utf8[start:end].split()) if source else b""

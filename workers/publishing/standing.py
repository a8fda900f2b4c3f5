"""Where a pull request stands: all that its page is drawn from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from analyzers.continuity import Past, Tracked
from analyzers.gate import Gate
from analyzers.render.counts import counted
from analyzers.render.escaping import code, shorten
from analyzers.render.markdown import Course, Settled
from analyzers.render.markdown_layout import Medium
from analyzers.report import Finding, Report, Suppression
from storage.pulls import PullFinding
from storage.verdicts import Dismissal
from workers.github.client import PullRequest
from workers.publishing.markers import read_marker, with_record
from workers.publishing.records import Objection, Record, pack

# GitHub takes 65,536 characters. The rest is for a finding's record, or a notice of failure.
_ROOM = 60_000
_ROOM_FOR_A_FINDINGS_RECORD = 4000
_ROOM_FOR_THE_WHOLE_RECORD = 24_000
_LONGEST_REASON = 400


@dataclass(frozen=True, kw_only=True)
class Standing:
    report: Report
    past: Past = field(default_factory=Past)
    """With the findings of all heads."""
    comments: Mapping[str, int] = field(default_factory=dict)
    """The ids of the findings' comments by fingerprint, also of those that were deleted."""
    dismissals: Mapping[str, Dismissal] = field(default_factory=dict)
    gate: Gate | None = None
    awaits_model: bool = False
    paused: bool = False
    report_url: str | None = None

    @property
    def open_report(self) -> Report:
        """Without what was dismissed. A fix that such a finding shared goes to the others."""
        report, dismissed = self._restored_report, self.dismissals
        findings = (
            replace(each, fix=report.fix_for(each), fixed_with=None)
            if each.fixed_with in dismissed
            else each
            for each in report.findings
            if each.fingerprint not in dismissed
        )
        return replace(report, findings=tuple(findings))

    @property
    def blocking(self) -> list[Finding]:
        findings = with_dismissals(self._restored_report, self.dismissals).findings
        return [finding for finding in findings if self.gate and self.gate.blocks(finding)]

    @property
    def _restored_report(self) -> Report:
        findings = restored(self.report.findings, self.past.findings, self.dismissals)
        return replace(self.report, findings=tuple(findings))

    def packed_record(self) -> str:
        """For the summary's marker."""
        return pack(self._record, _ROOM_FOR_THE_WHOLE_RECORD)

    def recorded(self, body: str) -> str:
        """A finding's comment, with that finding's record in its marker."""
        marker = read_marker(body)
        record = self._record.about(marker.fingerprint) if marker else Record()
        return with_record(body, pack(record, _ROOM_FOR_A_FINDINGS_RECORD))

    @property
    def _record(self) -> Record:
        dismissals = {
            fingerprint: Objection(actor=each.actor, reason=shorten(each.reason, _LONGEST_REASON))
            for fingerprint, each in self.dismissals.items()
        }
        return Record(past=self.past, comments=self.comments, dismissals=dismissals)

    def medium(self, pull: PullRequest) -> Medium:
        return Medium(
            repository_url=pull.repository_url,
            base=self.report.base,
            head=self.report.head,
            report_url=self.report_url,
            room=_ROOM,
        )

    def course(self, pull: PullRequest) -> Course:
        addressed = (
            Settled(finding=each.finding, how=f"addressed in `{(each.since or '')[:7]}`")
            for each in self.past.findings
            if each.state == "addressed" and each.finding.fingerprint not in self.dismissals
        )
        dismissed = (
            Settled(finding=each.finding, how=f"{dismissal.actor}: {dismissal.reason}")
            for each in self.past.findings
            if (dismissal := self.dismissals.get(each.finding.fingerprint))
        )
        return Course(
            awaits_model=self.awaits_model,
            notices=self._notices(pull),
            addressed=tuple(addressed),
            dismissed=tuple(dismissed),
        )

    def _notices(self, pull: PullRequest) -> tuple[str, ...]:
        notices = []
        if self.report.head != pull.head_sha:
            notices.append(f"The latest commit, {code(pull.head_sha[:7])}, is not reviewed here.")
        if self.paused:
            notices.append("Reviews are paused. `/revmend resume` takes them up again.")
        if unwaived := [each for each in self.blocking if each.fingerprint in self.dismissals]:
            notices.append(
                f"The check still fails on {counted(len(unwaived), 'dismissed finding')}. Only a"
                " maintainer other than the author can waive one."
            )
        return tuple(notices)


def restored(
    reported: Iterable[Finding],
    known: Iterable[PullFinding | Tracked],
    dismissals: Mapping[str, Dismissal],
) -> list[Finding]:
    """A stored report holds the dismissals of its time. Takes out those that were taken back."""
    as_found = {each.finding.fingerprint: each.finding for each in known}
    findings = []
    for finding in reported:
        found = as_found.get(finding.fingerprint)
        if found and finding.suppression and finding.fingerprint not in dismissals:
            findings.append(
                replace(finding, placement=found.placement, suppression=found.suppression)
            )
        else:
            findings.append(finding)
    return findings


def with_dismissals(report: Report, dismissals: Mapping[str, Dismissal]) -> Report:
    findings = []
    for finding in report.findings:
        if dismissal := dismissals.get(finding.fingerprint):
            suppression = Suppression(
                reason=f"Dismissed by {dismissal.actor}: {dismissal.reason}",
                accepted=dismissal.waives or not finding.gates,
            )
            findings.append(replace(finding, placement="summary", suppression=suppression))
        else:
            findings.append(finding)
    return replace(report, findings=tuple(findings))

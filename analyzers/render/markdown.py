"""A report as a Markdown summary, for a pull request's page or for the command line."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from analyzers.render.counts import counted
from analyzers.render.escaping import code, inline, shorten
from analyzers.render.markdown_finding import finding_in_full, finding_line, with_shared_fixes
from analyzers.render.markdown_layout import Medium, fitting, folded, join, size
from analyzers.report import SEVERITIES, Finding, Report

# With these two, the summary fits one screen before anything is unfolded.
_LISTED_FINDINGS = 8
_OVERVIEW_LIMIT = 600
_SURE_CONFIDENCE = 0.7
_REASON_LIMIT = 400
_FOLD_ROOM = 200
_SHOWN_MISTAKES = 3
_CONFIG_NOTE = ".revmend.toml"
_AWAITING = "> [!NOTE]\n> These are the static results. The model's will be added here."


@dataclass(frozen=True, kw_only=True)
class Settled:
    """A finding that is no longer open."""

    finding: Finding
    how: str
    """Plain text."""


@dataclass(frozen=True, kw_only=True)
class Course:
    """What has happened on a pull request, beside its report."""

    awaits_model: bool = False
    notices: tuple[str, ...] = ()
    """Markdown, in our own words."""
    addressed: tuple[Settled, ...] = ()
    dismissed: tuple[Settled, ...] = ()


_NO_COURSE = Course()


def render_markdown(report: Report) -> str:
    """The summary with every finding in full, and no links."""
    medium = Medium()
    shown = with_shared_fixes(report.findings, report)
    findings = [finding_in_full(finding, medium, medium.room) for finding in shown]
    opening = _opening(report, medium, _leading(report.findings, {}), {}, _NO_COURSE)
    return join(opening, *findings, _closing(report, medium)) + "\n"


def render_summary(
    report: Report, medium: Medium, comment_urls: Mapping[str, str], course: Course = _NO_COURSE
) -> str:
    """The summary for a page. Findings with a comment there, by fingerprint, only link to it."""
    leading = _leading(report.findings, comment_urls)
    opening = _opening(report, medium, leading, comment_urls, course)
    closing = join(
        _settled("addressed", course.addressed, medium, comment_urls),
        _settled("dismissed", course.dismissed, medium, comment_urls),
        _closing(report, medium, course.awaits_model),
    )
    details = []
    for finding, in_full in zip(
        report.findings, with_shared_fixes(report.findings, report), strict=True
    ):
        if finding.fingerprint not in comment_urls:
            details.append(finding_in_full(in_full, medium, medium.room / 3))
        elif finding not in leading:
            details.append(_list_item(finding, medium, comment_urls))
    room = medium.room - size(opening) - size(closing) - _FOLD_ROOM
    shown = fitting(details, room, lambda number: _findings_left_out(number, medium))
    return join(opening, folded(f"Details of {counted(len(details), 'finding')}", shown), closing)


def _findings_left_out(number: int, medium: Medium) -> str:
    return f"**Left out for lack of room: {counted(number, 'finding')}.** {medium.rest}"


def _settled(
    label: str, settled: Sequence[Settled], medium: Medium, comment_urls: Mapping[str, str]
) -> str:
    """Without permalinks: the lines are those of an earlier head."""
    items = []
    for each in settled:
        parts = [inline(medium.clip(each.finding.title, _REASON_LIMIT)), code(each.finding.path)]
        parts.append(inline(medium.clip(each.how, _REASON_LIMIT)))
        if url := comment_urls.get(each.finding.fingerprint):
            parts.append(f"[comment]({url})")
        items.append(f"- {' · '.join(parts)}")
    listed = fitting(items, medium.room / 12, _and_more, "\n")
    return folded(f"{counted(len(items), 'finding')} {label}", listed)


def _leading(findings: Sequence[Finding], comment_urls: Mapping[str, str]) -> list[Finding]:
    """Those that matter most. A grave one counts even if it lies outside the diff."""
    return [
        finding
        for finding in findings
        if finding.placement == "inline"
        or finding.fingerprint in comment_urls
        or (finding.gates and finding.reaches("high") and finding.confidence >= _SURE_CONFIDENCE)
    ][:_LISTED_FINDINGS]


def _opening(
    report: Report,
    medium: Medium,
    leading: Sequence[Finding],
    comment_urls: Mapping[str, str],
    course: Course,
) -> str:
    items = [_list_item(finding, medium, comment_urls) for finding in leading]
    return join(
        f"### revmend: {headline(report, course)}",
        _AWAITING if course.awaits_model else _warning(report),
        _alert("NOTE", course.notices),
        _mistakes(report, medium),
        inline(medium.clip(report.overview, _OVERVIEW_LIMIT)),
        fitting(items, medium.room / 6, _and_more, "\n"),
    )


def headline(report: Report, course: Course) -> str:
    """Our own words, with no markup."""
    severities = Counter(finding.severity for finding in report.findings)
    tally = ", ".join(f"{severities[name]} {name}" for name in SEVERITIES if severities[name])
    found = f"{counted(len(report.findings), 'finding')} ({tally})"
    if course.awaits_model:
        return f"{found} so far" if report.findings else "the model is still reading"
    if report.status == "partial":
        return f"partial review, {found} so far" if report.findings else "partial review"
    if report.findings:
        return found
    if not any(file.status == "reviewed" for file in report.files):
        return "no file was reviewed"
    nothing = "no open findings" if course.addressed or course.dismissed else "no findings"
    return nothing if report.model else f"{nothing} from static analysis"


def _alert(kind: str, lines: Sequence[str]) -> str:
    return f"> [!{kind}]\n> " + "\n>\n> ".join(lines) if lines else ""


def _mistakes(report: Report, medium: Medium) -> str:
    """A mistake in the config would go unseen among the folded notes."""
    mistakes = [note for note in report.notes if note.startswith(_CONFIG_NOTE)]
    lines = [inline(medium.clip(note, _REASON_LIMIT)) for note in mistakes[:_SHOWN_MISTAKES]]
    if len(mistakes) > len(lines):
        lines.append(f"The notes hold {len(mistakes) - len(lines)} more.")
    return _alert("IMPORTANT", lines)


def _warning(report: Report) -> str:
    if report.status != "partial":
        return ""
    failed = [file for file in report.files if file.status == "failed"]
    warning = "> [!WARNING]\n> This review did not finish, so it may have missed problems."
    if not failed:
        return f"{warning} The notes say why."
    reason = inline(shorten(failed[0].reason or "no reason is known", _REASON_LIMIT))
    return f"{warning} It failed on {counted(len(failed), 'file')}: {reason}"


def _list_item(finding: Finding, medium: Medium, comment_urls: Mapping[str, str]) -> str:
    url = comment_urls.get(finding.fingerprint)
    return f"- {finding_line(finding, medium)}" + (f" · [comment]({url})" if url else "")


def _closing(report: Report, medium: Medium, awaits_model: bool = False) -> str:
    if awaits_model:
        return f"<sub>Reviewing {code((report.head or '')[:7])}</sub>"
    notes = [f"- {inline(medium.clip(note, _REASON_LIMIT))}" for note in report.notes]
    return join(
        _not_reviewed(report, medium),
        folded(counted(len(notes), "note"), fitting(notes, medium.room / 10, _and_more, "\n")),
        f"<sub>{' · '.join(_provenance(report))}</sub>",
    )


def _not_reviewed(report: Report, medium: Medium) -> str:
    items, tally = [], []
    for status in ("failed", "skipped"):
        files = [file for file in report.files if file.status == status]
        if files:
            tally.append(f"{counted(len(files), 'file')} {status}")
        for file in files:
            reason = f": {inline(medium.clip(file.reason, _REASON_LIMIT))}" if file.reason else ""
            items.append(f"- {code(file.path)} {status}{reason}")
    listed = fitting(items, medium.room / 6, _and_more, "\n")
    return folded(f"Not reviewed: {', '.join(tally)}", listed)


def _provenance(report: Report) -> list[str]:
    reviewed = sum(file.status == "reviewed" for file in report.files)
    commit = f" at {code(report.head[:7])}" if report.head else ""
    facts = [f"Reviewed {reviewed:,} of {counted(len(report.files), 'file')}{commit}"]
    if report.model is None:
        facts.append("no model took part")
    else:
        usage = report.usage
        facts.append(f"model {code(shorten(report.model, _REASON_LIMIT))}")
        facts.append(f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out")
    return [*facts, f"revmend {inline(report.version)}"]


def _and_more(number: int) -> str:
    return f"And {number:,} more."

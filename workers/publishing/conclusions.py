"""What a check run says. GitHub lets `success`, `neutral` and `skipped` pass, and nothing else."""

from analyzers.gate import Gate
from analyzers.render.counts import counted
from analyzers.render.escaping import inline
from analyzers.render.markdown import headline
from analyzers.render.markdown_finding import finding_line
from analyzers.render.markdown_layout import fitting, join
from analyzers.report import Report
from workers.github.checks import CheckState
from workers.github.client import PullRequest
from workers.publishing.standing import Standing

_SEE_THE_SUMMARY = "revmend's comment on the pull request has the details."
_ASK = "Comment `/revmend review`, or re-run this check, to have it reviewed."

QUEUED = CheckState("queued", "Queued", "The review has not started yet.")
RUNNING = CheckState("in_progress", "Reviewing", "The review is running.")
CANCELLED = CheckState(
    "cancelled",
    "Superseded",
    "The pull request was pushed to, given another base or closed before the review ended.",
)
MERGE_GROUP = CheckState(
    "skipped", "Skipped", "Pull requests are checked before they enter the merge queue."
)


def skipped(reason: str, *, holds_the_merge: bool) -> CheckState:
    summary = f"This commit was not reviewed. {inline(reason)} {_ASK}"
    if holds_the_merge:
        return CheckState("action_required", "Not reviewed, which the gate requires", summary)
    return CheckState("skipped", "Skipped", summary)


def blocked_elsewhere(number: int) -> CheckState:
    summary = (
        f"Pull request {number} has the same head, and has not passed its gate. A check belongs to"
        " a commit, so this one cannot pass. Re-run it once that pull request passes or is closed."
    )
    return CheckState("failure", f"Blocked in pull request {number}", summary)


def failed(*, may_be_gated: bool) -> CheckState:
    summary = f"This commit was not reviewed. {_SEE_THE_SUMMARY} Re-run this check to try again."
    return CheckState("failure" if may_be_gated else "neutral", "The review failed", summary)


def result(standing: Standing, pull: PullRequest) -> CheckState:
    report, gate = standing.open_report, standing.gate
    words = headline(report, standing.course(pull))
    title = words[0].upper() + words[1:]
    if gate is None:
        is_clean = report.status == "complete" and not any(each.gates for each in report.findings)
        return CheckState("success" if is_clean else "neutral", title, _SEE_THE_SUMMARY)
    whose = "any" if gate.fail_on_model else "a static"
    rule = f"The gate fails on {whose} finding of severity {gate.fail_on} or above."
    if blocking := standing.blocking:
        medium = standing.medium(pull)
        items = [f"- {finding_line(finding, medium)}" for finding in blocking]
        listed = fitting(items, medium.room, lambda left: f"And {left:,} more.", "\n")
        title = f"Blocked by {counted(len(blocking), 'finding')}"
        return CheckState("failure", title, join(rule, listed, _SEE_THE_SUMMARY))
    if gap := _gap(report, gate):
        return CheckState("failure", f"{gap} did not finish", join(rule, _SEE_THE_SUMMARY))
    is_complete = report.status == "complete"
    return CheckState("success" if is_complete else "neutral", title, join(rule, _SEE_THE_SUMMARY))


def _gap(report: Report, gate: Gate) -> str | None:
    """The unfinished work that fails the gate."""
    if any(file.status == "failed" and file.failed_in != "model" for file in report.files):
        return "The static analysis"
    return "The model's review" if gate.fail_on_outage and report.status == "partial" else None

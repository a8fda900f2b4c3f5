"""`review --post`: reviews a pull request in this process, and posts on it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from analyzers.gate import Gate
from analyzers.pipeline import review
from analyzers.render.formats import Format
from analyzers.report import Report, Severity
from analyzers.request import Choices, ReviewRequest
from retrieval.errors import BadInput, Unavailable
from service.cli.exits import EXIT_BAD_INPUT, EXIT_FINDING
from service.cli.inputs import read_imported
from service.cli.output import exit_code, print_report
from service.cli.review import opened
from service.cli.selection import Selection
from service.cli.starting import log_warnings
from service.cli.telling import complain, tell
from service.cli.workflow import leave_results
from service.settings import Settings
from workers.github.client import PullRequest
from workers.github.errors import Outdated, Refused
from workers.jobs.pull_alone import carry_on, post
from workers.publishing.page import Page

_NO_PERMISSION = (
    "Posting needs write access to pull requests: in a workflow, `permissions: pull-requests:"
    " write`. For a fork or Dependabot, `pull_request` gives only a read-only token, so run on"
    " `pull_request_target`. See docs/ci.md."
)


def review_and_post(
    selection: Selection,
    options: Choices,
    settings: Settings,
    sarif: Sequence[Path],
    fail_on: Severity | None,
    format: Format,
) -> int:
    """Gives the exit code. The report is printed whatever becomes of the posting."""
    if not selection.is_pull_request:
        raise BadInput("--post needs a pull request. Give its URL, or leave --post out.")
    if not settings.github_settings().token:
        raise BadInput("--post needs a token that may write to pull requests. Set GITHUB_TOKEN.")
    log_warnings(settings)
    imported = read_imported(sarif)
    gate = Gate(fail_on=fail_on, fail_on_model=True) if fail_on else None
    with opened(selection, options, settings) as (request, ports, pull):
        assert pull is not None
        request = replace(request, imported=imported)
        report, failure = _try_to_post(review(request, ports), request, pull, gate)
    print_report(report, format)
    problem = _explained(failure) if failure else None
    leave_results(report, pull.repository_url, problem)
    code = exit_code(report, fail_on)
    if problem is None:
        tell(f"The review is on {pull.url}")
    elif isinstance(failure, Outdated) or _lacks_permission(failure):
        complain("warning", problem)
    else:
        complain("error", problem)
        return code if code == EXIT_FINDING else EXIT_BAD_INPUT
    return code


def _try_to_post(
    report: Report, request: ReviewRequest, pull: PullRequest, gate: Gate | None
) -> tuple[Report, BadInput | Unavailable | None]:
    """Gives the report as the page shows it, or is to show it."""
    try:
        # Nobody grants turns here. A workflow's `concurrency` keeps two runs apart.
        page = Page(pull, guard=lambda: None)
        standing = carry_on(report, request, page, gate)
        report = standing.report
        post(standing, page)
    except (BadInput, Unavailable) as failure:
        return report, failure
    return report, None


def _lacks_permission(failure: Exception | None) -> bool:
    """GitHub answers 404 to a personal token that lacks the scope."""
    return isinstance(failure, Refused) and failure.status in (403, 404)


def _explained(failure: Exception) -> str:
    remedy = f" {_NO_PERMISSION}" if _lacks_permission(failure) else ""
    return f"The review was not posted. {failure}{remedy}"

"""Checks that a whole review finds a planted defect, of a kind that only the model can see."""

import tempfile
from functools import partial
from importlib.resources import files
from pathlib import Path

from analyzers.llm.client import ModelClient
from analyzers.llm.settings import ModelSettings
from analyzers.pipeline import review
from analyzers.ports import Ports
from analyzers.preparation import prepare
from analyzers.report import Finding, Report
from analyzers.request import Choices
from retrieval.change.from_diff import change_from_diff
from retrieval.index.store import IndexStore
from service.diagnosis.model import FIRST_PAUSE_SECONDS, spent
from service.diagnosis.result import Diagnosis, failure
from service.diagnosis.running import Check

_SUBJECT = "Planted defect"
_DEFECT = "a discount that is added to a price"
_LINES = range(14, 18)
"""The faulty function in planted.diff."""
_WIDEST_FINDING = 10


def planted_defect_check(settings: ModelSettings) -> Check:
    return Check(
        _SUBJECT,
        partial(_look_for_it, settings),
        seconds=2 * settings.timeout,
        late_remedy="Use a faster model or machine, or raise REVMEND_MODEL_TIMEOUT.",
    )


def _look_for_it(settings: ModelSettings) -> Diagnosis:
    report = _review(settings)
    cost = spent(report.usage)
    if found := next(filter(_is_the_defect, report.findings), None):
        detail = f'A review found {_DEFECT}: "{found.title}". {cost}'
        return Diagnosis(_SUBJECT, "ok", detail)
    if report.status == "partial":
        return failure(_SUBJECT, f"The review did not finish. {cost} {report.files[0].reason}")
    return Diagnosis(
        _SUBJECT,
        "failed",
        f"A review of one short file missed {_DEFECT}. {cost}",
        "Set REVMEND_MODEL to a stronger model: see docs/models.md.",
    )


def _review(settings: ModelSettings) -> Report:
    change = change_from_diff(files("service.diagnosis").joinpath("planted.diff").read_bytes())
    with (
        tempfile.TemporaryDirectory(prefix="revmend-") as folder,
        IndexStore(Path(folder)) as store,
        ModelClient(settings, first_pause=FIRST_PAUSE_SECONDS) as model,
    ):
        return review(prepare(change, Choices(fix=False)), Ports(store=store, model=model))


def _is_the_defect(finding: Finding) -> bool:
    """A remark on the whole file, or on its style, may cover the lines by chance."""
    lines = range(finding.start_line, finding.end_line + 1)
    return (
        finding.source == "model"
        and finding.category in ("defect", "security")
        and len(lines) <= _WIDEST_FINDING
        and not set(lines).isdisjoint(_LINES)
    )

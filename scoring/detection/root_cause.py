"""Has a model judge whether findings name the root cause that a real fix removed."""

from collections.abc import Sequence
from pathlib import Path

from analyzers.llm.errors import ModelError
from analyzers.ports import Ports
from analyzers.report import Finding
from analyzers.review import listing
from analyzers.review.extraction import Unreadable, json_values
from analyzers.review.templates import PromptTemplates
from retrieval.change.change import Change
from retrieval.errors import Unavailable

_TEMPLATES = PromptTemplates(Path(__file__).with_name("prompts"))
_KEYS = ("on_undoing", "on_fix")


def names_root_cause(
    cwe: str, fix: Change, on_undoing: Sequence[Finding], on_fix: Sequence[Finding], ports: Ports
) -> tuple[bool, bool]:
    """For the findings on the undoing, and for those on the fix. Raises `Unavailable`."""
    if ports.model is None or not (on_undoing or on_fix):
        return False, False
    prompt = _TEMPLATES.prompt(
        "judge",
        cwe=cwe,
        diffs={file.path: listing.diff_lines(file.hunks) for file in fix.files},
        on_undoing=_listed(on_undoing),
        on_fix=_listed(on_fix),
    )
    try:
        reply = ports.model.complete(prompt)
        values = json_values(reply.answer, _KEYS.__contains__)
    except (ModelError, Unreadable) as error:
        raise Unavailable(f"The judge failed: {error}") from None
    answer = values[-1] if values and isinstance(values[-1], dict) else {}
    undoing, fixing = (answer.get(key) for key in _KEYS)
    if not (isinstance(undoing, bool) and isinstance(fixing, bool)):
        raise Unavailable("The judge's reply holds no verdict.")
    return undoing and bool(on_undoing), fixing and bool(on_fix)


def _listed(findings: Sequence[Finding]) -> list[str]:
    return [f"- {each.path}: {each.title}. {each.explanation}" for each in findings] or ["(none)"]

"""`revmend doctor`: prints what each check of the set-up found."""

import json
import os
from typing import TYPE_CHECKING

import typer

from analyzers.version import VERSION
from service.cli.exits import EXIT_FINDING
from service.cli.flags import PlainFormatOption

if TYPE_CHECKING:
    from service.diagnosis.result import Diagnosis

_LABELS = {
    "ok": "ok",
    "warning": "warning",
    "failed": "FAILED",
    "not_configured": "not set",
    "skipped": "skipped",
}


def doctor(format: PlainFormatOption = "text") -> None:
    """Check the set-up, and give each failure's remedy.

    It changes nothing. A model, if one is set, is sent about 30,000 tokens.

    Exit codes: 0 no check failed; 1 a check failed.
    """
    from service.cli.output import write
    from service.diagnosis.checkup import diagnose_everything

    found = []
    for diagnosis in diagnose_everything():
        found.append(diagnosis)
        if format == "text":
            write(_as_text(diagnosis))
    write(_summary(found) if format == "text" else _as_json(found))
    code = EXIT_FINDING if _failed(found) else 0
    if any(each.is_overdue for each in found):
        # An orderly exit would wait for the threads of a review that was given up.
        os._exit(code)
    raise typer.Exit(code)


def _failed(found: list["Diagnosis"]) -> list[str]:
    return list(dict.fromkeys(each.subject for each in found if each.state == "failed"))


def _as_text(diagnosis: "Diagnosis") -> str:
    from analyzers.render.text import harmless

    lines = [f"{_LABELS[diagnosis.state]:<9}{diagnosis.subject}: {diagnosis.detail}"]
    if diagnosis.remedy:
        lines.append(f"{'':<9}Remedy: {diagnosis.remedy} {diagnosis.link or ''}".rstrip())
    return "".join(f"{harmless(line)}\n" for line in lines)


def _summary(found: list["Diagnosis"]) -> str:
    failed = _failed(found)
    return f"\nFailed: {', '.join(failed)}.\n" if failed else "\nNo check failed.\n"


def _as_json(found: list["Diagnosis"]) -> str:
    checks = [
        {
            "name": each.subject,
            "status": each.state,
            "detail": each.detail,
            "remedy": each.remedy or None,
            "link": each.link,
        }
        for each in found
    ]
    document = {"schema": 1, "version": VERSION, "ok": not _failed(found), "checks": checks}
    return json.dumps(document, indent=2) + "\n"

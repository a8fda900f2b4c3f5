"""`revmend export`: the stored findings as JSONL, one record at a time."""

import json
from collections.abc import Sequence
from datetime import UTC, date, datetime, time

from analyzers.render.counts import counted
from retrieval.errors import BadInput
from scoring.export.examples import examples_of
from scoring.export.layouts import LAYOUTS
from service.cli.naming import stored_name
from service.cli.output import write
from service.cli.starting import open_existing_database
from service.cli.telling import tell
from service.settings import Settings
from storage.history import Selection, count_expired, judged_findings


def print_export(
    layout: str,
    repositories: Sequence[str],
    since: str | None,
    until: str | None,
    settings: Settings,
) -> None:
    selection = Selection(
        repositories=tuple(stored_name(name, settings.github_settings()) for name in repositories),
        since=None if since is None else _moment("--since", since, time.min),
        until=None if until is None else _moment("--until", until, time.max),
    )
    if selection.since and selection.until and selection.since > selection.until:
        raise BadInput("--since is later than --until. Swap them.")
    findings = records = 0
    with open_existing_database(settings) as database:
        for judged in judged_findings(database, selection):
            findings += 1
            for example in examples_of(judged):
                for record in LAYOUTS[layout](example):
                    if not write(json.dumps(record) + "\n"):
                        return
                    records += 1
        tell(f"{counted(records, 'record')} from {counted(findings, 'finding')} in {database}.")
        if expired := count_expired(database, selection):
            tell(
                f"Left out {counted(expired, 'review')} whose content has expired. To keep more,"
                " raise REVMEND_RETENTION_DAYS."
            )


def _moment(flag: str, text: str, time_of_day: time) -> datetime:
    try:
        return datetime.combine(date.fromisoformat(text), time_of_day, UTC)
    except ValueError:
        pass
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise BadInput(
            f"{flag} {text!r} is not a date. Write 2025-01-31, or 2025-01-31T09:00+01:00."
        ) from None

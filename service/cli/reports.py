"""Finds the report that `--review` names: in a file, on standard input, or in the database."""

import os
import sys
from pathlib import Path
from typing import Any

import msgspec

from analyzers.render.json import report_from_json
from analyzers.report import Report
from retrieval.change.decoding import decode
from retrieval.errors import BadInput
from service.cli.inputs import read_input
from service.cli.starting import open_database
from service.settings import Settings

_REMEDY = "Give --review the output of `review --format json`, or of GET /reviews/{id}."


def load_report(name: str, settings: Settings) -> Report:
    if name == "-":
        return _parsed(sys.stdin.buffer.read(), "Standard input")
    if os.path.lexists(name) or "/" in name or "." in name:
        return _parsed(read_input(Path(name), _REMEDY), name)
    from storage.retention.remains import expiry_notice
    from storage.reviews import get_review

    with open_database(settings) as database:
        review = get_review(database, name)
        if review is None:
            raise BadInput(
                f"{name!r} is neither a file nor a review in {database}. Check the id, and give "
                "this command the service's REVMEND_DATABASE_URL or REVMEND_DATA_DIR."
            )
    if notice := expiry_notice(review):
        raise BadInput(notice)
    return _of_review({"status": review.status, "report": review.report}, name)


def _parsed(content: bytes, name: str) -> Report:
    try:
        data = msgspec.json.decode(decode(content).text, type=dict[str, Any])
        return _of_review(data, name) if "report" in data else report_from_json(data)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"{name} is not a report: {error}. {_REMEDY}") from None


def _of_review(review: dict[str, Any], name: str) -> Report:
    status = review.get("status")
    if status in ("queued", "running"):
        raise BadInput(f"The review {name} is still {status}. Wait for it to finish.")
    if review.get("expired_at"):
        raise BadInput(f"The content of the review {name} has expired. Review again.")
    if review["report"] is None:
        raise BadInput(f"The review {name} has no report, since it is {status}. Review again.")
    return report_from_json(review["report"])

"""A report as JSON, and back."""

import json
from typing import Any

import msgspec

from analyzers.report import Report


def report_to_json(report: Report) -> dict[str, Any]:
    data: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(report))
    return data


def report_from_json(data: dict[str, Any]) -> Report:
    return msgspec.convert(data, Report)


def render_json(report: Report) -> str:
    # ASCII only, so that no control character in the code can reach a terminal.
    return json.dumps(report_to_json(report), indent=2) + "\n"

"""A baseline: the findings that a team already knows of, so that a scan shows only new ones."""

import json
from collections.abc import Iterable

import msgspec

from analyzers.report import Finding
from retrieval.change.decoding import decode
from retrieval.errors import BadInput

_SCHEMA = 1


class _Known(msgspec.Struct):
    fingerprint: str


class _Baseline(msgspec.Struct):
    schema: int
    findings: list[_Known]


def render_baseline(findings: Iterable[Finding]) -> str:
    """Without lines or code: it changes only when the findings do, and holds no secret."""
    ordered = sorted((each.path, each.rule, each.fingerprint) for each in findings)
    known = [{"path": path, "rule": rule, "fingerprint": key} for path, rule, key in ordered]
    return json.dumps({"schema": _SCHEMA, "findings": known}, indent=2) + "\n"


def read_baseline(content: bytes, name: str) -> frozenset[str]:
    """The fingerprints. A report in JSON will do as well."""
    try:
        baseline = msgspec.json.decode(decode(content).text, type=_Baseline, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(
            f"{name} is not a baseline: {error}. Write one with --write-baseline."
        ) from None
    if baseline.schema > _SCHEMA:
        raise BadInput(f"{name} was written by a later release. Upgrade revmend, or write it anew.")
    return frozenset(known.fingerprint.strip().lower() for known in baseline.findings)

"""Reads SARIF logs. Nothing that a log names is opened or fetched."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

import msgspec

from analyzers.imported import Imported
from analyzers.render.counts import counted
from analyzers.render.escaping import shorten
from analyzers.report import MODEL_SOURCE, Category, Evidence, Finding, Severity, Suppression
from analyzers.sarif.schema import ArtifactLocation, Location, Log, Message, Result, Rule, Run
from retrieval.change.decoding import decode
from retrieval.errors import BadInput

_LEVELS: dict[str, Severity] = {"error": "high", "warning": "medium"}
_SCORES: tuple[tuple[float, Severity], ...] = ((9, "critical"), (7, "high"), (4, "medium"))
_PRECISIONS = {"very-high": 0.9, "high": 0.8, "medium": 0.6, "low": 0.3}
_CONFIDENCE = 0.6
_NO_PROBLEM = ("pass", "notapplicable", "informational")
_LONGEST_TITLE = 120
_LONGEST_TEXT = 2000
_MOST_STEPS = 30
_MOST_BASES = 8


def read_sarif(logs: Mapping[str, bytes]) -> Imported:
    """`logs` has the content of each by its name. Raises `BadInput`."""
    findings: list[Finding] = []
    notes = []
    for name, content in logs.items():
        for run in _decoded(name, content).runs:
            reader = _RunReader(run)
            read = [reader.finding(each) for each in run.results or () if _is_a_problem(each)]
            findings += filter(None, read)
            if unplaced := read.count(None):
                notes.append(f"{name}: left out {counted(unplaced, 'result')} with no file.")
            if any(each.execution_successful is False for each in run.invocations or ()):
                notes.append(f"{name}: {reader.tool} did not finish, so results may be missing.")
    return Imported(tuple(findings), tuple(notes))


def _decoded(name: str, content: bytes) -> Log:
    try:
        return msgspec.json.decode(decode(content).text, type=Log, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(
            f"{name} is not SARIF 2.1.0: {error}. Give --sarif the file that the tool wrote."
        ) from None


def _is_a_problem(result: Result) -> bool:
    return (result.kind or "").lower() not in _NO_PROBLEM and result.baseline_state != "absent"


class _RunReader:
    def __init__(self, run: Run) -> None:
        self._run = run
        name = re.sub(r"[^a-z0-9]+", "-", (run.tool.driver.name or "").lower()).strip("-")[:40]
        self.tool = name if name and name != MODEL_SOURCE else "sarif"
        components = [*(run.tool.extensions or ()), run.tool.driver]
        self._rules = {rule.id: rule for each in components for rule in each.rules or ()}

    def finding(self, result: Result) -> Finding | None:
        rule = self._rule(result)
        place = next(filter(None, map(self._place, result.locations or ())), None)
        if place is None:
            return None
        properties = {**(rule.properties or {}), **(result.properties or {})}
        tags = f"{(rule.properties or {}).get('tags')} {properties.get('tags')}".lower()
        cwe = _cwe(result, rule, f"{tags} cwe-{properties.get('cwe')} {properties.get('cwe')}")
        is_security = cwe or "security" in tags or "security-severity" in properties
        severity = _severity(result, rule, properties)
        otherwise: Category = "maintainability" if severity == "low" else "defect"
        text = _text(result.message, rule) or _text(rule.short_description, rule) or f"{rule.id}"
        return Finding(
            fingerprint="",
            path=place.path,
            start_line=place.start_line,
            end_line=place.end_line,
            category="security" if is_security else otherwise,
            severity=severity,
            confidence=_PRECISIONS.get(str(properties.get("precision")).lower(), _CONFIDENCE),
            cwe=cwe,
            rule=f"{self.tool}/{'-'.join((rule.id or 'result').split())[:200]}",
            source=self.tool,
            title=shorten(re.split(r"\n|(?<=\.) ", text)[0], _LONGEST_TITLE),
            explanation=shorten(text, _LONGEST_TEXT),
            evidence=self._steps(result),
            suppression=_suppression(result),
        )

    def _rule(self, result: Result) -> Rule:
        named = result.rule_id or (result.rule.id if result.rule else None)
        if named:
            return self._rules.get(named) or Rule(id=named)
        index = result.rule.index if result.rule else result.rule_index
        rules = self._run.tool.driver.rules or []
        return rules[index] if index is not None and 0 <= index < len(rules) else Rule()

    def _steps(self, result: Result) -> tuple[Evidence, ...]:
        threads = (thread for flow in result.code_flows or () for thread in flow.thread_flows or ())
        steps = next((thread.locations for thread in threads if thread.locations), [])
        places = [self._place(step.location) for step in steps if step.location]
        found = tuple(dict.fromkeys(filter(None, places)))
        return found if len(found) <= _MOST_STEPS else (*found[: _MOST_STEPS - 1], found[-1])

    def _place(self, location: Location) -> Evidence | None:
        physical = location.physical_location
        path = physical and physical.artifact_location and self._path(physical.artifact_location)
        if not physical or not path:
            return None
        start_line = max(1, (physical.region and physical.region.start_line) or 1)
        end_line = max(start_line, (physical.region and physical.region.end_line) or 1)
        note = shorten(_text(location.message, Rule()), _LONGEST_TITLE) or "It passes through here."
        return Evidence(path=path, start_line=start_line, end_line=end_line, note=note)

    def _path(self, location: ArtifactLocation) -> str | None:
        """With forward slashes. It starts with one if it is absolute, on any system."""
        artifacts = self._run.artifacts or []
        if not location.uri and location.index is not None and 0 <= location.index < len(artifacts):
            location = artifacts[location.index].location or location
        uri = (location.uri or "").strip()
        if not uri:
            return None
        bases = self._run.original_uri_base_ids or {}
        for _ in range(_MOST_BASES):
            location = bases.get(location.uri_base_id or "", ArtifactLocation())
            if location.uri and not re.match(r"/|\w+:", uri):
                uri = f"{location.uri.rstrip('/')}/{uri}"
        path = unquote(uri, errors="surrogateescape").replace("\\", "/")
        return posixpath.normpath(re.sub(r"^(?:file:/*)?(?:[A-Za-z]:/|(?<=/))", "/", path))


def _text(message: Message | None, rule: Rule) -> str:
    if message is None:
        return ""
    template = (rule.message_strings or {}).get(message.id or "", message)
    text = message.text or template.text or message.markdown or ""
    values = {str(position): value for position, value in enumerate(message.arguments or ())}
    if values:
        text = re.sub(r"\{(\d+)\}", lambda field: values.get(field[1], field[0]), text)
    # A link whose target is a number points into the log.
    return re.sub(r"\[([^\[\]]*)\]\(\d+\)", r"\1", text).strip()


def _cwe(result: Result, rule: Rule, labels: str) -> int | None:
    targets = [*(result.taxa or ()), *(each.target for each in rule.relationships or ())]
    for target in filter(None, targets):
        is_cwe = "cwe" in str(target.tool_component).lower()
        labels += f" cwe-{target.id}" if is_cwe and (target.id or "").isdigit() else f" {target.id}"
    found = re.search(r"(?i)\bcwe[-_: ]?0*([1-9]\d{0,4})\b", labels)
    return int(found[1]) if found else None


def _severity(result: Result, rule: Rule, properties: Mapping[str, Any]) -> Severity:
    score = str(properties.get("security-severity")).strip()
    if re.fullmatch(r"\d+(\.\d+)?", score) and float(score) > 0:
        return next((severity for least, severity in _SCORES if float(score) >= least), "low")
    default = rule.default_configuration.level if rule.default_configuration else None
    return _LEVELS.get((result.level or default or "warning").strip().lower(), "low")


def _suppression(result: Result) -> Suppression | None:
    """One that is rejected or under review does not count."""
    marks = result.suppressions or []
    if not marks or any((mark.status or "accepted").lower() != "accepted" for mark in marks):
        return None
    reason = marks[0].justification or "The tool marks it as suppressed."
    return Suppression(reason=shorten(reason, _LONGEST_TITLE), accepted=True)

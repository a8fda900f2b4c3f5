"""Replaces unsafe parser options, generators and TLS settings, and guards nested stores."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.javascript.language import JAVASCRIPT, semicolon
from analyzers.repair.templates.javascript.modules import use_module
from analyzers.repair.templates.layout import lines_before
from analyzers.repair.templates.settings import (
    NO_ENTITIES,
    SECURE_RANDOM,
    VERIFY_TLS,
    require_verifiable,
)
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_SAFE_TLS = {
    "rejectUnauthorized": "true",
    "strictSSL": "true",
    "tlsAllowInvalidCertificates": "false",
}
_SAFE_XML = {"noent": "false", "dtdload": "false"}
_ROUNDED_DRAW = re.compile(
    r"Math\.floor\(\s*(?:(?P<least>\d+) \+ )?Math\.random\(\) \* (?P<count>\S+?)\s*\)"
)
_WHOLE_NUMBER = re.compile(r"[1-9][\d_]{0,13}|[\w.]+\.length")
_PROTOTYPE_KEYS = ("__proto__", "constructor", "prototype")


def verify_tls(flow: Flow, index: Index) -> Candidate:
    tracer = Tracer(JAVASCRIPT, flow, index)
    require_verifiable(tracer.sink)
    if flow.sink_name.endswith("="):
        value = tracer.sink.find("assignment_expression")[0].items[-1]
        return Candidate((value.replace(JAVASCRIPT.string("1", (), value)),), VERIFY_TLS)
    return Candidate(_safe_options(tracer, _SAFE_TLS), VERIFY_TLS)


def forbid_entities(flow: Flow, index: Index) -> Candidate:
    return Candidate(_safe_options(Tracer(JAVASCRIPT, flow, index), _SAFE_XML), NO_ENTITIES)


def _safe_options(tracer: Tracer, safe: dict[str, str]) -> tuple[Replacement, ...]:
    objects = [each for given in tracer.sink_call().arguments for each in tracer.origins(given)]
    pairs = [pair for each in objects if each.type == "object" for pair in each.find("pair")]
    edits = tuple(
        pair.items[-1].replace(safe[key])
        for pair in pairs
        if (key := pair.text_of("key").strip("'\"")) in safe
        if pair.items[-1].type in ("true", "false")
    )
    if not edits:
        raise Declined("the setting's value is chosen elsewhere")
    return edits


def use_secure_random(flow: Flow, index: Index) -> Candidate:
    """Changes every draw of the function: a secret is often made of several."""
    sink = Tracer(JAVASCRIPT, flow, index).sink_call().code
    if re.search(rb"\b(window|document)\.|['\"](react|vue)['\"]", sink.syntax.content):
        raise Declined("this file may run in a browser, which lacks Node's generator")
    scope = JAVASCRIPT.function_of(sink)
    calls = (sink if scope == sink.root else scope).find("call_expression")
    draws = [each for each in calls if each.text == "Math.random()"]
    if not draws:
        raise Declined("only `Math.random` has a plain replacement")
    module, edits = use_module(sink, "crypto")
    return Candidate((*edits, *(_secure_draw(draw, module) for draw in draws)), SECURE_RANDOM)


def _secure_draw(draw: Code, module: str) -> Replacement:
    rounded = draw.inside("call_expression")
    found = _ROUNDED_DRAW.fullmatch(rounded.text) if rounded else None
    if rounded and found and _WHOLE_NUMBER.fullmatch(found["count"]):
        least, count = found["least"], found["count"]
        if not least:
            return rounded.replace(f"{module}.randomInt({count})")
        if count.isdigit():
            return rounded.replace(f"{module}.randomInt({least}, {int(least) + int(count)})")
    return draw.replace(f"({module}.randomBytes(6).readUIntBE(0, 6) / 2 ** 48)")


def skip_prototype_keys(flow: Flow, index: Index) -> Candidate:
    """For a merge that loops over its source's keys. A path of keys needs another check."""
    tracer = Tracer(JAVASCRIPT, flow, index)
    loop = tracer.sink.inside("for_in_statement")
    key, body = (loop.child("left"), loop.child("body")) if loop else (None, None)
    if not (loop and key and body and body.type == "statement_block" and _is_over_keys(loop)):
        raise Declined("the keys do not come from a plain loop over an object")
    name = key.find("identifier")[0].text
    tests = [f"{name} === {JAVASCRIPT.string(each, (), key)}" for each in _PROTOTYPE_KEYS]
    check = f"if ({' || '.join(tests)}) {{\n\tcontinue{semicolon(key)}\n}}"
    edit = lines_before(body.items[0], check)
    return Candidate((edit,), "Skip the keys that lead to an object's prototype")


def _is_over_keys(loop: Code) -> bool:
    lists_keys = loop.text_of("right").startswith(("Object.keys(", "Object.entries("))
    return (lists_keys or loop.text_of("operator") == "in") and ".split(" not in loop.text

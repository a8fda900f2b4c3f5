"""Replaces weak generators, and puts TLS checks back."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.java.source import imported, mentions, name_of, unused_imports
from analyzers.repair.templates.settings import SECURE_RANDOM, VERIFY_TLS, require_verifiable
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.typed import without_lines
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_CLOCK = re.compile(r"currentTimeMillis|nanoTime|getTime\(|now\(")
_VERIFIER_SETTERS = ("setHostnameVerifier", "setDefaultHostnameVerifier")
_ACCEPTS_ANY_HOST = re.compile(r"->\s*true\s*$|\)\s*(->\s*)?\{\s*return\s+true;\s*\}")
_CHECKS_NOTHING = re.compile(r"checkServerTrusted\s*\([^)]*\)[^{]*\{\s*(//.*\s*)*\}")
_TLS_CLASSES = (
    "TrustManager",
    "X509TrustManager",
    "X509Certificate",
    "CertificateException",
    "HostnameVerifier",
    "SSLSession",
)


def use_secure_random(flow: Flow, index: Index) -> Candidate:
    call = Code.at(*flow.sink, index)
    name = name_of(call)
    if name == "Random" and not call.find("class_body"):
        seeds = arguments(call)
        if (seeds and not _CLOCK.search(seeds[0].text)) or ".setSeed(" in call.root.text:
            raise Declined("the generator is seeded, so its sequence may be meant to repeat")
        code = "new SecureRandom()"
    elif flow.sink_name == "Math.random":
        code = "new SecureRandom().nextDouble()"
    elif name == "current" and name_of(call.parent) and len(arguments(call.parent)) < 2:
        code = "new SecureRandom()"
    else:
        raise Declined(f"`{call.text}` has no plain secure counterpart here")
    edits = [*imported(call, "java.security.SecureRandom"), call.replace(code)]
    edits += unused_imports(call, edits, "Random", "ThreadLocalRandom")
    return Candidate(tuple(edits), SECURE_RANDOM)


def verify_tls(flow: Flow, index: Index) -> Candidate:
    """Undoes both halves in the file: either alone lets anybody pose as the server."""
    call = Code.at(*flow.sink, index)
    require_verifiable(call)
    edits = []
    for each in call.root.find("method_invocation"):
        given = arguments(each)
        if name_of(each) in _VERIFIER_SETTERS and _ACCEPTS_ANY_HOST.search(_value(given[0]).text):
            if each.parent.type != "expression_statement":
                raise Declined("the verifier is set in the middle of an expression")
            edits += [without_lines(each.parent), *_without_variable(given[0])]
        elif name_of(each) == "init" and len(given) == 3 and _trusts_all(_value(given[1])):
            edits += [given[1].replace("null"), *_without_variable(given[1])]
    if not any(edit.start <= call.start and call.end <= edit.end for edit in edits):
        raise Declined("the place where the check is switched off was not found")
    edits += unused_imports(call, edits, *_TLS_CLASSES)
    return Candidate(tuple(edits), VERIFY_TLS)


def _trusts_all(managers: Code) -> bool:
    listed = _elements(managers)
    return len(listed) == 1 and bool(_CHECKS_NOTHING.search(_value(listed[0]).text))


def _elements(array: Code) -> list[Code]:
    lists = array.find("array_initializer")
    return lists[0].items if lists else []


def _declarator(given: Code) -> Code | None:
    named = [d for d in given.root.find("variable_declarator") if d.text_of("name") == given.text]
    return named[0] if len(named) == 1 else None


def _value(given: Code) -> Code:
    declarator = _declarator(given)
    return (declarator and declarator.child("value")) or given


def _without_variable(given: Code) -> list[Replacement]:
    """Removes the variables that only served this argument."""
    edits = []
    for name in [given, *_elements(_value(given))]:
        if declarator := _declarator(name):
            declaration = declarator.parent
            is_shared = (
                declaration.type == "field_declaration" and "private" not in declaration.text
            )
            if is_shared or len(mentions(name.root, name.text)) != 1:
                raise Declined(f"`{name.text}` may be used elsewhere too")
            edits.append(without_lines(declaration))
    return edits

"""Replaces unsafe loaders, parser options, generators and TLS settings with the safe ones."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.language import Call
from analyzers.repair.templates.layout import item_after
from analyzers.repair.templates.php.language import PHP
from analyzers.repair.templates.settings import (
    NO_ENTITIES,
    SECURE_RANDOM,
    VERIFY_TLS,
    require_unseeded,
    require_verifiable,
)
from analyzers.repair.templates.syntax import Code, Declined, Syntax
from analyzers.repair.templates.tracing import Tracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_SAFE_TLS = {
    "CURLOPT_SSL_VERIFYPEER": "true",
    "CURLOPT_SSL_VERIFYHOST": "2",
    "verify_peer": "true",
    "verify_peer_name": "true",
    "allow_self_signed": "false",
    "verify": "true",
}
_LOADS_ENTITIES = re.compile(r"\\?LIBXML_(NOENT|DTDLOAD|DTDATTR)")
_PASSES_ON = (
    "parenthesized_expression",
    "error_suppression_expression",
    "subscript_expression",
    "conditional_expression",
)
_DIGEST_BYTES = {"md5": 16, "sha1": 20}
_DRAWS = ("rand", "mt_rand", "uniqid", "lcg_value")
_VARIES = (*_DRAWS, "time", "microtime")


def _calls(code: Code) -> list[Call]:
    return [call for call in map(PHP.call, code.find(*PHP.calls)) if call]


def load_plain_data(flow: Flow, index: Index) -> Candidate:
    tracer = Tracer(PHP, flow, index)
    call = tracer.sink_call()
    if call.name != "unserialize" or len(call.arguments) != 1:
        raise Declined("the call cannot simply be told to make no objects")
    if _stores_objects(tracer) or _is_used_as_object(tracer, call.code, depth=0):
        raise Declined("the data may hold objects, whose classes would have to be listed")
    edit = item_after(call.arguments[0], "['allowed_classes' => false]")
    return Candidate((edit,), "Let unserialize make only plain data, and no objects")


def _stores_objects(tracer: Tracer) -> bool:
    for path in tracer.index.mentioning("serialize"):
        syntax = Syntax.of(path, tracer.index)
        for call in _calls(Code(syntax, syntax.root)):
            stored = call.arguments[:1] if call.name == "serialize" else ()
            for part in (each for value in stored for each in tracer.ingredients(value)):
                is_own = part.text == "$this" and part.parent.type not in PHP.members
                if is_own or part.type == "object_creation_expression" or "(object)" in part.text:
                    return True
    return False


def _is_used_as_object(tracer: Tracer, value: Code, depth: int) -> bool:
    """Follows the value, and its elements, into variables and out of functions."""
    inner, holder = value, value.parent
    while holder.type in _PASSES_ON:
        inner, holder = holder, holder.parent
    if inner.node.field == "object" or holder.text_of("operator") == "instanceof":
        return True
    if holder.type == "return_statement":
        function = PHP.function_of(holder)
        further = [call.code for call in tracer.calls_of(function)]
        if re.search("[A-Z]|self|static|object", function.text_of("return_type")):
            return True
    elif (
        holder.type in ("assignment_expression", "foreach_statement") and inner.node.field != "left"
    ):
        named = [
            each
            for part in holder.items
            if part != inner and part.node.field != "body"
            for each in part.find(PHP.variable)
        ]
        targets = [each for each in named if PHP.write_at(each) and not value.contains(each)]
        further = [
            use for each in targets for use in tracer.mentions(each) if use.start > each.start
        ]
    else:
        return False
    return depth < 4 and any(_is_used_as_object(tracer, each, depth + 1) for each in further)


def forbid_entities(flow: Flow, index: Index) -> Candidate:
    scope = PHP.function_of(Tracer(PHP, flow, index).sink)
    edits = [
        each.items[-1].replace("false")
        for each in scope.find("assignment_expression")
        if re.search(r"->(substituteEntities|resolveExternals)$", each.text_of("left"))
    ]
    for call in _calls(scope):
        for argument in (*call.arguments, *call.keywords.values()):
            flags = [flag.strip() for flag in argument.text.split("|")]
            kept = [flag for flag in flags if not _LOADS_ENTITIES.fullmatch(flag)]
            if kept != flags:
                edits.append(argument.replace(" | ".join(kept) or "LIBXML_NONET"))
    if not edits:
        raise Declined("the parser's options are chosen elsewhere")
    return Candidate(tuple(edits), NO_ENTITIES)


def verify_tls(flow: Flow, index: Index) -> Candidate:
    """Changes every setting of the function: the certificate and the name are checked apart."""
    sink = Tracer(PHP, flow, index).sink
    require_verifiable(sink)
    scope = PHP.function_of(sink)
    pairs = [call.arguments[1:] for call in _calls(scope) if call.name == "curl_setopt"]
    pairs += [tuple(each.items) for each in scope.find("array_element_initializer")]
    edits = tuple(
        pair[1].replace(_SAFE_TLS[key])
        for pair in pairs
        if len(pair) == 2 and (key := pair[0].text.strip("'\"\\")) in _SAFE_TLS
        if pair[1].type in ("boolean", "integer")
    )
    if not edits:
        raise Declined("the setting's value is chosen elsewhere")
    return Candidate(edits, VERIFY_TLS)


def use_secure_random(flow: Flow, index: Index) -> Candidate:
    call = Tracer(PHP, flow, index).sink_call()
    require_unseeded(call.code, rb"srand\(")
    return Candidate((_secure_draw(call),), SECURE_RANDOM)


def _secure_draw(call: Call) -> Replacement:
    for outer in filter(None, map(PHP.call, call.code.ancestors())):
        inner = _calls(outer.code)[1:]
        is_noise = all(each.name in _VARIES for each in inner) and len(outer.arguments) == 1
        if outer.name in _DIGEST_BYTES and is_noise:
            return outer.code.replace(f"bin2hex(random_bytes({_DIGEST_BYTES[outer.name]}))")
    if call.name in ("rand", "mt_rand") and len(call.arguments) == 2:
        return call.code.items[0].replace("random_int")
    if call.name in ("rand", "mt_rand") and not call.arguments:
        return call.code.replace("random_int(0, mt_getrandmax())")
    if call.name == "uniqid" and not call.arguments:
        return call.code.replace("substr(bin2hex(random_bytes(7)), 0, 13)")
    raise Declined(f"this `{call.name}` has no secure counterpart with the same kind of result")

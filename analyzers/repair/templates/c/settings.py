"""Mends one call: a format that is input, a weak generator, or an unsafe option."""

import re

from analyzers.repair.edits import Candidate
from analyzers.repair.templates.c.calls import (
    callee,
    calls_in,
    calls_on_flow,
    function_of,
    helper,
    include,
    name_of,
    parameters,
    sink_call,
)
from analyzers.repair.templates.c.declarations import assigned
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.settings import (
    NO_ENTITIES,
    SECURE_RANDOM,
    VERIFY_TLS,
    require_verifiable,
)
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_SECURE_RAND = """
/* As rand(), but from the system's cryptographic generator. */
static int secure_rand(void)
{
	unsigned int value;

	if (getentropy(&value, sizeof(value)) != 0) {
		abort();
	}
	return (int)(value & RAND_MAX);
}
"""
_CURL_CHECKS = {"PEER": "1L", "HOST": "2L"}
_EXPANDING = ("XML_PARSE_NOENT", "XML_PARSE_DTDLOAD")


def fix_format(flow: Flow, index: Index) -> Candidate:
    call = sink_call(flow, index)
    pattern = next(each for each in arguments(call) if each.node.span.contains(flow.argument))
    if callee(call).startswith("v"):
        pattern = _given_to_wrapper(pattern, flow, index)
    if pattern != pattern.parent.items[-1]:
        raise Declined("the call has values for its format, so the input is meant to be one")
    if "wprintf" in callee(call) or "%%" in function_of(pattern).text:
        raise Declined("the text is wide, or was written with doubled percent signs")
    return Candidate((pattern.prepend('"%s", '),), "Print the input as text, not as a format")


def _given_to_wrapper(pattern: Code, flow: Flow, index: Index) -> Code:
    wrapper = function_of(pattern)
    names = [name_of(each) for each in parameters(wrapper)]
    is_passed_on = pattern.text in names and not assigned(pattern)
    calls = calls_on_flow(wrapper, flow, index) if is_passed_on else []
    if not calls:
        raise Declined("the call that passes the input as a format was not found")
    return arguments(calls[0])[names.index(pattern.text)]


def use_secure_random(flow: Flow, index: Index) -> Candidate:
    call = sink_call(flow, index)
    if callee(call) not in ("rand", "random") or "windows.h" in call.root.text:
        raise Declined(f"no template replaces `{callee(call)}` on this platform")
    edits = [
        *include(call, "stdlib.h", "sys/random.h"),
        helper(call, "secure_rand", _SECURE_RAND),
        *(each.replace("secure_rand()") for each in calls_in(function_of(call), "rand", "random")),
    ]
    return Candidate(tuple(edits), SECURE_RANDOM)


def verify_tls(flow: Flow, index: Index) -> Candidate:
    call = sink_call(flow, index)
    if callee(call) != "curl_easy_setopt":
        raise Declined("verifying also needs trusted certificates and the host's name")
    require_verifiable(call)
    edits = []
    for each in calls_in(call.inside("compound_statement") or call, "curl_easy_setopt"):
        _, option, value = arguments(each)
        checked = re.fullmatch(r"CURLOPT_\w*SSL_VERIFY(PEER|HOST)", option.text)
        if checked and re.fullmatch(r"0L?|false|FALSE", value.text):
            edits.append(value.replace(_CURL_CHECKS[checked[1]]))
    return Candidate(tuple(edits), VERIFY_TLS)


def forbid_entities(flow: Flow, index: Index) -> Candidate:
    options = arguments(sink_call(flow, index))[-1]
    flags = [flag.strip() for flag in options.text.split("|")]
    if not all(re.fullmatch(r"XML_PARSE_\w+", flag) for flag in flags):
        raise Declined("the parser's options are not written in the call")
    kept = dict.fromkeys([*(flag for flag in flags if flag not in _EXPANDING), "XML_PARSE_NONET"])
    return Candidate((options.replace(" | ".join(kept)),), NO_ENTITIES)

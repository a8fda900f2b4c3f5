"""Replaces unsafe loaders, parser options, generators and TLS settings with the safe ones."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.layout import item_after, without_item
from analyzers.repair.templates.python.imports import imported_names, use_module, use_name
from analyzers.repair.templates.python.language import PYTHON
from analyzers.repair.templates.settings import (
    NO_ENTITIES,
    SECURE_RANDOM,
    VERIFY_TLS,
    require_unseeded,
    require_verifiable,
)
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_SECURE_DRAWS = {
    "choice": "choice",
    "getrandbits": "randbits",
    "randbytes": "token_bytes",
    "choices": "SystemRandom().choices",
    "sample": "SystemRandom().sample",
    "random": "SystemRandom().random",
    "randint": "SystemRandom().randint",
    "randrange": "SystemRandom().randrange",
}
_CUSTOM_TAGS = ("add_constructor", "add_multi_constructor", "YAMLObject")


def load_plain_data(flow: Flow, index: Index) -> Candidate:
    call = Tracer(PYTHON, flow, index).sink_call()
    if not flow.sink_name.startswith("yaml."):
        raise Declined("this format has no safe loader, and another would not read the stored data")
    if any(map(index.mentioning, _CUSTOM_TAGS)) or b"!!python/" in call.code.syntax.content:
        raise Declined("the documents may use tags that the safe loader does not know")
    loader = call.keywords.get("Loader") or next(iter(call.arguments[1:]), None)
    if loader and not re.fullmatch(r"(\w+\.)?C?(Unsafe)?Loader", loader.text):
        raise Declined("the loader is the program's own")
    safe = "safe_load_all" if flow.sink_name.endswith("_all") else "safe_load"
    name, edits = use_name(call.code, "yaml", safe)
    edits.append(call.code.items[0].replace(name))
    if loader:
        edits.append(without_item(loader.parent if "Loader" in call.keywords else loader))
    return Candidate(tuple(edits), "Read YAML with the safe loader, which builds only plain data")


def forbid_entities(flow: Flow, index: Index) -> Candidate:
    call = Tracer(PYTHON, flow, index).sink_call()
    if call.name == "setFeature":
        scope = PYTHON.function_of(call.code)
        calls = [each for each in map(PYTHON.call, scope.find("call")) if each]
        features = [each for each in calls if each.name == call.name and each.arguments[1:]]
        external = [each for each in features if "external" in each.arguments[0].text]
        return Candidate(
            tuple(each.arguments[1].replace("False") for each in external), NO_ENTITIES
        )
    if setting := call.keywords.get("resolve_entities"):
        edits = [setting.replace("False")]
        for name, safe in (("load_dtd", "False"), ("no_network", "True")):
            if name in call.keywords and "dtd_validation" not in call.keywords:
                edits.append(call.keywords[name].replace(safe))
        return Candidate(tuple(edits), NO_ENTITIES)
    if call.receiver is None or len(call.arguments) != 1 or call.keywords:
        raise Declined("the call has no plain place for a parser")
    parser = f"{call.receiver.text}.XMLParser(resolve_entities=False)"
    return Candidate((item_after(call.arguments[0], parser),), NO_ENTITIES)


def verify_tls(flow: Flow, index: Index) -> Candidate:
    tracer = Tracer(PYTHON, flow, index)
    sink = tracer.sink
    require_verifiable(sink)
    if assignments := sink.find("assignment"):
        return Candidate(tuple(_verifying(assignments[0])), VERIFY_TLS)
    call = tracer.sink_call()
    if setting := call.keywords.get("verify") or call.keywords.get("ssl"):
        if setting.text != "False":
            raise Declined(f"`{setting.text}` is set elsewhere")
        return Candidate((without_item(setting.parent),), VERIFY_TLS)
    if call.arguments or call.keywords:
        raise Declined("the context has settings of its own")
    name, edits = use_name(sink, "ssl", "create_default_context")
    return Candidate((*edits, call.code.items[0].replace(name)), VERIFY_TLS)


def _verifying(assignment: Code) -> list[Replacement]:
    """A context refuses to check names without certificates, so both settings change together."""
    owner, edits = assignment.text_of("left").rpartition(".")[0], []
    for each in PYTHON.function_of(assignment).find("assignment"):
        target, _, setting = each.text_of("left").rpartition(".")
        value = each.items[-1]
        if target == owner and setting in ("verify", "check_hostname") and value.text == "False":
            edits.append(value.replace("True"))
        elif target == owner and setting == "verify_mode":
            name, imports = use_name(each, "ssl", "CERT_REQUIRED")
            edits += [*imports, value.replace(name)]
    if not edits:
        raise Declined("the setting's value is chosen elsewhere")
    return edits


def use_secure_random(flow: Flow, index: Index) -> Candidate:
    """Changes every draw of the function: a secret is often made of several."""
    sink = Tracer(PYTHON, flow, index).sink_call().code
    require_unseeded(sink, rb"\bseed\(")
    names, scope = imported_names(sink), PYTHON.function_of(sink)
    module, edits = use_module(sink, "secrets")
    replaced = []
    for code in (sink if scope == sink.root else scope).find("call"):
        function = code.items[0]
        first, dot, rest = function.text.partition(".")
        owner, _, draw = (names.get(first, "") + dot + rest).partition(".")
        if owner == "random" and draw in _SECURE_DRAWS:
            edits.append(function.replace(f"{module}.{_SECURE_DRAWS[draw]}"))
            replaced.append(function)
    if not replaced:
        raise Declined("the generator is not the module's own")
    return Candidate((*edits, *_without_random(sink, replaced)), SECURE_RANDOM)


def _without_random(code: Code, replaced: list[Code]) -> list[Replacement]:
    """Removes `import random` once nothing uses it."""
    mentions = [each for each in code.root.find("identifier") if each.text == "random"]
    left = [each for each in mentions if not any(call.contains(each) for call in replaced)]
    statement = left[0].inside("import_statement") if len(left) == 1 else None
    if statement is None or statement.text != "import random" or statement.indent:
        return []
    end = code.syntax.content.find(b"\n", statement.end) + 1
    is_alone = end and not code.syntax.content[statement.end : end].strip()
    return [Replacement(code.syntax.path, statement.start, end, "")] if is_alone else []

"""Hardens XML parsers and YAML loaders."""

import re

from analyzers.repair.edits import Candidate
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.java.source import (
    CALLS,
    declaration_of,
    imported,
    mentions,
    method_of,
    name_of,
)
from analyzers.repair.templates.layout import lines_before, unused_name
from analyzers.repair.templates.settings import NO_ENTITIES
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.typed import own_statement
from analyzers.security.flow import Flow
from retrieval.index.index import Index

# A document may still have a DOCTYPE, and entities of its own, whose expansion the JDK limits.
_FEATURES = (
    'setFeature("http://xml.org/sax/features/external-general-entities", false)',
    'setFeature("http://xml.org/sax/features/external-parameter-entities", false)',
    'setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false)',
)
_PROPERTIES = (
    "setProperty(XMLInputFactory.SUPPORT_DTD, false)",
    "setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false)",
)
# Each of these calls throws all that its settings do, so they can stand right before it.
_SETTINGS_BEFORE = {
    "newDocumentBuilder": _FEATURES,
    "newSAXParser": _FEATURES,
    "createXMLStreamReader": _PROPERTIES,
    "createXMLEventReader": _PROPERTIES,
}
_NEEDS_OUTSIDE = re.compile(r"(?i)set(XIncludeAware|Validating)\(true|external.*,\s*true\)")


def forbid_entities(flow: Flow, index: Index) -> Candidate:
    source = Code.at(flow.steps[0].path, flow.steps[0].span, index)
    made = next((each for each in [source, *source.ancestors()] if each.type in CALLS), source)
    if _NEEDS_OUTSIDE.search(made.root.text):
        raise Declined("the parser is told to read other files, so documents may depend on them")
    edits = []
    for use in _uses_of(made):
        statement, factory = own_statement(use), use.items[0]
        if statement.type == "try_with_resources_statement":
            raise Declined("the parser is made in the head of a `try`")
        name, lines = factory.text, []
        if factory == made:
            name = unused_name(method_of(made), "factory", "parserFactory")
            lines = [f"{made.text_of('object')} {name} = {made.text};"]
            edits.append(made.replace(name))
        lines += [f"{name}.{setting};" for setting in _SETTINGS_BEFORE[name_of(use)]]
        edits.insert(0, lines_before(statement, "\n".join(lines)))
    return Candidate(tuple(edits), NO_ENTITIES)


def _uses_of(factory: Code) -> list[Code]:
    holder = factory.parent
    if name_of(holder) in _SETTINGS_BEFORE:
        return [holder]
    name = holder.text_of("left") or holder.text_of("name")
    declaration = declaration_of(holder.items[0]) if holder.child("left") else holder
    uses = [
        each.parent
        for each in mentions(factory.root, name)
        if name_of(each.parent) in _SETTINGS_BEFORE and declaration_of(each) == declaration
    ]
    if not uses:
        raise Declined("the place where the factory makes its parser was not found")
    return uses


def load_plain_data(flow: Flow, index: Index) -> Candidate:
    call = Code.at(*flow.sink, index)
    if not flow.sink_name.startswith("org.yaml.snakeyaml"):
        raise Declined("only its author knows which classes the data may hold")
    loader = call.items[0]
    declaration = declaration_of(loader)
    made = (declaration and declaration.child("value")) or loader
    wanted = call.parent.text_of("type") or call.parent.parent.text_of("type")
    is_plain = re.match(r"(java\.util\.)?(Map|List|Iterable|Object)\b", wanted)
    if name_of(made) != "Yaml" or arguments(made) or not is_plain or "loadAs" in call.root.text:
        raise Declined("the loader may be meant to make objects of the program's classes")
    edits = imported(
        call, "org.yaml.snakeyaml.LoaderOptions", "org.yaml.snakeyaml.constructor.SafeConstructor"
    )
    edits.append(made.items[-1].replace("(new SafeConstructor(new LoaderOptions()))"))
    return Candidate(tuple(edits), "Load only plain data from YAML")

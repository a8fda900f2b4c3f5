"""The methods that overrode an altered one in the base, and were left with its old form."""

import re
from collections.abc import Iterator

from analyzers.security.contracts.altered import Altered
from analyzers.security.contracts.languages import knowledge
from retrieval.index.index import Index
from retrieval.index.layout import nearest_first
from retrieval.index.targets import Target
from retrieval.parsing.facts import Definition

_MOST_FILES = 100


def overriders(altered: Altered, head: Index, base: Index) -> Iterator[tuple[Target, Target]]:
    """Each as the head has it, after its class."""
    old = altered.old
    paths = nearest_first(head.mentioning(old.definition.name, old.path), old.path)
    for path in paths[:_MOST_FILES]:
        before, after = base.facts(path), head.facts(path)
        if before is None or after is None:
            continue
        forms = {
            (each.qualified, each.parameters)
            for each in before.definitions
            if each.name == old.definition.name and old in base.overridden(Target(path, each))
        }
        for each in after.definitions if forms else ():
            if (each.qualified, each.parameters) in forms and each.parent is not None:
                yield Target(path, after.definitions[each.parent]), Target(path, each)


def is_left_behind(head: Index, altered: Altered, owner: Target, method: Target) -> bool:
    """For a class whose ancestors are all in sight."""
    if _claims_to_override(head, method) and not head.overridden(method):
        return True
    if owner.definition.kind != "class" or _says(head, owner, "abstract"):
        return False
    members = head.member(owner, method.definition.name)
    written = {_count(each.definition) for each in members if not _is_abstract(head, each)}
    return any(
        each.path == altered.file.path
        and each.definition in altered.namesakes
        and _count(each.definition) not in written
        for each in members
    )


def _count(definition: Definition) -> int:
    return len(definition.parameters)


def _claims_to_override(index: Index, method: Target) -> bool:
    return any(_says(index, method, word) for word in knowledge().override_marks)


def _is_abstract(index: Index, method: Target) -> bool:
    source, span = index.source(method.path), method.definition.span
    code = source.utf8[span.start : span.end] if source else b""
    has_no_body = code.endswith(b";") and b"=>" not in code
    words = re.findall(rb"\w+", code) if has_no_body else []
    return has_no_body and not any(mark.encode() in words for mark in knowledge().bodiless_marks)


def _says(index: Index, target: Target, word: str) -> bool:
    """Whether the word is among the modifiers and annotations before its name."""
    source, definition = index.source(target.path), target.definition
    lead = source.excerpt(definition.first_line, definition.signature_end_line) if source else ""
    code = re.sub(r"(?s)/\*.*?\*/|//[^\n]*", "", lead)
    named = re.search(rf"\b{re.escape(definition.name)}\b", code)
    modifiers = re.split("[;{}]", code[: named.start() if named else 0])[-1]
    return word in re.findall(r"@?\w+", modifiers)

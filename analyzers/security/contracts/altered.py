"""The definitions and exports of a changed file whose old form is no longer there."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analyzers.security.contracts.exports import withdrawn_from
from retrieval.change.change import FileChange
from retrieval.index.index import Index
from retrieval.index.targets import Target
from retrieval.parsing.facts import CALLABLE_KINDS, Definition, Parameter

_NO_CONTRACT = ("namespace", "extension", "field", "property")


class Altered(NamedTuple):
    file: FileChange
    old: Target
    namesakes: tuple[Definition, ...]
    """What the head's file defines under that name."""
    has_moved: bool
    """Its file has another name, and it is otherwise as it was."""


def altered_in(file: FileChange, head: Index, base: Index) -> Iterator[Altered]:
    yield from altered_definitions(file, head, base)
    if file.old_path == file.path and not file.deleted:
        for export in withdrawn_from(file, head, base):
            yield Altered(file, Target(file.path, export), (), has_moved=False)


def altered_definitions(file: FileChange, head: Index, base: Index) -> Iterator[Altered]:
    old_path = file.old_path
    before = base.facts(old_path) if old_path else None
    after = None if file.deleted else head.facts(file.path)
    if old_path is None or before is None or (after is None and not file.deleted):
        return
    now: dict[str, list[Definition]] = {}
    for definition in after.definitions if after else ():
        now.setdefault(definition.qualified, []).append(definition)
    gone = {each.qualified for each in before.definitions if each.qualified not in now}
    gone -= {each.qualified for each in before.definitions if each.kind in _NO_CONTRACT}
    removed = {line.old_number for hunk in file.hunks for line in hunk.lines if line.marker == "-"}
    for old in before.definitions:
        if not _is_a_contract(old) or old.owner in gone:
            continue
        namesakes = tuple(now.get(old.qualified, ()))
        target = Target(old_path, old)
        if not namesakes:
            # A syntax error can hide a definition whose lines are still there.
            if not removed.isdisjoint(range(old.span.start_line, old.signature_end_line + 1)):
                yield Altered(file, target, (), has_moved=False)
        elif old.kind in CALLABLE_KINDS and not any(_takes_as_much(old, new) for new in namesakes):
            yield Altered(file, target, namesakes, has_moved=False)
        elif old_path != file.path and not old.owner:
            yield Altered(file, target, namesakes, has_moved=True)


def _is_a_contract(definition: Definition) -> bool:
    """A leading underscore only asks others not to use it."""
    is_hidden = definition.visibility == "private" and not definition.name.startswith("_")
    return definition.scope is None and definition.kind not in _NO_CONTRACT and not is_hidden


def _takes_as_much(old: Definition, new: Definition) -> bool:
    """Whether every call that fitted still does, or the parameters were not all recognised."""
    if new.kind not in CALLABLE_KINDS or old.signature == new.signature != "":
        return new.kind not in CALLABLE_KINDS or old.parameters == new.parameters
    kept, added = new.parameters[: len(old.parameters)], new.parameters[len(old.parameters) :]
    if _shapes(kept) == _shapes(old.parameters) and all(each.kind != "plain" for each in added):
        return True
    written = [_written_parameters(old), _written_parameters(new)]
    if written[0] is None or written[1] is None:
        return False
    return written[1] - written[0] != len(new.parameters) - len(old.parameters)


def _shapes(parameters: Sequence[Parameter]) -> list[tuple[str, str]]:
    return [(parameter.name, parameter.kind) for parameter in parameters]


def _written_parameters(definition: Definition) -> int | None:
    """Counted in the signature's text, since the index leaves out some patterns."""
    opening = re.search(rf"{re.escape(definition.name)}\s*\(", definition.signature)
    if opening is None or re.search("[\"'#]|/[/*]", definition.signature):
        return None
    depth, pieces = 0, [""]
    for character in re.sub("[=-]>", "", definition.signature[opening.end() :]):
        depth += (character in "([{<") - (character in ")]}>")
        if depth < 0:
            return sum(piece.strip() not in ("", "void", "*", "/") for piece in pieces)
        if character == "," and depth == 0:
            pieces.append("")
        else:
            pieces[-1] += character
    return None

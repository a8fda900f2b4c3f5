"""Inserts statements, arguments and imports in the way that a file lays out its own."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.syntax import Code, Declined

_ONLY_A_COMMENT = re.compile(rb"\s*((#|//).*|/\*.*\*/\s*)?")


def indent_unit(code: Code) -> str:
    """One level of the file's indentation."""
    found = re.search(rb"^[^\s*/#].*[{:]\r?\n(?:\r?\n)*([ \t]+)\S", code.syntax.content, re.M)
    return found[1].decode() if found else "    "


def statement_of(code: Code, blocks: Collection[str]) -> Code:
    """The statement that holds the code: what stands directly in the nearest of these blocks."""
    chain = [code, *code.ancestors()]
    for inner, outer in pairwise(chain):
        if outer.type in blocks:
            return inner
    raise Declined("the code is not part of a statement")


def lines_before(statement: Code, lines: str) -> Replacement:
    """In `lines`, a leading tab stands for one level of indentation."""
    before = statement.syntax.before_on_line(statement.node)
    if before.strip():
        raise Declined("the statement shares its line with other code")
    line_start = statement.start - len(before.encode())
    return statement.syntax.insert(line_start, indented(statement, lines) + "\n")


def lines_after(statement: Code, lines: str) -> Replacement:
    syntax = statement.syntax
    end = syntax.line_end(statement.node)
    is_last = _ONLY_A_COMMENT.fullmatch(syntax.content[statement.end : end])
    if syntax.before_on_line(statement.node).strip() or not is_last:
        raise Declined("the statement shares its line with other code")
    return syntax.insert(end, "\n" + indented(statement, lines))


def indented(statement: Code, lines: str) -> str:
    unit = indent_unit(statement)
    levelled = re.sub(r"^\t+", lambda tabs: unit * len(tabs[0]), lines, flags=re.M)
    return "\n".join(line and statement.indent + line for line in levelled.split("\n"))


def item_after(last: Code, text: str) -> Replacement:
    """One more argument or element, on a line of its own if the last one has that."""
    before = last.syntax.before_on_line(last.node)
    return last.append(f", {text}" if before.strip() else f",\n{before}{text}")


def without_item(item: Code) -> Replacement:
    """Removes an argument or element together with its comma."""
    siblings = item.parent.items
    position = siblings.index(item)
    if position:
        start, end = siblings[position - 1].end, item.end
    elif len(siblings) > 1:
        start, end = item.start, siblings[1].start
    else:
        start, end = item.parent.start + 1, item.parent.end - 1
    if any(start <= comment.start < end for comment in item.parent.find("comment")):
        raise Declined("removing the argument would lose a comment")
    return Replacement(item.syntax.path, start, end, "")


def import_among(imports: Sequence[Code], line: str) -> Replacement:
    """Puts the line where it sorts among these one-statement imports. There must be some."""
    following = next((each for each in imports if each.text > line), None)
    return lines_before(following, line) if following else lines_after(imports[-1], line)


def unused_name(scope: Code, *wanted: str) -> str:
    """The first of these names that the scope's text does not hold; else one with a number."""
    numbered = (f"{wanted[0]}{number}" for number in range(2, 100))
    for name in (*wanted, *numbered):
        if not re.search(rf"(?<![\w.>$]){re.escape(name)}\b", scope.text):
            return name
    raise Declined(f"no free name like `{wanted[0]}` was found")

"""Writes a guard that leaves a C function in the way that it reports its other failures."""

import re

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.c.calls import (
    BLOCKS,
    bare,
    callee,
    calls_in,
    declarator_chain,
    function_of,
    name_of,
)
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.layout import lines_before, statement_of
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.typed import own_statement

_RELEASED_BY = {
    "malloc": "free",
    "calloc": "free",
    "strdup": "free",
    "fopen": "fclose",
    "popen": "pclose",
    "open": "close",
    "socket": "close",
    "accept": "close",
    "opendir": "closedir",
    "sqlite3_open": "sqlite3_close",
    "sqlite3_open_v2": "sqlite3_close",
}
_FAILURE = re.compile(r"-\s*\w+|NULL|nullptr|false|EXIT_FAILURE|\w*(ERR|FAIL|INVALID|BAD)\w*")


def guard(statement: Code, condition: str) -> str:
    steps = "".join(f"\t{step}\n" for step in _leaving(statement))
    return f"if ({condition}) {{\n{steps}}}"


def guard_before(code: Code, condition: str) -> Replacement:
    statement = own_statement(code)
    return lines_before(statement, guard(statement, condition))


def _leaving(statement: Code) -> list[str]:
    function = function_of(statement)
    earlier = [call for call in function.find("call_expression") if call.end <= statement.start]
    if function.find("goto_statement") or any("lock" in callee(call).lower() for call in earlier):
        raise Declined("the function has its own way to clean up, which an early exit would skip")
    releases = [step for call in reversed(earlier) if (step := _release(call, statement))]
    return [*releases, f"return {_failure(function)}".strip() + ";"]


def _release(call: Code, statement: Code) -> str | None:
    """What gives back the call's resource, if this function still holds it at the statement."""
    release = _RELEASED_BY.get(callee(call))
    if release is None:
        return None
    holder = call.inside("init_declarator", "assignment_expression")
    if callee(call).startswith("sqlite3_open"):
        name = arguments(call)[1].text.removeprefix("&")
    elif holder and bare(holder.items[-1]) == call:
        name = holder.text_of("left") or name_of(holder)
    else:
        return None
    function = function_of(statement)
    releases = [
        each
        for each in calls_in(function, release)
        if [argument.text for argument in arguments(each)] == [name]
    ]
    is_returned = any(each.text == f"return {name};" for each in function.find("return_statement"))
    is_released = any(
        each.end <= statement.start and statement_of(each, BLOCKS).parent.contains(statement)
        for each in releases
    )
    if is_released or not (releases or is_returned):
        return None
    if not statement_of(call, BLOCKS).parent.contains(statement):
        raise Declined(f"`{name}` is open on only some of the ways to this line")
    return f"{release}({name});"


def _failure(function: Code) -> str:
    declarator = function.child("declarator")
    result = function.text_of("type")
    gives_pointer = declarator and declarator_chain(declarator)[0].type == "pointer_declarator"
    if result == "void" and not gives_pointer:
        return ""
    returns = [each for each in function.find("return_statement") if each.items]
    values = [each.items[0].text for each in returns]
    if known := next((value for value in values if _FAILURE.fullmatch(value)), None):
        return known
    if name_of(function) == "main":
        return "1"
    early = {each.items[0].text for each in returns[:-1] if _follows_failed_test(each)}
    if len(early) == 1 and early <= {"0", "1", "2", '""', "{}"} and values[-1] not in early:
        return early.pop()
    if result == "int" and not gives_pointer and _gives_status(values):
        return "-1"
    raise Declined(f"`{name_of(function)}` has no way to report a failure")


def _follows_failed_test(statement: Code) -> bool:
    test = statement.inside("if_statement")
    return bool(test and re.search(r"!|== *(NULL|nullptr|-1)|<|>", test.text_of("condition")))


def _gives_status(values: list[str]) -> bool:
    status = re.compile(r"0|rc|ret|status|(std::)?(system|pclose|fclose|remove|unlink)\(.*\)")
    return bool(values) and all(status.fullmatch(value) for value in values)

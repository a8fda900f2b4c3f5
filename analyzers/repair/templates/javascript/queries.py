"""Parameterises a query for the SQLite, MySQL and Postgres drivers, Knex and Sequelize."""

import re
from collections.abc import Sequence
from dataclasses import replace

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.binding import parameterise
from analyzers.repair.templates.javascript.language import JAVASCRIPT
from analyzers.repair.templates.language import Call, Value
from analyzers.repair.templates.layout import item_after
from analyzers.repair.templates.query_calls import (
    QueryCall,
    listed_values,
    require_driver,
    spread_values,
)
from analyzers.repair.templates.sql import MYSQL, POSTGRES, SQLITE, Dialect
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_MYSQL = replace(MYSQL, reserved="?")
_ANY = replace(_MYSQL, double_quotes_hold_text=False)
_PREPARING = {"better-sqlite3", "node:sqlite", "bun:sqlite"}
_SQLITE = {*_PREPARING, "sqlite3", "sqlite"}
_QUERYING = {"mysql": _MYSQL, "mysql2": _MYSQL, "mariadb": _MYSQL, "pg": POSTGRES}
_OTHERS = {"sequelize", "knex", "mssql", "typeorm", "oracledb", "pg-promise", "sql.js", "postgres"}
_RUNS = ("get", "all", "run", "iterate", "each")
_SETS_MODE = ("pluck", "raw", "expand", "safeIntegers")


def bind_values(flow: Flow, index: Index) -> Candidate:
    tracer = Tracer(JAVASCRIPT, flow, index)
    call = tracer.sink_call()
    require_driver(tracer, call)
    if not call.arguments:
        raise Declined("the call's first argument is not its query")
    return parameterise(tracer, _query_call(tracer, call))


def _query_call(tracer: Tracer, call: Call) -> QueryCall:
    drivers = tracer.imported_among([*_SQLITE, *_QUERYING, *_OTHERS])
    package = tracer.flow.sink_name.partition(".")[0]
    if package == "sqlite3" or (package == "*" and drivers and drivers <= _SQLITE):
        return _sqlite(tracer, call, prepares=bool(drivers) and drivers <= _PREPARING)
    if call.name == "raw" and "knex" in drivers:
        return _with_list(tracer, call, _ANY)
    if call.name == "query" and (package == "sequelize" or drivers == {"sequelize"}):
        return _sequelize(call)
    dialects = {_QUERYING.get(driver) for driver in (drivers if package == "*" else [package])}
    if call.name in ("query", "execute") and len(dialects) == 1 and (dialect := dialects.pop()):
        return _with_list(tracer, call, dialect)
    raise Declined("it is unclear which driver runs the query, and their placeholders differ")


def _sqlite(tracer: Tracer, call: Call, prepares: bool) -> QueryCall:
    if call.name == "prepare" and len(call.arguments) == 1:
        return _prepared(tracer, call)
    if call.name in _RUNS and not prepares:
        return _with_list(tracer, call, SQLITE)
    if call.name != "exec" or not prepares or call.code.parent.type != "expression_statement":
        raise Declined(f"this `{call.name}` cannot take values")
    method = call.code.items[0].items[-1]

    def passing(values: Sequence[Value]) -> list[Replacement]:
        return [method.replace("prepare"), call.code.append(f".run({JAVASCRIPT.spread(values)})")]

    return QueryCall(call.arguments[0], SQLITE, passing, call.code)


def _prepared(tracer: Tracer, call: Call) -> QueryCall:
    run = _run_of(tracer, call.code)
    given = _without_callbacks(tracer, run.arguments)
    only = given[0] if len(given) == 1 else None
    use = run.code if run.code.contains(call.code) else JAVASCRIPT.statement_of(run.code)
    if only and only.type == "object":
        return _by_name(call, only, use)
    if only and _is_list(tracer, only):
        passed = listed_values(JAVASCRIPT, only)
        return QueryCall(
            call.arguments[0], SQLITE, lambda v: [only.replace(JAVASCRIPT.list_of(v))], use, *passed
        )

    def passing(values: Sequence[Value]) -> list[Replacement]:
        if run.arguments and not given:
            return [run.arguments[0].prepend(f"{JAVASCRIPT.spread(values)}, ")]
        return [JAVASCRIPT.passing_each(run, given, values)]

    return QueryCall(call.arguments[0], SQLITE, passing, use, *spread_values(JAVASCRIPT, given))


def _run_of(tracer: Tracer, statement: Code) -> Call:
    """The one call that runs a prepared statement."""
    while statement.parent.type in JAVASCRIPT.wrappers:
        statement = statement.parent
    if statement.parent.type == "variable_declarator":
        mentions = tracer.mentions(statement.parent.items[0])[1:]
        uses = [each for each in mentions if each.parent.text_of("property") != "finalize"]
        if len(uses) == 1:
            return _run_of(tracer, uses[0])
    call = JAVASCRIPT.call(statement.parent.parent)
    if call and call.receiver == statement and call.name in _SETS_MODE:
        return _run_of(tracer, call.code)
    if call and call.receiver == statement and call.name in _RUNS:
        return call
    raise Declined("the prepared statement is not run in exactly one place")


def _by_name(call: Call, passed: Code, use: Code) -> QueryCall:
    """Some drivers want the placeholder's sign in each key, so new keys follow the first."""
    if not passed.items or passed.find("spread_element"):
        raise Declined("the names of the values that are passed already are not written out")
    signed = re.match(r"""["']([:@])""", passed.items[0].text)

    def pair(value: Value) -> str:
        key = JAVASCRIPT.string(signed[1] + value.name, (), passed) if signed else value.name
        return key if key == value.code else f"{key}: {value.code}"

    def passing(values: Sequence[Value]) -> list[Replacement]:
        return [item_after(passed.items[-1], ", ".join(map(pair, values)))]

    usual_sign = "@" if "@" in JAVASCRIPT.function_of(use).text else ":"
    dialect = replace(SQLITE, placeholder=(signed[1] if signed else usual_sign) + "p{number}")
    return QueryCall(call.arguments[0], dialect, passing, use, [Value(passed.text, many=True)])


def _with_list(tracer: Tracer, call: Call, dialect: Dialect) -> QueryCall:
    query, given = call.arguments[0], _without_callbacks(tracer, call.arguments[1:])
    passed = given[0] if given else None
    if passed and (len(given) > 1 or not _is_list(tracer, passed)):
        raise Declined("the values that are passed already are not a list")

    def passing(values: Sequence[Value]) -> list[Replacement]:
        listed = JAVASCRIPT.list_of(values)
        return [passed.replace(listed) if passed else item_after(query, listed)]

    return QueryCall(query, dialect, passing, call.code, *listed_values(JAVASCRIPT, passed))


def _sequelize(call: Call) -> QueryCall:
    options = call.arguments[1] if call.arguments[1:] else None
    if options and (
        options.type != "object"
        or not options.items
        or any(word in options.text for word in ("replacements", "bind", "..."))
    ):
        raise Declined("the query's options may hold values already")

    def passing(values: Sequence[Value]) -> list[Replacement]:
        setting = f"replacements: {JAVASCRIPT.list_of(values)}"
        if options:
            return [item_after(options.items[-1], setting)]
        return [item_after(call.arguments[0], f"{{ {setting} }}")]

    return QueryCall(call.arguments[0], _ANY, passing, call.code)


def _without_callbacks(tracer: Tracer, arguments: Sequence[Code]) -> list[Code]:
    def is_callback(code: Code) -> bool:
        is_named = code.text in ("cb", "callback", "done", "next")
        return is_named or all(each.type in JAVASCRIPT.functions for each in tracer.origins(code))

    return [each for each in arguments if each.type == "array" or not is_callback(each)]


def _is_list(tracer: Tracer, code: Code) -> bool:
    if code.type != "identifier":
        return code.type == "array"
    steps = tracer.steps(code)
    if tracer.is_parameter(code):
        return "[]" in steps[0].target.parent.text or code.text in ("params", "values", "args")
    is_unpacked = [step.kind for step in steps] == ["part"] and code.text in ("params", "values")
    return is_unpacked or any(value.type == "array" for step in steps for value in step.values)

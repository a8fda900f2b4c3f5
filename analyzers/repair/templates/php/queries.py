"""Parameterises a query for PDO, SQLite3, mysqli, the Postgres functions and Laravel."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.binding import parameterise
from analyzers.repair.templates.language import Call, Value
from analyzers.repair.templates.layout import indented, item_after, unused_name
from analyzers.repair.templates.php.language import PHP
from analyzers.repair.templates.query_calls import QueryCall, listed_values, require_driver
from analyzers.repair.templates.sql import MYSQL, POSTGRES, SQLITE, Dialect
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_ANY = replace(MYSQL, double_quotes_hold_text=False)
_LARAVEL = ("select", "selectOne", "insert", "update", "delete", "statement")
_DRIVERS = ("PDO", "SQLite3", "mysqli", "mysqli_connect", "wpdb", "Doctrine")


def bind_values(flow: Flow, index: Index) -> Candidate:
    tracer = Tracer(PHP, flow, index)
    call = tracer.sink_call()
    require_driver(tracer, call)
    if not call.arguments or call.keywords:
        raise Declined("the call's arguments are not plain")
    return parameterise(tracer, _query_call(tracer, call))


def _query_call(tracer: Tracer, call: Call) -> QueryCall:
    if call.name == "pg_query" and len(call.arguments) == 2:
        return _renamed(call, "pg_query_params", POSTGRES)
    if call.name == "mysqli_query" and len(call.arguments) == 2:
        _require_recent_php(tracer.index, call)
        return _renamed(call, "mysqli_execute_query", MYSQL)
    if call.receiver and call.receiver.text == "DB" and call.name in _LARAVEL:
        return _with_list(call, call, 1, _ANY)
    driver = _driver(tracer)
    if driver.startswith("mysqli") and call.name == "query" and len(call.arguments) == 1:
        _require_recent_php(tracer.index, call)
        return _renamed(call, "execute_query", MYSQL)
    if driver == "PDO" and call.name == "prepare":
        return _prepared(tracer, call, _pdo_dialect(tracer))
    if driver == "PDO" and call.name in ("query", "exec") and len(call.arguments) == 1:
        dialect = _pdo_dialect(tracer)
        return QueryCall(call.arguments[0], dialect, partial(_pdo, call), call.code)
    if driver == "SQLite3" and call.name in ("query", "exec", "querySingle"):
        return QueryCall(call.arguments[0], SQLITE, partial(_sqlite, call), call.code)
    raise Declined(f"this `{call.name}` has no plain way to take values")


def _driver(tracer: Tracer) -> str:
    owner, index = tracer.flow.sink_name.partition(".")[0], tracer.index
    if owner != "*":
        return owner
    drivers = [driver for driver in _DRIVERS if index.mentioning(driver)]
    if len(drivers) != 1:
        raise Declined("it is unclear which driver runs the query, and their methods differ")
    return drivers[0]


def _pdo_dialect(tracer: Tracer) -> Dialect:
    sources = filter(None, map(tracer.index.source, tracer.index.mentioning("PDO")))
    text = "\n".join(source.text for source in sources)
    if re.search("ERRMODE_(SILENT|WARNING)", text):
        raise Declined("errors are told by what `query` returns, which a statement does otherwise")
    kinds = set(re.findall(r"""["'](sqlite|mysql|pgsql):""", text))
    if kinds == {"sqlite"}:
        return SQLITE
    return MYSQL if kinds == {"mysql"} else _ANY


def _require_recent_php(index: Index, call: Call) -> None:
    folders = PurePosixPath(call.code.syntax.path).parents
    manifests = (index.source(str(folder / "composer.json")) for folder in folders)
    source = next(filter(None, manifests), None)
    wanted = re.search(r'"php"\s*:\s*"\D*(\d+)(?:\.(\d+))?', source.text) if source else None
    if wanted and (int(wanted[1]), int(wanted[2] or 0)) < (8, 2):
        raise Declined("`execute_query` needs PHP 8.2, and composer.json allows an older one")


def _method(call: Call) -> Code:
    return call.code.child("name") or call.code.items[0]


def _renamed(call: Call, name: str, dialect: Dialect) -> QueryCall:
    def passing(values: Sequence[Value]) -> list[Replacement]:
        return [_method(call).replace(name), item_after(call.arguments[-1], PHP.list_of(values))]

    return QueryCall(call.arguments[-1], dialect, passing, call.code)


def _with_list(call: Call, run: Call, position: int, dialect: Dialect) -> QueryCall:
    """`run` takes the values as its argument at that position."""
    passed = run.arguments[position] if run.arguments[position:] else None

    def passing(values: Sequence[Value]) -> list[Replacement]:
        if passed:
            return [passed.replace(PHP.list_of(values))]
        return [PHP.passing_each(run, (), [Value(PHP.list_of(values))])]

    if passed and passed.type in PHP.lists and any(len(each.items) == 2 for each in passed.items):
        return _by_name(call, run, passed, dialect)
    return QueryCall(call.arguments[0], dialect, passing, run.code, *listed_values(PHP, passed))


def _by_name(call: Call, run: Call, passed: Code, dialect: Dialect) -> QueryCall:
    sign = ":" if passed.items[0].text[1] == ":" else ""

    def passing(values: Sequence[Value]) -> list[Replacement]:
        pairs = ", ".join(f"'{sign}{value.name}' => {value.code}" for value in values)
        return [item_after(passed.items[-1], pairs)]

    named = replace(dialect, placeholder=":p{number}")
    return QueryCall(call.arguments[0], named, passing, run.code, [Value(passed.text, many=True)])


def _prepared(tracer: Tracer, call: Call, dialect: Dialect) -> QueryCall:
    holder = call.code.parent
    is_kept = holder.type == "assignment_expression" and PHP.is_variable(holder.items[0])
    mentions = tracer.mentions(holder.items[0]) if is_kept else []
    users = [
        each.parent
        for each in mentions
        if not PHP.write_at(each) and any(call.code in step.values for step in tracer.steps(each))
    ]
    calls = [each for each in map(PHP.call, users or [holder]) if each]
    runs = [each for each in calls if each.name == "execute"]
    binds = [each for each in calls if each.name in ("bindValue", "bindParam")]
    if len(runs) != 1:
        raise Declined("the prepared statement is not run in exactly one place")
    if not binds:
        return _with_list(call, runs[0], 0, dialect)
    if runs[0].arguments or not all(PHP.read(each.arguments[0]) for each in binds):
        raise Declined("values are bound by their position already")

    def passing(values: Sequence[Value]) -> list[Replacement]:
        lines = [f"{holder.items[0].text}->bindValue(':{v.name}', {v.code});" for v in values]
        return [PHP.before(runs[0].code, "\n".join(lines))]

    return QueryCall(
        call.arguments[0], replace(dialect, placeholder=":p{number}"), passing, runs[0].code
    )


def _pdo(call: Call, values: Sequence[Value]) -> list[Replacement]:
    running, holder = f"->execute({PHP.list_of(values)})", call.code.parent
    if holder.type == "expression_statement":
        return [_method(call).replace("prepare"), call.code.append(running)]
    is_kept = (
        holder.type == "assignment_expression" and holder.parent.type == "expression_statement"
    )
    name = holder.text_of("left")
    if call.name == "query" and is_kept and not re.search(rf"{re.escape(name)}\b", running):
        return [_method(call).replace("prepare"), *PHP.after(holder.parent, [f"{name}{running};"])]
    result = "{}->rowCount()" if call.name == "exec" else "{}"
    return _in_statements(call, lambda statement: [f"{statement}{running};"], result)


def _sqlite(call: Call, values: Sequence[Value]) -> list[Replacement]:
    def binding(statement: str) -> list[str]:
        if not any(value.many for value in values):
            return [f"{statement}->bindValue({n}, {v.code});" for n, v in enumerate(values, 1)]
        scope = PHP.function_of(call.code)
        key, item = unused_name(scope, "$position"), unused_name(scope, "$value", "$bound")
        line = f"{statement}->bindValue({key} + 1, {item});"
        return [f"foreach ({PHP.list_of(values)} as {key} => {item}) {{\n\t{line}\n}}"]

    result, whole_row = "{}->execute()", [each.text for each in call.arguments[1:]]
    if call.name == "querySingle" and whole_row == ["true"]:
        result = f"({result}->fetchArray(SQLITE3_ASSOC) ?: [])"
    elif whole_row not in ([], ["false"]):
        raise Declined("it is unclear whether the call gives a row or a value")
    elif call.name == "querySingle":
        result = f"({result}->fetchArray(SQLITE3_NUM)[0] ?? null)"
    elif call.name == "exec" and call.code.parent.type != "expression_statement":
        result = f"({result} !== false)"
    return _in_statements(call, binding, result)


def _in_statements(call: Call, lines: Callable[[str], list[str]], result: str) -> list[Replacement]:
    """Prepares the query before its statement, which then uses `result` of the prepared one."""
    code = call.code
    line_start = PHP.before(code, "").start
    statement = next(above for above in code.ancestors() if above.parent.type in PHP.blocks)
    lead = code.syntax.content[statement.start : code.start].decode()
    if line_start > statement.start or any(c.end <= code.start for c in statement.find(*PHP.calls)):
        raise Declined("the query runs in the middle of a larger statement")
    name = unused_name(PHP.function_of(code), "$stmt", "$statement", "$prepared")
    if code.parent.type in ("assignment_expression", "return_statement") and result[0] == "(":
        result = result[1:-1]
    between = indented(statement, "\n".join(lines(name)))
    rest = f";\n{between}\n{statement.indent}"
    path = code.syntax.path
    return [
        Replacement(path, statement.start, code.start, f"{name} = "),
        _method(call).replace("prepare"),
        *(Replacement(path, call.arguments[0].end, last.end, "") for last in call.arguments[1:]),
        code.append(rest + lead + result.replace("{}", name)),
    ]

"""Parameterises a query for sqlite3, psycopg, the MySQL drivers, ODBC, Django and SQLAlchemy."""

from collections.abc import Sequence
from dataclasses import replace

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.binding import parameterise
from analyzers.repair.templates.drivers import drivers_in
from analyzers.repair.templates.language import Call, Value
from analyzers.repair.templates.layout import item_after
from analyzers.repair.templates.python.language import PYTHON
from analyzers.repair.templates.query_calls import QueryCall, listed_values, require_driver
from analyzers.repair.templates.sql import MYSQL, SQLITE, Dialect
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_POSTGRES = Dialect("%s", double_quotes_hold_text=False, reserved="%")
_MYSQL = replace(MYSQL, placeholder="%s", reserved="%")
_STANDARD = Dialect(double_quotes_hold_text=False, limit_takes_text=False)
_SQLALCHEMY = Dialect(
    ":p{number}", double_quotes_hold_text=False, limit_takes_text=False, backslash_escapes=True
)
_DRIVERS = {
    "sqlite3": SQLITE,
    "aiosqlite": SQLITE,
    "psycopg": _POSTGRES,
    "psycopg2": _POSTGRES,
    "pymysql": _MYSQL,
    "MySQLdb": _MYSQL,
    "mysql": _MYSQL,
    "flask_mysqldb": _MYSQL,
    "aiomysql": _MYSQL,
    "pyodbc": _STANDARD,
    "django": replace(_MYSQL, double_quotes_hold_text=False),
}
# With one of these in sight, a connection of unknown type may be theirs.
_OTHERS = (
    "sqlalchemy",
    "flask_sqlalchemy",
    "asyncpg",
    "oracledb",
    "cx_Oracle",
    "pymssql",
    "duckdb",
)


def bind_values(flow: Flow, index: Index) -> Candidate:
    tracer = Tracer(PYTHON, flow, index)
    call = tracer.sink_call()
    require_driver(tracer, call)
    if not call.arguments:
        raise Declined("the call's first argument is not its query")
    if flow.sink_name == "sqlalchemy.text":
        return parameterise(tracer, _text_clause(tracer, call))
    if call.name in ("read_sql", "read_sql_query"):
        dialect = _dialect(tracer)
        return parameterise(
            tracer, _with_values(call, dialect, call.keywords.get("params"), "params=")
        )
    if call.name not in ("execute", "raw"):
        raise Declined("only `execute` takes one statement with one set of values")
    if len(call.arguments) > 2 or call.keywords:
        raise Declined("the call's arguments are not a query and its values")
    passed = call.arguments[1] if len(call.arguments) == 2 else None
    dialect = _DRIVERS["django"] if call.name == "raw" else _dialect(tracer)
    return parameterise(tracer, _with_values(call, dialect, passed, ""))


def _dialect(tracer: Tracer) -> Dialect:
    if known := _DRIVERS.get(tracer.flow.sink_name.partition(".")[0]):
        return known
    drivers = tracer.imported_among([*_DRIVERS, *_OTHERS])
    if tracer.flow.sink_name.startswith("dbapi."):
        drivers -= {"django", "sqlite3"}
    dialects = {_DRIVERS.get(driver) for driver in drivers}
    if len(dialects) != 1 or not (dialect := dialects.pop()):
        raise Declined("it is unclear which driver runs the query, and their placeholders differ")
    return dialect


def _with_values(call: Call, dialect: Dialect, passed: Code | None, keyword: str) -> QueryCall:
    if passed and passed.type == "dictionary":
        style = "%(p{number})s" if dialect.placeholder == "%s" else ":p{number}"
        return _by_name(call, replace(dialect, placeholder=style), passed)

    def passing(values: Sequence[Value]) -> list[Replacement]:
        if passed:
            return [passed.replace(PYTHON.list_like(passed, values))]
        return [item_after(PYTHON.argument_nodes(call)[-1], keyword + PYTHON.list_of(values))]

    return QueryCall(call.arguments[0], dialect, passing, call.code, *listed_values(PYTHON, passed))


def _by_name(call: Call, dialect: Dialect, passed: Code) -> QueryCall:
    def passing(values: Sequence[Value]) -> list[Replacement]:
        pairs = ", ".join(f"{PYTHON.string(v.name, (), passed)}: {v.code}" for v in values)
        return [
            item_after(passed.items[-1], pairs) if passed.items else passed.replace(f"{{{pairs}}}")
        ]

    return QueryCall(
        call.arguments[0], dialect, passing, call.code, [Value(passed.text, many=True)]
    )


def _text_clause(tracer: Tracer, call: Call) -> QueryCall:
    def passing(values: Sequence[Value]) -> list[Replacement]:
        keywords = ", ".join(f"{value.name}={value.code}" for value in values)
        return [call.code.append(f".bindparams({keywords})")]

    # For these drivers, SQLAlchemy casts each bound string to VARCHAR.
    casts = drivers_in(tracer.index, call.code.syntax.path, ["asyncpg", "psycopg", "pg8000"])
    dialect = replace(_SQLALCHEMY, types_text=bool(casts))
    return QueryCall(call.arguments[0], dialect, passing, call.code)

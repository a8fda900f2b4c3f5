"""Binds the values of a query in JDBC, Spring's JdbcTemplate, JPA and Hibernate."""

import re
from collections.abc import Sequence
from dataclasses import replace

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.binding import parameterise
from analyzers.repair.templates.drivers import jdbc_databases
from analyzers.repair.templates.java.language import Java
from analyzers.repair.templates.java.source import finished, type_of
from analyzers.repair.templates.java.statements import PLAIN, PREPARING, JdbcCall
from analyzers.repair.templates.language import Call, Value
from analyzers.repair.templates.query_calls import QueryCall
from analyzers.repair.templates.sql import Dialect, quoted_holes
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.typed import TypedTracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_JDBC = Dialect(limit_takes_text=False)
_JPA = Dialect(":p{number}", double_quotes_hold_text=False, limit_takes_text=False)
_SPRING = ("query", "queryForObject", "queryForList", "queryForMap", "queryForRowSet", "update")
_READS_ROWS = re.compile(r"(?is).*(\.class|mapper.*|->.*|::.*|extractor.*|handler.*)")


def bind_values(flow: Flow, index: Index) -> Candidate:
    tracer = TypedTracer(Java(index), flow, index)
    call = tracer.sink_call()
    if "JdbcTemplate" in flow.sink_name or "JdbcOperations" in flow.sink_name:
        place = _in_spring(tracer, call)
    elif re.fullmatch(r"create\w*Query", call.name) and "jdbi" not in flow.sink_name:
        place = _in_jpa(tracer, call)
    elif call.name in (*PLAIN, PREPARING) and re.match(r"Statement|Connection|\*", flow.sink_name):
        return _in_jdbc(tracer, call)
    else:
        raise Declined(f"no template passes values to `{call.name}`")
    candidate = parameterise(tracer, place)
    return finished(index, candidate.replacements, candidate.comment)


def _in_jdbc(tracer: TypedTracer, call: Call) -> Candidate:
    """The query's own edits come first, since the query may move to another statement."""
    jdbc = JdbcCall(tracer, call)
    bound: list[Value] = []

    def passing(values: Sequence[Value]) -> list[Replacement]:
        bound.extend(values)
        return []

    dialect = _JDBC if jdbc.leaves_types_open else _dialect(tracer)
    place = QueryCall(call.arguments[0], dialect, passing, call.code, jdbc.passed)
    candidate = parameterise(tracer, place)
    edits = jdbc.with_values(bound, candidate.replacements)
    return finished(tracer.index, edits, candidate.comment)


def _in_spring(tracer: TypedTracer, call: Call) -> QueryCall:
    query, *rest = call.arguments
    receiver = type_of(call.receiver, tracer.index) if call.receiver else ""
    if call.name not in _SPRING or "Named" in receiver + tracer.flow.sink_name:
        raise Declined(f"`{call.name}` takes no plain list of values")
    old = rest[1:] if rest and _is_reader(tracer, rest[0]) else rest
    if any(not tracer.is_text(each) and not tracer.is_number(each) for each in old):
        raise Declined("the values that are passed already cannot be matched to placeholders")

    def passing(values: Sequence[Value]) -> list[Replacement]:
        if tracer.is_parameter(query):
            values = [value._replace(many=False) for value in values]
        return [tracer.typed.passing_each(call, old, values)]

    passed = [Value(each.text) for each in old]
    return QueryCall(query, _dialect(tracer), passing, call.code, passed)


def _dialect(tracer: TypedTracer) -> Dialect:
    databases = jdbc_databases(tracer.index, tracer.sink.syntax.path)
    return replace(_JDBC, types_text="postgresql" in databases)


def _is_reader(tracer: TypedTracer, argument: Code) -> bool:
    return bool(
        _READS_ROWS.fullmatch(argument.text + type_of(argument, tracer.index))
        or argument.text.endswith(".class")
    )


def _in_jpa(tracer: TypedTracer, call: Call) -> QueryCall:
    is_native = call.name in ("createNativeQuery", "createSQLQuery")
    _require_quoted_input(tracer, call.arguments[0])

    def passing(values: Sequence[Value]) -> list[Replacement]:
        added = "".join(f'.setParameter("{value.name}", {value.code})' for value in values)
        return [call.code.append(added)]

    dialect = replace(
        _JPA, double_quotes_hold_text=is_native, types_text=_dialect(tracer).types_text
    )
    return QueryCall(call.arguments[0], dialect, passing, call.code)


def _require_quoted_input(tracer: TypedTracer, query: Code) -> None:
    """JPA checks a value's type against its field's, which text between no quotes would fail."""
    for built in filter(None, map(tracer.typed.read, tracer.ingredients(query))):
        for number, value in enumerate(built.values):
            is_bare_input = number not in quoted_holes(built.text) and tracer.is_input(value)
            if is_bare_input and not tracer.typed.read(tracer.origins(value)[0]):
                raise Declined(f"`{value.text}` is text, and the type of its field is not known")

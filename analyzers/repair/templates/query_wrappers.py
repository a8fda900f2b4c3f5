"""Follows a query out of the function that runs it, to the one that can supply its values."""

from collections.abc import Sequence

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.language import Call, Value
from analyzers.repair.templates.layout import item_after
from analyzers.repair.templates.query_calls import (
    QueryCall,
    free_list_name,
    listed_values,
    spread_values,
)
from analyzers.repair.templates.query_text import only_looks
from analyzers.repair.templates.syntax import Declined
from analyzers.repair.templates.tracing import Tracer


def through_wrapper(tracer: Tracer, sink: QueryCall) -> tuple[list[Replacement], QueryCall]:
    """The sink runs whatever its caller built, so the caller must hand it the values."""
    language, wrapper = tracer.language, tracer.owner(sink.query)
    names = language.parameters(wrapper)
    calls = tracer.calls_of(wrapper)
    on_flow = [call for call in calls if tracer.is_on_flow(call.code)]
    if len(on_flow) != 1 or sink.dialect.is_named:
        raise Declined("the query's text is not written here")
    others = [each for each in tracer.mentions(sink.query)[1:] if each != sink.query]
    if not all(only_looks(language, each) for each in others):
        raise Declined(f"`{sink.query.text}` is used elsewhere too")
    edits: list[Replacement] = []
    if sink.passed_list and tracer.is_parameter(sink.passed_list):
        values_name = sink.passed_list.text
    elif sink.passed or any(name.startswith("*") for name in names):
        raise Declined("the function that runs the query does not pass its caller's values on")
    else:
        _require_single_statements(tracer, calls, sink)
        values_name = free_list_name(language, wrapper, language.values_name)
        declared = wrapper.child("parameters")
        if declared is None:
            raise Declined("the function that runs the query has no list of parameters")
        edits.append(
            item_after(declared.items[-1], language.values_parameter(wrapper, values_name))
        )
        edits += sink.passing([Value(values_name, many=True)])
        names = [*names, values_name]
    return edits, _call_of_wrapper(tracer, on_flow[0], sink, names, values_name)


def _require_single_statements(tracer: Tracer, calls: list[Call], sink: QueryCall) -> None:
    """What the other callers pass must mean the same once it is run as a prepared statement."""
    wrapper = tracer.owner(sink.query)
    for call in calls:
        query = tracer.given(call, wrapper, sink.query.text)
        if query is None or tracer.is_on_flow(call.code):
            continue
        texts = [tracer.language.read(origin) for origin in tracer.origins(query)]
        for built in texts:
            if built is None or set(built.plain.rstrip("; \n")) & set(";" + sink.dialect.reserved):
                raise Declined("another caller passes a query that may not run with parameters")


def _call_of_wrapper(
    tracer: Tracer, call: Call, sink: QueryCall, names: list[str], values_name: str
) -> QueryCall:
    language = tracer.language
    given = {**dict(zip(names, call.arguments, strict=False)), **call.keywords}
    query, old = given.get(sink.query.text), given.get(values_name)
    if query is None or any(each.type in language.spreads for each in call.arguments):
        raise Declined(f"the call of `{call.name}` does not show its query")
    last = language.argument_nodes(call)[-1]
    if f"*{values_name}" in names:
        rest = call.arguments[names.index(f"*{values_name}") :]
        return QueryCall(
            query,
            sink.dialect,
            lambda values: [language.passing_each(call, rest, values)],
            call.code,
            *spread_values(language, rest),
        )

    def passing(values: Sequence[Value]) -> list[Replacement]:
        if old:
            return [old.replace(language.list_like(old, values))]
        if names.index(values_name) == len(call.arguments) and not call.keywords:
            return [item_after(last, language.list_of(values))]
        return [item_after(last, language.keyword(values_name, language.list_of(values)))]

    return QueryCall(query, sink.dialect, passing, call.code, *listed_values(language, old))


def returned_with_values(tracer: Tracer, call: QueryCall) -> QueryCall | None:
    """For `sql, values = build(…)`: the function's own pair, which then takes the new values."""
    language, passed = tracer.language, call.passed_list
    if not (passed and language.is_variable(passed) and language.is_variable(call.query)):
        return None
    steps = [*tracer.steps(call.query), *tracer.steps(passed)]
    if [step.kind for step in steps] != ["part", "part"] or steps[0].values != steps[1].values:
        return None
    function = tracer.callee(language.unwrapped(steps[0].values[0]))
    returned = language.returned(function) if function else []
    if not function or len(returned) != 1 or len(tracer.calls_of(function)) != 1:
        return None
    pair = [language.unwrapped(each.child("value") or each) for each in returned[0].items]
    if len(pair) != 2 or steps[0].target.start > steps[1].target.start:
        return None

    def passing(values: Sequence[Value]) -> list[Replacement]:
        key = f"{pair[1].text}: " if pair[1].type in language.variable_forms else ""
        return [pair[1].replace(key + language.list_like(pair[1], values))]

    return QueryCall(pair[0], call.dialect, passing, returned[0], *listed_values(language, pair[1]))

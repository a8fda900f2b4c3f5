"""Parameterises a sqlite3 query: where it runs, where a wrapper is called, or where it is built."""

from dataclasses import dataclass

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.python.binding import Bound, bind_values
from analyzers.repair.templates.python.scope import Scope
from analyzers.repair.templates.syntax import Declined, Syntax, items
from analyzers.security.flow import Flow
from retrieval.index.index import Index
from retrieval.index.targets import Target
from retrieval.parsing.outline import Node
from retrieval.parsing.span import Span

COMMENT = "Bind the values as SQL parameters instead of formatting them into the query"


@dataclass(frozen=True)
class _QueryCall:
    """A call that takes a query, and can take its values too."""

    scope: Scope
    query: Node
    values: Node | None
    """The values that it passes already."""
    last_argument: Node
    keyword: str | None = None
    """Set when new values cannot simply follow the last argument."""

    def passing(self, values: str) -> Replacement:
        syntax = self.scope.syntax
        if self.values:
            return syntax.replace(self.values, values)
        argument = f"{self.keyword}={values}" if self.keyword else values
        before = syntax.before_on_line(self.last_argument)
        separator = ", " if before.strip() else f",\n{before}"
        return syntax.insert(self.last_argument.span.end, separator + argument)


def parameterise_query(flow: Flow, index: Index) -> Candidate:
    path, span = flow.sink
    if not flow.sink_name.endswith(".execute"):
        raise Declined("only `execute` takes one statement with one set of values")
    is_untyped = flow.sink_name.startswith("*.")
    if not (_imports_sqlite(flow, index) if is_untyped else flow.sink_name.startswith("sqlite3.")):
        raise Declined(
            "the template knows only sqlite3's placeholders, and this may be another driver"
        )
    syntax = Syntax.of(path, index)
    arguments = _arguments(syntax, span)
    if not 1 <= len(arguments) <= 2 or any("splat" in a.type or a.child("name") for a in arguments):
        raise Declined("the call's arguments are not a query and its values")
    scope = Scope.around(syntax, span)
    call = _QueryCall(scope, arguments[0], next(iter(arguments[1:]), None), arguments[-1])
    if _is_untouched_parameter(scope, call.query):
        replacements = _through_wrapper(call, flow, index)
    else:
        replacements = _bind(call, index)
    return Candidate(tuple(replacements), COMMENT)


def _imports_sqlite(flow: Flow, index: Index) -> bool:
    """For a connection of unknown type: sqlite3 is the driver if no other one is in sight."""
    others = ("psycopg", "psycopg2", "pymysql", "MySQLdb", "mysql", "sqlalchemy", "pyodbc")
    if flow.sink[0] in index.mentioning("sqlite3"):
        return not any(flow.sink[0] in index.mentioning(driver) for driver in others)
    return bool(index.mentioning("sqlite3")) and not any(map(index.mentioning, others))


def _bind(call: _QueryCall, index: Index) -> list[Replacement]:
    origins = call.scope.origins(call.query)
    builder = _sole_callee(call.scope.syntax, origins[0], index) if len(origins) == 1 else None
    if builder:
        return _through_builder(call, origins[0], builder, index)
    bound = bind_values(call.scope, call.query)
    return [*bound.replacements, call.passing(_merged(bound, call.values, call.scope.syntax))]


def _merged(bound: Bound, passed: Node | None, syntax: Syntax) -> str:
    """The new values among those that were passed before, in the placeholders' order."""
    is_literal = passed is None or passed.type in ("tuple", "list")
    old = [syntax.text(item) for item in items(passed)] if is_literal else []
    if bound.list_name and is_literal and not old:
        return bound.list_name
    gaps = [position for position, value in enumerate(bound.values) if value is None]
    if passed and not is_literal and gaps and gaps[-1] - gaps[0] == len(gaps) - 1:
        before, after = bound.values[: gaps[0]], bound.values[gaps[-1] + 1 :]
        values = [*before, f"*{syntax.text(passed)}", *after]
    elif is_literal and not bound.list_name and len(old) == len(gaps):
        remaining = iter(old)
        values = [value or next(remaining) for value in bound.values]
    else:
        raise Declined("the values that are passed already cannot be matched to placeholders")
    listed = ", ".join(filter(None, values))
    return f"({listed},)" if len(values) == 1 else f"({listed})"


def _through_wrapper(sink: _QueryCall, flow: Flow, index: Index) -> list[Replacement]:
    """The sink runs whatever its caller built, so the caller must hand it the values."""
    wrapper, syntax = sink.scope, sink.scope.syntax
    names = wrapper.parameter_names
    if any(name.startswith(("*", "/")) for name in names):
        raise Declined(f"`{wrapper.name}` has no plain list of parameters")
    replacements = []
    if sink.values is None:
        values_name = wrapper.unused_name("parameters")
        names.append(values_name)
        end = wrapper.parameters[-1].span.end
        replacements += [syntax.insert(end, f", {values_name}=()"), sink.passing(values_name)]
    elif _is_untouched_parameter(wrapper, sink.values):
        values_name = syntax.text(sink.values)
    else:
        raise Declined(f"`{wrapper.name}` does not pass its caller's values on")
    if names[0] in ("self", "cls"):
        del names[0]

    caller, span = _call_on_flow(wrapper, flow, index)
    arguments = _arguments(caller, span)
    given = _by_parameter(caller, arguments, names)
    query = given.get(syntax.text(sink.query))
    if query is None:
        raise Declined(f"the call of `{wrapper.name}` does not show its query")
    follows = names.index(values_name) == len(arguments) and not arguments[-1].child("name")
    keyword = None if follows else values_name
    scope = Scope.around(caller, span)
    call = _QueryCall(scope, query, given.get(values_name), arguments[-1], keyword)
    return [*replacements, *_bind(call, index)]


def _through_builder(
    call: _QueryCall, building: Node, builder: Target, index: Index
) -> list[Replacement]:
    """A function returns the query. It can return the values too, if nobody else calls it."""
    name = builder.definition.name
    if call.values or len(index.callers(builder)) != 1:
        raise Declined(f"`{name}` builds the query, and other code depends on what it returns")
    scope = Scope.around(Syntax.of(builder.path, index), builder.definition.span)
    returned = [value for node in scope.own_nodes("return_statement") for value in items(node)]
    if len(returned) != 1:
        raise Declined(f"`{name}` returns its query in several places")
    bound = bind_values(scope, returned[0])
    values = _merged(bound, None, scope.syntax)
    replacements = [*bound.replacements, scope.syntax.insert(returned[0].span.end, f", {values}")]
    if annotation := scope.node.child("return_type"):
        container = "list" if bound.list_name else "tuple"
        replacements.append(scope.syntax.replace(annotation, f"tuple[str, {container}]"))

    syntax, values_name = call.scope.syntax, call.scope.unused_name("parameters")
    if building is call.query:
        query_name = call.scope.unused_name("query")
        assignment = f"{query_name}, {values_name} = {syntax.text(building)}"
        replacements += [_line_before(call, assignment), syntax.replace(building, query_name)]
    else:
        assigned = syntax.parent(building)
        if assigned.child("type") or len(call.scope.mentions(syntax.text(call.query))) != 2:
            raise Declined(f"what `{name}` returns is used elsewhere too")
        replacements.append(syntax.insert(assigned.children[0].span.end, f", {values_name}"))
    return [*replacements, call.passing(values_name)]


def _line_before(call: _QueryCall, code: str) -> Replacement:
    syntax = call.scope.syntax
    statement = syntax.innermost(call.query.span, "expression_statement", "return_statement")
    deferring = ("lambda", "boolean_operator", "conditional_expression", "generator_expression")
    is_deferred = syntax.innermost(call.query.span, *deferring, "list_comprehension")
    if statement is None or is_deferred or syntax.before_on_line(statement).strip():
        raise Declined("the query is built in the middle of a larger statement")
    return syntax.insert(statement.span.start, f"{code}\n{syntax.before_on_line(statement)}")


def _is_untouched_parameter(scope: Scope, node: Node) -> bool:
    name = scope.syntax.text(node)
    return name in scope.parameter_names and not scope.bindings(name)


def _arguments(syntax: Syntax, call: Span) -> list[Node]:
    node = syntax.innermost(call, "call")
    return items(node and node.child("arguments"))


def _by_parameter(
    syntax: Syntax, arguments: list[Node], names: list[str]
) -> dict[str, Node | None]:
    if len(arguments) > len(names) or any("splat" in argument.type for argument in arguments):
        raise Declined("the call's arguments are unpacked from elsewhere")
    given: dict[str, Node | None] = {}
    for name, argument in zip(names, arguments, strict=False):
        if keyword := argument.child("name"):
            given[syntax.text(keyword)] = argument.child("value")
        else:
            given[name] = argument
    return given


def _call_on_flow(function: Scope, flow: Flow, index: Index) -> tuple[Syntax, Span]:
    path = function.syntax.path
    enclosing = index.enclosing(path, function.node.span.start_line)
    sites = index.callers(Target(path, enclosing[-1])) if enclosing else ()
    for step in reversed(flow.steps):
        for site in sites:
            if site.path == step.path and site.call.span.contains(step.span):
                return Syntax.of(site.path, index), site.call.span
    raise Declined(f"the call of `{function.name}` that passes the input was not found")


def _sole_callee(syntax: Syntax, node: Node, index: Index) -> Target | None:
    facts = index.facts(syntax.path)
    call = next((call for call in facts.calls if call.span == node.span), None) if facts else None
    targets = index.callees(syntax.path, call) if call else ()
    return targets[0] if len(targets) == 1 and not targets[0].guess else None

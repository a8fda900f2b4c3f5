"""Binds the values of a query in database/sql, sqlx, pgx and GORM."""

import re

from analyzers.repair.edits import Candidate
from analyzers.repair.templates.binding import parameterise
from analyzers.repair.templates.drivers import drivers_in
from analyzers.repair.templates.go.language import Go
from analyzers.repair.templates.go.source import finished
from analyzers.repair.templates.language import Call
from analyzers.repair.templates.query_calls import QueryCall, spread_values
from analyzers.repair.templates.sql import MYSQL, POSTGRES, SQLITE, Dialect
from analyzers.repair.templates.syntax import Declined
from analyzers.repair.templates.typed import TypedTracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_TAKES_VALUES = re.compile(
    r"(Query(Row)?x?|(Must)?Exec|Get|Select|Prepare)(Context)?|Raw|Where|Or|Not"
)
_DIALECTS = {
    "sqlite3": SQLITE,
    "sqlite": SQLITE,
    "mysql": MYSQL,
    "postgres": POSTGRES,
    "pgx": POSTGRES,
    "pq": POSTGRES,
    "pgxpool": POSTGRES,
    "sqlserver": Dialect("@p{number}", double_quotes_hold_text=False, limit_takes_text=False),
}
_GORM = Dialect(double_quotes_hold_text=False, limit_takes_text=False, reserved="?")


def bind_values(flow: Flow, index: Index) -> Candidate:
    language = Go(index)
    tracer = TypedTracer(language, flow, index)
    call = language.call(tracer.sink)
    if call is None or not _TAKES_VALUES.fullmatch(call.name):
        raise Declined("this call takes no values beside its SQL")
    query = next(each for each in call.arguments if each.contains(tracer.argument))
    running = _only_run(tracer, call) if call.name.startswith("Prepare") else call
    if running == call:
        old = call.arguments[call.arguments.index(query) + 1 :]
    else:
        old = running.arguments[1:] if "Context" in running.name else running.arguments
    is_gorm = flow.sink_name.startswith("gorm.") or call.name == "Raw"
    if is_gorm and call.name in ("Where", "Or", "Not"):
        raise Declined("the condition is only a part of a statement")
    place = QueryCall(
        query,
        _GORM if is_gorm else _dialect(tracer),
        lambda values: [language.passing_each(running, old, values)],
        running.code,
        *spread_values(language, old),
    )
    candidate = parameterise(tracer, place)
    return finished(index, candidate.replacements, candidate.comment)


def _only_run(tracer: TypedTracer, preparing: Call) -> Call:
    """The one call that runs a prepared statement, and so can take its values."""
    holder = preparing.code.parent.parent
    is_kept = holder.type == "short_var_declaration"
    uses = tracer.mentions(holder.items[0].items[0]) if is_kept else []
    calls = [tracer.typed.call(use.parent.parent) for use in uses[1:]]
    runs = [call for call in calls if not call or call.name != "Close"]
    if len(runs) != 1 or runs[0] is None or not _TAKES_VALUES.fullmatch(runs[0].name):
        raise Declined("the prepared statement is run in other places")
    return runs[0]


def _dialect(tracer: TypedTracer) -> Dialect:
    """By the placeholders that the file has; else by the one driver that the program opens."""
    root = tracer.sink.root
    texts = " ".join(each.text for each in root.find(*tracer.typed.literals))
    found = {_DIALECTS[name] for name in drivers_in(tracer.index, root.syntax.path, _DIALECTS)}
    has_numbers, has_marks = (re.search(rf"[=(,] ?{mark}", texts) for mark in (r"\$1\b", r"\?"))
    if has_numbers and not has_marks and found <= {POSTGRES}:
        return POSTGRES
    if len(found) == 1:
        return found.pop()
    if (has_marks and not has_numbers) or found == {SQLITE, MYSQL}:
        return MYSQL
    raise Declined("nothing shows which driver is used, and their placeholders differ")

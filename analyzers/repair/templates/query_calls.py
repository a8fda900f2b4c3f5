"""A place that takes a SQL statement, and the values that it is given already."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.language import Call, Language, Value
from analyzers.repair.templates.layout import unused_name
from analyzers.repair.templates.sql import Dialect
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer


@dataclass(frozen=True)
class QueryCall:
    """A place that takes a query, and can take its values too."""

    query: Code
    dialect: Dialect
    passing: Callable[[Sequence[Value]], list[Replacement]]
    """The edits that pass all these values; where placeholders have names, just the new ones."""
    use: Code
    """Where the values will be evaluated."""
    passed: Sequence[Value] = ()
    passed_list: Code | None = None
    """The expression behind `passed`, if that is one list that is not written out."""


def listed_values(language: Language, code: Code | None) -> tuple[list[Value], Code | None]:
    """An argument that holds a list of values, as `passed` and `passed_list`."""
    if code is None:
        return [], None
    if code.type not in language.lists:
        return [Value(code.text, many=True)], code
    return spread_values(language, code.items)


def spread_values(language: Language, items: Sequence[Code]) -> tuple[list[Value], Code | None]:
    """Items of a list, or a call's last arguments, as `passed` and `passed_list`."""
    lists = [_list_spread_by(language, each) for each in items]
    values = [
        Value((many or each).text, bool(many)) for each, many in zip(items, lists, strict=True)
    ]
    return values, lists[0] if len(lists) == 1 else None


def _list_spread_by(language: Language, item: Code) -> Code | None:
    spreads = item.find(*language.spreads)
    return spreads[0].items[0] if spreads and spreads[0].start == item.start else None


def require_driver(tracer: Tracer, call: Call) -> None:
    """On a receiver of unknown type, the method may be the repository's own, and take no values."""
    if not tracer.flow.sink_name.startswith("*."):
        return
    for path in tracer.index.mentioning(call.name, near=call.code.syntax.path):
        facts = tracer.index.facts(path)
        for each in facts.definitions if facts else ():
            is_around = path == call.code.syntax.path and each.span.contains(call.code.node.span)
            if each.name == call.name and each.kind == "method" and not is_around:
                raise Declined(f"this may be the repository's own `{call.name}`")


def free_list_name(language: Language, scope: Code, wanted: str) -> str:
    return unused_name(scope, *map(language.variable_named, (wanted, "values", "bound")))

"""Takes the values out of a SQL statement, and passes them beside it in the same order."""

from collections.abc import Sequence
from itertools import count, groupby

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.language import Language, Value, Write
from analyzers.repair.templates.layout import lines_before, unused_name
from analyzers.repair.templates.query_calls import QueryCall, free_list_name
from analyzers.repair.templates.query_text import NESTED, QueryText, Slot
from analyzers.repair.templates.query_wrappers import returned_with_values, through_wrapper
from analyzers.repair.templates.sql import StatementRewriter
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer

COMMENT = "Bind the values as SQL parameters instead of formatting them into the query"
_MOST_FUNCTIONS = 3
_MISMATCH = "the values that are passed already cannot be matched to placeholders"


def parameterise(tracer: Tracer, call: QueryCall) -> Candidate:
    return Candidate(tuple(_bind(tracer, call, depth=0)), COMMENT)


def _bind(tracer: Tracer, call: QueryCall, depth: int) -> list[Replacement]:
    if depth > _MOST_FUNCTIONS:
        raise Declined("the query passes through too many functions")
    if tracer.is_parameter(call.query):
        edits, outer = through_wrapper(tracer, call)
        return [*edits, *_bind(tracer, outer, depth + 1)]
    if inner := returned_with_values(tracer, call):
        return _bind(tracer, inner, depth + 1)
    edits, values = _collect(tracer, call, StatementRewriter(dialect=call.dialect))
    if values is None:
        raise Declined("the input is not where SQL takes a value; a name cannot be bound")
    return [*edits, *(call.passing(values) if list(values) != list(call.passed) else [])]


def _collect(
    tracer: Tracer, call: QueryCall, rewriter: StatementRewriter
) -> tuple[list[Replacement], list[Value] | None]:
    """The edits to the query, and all its values; None if there are no new ones."""
    numbers = count(len(call.passed) + 1)

    def fixed(value: Value, _position: int) -> tuple[str, str]:
        if call.dialect.is_named:
            return call.dialect.placeholder.replace("p{number}", value.name), ""
        return call.dialect.placeholder.format(number=next(numbers)), ""

    text = QueryText(tracer, call.dialect, call.use, fixed, _through_builder, rewriter.fork())
    text.walk(call.query)
    new = [slot for slot in text.slots if slot.value]
    if not new:
        return [], None
    if text.has_reserved and not call.passed:
        raise Declined(
            f"the driver would take the query's `{call.dialect.reserved}` for a placeholder"
        )
    if all(not slot.optional and _is_steady(tracer, slot, call.use) for slot in new):
        return text.replacements, _merged(call, text, [slot.value for slot in text.slots])
    if call.dialect.is_named:
        raise Declined("the query grows in steps, and its placeholders have names")
    return _in_steps(tracer, call, text, rewriter)


def _is_steady(tracer: Tracer, slot: Slot, use: Code) -> bool:
    """Whether the value means the same where the query runs as where it was built."""
    language = tracer.language
    if use.contains(slot.site):
        return True
    for part in slot.parts:
        is_pure = language.text.fullmatch(part.text) or language.number.fullmatch(part.text)
        if not is_pure and any(map(language.call, part.find(*language.calls))):
            return False
        for variable in part.find(language.variable):
            writes = tracer.writes(variable) if language.is_mention(variable) else []
            if any(part.end <= write.target.start < use.start for write in writes):
                return False
            if any(_hides(tracer, write, variable, use) for write in tracer.namesakes(variable)):
                return False
    between = use.syntax.content[slot.site.end : use.start].decode()
    return not any(f"{part.text} =" in between for part in slot.parts)


def _hides(tracer: Tracer, write: Write, variable: Code, use: Code) -> bool:
    """Whether the name stands for another variable where the query runs."""
    scope = write.scope
    is_inner = scope is not None and scope.contains(use) and not scope.contains(variable)
    return is_inner or not tracer.owner(variable).contains(use)


def _merged(call: QueryCall, text: QueryText, slots: Sequence[Value | None]) -> list[Value]:
    """The new values among those that were passed before, in the placeholders' order."""
    new = [value for value in slots if value]
    gaps = [position for position, value in enumerate(slots) if value is None]
    has_lists = any(value.many for value in call.passed)
    if call.dialect.is_named:
        if any(value.many for value in new):
            raise Declined(_MISMATCH)
        return new
    if call.dialect.is_numbered:
        if has_lists or (any(value.many for value in new) and len([*call.passed, *new]) > 1):
            raise Declined(_MISMATCH)
        return [*call.passed, *new]
    if not has_lists and len(gaps) == len(call.passed):
        if any(slot.optional for slot in text.slots if not slot.value):
            raise Declined(_MISMATCH)
        remaining = iter(call.passed)
        return [value or next(remaining) for value in slots]
    if has_lists and gaps and gaps[-1] - gaps[0] == len(gaps) - 1 and not text.has_unknown_text:
        return [*new[: gaps[0]], *call.passed, *new[gaps[0] :]]
    raise Declined(_MISMATCH)


def _in_steps(
    tracer: Tracer, call: QueryCall, text: QueryText, rewriter: StatementRewriter
) -> tuple[list[Replacement], list[Value]]:
    """Keeps a list of values in step with a query that grows, or has several forms."""
    language = tracer.language
    new = [slot for slot in text.slots if slot.value]
    _require_in_order(language, text.slots, call.use)
    if call.passed_list and language.is_variable(call.passed_list):
        _require_in_step(tracer, call.passed_list, text)
        name, edits, values = call.passed_list.text, [], list(call.passed)
    else:
        scope = language.function_of(new[0].site)
        name = free_list_name(language, scope, language.values_name_for(call.query, scope))
        edits = [_declaration(language, name, text, call.use)]
        runs = [Value(name, many=True) if slot.value else None for slot in text.slots]
        slots = [each for key, run in groupby(runs) for each in ([key] if key else run)]
        if sum(map(bool, slots)) > 1:
            raise Declined(_MISMATCH)
        values = _merged(call, text, slots)
    if call.dialect.is_numbered:
        text = _counted(tracer, call, name, rewriter)
    return [*text.replacements, *edits, *_appends(language, name, new, call.use)], values


def _counted(tracer: Tracer, call: QueryCall, name: str, rewriter: StatementRewriter) -> QueryText:
    """The query with placeholders that take their number from the list as it grows."""

    def growing(_value: Value, position: int) -> tuple[str, str]:
        return call.dialect.placeholder[0], f"{tracer.language.length_of(name)} + {position}"

    text = QueryText(tracer, call.dialect, call.use, growing, _through_builder, rewriter.fork())
    text.walk(call.query)
    sites = {slot.site for slot in text.slots if slot.value}
    if len(set(map(tracer.language.statement_of, sites))) < len(sites):
        raise Declined("one statement builds several parts of a query with numbered placeholders")
    return text


def _appends(language: Language, name: str, new: list[Slot], use: Code) -> list[Replacement]:
    edits = []
    for statement, slots in groupby(new, key=lambda slot: _holder(language, slot.site, use)):
        lines = []
        for condition, same in groupby(slots, key=lambda slot: slot.condition):
            if condition == NESTED:
                raise Declined("several conditions in one expression decide on the query")
            lines.append(
                language.appending(name, [s.value for s in same if s.value], condition, use)
            )
        if statement == use:
            edits.append(language.before(use, "\n".join(lines)))
        else:
            edits += language.after(statement, lines)
    return edits


def _holder(language: Language, site: Code, use: Code) -> Code:
    if use.contains(site):
        return use
    while language.choice(site.parent) or site.parent.type in language.string_parts:
        site = site.parent
    statement = language.statement_of(site)
    return use if statement.contains(use) else statement


def _require_in_order(language: Language, slots: list[Slot], use: Code) -> None:
    """The list grows as the statements run, so they must run in the order of the text."""
    new = [slot for slot in slots if slot.value]
    starts = [_holder(language, slot.site, use).start for slot in new]
    if starts != sorted(starts) or any(s.site.syntax.path != use.syntax.path for s in new):
        raise Declined("the parts of the query are built in another order than they are joined")
    targets: dict[Code, set[str]] = {}
    for slot in new:
        loop = slot.site.inside(*language.loops, *language.functions)
        if loop and not loop.contains(use):
            written = _holder(language, slot.site, use).find(language.variable)[0].text
            targets.setdefault(loop, set()).add(written)
    if any(len(names) > 1 for names in targets.values()):
        raise Declined("one loop builds several parts of the query")


def _require_in_step(tracer: Tracer, passed: Code, text: QueryText) -> None:
    """The code keeps its list level with its placeholders wherever a new value is to be added."""
    language, steps = tracer.language, tracer.steps(passed)
    added: list[Code] = []
    for step in steps:
        is_list = step.values and step.values[0].type in language.growing_lists
        if step.kind != "push" and not (is_list and (step.kind == "append" or step is steps[0])):
            raise Declined(_MISMATCH)
        added += step.values if step.kind == "push" else step.values[0].items
    for mention in tracer.mentions(passed):
        is_measured = language.length_of(passed.text) in mention.parent.parent.text
        if mention != passed and not language.write_at(mention) and not is_measured:
            raise Declined(f"`{passed.text}` is used elsewhere too")
    old = 0
    for slot in text.slots:
        old += slot.value is None
        if slot.value:
            end = _holder(language, slot.site, text.use).end
            is_level = text.dialect.is_numbered or old == sum(each.start < end for each in added)
            if not steps or steps[0].target.start > slot.site.start or not is_level:
                raise Declined(_MISMATCH)


def _declaration(language: Language, name: str, text: QueryText, use: Code) -> Replacement:
    first = next(slot.site for slot in text.slots if slot.value)
    for inner in (first, *first.ancestors()):
        block = inner.parent
        if block.type in language.blocks and all(map(block.contains, (use, *text.steps))):
            return lines_before(inner, language.declaring(name, "[]", use))
    raise Declined("there is no place for a list of the query's values")


def _through_builder(outer: QueryText, call: Code, function: Code) -> Value | None:
    """A function returns SQL. It can return the values too, if nobody else calls it."""
    tracer, language = outer.tracer, outer.tracer.language
    returned = language.returned(function)
    if len(returned) != 1 or function.contains(call):
        raise Declined("the function that builds the query returns it in several places")
    inner = QueryCall(returned[0], outer.dialect, lambda _: [], returned[0])
    edits, values = _collect(tracer, inner, outer.rewriter)
    outer.rewriter.rewrite(" piece ")
    if values is None:
        outer.has_unknown_text = True
        return None
    if len(tracer.calls_of(function)) != 1:
        raise Declined("a function builds the query, and other code depends on what it returns")
    scope = language.function_of(call)
    name = free_list_name(language, scope, language.values_name_for(call.parent.items[0], scope))
    outer.replacements += edits
    outer.replacements += language.returning_pair(function, returned[0], language.list_of(values))
    outer.replacements += _receiving(language, call, name)
    return Value(name, many=True)


def _receiving(language: Language, call: Code, values: str) -> list[Replacement]:
    holder = call.parent
    write = language.write_at(holder.items[0]) if language.is_variable(holder.items[0]) else None
    if write and write.kind == "set" and write.scope and len(holder.items) == 2:
        return [write.target.replace(language.unpacking(write.target.text, values))]
    query = unused_name(language.function_of(call), *map(language.variable_named, ("query", "sql")))
    line = language.declaring(language.unpacking(query, values), call.text, call)
    return [language.before(call, line), call.replace(query)]

"""A fix may not make an error go unnoticed."""

import re
from collections import Counter

from analyzers.repair.gates.code import Code, remembered, statements
from analyzers.repair.gates.knowledge import knowledge, words
from analyzers.repair.gates.trial import Failed, Trial
from retrieval.parsing.outline import Node

_HANDLERS = ("except_clause", "catch_clause", "rescue")
_NOTHING = r"""(None|null|NULL|nil|undefined|[Ff]alse|0|""|''|\[\]|\{\}|\(\)|List\.of\(\))"""
_QUIET = re.compile(rf"(pass|\.\.\.|continue|break|next|return( {_NOTHING})?|{_NOTHING})?;?")
_PLAIN_RESULT = re.compile(r"(?is)return\b(?!.*(err|fail|invalid|bad|-1|\b[45]\d\d\b|\be\b)).*")
_CATCHES_ALL = re.compile(r"\b(Exception|BaseException|Throwable|StandardError|RuntimeException)\b")


def no_swallowed_error(trial: Trial) -> None:
    for revision in trial.revisions:
        old, new = revision.old, revision.new
        known = {call.name for call in old.facts.calls} - words(knowledge().trifles)
        handlers = _quiet_handlers(new)
        if len(handlers) > len(_quiet_handlers(old)):
            for handler in filter(revision.touches, handlers):
                _check_handler(new, handler, known)
        before, after = _dropped_errors(old), _dropped_errors(new)
        if after.total() > before.total():
            raise Failed(f"`{next(iter(after - before))}` drops an error")
    trial.require_parsers()


def _check_handler(code: Code, handler: Node, known: set[str]) -> None:
    """One that only guards a new conversion, and leaves, is how input is refused."""
    attempt, body = code.parent(handler), _body(handler)
    guarded = [call.name for call in code.calls_in(attempt) if call.span.end <= handler.span.start]
    goes_on = not any(map(code.leaves, statements(body)))
    if known.intersection(guarded) or (_catches_all(code, handler) and goes_on):
        raise Failed(f"its handler {code.quote(handler)} hides an error from the caller")


@remembered
def _quiet_handlers(code: Code) -> list[Node]:
    return [node for node in code.nodes if node.type in _HANDLERS and _is_quiet(code, node)]


def _is_quiet(code: Code, handler: Node) -> bool:
    """It only logs, does nothing, or gives a result that does not speak of a failure."""
    rest = [each for each in statements(_body(handler)) if not code.logs(each)]
    return all(
        _QUIET.fullmatch(code.text(each))
        or (_catches_all(code, handler) and _PLAIN_RESULT.fullmatch(code.text(each)))
        for each in rest
    )


def _catches_all(code: Code, handler: Node) -> bool:
    body = _body(handler)
    clause = code.between(handler.span.start, body.span.start if body else handler.span.end)
    return _CATCHES_ALL.search(clause) is not None or not re.search(r"[A-Z]", clause)


def _body(handler: Node) -> Node | None:
    return handler.child("body") or next((c for c in handler.children if c.type == "block"), None)


@remembered
def _dropped_errors(code: Code) -> Counter[str]:
    matches = re.finditer(code.dialect.swallowing, code.without_comments)
    return Counter(" ".join(match[0].split()) for match in matches)

"""How a JavaScript function turns bad input away without bringing the process down."""

import re

from analyzers.repair.templates.javascript.language import JAVASCRIPT, semicolon
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer

_MOST_CALLERS = 4
_RESPONSE = re.compile(r"res|resp|response")
_CALLBACK = re.compile(r"cb|callback|done")
_RUNS_AT_ONCE = (
    "map",
    "forEach",
    "filter",
    "flatMap",
    "reduce",
    "some",
    "every",
    "Promise",
    "then",
)


def guard(tracer: Tracer, code: Code, condition: str, message: str) -> str:
    """A statement to put next to the code. A handler answers, and other code reports an error."""
    end = semicolon(code)
    lines = "".join(f"\t{line}{end}\n" for line in _refusal(tracer, code, message))
    return f"if ({condition}) {{\n{lines}}}"


def _refusal(tracer: Tracer, code: Code, message: str) -> list[str]:
    function = JAVASCRIPT.function_of(code)
    names, text = JAVASCRIPT.parameters(function), JAVASCRIPT.string(message, (), code)
    if response := _response(function):
        if re.search(rf"\b{response}\.(status|send\w*|json|download|render)\(", function.text):
            return [f"{response}.status(400).send({text})", "return"]
        return [f"{response}.statusCode = 400", f"{response}.end({text})", "return"]
    if names and _CALLBACK.fullmatch(names[-1]) and _takes_error_first(function, names[-1]):
        return [f"{names[-1]}(new Error({text}))", "return"]
    if not _is_caught(tracer, code, depth=0):
        raise Declined("an error that is thrown here could end the whole process")
    return [f"throw new Error({text})"]


def _response(function: Code) -> str | None:
    """The response of the handler that this function is, or is a callback of."""
    names = JAVASCRIPT.parameters(function)
    own = next((name for name in names if _RESPONSE.fullmatch(name)), None)
    if own:
        is_handler = re.search(
            rf"\b{own}\.(status|send\w*|json|end|download|writeHead)\(|pipe\({own}", function.text
        )
        # The same name is also given to the reply that a client gets.
        return own if is_handler else None
    call = JAVASCRIPT.call(function.parent.parent)
    if call and function in call.arguments and call.name not in _RUNS_AT_ONCE:
        return _response(JAVASCRIPT.function_of(function))
    return None


def _takes_error_first(function: Code, callback: str) -> bool:
    calls = [call for call in map(JAVASCRIPT.call, function.find("call_expression")) if call]
    is_passed_on = any(call.arguments and call.arguments[-1].text == callback for call in calls)
    return is_passed_on or bool(
        re.search(rf"\b{callback}\((null|err\w*|new Error)\b", function.text)
    )


def _is_caught(tracer: Tracer, code: Code, depth: int) -> bool:
    """Whether a `try`, a framework or an outside caller gets what is thrown at this place."""
    function = JAVASCRIPT.function_of(code)
    for above in code.ancestors():
        is_tried = above.node.field == "body" and above.parent.child("handler")
        if is_tried and function.contains(above):
            return True
    holder = JAVASCRIPT.call(function.parent.parent)
    if depth > _MOST_CALLERS:
        return False
    if function == code.root:
        return True
    if holder and function in holder.arguments and holder.name in _RUNS_AT_ONCE:
        return _is_caught(tracer, holder.code, depth + 1)
    is_handler = any(map(_RESPONSE.fullmatch, JAVASCRIPT.parameters(function)))
    runs_at_once = is_handler and not function.text.startswith("async")
    if runs_at_once and tracer.imported_among(["express", "fastify", "restify"]):
        return True
    calls = tracer.calls_of(function)
    if not calls:
        return not is_handler and not (holder and function in holder.arguments)
    return all(
        _is_handled_promise(function, call.code) or _is_caught(tracer, call.code, depth + 1)
        for call in calls
    )


def _is_handled_promise(function: Code, call: Code) -> bool:
    is_promise = function.text.startswith("async") or "new Promise" in function.text
    chained = [above.text_of("property") for above in call.ancestors() if above.start == call.start]
    return is_promise and "catch" in chained

"""Writes a guard that leaves a Go function in the way that it reports its other failures."""

import re

from analyzers.repair.templates.go.source import fields, function_of, imports
from analyzers.repair.templates.syntax import Code, Declined

_ZERO = (
    (r"string", '""'),
    (r"bool", "false"),
    (r"u?int\d*|float\d+|byte|rune|time\.Duration", "0"),
    (r"(\*|\[\]|map\[|chan |func\(|interface|io\.).*|any|error|(os|fs)\.FileInfo", "nil"),
)


def guard(place: Code, condition: str, message: str) -> str:
    steps = "".join(f"\t{step}\n" for step in _leaving(place, message))
    return f"if {condition} {{\n{steps}}}"


def _leaving(place: Code, message: str) -> list[str]:
    function = function_of(place)
    _require_nothing_held(function, place)
    results = [written for _, written in fields(function.child("result"))]
    by_type = {written: name for name, written in fields(function.child("parameters"))}
    if results[-1:] == ["error"]:
        if "echo.Context" in by_type:
            return [f'return echo.NewHTTPError(http.StatusBadRequest, "{message}")']
        has_fmt = "fmt" in imports(place) and "errors" not in imports(place)
        error = f'{"fmt.Errorf" if has_fmt else "errors.New"}("{message}")'
        return ["return " + ", ".join([*(_zero(each, function) for each in results[:-1]), error])]
    if not results and (writer := by_type.get("http.ResponseWriter", "_")) != "_":
        return [f'http.Error({writer}, "{message}", http.StatusBadRequest)', "return"]
    if not results and (context := by_type.get("*gin.Context")):
        return [f'{context}.String(http.StatusBadRequest, "{message}")', "return"]
    if function.text_of("name") == "main" and "log" in imports(place):
        return [f'log.Fatal("{message}")']
    if results[1:] == ["bool"]:
        return [f"return {_zero(results[0], function)}, false"]
    raise Declined("the function has no way to report a failure")


def _require_nothing_held(function: Code, place: Code) -> None:
    for call in function.find("call_expression"):
        is_release = re.fullmatch(r".*\.R?Unlock", call.text_of("function"))
        if is_release and call.start > place.start and not call.inside("defer_statement"):
            raise Declined("an early return would leave a lock held")


def _zero(written: str, function: Code) -> str:
    for pattern, zero in _ZERO:
        if re.fullmatch(pattern, written):
            return zero
    is_struct = f"{written}{{" in function.text or f"type {written} struct" in function.root.text
    return f"{written}{{}}" if is_struct else f"*new({written})"

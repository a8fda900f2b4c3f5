"""Reads the types that PHP's doc comments give: `@return`, `@var`, `@param` and `@mixin`."""

import re

_TYPE = r"((?:[^\s<{(]|[<{(][^\n]*?[>})](?![,>}) ]*[>})]))+)"
_RESULT = re.compile(rf"@(?:return|var)\s+{_TYPE}")
_VARIABLE = re.compile(rf"@(?:param|var)\s+{_TYPE}\s+&?(\$\w+)")
_STAND_IN = re.compile(r"@(mixin|see)\s+([\\\w]+)(?![\\\w:])")
_LONGEST = 8000


def result_type(comment: str) -> str | None:
    found = _RESULT.search(comment[:_LONGEST])
    return found[1] if found else None


def variable_type(comment: str, variable: str) -> str | None:
    typed = _VARIABLE.findall(comment[:_LONGEST])
    return next((written for written, name in typed if name == variable), None)


def forwarded_types(comment: str) -> list[str]:
    """The classes that receive the calls which this one does not define.

    A facade lists its methods with `@method` and names their class with `@see`.
    """
    is_facade = "@method static" in comment
    return [name for tag, name in _STAND_IN.findall(comment) if tag == "mixin" or is_facade]

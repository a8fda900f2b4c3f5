"""Reads the types that JSDoc comments give, and the names that they import or define."""

import re
from typing import NamedTuple

_TYPE = r"\{((?:[^{}]|\{[^{}]{0,400}\}){1,400})\}"
_RESULT = re.compile(rf"@returns?\s+{_TYPE}")
_VALUE = re.compile(rf"@type\s+{_TYPE}")
_PARAMETER = re.compile(rf"@(?:param|arg|argument)\s+{_TYPE}\s+\[?([\w$]+)(?![\w$.])")
_LOCAL = re.compile(
    rf"(?:@type\s+{_TYPE}\s*\*/\s*)?\b(?:const|let|var)\s+([\w$]+)"
    rf"(?:\s*=\s*/\*\*\s*@type\s+{_TYPE})?"
)
_ALIAS = re.compile(rf"@typedef\s+{_TYPE}\s+([\w$]+)")
_IMPORT = re.compile(r"""@import\s+([^@'"]{1,2000}?)\sfrom\s+['"]([^'"\n]+)['"]""")
_IMPORTED = re.compile(r"([\w$]+|\*)(?:\s+as\s+([\w$]+))?")
_MARGIN = re.compile(r"\n\s*\*")
_INLINE_IMPORT = re.compile(r"""import\(['"]([^'"]+)['"]\)""")
_MODULE_MARK = "_module_"


class Imported(NamedTuple):
    module: str
    name: str | None
    """None for the module itself."""


def result_type(comment: str) -> str | None:
    found = _RESULT.search(comment)
    return found[1] if found else None


def value_type(comment: str) -> str | None:
    found = _VALUE.search(comment)
    return found[1] if found else None


def parameter_type(comment: str, parameter: str) -> str | None:
    return next((type_ for type_, name in _PARAMETER.findall(comment) if name == parameter), None)


def local_type(code: str, local: str) -> str | None:
    """That of the last declaration of this name: from a comment above it, or from a cast."""
    types = [above or cast for above, name, cast in _LOCAL.findall(code) if name == local]
    return (types[-1] or None) if types else None


def type_names(source: str) -> dict[str, Imported | str]:
    """What `@import` brings, and the type that each `@typedef` stands for."""
    names: dict[str, Imported | str] = {name: type_ for type_, name in _ALIAS.findall(source)}
    for clause, module in _IMPORT.findall(source):
        outside, _, braced = _MARGIN.sub(" ", clause).partition("{")
        for name, alias in _IMPORTED.findall(outside):
            names[alias or name] = Imported(module, None if name == "*" else "default")
        for name, alias in _IMPORTED.findall(braced):
            names[alias or name] = Imported(module, name)
    return names


def with_modules_as_names(type_: str) -> str:
    """Makes `import('./a').B` a dotted name, whose first part `module_named` can read."""
    return _INLINE_IMPORT.sub(lambda found: _MODULE_MARK + found[1].encode().hex(), type_)


def module_named(name: str) -> str | None:
    found = re.fullmatch(rf"{_MODULE_MARK}((?:[0-9a-f]{{2}})+)", name)
    return bytes.fromhex(found[1]).decode(errors="replace") if found else None

"""What queries cannot say about C: names within declarators, and macros that mislead the parser."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

_WRAPPERS = ("parenthesized_declarator", "attributed_declarator", "reference_declarator")
_DECLARATION_START = re.compile(rb"\n((?:[A-Za-z_]\w*[ \t*]+){2,8})(?:\w+ ?\(|\(\w+ \*\w+\))")
# `static void TARGET("sse2") name(`, and `extern ALLOC_SIZE(2) void *name(`.
_BEFORE_NAME = re.compile(
    rb"(\n(?:[A-Za-z_]\w*+[ *]++){1,5}?)([A-Z_][A-Z\d_]{3,60}+\([\w\"., ]{0,40}+\))"
    rb"(?= (?>(?:\w++[ *]++){0,5})(?![A-Z\d_]+\(|noexcept|throw)\w++\()"
)
# `typedef int (CALL *name)(`.
_BEFORE_POINTER = re.compile(rb"\(([A-Z_]*(?:CALL|API|APIENTRY|CALLBACK))(?= ?\* ?\w+\) ?\()")
_AFTER_PROTOTYPE = re.compile(
    rb"(\n[A-Za-z_][\w \t*]{1,120}\([^;{}#]{0,600}?\) )"
    rb"((?:[A-Z_][A-Z\d_]{3,60}(?:\([\w, ]*\))? ?){1,4});"
)
_WORD = re.compile(rb"\w+")
_ANNOTATION = re.compile(
    rb"(?:\w*_)?(?:DECLSPEC|EXPORT|IMPORT|EXTERN|PUBLIC|INLINE|NORETURN|DEPRECATED|UNUSED|MALLOC)"
    rb"|[A-Z_]*(?:CALL|API|APIENTRY)|CALLBACK"
)
# Macros can make a keyword look like a name: after `#endif`, `else if (x) {}` reads as a function.
_KEYWORDS = re.compile(
    rb"if|else|for|while|switch|return|sizeof|void|char|int|long|float|double|unsigned|const|static"
)
_NOT_A_TYPE = frozenset({b"extern", b"static", b"inline", b"const", b"typedef", b"struct"})


def read_declarator(kind: str, node: "Node") -> "tuple[str, Node] | None":
    """The name within `*name`, `name[4]` or `name(int)`. The last of these declares a function."""
    nearest = ""
    while (shape := node.type).endswith("declarator"):
        if shape in _WRAPPERS:
            inner = next((each for each in node.named_children if "ms_" not in each.type), None)
        else:
            inner, nearest = node.child_by_field_name("declarator"), shape
        if inner is None:
            return (kind, node) if kind == "parameter" else None
        node = inner
    is_function = nearest == "function_declarator"
    if kind == "function" and not is_function:
        return None
    is_short = kind != "parameter" and node.end_byte - node.start_byte <= len("unsigned")
    if is_short and _KEYWORDS.fullmatch(node.text or b""):
        return None
    return ("prototype" if is_function and kind == "variable" else kind), node


def blank_annotations(source: bytes) -> bytes:
    """Blanks export and calling-convention macros, as in `MY_API int WINAPI run(void) PURE;`.

    The grammar takes the first for the type, and often loses the function's name.
    """
    blanked = _BEFORE_NAME.sub(lambda found: found[1] + b" " * len(found[2]), b"\n" + source)
    blanked = _DECLARATION_START.sub(_without_annotations, blanked)
    blanked = _BEFORE_POINTER.sub(lambda found: b"(" + b" " * len(found[1]), blanked)
    return _AFTER_PROTOTYPE.sub(lambda found: found[1] + b" " * len(found[2]) + b";", blanked)[1:]


def _without_annotations(start: re.Match[bytes]) -> bytes:
    lead = start[1]
    if lead.islower():
        return start[0]
    blanked = _WORD.sub(lambda w: b" " * len(w[0]) if _ANNOTATION.fullmatch(w[0]) else w[0], lead)
    if _NOT_A_TYPE.issuperset(_WORD.findall(blanked)):
        return start[0]
    return b"\n" + blanked + start[0][1 + len(lead) :]

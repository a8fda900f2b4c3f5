"""Spells shapes as layouts."""

from dataclasses import dataclass

from retrieval.languages.c.layouts import ELEMENT
from retrieval.parsing.lowering.shapes import Shape


@dataclass(slots=True, eq=False)
class ArrayShape(Shape):
    length: str = ""
    """A number, a field of `GLOBALS`, or empty."""


@dataclass(slots=True, eq=False)
class UntaggedShape(Shape):
    label: str = ""
    """Stands for the record's name."""


def layout_of(shape: Shape) -> str:
    """Empty, or ending in no name, where the type is `void` or not known."""
    spelled = ""
    while shape.name is None and shape.kind in ("array", "pointer"):
        length = shape.length if isinstance(shape, ArrayShape) else ""
        spelled += ELEMENT if shape.kind == "pointer" else f"[{length}]"
        shape = shape.element or Shape()
    return spelled + (shape.label if isinstance(shape, UntaggedShape) else shape.name or "")


def forget_disputed_length(shape: Shape, earlier: Shape | None) -> None:
    """For an array that each arm of an `#if` declares with a length of its own."""
    if isinstance(shape, ArrayShape) and isinstance(earlier, ArrayShape):
        is_agreed = earlier.length in ("", shape.length)
        shape.length = shape.length if is_agreed else ""

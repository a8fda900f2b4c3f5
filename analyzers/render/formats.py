"""The output formats, by name."""

from importlib import import_module
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from analyzers.report import Report

Format = Literal["text", "json", "sarif", "markdown"]


def render(report: "Report", format: Format) -> str:
    """Calls `render_FORMAT` in the module of that name. Only that format is loaded."""
    module = import_module(f"analyzers.render.{format}")
    rendered: str = getattr(module, f"render_{format}")(report)
    return rendered

"""A comparison as one HTML page that runs no script and loads nothing."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from scoring.aacr.comparison import Comparison
from scoring.aacr.render import plots, tables


def as_page(comparison: Comparison) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("page.html").render(
        names=[run.name for run in comparison.runs],
        introduction=tables.introduction(comparison.runs[0]),
        remarks=tables.remarks(comparison.runs),
        tables=[table for table in tables.comparison_tables(comparison) if table.rows],
        plots=plots.plots_of(comparison.runs),
        frame=plots,
    )

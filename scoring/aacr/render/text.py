"""Tables in aligned plain text, which is never wrapped or cut."""

from collections.abc import Sequence

from rich.cells import cell_len

from analyzers.render.text import harmless
from scoring.aacr.render.tables import Table


def as_text(introduction: str, tables: Sequence[Table], remarks: Sequence[str]) -> str:
    blocks = [[_one_line(introduction)], *(_lines(table) for table in tables if table.rows)]
    if remarks:
        blocks.append([_one_line(remark) for remark in remarks])
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _lines(table: Table) -> list[str]:
    rows = [[_one_line(cell) for cell in row] for row in (table.heads, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = [_one_line(table.title)]
    for row in rows:
        cells = []
        for position, (cell, width) in enumerate(zip(row, widths, strict=True)):
            padding = " " * (width - cell_len(cell))
            cells.append(cell + padding if position < table.text_columns else padding + cell)
        lines.append(f"  {'  '.join(cells)}".rstrip())
    return lines


def _one_line(text: str) -> str:
    return harmless(" ".join(text.split()))

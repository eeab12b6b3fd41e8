"""Cells of tables inside a text (CSV, TSV, Markdown), whose headings are field names too."""

import re
from collections.abc import Iterator

from sluicegate.masking.fields import Field, Fields

# Short cells, at the top of the text or after a line that cannot be a row, with a line below.
_HEADINGS = [
    (
        re.compile(
            rf"(?:\A|\A[^\n{d}]*\n|\n[^\n{d}]*\n)((?:[^\n{d}]{{0,48}}{d})+[^\n{d}]{{0,48}})\n"
        ),
        re.compile(rf' *(?:"((?:[^"]|""){{0,4000}})"|([^{d}\n]*)) *({d}|\r?\n|\Z)'),
        d[-1],
    )
    for d in (",", ";", "\t", r"\|")
]


def named_cells(text: str, fields: Fields) -> Iterator[tuple[int, int, Field]]:
    """Start, end and field of each cell whose heading names an entity."""
    for heading_line, cell, delimiter in _HEADINGS:
        at = 0
        while delimiter in text and (heading := heading_line.search(text, at)):
            columns = [fields(name) for name in heading[1].split(delimiter)]
            at = heading.end()
            while any(column.rules for column in columns) and len(row := _row(cell, text, at)) > 1:
                for field, match in zip(columns, row, strict=False):
                    if field.rules:
                        yield *match.span(1 if match[1] is not None else 2), field
                at = row[-1].end()
            at -= 1


def _row(cell: re.Pattern[str], text: str, at: int) -> list[re.Match[str]]:
    row = []
    while match := cell.match(text, at):
        row.append(match)
        at = match.end()
        if match[3] in ("", "\n", "\r\n"):
            break
    return row

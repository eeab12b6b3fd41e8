"""Cells of tables inside a text (CSV, TSV, Markdown), whose headings are field names too."""

import re
from collections.abc import Iterator

from sluicegate.masking.fields import Field, Fields

# Headings are short cells, after a line that cannot be a row.
_KINDS = [
    (
        delimiter,
        re.compile(rf"\n[^\n{d}]*+\n((?:[^\n{d}]{{0,48}}+{d})++[^\n{d}]{{0,48}}+)\n"),
        re.compile(rf' *+(?:"((?:[^"]|""){{0,4000}}+)" *|([^{d}\n]*+))({d}|\r?\n|\Z)'),
    )
    for delimiter, d in ((",", ","), (";", ";"), ("\t", r"\t"), ("|", r"\|"))
]
_ABOVE = "\n\n"


def named_cells(text: str, fields: Fields) -> Iterator[tuple[int, int, Field]]:
    """Start, end and field of each cell whose heading names an entity."""
    text = _ABOVE + text
    for delimiter, heading_line, cell in _KINDS:
        at = 0 if delimiter in text else len(text)
        while heading := heading_line.search(text, at):
            columns = [fields(name) for name in heading[1].split(delimiter)]
            wanted = [(place, field) for place, field in enumerate(columns) if field.rules]
            at = heading.end()
            while wanted and len(row := _row(cell, text, at)) > 1:
                for place, field in wanted[: len(row)]:
                    if place < len(row):
                        start, end = row[place].span(1 if row[place][1] is not None else 2)
                        yield start - len(_ABOVE), end - len(_ABOVE), field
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

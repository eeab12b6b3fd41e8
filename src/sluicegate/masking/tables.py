"""Cells of tables inside a text (CSV, TSV, Markdown, HTML), whose headings are field names too."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from sluicegate.masking.fields import UNNAMED, Field, Fields

Cell = tuple[int, int, Field]

_TOP_LINES = 8  # a title, a date and notes may stand above the headings
_LINE = re.compile(r"[^\n]*\n?")
_NUMBER = re.compile(r"[0-9]{5}")
_ONE_HEADING = re.compile(r'"?\w+(?: \w+)?"?\r?\n')
_SENTENCE = re.compile(r"[^\W\d]{2} [^\W\d]{2}")
_RULING = re.compile(r" *:?-+:? *")  # under the headings in Markdown
_TAG = re.compile(r"<(/?)(table|tr|th|td|dt|dd)\b[^<>]{0,1000}+>", re.IGNORECASE)
_ONLY_TEXT = re.compile(r"(?>\s|<[^<>]*+>)*+([^<>]++)(?>\s|<[^<>]*+>)*+")


@dataclass(frozen=True, slots=True)
class _Kind:
    delimiter: str
    headings: re.Pattern[str]  # a line of short cells
    later_headings: re.Pattern[str]  # the same, after a line that is no row
    cell: re.Pattern[str]


def _kind(delimiter: str) -> _Kind:
    d = re.escape(delimiter)
    headings = rf"((?>[^\n{d}]{{0,48}}+{d})++[^\n{d}]{{0,48}}+)\n"
    return _Kind(
        delimiter,
        re.compile(headings),
        re.compile(rf"\n[^\n{d}]*+\n(?={headings})"),
        re.compile(rf' *+(?:"((?>[^"]|""){{0,4000}}+)" *|([^{d}\n]*+))({d}|\r?\n|\Z)'),
    )


_KINDS = [_kind(delimiter) for delimiter in ",;\t|"]


def could_hold_table(text: str) -> bool:
    return "\n" in text or ("<" in text and _TAG.search(text) is not None)


def named_cells(text: str, fields: Fields) -> Iterator[Cell]:
    """Start, end and field of each cell whose heading names an entity, or an ID beside one."""
    if "<" in text:
        yield from _html_cells(text, fields)
    if "\n" not in text:
        return
    lines = [line for line, _ in zip(_LINE.finditer(text), range(_TOP_LINES), strict=False)]
    yield from _one_column(text, lines[0], fields)
    for kind in _KINDS:
        if kind.delimiter not in text:
            continue
        top = [kind.headings.match(text, line.start()) for line in lines]
        later = _named(kind.later_headings.finditer(text), kind, fields)
        ends = [*(start for start, _, _ in later), len(text)]
        # A top line may be a row that reads like headings, so it does not end the table above.
        for start, below, columns in _named(top, kind, fields):
            if start not in ends:
                end = next(end for end in ends if end > start)
                yield from _cells(text, below, end, kind, columns)
        for (_, below, columns), end in zip(later, ends[1:], strict=True):
            yield from _cells(text, below, end, kind, columns)


def _named(
    candidates: Iterable[re.Match[str] | None], kind: _Kind, fields: Fields
) -> list[tuple[int, int, list[Field]]]:
    """Of the lines that could be headings, those that name an entity: start, end and columns."""
    named = []
    for match in candidates:
        if match and not _NUMBER.search(match[1]):
            columns = [fields(name) for name in match[1].split(kind.delimiter)]
            if any(field.rules for field in columns):
                named.append((match.start(1), match.end(1) + 1, columns))
    return named


def _cells(text: str, at: int, end: int, kind: _Kind, columns: list[Field]) -> Iterator[Cell]:
    interrupted = False
    while at < end:
        row = []
        while match := kind.cell.match(text, at):
            row.append(match)
            at = match.end()
            if match[3] != kind.delimiter:
                break
        # Past a blank line or a note, only what has the table's width is still a row.
        interrupted |= len(row) == 1
        if len(row) == len(columns) or not interrupted:
            for cell, field in zip(row, columns, strict=False):
                if (field.rules or field.ordinary) and not _RULING.fullmatch(cell[2] or ""):
                    yield *cell.span(2 if cell[1] is None else 1), field


def _one_column(text: str, heading: re.Match[str], fields: Fields) -> Iterator[Cell]:
    if _ONE_HEADING.fullmatch(heading[0]) and (field := fields(heading[0])).rules:
        for line in _LINE.finditer(text, heading.end()):
            if _SENTENCE.search(line[0]):
                return
            yield line.start(), line.end(), field


def _html_cells(text: str, fields: Fields) -> Iterator[Cell]:
    """A cell is named by the `th` or `dt` right before it, and by the last row of `th` above."""
    columns: list[Field] = []
    row: list[Field | None] = []  # None for a cell that is no heading
    for tag, following in pairwise(_TAG.finditer(text)):
        name = tag[2].lower()
        if name in ("table", "tr"):
            if name == "table":
                columns = []
            elif row and None not in row:
                columns = list(filter(None, row))
            row = []
        elif not tag[1]:
            content = _ONLY_TEXT.fullmatch(text, tag.end(), following.start())
            if name in ("th", "dt"):
                row.append(fields(content[1]) if content else UNNAMED)
                continue
            for field in (*row[-1:], *columns[len(row) : len(row) + 1]):
                if content and field and field.rules:
                    yield *content.span(1), field
            row.append(None)

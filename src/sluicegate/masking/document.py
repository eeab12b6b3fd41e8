"""A copy of a JSON value, seen as columns: its strings and numbers by the name of their field."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from sluicegate.core import exact
from sluicegate.core.exact import Json
from sluicegate.masking.fields import Field, Fields

_PAIR_NAMES = ("name", "key", "field", "label", "type", "Name", "Key")
_HEADINGS = ("columns", "headers", "header", "fields", "cols")
_ATTACHMENT = {"type", "mimeType", "data"}


class Column:
    """The values under one name, each with the list or object that holds it and its place there."""

    def __init__(self, field: Field, cells: list[Any]) -> None:
        self.field = field
        self.texts = list(map(str, cells[2::3]))
        self._cells = cells

    def replace(self, changes: Mapping[str, str]) -> None:
        cells = self._cells
        for holder, place, text in zip(cells[::3], cells[1::3], self.texts, strict=True):
            if text in changes:
                holder[place] = changes[text]


class Document:
    def __init__(self, value: Json, fields: Fields, *, attachments: bool = False) -> None:
        """With `attachments`, the base64 of a binary block is left out."""
        self._fields, self._attachments = fields, attachments
        self._root = [value]
        self._objects: list[dict[str, Json]] = []
        self._embedded: list[tuple[Any, Any, str, Json]] = []
        self._cells: defaultdict[str, list[Any]] = defaultdict(list)
        self._pending: list[tuple[Any, str, Any]] = [(self._root, "", None)]
        self._walk()
        self.keys: set[str] = set().union(*self._objects)
        self.columns = [Column(fields(name), cells) for name, cells in self._cells.items()]

    def rename(self, changes: Mapping[str, str]) -> None:
        for holder in self._objects:
            if not changes.keys().isdisjoint(holder):
                items = list(holder.items())
                holder.clear()
                for number, (key, value) in enumerate(items, 1):
                    key = changes.get(key, key)
                    # Two keys may now read alike, and neither value may be lost.
                    while key in holder:
                        key += f"#{number}"
                    holder[key] = value

    def value(self) -> Json:
        for holder, place, text, parsed in reversed(self._embedded):
            holder[place] = text if holder[place] == parsed else exact.text(holder[place])
        self._embedded.clear()
        return self._root[0]

    def _walk(self) -> None:
        pending, cells = self._pending, self._cells
        while pending:
            holder, name, headings = pending.pop()
            places: Iterator[tuple[str, Any]]
            if type(holder) is list:
                is_row = headings and len(headings) == len(holder) and headings != holder
                names = headings if is_row else [name] * len(holder)
                headings = headings or self._first_row(holder)
                places = zip(names, enumerate(holder), strict=True)
            else:
                self._objects.append(holder)
                headings = _headings(holder)
                places = self._named_members(holder, name)
            for label, (place, item) in places:
                kind = type(item)
                if kind is str and item[:1] in "{[" and (parsed := self._parse(item, label)):
                    self._embedded.append((holder, place, item, parsed))
                    item, kind = parsed, type(parsed)
                if kind is str or kind is int or kind is Decimal or kind is float:
                    cells[label] += (holder, place, item)
                elif isinstance(item, dict):
                    holder[place] = copy = dict(item)
                    pending.append((copy, label, None))
                elif isinstance(item, list | tuple):
                    holder[place] = items = list(item)
                    rows = type(holder) is list or (items and isinstance(items[0], list))
                    pending.append((items, label, headings if rows else None))
                elif item is not None and kind is not bool:
                    cells[label] += (holder, place, item)

    def _named_members(self, holder: dict[str, Json], name: str) -> Iterator[tuple[str, Any]]:
        if self._attachments and holder.keys() == _ATTACHMENT and _is_base64(holder["data"]):
            return ((key, (key, holder[key])) for key in ("type", "mimeType"))
        names: Any = holder
        if name and self._fields(name).rules:  # {"card": {"number": ...}}
            names = [k if self._fields(k).rules else f"{name[-100:]} {k}" for k in holder]
        for slot in ("value", "Value"):  # {"name": "ssn", "value": ...}
            for key in _PAIR_NAMES if slot in holder else ():
                if isinstance(label := holder.get(key), str) and self._fields(label).rules:
                    names = [label if k == slot else n for k, n in zip(holder, names, strict=True)]
        return zip(names, holder.items(), strict=True)

    def _first_row(self, rows: list[Json]) -> list[str] | None:
        """The headings of a sheet: [["name", "ssn"], ["Ada", 219099999]]."""
        first = rows[0] if len(rows) > 1 else None
        if isinstance(first, list) and all(isinstance(cell, str) for cell in first):
            return first if any(self._fields(cell).rules for cell in first) else None
        return None

    def _parse(self, text: str, name: str) -> Json:
        """The JSON inside a string, unless its field says that all of it is one value."""
        if text.rstrip()[-1:] not in ("]", "}") or self._fields(name).rules:
            return None
        try:
            return _decoder.decode(text)
        except (ValueError, RecursionError):
            return None


def _distinct_keys(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    """A repeated key would hide a value from us, so such a string is read as text."""
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError
    return found


def _no_constant(_: str) -> None:
    raise ValueError


_decoder = json.JSONDecoder(
    object_pairs_hook=_distinct_keys, parse_float=Decimal, parse_constant=_no_constant
)


def _headings(holder: dict[str, Json]) -> list[str] | None:
    """The names in {"columns": [...], "rows": [[...]]}."""
    for key in _HEADINGS:
        if key in holder and isinstance(listed := holder[key], list):
            names = [item.get("name") if isinstance(item, dict) else item for item in listed]
            if all(isinstance(name, str) for name in names):
                return names  # type: ignore[return-value]
    return None


def _is_base64(data: Json) -> bool:
    return isinstance(data, str) and len(data) > 64 and not any(sign in data for sign in " @-")


def is_small(value: Json, budget: int) -> bool:
    """Whether masking it takes less than a hop to another thread. A value costs 16 characters."""
    pending = [value]
    while pending and budget >= 0:
        item = pending.pop()
        if isinstance(item, str):
            budget -= len(item)
        elif isinstance(item, dict | list | tuple):
            budget -= 16 * len(item)
            if budget >= 0:
                pending += [*item, *item.values()] if isinstance(item, dict) else item
    return budget >= 0

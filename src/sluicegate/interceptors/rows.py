"""Tells the rows of a result from what is around them."""

import re
from collections.abc import Iterable

from sluicegate.core.exact import Json

Path = tuple[str, ...]

_CONTAINERS = frozenset((list, dict))
# A notice reaches the script, and a key can itself be data. Only plain field names are quoted.
_FIELD_NAME = re.compile(r"[@$]?[^\W\d](?:[^\W\d]|[.-]){0,40}\d{0,2}")


class UnclearRowsError(Exception):
    """The result does not show where its rows are. The message says what it is instead."""


def split(dotted: str) -> Path:
    return () if dotted == "." else tuple(dotted.split("."))


def find(value: Json, path: Path) -> Json:
    for key in path:
        if not isinstance(value, dict) or key not in value:
            raise UnclearRowsError(f"has nothing at {'.'.join(path)!r}, where `rows` points")
        value = value[key]
    return value


def is_flat(values: Iterable[Json]) -> bool:
    return _CONTAINERS.isdisjoint(map(type, values))


def is_keyed(entries: dict[str, Json]) -> bool:
    """Whether an object holds records by ID, as against fields that happen to be objects."""
    records = [entry for entry in entries.values() if isinstance(entry, dict)]
    if len(records) > 16:
        return True
    most = len(records) == len(entries) or len(records) > max(2, len(entries) / 2)
    return most and len(records) > 1 and not records[0].keys().isdisjoint(records[-1])


def is_lookup(entries: dict[str, Json]) -> bool:
    """Whether an object gives a value for each ID, as against being one wide row."""
    if len(entries) <= 4:
        return False
    if len(entries) > 64 and len(set(map(type, entries.values())) - {type(None)}) == 1:
        return True
    return sum(map(bool, map(re.compile(r"[\d@]").search, entries))) > len(entries) * 0.8


def named(paths: Iterable[Path]) -> str:
    """The first few paths, for a notice."""
    every = list(paths)
    plain = [repr(".".join(path)) for path in every if all(map(_FIELD_NAME.fullmatch, path))][:8]
    others = len(every) - len(plain)
    if not others:
        return ", ".join(plain)
    return f"{', '.join(plain)} and {others} more" if plain else f"{others} unnamed"

"""Placeholders in a call's arguments, and the paths by which a policy names those."""

from collections.abc import Callable, Iterable

from sluicegate.core.exact import Json

Path = tuple[str, ...]


def covers(granted: Iterable[str], path: Path) -> bool:
    """A granted path covers all below it. Lists are looked through, and `*` is any one key."""
    steps = ".".join(path).split(".")
    return any(
        len(parts := name.split(".")) <= len(steps)
        and all(part in ("*", step) for part, step in zip(parts, steps, strict=False))
        for name in granted
    )


def map_texts(value: Json, change: Callable[[Path, str], Json], path: Path = ()) -> Json:
    """A copy in which each string, keys too, is what `change` makes of it."""
    if isinstance(value, str):
        return change(path, value)
    if isinstance(value, list):
        return [map_texts(item, change, path) for item in value]
    if isinstance(value, dict):
        return {
            str(change(path, key)): map_texts(item, change, (*path, key))
            for key, item in value.items()
        }
    return value

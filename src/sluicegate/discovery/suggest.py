"""Finds what a mistyped name was meant to be."""

import difflib
from collections.abc import Iterable

from sluicegate.catalog.names import fold

_LIKE_ENOUGH = 0.6
_ALMOST_AS_LIKE = 0.02
_MOST_COMPARED = 30


def nearest(name: str, choices: Iterable[str]) -> list[str]:
    """The choice most like `name`, and up to two that are as good. Case and style don't count.

    Names are compared part by part, so that a shared service does not make two tools alike.
    """
    wanted = _parts(name[:200])
    pairs = _pairs(wanted)
    parts = {choice: _parts(choice) for choice in choices}
    # Counting shared letter pairs is quick, and leaves few choices for the slow comparison.
    likely = sorted(parts, key=lambda choice: len(pairs ^ _pairs(parts[choice])))[:_MOST_COMPARED]
    scores = {choice: _likeness(wanted, parts[choice]) for choice in likely}
    least = max(_LIKE_ENOUGH, max(scores.values(), default=0) - _ALMOST_AS_LIKE)
    return sorted((c for c in scores if scores[c] >= least), key=lambda c: (-scores[c], c))[:3]


def _parts(name: str) -> tuple[str, str]:
    service, dot, tool = name.partition(".")
    return (fold(service), fold(tool)) if dot else ("", fold(name))


def _pairs(parts: tuple[str, str]) -> set[str]:
    text = "".join(parts)
    return {text[at : at + 2] for at in range(len(text))}


def _likeness(wanted: tuple[str, str], choice: tuple[str, str]) -> float:
    service, tool = (
        difflib.SequenceMatcher(None, *pair).ratio() for pair in zip(wanted, choice, strict=True)
    )
    if wanted[0]:
        return tool * (0.8 + 0.2 * service)
    return max(tool, difflib.SequenceMatcher(None, wanted[1], "".join(choice)).ratio())

"""Ranks tools for a query in English or Chinese, with BM25 over stems and pairs of characters."""

import functools
import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import snowballstemmer

from sluicegate.catalog.vocabulary import RELATED, STOP_WORDS

_MOST_QUERY, _MOST_DESCRIPTION = 500, 4000  # characters that are read
_MOST_TERMS = 64
_HAN = "\u3400-\u9fff"
_WORD = re.compile(rf"[{_HAN}]+|[^\W_{_HAN}]+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SATURATION, _LENGTH_PENALTY = 1.2, 0.5
_RELATED_WEIGHT, _CHARACTER_WEIGHT = 0.6, 0.25


@dataclass(frozen=True, slots=True)
class Document:
    """What a search can find something by."""

    name: frozenset[str]
    weights: Mapping[str, float]
    length: float


def document(name: str, description: str, details: str = "") -> Document:
    weights: dict[str, float] = {}
    for text, weight in ((name, 3), (description, 1), (details, 0.5)):
        for term in _terms(text[:_MOST_DESCRIPTION]):
            weights[term] = weights.get(term, 0) + weight
    return Document(frozenset(_terms(name)), weights, sum(weights.values()))


def rank(query: str, documents: Sequence[Document]) -> list[int]:
    """The positions of the documents that match, best first."""
    usual = sum(each.length for each in documents) / (len(documents) or 1)
    scores: dict[int, float] = {}
    asked: set[str] = set()
    for word in list(dict.fromkeys(_terms(query[:_MOST_QUERY])))[:_MOST_TERMS]:
        meanings = dict.fromkeys(_related().get(word, ()), _RELATED_WEIGHT) | {word: 1.0}
        asked.update(meanings)
        counts = {
            at: max(each.weights.get(term, 0) * weight for term, weight in meanings.items())
            for at, each in enumerate(documents)
            if not each.weights.keys().isdisjoint(meanings.keys())
        }
        rarity = math.log(1 + (len(documents) - len(counts) + 0.5) / (len(counts) + 0.5))
        rarity *= _CHARACTER_WEIGHT if len(word) == 1 else 1
        for at, count in counts.items():
            length = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * documents[at].length / usual
            scores[at] = scores.get(at, 0) + rarity * count / (count + _SATURATION * length)
    # So that "create a pull request" prefers that very tool to `create_pull_request_review`.
    for at in scores:
        name = documents[at].name
        scores[at] *= 1 + len(name & asked) / (2 * len(name) or 1)
    return sorted(scores, key=lambda at: (-scores[at], at))


def _terms(text: str) -> Iterator[str]:
    for word in _WORD.findall(unicodedata.normalize("NFKC", text)):
        if "\u3400" <= word[0] <= "\u9fff":  # no spaces, and most words have two characters
            pairs = (word[at : at + 2] for at in range(len(word) - 1))
            yield from (term for term in (*word, *pairs) if term not in STOP_WORDS)
        else:
            yield from _stems(word[:64])


@functools.lru_cache(maxsize=20_000)
def _stems(word: str) -> tuple[str, ...]:
    """`GitHub` is found as "github", and `getUsers` as "get" and "user"."""
    parts = dict.fromkeys(part.casefold() for part in (word, *_HUMP.split(word)))
    stemmer = snowballstemmer.stemmer("english")  # has state, so threads cannot share one
    return tuple(stemmer.stemWord(part) for part in parts if part not in STOP_WORDS)


@functools.cache
def _related() -> dict[str, set[str]]:
    related: dict[str, set[str]] = {}
    for line in RELATED.strip().splitlines():
        for group in line.split(";"):
            terms = {_stems(word)[0] if word.isascii() else word for word in group.split()}
            for term in terms:
                related.setdefault(term, set()).update(terms)
    return related

"""Ranks tools for a query in English or Chinese, with BM25 over stems and pairs of characters."""

import functools
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

import snowballstemmer

from sluicegate.catalog.vocabulary import RELATED, STOP_WORDS

MOST_QUERY = 500  # characters that are read, of a query and of a description
_MOST_DESCRIPTION = 4000
_HAN = "\u3400-\u9fff"
_WORD = re.compile(rf"[{_HAN}]+|[^\W_{_HAN}]+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SATURATION, _LENGTH_PENALTY = 1.2, 0.5
_RELATED_WEIGHT, _CHARACTER_WEIGHT = 0.6, 0.25


def weigh(name: str, description: str, details: str = "") -> Counter[str]:
    """What a search can find something by. Its name counts most."""
    terms: Counter[str] = Counter()
    for text, weight in ((name, 6), (description, 2), (details, 1)):
        for term in _terms(text[:_MOST_DESCRIPTION]):
            terms[term] += weight
    return terms


def rank(query: str, documents: Sequence[Counter[str]]) -> list[int]:
    """The positions of the documents that match, best first."""
    lengths = [terms.total() for terms in documents]
    usual = sum(lengths) / len(lengths) if any(lengths) else 1
    scores: dict[int, float] = {}
    for word in dict.fromkeys(_terms(query[:MOST_QUERY])):
        meanings = dict.fromkeys(_related().get(word, ()), _RELATED_WEIGHT) | {word: 1.0}
        counts = {
            position: max(terms[term] * weight for term, weight in meanings.items()) / 2
            for position, terms in enumerate(documents)
            if not terms.keys().isdisjoint(meanings.keys())
        }
        rarity = math.log(1 + (len(documents) - len(counts) + 0.5) / (len(counts) + 0.5))
        rarity *= _CHARACTER_WEIGHT if len(word) == 1 else 1
        for position, count in counts.items():
            length = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * lengths[position] / usual
            score = rarity * count / (count + _SATURATION * length)
            scores[position] = scores.get(position, 0) + score
    return sorted(scores, key=lambda position: (-scores[position], position))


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

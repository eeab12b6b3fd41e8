"""The words around a number, which say whether it is someone's or merely an order's."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import regex

from sluicegate.masking.packs import Packs
from sluicegate.masking.patterns import FLAGS

WINDOW = 64  # how far before a candidate a word counts

# What may stand between an ordinary label and its number: "order no. #", "total is $".
_LINK = r"(?:[ \t\"'#:=._/-]|(?i:number|num|no|nr|is|of|was|code)\b|号码|号|號|为|是){0,8}"
# A code's prefix ("INV-", "A") or a currency sign is an ordinary label too.
_CODE_OR_CURRENCY = regex.compile(r"(?:(?<![A-Za-z])[A-Z]{1,5}[-_]?|[$€£¥￥₹] ?)\Z", FLAGS)
_NAMED_AFTER = regex.compile(r" ?(?:\(|是|(?:is|was|as) )[^\d.,;\n]{0,24}", FLAGS)
_SPACES = regex.compile(r"[ _-]")


class Surroundings(NamedTuple):
    distances: dict[str, int]  # of each context word, by its `key`
    ordinary: bool  # an ordinary label stands right before


def key(word: str) -> str:
    return _SPACES.sub("", word).lower()


def alternatives(words: Iterable[str]) -> str:
    """An expression for any of the words, however their parts are joined. The longest wins."""
    spelt = ("[ _-]?".join(map(regex.escape, _SPACES.split(word))) for word in set(words))
    return f"(?i:{'|'.join(sorted(spelt, key=lambda source: (-len(source), source)))})"


class Labels:
    def __init__(self, packs: Packs) -> None:
        context = {word for rule in packs.rules for word in rule.context}
        self._words = context | set(packs.ordinary_labels)
        self._context = frozenset(map(key, context))

    def around(self, text: str, start: int, end: int, floor: int) -> Surroundings:
        """What the words from `floor` on say of `text[start:end]`."""
        floor = max(floor, start - WINDOW)
        distances, ordinary, named = {}, False, False
        for match in self._word.finditer(text, floor, start):
            word = key(match[1])
            adjacent = self._link.fullmatch(text, match.end(), start) is not None
            if word in self._context:
                distances[word] = start - match.end()
                named = adjacent
            else:
                ordinary = adjacent
        if not named and _CODE_OR_CURRENCY.search(text, max(floor, start - 6), start):
            ordinary = True
        if after := _NAMED_AFTER.match(text, end):
            for match in self._word.finditer(text, end, after.end()):
                distances[key(match[1])] = match.start() - end
        return Surroundings(distances, ordinary)

    @cached_property
    def _word(self) -> regex.Pattern[str]:
        # A word starts after a non-letter or at the capital in "customerSsn". Chinese has no spaces.
        latin = alternatives(word for word in self._words if word[0].isascii())
        other = alternatives(word for word in self._words if not word[0].isascii())
        start = r"(?:(?<![A-Za-z])(?=[A-Za-z0-9])|(?<=[a-z])(?=[A-Z]))"
        end = r"(?i:s|no|num|number)?(?![a-z])(?!(?<=[A-Z])[A-Z]{2})"
        return regex.compile(rf"(?|{start}({latin}){end}|(?=[^\x00-\x7f])({other}))", FLAGS)

    @cached_property
    def _link(self) -> regex.Pattern[str]:
        return regex.compile(_LINK, FLAGS)

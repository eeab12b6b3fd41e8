"""Runs the rules on plain texts: the prefilter on all of them, patterns and checks on candidates."""

import re
import time
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import regex

from sluicegate.masking import labels
from sluicegate.masking.checks import Check, named_check
from sluicegate.masking.fields import Field
from sluicegate.masking.packs import Packs, Rule
from sluicegate.masking.patterns import Pattern
from sluicegate.masking.prefilter import Prefilter

# Start, end, rank, entity. Of two findings on the same characters, the lower rank wins.
Finding = tuple[int, int, int, str]

CERTAIN = 0
BY_FIELD = 1
_BY_CONTEXT = 2  # and the distance to the word
WEAK = 1000

_BETWEEN = "\n\x00\n"  # a plain text has no NUL
_BLOCK = 2048  # the prefilter says which rules to run on each
_REACH = 512  # past a block's end. A rule with longer matches is run on the whole text.
_LONGEST_RUN = 32 * _BLOCK
_LAST_GROUP = re.compile(r"[\W_]+[^\W_]*\W*\Z")


@dataclass(frozen=True, slots=True)
class _Step:
    rule: Rule
    check: Check | None
    context: frozenset[str]
    gate: int | None  # the expression for its context words, if it needs one of them


class Finder:
    def __init__(self, packs: Packs) -> None:
        self._labels = labels.Labels(packs)
        self._patterns = [rule.pattern for rule in packs.rules] + list(packs.ordinary_patterns)
        needed = list(dict.fromkeys(r.context for r in packs.rules if r.when == "in_context"))
        self._steps = [
            _Step(
                rule,
                named_check(rule.check, rule.pattern.place) if rule.check else None,
                frozenset(map(labels.key, rule.context)),
                len(self._patterns) + needed.index(rule.context)
                if rule.when == "in_context"
                else None,
            )
            for rule in packs.rules
        ]
        self._long = [i for i, pattern in enumerate(self._patterns) if pattern.longest > _REACH]
        self._gates = [Pattern(labels.alternatives(words), "context") for words in needed]

    def compile(self) -> None:
        self._prefilter = Prefilter([p.loose for p in (*self._patterns, *self._gates)])
        self._long_prefilter = Prefilter([self._patterns[index].loose for index in self._long])

    def find(self, texts: Sequence[str], field: Field, deadline: float) -> dict[int, list[Finding]]:
        """Findings, which may overlap, by the place of their text. Raises `TimeoutError`."""
        text = _BETWEEN.join(texts)
        runs = self._runs(text, field, deadline)
        found: dict[int, list[Finding]] = {}
        if not any(index < len(self._steps) for index in runs):
            return found
        page = _Page(text, [0, *accumulate(len(t) + len(_BETWEEN) for t in texts)], deadline)
        ordinary = None
        for index, step in enumerate(self._steps):
            for cell, start, end, rank in self._apply(step, page, runs.get(index, ()), field):
                if "value" not in step.rule.pattern.compiled.groupindex:
                    ordinary = self._ordinary(page, runs) if ordinary is None else ordinary
                    if ordinary and ordinary.find(0, start, end) < 0:
                        continue
                offset = page.starts[cell]
                finding = (start - offset, end - offset, rank, step.rule.entity)
                found.setdefault(cell, []).append(finding)
        return found

    def _runs(self, text: str, field: Field, deadline: float) -> dict[int, list[list[int]]]:
        """For each pattern that could match, the stretches in which a match could start."""
        runs: dict[int, list[list[int]]] = {}
        for start in range(0, len(text), _BLOCK):
            remaining(deadline)
            end = start + _BLOCK
            fired = self._prefilter(text[max(start - labels.WINDOW, 0) : end + _REACH])
            for index in fired:
                if index < len(self._patterns) and self._is_open(index, fired, field):
                    own = runs.setdefault(index, [])
                    if own and own[-1][1] == start and end - own[-1][0] <= _LONGEST_RUN:
                        own[-1][1] = end
                    else:
                        own.append([start, end])
        if len(text) > _BLOCK:
            for place in self._long_prefilter(text):
                runs[self._long[place]] = [[0, len(text)]]
        return runs

    def _is_open(self, index: int, fired: set[int], field: Field) -> bool:
        step = self._steps[index] if index < len(self._steps) else None
        return step is None or step.gate is None or step.gate in fired or _names(field, step.rule)

    def _apply(
        self, step: _Step, page: "_Page", runs: Sequence[list[int]], field: Field
    ) -> Iterator[tuple[int, int, int, int]]:
        if not runs:
            return
        pattern, text, at = step.rule.pattern.compiled, page.text, 0
        group = pattern.groupindex.get("value", 0)
        always = step.rule.when == "always"
        for first, last in runs:
            at = max(at, first)
            while found := page.search(pattern, at, last):
                cell, match = found
                start, end = match.span(group)
                rank = CERTAIN if always else self._rank(step, page, cell, start, end, field)
                if rank is not None and step.check:
                    end = _checked_end(step.check, pattern, text, start, end)
                if rank is None or end <= start:
                    at = match.start() + 1
                else:
                    at = end
                    yield cell, start, end, rank

    def _rank(
        self, step: _Step, page: "_Page", cell: int, start: int, end: int, field: Field
    ) -> int | None:
        """How well the surroundings support a candidate, or None if they rule it out."""
        floor, needs_context = page.starts[cell], step.rule.when == "in_context"
        distance, ordinary = None, False
        if start == floor and page.text[end : end + len(_BETWEEN)] in (_BETWEEN, ""):
            ordinary = field.ordinary and page.text[start:end].isalnum()
        else:
            distances, ordinary = self._labels.around(page.text, start, end, floor)
            distance = min((distances[w] for w in step.context & distances.keys()), default=None)
        if distance is None and _names(field, step.rule):
            distance = labels.WINDOW
        if distance is None:
            return None if needs_context or ordinary else WEAK
        return None if needs_context and ordinary else _BY_CONTEXT + distance

    def _ordinary(self, page: "_Page", runs: dict[int, list[list[int]]]) -> bytearray:
        """1 for each character inside a UUID or the like. Empty if there is none."""
        inside = bytearray()
        for index in range(len(self._steps), len(self._patterns)):
            at = 0
            for first, last in runs.get(index, ()):
                while found := page.search(self._patterns[index].compiled, max(at, first), last):
                    start, at = found[1].span()
                    inside = inside or bytearray(len(page.text))
                    inside[start:at] = b"\x01" * (at - start)
        return inside


@dataclass(frozen=True, slots=True)
class _Page:
    """Many texts as one, which makes a column of short values cheap to scan."""

    text: str
    starts: list[int]
    deadline: float

    def search(
        self, pattern: regex.Pattern[str], at: int, last: int
    ) -> tuple[int, regex.Match[str]] | None:
        """The next match that starts before `last` and lies within one text, with its place."""
        while at < last:
            seconds = remaining(self.deadline)
            match = pattern.search(self.text, at, last + 2 * _REACH, False, timeout=seconds)
            if match is None or (start := match.start()) >= last:
                return None
            cell = bisect_right(self.starts, start) - 1
            end = self.starts[cell + 1] - len(_BETWEEN)
            if match.end() > end:
                match = pattern.search(self.text, min(start, end), end, False, timeout=seconds)
            if match is not None:
                return cell, match
            at = self.starts[cell + 1]
        return None


def remaining(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


def _names(field: Field, rule: Rule) -> bool:
    return field.entity == rule.entity and not rule.own_context


def _checked_end(check: Check, pattern: regex.Pattern[str], text: str, start: int, end: int) -> int:
    """Where a candidate that passes ends, or `start`. It may have run on into the next word."""
    if check(text[start:end]):
        return end
    while (group := _LAST_GROUP.search(text, start, min(end, start + _REACH))) is not None:
        end = group.start()
        if pattern.fullmatch(text, start, end) and check(text[start:end]):
            return end
    return start

"""One value's masking, from its columns to its masked copy. Pure, so it can run on any thread."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

import regex

from sluicegate.core.errors import Code, GatewayError
from sluicegate.core.exact import Json
from sluicegate.core.model import Reveal
from sluicegate.masking.detector import Span, settle
from sluicegate.masking.document import Column, Document
from sluicegate.masking.fields import UNNAMED, Field
from sluicegate.masking.finder import CERTAIN
from sluicegate.masking.placeholder import partial, redaction

Spans = dict[str, list[Span]]

_FEWEST_TO_COMPARE = 3


@dataclass(frozen=True, slots=True)
class Masked:
    value: Json = field(repr=False)
    counts: Mapping[str, int] = field(default_factory=dict)  # occurrences, by entity
    entities: Mapping[bytes, str] = field(default_factory=dict)  # of each distinct subject
    originals: Mapping[str, str] = field(default_factory=dict, repr=False)  # by placeholder

    @property
    def subjects(self) -> frozenset[bytes]:
        return frozenset(self.entities)


class Treatment:
    def __init__(
        self,
        treatments: Mapping[str, str],
        subject: Callable[[str, str], bytes],
        placeholder: Callable[[str, bytes], str],
        reveals: Sequence[Reveal],
    ) -> None:
        self._treatments, self._subject, self._placeholder = treatments, subject, placeholder
        self._reveals = reveals
        self._revealed = {subject(r.entity, r.value): r.placeholder for r in reveals}
        self._entities: dict[bytes, str] = {}
        self._originals: dict[str, str] = {}

    def apply(
        self,
        document: Document,
        by_rules: Callable[[Sequence[str], Field], Spans],
        by_model: Callable[[Sequence[str]], Spans] | None,
    ) -> Masked:
        groups: dict[Field, list[Column]] = {UNNAMED: []}
        for column in document.columns:
            groups.setdefault(column.field, []).append(column)
        texts = {
            named: list(dict.fromkeys(chain.from_iterable(column.texts for column in columns)))
            for named, columns in groups.items()
        }
        texts[UNNAMED] += document.keys.difference(texts[UNNAMED])
        others = [self._echoes(chain(*texts.values()))] if self._reveals else []
        if by_model:
            # A key of one ASCII word is a field's name, which the model takes for anything.
            keys = [key for key in document.keys if " " in key or not key.isascii()]
            values = chain.from_iterable(column.texts for column in document.columns)
            others.append(by_model(list(dict.fromkeys(chain(values, keys)))))

        counts: Counter[str] = Counter()
        for named, columns in groups.items():
            found = by_rules(texts[named], named) if texts[named] else {}
            if named.ordinary and found:
                _drop_coincidences(found, columns)
            for more in others:
                for text in more.keys() & texts[named]:
                    found[text] = found.get(text, []) + more[text]
            if found:
                self._replace(found, columns, document if named is UNNAMED else None, counts)
        return Masked(document.value(), dict(counts), self._entities, self._originals)

    def _replace(
        self, found: Spans, columns: list[Column], keys_of: Document | None, counts: Counter[str]
    ) -> None:
        changes = {}
        for text, spans in found.items():
            found[text] = spans = settle(text, spans)
            pieces, at = [], 0
            for start, end, _, entity, value in spans:
                pieces += (text[at:start], self._stand_in(entity, text[start:end], value))
                at = end
            if (masked := "".join(pieces) + text[at:]) != text:
                changes[text] = masked
        for column in columns:
            if not found.keys().isdisjoint(column.texts):
                column.replace(changes)
                counts.update([span[3] for text in column.texts for span in found.get(text, ())])
        if keys_of and (keys := found.keys() & keys_of.keys):
            keys_of.rename(changes)
            counts.update(span[3] for key in keys for span in found[key])

    def _stand_in(self, entity: str, written: str, plain: str) -> str:
        # In a secret, what looks like an escape is part of it.
        value = written if entity == "SECRET" else plain
        subject = self._subject(entity, value)
        self._entities[subject] = entity
        if subject in self._revealed:  # the caller never saw it, whatever this tool may show
            return self._revealed[subject]
        match self._treatments.get(entity) or self._treatments.get("*", "placeholder"):
            case "placeholder":
                placeholder = self._placeholder(entity, subject)
                self._originals[placeholder] = value
                return placeholder
            case "allow":
                return written
            case "partial":
                return partial(entity, value)
            case "redact":
                return redaction(entity)
        raise GatewayError(
            Code.POLICY_DENIED,
            f"The result holds {entity}, which the policy blocks.",
            details={"entity": entity},
        )

    def _echoes(self, texts: Iterable[str]) -> Spans:
        """Revealed values that came back. The field that once gave them away may not be here."""
        known = {reveal.value.lower(): reveal for reveal in self._reveals}
        pattern = regex.compile(
            r"(?<![0-9])\L<values>(?![0-9])", regex.IGNORECASE, values=known, cache_pattern=False
        )
        found: Spans = {}
        for text in texts:
            for match in pattern.finditer(text):
                reveal = known.get(match[0].lower(), self._reveals[0])
                span = (*match.span(), CERTAIN - 1, reveal.entity, reveal.value)
                found.setdefault(text, []).append(span)
        return found


def _drop_coincidences(found: Spans, columns: list[Column]) -> None:
    """One number in ten passes a checksum by chance.

    In a column of IDs or amounts, those that pass are left alone if most of the column's numbers
    of that length fail. Cards that were selected under the name "id" would all pass.
    """
    chance: set[str] = set()
    real: set[str] = set()
    for column in columns:
        numbers = {text for text in column.texts if text.isdecimal()}
        passed = numbers & found.keys()
        totals, passes = Counter(map(len, numbers)), Counter(map(len, passed))
        for text in passed:
            total = totals[len(text)]
            is_chance = total >= _FEWEST_TO_COMPARE and 2 * passes[len(text)] < total
            (chance if is_chance else real).add(text)
    for text in chance - real:
        del found[text]

"""Names and places, through spaCy. It is slow, so it runs only where a policy asks."""

import asyncio
import re
import time
from collections.abc import Iterator
from itertools import chain
from typing import Any

from sluicegate.core.errors import Code, ConfigError, GatewayError
from sluicegate.core.fetch import Package, fetch
from sluicegate.masking.detector import Spans
from sluicegate.masking.document import Document
from sluicegate.masking.finder import WEAK
from sluicegate.masking.patterns import remaining
from sluicegate.masking.settings import Language, MaskingSettings

PACKAGES: dict[Language, Package] = {
    "en": Package(
        "noarch",
        "spacy-model-en_core_web_md-3.8.0-pyhd8ed1ab_0.conda",
        "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c",
    ),
    "zh": Package(
        "noarch",
        "spacy-model-zh_core_web_sm-3.8.0-pyhd8ed1ab_0.conda",
        "d206b612314bb9d67e0e8a9ce616086f8a34a093979c7ac534b3fa55a8d1d282",
    ),
}

_ENTITY_OF_LABEL = {"PERSON": "PERSON", "GPE": "LOCATION", "LOC": "LOCATION", "FAC": "LOCATION"}
ENTITIES = frozenset(_ENTITY_OF_LABEL.values())

_UNUSED = ("tagger", "parser", "senter", "attribute_ruler", "lemmatizer")
_HAN = re.compile("[\u3400-\u9fff]")
_WORD = re.compile(r"[A-Za-zÀ-ɏ]{2}")
_SCRIPTS: dict[Language, re.Pattern[str]] = {"en": _WORD, "zh": _HAN}
_CHUNK = 4000
_OVERLAP = 200  # so that a name on the border is whole in one of the two


class Ner:
    """Not for several threads at once."""

    def __init__(self, settings: MaskingSettings) -> None:
        self._settings = settings
        self._models: dict[Language, Any] = {}
        for language, path in settings.ner_models.items():
            if not (path / "config.cfg").is_file():
                raise ConfigError(
                    f"masking.ner_models.{language}: {path} is not a spaCy model. "
                    "Give the folder that holds its config.cfg."
                )

    def spans(self, document: Document, entities: frozenset[str]) -> Spans:
        """Raises `TimeoutError`, or `GatewayError` if there is too much text or no model."""
        # One ASCII word is no name if it is a key, or in a field that is known to be an email.
        values = (
            text
            for column in document.columns
            for text in column.texts
            if not column.field.rules or _is_phrase(text)
        )
        distinct = dict.fromkeys(chain(values, filter(_is_phrase, document.keys)))
        texts = [text for text in distinct if _WORD.search(text) or _HAN.search(text)]
        size, budget = sum(map(len, texts)), self._settings.ner_max_characters
        if size > budget:
            raise GatewayError(
                Code.LIMIT_EXCEEDED,
                f"Names and places are looked for in at most {budget} characters of a result, and "
                f"this one has {size}. Ask for less, or have masking.ner_max_characters raised.",
            )
        found: Spans = {}
        for language, script in _SCRIPTS.items():
            for text, start, label, name in self._read(texts, language):
                entity = _ENTITY_OF_LABEL.get(label, "")
                if entity in entities and script.search(name):
                    start += len(name) - len(name.lstrip())
                    name = name.strip().removesuffix("'s").removesuffix("’s")
                    span = (start, start + len(name), WEAK + 1, entity, name)
                    found.setdefault(text, []).append(span)
        return found

    def _read(self, texts: list[str], language: Language) -> Iterator[tuple[str, int, str, str]]:
        if not (chunks := [chunk for text in texts for chunk in _chunks(text, language)]):
            return
        model = self._model(language)
        deadline = time.monotonic() + self._settings.timeout_seconds
        with model.memory_zone():  # or its vocabulary would keep every word that it has seen
            for chunk, (text, offset) in model.pipe(chunks, as_tuples=True, batch_size=16):
                remaining(deadline)
                for named in chunk.ents:
                    yield text, offset + named.start_char, named.label_, named.text

    def _model(self, language: Language) -> Any:
        if language not in self._models:
            import spacy

            try:
                path = self._settings.ner_models.get(language)
                if path is None:
                    folder = asyncio.run(fetch(PACKAGES[language]))
                    path = next(folder.glob("site-packages/*/*/config.cfg")).parent
                self._models[language] = spacy.load(path, exclude=_UNUSED)
            except (ConfigError, OSError, ValueError, ImportError) as error:
                raise GatewayError(
                    Code.UNFILTERABLE_RESULT,
                    f"The {language!r} model for names and places cannot be loaded "
                    f"({type(error).__name__}). An operator can run `sluicegate fetch`, or set "
                    "masking.ner_models.",
                ) from error
        return self._models[language]


def _is_phrase(text: str) -> bool:
    return " " in text or not text.isascii()


def _chunks(text: str, language: Language) -> Iterator[tuple[str, tuple[str, int]]]:
    for offset in range(0, max(len(text) - _OVERLAP, 1), _CHUNK - _OVERLAP):
        chunk = text[offset : offset + _CHUNK]
        if _SCRIPTS[language].search(chunk):
            yield _HAN.sub(" ", chunk) if language == "en" else chunk, (text, offset)

"""Finds the data in a text: JSON, JSON Lines, or what Python prints for a list or a dict."""

import json
import re
from decimal import Decimal

from sluicegate.core import exact
from sluicegate.core.exact import Json
from sluicegate.upstream.python_repr import BytesReader, python_to_json

MAX_DEPTH = 200

# Escaped backslashes and whole pairs are matched too, so that only half a pair is left over.
_HALF_PAIR = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)
_OPENS = re.compile(r"[\s\ufeff]*+([\[{\"])")


def loads(data: bytes | str) -> Json:
    """JSON as servers really write it. Raises `ValueError`, or `RecursionError` if too deep.

    Python writes `NaN` and `Infinity`, which become strings. JavaScript writes half a surrogate
    pair where it cut a string; that, and a byte that is not UTF-8, becomes U+FFFD.
    """
    try:
        try:
            return exact.loads(data)
        except ValueError:
            text = data.decode(errors="replace") if isinstance(data, bytes) else data
            text = _HALF_PAIR.sub(lambda found: "\ufffd" if found[1] else found[0], text)
            return json.loads(
                text.removeprefix("\ufeff"), parse_float=Decimal, parse_constant=str, strict=False
            )
    except ArithmeticError:
        raise ValueError("a number is out of range") from None


def parse(text: str, read_bytes: BytesReader) -> Json:
    """The value that the text spells, or the text itself if it is prose."""
    opening = _OPENS.match(text)
    if opening is None:
        return _scalar(text)
    try:
        value = _document(text, read_bytes)
    except ValueError:
        if opening[1] == '"' or "\n" not in text.strip():
            return text
        try:
            rows = [_document(line, read_bytes) for line in text.split("\n") if line.strip()]
        except ValueError:
            return text
        return rows if all(isinstance(row, dict | list) for row in rows) else text
    # Some servers encode twice.
    return parse(value, read_bytes) if isinstance(value, str) and _OPENS.match(value) else value


def _document(text: str, read_bytes: BytesReader) -> Json:
    try:
        return loads(text)
    except ValueError:
        return loads(python_to_json(text.strip(), read_bytes))


def _scalar(text: str) -> Json:
    """Only a value that is written back the same way: "12e345" may be a commit's hash."""
    try:
        value = loads(text) if len(text) < 100 else text
    except ValueError:
        return text
    return value if exact.text(value) == text.strip() else text


def too_deep(value: Json) -> bool:
    """Later steps recurse, so nothing deeper than `MAX_DEPTH` may reach them."""
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        if not level:
            break
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
    return bool(level)


def may_be_python(text: str) -> bool:
    """Whether it opens as a list or dict does, and its first string has single quotes."""
    return re.match(r"""\s*+[\[{][^"']*+'""", text) is not None

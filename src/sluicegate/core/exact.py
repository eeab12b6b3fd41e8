"""JSON that keeps every number as it was sent: fractions are `Decimal`, never `float`."""

from decimal import Decimal
from typing import Any, TypeAlias

import msgspec

# None, bool, int, Decimal, str, or lists and string-keyed dicts of those.
Json: TypeAlias = Any

_decoder = msgspec.json.Decoder(float_hook=Decimal)
_encoder = msgspec.json.Encoder(decimal_format="number")
_sorting_encoder = msgspec.json.Encoder(decimal_format="number", order="sorted")


def loads(data: bytes | str) -> Json:
    """Parse JSON, or raise `ValueError`."""
    try:
        return _decoder.decode(data)
    except RecursionError:
        raise ValueError("JSON is nested too deeply") from None
    except ArithmeticError:
        raise ValueError("a number's exponent is out of range") from None


def dumps(value: Json) -> bytes:
    return _encoder.encode(value)


def text(value: Json) -> str:
    return dumps(value).decode()


def canonical(value: Json) -> bytes:
    """The same bytes whatever the order of keys, for hashing."""
    return _sorting_encoder.encode(value)

"""What a rule's `check` can name: one of Presidio's recognizers, or a check that it lacks."""

import re
from collections.abc import Callable

from sluicegate.core.errors import ConfigError
from sluicegate.core.settings import did_you_mean
from sluicegate.masking import phones
from sluicegate.masking.presidio import recognizer_check, recognizer_names

Check = Callable[[str], bool]

_SEPARATORS = re.compile(r"[\W_]+")
# Countries that joined the IBAN registry after Presidio's table was made, with their lengths.
_NEWER_IBANS = {
    "BI": 27, "DJ": 27, "FK": 18, "HN": 28, "MN": 20, "NI": 28, "OM": 23, "RU": 33, "SD": 18,
    "SO": 23, "ST": 25, "SV": 28, "YE": 30,
}  # fmt: skip


def alphanumeric(text: str) -> str:
    return _SEPARATORS.sub("", text).upper()


def _iban(candidate: str) -> bool:
    iban = alphanumeric(candidate)
    if len(iban) == _NEWER_IBANS.get(iban[:2]):
        return int("".join(str(int(sign, 36)) for sign in iban[4:] + iban[:4])) % 97 == 1
    return recognizer_check("IbanRecognizer", exact_match=True)(iban)


def _resident_id(candidate: str) -> bool:
    """ISO 7064 MOD 11-2: each place weighs twice the next, and X stands for 10."""
    total = 0
    for sign in alphanumeric(candidate):
        total = total * 2 + (int(sign) if sign.isdecimal() else 10)
    return total % 11 == 1


_OURS: dict[str, Check] = {
    "iban": _iban,
    "resident_id": _resident_id,
    "international_phone": phones.is_international,
    "trunk_phone": phones.is_trunk_dialled,
    "phone_digits": phones.has_enough_digits,
}


def named_check(name: str, place: str) -> Check:
    if name in _OURS:
        return _OURS[name]
    if name not in recognizer_names():
        hint = did_you_mean(name, [*_OURS, *recognizer_names()])
        raise ConfigError(f"{place}: unknown check {name!r}.{hint}")
    if name in ("CreditCardRecognizer", "AbaRoutingRecognizer"):  # they know only "-" and " "
        return lambda candidate: recognizer_check(name)(alphanumeric(candidate))
    return lambda candidate: recognizer_check(name)(candidate)

"""Plain spellings of a text, so that rules need only know ASCII digits, dashes and spaces."""

import html
import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass, replace
from urllib.parse import unquote

_INVISIBLE = "\x00\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufe0f\ufeff"
_ODD = (
    f"[{_INVISIBLE}\u00a0\u0660-\u0669\u06f0-\u06f9\u0966-\u096f\u09e6-\u09ef\u0e50-\u0e59"
    "\u2000-\u200a\u2010-\u2015\u2019\u202f\u2212\u3000\ufe63\uff01-\uff5e\U0001d7ce-\U0001d7ff]"
)
# Each expression starts with a small class, which lets `re` skip ahead, and then looks back at it.
_ESCAPE = (
    r"""(?<=\\)(?<!\\\\)\\*+(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[nrt"'/])"""
    r"|(?<=%)(?i:[2-7][0-9a-f]|0[9ad]|(?:[cd][0-9a-f]|e[0-9a-f]%[89ab][0-9a-f])%[89ab][0-9a-f])"
    r"|(?<=&)(?:#[0-9]{2,5}|#x[0-9a-fA-F]{2,4}|nbsp|commat|quot|amp|lt|gt|[nm]dash);"
)
_odd = re.compile(rf"[^\x01-\x7f](?<={_ODD})")
# One for each sign: `re` finds a single character several times faster than one of a class.
_escapes = {sign: re.compile(f"{re.escape(sign)}(?:{_ESCAPE})") for sign in "\\%&"}
_odd_or_escape = re.compile(rf"[^\x01-$'-\[\]-\x7f](?:(?<={_ODD})|{_ESCAPE})")
# In a query string or a form's body, "+" is a space. One that starts a value is a phone's.
_form_value = re.compile(r"(=\+?[-\w%.()]++)(\+[-\w%.()+]++)", re.ASCII)
_USUAL_BYTES = bytes(range(1, 128))
_MOST_REPLACED = 16  # a pass of `replace` for each is faster than one of `_odd`
_invisible = re.compile(f"[{_INVISIBLE}]")


@dataclass(frozen=True, slots=True)
class Spelling:
    text: str
    # Where this text and the original stop running in step, as places in each.
    here: list[int]
    there: list[int]
    fallback: bool = False  # it counts only where the readings before it found nothing

    def original(self, start: int, end: int) -> tuple[int, int]:
        return self._place(start), self._place(end)

    def _place(self, at: int) -> int:
        index = bisect_right(self.here, at) - 1
        return self.there[index] + at - self.here[index]


def is_plain(text: str) -> bool:
    """Whether `spellings` would change nothing."""
    return not (_odd_signs(text) or _has_escape(text) or _has_form_value(text))


def spellings(text: str) -> list[Spelling]:
    """The likelier first. What looks like an escape may not be one, so that reading is kept too."""
    plain = {sign: _plain(sign) for sign in _odd_signs(text)}
    if len(plain) <= _MOST_REPLACED and all(len(sign) == 1 for sign in plain.values()):
        replaced = text
        for odd, usual in plain.items():
            replaced = replaced.replace(odd, usual)
        literal = Spelling(replaced, [0], [0])
    else:
        literal = _respell(text, _odd)
    readings = [literal]
    if _has_escape(text):
        readings = [_respell(text, _odd_or_escape), replace(literal, fallback=True)]
    if _has_form_value(text):
        spaced = _form_value.sub(lambda value: value[1] + value[2].replace("+", " "), text)
        readings.insert(0, _respell(spaced, _odd_or_escape))
    return readings


def _odd_signs(text: str) -> set[str]:
    if text.isascii() and "\x00" not in text:
        return set()
    unusual = text.encode(errors="replace").translate(None, _USUAL_BYTES).decode()
    return set(_odd.findall(unusual))


def _has_escape(text: str) -> bool:
    if "\\" not in text and "%" not in text and "&" not in text:
        return False
    return any(escape.search(text) for sign, escape in _escapes.items() if sign in text)


def _has_form_value(text: str) -> bool:
    return "=" in text and "+" in text and _form_value.search(text) is not None


def _respell(text: str, unusual: re.Pattern[str]) -> Spelling:
    here, there = [0], [0]

    def respell(match: re.Match[str]) -> str:
        plain = _plain(_unescape(match[0]))
        if len(plain) != len(match[0]):
            here.append(here[-1] + match.start() - there[-1] + len(plain))
            there.append(match.end())
        return plain

    return Spelling(unusual.sub(respell, text), here, there)


def _unescape(written: str) -> str:
    if written[0] == "&":
        return html.unescape(written)[:1] or " "
    if written[0] == "%":
        return unquote(written)[:1]
    if written[0] != "\\":
        return written
    code = written.lstrip("\\")
    return chr(int(code[1:], 16)) if code[1:] else {"n": "\n", "r": "\r", "t": "\t"}.get(code, code)


def _plain(sign: str) -> str:
    if not _odd.match(sign):
        return sign
    if _invisible.match(sign):
        return ""
    if sign.isdecimal():
        return str(int(sign))
    if sign == "\u2019":
        return "'"
    is_dash = sign == "\u2212" or unicodedata.category(sign) == "Pd"
    return "-" if is_dash else unicodedata.normalize("NFKC", sign)

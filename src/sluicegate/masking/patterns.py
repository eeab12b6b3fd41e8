"""A rule's regular expression, and the looser one that the prefilter knows it by.

The loose one is derived, never written: it drops every condition (lookarounds, anchors) and widens
every repeat, so it matches wherever the rule does. That is why the prefilter can lose nothing.
"""

import re
import string
from functools import cache, cached_property
from typing import Any

import regex

from sluicegate.core.errors import ConfigError

# ASCII classes make `\b` hold beside Chinese characters.
FLAGS = regex.ASCII | regex.MULTILINE

_parse = re._parser.parse  # type: ignore[attr-defined]
_LEADING_FLAGS = re.compile(r"\s*\(\?([isx]+)\)")
# Many values are scanned as one text, a line each; and the two parsers must read alike.
_UNSUPPORTED = re.compile(r"(?<!\\)(?:\\\\)*(\\[AZ]|\[:\^?\w+:\]|\{[\d<=]*[eids][<=\d,eids]*\})")

_ASCII = frozenset(range(128))
_CATEGORIES = {
    "DIGIT": frozenset(string.digits.encode()),
    "SPACE": frozenset(string.whitespace.encode()),
    "WORD": frozenset((string.ascii_letters + string.digits + "_").encode()),
}
# Hyperscan unrolls counted repeats, and takes seconds to compile long ones.
_MOST_UNROLLED = 12


class Pattern:
    def __init__(self, source: str, place: str, before: str = "", after: str = "") -> None:
        self.place = place
        flags = _LEADING_FLAGS.match(source)
        letters, body = (flags[1], source[flags.end() :]) if flags else ("", source)
        # The line break ends a comment that the expression may end with.
        self._bare = f"(?{letters}:{body}\n)" if "x" in letters else f"(?{letters}:{body})"
        self._source = before + self._bare + after

    @cached_property
    def compiled(self) -> regex.Pattern[str]:
        return regex.compile(self._source, FLAGS)

    @cached_property
    def _tree(self) -> Any:
        return _parse(self._bare)

    @property
    def longest(self) -> int:
        return int(self._tree.getwidth()[1])

    @property
    def loose(self) -> str:
        """For Hyperscan, over UTF-8 bytes."""
        return _loosen(self._tree, caseless=False)

    def verify(self) -> None:
        if found := _UNSUPPORTED.search(self._bare):
            raise ConfigError(f"{self.place}: {found[1]} is not supported. Use ^, $ and [a-z].")
        try:
            _ = self._tree, self.compiled
        except (re.error, regex.error, RecursionError, OverflowError) as error:
            reason = getattr(error, "msg", error)
            raise ConfigError(f"{self.place}: not a regular expression: {reason}.") from None
        if self._tree.getwidth()[0] == 0:
            raise ConfigError(f"{self.place}: it matches empty text. Use + in place of *.")


def _loosen(tree: Any, caseless: bool) -> str:
    return "".join(_loosen_node(operator.name, operand, caseless) for operator, operand in tree)


def _loosen_node(kind: str, operand: Any, caseless: bool) -> str:
    match kind:
        case "ASSERT" | "ASSERT_NOT" | "AT":
            return ""
        case "LITERAL" if operand > 127:
            return "".join(f"\\x{byte:02x}" for byte in chr(operand).encode(errors="replace"))
        case "LITERAL":
            return _class((("LITERAL", operand),), caseless)
        case "NOT_LITERAL":
            return _class((("NEGATE", None), ("LITERAL", operand)), caseless)
        case "IN":
            return _class(tuple((operator.name, item) for operator, item in operand), caseless)
        case "BRANCH":
            return f"(?:{'|'.join(_loosen(branch, caseless) for branch in operand[1])})"
        case "ATOMIC_GROUP":
            return _loosen(operand, caseless)
        case "SUBPATTERN":
            _, added, removed, inner = operand
            return _loosen(inner, bool(caseless or added & re.I) and not removed & re.I)
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            least, most, inner = operand
            limit = most if most == least <= _MOST_UNROLLED or most == 1 else ""
            return f"(?:{_loosen(inner, caseless)}){{{min(least, _MOST_UNROLLED)},{limit}}}"
    return r"[\x00-\xff]+" if kind == "ANY" else r"[\x00-\xff]*"


@cache
def _class(items: tuple[tuple[str, Any], ...], caseless: bool) -> str:
    members: set[int] = set()
    negated = beyond_ascii = False
    for kind, item in items:
        if kind == "NEGATE":
            negated = True
        elif kind == "CATEGORY":
            category, inverse = _CATEGORIES[item.name.rpartition("_")[2]], "_NOT_" in item.name
            members |= _ASCII - category if inverse else category
            beyond_ascii |= inverse
        else:
            low, high = item if kind == "RANGE" else (item, item)
            members.update(range(low, min(high, 127) + 1))
            beyond_ascii |= high > 127
    if caseless:
        members.update(bytes(members).swapcase())
    listed = "".join(f"\\x{code:02x}" for code in sorted(_ASCII - members if negated else members))
    return f"[{listed}\\x80-\\xff]+" if negated or beyond_ascii else f"[{listed}]"

"""All that can be known from a script's text, worked out once for each text."""

import asyncio
import functools
import weakref
from collections import OrderedDict
from dataclasses import dataclass, field

from sluicegate.core.errors import Code, GatewayError
from sluicegate.core.settings import read_text
from sluicegate.core.shipped import shipped
from sluicegate.execution.forms import Forms, rewrite
from sluicegate.execution.imports import find_imports
from sluicegate.execution.mentions import Mention, find_mentions
from sluicegate.execution.scan import Finding, scan
from sluicegate.execution.syntax import line, parse
from sluicegate.execution.threads import to_its_end

_CACHE_BYTES = 24 << 20
# A script this short is prepared in less time than the hop to a thread can take.
_INLINE_CHARACTERS = 512


@dataclass(frozen=True, slots=True)
class Script:
    forms: Forms = field(repr=False)
    findings: tuple[Finding, ...]
    imports: dict[str, int]  # specifier to line
    mentions: tuple[Mention, ...] = field(repr=False)

    @property
    def weight(self) -> int:
        """About how many bytes it holds."""
        arguments = sum(len(mention.arguments or "") + 200 for mention in self.mentions)
        return 1000 + 3 * len(self.forms.script) + arguments + 200 * len(self.findings)


def prepare(code: str) -> Script:
    """Raises SYNTAX_ERROR."""
    syntax = parse(code)
    imports = find_imports(syntax)
    lines = {found.specifier: line(found.node) for found in reversed(imports) if found.specifier}
    forms = rewrite(syntax, imports)
    return Script(forms, scan(syntax, imports), lines, find_mentions(syntax, imports))


@functools.cache
def utils() -> str:
    """`mcp_services/utils`, for `Job.modules`."""
    return prepare(read_text(shipped("sandbox/utils/index.ts"))).forms.module


def check_size(what: str, size: int, limit_kb: int, key: str, advice: str) -> None:
    if size > limit_kb << 10:
        message = f"{what} is larger than {limit_kb} KB (limits.{key}). {advice}"
        raise GatewayError(Code.LIMIT_EXCEEDED, message, details={"limit": key})


class Scripts:
    """Prepares scripts off the event loop, and remembers the most recent ones."""

    def __init__(self) -> None:
        self._known: OrderedDict[str, Script] = OrderedDict()
        self._weight = 0
        self._turns: weakref.WeakValueDictionary[str, asyncio.Lock] = weakref.WeakValueDictionary()

    async def get(self, principal_id: str, code: str) -> Script:
        if script := self._known.get(code):
            self._known.move_to_end(code)
            return script
        if len(code) <= _INLINE_CHARACTERS:
            script = prepare(code)
        else:
            # One thread at most for each principal, so that nobody's script holds up another's.
            async with self._turns.setdefault(principal_id, asyncio.Lock()):
                script = self._known.get(code) or await to_its_end(asyncio.to_thread(prepare, code))
        if code not in self._known:
            self._known[code] = script
            self._weight += script.weight
        while self._weight > _CACHE_BYTES:
            self._weight -= self._known.popitem(last=False)[1].weight
        return script

"""Bounds the direct calls in progress, so that one busy agent cannot crowd out the others.

A script's calls are bounded by its own limits, and by its wait for a sandbox.
"""

import contextlib
from collections import Counter
from collections.abc import Iterator

from sluicegate.core.errors import Code, GatewayError
from sluicegate.core.model import Execution


class Share:
    def __init__(self, each: int, total: int) -> None:
        self._each = each
        self._free = total
        self._running: Counter[str] = Counter()

    @contextlib.contextmanager
    def __call__(self, execution: Execution) -> Iterator[None]:
        if execution.kind != "direct":
            yield
            return
        who = execution.principal.id
        # Nobody may hold more than is left, so there is room for a newcomer until the very end.
        if self._running[who] >= min(self._each, self._free):
            raise GatewayError(
                Code.RATE_LIMITED,
                f"You have {self._running[who]} calls in progress, which is your share of the "
                "gateway. Try again when one has finished.",
                retryable=True,
            )
        self._running[who] += 1
        self._free -= 1
        try:
            yield
        finally:
            self._free += 1
            self._running[who] -= 1
            if not self._running[who]:
                del self._running[who]

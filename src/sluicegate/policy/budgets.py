"""Budgets of calls and rows. Each policy keeps its own, for each principal or execution."""

from dataclasses import dataclass

from sluicegate.core import exact
from sluicegate.core.errors import Code, GatewayError
from sluicegate.core.model import Budget, Call
from sluicegate.store import counters
from sluicegate.store.database import Database

_SECONDS = {"calls_per_minute": 60, "rows_per_day": 24 * 3600}


@dataclass(frozen=True, slots=True)
class Budgets:
    database: Database

    async def charge_call(self, call: Call, budgets: tuple[Budget, ...]) -> None:
        """Count the call, and refuse it at once if no row of its result could be released."""
        for budget in budgets:
            if budget.kind == "calls_per_minute":
                within = await self._take(call, budget, 1, budget.limit)
            elif budget.kind == "rows_per_day":
                within = await self._take(call, budget, 0, budget.limit - 1)
            else:
                within = call.execution.rows[budget.policy] < budget.limit
            if not within:
                raise _exceeded(budget, "it is used up")

    async def charge_rows(self, call: Call, budgets: tuple[Budget, ...], rows: int) -> None:
        """A result is released whole or withheld: a part of it would look like the whole."""
        why = f"the result's {rows:,} rows are more than is left"
        used = call.execution.rows
        of_execution = [budget for budget in budgets if budget.kind == "rows_per_execution"]
        for budget in of_execution:
            if used[budget.policy] + rows > budget.limit:
                raise _exceeded(budget, why)
        # Counted before the first await, so that concurrent calls cannot share what is left.
        charged = {budget.policy: rows for budget in of_execution}
        used.update(charged)
        for budget in budgets:
            if budget.kind == "rows_per_day" and not await self._take(
                call, budget, rows, budget.limit
            ):
                used.subtract(charged)
                raise _exceeded(budget, why)

    async def _take(self, call: Call, budget: Budget, amount: int, limit: int) -> bool:
        name = exact.text(["budget", budget.kind, budget.policy, call.principal.id])
        seconds = _SECONDS[budget.kind]
        return await counters.take(self.database, name, amount, limit=limit, seconds=seconds)


def _exceeded(budget: Budget, why: str) -> GatewayError:
    brief = budget.kind == "calls_per_minute"
    return GatewayError(
        Code.RATE_LIMITED if brief else Code.POLICY_DENIED,
        f"Policy {budget.policy} sets `{budget.kind}` to {budget.limit:,}, and {why}.",
        details={"policies": [budget.policy], "budget": budget.kind, "limit": budget.limit},
        retryable=brief,
    )

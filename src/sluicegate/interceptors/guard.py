"""Enforces the parts of a decision that have state: budgets, approvals and labels."""

from sluicegate.core.model import Call, Decision, Result
from sluicegate.policy.approvals import Approvals
from sluicegate.policy.budgets import Budgets
from sluicegate.policy.labels import Labels
from sluicegate.store.state import State


class Guard:
    def __init__(self, approvals: Approvals, labels: Labels, state: State) -> None:
        self._approvals = approvals
        self._labels = labels
        self._budgets = Budgets(state.database)

    async def admit(self, call: Call, decision: Decision) -> str | None:
        """The last step before a call is recorded and sent. Gives the approval that it spent."""
        # Budgets first, so that an approval is not spent on a call that they then refuse.
        await self._budgets.charge_call(call, decision.budgets)
        approval = await self._approvals.use(call, decision) if decision.require_approval else None
        # Now and not on the way back, since an error from the tool can carry its data too.
        await self._labels.attach(call.execution, decision.labels)
        return approval

    async def release(self, call: Call, decision: Decision, result: Result) -> None:
        """The last step before a result reaches the caller."""
        if result.rows_released:
            await self._budgets.charge_rows(call, decision.budgets, result.rows_released)

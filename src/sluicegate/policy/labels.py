"""The labels of the data that an execution has read, which `deny_after` refuses calls by."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

import sqlalchemy as sa

from sluicegate.core.model import Execution
from sluicegate.policy.settings import PolicySettings
from sluicegate.policy.tables import labels as table
from sluicegate.store.state import State


@dataclass(frozen=True, slots=True)
class Labels:
    settings: PolicySettings
    state: State

    async def attach(self, execution: Execution, labels: Iterable[str]) -> None:
        """Await this before the data is released. The execution has the labels at once."""
        names = sorted(set(labels))  # in one order, or two transactions could deadlock
        execution.labels.update(names)
        if not names or not self.settings.label_seconds:
            return
        until = time.time() + self.settings.label_seconds
        rows = [
            {"principal": execution.principal.id, "label": name, "expires_at": until}
            for name in names
        ]
        statement = (
            self.state.database.insert(table)
            .values(rows)
            .on_conflict_do_update(
                index_elements=["principal", "label"],
                set_={"expires_at": until},
                where=table.c.expires_at < until,
            )
        )
        await self.state.database.write(lambda connection: connection.execute(statement))

    async def load(self, execution: Execution) -> None:
        """Give an execution the labels that its principal still carries."""
        if self.settings.label_seconds:
            query = sa.select(table.c.label).where(
                table.c.principal == execution.principal.id, table.c.expires_at > time.time()
            )
            execution.labels.update(
                await self.state.database.read(lambda c: c.scalars(query).all())
            )

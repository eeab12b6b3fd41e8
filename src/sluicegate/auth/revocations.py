"""Which tokens are revoked, known exactly and without a database read for each call.

A token's ID is a dotted path: the registration of its client, each token that it was exchanged
from, then its own part. Revoking any part revokes the token.

A replica trusts its copy of the list for one short lease, and whoever revokes waits out that
lease. So once a revocation has returned, no replica accepts the token.
"""

import asyncio
import math
import secrets
import time

import sqlalchemy as sa

from sluicegate.auth.settings import MAX_TOKEN_SECONDS
from sluicegate.store.database import Database, metadata

LEASE_SECONDS = 0.25

_revocations = sa.Table(
    "auth_revocations",
    metadata,
    sa.Column("sequence", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("part", sa.Text, nullable=False),
    sa.Column("keep_until", sa.BigInteger, nullable=False),
)


def new_part() -> str:
    return secrets.token_urlsafe(12)


def descend(*parents: str | None) -> str:
    """A new token ID that is revoked with any of `parents`."""
    parts = [part for parent in parents if parent for part in parent.split(".")]
    return ".".join([*dict.fromkeys(parts), new_part()])


class Revocations:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._parts: dict[str, int] = {}
        self._sequence = 0
        self._read_at = -math.inf  # when the last finished read began
        self._reading: asyncio.Task[None] | None = None

    async def covers(self, token_id: str) -> bool:
        """Raises AUDIT_UNAVAILABLE rather than answer from a copy that is too old."""
        now = time.monotonic()
        if now - self._read_at > LEASE_SECONDS / 2:
            self._refresh()  # early, so that steady traffic never waits
        while now - self._read_at >= LEASE_SECONDS:
            await asyncio.shield(self._refresh())
        return not self._parts.keys().isdisjoint(token_id.split("."))

    def add(self, connection: sa.Connection, token_id: str, expires_at: float) -> None:
        """Revoke a token and its descendants. Commit, then wait for `LEASE_SECONDS`."""
        # Numbered under a lock, so that rows become visible in order and readers miss none.
        self._database.lock(connection, "revocations")
        last = connection.scalar(sa.select(sa.func.max(_revocations.c.sequence))) or 0
        connection.execute(_revocations.delete().where(_revocations.c.keep_until < time.time()))
        connection.execute(
            _revocations.insert().values(
                sequence=last + 1,
                part=token_id.rpartition(".")[2],
                # An execution may outlive the token that started it.
                keep_until=int(expires_at) + MAX_TOKEN_SECONDS,
            )
        )

    async def close(self) -> None:
        if self._reading:
            await asyncio.wait([self._reading])

    def _refresh(self) -> asyncio.Task[None]:
        if self._reading is None or self._reading.done():
            self._reading = asyncio.create_task(self._read())
            # An early read may have nobody waiting for it. Its failure is met by the next one.
            self._reading.add_done_callback(lambda task: task.cancelled() or task.exception())
        return self._reading

    async def _read(self) -> None:
        began = time.monotonic()
        newer = _revocations.select().where(_revocations.c.sequence > self._sequence)
        if rows := await self._database.read(lambda c: c.execute(newer).all()):
            now = time.time()
            self._parts = {part: until for part, until in self._parts.items() if until >= now}
            self._parts.update((row.part, row.keep_until) for row in rows)
            self._sequence = max(row.sequence for row in rows)
        self._read_at = began

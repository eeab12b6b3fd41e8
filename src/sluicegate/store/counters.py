"""Counters over fixed windows of time, which hold under concurrency and across replicas."""

import time

import sqlalchemy as sa

from sluicegate.store.database import Database, metadata

_counters = sa.Table(
    "counters",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("window_end", sa.BigInteger, nullable=False),
    sa.Column("used", sa.BigInteger, nullable=False),
)


async def take(database: Database, name: str, amount: int, *, limit: int, seconds: int) -> bool:
    """Use `amount` of `limit` in the current window; or use nothing and return False.

    A window opens with its first use and lasts `seconds`.
    """
    if amount > limit:
        return False
    now = int(time.time())
    expired = _counters.c.window_end <= now
    used = sa.case((expired, amount), else_=_counters.c.used + amount)
    window_end = sa.case((expired, now + seconds), else_=_counters.c.window_end)
    statement = (
        database.insert(_counters)
        .values(name=name, window_end=now + seconds, used=amount)
        .on_conflict_do_update(
            index_elements=["name"],
            set_={"used": used, "window_end": window_end},
            where=used <= limit,
        )
        .returning(_counters.c.used)
    )
    return await database.write(lambda connection: bool(connection.execute(statement).all()))

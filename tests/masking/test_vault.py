import time

import sqlalchemy as sa

from sluicegate.masking.settings import MaskingSettings
from sluicegate.masking.vault import Vault
from tests.support.machine import eventually

VALUES = {f"[EMAIL_v1_{n}]": f"ann{n}@example.com" for n in range(1200)}


def stored(state):
    with state.database.writing() as connection:
        return connection.execute(sa.text("SELECT * FROM placeholder_values")).all()


async def test_values_are_encrypted_and_open_only_for_their_principal_on_any_replica(state):
    await Vault(MaskingSettings(), state).keep("alice", VALUES)
    replica = Vault(MaskingSettings(), state)
    await replica.keep("alice", VALUES)
    assert await replica.look_up("alice", [*VALUES, "[EMAIL_v1_other]"]) == VALUES
    assert await replica.look_up("bob", VALUES) == {}
    assert not any(b"example.com" in bytes(row.sealed) for row in stored(state))


async def test_values_expire_and_are_deleted_unless_they_are_read_again(state, monkeypatch):
    vault, now = Vault(MaskingSettings(vault_seconds=100), state), time.time()
    again = dict([next(iter(VALUES.items()))])
    await vault.keep("alice", VALUES)
    monkeypatch.setattr(time, "time", lambda: now + 60)
    await vault.keep("alice", again)
    monkeypatch.setattr(time, "time", lambda: now + 120)
    assert await vault.look_up("alice", VALUES) == again
    await vault.start()
    await eventually(lambda: len(stored(state)) < 2)
    await vault.close()
    assert len(stored(state)) == 1

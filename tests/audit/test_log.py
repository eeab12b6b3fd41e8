import asyncio
import subprocess
import sys
import threading
from decimal import Decimal

import pytest
import sqlalchemy as sa

from sluicegate.audit import log as log_module
from sluicegate.audit.writer import Writer
from sluicegate.core import exact
from sluicegate.core.errors import GatewayError
from sluicegate.core.events import Event
from sluicegate.store.state import open_state
from tests.support.audit import TABLES, call, open_log, sql, verified
from tests.support.machine import eventually
from tests.support.postgres import Postgres


def kinds(state):
    return [kind for (kind,) in sql(state, "SELECT kind FROM audit_events ORDER BY id")]


async def refused(log, event=None):
    with pytest.raises(GatewayError) as raised:
        await log.append(event or Event("test.refused"))
    assert (raised.value.code, raised.value.retryable) == ("AUDIT_UNAVAILABLE", True)
    return raised.value


async def test_an_event_is_stored_when_append_returns_and_sealed_soon_after(state):
    async with open_log(state) as log:
        await log.append(Event("test.one", "alice", fields={"amount": Decimal("1.10")}))
        [(fields,)] = sql(state, "SELECT CAST(fields AS TEXT) FROM audit_events")
        assert fields == '{"amount":1.10}'
        await eventually(lambda: verified(state).sealed == 1)


async def test_a_payload_is_stored_only_encrypted(state):
    async with open_log(state) as log:
        await log.append(Event("test.one", payload={"note": "plain words"}))
    assert "plain words" not in repr([sql(state, f"SELECT * FROM {table}") for table in TABLES])


async def test_concurrent_events_share_commits(sqlite_state, monkeypatch):
    batches, write = [], Writer.write
    monkeypatch.setattr(
        Writer, "write", lambda w, rows: (batches.append(len(rows)), write(w, rows))
    )
    async with open_log(sqlite_state) as log:
        await asyncio.gather(*(log.append(Event("test.one")) for _ in range(250)))
    assert batches == [100, 100, 50]


async def test_a_cancelled_caller_still_leaves_its_record(state):
    async with open_log(state) as log:
        callers = [asyncio.create_task(log.append(Event("test.one"))) for _ in range(3)]
        await asyncio.sleep(0)
        callers[1].cancel()
        ends = await asyncio.gather(*callers, return_exceptions=True)
        assert [type(end) for end in ends] == [type(None), asyncio.CancelledError, type(None)]
    assert verified(state).sealed == 3


async def test_closing_waits_for_shielded_work(sqlite_state):
    async def slowly():
        await asyncio.sleep(0.05)
        await log.append(Event("test.late"))

    async with open_log(sqlite_state) as log:
        caller = asyncio.create_task(log.shield(slowly()))
        await asyncio.sleep(0)
        caller.cancel()
    assert kinds(sqlite_state) == ["test.late"]
    await refused(log)


async def test_text_that_a_database_cannot_hold_fails_no_one(state):
    odd = "a\x00b\ud800" + "😀" * 3000
    event = Event(
        "test.odd", odd, fields={"resource": odd, odd: [odd], "x": "\\u0000"}, payload=odd
    )
    async with open_log(state) as log:
        await asyncio.gather(log.append(event), log.append(Event("test.plain")))
    assert verified(state).sealed == 2
    [(principal, fields)] = sql(
        state, "SELECT principal, CAST(fields AS TEXT) FROM audit_events WHERE id = 1"
    )
    assert principal.startswith("a\ufffdb\ufffd😀")
    assert exact.loads(fields)["x"] == "\\u0000"


async def test_replicas_build_one_tree_without_gaps(tmp_path, state, database_url):
    async def replica(number):
        with open_state(tmp_path / "state", database_url, None) as own:
            async with open_log(own) as log:
                for _ in range(10):
                    await asyncio.gather(*(log.append(e) for _ in range(15) for e in call()))
                    await asyncio.sleep(0.03 * number)

    await asyncio.gather(*map(replica, range(3)))
    status = verified(state)
    assert (status.sealed, status.unsealed, status.warnings) == (900, 0, [])


async def test_a_replica_seals_the_events_of_one_that_died(state, monkeypatch):
    async with open_log(state):
        dying = log_module.AuditLog(log_module.AuditSettings(), state)
        monkeypatch.setattr(dying._sealer, "seal", lambda: None)
        await dying.start()
        await dying.append(Event("test.one"))
        await dying.close()
        await eventually(lambda: verified(state).sealed == 1)


async def test_triggers_refuse_changes(state):
    async with open_log(state) as log:
        for event in call(subjects=[b"s" * 16]):
            await log.append(event)
    for statement in (
        "UPDATE audit_events SET principal = 'bob'",
        "DELETE FROM audit_events",
        "UPDATE audit_subjects SET subjects = subjects",
        "DELETE FROM audit_subjects",
        "UPDATE audit_payloads SET payload = payload",
        "UPDATE audit_tree SET checkpoint = ''",
        "DELETE FROM audit_tree",
        "REPLACE INTO audit_events SELECT * FROM audit_events"
        if state.database.is_sqlite
        else "TRUNCATE audit_events",
    ):
        with pytest.raises(sa.exc.DBAPIError, match="is append-only"):
            sql(state, statement)


FULL_DISK = """
import asyncio, resource, signal, sys
from pathlib import Path
from sluicegate.core.errors import GatewayError
from sluicegate.core.events import Event
from sluicegate.store.state import open_state
from tests.support.audit import open_log
from tests.support.machine import eventually

async def main(state):
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    async with open_log(state) as log:
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, resource.RLIM_INFINITY))
        stored = 0
        try:
            while True:
                await log.append(Event("test.stored", payload="x" * 50_000))
                stored += 1
        except GatewayError as error:
            print(stored, error.code, log.ready)
        resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        await eventually(lambda: log.ready)
        await log.append(Event("test.after"))

with open_state(Path(sys.argv[1]), None, None) as state:
    asyncio.run(main(state))
"""


def test_a_full_disk_refuses_and_then_service_resumes_by_itself(tmp_path, sqlite_state):
    # In a process of its own, since a limit on file size holds for a whole process.
    command = [sys.executable, "-c", FULL_DISK, tmp_path / "state"]
    stored, *refusal = subprocess.check_output(command, text=True).split()
    assert refusal == ["AUDIT_UNAVAILABLE", "False"]
    found = kinds(sqlite_state)
    assert found.count("test.stored") == int(stored) > 0
    assert {"log.resumed", "test.after"} <= set(found)
    assert verified(sqlite_state).sealed == len(found)


async def test_a_stopped_postgresql_refuses_and_then_service_resumes_by_itself(tmp_path):
    with Postgres() as server, open_state(tmp_path, server.create(), None) as state:
        async with open_log(state) as log:
            await log.append(Event("test.before"))
            server.stop()
            error = await refused(log, Event("test.refused", "ada@example.com"))
            assert "ada" not in error.message
            assert not log.ready
            log.append_later(Event("test.owed"))
            server.start()
            await eventually(lambda: log.ready)
            await log.append(Event("test.after"))
        found = kinds(state)
        assert {"test.before", "test.owed", "log.resumed", "test.after"} <= set(found)
        assert "test.refused" not in found
        assert verified(state).sealed == len(found)


async def test_a_connection_that_was_dropped_while_idle_refuses_no_call(tmp_path, postgres):
    with open_state(tmp_path, postgres.create(), None) as state:
        async with open_log(state) as log:
            await log.append(Event("test.before"))
            with postgres.connect() as admin:
                backend = log._writer._connection.info.backend_pid
                admin.execute("SELECT pg_terminate_backend(%s, 60000)", [backend])
            await asyncio.sleep(1.1)
            await log.append(Event("test.after"))
        assert kinds(state) == ["test.before", "test.after"]


async def test_a_database_that_never_answers_holds_no_caller(sqlite_state, monkeypatch):
    answer, write = threading.Event(), Writer.write
    monkeypatch.setattr(log_module, "_STALL_SECONDS", 0.05)
    monkeypatch.setattr(Writer, "write", lambda w, rows: (answer.wait(), write(w, rows)))
    async with open_log(sqlite_state) as log:
        assert "does not answer" in (await refused(log)).message
        assert "does not answer" in (await refused(log)).message
        monkeypatch.setattr(log_module, "_STALL_SECONDS", 60)
        answer.set()
        await eventually(lambda: log.ready)
        await log.append(Event("test.after"))

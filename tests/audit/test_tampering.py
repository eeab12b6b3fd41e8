"""Each kind of tampering, done in SQL by someone who owns the database but not the keys."""

import asyncio
import shutil

import pytest
import sqlalchemy as sa

from sluicegate.audit import checkpoint, merkle, sealer, tables, verify, views
from sluicegate.audit.checkpoint import TamperingError
from sluicegate.audit.entry import COLUMNS, Leaf
from sluicegate.core.events import Event
from sluicegate.store.state import open_state
from tests.support.audit import ask, call, drop_triggers, open_log, sql, verified
from tests.support.machine import eventually

SIZE = 600  # two full blocks and a part


async def fill(state, principal="alice"):
    events = [e for n in range(SIZE // 2) for e in call(principal, subjects=[b"%016d" % n])]
    async with open_log(state) as log:
        await asyncio.gather(*map(log.append, events))


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
async def sealed(request, tmp_path_factory):
    url = request.getfixturevalue("postgres").create() if request.param == "postgresql" else None
    with open_state(tmp_path_factory.mktemp("sealed"), url, None) as state:
        await fill(state)
        drop_triggers(state)
        yield state, ask(state, verify.own_keys, state.keys)


class Intruder:
    """Works in a transaction that is rolled back, so that the tests share one log."""

    def __init__(self, connection, keys):
        self.connection, self.keys = connection, keys
        self.is_sqlite = connection.dialect.name == "sqlite"
        self.kept = verify.status(connection, keys).checkpoint

    def run(self, statement, **parameters):
        return self.connection.execute(sa.text(statement), parameters)

    def rehash(self, number):
        """Make an altered event agree with its own hash."""
        columns = sa.select(*tables.leaf_columns(self.connection)).select_from(tables.events)
        leaf = Leaf(*self.connection.execute(columns.where(tables.events.c.id == number)).one())
        digest = merkle.leaf_hash(leaf.encode())
        self.run(f"UPDATE audit_events SET leaf_hash = '{digest.hex()}' WHERE id = {number}")
        return digest

    def caught(self, *kept):
        with pytest.raises(TamperingError) as raised:
            verify.verify(self.connection, self.keys, kept)
        return raised.value


@pytest.fixture
def intruder(sealed):
    state, keys = sealed
    with state.database.writing() as connection:
        yield Intruder(connection, keys)
        connection.rollback()


def test_an_untouched_log_verifies_and_warns_of_its_dropped_triggers(intruder):
    status = verify.verify(intruder.connection, intruder.keys, [intruder.kept])
    assert (status.sealed, status.unsealed) == (SIZE, 0)
    assert ["triggers" in warning for warning in status.warnings] == [True]


def test_the_tree_covers_every_column(intruder):
    stored = sa.inspect(intruder.connection).get_columns("audit_events")
    assert [column["name"] for column in stored] == ["id", *COLUMNS, "leaf_hash"]


@pytest.mark.parametrize("column", [*COLUMNS, "leaf_hash"])
def test_a_changed_column_names_the_first_altered_event(intruder, column):
    value = {"version": "2", "time": "'2020-01-01T00:00:00.000000Z'", "fields": "'{}'"}
    intruder.run(
        f"UPDATE audit_events SET {column} = {value.get(column, repr('x'))} WHERE id > 299"
    )
    error = intruder.caught()
    assert (str(error), error.event_id) == ("Event 300 was altered.", 300)


def test_a_value_that_only_prints_the_same_is_caught(intruder):
    if intruder.is_sqlite:  # a blob never equals the text in a reviewer's WHERE
        intruder.run("UPDATE audit_events SET principal = CAST(principal AS BLOB) WHERE id = 7")
    else:
        as_bc = "CAST(CAST(time AS text) || ' BC' AS timestamptz)"
        intruder.run(f"UPDATE audit_events SET time = {as_bc} WHERE id = 7")
    assert intruder.caught().event_id == 7


def test_an_event_with_a_recomputed_hash_is_still_named(intruder):
    intruder.run("UPDATE audit_events SET principal = 'bob' WHERE id = 300")
    intruder.rehash(300)
    assert str(intruder.caught()) == "Event 300 was altered."


def test_an_event_changed_together_with_the_tree_is_placed_in_its_block(intruder):
    intruder.run("UPDATE audit_events SET principal = 'bob' WHERE id = 257")
    leaves = intruder.run("SELECT leaves FROM audit_tree WHERE block = 1").scalar()
    forged = intruder.rehash(257) + leaves[32:]
    intruder.run("UPDATE audit_tree SET leaves = :leaves WHERE block = 1", leaves=forged)
    assert "Events 257 to 512" in str(intruder.caught())


@pytest.mark.parametrize("number", [1, 256, 300, SIZE])
def test_a_deleted_event_is_named(intruder, number):
    intruder.run(f"DELETE FROM audit_events WHERE id = {number}")
    assert str(intruder.caught()) == f"Event {number} is missing."


def test_swapped_events_are_named(intruder):
    for old, new in ((10, -1), (400, 10), (-1, 400)):
        intruder.run(f"UPDATE audit_events SET id = {new} WHERE id = {old}")
    assert str(intruder.caught()) == "Event 10 is missing or reordered: event 400 is in its place."


@pytest.mark.parametrize(("number", "named"), [(0, 0), (SIZE + 2, SIZE + 1)])
def test_an_event_inserted_outside_the_numbering_is_caught(intruder, number, named):
    copy = f"SELECT {number}, {', '.join(COLUMNS)}, leaf_hash FROM audit_events WHERE id = 2"
    intruder.run(f"INSERT INTO audit_events {copy}")
    assert intruder.caught().event_id == named


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("UPDATE audit_payloads SET payload = :junk WHERE event_id = 9", "payload of event 9 was"),
        ("DELETE FROM audit_payloads WHERE event_id = 9", "event 9 is gone, with no purge"),
        ("INSERT INTO audit_payloads VALUES (10, :junk)", "payload of event 10 was"),
        ("UPDATE audit_subjects SET subjects = :junk WHERE event_id = 10", "subjects of event 10"),
        ("DELETE FROM audit_subjects WHERE event_id = 10", "subjects of event 10"),
        ("INSERT INTO audit_subjects VALUES (9, :junk)", "subjects of event 9"),
        ("UPDATE audit_tree SET nodes = :junk WHERE block = 1", "Events 257 to 512"),
        ("UPDATE audit_tree SET leaves = :junk WHERE block = 0", "Block 0 of the tree"),
        ("UPDATE audit_tree SET leaves = :junk WHERE block = 2", "Events 513 to 600"),
        ("UPDATE audit_tree SET checkpoint = 'x' WHERE block = 0", "malformed"),
        ("UPDATE audit_tree SET checkpoint = replace(checkpoint, :size, :less)", "false signature"),
        ("DELETE FROM audit_tree WHERE block = 1", "Block 1 of the tree is missing"),
        ("DELETE FROM audit_tree", "no checkpoint"),
    ],
)
def test_changes_beside_the_events_are_caught(intruder, statement, message):
    intruder.run(statement, junk=b"junk", size=f"\n{SIZE}\n", less=f"\n{SIZE - 1}\n")
    with pytest.raises(TamperingError, match=message):
        raise intruder.caught()


@pytest.mark.parametrize("name", views.NAMES)
@pytest.mark.parametrize(
    "change",
    [("s.principal,", "'nobody' AS principal,"), ("WHERE s.kind", "WHERE s.id > 9 AND s.kind")],
)
def test_a_view_that_was_made_to_lie_is_caught(intruder, name, change):
    intruder.run(f"DROP VIEW {name}")
    assert name in str(intruder.caught())
    intruder.connection.exec_driver_sql(views.creation(name, intruder.is_sqlite).replace(*change))
    assert name in str(intruder.caught())


def test_a_tail_cut_with_its_checkpoint_is_caught_by_a_kept_one(intruder):
    intruder.run("DELETE FROM audit_events WHERE id > 512")
    intruder.run("DELETE FROM audit_tree WHERE block = 2")
    assert verify.verify(intruder.connection, intruder.keys).sealed == 512
    assert "The log was cut" in str(intruder.caught(intruder.kept))


def test_old_events_left_without_a_checkpoint_are_caught(intruder):
    intruder.run("DELETE FROM audit_tree WHERE block = 2")
    intruder.run("UPDATE audit_events SET time = '2020-01-01T00:00:00.000000Z' WHERE id = 520")
    assert str(intruder.caught()) == "Event 520 was altered."
    intruder.rehash(520)
    assert "no checkpoint covers them" in str(intruder.caught())


async def test_a_log_signed_again_with_other_keys_is_caught(sqlite_state, sealed):
    await fill(sqlite_state, "bob")
    with pytest.raises(TamperingError, match="not signed by any of the given keys"):
        ask(sqlite_state, verify.verify, sealed[1])


async def test_a_rewrite_by_the_key_holder_is_caught_by_a_kept_checkpoint(tmp_path):
    with open_state(tmp_path / "true", None, None) as state:
        async with open_log(state):
            pass
    shutil.copytree(tmp_path / "true", tmp_path / "forged")
    with open_state(tmp_path / "true", None, None) as state:
        await fill(state)
        kept = verified(state).checkpoint
    with open_state(tmp_path / "forged", None, None) as state:
        await fill(state, "bob")
        assert verified(state).sealed == SIZE
        with pytest.raises(TamperingError, match="The log was rewritten"):
            verified(state, kept)


async def test_the_gateway_never_signs_a_tree_that_was_altered(sqlite_state, caplog):
    await fill(sqlite_state)
    drop_triggers(sqlite_state)
    [(leaves, note)] = sql(
        sqlite_state, "SELECT leaves, checkpoint FROM audit_tree WHERE block = 2"
    )
    sql(sqlite_state, "UPDATE audit_tree SET leaves = :l WHERE block = 2", l=leaves[::-1])
    async with open_log(sqlite_state) as log:
        await log.append(Event("test.one"))
    assert sql(sqlite_state, "SELECT checkpoint FROM audit_tree WHERE block = 2") == [(note,)]
    assert "not being sealed" in caplog.text


async def test_a_running_gateway_records_that_the_log_went_back(state):
    await fill(state)
    drop_triggers(state)
    async with open_log(state):
        kept = verified(state).checkpoint
        with state.database.writing() as connection:
            connection.exec_driver_sql("DELETE FROM audit_tree WHERE block = 2")
            for table in ("audit_payloads", "audit_subjects"):
                connection.exec_driver_sql(f"DELETE FROM {table} WHERE event_id > 512")
            connection.exec_driver_sql("DELETE FROM audit_events WHERE id > 512")
        await eventually(lambda: verified(state).sealed == 513)
    assert f"sealed, of its first {SIZE}" in verified(state).warnings[0]
    [(fields,)] = sql(state, "SELECT CAST(fields AS TEXT) FROM audit_events WHERE id = 513")
    assert kept.split("\n")[2] in fields


async def test_events_that_are_sealed_again_later_leave_a_warning(sqlite_state, monkeypatch):
    await fill(sqlite_state)
    drop_triggers(sqlite_state)
    sql(sqlite_state, "DELETE FROM audit_tree WHERE block = 2")
    monkeypatch.setattr(sealer, "LATE", sealer.LATE * 0)
    async with open_log(sqlite_state):
        monkeypatch.undo()
    assert f"Events 513 to {SIZE} were sealed late" in verified(sqlite_state).warnings[0]


async def test_key_rotation_breaks_neither_old_nor_new_public_keys(state):
    await fill(state)
    kept = verified(state).checkpoint
    [old] = ask(state, verify.own_keys, state.keys)
    async with open_log(state) as log:
        state.keys.rotate("checkpoint")
        await log.append(Event("key.rotated"))
    new, still = ask(state, verify.own_keys, state.keys)
    assert still == old != new
    assert ask(state, verify.verify, [old], [kept]).warnings == []
    assert "2 older checkpoints" in ask(state, verify.verify, [new]).warnings[0]

    (state.keys.folder / "checkpoint.1.key").unlink()
    async with open_log(state) as log:
        await log.append(Event("test.one"))
    status = ask(state, verify.verify, [new, old], [kept])
    assert (status.sealed, status.warnings) == (SIZE + 2, [])
    with pytest.raises(checkpoint.UnknownSignerError):
        checkpoint.verify(status.checkpoint, [old])

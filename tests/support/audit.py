"""An audit log without a gateway, and the events that a gateway would give it."""

import contextlib

import sqlalchemy as sa

from sluicegate.audit import verify
from sluicegate.audit.log import AuditLog
from sluicegate.audit.settings import AuditSettings
from sluicegate.core.events import Event
from sluicegate.core.model import new_id

TABLES = ("audit_events", "audit_payloads", "audit_subjects", "audit_tree")


@contextlib.asynccontextmanager
async def open_log(state, **settings):
    log = AuditLog(AuditSettings(**settings), state)
    try:
        await log.start()
        yield log
    finally:
        await log.close()


def call(principal="alice", resource="crm.leads", outcome="ok", within=None, **end):
    """The events of a direct call, or of one `within` a script. "unknown" has no end."""
    ids = (principal, within or new_id(), new_id())
    subjects = frozenset(end.pop("subjects", ()))
    where = {"origin": "script" if within else "direct", "resource": resource}
    request = where | {"service": "crm", "tool": "query", "action": "query"}
    payload = {"arguments": {"q": "text"}}
    end = {"outcome": outcome, "executed": "no" if outcome == "denied" else "yes", **end}
    if outcome == "denied":
        return [Event("call.refused", *ids, request | end, payload)]
    finished = Event("call.finished", *ids, where | end, None, subjects)
    started = Event("call.started", *ids, request, payload)
    return [started] if outcome == "unknown" else [started, finished]


def script(principal="alice", calls=({},), outcome="ok", **end):
    """The events of a script. Each of `calls` holds the arguments of `call`."""
    ids = (principal, new_id(), None)
    started = Event("execution.started", *ids, {"origin": "script"}, {"script": "return 1"})
    inside = [event for c in calls for event in call(principal, within=ids[1], **c)]
    finished = Event("execution.finished", *ids, {"origin": "script", "outcome": outcome, **end})
    return [started, *inside] + ([] if outcome == "unknown" else [finished])


def sql(state, statement, **parameters):
    with state.database.writing() as connection:
        result = connection.execute(sa.text(statement), parameters)
        return result.all() if result.returns_rows else None


def drop_triggers(state):
    """What someone with the database's owner account would do first."""
    if state.database.is_sqlite:
        for (name,) in sql(state, "SELECT name FROM sqlite_master WHERE type = 'trigger'"):
            sql(state, f"DROP TRIGGER {name}")
    else:
        for table in TABLES:
            sql(state, f"ALTER TABLE {table} DISABLE TRIGGER USER")


def ask(state, question, *arguments, **options):
    with state.database.engine.connect() as connection:
        return question(connection, *arguments, **options)


def verified(state, *kept):
    return ask(state, verify.verify, ask(state, verify.own_keys, state.keys), kept)

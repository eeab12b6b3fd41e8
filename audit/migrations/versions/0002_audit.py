"""The audit log. audit/FORMAT.md says what each table holds."""

import sqlalchemy as sa
from alembic import op

from sluicegate.audit import views

revision = "0002"
down_revision = "0001"

_INDEXES = {
    "time": "(time)",
    "execution": "(execution_id, call_id)",
    "principal": "(principal, time)",
    "resource": "(lower(resource) {bytewise}, time) WHERE resource IS NOT NULL",
    "outcome": "(outcome, time) WHERE outcome <> 'ok'",
    "kind": "(kind, time) WHERE call_id IS NULL",
}

# A block of the tree may only gain leaves.
_REWRITES_BLOCK = """
    NEW.block <> OLD.block OR length(NEW.leaves) <= length(OLD.leaves)
    OR substr(NEW.leaves, 1, length(OLD.leaves)) <> OLD.leaves
"""

# Payloads may be deleted, since retention does so.
_REFUSED = (
    ("audit_events", "UPDATE", "true"),
    ("audit_events", "DELETE", "true"),
    ("audit_subjects", "UPDATE", "true"),
    ("audit_subjects", "DELETE", "true"),
    ("audit_payloads", "UPDATE", "true"),
    ("audit_tree", "UPDATE", _REWRITES_BLOCK),
    ("audit_tree", "DELETE", "true"),
)

# One statement numbers and stores a batch, so the lock that keeps event numbers free of gaps is
# never held while the server waits for a replica.
_APPEND = """
CREATE FUNCTION audit_append(batch json) RETURNS void LANGUAGE plpgsql AS $$
DECLARE newest bigint;
BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN
        SET LOCAL synchronous_commit = on;
    END IF;
    PERFORM pg_advisory_xact_lock(hashtextextended('sluicegate:audit', 0));
    SELECT coalesce(max(id), 0) INTO newest FROM audit_events;
    WITH given AS (
        SELECT newest + ordinality AS id, * FROM ROWS FROM (json_to_recordset(batch) AS (
            version integer, time timestamptz, kind text, principal text, execution_id text,
            call_id text, origin text, resource text, outcome text, payload_hash text,
            subjects_hash text, fields text, leaf_hash text, payload text, subjects text
        )) WITH ORDINALITY
    ), payloads AS (
        INSERT INTO audit_payloads
        SELECT id, decode(payload, 'base64') FROM given WHERE payload IS NOT NULL
    ), subjects AS (
        INSERT INTO audit_subjects
        SELECT id, decode(subjects, 'base64') FROM given WHERE subjects IS NOT NULL
    )
    INSERT INTO audit_events
    SELECT id, version, time, kind, principal, execution_id, call_id, origin, resource, outcome,
        payload_hash, subjects_hash, fields::json, leaf_hash
    FROM given;
END $$
"""


def upgrade() -> None:
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    _tables(is_sqlite)
    for name, definition in _INDEXES.items():
        columns = definition.format(bytewise="" if is_sqlite else "text_pattern_ops")
        op.execute(f"CREATE INDEX audit_events_{name} ON audit_events {columns}")
    if is_sqlite:
        _sqlite_triggers()
    else:
        _postgresql_triggers()
        op.execute(_APPEND)
    for name in views.NAMES:
        op.get_bind().exec_driver_sql(views.creation(name, is_sqlite))


def _tables(is_sqlite: bool) -> None:
    def key(name: str) -> sa.Column[int]:
        # On SQLite only INTEGER makes the key the row's own address.
        number = sa.Integer if is_sqlite else sa.BigInteger
        return sa.Column(name, number, primary_key=True, autoincrement=False)

    op.create_table(
        "audit_events",
        key("id"),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("time", sa.Text if is_sqlite else sa.DateTime(timezone=True), nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("principal", sa.Text),
        sa.Column("execution_id", sa.Text),
        sa.Column("call_id", sa.Text),
        sa.Column("origin", sa.Text),
        sa.Column("resource", sa.Text),
        sa.Column("outcome", sa.Text),
        sa.Column("payload_hash", sa.Text),
        sa.Column("subjects_hash", sa.Text),
        # PostgreSQL's json keeps the text as it was given; jsonb would not.
        sa.Column("fields", sa.Text if is_sqlite else sa.JSON, nullable=False),
        sa.Column("leaf_hash", sa.Text, nullable=False),
    )
    op.create_table(
        "audit_payloads", key("event_id"), sa.Column("payload", sa.LargeBinary, nullable=False)
    )
    op.create_table(
        "audit_subjects", key("event_id"), sa.Column("subjects", sa.LargeBinary, nullable=False)
    )
    op.create_table(
        "audit_tree",
        key("block"),
        sa.Column("leaves", sa.LargeBinary, nullable=False),
        sa.Column("nodes", sa.LargeBinary, nullable=False),
        sa.Column("checkpoint", sa.Text, nullable=False),
    )


def _sqlite_triggers() -> None:
    # REPLACE deletes without firing a delete trigger.
    replaces = ("audit_events", "INSERT", "EXISTS (SELECT 1 FROM audit_events WHERE id = NEW.id)")
    for table, verb, condition in (*_REFUSED, replaces):
        op.execute(
            f"CREATE TRIGGER {table}_{verb.lower()} BEFORE {verb} ON {table} WHEN {condition} "
            f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
        )


def _postgresql_triggers() -> None:
    op.execute(
        "CREATE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        "RAISE EXCEPTION USING MESSAGE = TG_TABLE_NAME || ' is append-only'; END $$"
    )
    for table, verb, condition in _REFUSED:
        op.execute(
            f"CREATE TRIGGER {table}_{verb.lower()} BEFORE {verb} ON {table} "
            f"FOR EACH ROW WHEN ({condition}) EXECUTE FUNCTION audit_refuse()"
        )
    for table in ("audit_events", "audit_subjects", "audit_payloads", "audit_tree"):
        op.execute(
            f"CREATE TRIGGER {table}_truncate BEFORE TRUNCATE ON {table} "
            "EXECUTE FUNCTION audit_refuse()"
        )

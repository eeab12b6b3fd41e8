"""Policy revisions, labels, approvals and pins."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "policy_revisions",
        sa.Column("revision", sa.Text, primary_key=True),
        sa.Column("first_loaded", sa.Double, nullable=False),
        sa.Column("last_loaded", sa.Double, nullable=False),
        sa.Column("sealed", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "principal_labels",
        sa.Column("principal", sa.Text, primary_key=True),
        sa.Column("label", sa.Text, primary_key=True),
        sa.Column("expires_at", sa.Double, nullable=False),
    )
    op.create_table(
        "approvals",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("fingerprint", sa.LargeBinary, nullable=False, index=True),
        sa.Column("principal", sa.Text, nullable=False, index=True),
        sa.Column("client_id", sa.Text),
        sa.Column("execution_id", sa.Text, nullable=False),
        sa.Column("tool", sa.Text, nullable=False),
        sa.Column("sealed", sa.LargeBinary, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("requested_at", sa.Double, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False, index=True),
        sa.Column("decided_by", sa.Text),
    )
    op.create_table(
        "tool_pins",
        sa.Column("service", sa.Text, primary_key=True),
        sa.Column("tool", sa.Text, primary_key=True),
        sa.Column("accepted_digest", sa.Text),
        sa.Column("accepted", sa.Text),
        sa.Column("offered_digest", sa.Text),
        sa.Column("offered", sa.Text),
    )

"""Add devices. Each session's one token becomes a device, which its cookies lead to as well."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    session = sa.ForeignKey("sessions.id", ondelete="CASCADE")
    op.create_table(
        "devices",
        sa.Column("id", ID, primary_key=True),
        sa.Column("session_id", ID, session, nullable=False, index=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("secret_digest", sa.Text(), nullable=False, unique=True),
        sa.Column("user_agent", sa.Text()),
        sa.Column("admin_mark", sa.Text()),
        sa.Column("seen_at", sa.Double()),
        sa.Column("sent", sa.LargeBinary()),
        sqlite_autoincrement=True,
    )
    op.execute(
        "INSERT INTO devices (session_id, kind, secret_digest, seen_at) "
        "SELECT id, 'earlier', token_digest, seen_at FROM sessions WHERE token_digest IS NOT NULL"
    )
    # SQLite drops a unique column only by rebuilding its table, which would cascade to every
    # visit. The emptied column serves as the new one instead.
    op.execute("UPDATE sessions SET token_digest = NULL")
    op.execute("ALTER TABLE sessions RENAME COLUMN token_digest TO role")

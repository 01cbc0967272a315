"""Add sources' folders, and the posts that readers have cleared."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("sources", sa.Column("folder", sa.Text()))
    op.create_table(
        "clearings",
        sa.Column(
            "session_id", ID, sa.ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("number", ID, primary_key=True, autoincrement=False),
        sa.Column("posts", sa.LargeBinary(), nullable=False),
    )

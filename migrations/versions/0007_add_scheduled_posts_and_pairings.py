"""Add articles that wait for their date, and editors' pairings of articles."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "scheduled_posts",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text(), nullable=False, unique=True),
        sa.Column("due_at", sa.Double(), nullable=False, index=True),
        sa.Column("record", sa.JSON(), nullable=False),
        sa.Column("saved_by", sa.JSON(), nullable=False),
    )
    op.create_table(
        "pairings",
        sa.Column("post_id", ID, primary_key=True, autoincrement=False),
        sa.Column("other_id", ID, primary_key=True, autoincrement=False, index=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("set_at", sa.Double(), nullable=False),
    )

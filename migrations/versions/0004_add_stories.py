"""Add stories, and outlets' sides."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "stories",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("merged_into", ID),
        sa.Column("latest_at", sa.Double(), index=True),
    )
    op.create_table(
        "story_posts",
        sa.Column("post_id", ID, sa.ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("change", sa.BigInteger(), nullable=False),
        sa.Column("story_id", ID, index=True),
        sa.Column("original_id", ID, nullable=False),
        sa.Column("fit", sa.Double(), nullable=False),
    )
    op.create_table(
        "outlet_sides",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("side", sa.Double(), nullable=False),
    )

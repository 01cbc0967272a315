"""Keep each source's own record of a post, outlets' spellings and the names of extra columns."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("origins", sa.Column("record", sa.JSON(none_as_null=True)))
    op.add_column("post_contents", sa.Column("other_wordings", sa.JSON()))
    op.add_column("posts", sa.Column("media_url", sa.Text()))
    op.add_column("posts", sa.Column("given_outlet", sa.Text()))
    op.add_column("visits", sa.Column("claimed_at", sa.Double()))
    op.execute("ALTER TABLE posts DROP COLUMN text_digest")
    op.execute("UPDATE posts SET given_outlet = outlet")
    op.create_index("ix_posts_given_outlet", "posts", ["given_outlet"])
    op.create_table(
        "outlet_spellings",
        sa.Column("spelling", sa.Text(), primary_key=True),
        sa.Column("site", sa.Text()),
        sa.Column("outlet", sa.Text()),
    )
    op.execute(
        "INSERT INTO outlet_spellings (spelling) "
        "SELECT DISTINCT outlet FROM posts WHERE outlet IS NOT NULL"
    )
    op.create_table(
        "extra_columns",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("is_shown", sa.Boolean(), nullable=False),
    )
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    keys = "json_each(metadata)" if is_sqlite else "json_object_keys(metadata) AS key"
    op.execute(
        f"INSERT INTO extra_columns SELECT DISTINCT key, FALSE FROM post_contents, {keys} "
        "WHERE length(key) <= 200"
    )

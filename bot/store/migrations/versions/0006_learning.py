"""The lesson's progress, attempts at puzzles, and the daily puzzle's channel."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    step = sa.Column("lesson_step", sa.Integer(), nullable=False, server_default="0")
    op.add_column("preferences", step)
    op.add_column("servers", sa.Column("puzzle_channel_id", sa.BigInteger()))
    op.add_column(
        "servers", sa.Column("puzzle_day", sa.Integer(), nullable=False, server_default="0")
    )
    posting = sa.text("puzzle_channel_id IS NOT NULL")
    op.create_index(
        "servers_by_puzzle",
        "servers",
        ["puzzle_day"],
        sqlite_where=posting,
        postgresql_where=posting,
    )
    op.create_table(
        "attempts",
        sa.Column("user_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("puzzle", sa.Text(), primary_key=True),
        sa.Column("misses", sa.Text(), nullable=False),
        sa.Column("solved", sa.Boolean(), nullable=False),
        sa.Column("tried_at", sa.Double(), nullable=False),
        sa.Column("match_id", sa.BigInteger(), sa.ForeignKey("matches.id", ondelete="CASCADE")),
    )
    own = sa.text("match_id IS NOT NULL")
    op.create_index(
        "attempts_by_match", "attempts", ["match_id"], sqlite_where=own, postgresql_where=own
    )

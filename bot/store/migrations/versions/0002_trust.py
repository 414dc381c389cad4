"""Clocks that wait, news, how each result counts, block lists, and voids in small steps."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _matches()
    _ladder()
    op.create_table(
        "blocks",
        sa.Column("user_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("blocked_id", sa.BigInteger(), primary_key=True, autoincrement=False),
    )
    op.create_index("blocks_by_blocked", "blocks", ["blocked_id"])


def _matches() -> None:
    for column in (
        sa.Column("origin", sa.Text(), nullable=False, server_default="challenge"),
        sa.Column("rated", sa.Boolean(), nullable=False, server_default=sa.true()),
        sa.Column("warned", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("forced", sa.Text(), nullable=False, server_default=""),
        sa.Column("held_at", sa.Double()),
        sa.Column("quitter", sa.Integer()),
    ):
        op.add_column("matches", column)
    op.execute("UPDATE matches SET rated = false WHERE opponent_id = 0")
    rematch = sa.text("rematch_of IS NOT NULL")
    op.create_index(
        "matches_by_rematch",
        "matches",
        ["rematch_of"],
        sqlite_where=rematch,
        postgresql_where=rematch,
    )

    op.add_column("posts", sa.Column("news_key", sa.Text()))
    for name in ("news_channel_id", "news_id", "signpost_channel_id", "signpost_id"):
        op.add_column("posts", sa.Column(name, sa.BigInteger()))
    op.add_column("posts", sa.Column("strays", sa.Text(), nullable=False, server_default=""))
    op.add_column("posts", sa.Column("refused_at", sa.Double()))
    refused = sa.text("refused_at IS NOT NULL")
    op.create_index(
        "posts_refused", "posts", ["refused_at"], sqlite_where=refused, postgresql_where=refused
    )
    # What happened before the upgrade is no news.
    op.execute(
        "UPDATE posts SET news_key = (SELECT CASE status WHEN 'waiting' THEN NULL "
        "WHEN 'running' THEN 'start' ELSE 'end' END FROM matches WHERE id = posts.match_id)"
    )


def _ladder() -> None:
    op.add_column("results", sa.Column("counts", sa.Text(), nullable=False, server_default="full"))
    op.execute("UPDATE results SET counts = 'unrated' WHERE opponent_id = 0")
    op.create_index("results_by_guild", "results", ["guild_id", "id"])

    op.add_column(
        "standings", sa.Column("unrated", sa.Integer(), nullable=False, server_default="0")
    )
    op.add_column("standings", sa.Column("rated_at", sa.Double()))
    op.execute(
        "UPDATE standings SET rated_at = (SELECT ended_at FROM results "
        "WHERE guild_id = standings.guild_id AND user_id = standings.user_id AND mu IS NOT NULL "
        "ORDER BY id DESC LIMIT 1)"
    )
    op.create_table(
        "reratings",
        sa.Column(
            "match_id",
            sa.BigInteger(),
            sa.ForeignKey("matches.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("after_result", sa.BigInteger(), nullable=False),
    )

"""Matches in two places or outside servers, searches, generated names, and pings by DM."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _matches()
    _posts()
    op.create_index("standings_by_player", "standings", ["user_id"])
    op.add_column("servers", sa.Column("role_pinged_at", sa.Double()))
    op.add_column("servers", sa.Column("role_id", sa.BigInteger()))
    op.add_column("servers", _flag("across_servers", True))
    op.add_column("preferences", _flag("pings_by_dm", False))

    op.create_table(
        "roamers",
        sa.Column("user_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("nickname", sa.BigInteger(), nullable=False),
        sa.Column("active_at", sa.Double(), nullable=False),
    )
    op.create_index("roamers_by_nickname", "roamers", ["nickname"], unique=True)
    op.create_index("roamers_by_activity", "roamers", ["active_at"])

    required = {
        sa.BigInteger: ("guild_id", "channel_id"),
        sa.Text: ("rules", "pace"),
        sa.Boolean: ("wants_thread", "anywhere"),
        sa.Integer: ("shared_rating", "server_rating"),
        sa.Double: ("since", "expires_at", "wake_at"),
    }
    op.create_table(
        "searches",
        sa.Column("user_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        *(sa.Column(n, kind(), nullable=False) for kind, names in required.items() for n in names),
    )
    op.create_index("searches_by_guild", "searches", ["guild_id"])
    op.create_index("searches_by_terms", "searches", ["anywhere", "rules", "pace"])
    op.create_index("searches_by_wake", "searches", ["wake_at"])


def _matches() -> None:
    op.add_column("matches", sa.Column("away_drawn", sa.Integer()))
    for name in ("host_id", "owner_id", "away_guild_id", "away_channel_id", "role_id"):
        op.add_column("matches", sa.Column(name, sa.BigInteger()))
    for name in ("by_token", "away_wants_thread"):
        op.add_column("matches", _flag(name, False))
    for name, column, condition in (
        ("matches_undrawn_away", "id", "away_drawn < version"),
        ("matches_by_host", "host_id", "host_id IS NOT NULL"),
        ("matches_by_away", "away_guild_id", "away_guild_id IS NOT NULL"),
    ):
        where = sa.text(condition)
        op.create_index(name, "matches", [column], sqlite_where=where, postgresql_where=where)


def _posts() -> None:
    """On SQLite a new key means a new table, which the batch makes and fills."""
    with op.batch_alter_table("posts", naming_convention={"pk": "posts_pkey"}) as posts:
        posts.add_column(sa.Column("side", sa.Integer(), nullable=False, server_default="0"))
        posts.add_column(sa.Column("board_key", sa.Text()))
        posts.add_column(sa.Column("called_key", sa.Text()))
        posts.drop_constraint("posts_pkey", type_="primary")
        posts.create_primary_key("posts_pkey", ["match_id", "side"])


def _flag(name: str, default: bool) -> sa.Column[bool]:
    value = sa.true() if default else sa.false()
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=value)

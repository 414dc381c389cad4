"""Tournaments and seasons."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("matches", sa.Column("tournament_id", sa.BigInteger()))
    op.add_column("matches", sa.Column("tournament_round", sa.Integer()))
    _partial("matches_by_tournament", "matches", "tournament_id", "tournament_id IS NOT NULL")
    op.add_column("servers", sa.Column("organiser_role_id", sa.BigInteger()))
    op.add_column(
        "servers",
        sa.Column("anyone_organises", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    _seasons()
    _tournaments()


def _seasons() -> None:
    for table, name, default in (
        ("results", "season", "1"),
        ("standings", "season", "1"),
        ("standings", "earlier", "0"),
    ):
        op.add_column(table, sa.Column(name, sa.Integer(), nullable=False, server_default=default))
    op.create_table(
        "season_places",
        *_columns(sa.BigInteger, "guild_id", primary_key=True, autoincrement=False),
        *_columns(sa.Integer, "season place", primary_key=True, autoincrement=False),
        *_columns(sa.BigInteger, "user_id", nullable=False),
        *_columns(sa.Double, "mu", nullable=False),
        *_columns(sa.Integer, "wins losses", nullable=False),
    )
    op.create_index("season_places_by_player", "season_places", ["user_id"])


def _tournaments() -> None:
    op.create_table(
        "tournaments",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        *_columns(sa.BigInteger, "guild_id organiser_id", nullable=False),
        *_columns(sa.BigInteger, "channel_id message_id"),
        *_columns(sa.Text, "name format rules pace stage rooms", nullable=False),
        *_columns(sa.Integer, "best_of round version drawn", nullable=False),
        *_columns(sa.Integer, "rounds"),
        *_columns(sa.Double, "changed_at", nullable=False),
        *_columns(sa.Double, "starts_at wake_at"),
        sqlite_autoincrement=True,
    )
    op.create_index("tournaments_by_guild", "tournaments", ["guild_id"])
    op.create_index("tournaments_by_organiser", "tournaments", ["organiser_id"])
    _partial("tournaments_by_wake", "tournaments", "wake_at", "wake_at IS NOT NULL")
    _partial("tournaments_undrawn", "tournaments", "id", "drawn < version")
    op.create_table(
        "entrants",
        _tournament(),
        *_columns(sa.Integer, "seed", primary_key=True, autoincrement=False),
        *_columns(sa.BigInteger, "user_id", nullable=False),
        *_columns(sa.Text, "presence", nullable=False),
        *_columns(sa.Integer, "seen_in absences", nullable=False),
        *_columns(sa.Integer, "place"),
    )
    op.create_index("entrants_by_player", "entrants", ["user_id"])
    op.create_table(
        "pairings",
        _tournament(),
        *_columns(sa.Integer, "round board", primary_key=True, autoincrement=False),
        *_columns(sa.Integer, "first second winner first_wins second_wins", nullable=False),
        *_columns(sa.Boolean, "playing", nullable=False),
        *_columns(sa.Text, "how"),
        *_columns(sa.BigInteger, "match_id"),
    )


def _columns(kind: Any, names: str, **options: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind(), **options) for name in names.split()]


def _tournament() -> sa.Column[int]:
    owner = sa.ForeignKey("tournaments.id", ondelete="CASCADE")
    return sa.Column("tournament_id", sa.BigInteger(), owner, primary_key=True)


def _partial(name: str, table: str, column: str, condition: str) -> None:
    where = sa.text(condition)
    op.create_index(name, table, [column], sqlite_where=where, postgresql_where=where)

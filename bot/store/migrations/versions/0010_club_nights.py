"""Series, arenas, check-in, time zones, and each server's table of puzzle solvers."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def _key(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), primary_key=True, autoincrement=False)


def _required(kind: sa.types.TypeEngine[Any], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _flag(name: str, default: sa.ColumnElement[bool]) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=default)


def _index_unless_null(name: str, table: str, column: str) -> None:
    condition = sa.text(f"{column} IS NOT NULL")
    op.create_index(name, table, [column], sqlite_where=condition, postgresql_where=condition)


def upgrade() -> None:
    op.add_column("matches", sa.Column("round_facts", sa.Text()))
    op.add_column("preferences", sa.Column("zone", sa.Text()))
    op.add_column("preferences", _flag("listed_as_solver", sa.true()))
    op.add_column("tournaments", sa.Column("minutes", sa.Integer()))
    op.add_column("tournaments", sa.Column("ends_at", sa.Double()))
    op.add_column("tournaments", sa.Column("listed_for", sa.Double()))
    op.add_column("tournaments", sa.Column("listing_id", sa.BigInteger()))
    op.add_column("tournaments", sa.Column("series_id", sa.BigInteger()))
    op.add_column("tournaments", _flag("reminded", sa.false()))
    _index_unless_null("tournaments_by_series", "tournaments", "series_id")
    op.add_column("entrants", _flag("checked_in", sa.false()))
    op.add_column("entrants", sa.Column("free_since", sa.Double()))
    op.create_table(
        "series",
        _key("id"),
        *_required(sa.BigInteger(), "guild_id", "latest"),
        *_required(sa.Text(), "repeat", "zone", "rules", "pace", "status"),
        *_required(sa.Double(), "anchor", "last_at", "next_at", "retry_at"),
        *_required(sa.Integer(), "empty"),
        sa.Column("rounds", sa.Integer()),
        sa.Column("wake_at", sa.Double()),
    )
    op.create_index("series_by_guild", "series", ["guild_id"])
    _index_unless_null("series_by_wake", "series", "wake_at")
    op.create_table(
        "solvers",
        _key("guild_id"),
        _key("user_id"),
        *_required(sa.Integer(), "day", "tries", "streak"),
    )
    op.create_index("solvers_by_player", "solvers", ["user_id"])

"""Tournaments' news and corrections, the penalties that outlast erasure, and the lesson's time."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

# Until now only the round was noted, which names the match unless a series is under way.
_OPENED = """
UPDATE entrants SET opened = (
    SELECT p.match_id FROM pairings AS p
    WHERE p.tournament_id = entrants.tournament_id AND p.round = entrants.seen_in
    AND entrants.seed IN (p."first", p."second") AND p.first_wins + p.second_wins = 0
)
"""


def upgrade() -> None:
    op.add_column("preferences", sa.Column("lesson_at", sa.Double()))
    op.add_column("tournaments", sa.Column("cancelled_for", sa.Text()))
    op.add_column("tournaments", sa.Column("podium_id", sa.BigInteger()))
    op.add_column(
        "tournaments",
        sa.Column("name_blocked", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.add_column("entrants", sa.Column("opened", sa.BigInteger()))
    removed_in = sa.Column("removed_in", sa.Integer(), nullable=False, server_default="0")
    op.add_column("entrants", removed_in)
    op.execute(_OPENED)
    op.add_column("pairings", sa.Column("overruled", sa.Text()))
    op.add_column(
        "pairings", sa.Column("overruled_winner", sa.Integer(), nullable=False, server_default="0")
    )
    op.create_table(
        "tournament_news",
        sa.Column(
            "tournament_id",
            sa.BigInteger(),
            sa.ForeignKey("tournaments.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("version", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("position", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("player", sa.BigInteger()),
        sa.Column("opponent", sa.BigInteger()),
    )
    op.create_table(
        "penalties",
        sa.Column("user_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("kind", sa.Text(), primary_key=True),
        sa.Column("about", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("until", sa.Double()),
    )

"""Club messages, records against each level, what choices cost, and an index of open pairings."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def _key(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), primary_key=True, autoincrement=False)


def upgrade() -> None:
    op.create_table(
        "clubs",
        _key("guild_id"),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("message_id", sa.BigInteger()),
        sa.Column("shown", sa.Text(), nullable=False),
    )
    match = sa.ForeignKey("matches.id", ondelete="CASCADE")
    op.create_table(
        "choices",
        sa.Column("match_id", sa.BigInteger(), match, primary_key=True),
        _key("user_id"),
        sa.Column("made", sa.Text(), nullable=False),
    )
    op.create_index("choices_by_player", "choices", ["user_id"])
    live = sa.text("(how IS NULL OR playing)")
    op.create_index(
        "pairings_open", "pairings", ["tournament_id"], sqlite_where=live, postgresql_where=live
    )
    op.create_table(
        "level_records",
        *map(_key, ("guild_id", "user_id")),
        sa.Column("level", sa.Text(), primary_key=True),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("played", "wins", "streak")),
    )
    op.execute(
        "INSERT INTO level_records"
        " SELECT guild_id, user_id, level, count(*), count(CASE WHEN won THEN 1 END), 0"
        " FROM results WHERE level IS NOT NULL AND user_id > 0 GROUP BY guild_id, user_id, level"
    )

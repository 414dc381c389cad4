"""The secrets that sign links to the web table, and the launches of its Activity."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "table_secrets",
        sa.Column("user_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("secret", sa.Text(), nullable=False),
    )
    op.create_table(
        "launches",
        sa.Column("instance", sa.Text(), primary_key=True),
        sa.Column("user_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("match_id", sa.BigInteger(), nullable=False),
        sa.Column("beside_board", sa.Boolean(), nullable=False),
        sa.Column("launched_at", sa.Double(), nullable=False),
    )

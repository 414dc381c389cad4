"""The rules and pace that a player prefers."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("preferences", sa.Column("rules", sa.Text()))
    op.add_column("preferences", sa.Column("pace", sa.Text()))

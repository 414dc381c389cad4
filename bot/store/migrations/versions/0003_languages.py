"""The language of each server and player: the one chosen, and Discord's."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for table in ("servers", "preferences"):
        for name in ("language", "locale"):
            op.add_column(table, sa.Column(name, sa.Text()))

"""Every release's database keeps all that it holds."""

from collections import Counter

import pytest
from sqlalchemy import MetaData

from bot.store.database import Database
from tests.compat.conftest import Release
from tests.support.program import run


@pytest.fixture(params=["0006", "0010"])
def release(request):
    return Release(request.param, None, None)


async def rows_of(database, tables):
    async with database.read() as connection:
        return Counter(
            [
                (table.name, *row)
                for table in tables
                for row in await connection.execute(table.select())
            ]
        )


async def test_migrating_keeps_every_row_and_value(stored):
    database, old = Database(stored.database_url), MetaData()
    try:
        async with database.read() as connection:
            await connection.run_sync(old.reflect)
        tables = [table for table in old.tables.values() if table.name != "alembic_version"]
        before = await rows_of(database, tables)
        await database.open()
        after = await rows_of(database, tables)
    finally:
        await database.close()
    assert len({row[0] for row in before}) >= 17
    assert after == before


def test_the_doctor_finds_nothing(stored):
    result = run("doctor", DATABASE_URL=stored.database_url)
    assert result.exit_code == 0 and "Every match replays" in result.stdout, result.output

"""Databases as releases left them, and the bot started on one."""

import asyncio
from collections import namedtuple

import asyncpg
import pytest

from bot.host.database_check import problems
from bot.runtime.settings import Settings
from tests.support.program import sql
from tests.support.samples import DATA
from tests.support.table import with_table

Release = namedtuple("Release", "format server threads")


@pytest.fixture(params=["sqlite", "postgres"])
def kind(request):
    return request.param


@pytest.fixture
def stored(release, kind, request):
    """The settings of a database as the release left it, not yet migrated."""
    if kind == "sqlite":
        sql((DATA / f"format-{release.format}.sql").read_text("utf-8"))
        return Settings()
    url = request.getfixturevalue("postgres_url")

    async def load():
        connection = await asyncpg.connect(url)
        await connection.execute(
            (DATA / f"format-{release.format}-postgres.sql").read_text("utf-8")
        )
        await connection.close()

    asyncio.run(load())
    return Settings(database_url=url)


@pytest.fixture
async def upgraded(release, stored, kind, open_club, new_database, tmp_path):
    """The club, an hour later. Its servers are set up first, so the bot finds them as it starts."""
    (scratch := tmp_path / "scratch.db").write_bytes(new_database.read_bytes())
    async with open_club(
        Settings(database_url=f"sqlite:///{scratch}"), first_id=release.server
    ) as club:
        club.far = club.abroad()
        # A thread takes the id of the message that it is made from.
        club.env.backend.create_thread(
            club.channel.id,
            "Boards",
            club.computer.id,
            message_id=release.threads[kind],
            broadcast=False,
        )
        club.settings = with_table(stored)
        await club.restart(down_for=3600)
        yield club
        assert [problem async for problem in problems(club.services.core.database)] == []


async def press(member, control):
    """Clicks on a new private message, since the simulator has none of the release's."""
    return await member.press(await member.slash("help"), control)

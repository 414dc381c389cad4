"""The bot backs itself up, and a restore does no harm."""

import asyncio
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from bot.model.limits import DAY
from bot.model.match import Status
from bot.runtime.settings import Settings
from bot.store import copies
from bot.store.database import Database
from bot.store.formats import StoreError
from tests.support.events import begun, crowd, pairs
from tests.support.program import DEFAULT, run
from tests.support.samples import ROOT
from tests.support.table import Tab, with_table

BACKUPS = Path("data/backups")


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return sorted(connection.iterdump())


async def opened():
    database = Database(Settings().database_url)
    try:
        await database.open()
    finally:
        await database.close()


async def program(*words, **env):
    return await asyncio.to_thread(run, *words, **env)


async def test_a_migration_is_made_only_after_a_copy_of_what_was_there(first_format):
    before = dump(DEFAULT)
    BACKUPS.write_text("A file is in the folder's way.")
    with pytest.raises(StoreError, match="Cannot copy"):
        await opened()
    assert dump(DEFAULT) == before
    BACKUPS.unlink()
    for _ in range(2):
        await opened()
    (copy,) = BACKUPS.iterdir()
    assert dump(copy) == before != dump(DEFAULT)


def child(source):
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run([sys.executable, "-c", source], env=env, capture_output=True, text=True)


KILLED_AT = """
import os, signal, sqlite3
connect = sqlite3.connect
def watched(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(lambda sql: {!r} in sql and os.kill(os.getpid(), signal.SIGKILL))
    return connection
sqlite3.connect = sqlite3.dbapi2.connect = watched
"""
OPENING = """
import asyncio
from bot.store.database import Database
asyncio.run(Database("sqlite+aiosqlite:///data/hanamikoji.db").open())
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "whole"), [("integrity_check", 0), ("CREATE TABLE series", 1)]
)
def test_a_kill_in_a_backup_or_a_migration_loses_nothing(first_format, statement, whole):
    before = dump(DEFAULT)
    source = KILLED_AT.format(statement) + OPENING
    assert child(source).returncode == -signal.SIGKILL
    assert dump(DEFAULT) == before
    assert [dump(copy) for copy in BACKUPS.rglob("*.db")] == [before] * whole
    asyncio.run(opened())
    assert run("export").stdout == first_format
    copies.make_daily(DEFAULT, time.time() + 2 * DAY, 30)
    assert {path.suffix for path in BACKUPS.iterdir()} == {".db"}


@pytest.mark.slow
def test_a_disk_that_fills_during_a_backup_leaves_no_copy(first_format):
    before = dump(DEFAULT)
    filling = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))\n"
    assert "Cannot copy" in child(filling + OPENING).stderr
    assert dump(DEFAULT) == before and not list(BACKUPS.iterdir())


def test_daily_copies_are_thinned_and_no_other_is(new_database):
    DEFAULT.parent.mkdir()
    shutil.copy(new_database, DEFAULT)
    own = [run("backup").stdout.split()[-1], "data/backups/hanamikoji-format-0006-20200101.db"]
    Path(own[1]).touch()
    start = datetime(2027, 1, 1, tzinfo=UTC).timestamp()
    for day in range(45):
        assert copies.make_daily(DEFAULT, start + day * DAY, 30)
    assert not copies.make_daily(DEFAULT, start + 44.9 * DAY, 30)
    kept = [date.fromisoformat(copy.stem[-10:]) for copy in sorted(BACKUPS.glob("*daily*"))]
    assert [(kept[-1] - day).days for day in kept] == [27, 20, 13, 6, 5, 4, 3, 2, 1, 0]
    assert all(Path(copy).exists() for copy in own)


async def restored(club, backup):
    """Stops the bot, restores, and starts it again. Returns the report."""
    with club.env._bot_scope():
        await club.services.close()
    report = await program("restore", backup)
    assert report.exit_code == 0, report.output
    await club.restart()
    return report.stdout


async def test_a_restore_revives_no_link_and_rests_no_rating_on_known_cards(open_club, http):
    async with open_club(with_table(Settings())) as club:
        await club.under_way()
        links = club.first.panel.link, club.board.link
        backup = (await program("backup")).stdout.split()[-1]
        await club.first.behind_more(club.first.panel, "Revoke my table links")
        await club.play_out()
        newer = dump(DEFAULT)
        await restored(club, backup)
        seat, spectator = [await Tab.open(club, http, link) for link in links]
        assert seat.socket.close_code == 4001 and spectator.state["ply"] == 2
        await club.second.click(await club.second.slash("resign"), "Yes, resign")
        assert "Unrated" in club.board
    (aside,) = BACKUPS.glob("*replaced*/*.db")
    assert [row for row in dump(aside) if '"moves"' in row] == [r for r in newer if '"moves"' in r]
    assert (await program("doctor")).exit_code == 0


@pytest.mark.slow
async def test_a_restore_deals_a_tournaments_match_afresh_and_erases_again(open_club):
    async with open_club(Settings()) as club:
        await club.quick_win(club.first, club.second)
        await club.onlooker.use(await club.onlooker.slash("learn"), "lesson")
        await begun(club, members := crowd(club, 2), "knockout")
        backup = (await program("backup")).stdout.split()[-1]
        for member in (club.second, club.onlooker):
            await member.press(await member.slash("privacy"), "hk:erase-yes:everywhere")
        assert "Erased again: 2 player(s)" in await restored(club, backup)
        stored = "".join(dump(DEFAULT))
        assert [str(m.id) in stored for m in (club.first, club.second, club.onlooker)] == [1, 0, 0]
        await club.wait(60)
        ((number, _, _),) = await pairs(club, members)
        assert await club.status(2) is Status.CANCELLED and number > 1000


def test_a_damaged_database_is_set_aside_and_replaced(first_format):
    backup = run("backup").stdout.split()[-1]
    DEFAULT.write_bytes(b"damaged" * 1000)
    assert "No newer database can be read" in run("restore", backup).stdout
    assert run("export").stdout == first_format
    assert next(BACKUPS.glob("*replaced*/*.db")).read_bytes().startswith(b"damaged")


async def test_a_restored_postgres_is_made_harmless_by_one_command(open_club, postgres_url):
    async with open_club(Settings(database_url=postgres_url)) as club:
        await club.under_way()
        done = await program("restore", "--after-pg-restore", DATABASE_URL=postgres_url)
        assert done.exit_code == 0, done.output
        await club.restart()
        assert not (await club.table()).match.rated
        assert await club.start(club.onlooker, club.admin) > 1000
    assert "pg_dump" in (await program("doctor", DATABASE_URL=postgres_url)).stdout

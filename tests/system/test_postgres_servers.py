"""A PostgreSQL that restarts, reached directly and through PgBouncer in session mode."""

import asyncio
import os
import signal
from contextlib import asynccontextmanager, closing, suppress

import pytest
from sqlalchemy import text

from benchmarks.rig.players import Ledger, Pair
from benchmarks.rig.process import BotProcess
from benchmarks.rig.standin import StandIn
from bot.matches import relay
from bot.model.match import Shard, Status
from bot.runtime.database_url import async_url
from bot.runtime.settings import Settings
from bot.store.database import Database
from bot.store.formats import StoreError
from bot.store.shard_claims import claimed
from tests.support.servers import running_pgbouncer, running_postgres, until

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not os.environ.get("TEST_POSTGRES_URL"), reason="TEST_POSTGRES_URL is not set"
    ),
]
ONLY_SHARD = [Shard(0, 1)]


@pytest.fixture
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture(params=["direct", "pgbouncer"])
def url(request, postgres):
    if request.param == "direct":
        yield async_url(postgres.url)
        return
    with running_pgbouncer(postgres) as pooled:
        yield async_url(pooled)


@asynccontextmanager
async def connected(url):
    database = Database(url)
    try:
        yield database
    finally:
        await database.close()


async def assert_taken(url):
    with pytest.raises(StoreError, match=r"already running .* shard 0"):
        async with claimed(Database(url), ONLY_SHARD):
            pass


async def test_a_new_postgres_database_is_migrated_and_played_on(url, open_club):
    async with open_club(Settings(database_url=url)) as club:
        await club.quick_win(club.first, club.second)
        await club.restart()
        assert await club.status() is Status.FINISHED


async def test_a_wait_for_a_postgres_lock_ends_even_after_a_rollback(url, monkeypatch):
    monkeypatch.setattr("bot.store.database.BUSY_SECONDS", 0.05)
    async with connected(f"{url}?connect_timeout=60") as database, database.write(7):
        for _ in range(2):
            with pytest.raises(StoreError, match="lock timeout"):
                async with database.write(7):
                    pass


async def test_a_postgres_listener_hears_and_notices_a_restart(url, postgres):
    heard = asyncio.Queue()
    async with connected(url) as database:
        with pytest.raises(StoreError):
            async with relay.listening(database, heard.put_nowait) as check:
                async with database.write() as connection:
                    await relay._send_signal(connection, "hello")
                said = await heard.get()
                await postgres.restart()
                await check()
    assert said == "hello"


async def test_a_process_claims_again_and_plays_on_after_postgres_restarts(url, postgres, tmp_path):
    async with (
        StandIn(1, 0).serving() as stand_in,
        BotProcess(stand_in, tmp_path, DATABASE_URL=url) as bot,
    ):
        await assert_taken(url)
        await asyncio.to_thread(postgres.control, "stop")
        await until(lambda: "the claim on the shards was lost" in bot.log.read_text())
        await asyncio.to_thread(postgres.control, "start")
        await until(lambda: "claimed the shards again" in bot.log.read_text())
        await assert_taken(url)
        stand_in.limits.enabled = False
        playing = asyncio.create_task(Pair(stand_in, 0, ledger := Ledger()).play(period=0.1))
        await ledger.reaches(playing, moves=2)
        assert await bot.stop() == 0
        playing.cancel()
        await asyncio.gather(playing, return_exceptions=True)


@pytest.mark.parametrize("rival", [Shard(0, 1), Shard(1, 2)], ids=["same shard", "other count"])
async def test_a_process_stops_if_another_took_over_while_postgres_restarted(
    url, postgres, tmp_path, rival
):
    async with (
        StandIn(1, 0).serving() as stand_in,
        BotProcess(stand_in, tmp_path, DATABASE_URL=url) as bot,
    ):
        bot.system.suspend()  # So that the rival is sure to come first.
        await postgres.restart()
        async with claimed(Database(async_url(postgres.url)), [rival]):
            bot.system.resume()
            await until(lambda: "Error: " in bot.log.read_text())
        assert await bot._process.wait() == 1
    logged = bot.log.read_text()
    assert logged.splitlines()[-1].startswith("Error: Another process is already running")
    assert "Traceback" not in logged


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=["stopped", "killed"])
async def test_a_postgres_claim_ends_with_its_process(url, postgres, tmp_path, how):
    async with (
        StandIn(1, 0).serving() as stand_in,
        BotProcess(stand_in, tmp_path, DATABASE_URL=url) as bot,
    ):
        await assert_taken(url)
        await bot.stop(how)
    # Not through the pooler, which might hand over the very session that holds the lock.
    async with claimed(Database(async_url(postgres.url)), ONLY_SHARD):
        pass


async def test_a_process_does_not_take_its_own_cut_off_postgres_session_for_a_rival(
    postgres, caplog, monkeypatch
):
    """The network drops our end of the connection, and the server learns of it only later."""
    monkeypatch.setattr("bot.store.shard_claims._TRIES", 1)
    caplog.set_level("INFO")
    ends = []

    async def pass_on(reader, writer):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                writer.write(data)

    async def relay(reader, ours):
        answers, theirs = await asyncio.open_connection("127.0.0.1", postgres.port)
        ends.append((ours, theirs))
        with closing(ours), closing(theirs):
            answering = asyncio.create_task(pass_on(answers, ours))
            answering.add_done_callback(lambda _: ours.close())
            await pass_on(reader, theirs)
            await answering

    async def someone_waits():
        async with connected(async_url(postgres.url)) as direct, direct.read() as connection:
            return await connection.scalar(text("SELECT 1 FROM pg_locks WHERE NOT granted"))

    with closing(await asyncio.start_server(relay, "127.0.0.1", 0)) as network:
        port = network.sockets[0].getsockname()[1]
        database = Database(async_url(f"postgresql://postgres@127.0.0.1:{port}/postgres"))
        async with claimed(database, ONLY_SHARD) as claim:
            ours, theirs = ends[-1]
            ours.close()
            while not await someone_waits():
                assert not claim.done()
            theirs.close()
            await until(lambda: "claimed the shards again" in caplog.text)
            await assert_taken(async_url(postgres.url))

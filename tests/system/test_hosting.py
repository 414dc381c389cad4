"""The real program, with discord.py's real HTTP client and gateway, against the stand-in."""

import asyncio
import json
import signal
import socket
from urllib.parse import parse_qs, urlsplit

import aiohttp
import discord
import pytest
from click.testing import CliRunner

from benchmarks import faults
from benchmarks.rig.players import Ledger, Pair
from benchmarks.rig.process import BotProcess
from benchmarks.rig.standin import StandIn
from benchmarks.time_limits import within
from bot import __version__
from bot.cli import main
from bot.store import match_log


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return str(probe.getsockname()[1])


@pytest.mark.slow
async def test_it_prints_the_invite_serves_health_logs_no_secret_and_stops_cleanly(tmp_path):
    port, ledger = free_port(), Ledger()
    options = {"METRICS_PORT": port, "LOG_FORMAT": "json", "LOG_LEVEL": "debug"}

    async def healthy():
        ask = CliRunner().invoke
        return (await asyncio.to_thread(ask, main, ["health"], env=options)).exit_code == 0

    async with (
        StandIn(1, 0).serving() as stand_in,
        BotProcess(stand_in, tmp_path, **options) as bot,
    ):
        stand_in.limits.enabled = False
        playing = asyncio.create_task(Pair(stand_in, 0, ledger).play(period=0.1))
        await ledger.reaches(playing, moves=3)
        async with asyncio.timeout(20):
            while not await healthy():  # noqa: ASYNC110
                await asyncio.sleep(0.2)
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}/metrics") as response:
            assert 'hanamikoji_matches_total{status="running"}' in await response.text()
        assert await bot.stop(signal.SIGTERM) == 0
        playing.cancel()
    assert not await healthy()

    lines = bot.log.read_text().splitlines()
    (invite,) = (line for line in lines if line.startswith("Invite"))
    asked = discord.Permissions(int(parse_qs(urlsplit(invite.split()[-1]).query)["permissions"][0]))
    assert {name for name, wanted in asked if wanted} == {
        "read_messages",
        "send_messages",
        "attach_files",
        "create_public_threads",
        "send_messages_in_threads",
    }
    events = [json.loads(line) for line in lines if line != invite]
    assert events[-1]["event"] == "stopped" and "error" not in {event["level"] for event in events}
    assert "token" not in str(events)


@pytest.mark.slow
async def test_it_stops_cleanly_while_commands_keep_coming(tmp_path):
    async with StandIn(1, 0.1).serving() as stand_in, BotProcess(stand_in, tmp_path) as bot:
        person, asking = Pair(stand_in, 0, Ledger()).people[0], []
        await person.command("history")
        stopping = asyncio.create_task(bot.stop(signal.SIGTERM))
        while not stopping.done():
            asking.append(asyncio.create_task(person.command("history")))
            await asyncio.sleep(0.005)
        for task in asking:
            task.cancel()
        await asyncio.gather(*asking, return_exceptions=True)
    assert stopping.result() == 0 and "Traceback" not in bot.log.read_text()


async def test_a_rejected_token_gives_one_line(tmp_path):
    async with StandIn(1, 0).serving() as stand_in:
        bot = BotProcess(stand_in, tmp_path, DISCORD_TOKEN="hunter2")
        await bot.start()
        assert await bot.stop() == 2
    version, line = bot.log.read_text().splitlines()
    assert __version__ in version
    assert "Discord rejected DISCORD_TOKEN" in line and "hunter2" not in line


@pytest.mark.slow
async def test_no_move_is_lost_through_faults_and_kills(tmp_path):
    found = await faults.survive(tmp_path, moves=60, kills=2, pairs=4)
    assert found.web_moves
    assert (found.lost_moves, found.boards_behind, found.problems) == (0, 0, [])
    assert found.faults > 0


async def test_the_count_of_lost_moves_notices_a_missing_and_a_stray_move(club):
    await club.start()
    await club.play_out(moves=2)
    ((_, log),) = [found async for found in match_log.scan(club.services.core.database)]
    honest = {(1, ply): move for ply, move in enumerate(log)}
    for ledger, lost in [
        (Ledger(honest, {1: 2}), 0),
        (Ledger(honest, {1: 3}), 1),
        (Ledger({(1, 0): log[0]}, {1: 1}), 1),
    ]:
        assert await faults.lost_moves(club.services.core.database, ledger) == lost


@pytest.mark.slow
async def test_two_processes_start_together_and_each_serves_its_own_shard(settings, tmp_path):
    ledgers = [Ledger(), Ledger()]
    shared = {"DATABASE_URL": settings.database_url, "SHARD_COUNT": "2"}
    async with StandIn(2, 0).serving() as stand_in:
        stand_in.limits.enabled = False
        bots = [BotProcess(stand_in, tmp_path / n, SHARD_IDS=n, **shared) for n in "01"]
        await asyncio.gather(*(bot.start() for bot in bots))
        playing = asyncio.gather(*(Pair(stand_in, n, ledgers[n]).play() for n in (0, 1)))
        try:
            async with asyncio.timeout(60):
                for ledger in ledgers:
                    await ledger.reaches(playing, finished=1)
        finally:
            playing.cancel()
            await asyncio.gather(playing, return_exceptions=True)
            codes = await asyncio.gather(*(bot.stop() for bot in bots))
    assert codes == [0, 0] and ledgers[0].confirmed.keys().isdisjoint(ledgers[1].confirmed)
    assert all("status=finished" in bot.log.read_text() for bot in bots)


@pytest.mark.slow
async def test_a_challenge_is_acknowledged_in_time_though_the_database_is_locked(tmp_path):
    async with StandIn(1, 0).serving() as stand_in, BotProcess(stand_in, tmp_path) as bot:
        first, second = Pair(stand_in, 0, Ledger()).people
        database, made = bot.database(), []
        stand_in.on_interaction = made.append
        async with asyncio.timeout(20):
            async with database.write():
                asking = asyncio.create_task(first.command("challenge", second.id))
                await asyncio.sleep(0.1)
                await made[0].acknowledged.wait()
            assert "on its way" in (await asking).text
        await database.close()
        await bot.stop()
        (challenge,) = stand_in.public.values()
        assert challenge.controls("accept")


@pytest.mark.slow
async def test_on_postgres_two_processes_play_each_other_and_either_may_die(tmp_path, postgres_url):
    found = await faults.survive(tmp_path, moves=80, kills=3, pairs=4, postgres=postgres_url)
    assert found.web_moves
    assert (found.lost_moves, found.boards_behind, found.problems) == (0, 0, [])


@pytest.mark.slow
async def test_a_move_in_one_process_shows_at_once_in_the_other(tmp_path, settings):
    """On SQLite too, where a process has to look for changes."""
    shards = [{"SHARD_COUNT": "2", "SHARD_IDS": shard} for shard in "01"]
    async with StandIn(2, latency=0).serving() as discord:
        one, other = (
            BotProcess(discord, tmp_path, DATABASE_URL=settings.database_url, **own)
            for own in shards
        )
        async with one, other:
            pair = Pair(discord, 0, ledger := Ledger(), across=True)
            while pair.match is None:  # On a busy machine, a search can meet a locked database.
                await within(200, "a search", pair.start())
            pair.starting, opened = False, []
            discord.on_interaction = lambda click: opened.append(not click.original.private)
            await within(200, "the match", pair.play())
    assert ledger.finished == 1
    assert sum(opened) <= 2, "nobody had to ask for a panel again"

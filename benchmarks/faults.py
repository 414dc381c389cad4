"""Plays through every fault at once, then holds what players were told against the database."""

import asyncio
import re
import resource
import signal
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

from aiohttp.test_utils import unused_port

from benchmarks import tournament
from benchmarks.rig.chat import Message
from benchmarks.rig.pages import WebPair, sessions
from benchmarks.rig.players import Ledger, Pair
from benchmarks.rig.process import BotProcess, table_settings
from benchmarks.rig.standin import StandIn
from benchmarks.time_limits import within
from bot.engine.moves import Competition
from bot.engine.notation import read_move
from bot.host import database_check
from bot.runtime.database_url import async_url
from bot.store import match_log
from bot.store.database import BUSY_SECONDS, Database
from bot.store.formats import StoreError


@dataclass
class Survival:
    moves: int
    kills: int
    faults: int
    kinds_of_fault: int
    lost_moves: int
    boards_behind: int
    problems: list[str]
    web_moves: int = 0


async def survive(
    folder: Path,
    moves: int,
    kills: int,
    pairs: int,
    hardships: bool = True,
    postgres: str | None = None,
    with_tournament: bool = False,
) -> Survival:
    """With `postgres`, two processes share that database, and either may be the one to die."""
    rng, ledger = Random(1), Ledger()
    settings: list[dict[str, str]] = [{}]
    if postgres:
        settings = [
            {"DATABASE_URL": async_url(postgres), "SHARD_COUNT": "2", "SHARD_IDS": shard}
            for shard in "01"
        ]
    ports = [unused_port() for _ in settings]
    settings = [own | table_settings(port) for own, port in zip(settings, ports, strict=True)]
    async with StandIn(pairs, latency=0.1).serving() as discord, AsyncExitStack() as running:
        session = await running.enter_async_context(sessions())
        bots = [
            await running.enter_async_context(BotProcess(discord, folder, "bot", **own))
            for own in settings
        ]
        discord.fault_rate = 0.02
        tables = [
            WebPair(discord, n, ledger, session, ports, patience=2.5)
            if n % 3 == 2
            else Pair(discord, n, ledger, patience=2.5, across=n % 3 == 1)
            for n in range(pairs)
        ]
        for table in tables:
            table.double_clicks = 0.1
        playing = asyncio.gather(*(table.play() for table in tables))
        own, watching = Ledger(ledger.clicked, ledger.confirmed), bots[0].database()
        cup = (
            tournament.played_through(discord, watching, own)
            if with_tournament
            else asyncio.sleep(0, [])
        )
        cup_playing = asyncio.create_task(cup)
        for kill in range(kills):
            await ledger.reaches(playing, moves * (kill + rng.random()) / kills)
            bot = rng.choice(bots)
            if hardships:
                await _HARDSHIPS[kill % len(_HARDSHIPS)](discord, bot, rng)
            await asyncio.sleep(rng.random())
            await bot.stop(signal.SIGTERM if kill % 4 == 1 else signal.SIGKILL)
            await bot.start()
        await ledger.reaches(playing, moves)
        discord.fault_rate = 0
        for table in tables:
            table.starting = False
        await within(120, "finishing the last matches", playing)
        cup_problems = await within(180, "finishing the tournament", cup_playing)
        await watching.close()
        behind = await _boards_behind(discord, ledger)
    bot = bots[0]
    database = bot.database()
    problems = [problem async for problem in database_check.problems(database)]
    problems += cup_problems
    problems += re.findall(r".*(?:Traceback|secret-token|never-logged).*", bot.log.read_text())
    lost = await lost_moves(database, ledger)
    await database.close()
    return Survival(
        ledger.moves,
        kills,
        discord.faults.total(),
        len(discord.faults),
        lost,
        behind,
        problems,
        ledger.web_moves,
    )


async def lost_moves(database: Database, ledger: Ledger) -> int:
    """Confirmed moves that are missing or different, and stored moves that nobody clicked."""

    def essence(notation: str | None) -> object:
        move = read_move(notation) if notation else None
        return sorted(move.piles) if isinstance(move, Competition) else move

    rows = [found async for found in match_log.scan(database)]
    logs = {row["id"]: log for row, log in rows}
    forced = {(row["id"], int(ply)) for row, _ in rows for ply in row["forced"].split()}
    missing = sum(
        max(0, plies - len(logs.get(match, []))) for match, plies in ledger.confirmed.items()
    )
    wrong = sum(
        essence(move) != essence(ledger.clicked.get((match, ply)))
        for match, log in logs.items()
        for ply, move in enumerate(log)
        if (match, ply) not in forced
    )
    return missing + wrong + ledger.went_back


async def _boards_behind(discord: StandIn, ledger: Ledger) -> int:
    """A board that Discord refused waits for an interaction, so a player presses My hand once."""

    def behind() -> set[tuple[int, int]]:
        return ledger.places.keys() - {
            (int(number), message.channel_id)
            for message in discord.public.values()
            for number in re.findall(r"### Hanamikoji #(\d+)", message.text)
            if message.controls("rematch")
        }

    for match, channel_id in behind():
        board = Message(1, channel_id, private=False)
        await ledger.places[match, channel_id].click(board, f"hk:hand:{match}")
    for _ in range(300):
        if not behind():
            break
        await asyncio.sleep(0.1)
    return len(behind())


async def _delete_boards(discord: StandIn, _bot: BotProcess, rng: Random) -> None:
    for message in list(discord.public.values()):
        if message.controls("hand") and rng.random() < 0.3:
            del discord.public[message.id]


async def _forbid_pictures(discord: StandIn, _bot: BotProcess, rng: Random) -> None:
    discord.no_pictures = {guild_id + 1 for guild_id in discord.guild_ids if rng.random() < 0.2}


async def _drop_gateway(discord: StandIn, _bot: BotProcess, _rng: Random) -> None:
    await discord.gateway.drop()


async def _fill_disk(_discord: StandIn, bot: BotProcess, _rng: Random) -> None:
    """Every write past a file's first page fails, until the next kill."""
    bot.system.rlimit(resource.RLIMIT_FSIZE, (4096, 4096))
    await asyncio.sleep(0.5)


async def _lock_database(_discord: StandIn, bot: BotProcess, rng: Random) -> None:
    database = bot.database()
    with suppress(StoreError):
        async with database.write() as connection:
            if not database.path:
                await connection.exec_driver_sql("LOCK TABLE matches IN EXCLUSIVE MODE")
            await asyncio.sleep(rng.choice([1, BUSY_SECONDS + 0.5]))
    await database.close()


_HARDSHIPS = (_delete_boards, _forbid_pictures, _drop_gateway, _fill_disk, _lock_database)

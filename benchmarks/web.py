"""The web table's speed: from a move to the opponent's frame, beside a bare relay."""

import asyncio
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from random import Random

import aiohttp
import numpy as np
from aiohttp.test_utils import unused_port

from benchmarks.load import LATENCY, PERIOD, SERVERS, UPLOAD
from benchmarks.rig.pages import Page, come_back, sessions
from benchmarks.rig.payloads import Json
from benchmarks.rig.process import BotProcess, table_settings
from benchmarks.rig.standin import StandIn
from bot.app.caller import Caller
from bot.app.core import Core
from bot.engine.pieces import Rules
from bot.engine.view import legal_moves
from bot.host import logs
from bot.matches.lifecycle import Terms
from bot.model.match import Pace, Place
from bot.runtime.settings import Settings
from bot.web import page
from bot.words import LANGUAGES

MATCHES, SPECTATORS, STUDENTS = 2000, 500, 50
WINDOW = 4 * PERIOD
"""A minute, so that each board is due once."""
_MOVES_A_ROUND = 12
_WATCHED_PERIOD = 0.5

Table = Sequence[Page]


async def measure(folder: Path, matches: int = MATCHES) -> dict[str, float | None]:
    async with StandIn(SERVERS, LATENCY, UPLOAD).serving() as discord, sessions() as session:
        bot = BotProcess(discord, folder, **table_settings(port := unused_port()))
        keys = await _deal(bot.database().url, discord.guild_ids, matches)
        relayed = [await _through_a_relay(session, folder / f"{n}.db", matches) for n in range(3)]
        yardstick = float(np.median([np.percentile(delays, 99) for delays in relayed]))
        async with bot:
            while len(discord.public) < matches:  # noqa: ASYNC110
                await asyncio.sleep(1)
            await asyncio.sleep(5)
            without_sockets = bot.resident_kb
            tables = [[await _seat(session, port, key) for key in own[:2]] for own in keys]
            kb_a_socket = (bot.resident_kb - without_sockets) / (2 * matches)
            await _play(tables, PERIOD)
            await _until_idle(bot)  # Starting all matches at once has left pings to clear.
            requests, cpu, began = discord.own_requests.total(), bot.cpu_seconds, time.monotonic()
            delays = await _play(tables, WINDOW)
            requests, cpu = discord.own_requests.total() - requests, bot.cpu_seconds - cpu
            seconds = time.monotonic() - began
            await _until_idle(bot)
            alone, watched = await _with_and_without_spectators(session, port, tables, keys)
            quiet, studied = await _with_and_without_students(session, port, tables, keys)
            seats = [key for own in keys for key in own[:2]]
            tries, back_in = await _after_a_restart(bot, session, port, seats[:matches])
    median, slow = np.percentile(delays, [50, 99])
    return {
        "web_move_p99_ratio": slow / yardstick,
        "web_move_p99_ms": 1000 * slow,
        "web_move_p99_ms_yardstick": 1000 * yardstick,
        "web_move_median_ms": 1000 * median,
        "web_moves_a_second": len(delays) / seconds,
        "web_move_cpu_ms": 1000 * cpu / len(delays),
        "web_reconnect_tries": tries,
        "web_reconnect_seconds": back_in,
        "web_spectators_ratio": watched / alone,
        "web_move_median_ms_watched": 1000 * watched,
        "web_study_ratio": studied / quiet,
        "web_move_median_ms_studied": 1000 * studied,
        "web_token_requests_a_move": requests / len(delays),
        "web_kb_a_socket": kb_a_socket,
        "web_first_load_kb": first_load_kb(),
    }


def first_load_kb() -> float:
    """All of the page's own files, and the words of the language in which they are longest."""
    sizes = {name: len(file.compressed) for name, file in page.files("").items()}
    words = max(sizes.pop(f"{code}.json") + sizes.pop(f"index.{code}.html") for code in LANGUAGES)
    unloaded = ("front.", "preview.", "discord-sdk.")
    return (sum(n for name, n in sizes.items() if not name.startswith(unloaded)) + words) / 1000


async def _deal(url: str, guild_ids: list[int], matches: int) -> list[list[str]]:
    """Starts matches, each somewhere in round 1. Returns the seats' keys and a spectator's."""
    rng, keys = Random(1), []
    settings = Settings.model_construct(database_url=url, log_level="warning")
    logs.configure(settings)
    async with Core(settings, rng=rng) as core:
        for number in range(matches):
            guild_id, ids = (
                guild_ids[number % SERVERS],
                (10**6 + 2 * number, 10**6 + 2 * number + 1),
            )
            callers = {id_: Caller(id_, Place(guild_id, guild_id + 1)) for id_ in ids}
            terms = Terms(ids[1], Rules.VEILED, Pace.RELAXED)
            match_id = (await core.play.challenge(callers[ids[0]], terms)).match.id
            await core.play.accept(callers[ids[1]], match_id)
            seen, plies = await core.views.for_spectators(match_id), rng.randrange(_MOVES_A_ROUND)
            while seen.mover_id and seen.ply < plies:
                own = await core.views.for_player(match_id, seen.mover_id)
                assert own.game is not None
                move = rng.choice(legal_moves(own.game))
                await core.play.move(callers[seen.mover_id], match_id, move, own.ply)
                seen = await core.views.for_spectators(match_id)
            keys.append([await core.table_keys.key(seen.match, id_) for id_ in (*ids, None)])
    return keys


async def _seat(session: aiohttp.ClientSession, port: int, key: str) -> Page:
    await (seated := await Page.open(session, port, key)).reach(0)
    return seated


async def _through_a_relay(
    session: aiohttp.ClientSession, database: Path, matches: int
) -> list[float]:
    port = unused_port()
    relay = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "benchmarks.rig.relay", str(database), str(port)),
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        assert relay.stdout is not None
        await relay.stdout.readline()
        tables = [[await _seat(session, port, str(n)) for _ in "12"] for n in range(matches)]
        return await _play(tables, 2 * PERIOD)
    finally:
        relay.kill()
        await relay.wait()


async def _play(tables: Sequence[Table], seconds: float, period: float = PERIOD) -> list[float]:
    """Moves in each running match once a period, and returns how long each took to arrive."""
    rng, delays, began = Random(1), list[float](), time.monotonic()

    async def play(table: Table, offset: float) -> None:
        for due in np.arange(offset, seconds, period):
            await asyncio.sleep(began + due - time.monotonic())
            ply = max(seat.state["ply"] for seat in table)
            if any([(await seat.reach(ply))["status"] != "running" for seat in table]):
                return
            mover, other = table if table[0].state["moves"] else table[::-1]
            move, sent = rng.choice(mover.state["moves"]), time.monotonic()
            await mover.socket.send_json({"type": "move", "ply": ply, "move": move})
            await other.reach(ply + 1)
            delays.append(time.monotonic() - sent)

    await asyncio.gather(*(play(table, period * rng.random()) for table in tables))
    return delays


async def _after_a_restart(
    bot: BotProcess, session: aiohttp.ClientSession, port: int, keys: Sequence[str]
) -> tuple[float, float]:
    """Returns the mean number of connections that a page makes, and how long the last one takes."""
    await bot.stop()
    returning = asyncio.gather(*(come_back(session, port, key) for key in keys))
    began = time.monotonic()
    await bot.start()
    return float(np.mean(await returning)), time.monotonic() - began


async def _until_idle(bot: BotProcess) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(180):
            used = 0.0
            while bot.cpu_seconds - used > 0.3:
                used = bot.cpu_seconds
                await asyncio.sleep(3)


async def _with_and_without_spectators(
    session: aiohttp.ClientSession, port: int, tables: Sequence[Table], keys: list[list[str]]
) -> tuple[float, float]:
    """Returns the median delay in a match that nobody watches, and in one that many do."""
    running = [n for n, table in enumerate(tables) if table[0].state["status"] == "running"]
    delays: tuple[list[float], list[float]] = [], []
    for turn, number in enumerate(running[:16]):
        crowd = [await _seat(session, port, keys[number][2]) for _ in range(turn % 2 * SPECTATORS)]
        await asyncio.sleep(1.5)
        delays[turn % 2].extend(await _play([tables[number]], 3, _WATCHED_PERIOD))
        await asyncio.gather(*(spectator.socket.close() for spectator in crowd))
    return float(np.median(delays[0])), float(np.median(delays[1]))


async def _with_and_without_students(
    session: aiohttp.ClientSession, port: int, tables: Sequence[Table], keys: list[list[str]]
) -> tuple[float, float]:
    """Returns the players' median delay with nobody studying, and with the coach always busy."""
    running = [table for table in tables if table[0].state["status"] == "running"][::-1]
    await _play(tables[:STUDENTS], 20, 0.25)  # These end, and are then studied.
    ended = [
        own[2]
        for own, table in zip(keys, tables, strict=True)
        if table[0].state["winner"] is not None
    ]
    delays: tuple[list[float], list[float]] = [], []
    for turn in range(6):
        answers = asyncio.Semaphore(0)
        students = [
            asyncio.create_task(_study(session, port, ended[n % len(ended)], n, answers))
            for n in range(turn % 2 * STUDENTS)
        ]
        for _ in students:
            await answers.acquire()
        delays[turn % 2].extend(await _play(running[10 * turn :][:10], 8, 1))
        for student in students:
            student.cancel()
        await asyncio.sleep(2)
    return float(np.median(delays[0])), float(np.median(delays[1]))


async def _study(
    session: aiohttp.ClientSession, port: int, key: str, number: int, answers: asyncio.Semaphore
) -> None:
    """Tries a random move at a random position, a second after each answer."""
    address, rng = {"X-Forwarded-For": f"198.51.100.{number}"}, Random()
    async with session.ws_connect(f"http://127.0.0.1:{port}/api/v1/socket", headers=address) as ws:

        async def ask(kind: str, **facts: object) -> Json:
            await ws.send_json({"type": kind, **facts})
            while (frame := await ws.receive_json())["type"] != kind:
                assert frame["type"] != "refused", frame
            return dict(frame)

        await ws.send_json({"type": "hello", "key": key})
        steps = [step for step in (await ask("replay"))["steps"] if step["moves"]]
        while True:
            step = rng.choice(steps)
            line = [rng.choice(step["moves"])]
            for kind in ("position", "study"):
                await ask(kind, ply=step["ply"], line=line)
            answers.release()
            await asyncio.sleep(1)

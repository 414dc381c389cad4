"""How long one member's heavy request holds up a move in another server."""

import asyncio
import re
import sqlite3
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.rig.chat import Interaction, Message
from benchmarks.rig.players import Ledger, Pair, Person, reply_to
from benchmarks.rig.process import BotProcess
from benchmarks.rig.standin import StandIn
from benchmarks.seeding import seed_finished
from benchmarks.time_limits import cancel

PLAYERS = range(10**7, 10**7 + 200)
_QUIET_SECONDS = 10
_MATCHES_TO_WARM_UP = 15  # By then few tiles are still rasterised for the first time.
_EXPORTERS = 3
_SAVED = "SELECT 1 FROM moves WHERE match_id = ? AND ply = ?"


class Delay(NamedTuple):
    worst_ms: float
    """The longest that a move took to be saved meanwhile, beyond the median of a quiet bot."""
    seconds: float
    moves: int
    slowest_redraw_ms: float
    """From click to panel. A picture's first rasterising decides this, even in a quiet bot."""


class _TimedPerson(Person):
    """Watches the database for each of their moves."""

    def __init__(self, person: Person, database: sqlite3.Connection, times: list[float]) -> None:
        super().__init__(person.discord, person.guild_id, person.id)
        self._database, self._times = database, times

    async def click(
        self, message: Message, custom_id: str, values: list[str] | None = None
    ) -> Interaction:
        began = time.monotonic()
        record = await super().click(message, custom_id, values)
        if move := re.match(r"hk:play:(\d+):(\d+):", custom_id):
            try:
                while not self._database.execute(_SAVED, move.groups()).fetchall():  # noqa: ASYNC110
                    await asyncio.sleep(0.002)
            finally:  # A move that is given up on counts too.
                self._times.append(time.monotonic() - began)
        return record


async def measure(folder: Path, matches: int) -> dict[str, Delay]:
    async with StandIn(2, latency=0).serving() as discord:
        discord.limits.enabled = False
        bot = BotProcess(discord, folder)
        database = bot.database()
        await database.open()
        await seed_finished(database, discord.guild_ids[1], PLAYERS, matches, with_moves=matches)
        await database.close()
        members = [Person(discord, discord.guild_ids[1], user_id) for user_id in PLAYERS]
        async with bot:
            with closing(sqlite3.connect(database.name)) as watched:
                return await _beside_each(Pair(discord, 0, Ledger()), watched, members)


async def _beside_each(
    pair: Pair, database: sqlite3.Connection, members: list[Person]
) -> dict[str, Delay]:
    times: list[float] = []
    pair.people = [_TimedPerson(person, database, times) for person in pair.people]
    playing = asyncio.create_task(pair.play(period=0.1))
    await pair.ledger.reaches(playing, finished=_MATCHES_TO_WARM_UP)
    usual, delays = None, {}
    for name, work in _REQUESTS.items():
        times.clear()
        pair.ledger.redraw_seconds, began = [], time.monotonic()
        await work(members)
        usual = usual or float(np.median(times))
        worst, redraw = max(times) - usual, max(pair.ledger.redraw_seconds)
        delays[name] = Delay(1000 * worst, time.monotonic() - began, len(times), 1000 * redraw)
    await cancel([playing])
    return delays


async def _nothing(_members: list[Person]) -> None:
    await asyncio.sleep(_QUIET_SECONDS)


async def _void(members: list[Person]) -> None:
    question = await members[1].command("settings", match="1")
    await members[1].click(question, question.controls("strike")[0]["custom_id"])
    await question.until(lambda: "is voided" in question.text)


async def _exports(members: list[Person]) -> None:
    """The busiest player and two others each ask again and again, without waiting."""
    answers = []
    for _ in range(40):
        for member in members[:_EXPORTERS]:
            privacy = Message(1, member.guild_id + 1, private=True)
            answers.append(await member.click(privacy, "hk:export:everywhere"))
        await asyncio.sleep(0.25)
    sizes = []
    for answer in answers:
        reply = await reply_to(answer)
        sizes += re.findall(r"and ([\d,]+) matches", reply.text)
    if len(sizes) < _EXPORTERS:
        raise RuntimeError("the exports were not made")


_REQUESTS: dict[str, Callable[[list[Person]], Awaitable[None]]] = {
    "quiet": _nothing,
    "void": _void,
    "exports": _exports,
}

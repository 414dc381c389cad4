"""How long one member's heavy request holds up a move in another server."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.rig.chat import Message
from benchmarks.rig.players import Ledger, Pair, Person, reply_to
from benchmarks.rig.process import BotProcess
from benchmarks.rig.standin import StandIn
from benchmarks.seeding import seed_finished

PLAYERS = range(10**7, 10**7 + 200)
_QUIET_SECONDS = 10
_EXPORTERS = 3


class Delay(NamedTuple):
    worst_ms: float
    """The slowest move meanwhile, over the median move of a quiet bot."""
    seconds: float
    moves: int


async def measure(folder: Path, matches: int) -> dict[str, Delay]:
    async with StandIn(2, latency=0).serving() as discord:
        discord.limits.enabled = False
        bot, ledger = BotProcess(discord, folder), Ledger()
        database = bot.database()
        await database.open()
        await seed_finished(database, discord.guild_ids[1], PLAYERS, matches, with_moves=matches)
        await database.close()
        members = [Person(discord, discord.guild_ids[1], user_id) for user_id in PLAYERS]
        async with bot:
            playing = asyncio.create_task(Pair(discord, 0, ledger).play(period=0.1))
            await ledger.reaches(playing, finished=3)
            usual, delays = None, {}
            for name, work in _REQUESTS.items():
                ledger.redraw_seconds, began = [], time.monotonic()
                await work(members)
                times = ledger.redraw_seconds
                usual = usual or float(np.median(times))
                delays[name] = Delay(
                    1000 * (max(times) - usual), time.monotonic() - began, len(times)
                )
            playing.cancel()
            await asyncio.gather(playing, return_exceptions=True)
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

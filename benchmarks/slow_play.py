"""Requests with the bot's own token where interactions' tokens do not last, in real time."""

import asyncio
from pathlib import Path
from typing import NamedTuple

from benchmarks.load import LATENCY, UPLOAD
from benchmarks.rig.chat import Message
from benchmarks.rig.players import Ledger, Pair
from benchmarks.rig.process import BotProcess
from benchmarks.rig.standin import StandIn

_PAIRS = 20


class Way(NamedTuple):
    period: int
    in_threads: bool


WAYS = {"at_60s": Way(60, False), "in_threads": Way(15, True)}


async def measure(folder: Path) -> dict[str, float]:
    """Each pair plays one match to its end, thinking for half to one and a half periods a move."""
    discord = StandIn(len(WAYS) * _PAIRS, LATENCY, UPLOAD)
    async with discord.serving(), BotProcess(discord, folder):

        async def requests_a_move(index: int, way: Way) -> float:
            ledger = Ledger()
            pairs = [Pair(discord, index * _PAIRS + number, ledger) for number in range(_PAIRS)]
            await asyncio.gather(*(_one_match(pair, way, n) for n, pair in enumerate(pairs)))
            made = sum(discord.own_requests[pair.people[0].guild_id] for pair in pairs)
            return made / ledger.moves

        found = await asyncio.gather(
            *(requests_a_move(*entry) for entry in enumerate(WAYS.values()))
        )
    return dict(zip(WAYS, found, strict=True))


async def _one_match(pair: Pair, way: Way, delay: float) -> None:
    await asyncio.sleep(delay)
    admin = pair.people[0]
    if way.in_threads:
        settings = Message(1, admin.guild_id + 1, private=True)
        await admin.click(settings, "hk:set:threads:off", ["on"])
        await settings.until(lambda: settings.edits)
    await pair.start()
    pair.starting = False
    await pair.play(way.period, way.period, spread=way.period / 2)

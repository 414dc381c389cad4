"""The memory of all the bot's processes: on a small host, and after its heaviest work."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.rig.chat import Message
from benchmarks.rig.players import Ledger, Pair
from benchmarks.rig.process import BotProcess
from benchmarks.rig.standin import StandIn

MATCHES, IDLE = 20, 15 * 60


async def measure(folder: Path) -> dict[str, float]:
    async with StandIn(1, latency=0).serving() as discord, BotProcess(discord, folder) as bot:
        discord.limits.enabled, seen = False, list[float]()

        async def watch() -> None:
            while True:
                seen.append(_resident_mb(bot))
                await asyncio.sleep(0.1)

        await asyncio.sleep(3)
        watching, at_rest = asyncio.create_task(watch()), _resident_mb(bot)
        for number in range(MATCHES):
            await _play(Pair(discord, number, Ledger(), ("easy", "normal")[number % 2]))
        small_host = max(seen)
        match_id = await _play(pair := Pair(discord, MATCHES, Ledger(), "master", patience=120))
        board = Message(1, discord.guild_ids[0] + 1, private=False)
        review = await pair.people[0].click(board, f"hk:review:{match_id}")
        await review.acknowledged.wait()
        reply = review.original
        assert reply is not None
        await reply.until(lambda: "chances.png" in str(reply.parts))
        # Nothing more happens once the workers have left, so the wait may end there.
        until = time.monotonic() + IDLE
        while bot.system.children() and time.monotonic() < until:  # noqa: ASYNC110
            await asyncio.sleep(1)
        watching.cancel()
        return {
            "started_mb": at_rest,
            "small_host_mb": small_host,
            "with_master_mb": max(seen),
            "idle_again_mb": _resident_mb(bot),
        }


async def _play(pair: Pair) -> int | None:
    await pair.start()
    match_id, pair.starting = pair.match, False
    await pair.play()
    return match_id


def _resident_mb(bot: BotProcess) -> float:
    total = 0
    for process in (bot.system, *bot.system.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 2**20

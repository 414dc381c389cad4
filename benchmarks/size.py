"""What size costs: memory for waiting matches, and lists over a long history."""

import asyncio
import statistics
import time
from contextlib import AsyncExitStack
from pathlib import Path

from benchmarks.rig.players import Person
from benchmarks.rig.process import BotProcess
from benchmarks.rig.standin import StandIn
from benchmarks.seeding import seed_finished, seed_running
from benchmarks.time_limits import within

PLAYERS = range(10**6, 10**6 + 1000)
LISTS = ("history", "stats", "leaderboard")


async def kb_per_idle_match(folder: Path, matches: int) -> float:
    """Each match is loaded once, by a player's autocomplete, so that any cache has its chance."""
    async with StandIn(100, latency=0).serving() as discord:
        people = [
            Person(discord, discord.guild_ids[n % 100], 10**6 + 2 * n) for n in range(matches)
        ]
        bot = BotProcess(discord, folder)

        async def resident_after(visitors: list[Person], holding_cards: bool) -> float:
            queue = iter(visitors)

            async def visit() -> None:
                for person in queue:
                    if bool(await person.suggestions()) != holding_cards:
                        raise RuntimeError("the bot did not find the match that was seeded")

            async with bot:
                await asyncio.sleep(3)
                await asyncio.gather(*(visit() for _ in range(10)))
                return bot.resident_kb

        empty = await resident_after(people[:300], False)
        database = bot.database()
        await seed_running(database, [(p.guild_id, p.id, p.id + 1) for p in people], time.time())
        await database.close()
        return (await resident_after(people, True) - empty) / matches


def seed_history(folder: Path, matches: int) -> None:
    async def seed() -> None:
        discord = StandIn(1, latency=0)
        database = BotProcess(discord, folder).database()
        await database.open()
        await seed_finished(database, discord.guild_ids[0], PLAYERS, matches)
        await database.close()

    asyncio.run(within(900, "writing a history", seed()))


async def list_seconds(folders: list[Path]) -> list[dict[str, float]]:
    """Each command's median time to its reply, for the busiest player, the bots taking turns."""
    async with AsyncExitStack() as stack:
        askers = []
        for folder in folders:
            discord = await stack.enter_async_context(StandIn(1, latency=0).serving())
            # The day's backup of so long a history would outlast the timing, and disturb it.
            await stack.enter_async_context(BotProcess(discord, folder, BACKUP_DAYS="0"))
            askers.append(Person(discord, discord.guild_ids[0], PLAYERS[0]))
        await asyncio.sleep(3)
        times: list[dict[str, list[float]]] = [{name: [] for name in LISTS} for _ in folders]
        for name in LISTS * 40:
            for asker, taken in zip(askers, times, strict=True):
                began = time.monotonic()
                if "###" not in (await asker.command(name)).text:
                    raise RuntimeError(f"/{name} failed")
                taken[name].append(time.monotonic() - began)
    return [{name: statistics.median(taken[name]) for name in LISTS} for taken in times]

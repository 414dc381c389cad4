"""An arena of 200 in real time: how long a free player waits, and what Discord is asked."""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.rig.chat import Message
from benchmarks.rig.players import Ledger, Pair, Person, reply_to
from benchmarks.rig.process import BotProcess
from benchmarks.rig.standin import StandIn
from benchmarks.time_limits import cancel
from benchmarks.tournament import join, members
from bot.model.match import Match
from bot.store import match_log

PLAYERS, AT_THE_START, MINUTES = 200, 160, 8
PERIOD = 7
"""The mean number of seconds that a player takes for a move."""

Span = tuple[float, float]


async def measure(folder: Path) -> dict[str, float]:
    boards: dict[int, float] = {}
    arrivals: dict[int, float] = {}
    ledger, rng, tables = Ledger(), Random(1), list[asyncio.Task[None]]()

    def saw(message: Message) -> None:
        for button in [] if message.body.get("content") else message.controls("hand"):
            if (match_id := int(button["custom_id"].split(":")[2])) not in boards:
                boards[match_id] = time.time()
                users = dict.fromkeys(map(int, re.findall(r"<@(\d+)>", message.text)))
                table = Pair(discord, match_id, ledger)
                table.people = [Person(discord, discord.guild_ids[0], user) for user in users]
                table.match, table.starting = match_id, False
                tables.append(asyncio.create_task(table.play(PERIOD, 2, PERIOD / 2)))

    async def come_late(person: Person) -> None:
        await asyncio.sleep(rng.uniform(0, 60 * MINUTES / 2))
        arrivals[person.id] = time.time()
        await join(person)

    async with StandIn(1, 0.1, 0.6).serving() as discord, BotProcess(discord, folder) as bot:
        people = members(discord, PLAYERS)
        await people[0].command("tournament create", name="Cup", format="arena", minutes=MINUTES)
        for start in range(0, AT_THE_START, 16):
            await asyncio.gather(*map(join, people[start : start + 16]))
        discord.on_public, began = saw, time.time()
        await reply_to(
            await people[0].click(Message(1, discord.guild_ids[0] + 1, True), "hk:start-now:1")
        )
        await asyncio.gather(asyncio.sleep(60 * MINUTES), *map(come_late, people[AT_THE_START:]))
        await cancel(tables)
    database = bot.database()
    async with database.read() as connection:
        matches = await match_log.of_tournament(connection, 1, None)
    await database.close()
    came = {person.id: arrivals.get(person.id, began) for person in people}
    waits = list(_waits(_free_spans(matches, came, began + 60 * MINUTES)))
    later = [m for m in matches if m.id in boards and m.id > AT_THE_START // 2]
    return {
        "arena_wait_p99_s": float(np.percentile(waits, 99)),
        "arena_wait_median_s": float(np.median(waits)),
        "arena_board_p99_s": float(np.percentile([boards[m.id] - m.created_at for m in later], 99)),
        "arena_matches": len(matches),
        "arena_429s": discord.limits.refused,
        "arena_429s_overall": discord.limits.refused_overall,
        "arena_requests_a_second": discord.own_requests.total() / (60 * MINUTES),
    }


def _free_spans(matches: Sequence[Match], came: Mapping[int, float], end: float) -> list[Span]:
    """Each time from a player's coming, or their match's end, until their next match is dealt."""
    theirs = defaultdict(list)
    for match in matches:
        for user_id in match.people:
            theirs[user_id].append(match)
    return [
        (since, until)
        for user_id, arrival in came.items()
        for since, until in zip(
            [arrival, *(end if match.active else match.moved_at for match in theirs[user_id])],
            [*(match.created_at for match in theirs[user_id]), end],
            strict=True,
        )
        if since < until
    ]


def _waits(spans: Sequence[Span]) -> Iterator[float]:
    """For each span, how much of it was spent while someone else was free too."""
    for index, (since, until) in enumerate(spans):
        shared, counted_to = 0.0, since
        for start, stop in sorted([*spans[:index], *spans[index + 1 :]]):
            start, stop = max(start, counted_to), min(stop, until)
            if start < stop:
                shared, counted_to = shared + stop - start, stop
        yield shared

"""The start of a round of 128, and a tournament that is played while the bot is being killed."""

import asyncio
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

from benchmarks.rig.chat import Message
from benchmarks.rig.limits import CHANNEL_SECONDS, PER_CHANNEL
from benchmarks.rig.players import Ledger, Pair, Person, reply_to
from benchmarks.rig.process import BotProcess
from benchmarks.rig.standin import StandIn
from bot.model.limits import TIMINGS
from bot.model.match import Pace, Status
from bot.store import match_log
from bot.store.database import Database
from bot.store.formats import StoreError
from bot.tournaments import schedules
from bot.tournaments import store as tournament_store
from bot.tournaments.model import Pairing, Settlement, Stage, TournamentState

PLAYERS = 128


def pairing_seconds() -> float:
    """The slowest of seven rounds."""
    rng, earlier, slowest = Random(1), list[Pairing](), 0.0
    for number in range(1, 8):
        began = time.process_time()
        pairs = schedules.swiss(range(1, PLAYERS + 1), earlier) or []
        slowest = max(slowest, time.process_time() - began)
        earlier += [
            Pairing(number, 0, *pair, Settlement.PLAYED, rng.choice(pair)) for pair in pairs
        ]
    return slowest


async def round_start(folder: Path) -> dict[str, float]:
    told: dict[int, float] = {}
    boards: dict[int, float] = {}

    def saw(message: Message) -> None:
        for button in message.controls("hand"):
            match_id = int(button["custom_id"].split(":")[2])
            (told if message.body.get("content") else boards).setdefault(match_id, time.time())

    async with StandIn(1, 0.1, 0.6).serving() as discord, BotProcess(discord, folder) as bot:
        people = members(discord, PLAYERS)
        await people[0].command("tournament create", name="Cup", format="swiss", pace="live")
        for start in range(0, PLAYERS, 16):
            await asyncio.gather(*map(join, people[start : start + 16]))
        discord.on_public, began = saw, time.time()
        await people[0].command("tournament start")
        while min(len(told), len(boards)) < PLAYERS // 2:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        await asyncio.sleep(CHANNEL_SECONDS)
        posts = max(Counter(message.channel_id for message in discord.public.values()).values())
    database = bot.database()
    async with database.read() as connection:
        running = [match for match in await match_log.of_tournament(connection, 1) if match.active]
    await database.close()
    least, took = (posts - 1) // PER_CHANNEL * CHANNEL_SECONDS, max(boards.values()) - began
    full = TIMINGS[Pace.LIVE].move
    return {
        "pairing_128_cpu_s": pairing_seconds(),
        "round_start_s": took,
        "round_start_ratio": took / least,
        "clocks_before_ping": sum(
            m.held_at is None and (m.deadline or 0) < told[m.id] + full for m in running
        ),
    }


async def played_through(discord: StandIn, database: Database, ledger: Ledger) -> list[str]:
    """A Swiss of four, whose people try again whatever fails. Returns what is wrong with it."""
    people, event = members(discord, 4), None
    while event is None or event.tournament.open:
        with suppress(TimeoutError, ConnectionError, StoreError):
            async with asyncio.timeout(8):
                async with database.read_one_moment() as connection:
                    event = await tournament_store.load(connection, 1)
                await _next_step(people, event, ledger)
        await asyncio.sleep(0.2)
    async with database.read() as connection:
        finished = [
            m for m in await match_log.of_tournament(connection, 1) if m.status is Status.FINISHED
        ]
    won = sorted((m.tournament_round, m.player(m.winner)) for m in finished if m.winner is not None)
    scored = sorted((p.round, event.seeded(p.winner).user_id) for p in event.pairings if p.winner)
    whole = event.tournament.stage is Stage.FINISHED and len(scored) == 4
    return (
        [] if whole and won == scored else [f"The tournament has {scored}, and its matches {won}."]
    )


async def _next_step(people: list[Person], event: TournamentState | None, ledger: Ledger) -> None:
    organiser = people[0]
    if event is None:
        await organiser.command("tournament create", name="Cup", format="swiss", pace="live")
    elif event.tournament.channel_id is None:
        await organiser.command("tournament show", name="#1")
    elif absent := [person for person in people if not event.entrant(person.id)]:
        await join(absent[0])
    elif event.tournament.stage is Stage.SIGN_UP:
        await organiser.command("tournament start", name="#1")
    else:
        by_id, tables = {person.id: person for person in people}, []
        for pairing in (pairing for pairing in event.current if pairing.playing):
            table = Pair(organiser.discord, 0, ledger, patience=2.5)
            table.people = [by_id[event.seeded(seed).user_id] for seed in pairing.seeds]
            table.match, table.starting = pairing.match_id, False
            for person in table.people:
                person.panel = None
            tables.append(table)
        await asyncio.gather(*(table.play() for table in tables))


def members(discord: StandIn, count: int) -> list[Person]:
    return [Person(discord, discord.guild_ids[0], 5 * 10**6 + number) for number in range(count)]


async def join(person: Person) -> None:
    await reply_to(await person.click(Message(1, person.guild_id + 1, False), "hk:enter:1"))

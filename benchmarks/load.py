"""Speed under load: answers, CPU and bytes for a move, a restart, and how much is too much."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

import click

from benchmarks.rig.chat import Message
from benchmarks.rig.players import Ledger, Pair, Person
from benchmarks.rig.process import BotProcess
from benchmarks.rig.standin import StandIn
from benchmarks.rig.window import Window, watching
from benchmarks.time_limits import cancel
from bot.words import LANGUAGES

MATCHES, PERIOD, SERVERS = 1000, 15, 100
LATENCY, UPLOAD = 0.1, 0.6
ACROSS_ONE_IN = 5
CLICKS_A_MOVE = 2.5
PANEL_SECONDS = 2
"""At the 99th percentile, for a number of matches to count as held."""
_OVERLOAD_SECONDS = 90
"""Longer than a board may be behind, or that limit could not be missed."""
_STARTING_AT_ONCE = 24
_COMPUTERS = 20 * ["hard"] + 2 * ["master"]


@dataclass
class Load:
    yardstick: Window
    steady: Window
    with_computer: Window
    computer_matches_stalled: int
    without_keeping: Window
    after_restart: Window
    rate_limited: int
    clicks_in_time: int
    first_miss_at: int | None
    matches_held: int
    peak_moves_a_second: float
    at_twice: Window


class Crowd:
    """Pairs who all play against one bot."""

    def __init__(self, discord: StandIn, bot: BotProcess) -> None:
        self.discord, self.bot, self.ledger = discord, bot, Ledger()
        self.pairs: list[Pair] = []
        self._playing: list[asyncio.Task[None]] = []
        self._rng = Random(1)

    async def grow_to(self, matches: int, across: bool = False) -> None:
        """Starts more matches while the others pause, so that no start is measured as a move."""
        await self.pause()
        new = [
            Pair(self.discord, number, self.ledger, across=across and _is_across(number))
            for number in range(len(self.pairs), matches)
        ]
        turns = asyncio.Semaphore(_STARTING_AT_ONCE)

        async def start(pair: Pair) -> None:
            async with turns:
                while pair.match is None:  # The bot may still be behind from the last stage.
                    with suppress(TimeoutError):
                        await asyncio.wait_for(pair.start(), pair.patience)

        # Those who search must go one pair at a time. They go first, or the rest would be pinged.
        for pair in (pair for pair in new if pair.across):
            await start(pair)
        await asyncio.gather(*map(start, new))
        self.pairs += new
        self._playing = [
            asyncio.create_task(pair.play(PERIOD, PERIOD * self._rng.random()))
            for pair in self.pairs
        ]
        await asyncio.sleep(PERIOD + 3)

    async def watch(self, seconds: float) -> Window:
        async with watching(self.discord, self.bot, self.ledger) as window:
            await asyncio.sleep(seconds)
        click.echo(
            f"  {len(self.pairs)} matches: {window.moves_a_second:.0f} moves a second, "
            f"{window.cpu_seconds / window.seconds:.0%} of a core, "
            f"panels in {window.panel_p99:.1f} s, {window.missed} clicks unanswered",
            err=True,
        )
        return window

    async def pause(self) -> None:
        await cancel(self._playing)
        self.discord.searching = None
        for pair in self.pairs:  # A search that was cut off would find a stranger.
            if pair.across and pair.match is None:
                lobby = Message(1, pair.people[0].guild_id + 1, private=True)
                await pair.people[0].click(lobby, "hk:search-cancel")


async def measure(folder: Path, seconds: float, matches: int = MATCHES) -> Load:
    discord = StandIn(SERVERS, LATENCY, UPLOAD)
    discord.locales = [language.locales[0] for language in LANGUAGES.values()]
    async with discord.serving():
        yardstick = await _bare_answers(discord, folder, matches, seconds / 3)
        async with BotProcess(discord, folder) as bot:
            crowd = Crowd(discord, bot)
            await crowd.grow_to(matches, across=True)
            await asyncio.sleep(PERIOD)  # The first moves also clear the pings of those who waited.
            steady, rate_limited = await crowd.watch(seconds), discord.limits.refused
            with_computer, stalled = await _beside_the_computer(crowd, seconds / 2)

            discord.keeps_pictures = False
            await asyncio.sleep(3)
            without_keeping = await crowd.watch(PERIOD)
            discord.keeps_pictures = True
            in_time, first_miss = await _flood(crowd)

            await bot.stop()
            await bot.start()
            await asyncio.sleep(4 * PERIOD)
            after_restart = await crowd.watch(PERIOD)
            held, peak, at_twice = await _capacity(crowd, steady)
            await crowd.pause()
    return Load(
        yardstick,
        steady,
        with_computer,
        stalled,
        without_keeping,
        after_restart,
        rate_limited,
        in_time,
        first_miss,
        held,
        peak,
        at_twice,
    )


async def _bare_answers(discord: StandIn, folder: Path, matches: int, seconds: float) -> Window:
    clicks = [(Person(discord, guild_id, 10**6), "click") for guild_id in discord.guild_ids]
    rate = CLICKS_A_MOVE * matches / PERIOD
    async with BotProcess(discord, folder, "yardstick") as bare:
        await _shower(clicks, rate, 3)
        async with watching(discord, bare, Ledger()) as window:
            await _shower(clicks, rate, seconds)
    return window


async def _beside_the_computer(crowd: Crowd, seconds: float) -> tuple[Window, int]:
    """Also returns in how many of its matches the computer may not have moved."""
    rng = Random(1)
    solos = [Pair(crowd.discord, -n, Ledger(), level) for n, level in enumerate(_COMPUTERS, 1)]
    playing = [asyncio.create_task(solo.play(5, 5 * rng.random())) for solo in solos]
    with suppress(TimeoutError):  # A match that stands still is counted below.
        for solo, task in zip(solos, playing, strict=True):
            await solo.ledger.reaches(task, moves=2)  # The computer's process has started by then.
    before = [solo.ledger.moves for solo in solos]
    window = await crowd.watch(seconds)
    moved = [solo.ledger.moves - old for solo, old in zip(solos, before, strict=True)]
    await cancel(playing)
    return window, sum(moves < 3 for moves in moved)  # Of any three moves, one is the computer's.


async def _flood(crowd: Crowd) -> tuple[int, int | None]:
    """Returns the most clicks a second that were all answered in time, and the next tried."""
    hands = [
        (p, f"hk:hand:{pair.match}") for pair in crowd.pairs if pair.match for p in pair.people
    ]
    in_time = 0
    for rate in (200, 400, 800, 1600, 3200):
        async with watching(crowd.discord, crowd.bot, crowd.ledger) as flood:
            await _shower(hands, rate, 5)
        total = round(len(flood.interactions) / flood.seconds)
        if flood.missed:
            return in_time, total
        in_time = total
    return in_time, None


async def _capacity(crowd: Crowd, window: Window) -> tuple[int, float, Window]:
    """Adds matches until panels are late, and then goes to twice the most that were held."""
    held, peak, step = 0, window.moves_a_second, len(crowd.pairs) // 3
    while window.panel_p99 <= PANEL_SECONDS and not window.missed:
        held = len(crowd.pairs)
        await crowd.grow_to(held + step)
        window = await crowd.watch(2 * PERIOD)
        peak = max(peak, window.moves_a_second)
    await crowd.grow_to(2 * (held or len(crowd.pairs)))
    return held, peak, await crowd.watch(_OVERLOAD_SECONDS)


async def _shower(clicks: list[tuple[Person, str]], rate: float, seconds: float) -> None:
    """Clicks at random moments, however the bot is coping."""
    rng, began, due = Random(1), time.monotonic(), 0.0
    async with asyncio.TaskGroup() as sending:
        while (due := due + rng.expovariate(rate)) < seconds:
            await asyncio.sleep(began + due - time.monotonic())
            person, custom_id = rng.choice(clicks)
            sending.create_task(person.click(Message(1, person.guild_id + 1, False), custom_id))


def _is_across(number: int) -> bool:
    return number // SERVERS % ACROSS_ONE_IN == number % ACROSS_ONE_IN

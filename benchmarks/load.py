"""Speed under load: acknowledgements, CPU and bytes for a move, and where the deadline breaks."""

import asyncio
import io
import itertools
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image

from benchmarks.rig.chat import Interaction, Message
from benchmarks.rig.players import Ledger, Pair, Person
from benchmarks.rig.process import BotProcess
from benchmarks.rig.standin import DEADLINE, StandIn
from bot.words import LANGUAGES

MATCHES, PERIOD, SERVERS = 600, 15, 100
LATENCY, UPLOAD = 0.1, 0.6
ACROSS_ONE_IN = 5
CLICKS_A_MOVE = 2.5
PANEL_SECONDS = 2
"""At the 99th percentile, for a number of matches to count as held."""
YARDSTICK_WIDTH = 888
_STARTING_AT_ONCE = 12
_ONE_PICTURE_IN = 25


@dataclass
class Window:
    """Everything that happened during one stretch of time."""

    interactions: list[Interaction] = field(default_factory=list)
    uploaded: int = 0
    pictures: set[int] = field(default_factory=set)
    sample: list[bytes] = field(default_factory=list)
    seconds: float = 0
    cpu_seconds: float = 0
    moves: int = 0
    redraw_seconds: list[float] = field(default_factory=list)
    own_requests: int = 0
    board_seconds: list[float] = field(default_factory=list)

    def upload(self, content: bytes) -> None:
        self.uploaded += len(content)
        if hash(content) not in self.pictures:
            self.pictures.add(hash(content))
            if len(self.pictures) % _ONE_PICTURE_IN == 0:
                self.sample.append(content)

    @property
    def ack_p99(self) -> float:
        return float(np.percentile([i.waited or 2 * DEADLINE for i in self.interactions], 99))

    @property
    def moves_a_second(self) -> float:
        return self.moves / self.seconds

    @property
    def missed(self) -> int:
        return sum(not interaction.acknowledged.is_set() for interaction in self.interactions)

    def default_png_seconds(self) -> float:
        """What saving each distinct picture once would cost, as RGB with Pillow's defaults.

        Each is first brought to one fixed width, so that smaller pictures count as a gain.
        """
        images = []
        for image in (Image.open(io.BytesIO(content)).convert("RGB") for content in self.sample):
            size = YARDSTICK_WIDTH, image.height * YARDSTICK_WIDTH // image.width
            images.append(image.resize(size, Image.Resampling.NEAREST))
        began = time.process_time()
        for image in images:
            image.save(io.BytesIO(), "PNG")
        return (time.process_time() - began) / max(1, len(images)) * len(self.pictures)


@dataclass
class Load:
    yardstick: Window
    steady: Window
    with_computer: Window
    rate_limited: int
    clicks_in_time: int
    first_miss_at: int | None


@dataclass
class Capacity:
    matches_held: int
    peak_moves_a_second: float
    moves_a_second_at_twice: float


@asynccontextmanager
async def _watching(discord: StandIn, bot: BotProcess, ledger: Ledger) -> AsyncIterator[Window]:
    window = Window()
    discord.on_upload, discord.on_interaction = window.upload, window.interactions.append
    began, cpu, moves = time.monotonic(), bot.cpu_seconds, ledger.moves
    ledger.redraw_seconds, ledger.board_seconds, ledger.unshown = [], [], {}
    discord.on_public, own_requests = ledger.saw, discord.own_requests.total()
    yield window
    discord.on_upload, discord.on_interaction = len, id
    window.seconds, window.cpu_seconds = time.monotonic() - began, bot.cpu_seconds - cpu
    window.moves, window.redraw_seconds = ledger.moves - moves, list(ledger.redraw_seconds)
    window.own_requests = discord.own_requests.total() - own_requests
    # A board that is still behind counts with its lag so far.
    window.board_seconds = [
        *ledger.board_seconds,
        *(time.monotonic() - t for t in ledger.unshown.values()),
    ]
    for _ in range(10 * DEADLINE):
        if not window.missed:
            break
        await asyncio.sleep(0.1)


async def _shower(clicks: list[tuple[Person, str]], rate: float, seconds: float) -> None:
    """Clicks at random moments, however the bot is coping."""
    rng, began, due = Random(1), time.monotonic(), 0.0
    async with asyncio.TaskGroup() as sending:
        while (due := due + rng.expovariate(rate)) < seconds:
            await asyncio.sleep(began + due - time.monotonic())
            person, custom_id = rng.choice(clicks)
            sending.create_task(person.click(Message(1, person.guild_id + 1, False), custom_id))


async def _start(pairs: list[Pair]) -> None:
    """A few at a time, so that no backlog of challenges is measured as the cost of moves."""
    turns = {False: asyncio.Semaphore(_STARTING_AT_ONCE), True: asyncio.Semaphore(1)}

    async def start(pair: Pair) -> None:
        async with turns[pair.across], asyncio.timeout(pair.patience):
            await pair.start()

    await asyncio.gather(*map(start, pairs))


def _pair(discord: StandIn, number: int, ledger: Ledger) -> Pair:
    return Pair(
        discord, number, ledger, across=number // SERVERS % ACROSS_ONE_IN == number % ACROSS_ONE_IN
    )


def _stand_in() -> StandIn:
    discord = StandIn(SERVERS, LATENCY, UPLOAD)
    discord.locales = [language.locales[0] for language in LANGUAGES.values()]
    return discord


async def capacity(folder: Path, step: int) -> Capacity:
    """Adds matches until panels are late, and then goes to twice the most that were held."""
    ledger, rng, pairs = Ledger(), Random(1), list[Pair]()
    async with _stand_in().serving() as discord, BotProcess(discord, folder) as bot:

        async def stage(matches: int) -> Window:
            new = [_pair(discord, number, ledger) for number in range(len(pairs), matches)]
            await _start(new)
            pairs.extend(new)
            playing = [
                asyncio.create_task(pair.play(PERIOD, PERIOD * rng.random()))
                for pair in pairs[:matches]
            ]
            await asyncio.sleep(PERIOD)
            async with _watching(discord, bot, ledger) as window:
                await asyncio.sleep(2 * PERIOD)
            for task in playing:
                task.cancel()
            await asyncio.gather(*playing, return_exceptions=True)
            discord.searching = None
            for pair in pairs:  # A search that was cut off would find a stranger.
                if pair.across and pair.match is None:
                    await pair.people[0].click(
                        Message(1, pair.people[0].guild_id + 1, True), "hk:search-cancel"
                    )
            return window

        held, peak = 0, 0.0
        for matches in itertools.count(3 * step, step):
            window = await stage(matches)
            peak = max(peak, window.moves_a_second)
            if np.percentile(window.redraw_seconds, 99) > PANEL_SECONDS or window.missed:
                break
            held = matches
        return Capacity(held, peak, (await stage(2 * (held or matches))).moves_a_second)


async def measure(folder: Path, seconds: float, matches: int = MATCHES) -> Load:
    ledger, rng, clicks_a_second = Ledger(), Random(1), CLICKS_A_MOVE * matches / PERIOD
    async with _stand_in().serving() as discord:
        pairs = [_pair(discord, number, ledger) for number in range(matches)]
        solo_ledgers = [Ledger() for _ in range(20)]
        solos = [Pair(discord, matches + n, own, "hard") for n, own in enumerate(solo_ledgers)]
        async with BotProcess(discord, folder, "yardstick") as bare:
            anything = [(pair.people[0], "click") for pair in pairs]
            await _shower(anything, clicks_a_second, 3)
            async with _watching(discord, bare, ledger) as yardstick:
                await _shower(anything, clicks_a_second, seconds / 3)

        async with BotProcess(discord, folder) as bot:
            await _start(pairs)
            playing = [
                asyncio.create_task(pair.play(PERIOD, PERIOD * rng.random())) for pair in pairs
            ]
            await asyncio.sleep(PERIOD + 3)
            async with _watching(discord, bot, ledger) as steady:
                await asyncio.sleep(seconds)
            rate_limited = discord.limits.refused

            playing += [asyncio.create_task(solo.play(5, 5 * rng.random())) for solo in solos]
            for own, task in zip(solo_ledgers, playing[matches:], strict=True):
                await own.reaches(task, moves=2)  # The computer's process has started by then.
            before = [own.moves for own in solo_ledgers]
            async with _watching(discord, bot, ledger) as with_computer:
                await asyncio.sleep(seconds / 2)
            moved = [own.moves - old for own, old in zip(solo_ledgers, before, strict=True)]
            if min(moved) < 3:  # Of any three moves in a row, one is the computer's.
                raise RuntimeError(f"a match against hard hardly moved: {sorted(moved)}")

            hands = [
                (p, f"hk:hand:{pair.match}") for pair in pairs if pair.match for p in pair.people
            ]
            in_time, first_miss = 0, None
            for rate in (200, 400, 800, 1600, 3200):
                async with _watching(discord, bot, ledger) as flood:
                    await _shower(hands, rate, 5)
                total = round(len(flood.interactions) / flood.seconds)
                if flood.missed:
                    first_miss = total
                    break
                in_time = total
            for task in playing:
                task.cancel()
            await asyncio.gather(*playing, return_exceptions=True)
    return Load(yardstick, steady, with_computer, rate_limited, in_time, first_miss)

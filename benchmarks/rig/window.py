"""What the bot did, used and sent during one stretch of a benchmark."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import numpy as np

from benchmarks.rig.chat import Interaction
from benchmarks.rig.players import Ledger
from benchmarks.rig.process import BotProcess
from benchmarks.rig.standin import DEADLINE, StandIn


@dataclass
class Window:
    interactions: list[Interaction] = field(default_factory=list)
    uploaded: int = 0
    seconds: float = 0
    cpu_seconds: float = 0
    moves: int = 0
    redraw_seconds: list[float] = field(default_factory=list)
    own_requests: int = 0
    in_words: float = 0
    """The share of panels and boards that went without their picture."""
    board_seconds: list[float] = field(default_factory=list)

    def upload(self, content: bytes) -> None:
        self.uploaded += len(content)

    @property
    def ack_p99(self) -> float:
        return float(np.percentile([i.waited or 2 * DEADLINE for i in self.interactions], 99))

    @property
    def panel_p99(self) -> float:
        return float(np.percentile(self.redraw_seconds or [self.seconds], 99))

    @property
    def cpu_seconds_a_click(self) -> float:
        return self.cpu_seconds / len(self.interactions)

    @property
    def moves_a_second(self) -> float:
        return self.moves / self.seconds

    @property
    def missed(self) -> int:
        return sum(not interaction.acknowledged.is_set() for interaction in self.interactions)


@asynccontextmanager
async def watching(discord: StandIn, bot: BotProcess, ledger: Ledger) -> AsyncIterator[Window]:
    window = Window()
    discord.on_upload, discord.on_interaction = window.upload, window.interactions.append
    began, cpu, moves = time.monotonic(), bot.cpu_seconds, ledger.moves
    ledger.redraw_seconds, ledger.board_seconds, ledger.unshown = [], [], {}
    discord.on_public, own_requests = ledger.saw, discord.own_requests.total()
    discord.tables.clear()
    yield window
    window.in_words = discord.tables[False] / max(1, discord.tables.total())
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

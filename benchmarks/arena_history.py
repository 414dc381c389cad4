"""What a finished match costs an arena, with a short history and with ten times as much."""

import asyncio
import time
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random

from bot.app.caller import Caller
from bot.app.core import Core
from bot.engine.pieces import Rules
from bot.engine.view import legal_moves
from bot.host import logs
from bot.model.match import Match, Pace, Place, Status
from bot.runtime.settings import Settings
from bot.runtime.tasks import SystemClock
from bot.tournaments.limits import MOVES_TO_SCORE
from bot.tournaments.model import (
    Entrant,
    EntrantStatus,
    Format,
    Pairing,
    Settlement,
    TournamentState,
)
from bot.tournaments.use_cases import TournamentPlan

HISTORIES, ENTRANTS, PLAYING, MATCHES = (1000, 10_000), 256, 20, 100
SECONDS_A_MATCH = 1.2
"""As in a full arena, which finishes about 3,000 matches an hour."""
_HERE = Place(1, 1)


class _SkippingClock(SystemClock):
    skipped = 0.0

    def now(self) -> float:
        return time.time() + self.skipped


async def measure(folder: Path) -> dict[str, float]:
    """The two arenas take turns, so that a slow spell of the machine counts for both."""
    cpu, clock = Counter[int](), _SkippingClock()
    urls = (f"sqlite+aiosqlite:///{folder}/{size}.db" for size in HISTORIES)
    settings = [Settings.model_construct(database_url=url, log_level="warning") for url in urls]
    logs.configure(settings[0])
    async with (
        Core(settings[0], clock=clock, rng=Random(1)) as short,
        Core(settings[1], clock=clock, rng=Random(1)) as long,
    ):
        cores = dict(zip(HISTORIES, (short, long), strict=True))
        for size, core in cores.items():
            await _open(core, size)
        for _ in range(MATCHES):
            clock.skipped += SECONDS_A_MATCH
            for size, core in cores.items():
                match = await _played_for_a_while(core)
                began = time.process_time()
                await core.play.resign(Caller(match.challenger_id, _HERE), match.id)
                await _settled(core)
                cpu[size] += round(1e6 * (time.process_time() - began))
    small, large = (cpu[size] / MATCHES / 1000 for size in HISTORIES)
    return {"arena_10x_ratio": large / small, "arena_match_cpu_ms": large}


async def _open(core: Core, history: int) -> None:
    organiser = Caller(10**6, _HERE, is_admin=True)
    plan = TournamentPlan("Arena", Format.ARENA, Rules.VEILED, Pace.LIVE, minutes=360)
    arena = await core.organising.create(organiser, plan)
    for user_id in range(1, PLAYING + 1):
        await core.organising.join(Caller(user_id, _HERE), arena.id)
    await core.organising.start(organiser, arena.id)
    await _settled(core)
    await core.director.change(arena, partial(_with_history, history))
    await _settled(core)


def _with_history(size: int, event: TournamentState) -> TournamentState:
    """Adds finished pairings among players who have since paused."""
    rng, seeds = Random(1), range(PLAYING + 1, ENTRANTS + 1)
    paused = (Entrant(seed, seed, EntrantStatus.PAUSED) for seed in seeds)
    met = enumerate((rng.sample(seeds, 2) for _ in range(size)), len(event.pairings) + 1)
    played = (Pairing(n, 0, a, b, Settlement.PLAYED, winner=a, first_wins=1) for n, (a, b) in met)
    return event._replace(entrants=(*event.entrants, *paused), pairings=(*event.pairings, *played))


async def _played_for_a_while(core: Core) -> Match:
    """Returns the oldest running match, once it has enough moves to score."""
    match = (await core.archive.latest(_HERE.guild_id, Status.RUNNING, PLAYING))[-1]
    for ply in range(MOVES_TO_SCORE):
        caller = Caller((await core.views.summary(match.id)).mover_id or 0, _HERE)
        view = (await core.views.for_caller(caller, match.id)).view
        await core.play.move(caller, match.id, legal_moves(view)[0], ply)
    return match


async def _settled(core: Core) -> None:
    while core.director._wanted:  # noqa: ASYNC110
        await asyncio.sleep(0.02)

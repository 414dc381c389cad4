"""How well small arenas mix, in hours simulated on the pairing rules alone."""

from collections.abc import Sequence
from functools import cache
from random import Random
from statistics import fmean
from typing import NamedTuple

from benchmarks.engine import random_match
from bot.engine.pieces import Rules
from bot.model.match import Pace
from bot.tournaments import course, timetable
from bot.tournaments.model import Format, Settlement, Tournament, TournamentState

FIELDS, HOURS = (6, 7, 8, 16, 32), 20
PERIODS = (7, 15, 25)
"""The mean numbers of seconds that a player takes for a move."""


class Mixing(NamedTuple):
    repeat_share: float
    """Among the pairings after each player's first, those that repeat someone's last opponent."""
    mean_wait: float


def measure() -> dict[str, float]:
    """Return the worst figures over the fields and the speeds of play."""
    fields = [mixing(players, period) for players in FIELDS for period in PERIODS]
    fours = [mixing(4, period) for period in PERIODS]
    return {
        "arena_repeat_share": max(one.repeat_share for one in fields),
        "arena_repeat_share_of_4": max(one.repeat_share for one in fours),
        "arena_small_wait_mean_s": max(one.mean_wait for one in fields + fours),
    }


def mixing(players: int, period: float, hours: int = HOURS, pace: Pace = Pace.QUICK) -> Mixing:
    repeats: list[bool] = []
    waits: list[float] = []
    for seed in range(hours):
        last: dict[int, int] = {}
        for pairing in _hour(players, period, pace, Random(seed), waits).pairings:
            if last.keys() & pairing.seeds:
                repeats.append(any(last.get(one) == pairing.other(one) for one in pairing.seeds))
            last |= {one: pairing.other(one) for one in pairing.seeds}
    return Mixing(fmean(repeats), fmean(waits))


def _hour(
    players: int, period: float, pace: Pace, rng: Random, waits: list[float]
) -> TournamentState:
    """Play an arena out, and add each wait between two matches to `waits`."""
    event = TournamentState(
        Tournament(1, 1, 1, 1, "Cup", Format.ARENA, Rules.VEILED, pace, 0, minutes=60)
    )
    for user_id in range(1, players + 1):
        event = course.joined(event, user_id)
    now, ends, free_since = 1.0, dict[int, float](), dict[int, float]()
    event = timetable.started(event, dict.fromkeys(range(1, players + 1), 0), now)
    while (event := timetable.caught_up(event, {}, now)).tournament.open:
        for pairing in (pairing for pairing in event.current if not pairing.playing):
            waits += [now - free_since[seed] for seed in pairing.seeds if seed in free_since]
            moves = range(rng.choice(_match_lengths()))
            ends[pairing.round] = now + sum(rng.uniform(0.5, 1.5) * period for _ in moves)
            event = course.dealt(event, pairing, pairing.round)
        now = min([timetable.next_wake(event) or now, *(ends[p.round] for p in event.current)])
        for pairing in (pairing for pairing in event.current if ends[pairing.round] <= now):
            free_since |= dict.fromkeys(pairing.seeds, now)
            won = pairing._replace(how=Settlement.PLAYED, winner=rng.choice(pairing.seeds))
            event = event.with_pairing(won._replace(playing=False))
    return event


@cache
def _match_lengths() -> Sequence[int]:
    rng = Random(1)
    return [random_match(Rules.VEILED, rng).ply for _ in range(100)]

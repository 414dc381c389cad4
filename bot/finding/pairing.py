"""A player's search for an opponent, and which two searches make a match. Pure."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from bot.engine.pieces import Rules
from bot.model.match import NO_SERVER, SHARED, Pace, Place

STEP, STEPS = 15, 8
"""A search accepts a wider rating gap every STEP seconds, and any gap after STEPS steps."""
FIRST_GAP, GAP_A_STEP = 200, 100


class Search(NamedTuple):
    """A player's entry in the `/find` queue."""

    user_id: int
    place: Place
    rules: Rules
    pace: Pace
    anywhere: bool
    since: float
    expires_at: float
    shared_rating: int
    server_rating: int


def ladder_of(one: Search, other: Search) -> int:
    guild_id = one.place.guild_id
    return guild_id if guild_id == other.place.guild_id != NO_SERVER else SHARED


def gap(one: Search, other: Search) -> int:
    """Return the difference in rating, on the ladder that the two would play on."""
    if ladder_of(one, other) == SHARED:
        return abs(one.shared_rating - other.shared_rating)
    return abs(one.server_rating - other.server_rating)


def widest_gap(search: Search, now: float) -> float:
    steps = _steps(search, now)
    return math.inf if steps >= STEPS else FIRST_GAP + GAP_A_STEP * steps


def ranked(search: Search, candidates: Iterable[Search], now: float) -> list[Search]:
    """Return the candidates within the wider of the two searches' rating gaps, nearest first."""
    mine = widest_gap(search, now)
    near = (one for one in candidates if gap(search, one) <= max(mine, widest_gap(one, now)))
    return sorted(near, key=lambda one: (gap(search, one), one.since))


def next_look(search: Search, now: float) -> float:
    """Return when a search next widens, or else when it expires."""
    steps = _steps(search, now)
    return min(search.expires_at, search.since + STEP * (steps + 1) if steps < STEPS else math.inf)


def _steps(search: Search, now: float) -> int:
    return max(0, int((now - search.since + 0.001) // STEP))  # Timers may fire a bit early.

"""The computer's levels, and what a review says. Light to import: nothing here is compiled."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from bot.engine.moves import Move, SeenMove


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"
    MASTER = "master"


@dataclass(frozen=True)
class Slip:
    """A move that gave away some of its player's chance."""

    ply: int
    round_number: int
    offer: SeenMove | None
    played: Move
    better: Move
    cost: float


@dataclass(frozen=True)
class Review:
    chances: tuple[tuple[int, float], ...]
    """For each position of the match: its round, and the player's chance to win from it."""
    slips: tuple[Slip, ...]
    """The costliest first."""

    @classmethod
    def joined(cls, parts: Sequence["Review"]) -> "Review":
        """The review of a match, from those of its positions."""
        slips = sorted((slip for part in parts for slip in part.slips), key=lambda s: -s.cost)
        return cls(tuple(chance for part in parts for chance in part.chances), tuple(slips[:3]))

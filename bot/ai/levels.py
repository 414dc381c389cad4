"""The computer's levels, and what a review says. Light to import: nothing here is compiled."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from importlib.util import find_spec

from bot.ai.stakes import Contrast
from bot.engine.moves import Move, SeenMove


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"
    MASTER = "master"

    @property
    def is_compiled(self) -> bool:
        """Whether it searches, which is too slow without numba."""
        return self in (Level.HARD, Level.MASTER)


@dataclass(frozen=True)
class Slip:
    """A move that gave away some of its player's chance."""

    ply: int
    round_number: int
    offer: SeenMove | None
    played: Move
    better: Move
    cost: float
    before: float = 0
    """The chance with the better move. Only a sure win has 1."""
    contrast: Contrast | None = None


@dataclass(frozen=True)
class Review:
    chances: tuple[tuple[int, float], ...]
    """For each position of the match: its round, and the player's chance to win from it."""
    slips: tuple[Slip, ...]
    """Missed sure wins first, and then the costliest."""
    choices: int = 0
    """How many of the player's moves had an alternative."""
    luck: float = 0
    """What the deals and draws of both players added to the chance."""

    @classmethod
    def joined(cls, parts: Sequence["Review"]) -> "Review":
        """The review of a match, from those of its positions."""
        slips = (slip for part in parts for slip in part.slips)
        return cls(
            tuple(chance for part in parts for chance in part.chances),
            tuple(sorted(slips, key=lambda slip: (slip.before < 1, -slip.cost))),
            sum(part.choices for part in parts),
            sum(part.luck for part in parts),
        )


NO_COMPILING = "NUMBA_DISABLE_JIT"
"""A process in which this variable is 1 never imports numba."""
MISSING = (
    "numba is not installed, so hard, master, hints, reviews and analysis are off. "
    "Where it has a wheel, pip install numba turns them on."
)


def has_compiler() -> bool:
    return find_spec("numba") is not None

"""The computer's levels, and what a review says. Light to import: nothing here is compiled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from importlib.util import find_spec
from statistics import fmean
from typing import NamedTuple

from bot.ai.stakes import Contrast
from bot.engine.moves import Move, SeenMove
from bot.engine.notation import write_move
from bot.engine.pieces import Item

_HALVES_A_SCORE = 0.02
"""A choice scores 100, halved for each such share of the chance that it gave away."""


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
    decided: tuple[Item, bool] | None = None
    """A geisha that it spent a card on though no card could sway her, and whether she was won."""


class Decision(StrEnum):
    """The kinds of choice, by the first word of their moves in a record."""

    SECRET = "secret"
    TRADE_OFF = "trade-off"
    GIFT = "gift"
    COMPETITION = "competition"
    TAKE = "take"
    PILE = "pile"

    @classmethod
    def of(cls, move: Move) -> "Decision":
        return cls(write_move(move).split()[0])


class Choice(NamedTuple):
    """A move that had an alternative, with the chance after the best move and after this one."""

    ply: int
    kind: Decision
    best: float
    chance: float

    @property
    def cost(self) -> float:
        return max(self.best - self.chance, 0)


Judged = Mapping[int, Sequence[Choice]]
"""A player's choices, by the number of their match."""


def accuracy(choices: Sequence[Choice]) -> float:
    """Score a match's choices from 0 to 100. `training.accuracy` shows what each level gets."""
    scores = [100 * 0.5 ** (choice.cost / _HALVES_A_SCORE) for choice in choices]
    return fmean(scores or [100])


@dataclass(frozen=True)
class Review:
    chances: tuple[tuple[int, float], ...] = ()
    """For each position of the match: its round, and the player's chance to win from it."""
    slips: tuple[Slip, ...] = ()
    """Missed sure wins first, and then the costliest."""
    choices: tuple[Choice, ...] = ()
    luck: float = 0
    """What the deals and draws of both players added to the chance."""

    @classmethod
    def joined(cls, parts: Sequence["Review"]) -> "Review":
        """Return the review of a match, from those of its positions."""
        slips = (slip for part in parts for slip in part.slips)
        return cls(
            tuple(chance for part in parts for chance in part.chances),
            tuple(sorted(slips, key=lambda slip: (slip.before < 1, -slip.cost))),
            tuple(choice for part in parts for choice in part.choices),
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

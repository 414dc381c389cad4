"""The end of a round, and the ways a match is won."""

from dataclasses import dataclass, field
from enum import StrEnum

from bot.engine.moves import SeenMove
from bot.engine.pieces import CHARM, ITEMS, SEATS, Cards, Favor, Item, Rules, Seat

GEISHAS_TO_WIN = 4
CHARM_TO_WIN = 11


class Reason(StrEnum):
    GEISHAS = "geishas"
    CHARM = "charm"
    RESIGNATION = "resignation"
    TIMEOUT = "timeout"


@dataclass(frozen=True, slots=True)
class Outcome:
    winner: Seat
    reason: Reason

    @property
    def by_play(self) -> bool:
        return self.reason in (Reason.GEISHAS, Reason.CHARM)


@dataclass(frozen=True, slots=True)
class Scoring:
    """How a round ended. All of it is public."""

    number: int
    secrets: tuple[Item, Item]
    sides: tuple[Cards, Cards]
    """The cards that counted, Secrets included."""
    before: Favor
    after: Favor
    outcome: Outcome | None
    log: tuple[tuple[Seat, SeenMove], ...] = field(default=(), compare=False)
    """The round's moves as onlookers saw them, which outlast the next deal."""


def favor_after(holder: Seat | None, first: int, second: int) -> Seat | None:
    """The majority takes the token; a tie leaves it where it is."""
    if first == second:
        return holder
    return Seat.FIRST if first > second else Seat.SECOND


def geishas_held(favor: Favor, seat: Seat) -> int:
    return favor.count(seat)


def charm_held(favor: Favor, seat: Seat) -> int:
    return sum(charm for charm, holder in zip(CHARM, favor, strict=True) if holder is seat)


def victory(favor: Favor, rules: Rules) -> Outcome | None:
    goals = [
        (Reason.GEISHAS, geishas_held, GEISHAS_TO_WIN),
        (Reason.CHARM, charm_held, CHARM_TO_WIN),
    ]
    for reason, held, needed in goals if rules is Rules.VEILED else reversed(goals):
        for seat in SEATS:
            if held(favor, seat) >= needed:
                return Outcome(seat, reason)
    return None


def score(
    number: int,
    shown: tuple[Cards, Cards],
    secrets: tuple[Item, Item],
    favor: Favor,
    rules: Rules,
    log: tuple[tuple[Seat, SeenMove], ...] = (),
) -> Scoring:
    first, second = (tuple(sorted((*shown[seat], secrets[seat]))) for seat in SEATS)
    after = tuple(favor_after(favor[item], first.count(item), second.count(item)) for item in ITEMS)
    return Scoring(number, secrets, (first, second), favor, after, victory(after, rules), log)

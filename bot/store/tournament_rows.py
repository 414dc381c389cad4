"""A tournament as values. Inside one, a player is their seed, and 0 is nobody."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from bot.engine.pieces import Rules
from bot.store.rows import Pace

NOBODY = 0


class Format(StrEnum):
    SWISS = "swiss"
    ROUND_ROBIN = "round-robin"
    KNOCKOUT = "knockout"


class Stage(StrEnum):
    SIGN_UP = "sign-up"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class Presence(StrEnum):
    PLAYING = "playing"
    LEFT = "left"
    REMOVED = "removed"


class How(StrEnum):
    """How a pairing was settled."""

    PLAYED = "played"
    BYE = "bye"
    NO_SHOW = "no-show"
    WALKOVER = "walkover"
    AWARDED = "awarded"


@dataclass(frozen=True, slots=True)
class Tournament:
    id: int
    guild_id: int
    channel_id: int | None
    """None once its channel is gone, until an organiser brings it to another."""
    organiser_id: int
    name: str
    format: Format
    rules: Rules
    pace: Pace
    changed_at: float
    """When it was made, or last lost or found a channel, or ended."""
    starts_at: float | None = None
    rounds: int | None = None
    """Known from the start on; before it, only a Swiss can have been given one."""
    best_of: int = 1
    stage: Stage = Stage.SIGN_UP
    round: int = 0
    rooms: tuple[int, ...] = ()
    """The threads that hold its boards, with 0 for one that is yet to be opened."""
    message_id: int | None = None
    wake_at: float | None = None
    version: int = 1

    @property
    def open(self) -> bool:
        return self.stage in (Stage.SIGN_UP, Stage.RUNNING)

    def room(self, index: int) -> int:
        return self.rooms[index] if index < len(self.rooms) else 0


class Entrant(NamedTuple):
    seed: int
    """In the order of joining, until the start ranks them."""
    user_id: int
    presence: Presence = Presence.PLAYING
    seen_in: int = 0
    """The last round in which they came to their match."""
    absences: int = 0
    """In a row."""
    place: int | None = None

    @property
    def playing(self) -> bool:
        return self.presence is Presence.PLAYING


class Pairing(NamedTuple):
    round: int
    board: int
    first: int
    second: int
    how: How | None = None
    winner: int = NOBODY
    first_wins: int = 0
    second_wins: int = 0
    match_id: int | None = None
    """Its latest match."""
    playing: bool = False
    """Whether that is running."""

    @property
    def seeds(self) -> tuple[int, ...]:
        return tuple(seed for seed in (self.first, self.second) if seed != NOBODY)

    def other(self, seed: int) -> int:
        return self.second if seed == self.first else self.first


class Event(NamedTuple):
    """A tournament with everyone in it and every pairing so far, both in order."""

    tournament: Tournament
    entrants: tuple[Entrant, ...] = ()
    pairings: tuple[Pairing, ...] = ()

    @property
    def current(self) -> list[Pairing]:
        return [pairing for pairing in self.pairings if pairing.round == self.tournament.round]

    @property
    def playing(self) -> list[Entrant]:
        return [entrant for entrant in self.entrants if entrant.playing]

    def entrant(self, user_id: int) -> Entrant | None:
        return next((entrant for entrant in self.entrants if entrant.user_id == user_id), None)

    def seeded(self, seed: int) -> Entrant:
        return next(entrant for entrant in self.entrants if entrant.seed == seed)

    def pairing_of(self, user_id: int) -> Pairing | None:
        """In this round."""
        entrant = self.entrant(user_id)
        return next((p for p in self.current if entrant and entrant.seed in p.seeds), None)


class Title(NamedTuple):
    place: int
    tournament: str | None = None
    season: int | None = None

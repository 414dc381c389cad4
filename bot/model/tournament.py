"""A tournament as values. Inside one, a player is their seed, and 0 is nobody."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from bot.engine.pieces import Rules
from bot.model.match import Pace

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


class EntrantStatus(StrEnum):
    PLAYING = "playing"
    LEFT = "left"
    REMOVED = "removed"


class Settlement(StrEnum):
    """How a pairing was settled."""

    PLAYED = "played"
    BYE = "bye"
    NO_SHOW = "no-show"
    WALKOVER = "walkover"
    AWARDED = "awarded"
    VOIDED = "voided"
    """Its match was voided too late to be played again, so nobody has won it."""


class CancelledFor(StrEnum):
    ORGANISER = "organiser"
    TOO_FEW = "too-few"
    NEVER_STARTED = "never-started"
    NO_CHANNEL = "no-channel"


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
    cancelled_for: CancelledFor | None = None
    podium_id: int | None = None
    """The message that announced its podium, which a correction must take down."""
    name_blocked: bool = False
    """The server's AutoMod refused a message with its name, so public ones leave that out."""

    @property
    def open(self) -> bool:
        return self.stage in (Stage.SIGN_UP, Stage.RUNNING)

    def room(self, index: int) -> int:
        return self.rooms[index] if index < len(self.rooms) else 0


class Entrant(NamedTuple):
    seed: int
    """In the order of joining, until the start ranks them."""
    user_id: int
    presence: EntrantStatus = EntrantStatus.PLAYING
    seen_in: int = 0
    """The last round in which they came to their match."""
    absences: int = 0
    """In a row."""
    place: int | None = None
    opened: int | None = None
    """The last match that they came to."""
    removed_in: int = 0
    """The round that was under way when they were removed, if any was."""

    @property
    def playing(self) -> bool:
        return self.presence is EntrantStatus.PLAYING


class Pairing(NamedTuple):
    round: int
    board: int
    first: int
    second: int
    how: Settlement | None = None
    winner: int = NOBODY
    first_wins: int = 0
    second_wins: int = 0
    match_id: int | None = None
    """Its latest match."""
    playing: bool = False
    """Whether that is running."""
    overruled: Settlement | None = None
    overruled_winner: int = NOBODY
    """The result that an award has replaced, which undoing the award brings back."""

    @property
    def seeds(self) -> tuple[int, ...]:
        return tuple(seed for seed in (self.first, self.second) if seed != NOBODY)

    def other(self, seed: int) -> int:
        return self.second if seed == self.first else self.first

    @property
    def meeting(self) -> tuple[int, frozenset[int]]:
        """Its round and players, which stay the same if the round is paired again."""
        return self.round, frozenset(self.seeds)

    @property
    def unplayed(self) -> bool:
        """Whether it is a bye or a forfeit. An award stands for a game's result."""
        return self.how in (Settlement.BYE, Settlement.NO_SHOW, Settlement.WALKOVER)


class TournamentState(NamedTuple):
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

    def pairing_of(self, user_id: int, round_: int | None = None) -> Pairing | None:
        """In the round given, or else in this one."""
        entrant, number = self.entrant(user_id), round_ or self.tournament.round
        theirs = (p for p in self.pairings if entrant and entrant.seed in p.seeds)
        return next((pairing for pairing in theirs if pairing.round == number), None)

    def with_entrant(self, new: Entrant) -> "TournamentState":
        return self._replace(
            entrants=tuple(new if e.seed == new.seed else e for e in self.entrants)
        )

    def with_pairing(self, new: Pairing) -> "TournamentState":
        return self._replace(pairings=tuple(new if p[:2] == new[:2] else p for p in self.pairings))


class NewsKind(StrEnum):
    BYE = "bye"
    NO_SHOW = "no-show"
    BOTH_ABSENT = "both-absent"
    WALKOVER = "walkover"
    AWARDED = "awarded"
    OVERTURNED = "overturned"
    RESTORED = "restored"
    VOIDED = "voided"
    REOPENED = "reopened"
    UNPAIRED = "unpaired"
    REMOVED = "removed"
    READMITTED = "readmitted"
    WITHDRAWN = "withdrawn"
    START_MISSED = "start-missed"
    START_UNDONE = "start-undone"
    CANCELLED = "cancelled"
    RESUMED = "resumed"
    NAME_BLOCKED = "name-blocked"
    PODIUM = "podium"


class NewsItem(NamedTuple):
    """Something that a tournament's people are to be told. It names them by id, not by seed."""

    kind: NewsKind
    round: int = 0
    player: int | None = None
    """The winner, where there is one."""
    opponent: int | None = None


class Title(NamedTuple):
    place: int
    tournament: str | None = None
    season: int | None = None

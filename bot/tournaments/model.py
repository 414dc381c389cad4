"""Tournaments, series, entrants and pairings. Pairings name players by seed; 0 is nobody."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from bot.engine.pieces import Rules
from bot.model.limits import DAY, HOUR
from bot.model.match import Pace

EMPTY_TO_PAUSE = 3
NOBODY = 0
NO_HISTORY = 2**31 - 1
"""As the round to load `since`, it leaves out an arena's pairings that are over."""
Meeting = tuple[int, frozenset[int]]


class Repeat(StrEnum):
    DAILY = "daily"
    WEEKLY = "weekly"
    MONTHLY = "monthly"


class SeriesStatus(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    STOPPED = "stopped"


SIGN_UP_LASTS = {Repeat.DAILY: 12 * HOUR, Repeat.WEEKLY: 3 * DAY, Repeat.MONTHLY: 7 * DAY}


@dataclass(frozen=True, slots=True)
class Series:
    id: int
    """The id of its first event."""
    latest: int
    """The id of its newest event. The next one takes its name, format and channel."""
    repeat: Repeat
    zone: str
    anchor: float
    """One start. All later ones have its local time, and its weekday or day of the month."""
    last_at: float
    """The start for which the newest event was made, even if it has been moved since."""
    next_at: float
    """The start of the first event that has not been made yet."""
    rules: Rules
    pace: Pace
    rounds: int | None = None
    status: SeriesStatus = SeriesStatus.RUNNING
    empty: int = 0
    """How many events were cancelled for lack of players since a match was last played."""
    retry_at: float = 0
    """When to try again, if the server had no room for another tournament."""

    @property
    def running(self) -> bool:
        return self.status is SeriesStatus.RUNNING

    @property
    def wake_at(self) -> float | None:
        """When the next sign-up is to be posted."""
        due = max(self.next_at - SIGN_UP_LASTS[self.repeat], self.retry_at)
        return due if self.running else None

    def after_empty_event(self) -> "Series":
        empty = self.empty + 1
        pauses = self.running and empty >= EMPTY_TO_PAUSE
        return replace(self, empty=empty, status=SeriesStatus.PAUSED if pauses else self.status)


class SeriesLine(NamedTuple):
    """One player's row in a series' table."""

    place: int
    user_id: int
    points: int
    events: int
    titles: int
    """The number of events that they won."""


class Format(StrEnum):
    SWISS = "swiss"
    ROUND_ROBIN = "round-robin"
    KNOCKOUT = "knockout"
    ARENA = "arena"


class Stage(StrEnum):
    SIGN_UP = "sign-up"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class EntrantStatus(StrEnum):
    PLAYING = "playing"
    LEFT = "left"
    REMOVED = "removed"
    PAUSED = "paused"


class Settlement(StrEnum):
    """How a pairing was settled."""

    PLAYED = "played"
    BYE = "bye"
    NO_SHOW = "no-show"
    WALKOVER = "walkover"
    AWARDED = "awarded"
    VOIDED = "voided"
    """Its match was voided too late to be played again, so nobody has won it."""
    CUT_SHORT = "cut-short"
    """Its arena match ended too soon to score. The winner is whoever did not end it."""
    UNFINISHED = "unfinished"
    """Its match was still running when the arena ended."""


class CancelledFor(StrEnum):
    ORGANISER = "organiser"
    TOO_FEW = "too-few"
    NEVER_STARTED = "never-started"
    NO_CHANNEL = "no-channel"
    START_MISSED = "start-missed"


@dataclass(frozen=True, slots=True)
class Tournament:
    id: int
    guild_id: int
    channel_id: int | None
    """None once the channel is gone, until an organiser moves the tournament to another."""
    organiser_id: int
    name: str
    format: Format
    rules: Rules
    pace: Pace
    changed_at: float
    """When it was created, last lost or gained a channel, or ended."""
    starts_at: float | None = None
    rounds: int | None = None
    """The number of rounds, fixed at the start. Before that, only a Swiss can have one set."""
    best_of: int = 1
    stage: Stage = Stage.SIGN_UP
    round: int = 0
    rooms: tuple[int, ...] = ()
    """The ids of the threads that hold its boards, with 0 for one that is not open yet."""
    message_id: int | None = None
    wake_at: float | None = None
    version: int = 1
    cancelled_for: CancelledFor | None = None
    podium_id: int | None = None
    """The id of the message that announced the podium, which a correction must delete."""
    name_blocked: bool = False
    """Whether the server's AutoMod blocked its name, which public messages then leave out."""
    minutes: int | None = None
    """How long an arena runs."""
    ends_at: float | None = None
    reminded: bool = False
    """Whether the entrants have been reminded of the start, which also opens any check-in."""
    listing_id: int | None = None
    """The id of its entry in the server's Events list."""
    listed_for: float | None = None
    """The start that the Events list was last asked to show."""
    series: Series | None = None

    @property
    def is_arena(self) -> bool:
        return self.format is Format.ARENA

    @property
    def has_check_in(self) -> bool:
        return self.starts_at is not None and self.pace is not Pace.RELAXED

    @property
    def checking_in(self) -> bool:
        return self.stage is Stage.SIGN_UP and self.reminded and self.has_check_in

    @property
    def open(self) -> bool:
        return self.stage in (Stage.SIGN_UP, Stage.RUNNING)

    def thread_id(self, index: int) -> int:
        """Return the id of the thread at `index`, or 0 if it is not open yet."""
        return self.rooms[index] if index < len(self.rooms) else 0


class Entrant(NamedTuple):
    seed: int
    """The order of joining, and from the start of rating. Negative if removed before the start."""
    user_id: int
    presence: EntrantStatus = EntrantStatus.PLAYING
    seen_in: int = 0
    """The last round in which they showed up for their match."""
    absences: int = 0
    """The number of rounds that they have missed in a row."""
    place: int | None = None
    opened: int | None = None
    """The id of the last match that they showed up for."""
    removed_in: int = 0
    """The round that was under way when they were removed, if any was."""
    checked_in: bool = False
    free_since: float | None = None
    """Since when they have waited for an arena's next pairing."""

    @property
    def playing(self) -> bool:
        """Whether they are still in, and not paused."""
        return self.presence is EntrantStatus.PLAYING


class Pairing(NamedTuple):
    """Two seeds who meet on one board of a round, and their result.

    In an arena, each pairing is a round of its own.
    """

    round: int
    board: int
    first: int
    second: int
    how: Settlement | None = None
    winner: int = NOBODY
    first_wins: int = 0
    second_wins: int = 0
    match_id: int | None = None
    """The id of the pairing's latest match."""
    playing: bool = False
    """Whether that match is running."""
    overruled: Settlement | None = None
    overruled_winner: int = NOBODY
    """The result that an award replaced. Undoing the award restores it."""

    @property
    def seeds(self) -> tuple[int, ...]:
        return tuple(seed for seed in (self.first, self.second) if seed != NOBODY)

    def other(self, seed: int) -> int:
        return self.second if seed == self.first else self.first

    @property
    def meeting(self) -> Meeting:
        """The round and seeds, which identify the pairing even if its round is paired again."""
        return self.round, frozenset(self.seeds)

    @property
    def unplayed(self) -> bool:
        """Whether it is a bye or a forfeit. An award counts as a played game."""
        return self.how in (Settlement.BYE, Settlement.NO_SHOW, Settlement.WALKOVER)


Games = Mapping[Pairing, Sequence[int]]
"""The ids of each pairing's matches. A pairing itself stores only its latest."""


class TournamentState(NamedTuple):
    """A tournament with all its entrants and pairings so far, both in order."""

    tournament: Tournament
    entrants: tuple[Entrant, ...] = ()
    pairings: tuple[Pairing, ...] = ()

    @property
    def current(self) -> list[Pairing]:
        """This round's pairings, or those of an arena that have no result yet."""
        if self.tournament.is_arena:
            return [pairing for pairing in self.pairings if not pairing.how]
        return [pairing for pairing in self.pairings if pairing.round == self.tournament.round]

    @property
    def playing(self) -> list[Entrant]:
        return [entrant for entrant in self.entrants if entrant.playing]

    def entrant(self, user_id: int) -> Entrant | None:
        return next((entrant for entrant in self.entrants if entrant.user_id == user_id), None)

    def seeded(self, seed: int) -> Entrant:
        return next(entrant for entrant in self.entrants if entrant.seed == seed)

    def pairing_of(self, user_id: int, round_: int | None = None) -> Pairing | None:
        """Return a player's pairing in the given round, by default the current one.

        In an arena, the default is their latest.
        """
        entrant, number = self.entrant(user_id), round_ or self.tournament.round
        theirs = (p for p in reversed(self.pairings) if entrant and entrant.seed in p.seeds)
        if self.tournament.is_arena and not round_:
            return next(theirs, None)
        return next((pairing for pairing in theirs if pairing.round == number), None)

    def with_entrant(self, new: Entrant) -> "TournamentState":
        return self._replace(
            entrants=tuple(new if e.seed == new.seed else e for e in self.entrants)
        )

    def with_pairing(self, new: Pairing) -> "TournamentState":
        return self._replace(pairings=tuple(new if p[:2] == new[:2] else p for p in self.pairings))


class UndoRecord(NamedTuple):
    """What a ruling has overwritten. It holds no user ids, so an erasure need not look here."""

    entrants: tuple[tuple[Entrant, Entrant], ...] = ()
    """Each entrant before the ruling, and after it."""
    pairings: tuple[Pairing, ...] = ()
    """The pairings before it. Of an arena's, only those with no result."""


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
    REMOVAL_UNDONE = "removal-undone"
    WITHDRAWN = "withdrawn"
    START_MISSED = "start-missed"
    START_UNDONE = "start-undone"
    CANCELLED = "cancelled"
    RESUMED = "resumed"
    NAME_BLOCKED = "name-blocked"
    PODIUM = "podium"
    REMINDER = "reminder"
    MOVED = "moved"
    NEW_TERMS = "new-terms"
    NOT_CHECKED_IN = "not-checked-in"
    KNOCKED_OUT = "knocked-out"
    UNSCORED = "unscored"
    PAUSED = "paused"
    HELD = "held"
    SERIES_PAUSED = "series-paused"
    SERIES_SKIPPED = "series-skipped"


class NewsItem(NamedTuple):
    """An announcement for a tournament's players. It names them by user id, not by seed."""

    kind: NewsKind
    round: int = 0
    player: int | None = None
    """The winner, where there is one."""
    opponent: int | None = None

"""What the tables hold, as values."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple
from zlib import crc32

from bot.engine.game import Game
from bot.engine.pieces import Colour, Rules, Seat
from bot.words import later_as

COMPUTER = 0
"""The computer's user id. Ids below it belong to nobody: they stand in for erased players."""
STRANGERS = -(2**62) - 1
"""From here down, an id stands for a stranger's generated name. No such id is stored."""

SHARED, DIRECT = -2, -3
"""In the place of a server's id: the ladder across servers, and unrated play outside any."""
ROAMING = (SHARED, DIRECT)
NO_SERVER = 0
"""The server of a place that has none. Like Discord's DMs, it is on shard 0."""


class Status(StrEnum):
    WAITING = "waiting"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    EXPIRED = "expired"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    VOIDED = "voided"

    @property
    def label(self) -> str:
        return _STATUS_NAMES[self]


_STATUS_NAMES = {
    Status.WAITING: later_as("a match is", "waiting"),
    Status.DECLINED: later_as("a match is", "declined"),
    Status.WITHDRAWN: later_as("a match is", "withdrawn"),
    Status.EXPIRED: later_as("a match is", "expired"),
    Status.RUNNING: later_as("a match is", "running"),
    Status.FINISHED: later_as("a match is", "finished"),
    Status.CANCELLED: later_as("a match is", "cancelled"),
    Status.VOIDED: later_as("a match is", "voided"),
}


class Ending(StrEnum):
    GEISHAS = "geishas"
    CHARM = "charm"
    RESIGNATION = "resignation"
    TIMEOUT = "timeout"
    ADMIN = "admin"
    NO_CHANNEL = "no-channel"
    OUT_OF_REACH = "out-of-reach"
    DAMAGED = "damaged"
    IDLE = "idle"
    ORGANISER = "organiser"
    AWARDED = "awarded"
    REMOVED = "removed"


class Origin(StrEnum):
    CHALLENGE = "challenge"
    QUEUE = "queue"
    TOURNAMENT = "tournament"
    LESSON = "lesson"


class Counts(StrEnum):
    """How a result counts. It is settled when the match ends, and never judged again."""

    FULL = "full"
    EARLY = "early"
    """In full, as one of the few early forfeits that one opponent can hand over."""
    LOSS_ONLY = "loss-only"
    UNRATED = "unrated"


class Pace(StrEnum):
    LIVE = "live"
    RELAXED = "relaxed"
    QUICK = "quick"


class Alert(StrEnum):
    PING = "ping"
    WARNING = "warning"


class Place(NamedTuple):
    """A channel that shows a match."""

    guild_id: int
    channel_id: int | None
    wants_thread: bool = False
    by_token: bool = False
    """The bot is not there, and has only the tokens of people's interactions."""


@dataclass(frozen=True, slots=True)
class Match:
    """A challenge and what became of it. Only who a stranger is, and where, is secret."""

    id: int
    guild_id: int
    """Its ladder: a server's id, SHARED or DIRECT."""
    channel_id: int | None
    """None once its channel is gone, until a player brings it to another."""
    challenger_id: int
    opponent_id: int | None
    """None while anyone may accept."""
    challenger_seat: Seat
    rules: Rules
    pace: Pace
    created_at: float
    moved_at: float
    status: Status = Status.WAITING
    level: str | None = None
    rematch_of: int | None = None
    wants_thread: bool = False
    deadline: float | None = None
    wake_at: float | None = None
    """When the clock next has something to do; None once the match is over."""
    alert: Alert | None = None
    """The reminder that should be standing in the channel."""
    pinged: bool = False
    """Whoever is to move, or to accept, has had their ping."""
    winner: Seat | None = None
    ending: Ending | None = None
    version: int = 1
    origin: Origin = Origin.CHALLENGE
    rated: bool = True
    warned: bool = False
    """This move's warning has arrived, or its player does without one."""
    held_at: float | None = None
    """Since when the clock waits, because the player to move is out of reach."""
    forced: tuple[int, ...] = ()
    """The plies that played themselves."""
    quitter: Seat | None = None
    """Who resigned or ran out of time before both had moved, or was ruled against."""
    host_id: int | None = None
    """The server of its channel, if that is not its ladder."""
    by_token: bool = False
    away: Place | None = None
    """The opponent's own place, if the two do not share one."""
    role_id: int | None = None
    """The role that its open challenge pings."""
    tournament_id: int | None = None
    tournament_round: int | None = None
    reader: int | None = None
    """Never stored: the player whose place this copy was made for, by `at`."""

    @property
    def shared(self) -> bool:
        return self.guild_id == SHARED

    @property
    def timed(self) -> bool:
        """With only tokens nobody can be warned, so there is no clock."""
        return not self.by_token

    @property
    def takes_more_time(self) -> bool:
        """In a tournament, everyone else would wait too."""
        return self.timed and self.tournament_id is None

    @property
    def place(self) -> Place:
        guild_id = self.guild_id if self.host_id is None else self.host_id
        return Place(guild_id, self.channel_id, self.wants_thread, self.by_token)

    @property
    def places(self) -> tuple[Place, ...]:
        """By side: 0 is the challenger's or the only one, and 1 the opponent's."""
        return (self.place, self.away) if self.away else (self.place,)

    @property
    def side(self) -> int:
        return int(self.reader not in (None, self.challenger_id))

    @property
    def audience(self) -> tuple[int, ...]:
        """The people whom its place is for."""
        return tuple(user_id for user_id in self.people if self.reader in (None, user_id))

    def side_of(self, user_id: int | None) -> int:
        return int(self.away is not None and user_id == self.opponent_id)

    def place_of(self, user_id: int | None) -> Place:
        return self.places[self.side_of(user_id)]

    def moved(self, side: int, place: Place) -> "Match":
        if side:
            return replace(self, away=place)
        return replace(
            self,
            host_id=None if place.guild_id == self.guild_id else place.guild_id,
            channel_id=place.channel_id,
            wants_thread=place.wants_thread,
            by_token=place.by_token,
        )

    def at(self, side: int) -> "Match":
        """A copy that knows only one of its places."""
        if self.away is None:
            return self
        reader = self.opponent_id if side else self.challenger_id
        return replace(self.moved(0, self.places[side]), away=None, reader=reader)

    @property
    def active(self) -> bool:
        return self.status in (Status.WAITING, Status.RUNNING)

    @property
    def against_computer(self) -> bool:
        return self.opponent_id == COMPUTER

    @property
    def people(self) -> tuple[int, ...]:
        """Its players, less the computer and anyone who has been erased."""
        ids = (self.challenger_id, self.opponent_id)
        return tuple(user_id for user_id in ids if user_id is not None and user_id > COMPUTER)

    @property
    def stamp(self) -> int:
        """Tells this match from another that had its number before a backup was restored."""
        # A checksum of a stranger's id would confirm a guess at it.
        players = "" if self.shared else f"{self.challenger_id} {self.opponent_id}"
        return crc32(f"{self.created_at:.3f} {players}".encode())

    def player(self, seat: Seat) -> int:
        user_id = self.challenger_id if seat is self.challenger_seat else self.opponent_id
        assert user_id is not None
        return user_id

    def seat_of(self, user_id: int) -> Seat | None:
        if user_id == self.challenger_id:
            return self.challenger_seat
        return self.challenger_seat.other if user_id == self.opponent_id else None


@dataclass(frozen=True, slots=True)
class Result:
    """A finished match, from one player's side. An unrated one has no mu or sigma."""

    match_id: int
    guild_id: int
    user_id: int
    opponent_id: int
    won: bool
    reason: str
    level: str | None
    geishas: int
    charm: int
    opponent_geishas: int
    opponent_charm: int
    ended_at: float
    mu_before: float | None = None
    sigma_before: float | None = None
    mu: float | None = None
    sigma: float | None = None
    id: int = 0
    counts: Counts = Counts.FULL
    season: int = 1

    @property
    def rated(self) -> bool:
        """Whether it moved this player's rating."""
        return self.mu is not None and not (self.won and self.counts is Counts.LOSS_ONLY)


class Table(NamedTuple):
    """A match with its hidden cards. It goes no further than where views are taken from it."""

    match: Match
    game: Game | None = None
    results: tuple[Result, ...] = ()

    @property
    def owner_id(self) -> int:
        """The server whose shard keeps its clock: where it waits for someone to act.

        So that shard's downtime is given back to the one who could not move meanwhile.
        """
        match, seat = self.match, self.game.mover if self.game else None
        return match.place_of(match.opponent_id if seat is None else match.player(seat)).guild_id


LIFELONG = ("guild_id", "user_id", "unrated", "computer_wins", "computer_losses")
"""What a standing keeps from one season to the next."""


@dataclass(frozen=True, slots=True)
class Standing:
    """A player's totals in one server, kept as matches end so that no command counts history."""

    guild_id: int
    user_id: int
    mu: float | None = None
    sigma: float | None = None
    wins: int = 0
    losses: int = 0
    streak: int = 0
    """Negative for losses."""
    best_streak: int = 0
    by_geishas: int = 0
    by_charm: int = 0
    by_resignation: int = 0
    by_timeout: int = 0
    computer_wins: int = 0
    computer_losses: int = 0
    unrated: int = 0
    """Matches against people that did not move the rating."""
    rated_at: float | None = None
    season: int = 1
    """The rating and the rated totals are this season's alone."""
    earlier: int = 0
    """Rated matches of earlier seasons."""

    def in_season(self, season: int) -> "Standing":
        if season <= self.season:
            return self
        kept = {name: getattr(self, name) for name in LIFELONG}
        return Standing(**kept, season=season, earlier=self.earlier + self.rated)

    @property
    def rated(self) -> int:
        return self.wins + self.losses

    @property
    def played(self) -> int:
        return self.earlier + self.rated + self.unrated + self.computer_wins + self.computer_losses


class Rivalry(NamedTuple):
    opponent_id: int
    played: int = 0
    wins: int = 0


@dataclass(frozen=True, slots=True)
class Posts:
    """Where a match's public messages stand, in one of its places."""

    match_id: int
    board_channel_id: int | None = None
    board_id: int | None = None
    alert_channel_id: int | None = None
    alert_id: int | None = None
    alert_key: str | None = None
    news_channel_id: int | None = None
    news_id: int | None = None
    news_key: str | None = None
    """The last news that the players were owed, "start" or "end", then its languages."""
    signpost_channel_id: int | None = None
    signpost_id: int | None = None
    """The challenge's own message, once the board stands in a thread."""
    strays: str = ""
    """Messages that are still to be deleted, each as "channel/message"."""
    refused_at: float | None = None
    """Since when Discord has forbidden something that these messages need."""
    side: int = 0
    board_key: str | None = None
    """The position on a board that only a token can edit."""
    called_key: str | None = None
    """The move for which a player out of reach was told by DM."""


@dataclass(frozen=True, slots=True)
class Server:
    guild_id: int
    rules: Rules = Rules.VEILED
    pace: Pace = Pace.RELAXED
    channels: tuple[int, ...] = ()
    """Where matches may be played; with none, anywhere."""
    threads: bool = False
    language: str | None = None
    """What an admin chose; with none, the server's own in Discord."""
    locale: str | None = None
    """That one, as last seen."""
    across_servers: bool = True
    role_id: int | None = None
    """Whom open challenges ping."""
    anyone_organises: bool = False
    organiser_role_id: int | None = None
    puzzle_channel_id: int | None = None


@dataclass(frozen=True, slots=True)
class Preferences:
    user_id: int
    text_mode: bool = False
    pings: bool = True
    colour: Colour | None = None
    blocked: tuple[int, ...] = ()
    language: str | None = None
    """What the player chose; with none, that of their Discord."""
    locale: str | None = None
    """That one, as last seen in a match. A ping has no interaction to read it from."""
    pings_by_dm: bool = False
    lesson_step: int = 0
    lesson_at: float | None = None
    """When they reached that step."""


class Search(NamedTuple):
    """Someone who waits for an opponent."""

    user_id: int
    place: Place
    rules: Rules
    pace: Pace
    anywhere: bool
    since: float
    expires_at: float
    shared_rating: int
    server_rating: int


class Shard(NamedTuple):
    id: int = 0
    total: int = 1

    def owns(self, guild_id: int) -> bool:
        return (guild_id >> 22) % self.total == self.id

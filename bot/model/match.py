"""A match, from challenge to result, and the places and shards where it is shown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple
from zlib import crc32

from bot.engine.pieces import Rules, Seat
from bot.words import lazy_text_as

COMPUTER = 0
"""The computer's user id. Lower ids belong to nobody: they are aliases of erased players."""
STRANGERS = -(2**62) - 1
"""Ids from here down encode a stranger's generated name. They are never stored."""

SHARED, DIRECT = -2, -3
"""Special server ids: the ladder shared across servers, and unrated play outside any server."""
LADDERS_OUTSIDE_SERVERS = (SHARED, DIRECT)
NO_SERVER = 0
"""The server id of a place outside any server. Like Discord's DMs, it is on shard 0."""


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


_STATUS_NAMES = {status: lazy_text_as("a match is", status.value) for status in Status}


class Ending(StrEnum):
    """Why a match finished or was cancelled."""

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
    """How a match came to be started."""

    CHALLENGE = "challenge"
    QUEUE = "queue"
    TOURNAMENT = "tournament"
    LESSON = "lesson"


class Pace(StrEnum):
    LIVE = "live"
    RELAXED = "relaxed"
    QUICK = "quick"


class Alert(StrEnum):
    """A reminder to the player to move: a first ping, or a warning of the deadline."""

    PING = "ping"
    WARNING = "warning"


class Place(NamedTuple):
    """A channel that shows a match."""

    guild_id: int
    channel_id: int | None
    wants_thread: bool = False
    by_token: bool = False
    """True where the bot is not a member, and can post only through interaction tokens."""


Places = Sequence[Place]


class RoundFacts(NamedTuple):
    """What a tournament's board says about its round."""

    format: str
    rounds: int
    games_won: tuple[int, ...] = ()
    """In a best of three, the challenger's and the opponent's wins before this match."""


@dataclass(frozen=True, slots=True)
class Match:
    """A challenge and what became of it. Its only secrets are a stranger's id and place."""

    id: int
    guild_id: int
    """The ladder that it counts on: a server's id, SHARED or DIRECT."""
    channel_id: int | None
    """None once the channel is gone, until a player moves the match to another."""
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
    """When the timer must next look at this match; None once the match is over."""
    alert: Alert | None = None
    """The reminder that should be showing in the channel now."""
    pinged: bool = False
    """Whether the player who is to move, or to accept, was pinged. A warning counts as one."""
    winner: Seat | None = None
    ending: Ending | None = None
    version: int = 1
    origin: Origin = Origin.CHALLENGE
    rated: bool = True
    warned: bool = False
    """Whether this move's warning has arrived, or its player does without one."""
    held_at: float | None = None
    """When the clock was paused because the player to move could not be reached."""
    forced: tuple[int, ...] = ()
    """The plies that were played automatically, because only one move was legal."""
    quitter: Seat | None = None
    """The seat that resigned or timed out before both had moved, or that was ruled against."""
    host_id: int | None = None
    """The server that its channel is in, if that differs from `guild_id`."""
    by_token: bool = False
    away: Place | None = None
    """The opponent's own place, if the two do not share one."""
    role_id: int | None = None
    """The role that its open challenge pings."""
    tournament_id: int | None = None
    tournament_round: int | None = None
    reader: int | None = None
    """In a copy made by `at`, the player whose place it shows. Never stored."""
    round_facts: RoundFacts | None = None

    @property
    def shared(self) -> bool:
        return self.guild_id == SHARED

    @property
    def timed(self) -> bool:
        """Return whether it has a clock. It has none where the bot is absent and cannot warn."""
        return not self.by_token

    @property
    def takes_more_time(self) -> bool:
        """Whether extra time may be given. Not in a tournament, where everyone would wait."""
        return self.timed and self.tournament_id is None

    @property
    def place(self) -> Place:
        guild_id = self.guild_id if self.host_id is None else self.host_id
        return Place(guild_id, self.channel_id, self.wants_thread, self.by_token)

    @property
    def places(self) -> tuple[Place, ...]:
        """The places by side: 0 is the challenger's or the only one, and 1 the opponent's."""
        return (self.place, self.away) if self.away else (self.place,)

    @property
    def side(self) -> int:
        return int(self.reader not in (None, self.challenger_id))

    @property
    def audience(self) -> tuple[int, ...]:
        """The user ids of the players whom this copy's place is for."""
        return tuple(user_id for user_id in self.people if self.reader in (None, user_id))

    def side_of(self, user_id: int | None) -> int:
        return int(self.away is not None and user_id == self.opponent_id)

    def place_of(self, user_id: int | None) -> Place:
        return self.places[self.side_of(user_id)]

    def moved(self, side: int, place: Place) -> "Match":
        """Return a copy with one side's place replaced."""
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
        """Return a copy that has only one side's place, with that side's player as `reader`."""
        if self.away is None:
            return self
        reader = self.opponent_id if side else self.challenger_id
        return replace(self.moved(0, self.places[side]), away=None, reader=reader)

    @property
    def active(self) -> bool:
        return self.status in (Status.WAITING, Status.RUNNING)

    @property
    def unplayed(self) -> bool:
        return self.status in (Status.DECLINED, Status.WITHDRAWN, Status.EXPIRED)

    @property
    def against_computer(self) -> bool:
        return self.opponent_id == COMPUTER

    @property
    def people(self) -> tuple[int, ...]:
        """The players' user ids, without the computer and erased players."""
        ids = (self.challenger_id, self.opponent_id)
        return tuple(user_id for user_id in ids if user_id is not None and user_id > COMPUTER)

    @property
    def stamp(self) -> int:
        """A checksum that tells this match from one that had its id before a backup restore."""
        # Leave out strangers' ids: a checksum of one would confirm a guess at it.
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


class Shard(NamedTuple):
    id: int = 0
    total: int = 1

    def owns(self, guild_id: int) -> bool:
        return (guild_id >> 22) % self.total == self.id


class Shards(tuple[Shard, ...]):
    """The shards of one process."""

    def owns(self, guild_id: int) -> bool:
        """Return whether this process keeps a server's clocks."""
        return any(shard.owns(guild_id) for shard in self)

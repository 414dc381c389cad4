"""Finished matches from one player's side, and their totals on a ladder."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class ResultWeight(StrEnum):
    """How a result counts for ratings. Decided once, when the match ends."""

    FULL = "full"
    EARLY = "early"
    """A forfeit before the first scoring that still counts in full: see `MAX_EARLY_WINS`."""
    LOSS_ONLY = "loss-only"
    UNRATED = "unrated"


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
    counts: ResultWeight = ResultWeight.FULL
    season: int = 1

    @property
    def rated(self) -> bool:
        """Whether it moved this player's rating."""
        return self.mu is not None and not (self.won and self.counts is ResultWeight.LOSS_ONLY)


@dataclass(frozen=True, slots=True)
class Standing:
    """A player's totals on one ladder, updated as matches end so that no command counts history."""

    guild_id: int
    user_id: int
    mu: float | None = None
    sigma: float | None = None
    wins: int = 0
    losses: int = 0
    streak: int = 0
    """Wins in a row, or as a negative number losses in a row."""
    best_streak: int = 0
    by_geishas: int = 0
    by_charm: int = 0
    by_resignation: int = 0
    by_timeout: int = 0
    computer_wins: int = 0
    computer_losses: int = 0
    unrated: int = 0
    """The number of matches against people that did not change the rating."""
    rated_at: float | None = None
    season: int = 1
    """The season that the rating and the rated totals belong to."""
    earlier: int = 0
    """The number of rated matches in earlier seasons."""

    KEPT = ("guild_id", "user_id", "unrated", "computer_wins", "computer_losses")
    """The fields that a new season does not reset."""

    def in_season(self, season: int) -> "Standing":
        if season <= self.season:
            return self
        kept = {name: getattr(self, name) for name in self.KEPT}
        return Standing(**kept, season=season, earlier=self.earlier + self.rated)

    @property
    def rated(self) -> int:
        return self.wins + self.losses

    @property
    def played(self) -> int:
        return self.earlier + self.rated + self.unrated + self.computer_wins + self.computer_losses


class Rivalry(NamedTuple):
    """A player's record against one opponent."""

    opponent_id: int
    played: int = 0
    wins: int = 0


class LevelRecord(NamedTuple):
    """A player's record against one level of the computer."""

    played: int
    wins: int
    streak: int
    """Wins in a row, or as a negative number losses in a row."""


class Title(NamedTuple):
    """A player's final place in a tournament or a season."""

    place: int
    tournament: str | None = None
    season: int | None = None

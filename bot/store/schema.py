"""The tables. Times are seconds since 1970; a change here needs a migration."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    false,
    text,
    true,
)
from sqlalchemy.types import TypeEngine

metadata = MetaData()

_Kind = type[TypeEngine[Any]]


def _required(kind: _Kind, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def _optional(kind: _Kind, *names: str) -> list[Column[Any]]:
    return [Column(name, kind) for name in names]


def _defaulting(kind: _Kind, name: str, default: str | ColumnElement[bool]) -> Column[Any]:
    return Column(name, kind, nullable=False, server_default=default)


def _key(kind: _Kind, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, primary_key=True, autoincrement=False) for name in names]


def _serial() -> Column[int]:
    return Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True)


def _match(primary_key: bool) -> Column[int]:
    owner = ForeignKey("matches.id", ondelete="CASCADE")
    return Column("match_id", BigInteger, owner, primary_key=primary_key, nullable=False)


def _tournament() -> Column[int]:
    owner = ForeignKey("tournaments.id", ondelete="CASCADE")
    return Column("tournament_id", BigInteger, owner, primary_key=True)


def _partial(name: str, column: str, condition: str) -> Index:
    return Index(name, column, sqlite_where=text(condition), postgresql_where=text(condition))


matches = Table(
    "matches",
    metadata,
    _serial(),
    *_required(BigInteger, "guild_id", "challenger_id"),
    *_optional(BigInteger, "channel_id", "opponent_id", "rematch_of", "tournament_id"),
    *_optional(BigInteger, "host_id", "owner_id", "away_guild_id", "away_channel_id", "role_id"),
    *_required(Text, "status", "rules", "pace", "decks"),
    *_optional(Text, "level", "alert", "ending", "round_facts"),
    *_required(Integer, "challenger_seat", "ply", "version", "drawn"),
    *_optional(Integer, "winner", "quitter", "away_drawn", "tournament_round"),
    *_required(Boolean, "pinged", "wants_thread"),
    *_required(Double, "created_at", "moved_at"),
    *_optional(Double, "deadline", "wake_at", "held_at"),
    _defaulting(Text, "origin", "challenge"),
    _defaulting(Text, "forced", ""),
    _defaulting(Boolean, "rated", true()),
    _defaulting(Boolean, "warned", false()),
    _defaulting(Boolean, "by_token", false()),
    _defaulting(Boolean, "away_wants_thread", false()),
    Index("matches_by_guild", "guild_id", "status"),
    Index("matches_by_challenger", "challenger_id", "status", "guild_id"),
    Index("matches_by_opponent", "opponent_id", "status", "guild_id"),
    _partial("matches_by_wake", "wake_at", "wake_at IS NOT NULL"),
    _partial("matches_undrawn", "id", "drawn < version"),
    _partial("matches_by_rematch", "rematch_of", "rematch_of IS NOT NULL"),
    _partial("matches_undrawn_away", "id", "away_drawn < version"),
    _partial("matches_by_host", "host_id", "host_id IS NOT NULL"),
    _partial("matches_by_away", "away_guild_id", "away_guild_id IS NOT NULL"),
    _partial("matches_by_tournament", "tournament_id", "tournament_id IS NOT NULL"),
    # Posted buttons carry match ids, so an id is never reused.
    sqlite_autoincrement=True,
)

moves = Table(
    "moves",
    metadata,
    _match(primary_key=True),
    *_key(Integer, "ply"),
    *_required(Text, "move"),
    *_required(Double, "played_at"),
    sqlite_with_rowid=False,
)

posts = Table(
    "posts",
    metadata,
    _match(primary_key=True),
    *_optional(BigInteger, "board_channel_id", "board_id", "alert_channel_id", "alert_id"),
    Column("side", Integer, primary_key=True, autoincrement=False, server_default="0"),
    *_optional(Text, "alert_key", "news_key", "board_key", "called_key"),
    *_optional(BigInteger, "news_channel_id", "news_id", "signpost_channel_id", "signpost_id"),
    _defaulting(Text, "strays", ""),
    *_optional(Double, "refused_at"),
    _partial("posts_refused", "refused_at", "refused_at IS NOT NULL"),
)

results = Table(
    "results",
    metadata,
    _serial(),
    _match(primary_key=False),
    *_required(BigInteger, "guild_id", "user_id", "opponent_id"),
    *_required(Boolean, "won"),
    *_required(Text, "reason"),
    *_optional(Text, "level"),
    *_required(Integer, "geishas", "charm", "opponent_geishas", "opponent_charm"),
    *_required(Double, "ended_at"),
    *_optional(Double, "mu_before", "sigma_before", "mu", "sigma"),
    _defaulting(Text, "counts", "full"),
    _defaulting(Integer, "season", "1"),
    Index("results_by_guild", "guild_id", "id"),
    Index("results_once", "match_id", "user_id", unique=True),
    Index("results_by_player", "guild_id", "user_id", "id"),
    Index("results_by_pair", "guild_id", "user_id", "opponent_id", "id"),
)

standings = Table(
    "standings",
    metadata,
    *_key(BigInteger, "guild_id", "user_id"),
    *_optional(Double, "mu", "sigma"),
    *_required(Integer, "wins", "losses", "streak", "best_streak"),
    *_required(Integer, "by_geishas", "by_charm", "by_resignation", "by_timeout"),
    *_required(Integer, "computer_wins", "computer_losses"),
    _defaulting(Integer, "unrated", "0"),
    *_optional(Double, "rated_at"),
    _defaulting(Integer, "season", "1"),
    _defaulting(Integer, "earlier", "0"),
    Index("standings_by_rating", "guild_id", "mu", "user_id"),
    Index("standings_by_player", "user_id"),
)

rivalries = Table(
    "rivalries",
    metadata,
    *_key(BigInteger, "guild_id", "user_id", "opponent_id"),
    *_required(Integer, "played", "wins"),
    Index("rivalries_by_size", "guild_id", "user_id", "played"),
)

servers = Table(
    "servers",
    metadata,
    *_key(BigInteger, "guild_id"),
    *_required(Text, "rules", "pace", "channels"),
    *_required(Boolean, "threads"),
    *_optional(Double, "removed_at", "role_pinged_at"),
    *_optional(BigInteger, "role_id", "organiser_role_id", "puzzle_channel_id"),
    _defaulting(Integer, "puzzle_day", "0"),
    _defaulting(Boolean, "anyone_organises", false()),
    _defaulting(Boolean, "across_servers", true()),
    *_optional(Text, "language", "locale"),
    _partial("servers_removed", "removed_at", "removed_at IS NOT NULL"),
    _partial("servers_by_puzzle", "puzzle_day", "puzzle_channel_id IS NOT NULL"),
)

preferences = Table(
    "preferences",
    metadata,
    *_key(BigInteger, "user_id"),
    *_required(Boolean, "text_mode", "pings"),
    *_optional(Text, "colour", "language", "locale", "rules", "pace", "zone"),
    _defaulting(Boolean, "pings_by_dm", false()),
    _defaulting(Integer, "lesson_step", "0"),
    *_optional(Double, "lesson_at"),
    _defaulting(Boolean, "listed_as_solver", true()),
)

# What signs a player's links to the web table. The id 0 has the one for spectators' links.
table_secrets = Table(
    "table_secrets", metadata, *_key(BigInteger, "user_id"), *_required(Text, "secret")
)

launches = Table(
    "launches",
    metadata,
    *_key(Text, "instance"),
    *_key(BigInteger, "user_id"),
    *_required(BigInteger, "match_id"),
    *_required(Boolean, "beside_board"),
    *_required(Double, "launched_at"),
)

# Attempts at puzzles. One at a position from the player's own match is deleted with that match.
attempts = Table(
    "attempts",
    metadata,
    *_key(BigInteger, "user_id"),
    *_key(Text, "puzzle"),
    *_required(Text, "misses"),
    *_required(Boolean, "solved"),
    *_required(Double, "tried_at"),
    Column("match_id", BigInteger, ForeignKey("matches.id", ondelete="CASCADE")),
    _partial("attempts_by_match", "match_id", "match_id IS NOT NULL"),
)

# What each of a player's choices in a match gave away, as JSON.
choices = Table(
    "choices",
    metadata,
    _match(primary_key=True),
    *_key(BigInteger, "user_id"),
    *_required(Text, "made"),
    Index("choices_by_player", "user_id"),
)

level_records = Table(
    "level_records",
    metadata,
    *_key(BigInteger, "guild_id", "user_id"),
    *_key(Text, "level"),
    *_required(Integer, "played", "wins", "streak"),
)

clubs = Table(
    "clubs",
    metadata,
    *_key(BigInteger, "guild_id"),
    *_required(BigInteger, "channel_id"),
    *_optional(BigInteger, "message_id"),
    *_required(Text, "shown"),
)

# Each server's table of the daily puzzle: a member's latest solved day, and their streak then.
solvers = Table(
    "solvers",
    metadata,
    *_key(BigInteger, "guild_id", "user_id"),
    *_required(Integer, "day", "tries", "streak"),
    Index("solvers_by_player", "user_id"),
)

# Players with a match outside server ladders: their nickname, and last activity for retention.
shared_players = Table(
    "roamers",
    metadata,
    *_key(BigInteger, "user_id"),
    *_required(BigInteger, "nickname"),
    *_required(Double, "active_at"),
    Index("roamers_by_nickname", "nickname", unique=True),
    Index("roamers_by_activity", "active_at"),
)

searches = Table(
    "searches",
    metadata,
    *_key(BigInteger, "user_id"),
    *_required(BigInteger, "guild_id", "channel_id"),
    *_required(Text, "rules", "pace"),
    *_required(Boolean, "wants_thread", "anywhere"),
    *_required(Integer, "shared_rating", "server_rating"),
    *_required(Double, "since", "expires_at", "wake_at"),
    Index("searches_by_guild", "guild_id"),
    Index("searches_by_terms", "anywhere", "rules", "pace"),
    Index("searches_by_wake", "wake_at"),
)

blocks = Table(
    "blocks",
    metadata,
    *_key(BigInteger, "user_id", "blocked_id"),
    Index("blocks_by_blocked", "blocked_id"),
)

# Voided matches whose later ratings are still being recalculated, with the progress so far.
reratings = Table(
    "reratings",
    metadata,
    _match(primary_key=True),
    *_required(BigInteger, "guild_id", "after_result"),
)

# The final ladder of each season that has ended.
season_places = Table(
    "season_places",
    metadata,
    *_key(BigInteger, "guild_id"),
    *_key(Integer, "season", "place"),
    *_required(BigInteger, "user_id"),
    *_required(Double, "mu"),
    *_required(Integer, "wins", "losses"),
    Index("season_places_by_player", "user_id"),
)

tournaments = Table(
    "tournaments",
    metadata,
    _serial(),
    *_required(BigInteger, "guild_id", "organiser_id"),
    *_optional(BigInteger, "channel_id", "message_id", "podium_id", "listing_id", "series_id"),
    *_required(Text, "name", "format", "rules", "pace", "stage", "rooms"),
    *_optional(Text, "cancelled_for"),
    *_required(Integer, "best_of", "round", "version", "drawn"),
    *_optional(Integer, "rounds", "minutes"),
    *_required(Double, "changed_at"),
    *_optional(Double, "starts_at", "wake_at", "ends_at", "listed_for"),
    _defaulting(Boolean, "name_blocked", false()),
    _defaulting(Boolean, "reminded", false()),
    _partial("tournaments_by_series", "series_id", "series_id IS NOT NULL"),
    Index("tournaments_by_guild", "guild_id"),
    Index("tournaments_by_organiser", "organiser_id"),
    _partial("tournaments_by_wake", "wake_at", "wake_at IS NOT NULL"),
    _partial("tournaments_undrawn", "id", "drawn < version"),
    sqlite_autoincrement=True,
)

series = Table(
    "series",
    metadata,
    *_key(BigInteger, "id"),
    *_required(BigInteger, "guild_id", "latest"),
    *_required(Text, "repeat", "zone", "rules", "pace", "status"),
    *_required(Double, "anchor", "last_at", "next_at", "retry_at"),
    *_required(Integer, "empty"),
    *_optional(Integer, "rounds"),
    *_optional(Double, "wake_at"),
    Index("series_by_guild", "guild_id"),
    _partial("series_by_wake", "wake_at", "wake_at IS NOT NULL"),
)

entrants = Table(
    "entrants",
    metadata,
    _tournament(),
    *_key(Integer, "seed"),
    *_required(BigInteger, "user_id"),
    *_required(Text, "presence"),
    *_required(Integer, "seen_in", "absences"),
    *_optional(Integer, "place"),
    *_optional(BigInteger, "opened"),
    _defaulting(Integer, "removed_in", "0"),
    _defaulting(Boolean, "checked_in", false()),
    *_optional(Double, "free_since"),
    Index("entrants_by_player", "user_id"),
)

OPEN_PAIRING = "(how IS NULL OR playing)"
pairings = Table(
    "pairings",
    metadata,
    _tournament(),
    *_key(Integer, "round", "board"),
    *_required(Integer, "first", "second", "winner", "first_wins", "second_wins"),
    *_required(Boolean, "playing"),
    *_optional(Text, "how", "overruled"),
    _defaulting(Integer, "overruled_winner", "0"),
    *_optional(BigInteger, "match_id"),
    _partial("pairings_open", "tournament_id", OPEN_PAIRING),
)

# Tournament announcements that are still to be posted. A row is deleted once it is.
tournament_news = Table(
    "tournament_news",
    metadata,
    _tournament(),
    *_key(Integer, "version", "position"),
    *_required(Text, "kind"),
    *_required(Integer, "round"),
    *_optional(BigInteger, "player", "opponent"),
)

# What each ruling has overwritten, as JSON that names players by seed. Its Undo deletes the row.
undo_records = Table(
    "undo_records",
    metadata,
    _tournament(),
    *_key(Integer, "version"),
    *_required(Text, "subject", "record"),
)

# Restrictions that outlast a player's erasure. A row is deleted when it expires.
penalties = Table(
    "penalties",
    metadata,
    *_key(BigInteger, "user_id", "guild_id"),
    *_key(Text, "kind"),
    *_key(BigInteger, "about"),
    *_optional(Double, "until"),
)

heartbeats = Table(
    "heartbeats",
    metadata,
    *_key(Integer, "shard_count", "shard_id"),
    *_required(Double, "alive_at"),
)

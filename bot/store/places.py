"""The ids of the public messages that show a match."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from sqlalchemy import ColumnElement, bindparam, func, select, text

from bot.model.match import NO_SERVER, Shard
from bot.store.database import Connection, Where, on_shard, upsert
from bot.store.schema import matches, posts

OWNER = func.coalesce(matches.c.owner_id, matches.c.guild_id)
SERVERS = func.coalesce(matches.c.host_id, matches.c.guild_id), matches.c.away_guild_id
"""The server of each side's place, indexed by side."""
PLAYERS = matches.c.challenger_id, matches.c.opponent_id
HOSTS = matches.c.host_id, matches.c.away_guild_id
"""Like `SERVERS`, but only for the matches that count on no server's ladder."""
_CHANNELS = matches.c.channel_id, matches.c.away_channel_id
_DRAWN = "drawn", "away_drawn"


@dataclass(frozen=True, slots=True)
class PostedMessages:
    """The ids of a match's public messages in one of its places."""

    match_id: int
    board_channel_id: int | None = None
    board_id: int | None = None
    alert_channel_id: int | None = None
    alert_id: int | None = None
    alert_key: str | None = None
    news_channel_id: int | None = None
    news_id: int | None = None
    news_key: str | None = None
    """The last announcement due to the players, "start" or "end", then its language codes."""
    signpost_channel_id: int | None = None
    signpost_id: int | None = None
    """The original challenge message, once the board is in a thread."""
    strays: str = ""
    """Messages that are still to be deleted, each as "channel/message"."""
    refused_at: float | None = None
    """When Discord began to refuse a permission that these messages need."""
    side: int = 0
    board_key: str | None = None
    """The position shown on a board that only an interaction token can edit."""
    called_key: str | None = None
    """The ply for which an unreachable player was last notified by DM."""


async def undrawn_versions(
    connection: Connection, shard: Shard, side: int, *conditions: Where
) -> dict[int, int]:
    """Return the current version of each match whose messages on one side may be out of date."""
    query = select(matches.c.id, matches.c.version).where(
        text(f"{_DRAWN[side]} < version"), on_shard(SERVERS[side], shard), *conditions
    )
    return {row.id: row.version for row in await connection.execute(query)}


async def mark_drawn(connection: Connection, versions: Mapping[int, int], side: int = 0) -> None:
    update = matches.update().where(matches.c.id == bindparam("match"))
    rows = [
        {"match": number, _DRAWN[side]: version} for number, version in sorted(versions.items())
    ]
    await connection.execute(update, rows)


async def load_posts(connection: Connection, match_id: int, side: int = 0) -> PostedMessages:
    query = posts.select().where(posts.c.match_id == match_id, posts.c.side == side)
    row = (await connection.execute(query)).first()
    return PostedMessages(**row._asdict()) if row else PostedMessages(match_id, side=side)


async def save_posts(connection: Connection, saved: PostedMessages) -> None:
    """Save a place's message ids, unless the place was erased while they were being posted."""
    erased = HOSTS[saved.side] == NO_SERVER, _CHANNELS[saved.side].is_(None)
    if not await connection.scalar(
        select(matches.c.id).where(matches.c.id == saved.match_id, *erased)
    ):
        await upsert(connection, posts, asdict(saved))


async def erase(connection: Connection, side: int, *conditions: Where) -> None:
    """Erase where one side of the chosen matches was shown. The matches themselves are kept."""
    chosen = select(matches.c.id).where(*conditions)
    await connection.execute(
        posts.delete().where(posts.c.side == side, posts.c.match_id.in_(chosen))
    )
    nowhere = {HOSTS[side].name: NO_SERVER, _CHANNELS[side].name: None, "owner_id": NO_SERVER}
    await connection.execute(
        matches.update().where(*conditions).values(nowhere | version_without_redraw())
    )


def version_without_redraw(step: ColumnElement[int] | int = 1) -> dict[str, ColumnElement[int]]:
    """Return the column updates that raise a match's version without causing a redraw.

    The new version stops a cached copy from overwriting the row. A `step` of 0 does cause one.
    """
    return {"version": matches.c.version + 1} | {name: matches.c[name] + step for name in _DRAWN}

"""The queue of players who are searching for an opponent. A player has at most one search."""

from sqlalchemy import RowMapping, exists, func, select

from bot.engine.pieces import Rules
from bot.finding.pairing import Search
from bot.model.match import NO_SERVER, Pace, Place, Shard
from bot.store.database import Connection, Where, first_row, on_shard, read_row, upsert
from bot.store.schema import blocks, searches

_CONSIDERED = 200


async def save(connection: Connection, search: Search, wake_at: float) -> None:
    values = search._asdict() | search.place._asdict() | {"wake_at": wake_at}
    await upsert(connection, searches, {name: values[name] for name in searches.c.keys()})  # noqa: SIM118


async def of(connection: Connection, user_id: int) -> Search | None:
    row = await first_row(connection, searches.select().filter_by(user_id=user_id))
    return _search(row) if row else None


async def take(connection: Connection, search: Search) -> bool:
    """Delete exactly this search. Return False if it was paired, changed or cancelled since."""
    return bool((await connection.execute(searches.delete().where(*_same(search)))).rowcount)


async def set_wake(connection: Connection, search: Search, wake_at: float) -> None:
    await connection.execute(searches.update().where(*_same(search)).values(wake_at=wake_at))


async def remove(
    connection: Connection,
    *,
    user_id: int | None = None,
    guild_id: int | None = None,
    channel_id: int | None = None,
) -> list[int]:
    """Delete every search that has all the given values. Return the server of each."""
    given = {"user_id": user_id, "guild_id": guild_id, "channel_id": channel_id}
    chosen = [searches.c[name] == value for name, value in given.items() if value is not None]
    deleting = searches.delete().where(*chosen).returning(searches.c.guild_id)
    return list(await connection.scalars(deleting))


async def keep_inside_server(connection: Connection, guild_id: int) -> None:
    update = searches.update().where(searches.c.guild_id == guild_id)
    await connection.execute(update.values(anywhere=False))


async def candidates(connection: Connection, search: Search, now: float) -> list[Search]:
    """Return unblocked searches in reach with the same rules and pace, longest waiting first."""
    theirs, mine = searches.c.user_id, search.user_id
    unblocked = (
        ~exists().where(blocks.c.user_id == mine, blocks.c.blocked_id == theirs),
        ~exists().where(blocks.c.user_id == theirs, blocks.c.blocked_id == mine),
    )
    query = searches.select().where(*_in_reach(search, now), _same_terms(search), *unblocked)
    rows = await connection.execute(query.order_by(searches.c.since).limit(_CONSIDERED))
    return [_search(row) for row in rows.mappings()]


async def others(
    connection: Connection, search: Search, now: float
) -> dict[tuple[Rules, Pace], int]:
    """Count the other searches in reach, by rules and pace.

    Blocked players are included, or the count would reveal a block.
    """
    terms = searches.c.rules, searches.c.pace
    query = select(*terms, func.count()).where(*_in_reach(search, now)).group_by(*terms)
    return {(Rules(rules), Pace(pace)): n for rules, pace, n in await connection.execute(query)}


async def next_to_wake(connection: Connection, shard: Shard) -> tuple[Search, float] | None:
    query = searches.select().where(on_shard(searches.c.guild_id, shard))
    row = await first_row(connection, query.order_by(searches.c.wake_at).limit(1))
    return (_search(row), row["wake_at"]) if row else None


def _in_reach(search: Search, now: float) -> tuple[Where, ...]:
    """Return the conditions for a live search in the same server, or if both agree anywhere."""
    at_home = (searches.c.guild_id == search.place.guild_id) & (searches.c.guild_id != NO_SERVER)
    near = at_home | searches.c.anywhere if search.anywhere else at_home
    return near, searches.c.user_id != search.user_id, searches.c.expires_at > now


def _same_terms(search: Search) -> Where:
    return (searches.c.rules == search.rules.value) & (searches.c.pace == search.pace.value)


def _same(search: Search) -> tuple[Where, ...]:
    return (
        searches.c.user_id == search.user_id,
        searches.c.channel_id == search.place.channel_id,
        searches.c.anywhere == search.anywhere,
        searches.c.expires_at == search.expires_at,
        _same_terms(search),
    )


def _search(row: RowMapping) -> Search:
    return read_row(Search, row, place=read_row(Place, row))

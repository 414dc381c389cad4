"""Erases a player's data, or a whole server's, from the database."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import select, union

from bot.model.match import COMPUTER, LADDERS_OUTSIDE_SERVERS, SHARED, Shard
from bot.store import places
from bot.store.database import Connection, Database, on_shard
from bot.store.schema import (
    attempts,
    blocks,
    choices,
    entrants,
    launches,
    level_records,
    matches,
    metadata,
    preferences,
    results,
    rivalries,
    season_places,
    servers,
    solvers,
    standings,
    table_secrets,
    tournaments,
)
from bot.tournaments import store as tournament_store


async def servers_of(connection: Connection, user_id: int) -> list[int]:
    query = union(*(select(matches.c.guild_id).where(role == user_id) for role in places.PLAYERS))
    return sorted(
        {*await connection.scalars(query), *await tournament_store.servers_of(connection, user_id)}
    )


class Traces(NamedTuple):
    """Whom a database knows. What a later copy lacks of this has been erased."""

    games: dict[tuple[int, str, int], set[int]]
    """The people of each match and tournament, by its ladder, its kind and its number."""
    people: set[int]
    servers: set[int]


async def traces(connection: Connection) -> Traces:
    games = defaultdict(set)
    events = select(tournaments.c.guild_id, tournaments.c.id).outerjoin(entrants)
    for kind, query in [
        *(("match", select(matches.c.guild_id, matches.c.id, role)) for role in places.PLAYERS),
        ("tournament", events.add_columns(tournaments.c.organiser_id)),
        ("tournament", events.add_columns(entrants.c.user_id)),
    ]:
        for guild_id, number, user_id in await connection.execute(query):
            games[guild_id, kind, number].add(user_id or COMPUTER)
    people = union(select(preferences.c.user_id), select(attempts.c.user_id))
    known = [set(await connection.scalars(query)) for query in (people, select(servers.c.guild_id))]
    return Traces(games, *known)


async def erase_player(connection: Connection, guild_id: int, user_id: int, alias: int) -> None:
    """Replace a player with an alias on one ladder, so that opponents' records still add up."""
    for side, role in enumerate(places.PLAYERS):
        mine = (role == user_id, matches.c.guild_id == guild_id)
        if guild_id in LADDERS_OUTSIDE_SERVERS:  # A DM's channel id identifies its members.
            await places.erase(connection, side if guild_id == SHARED else 0, *mine)
        else:
            shown_here = places.HOSTS[side] == guild_id, matches.c.guild_id == SHARED
            await places.erase(connection, side, role == user_id, *shown_here)
        for table in (attempts, choices):
            played = table.c.match_id.in_(select(matches.c.id).where(*mine))
            await connection.execute(table.delete().where(table.c.user_id == user_id, played))
        changes = {role.name: alias, **places.version_without_redraw()}
        await connection.execute(matches.update().where(*mine).values(changes))
    await tournament_store.erase_player(connection, guild_id, user_id, alias)
    met = select(rivalries.c.opponent_id).filter_by(guild_id=guild_id, user_id=user_id)
    opponents = list(await connection.scalars(met))
    for table in (results, rivalries):
        here = table.update().where(table.c.guild_id == guild_id)
        theirs = (table.c.user_id.in_(opponents), table.c.opponent_id == user_id)
        await connection.execute(here.where(*theirs).values(opponent_id=alias))
    for table in (results, rivalries, season_places):
        own = table.update().filter_by(guild_id=guild_id, user_id=user_id)
        await connection.execute(own.values(user_id=alias))
    for table in (standings, level_records):
        await connection.execute(table.delete().filter_by(guild_id=guild_id, user_id=user_id))


async def erase_preferences(connection: Connection, user_id: int) -> None:
    for table in (preferences, blocks, attempts, solvers, table_secrets, launches):
        await connection.execute(table.delete().where(table.c.user_id == user_id))


async def known_servers(connection: Connection, shard: Shard) -> dict[int, float | None]:
    """Return each server that has data, with when the bot was removed from it, if it was."""
    query = select(servers.c.guild_id, servers.c.removed_at)
    rows = await connection.execute(query.where(on_shard(servers.c.guild_id, shard)))
    return {row.guild_id: row.removed_at for row in rows}


async def is_removed(connection: Connection, guild_id: int) -> bool:
    query = select(servers.c.removed_at).where(servers.c.guild_id == guild_id)
    return await connection.scalar(query) is not None


async def mark_removed(
    connection: Connection, guild_ids: Collection[int], removed_at: float | None
) -> None:
    for guild_id in guild_ids:
        update = servers.update().where(servers.c.guild_id == guild_id)
        await connection.execute(update.values(removed_at=removed_at))


async def longest_removed(connection: Connection, shard: Shard) -> tuple[int, float] | None:
    query = select(servers.c.guild_id, servers.c.removed_at).where(
        servers.c.removed_at.is_not(None), on_shard(servers.c.guild_id, shard)
    )
    row = (await connection.execute(query.order_by(servers.c.removed_at).limit(1))).first()
    return (row.guild_id, row.removed_at) if row else None


async def erase_server(database: Database, guild_id: int) -> None:
    """Delete a server's data, in small transactions so that other servers' moves are not held up.

    A match shared with another server is kept, and loses only its place in this one.
    """
    batch = select(matches.c.id).where(matches.c.guild_id == guild_id).limit(500)
    while True:
        async with database.write(guild_id) as connection:
            if (await connection.execute(matches.delete().where(matches.c.id.in_(batch)))).rowcount:
                continue
            for side, host in enumerate(places.HOSTS):
                await places.erase(connection, side, host == guild_id)
            for table in reversed(metadata.sorted_tables):
                if "guild_id" in table.c:
                    await connection.execute(table.delete().filter_by(guild_id=guild_id))
            break
    await database.scrub()

"""Reads, caches and changes settings and preferences, and gives strangers generated names.

A stranger is any other player on that ladder, which pairs people across servers.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from cachetools import LRUCache, TTLCache

from bot.ai.levels import Level
from bot.engine.pieces import Colour, Seat
from bot.finding import store as finding_store
from bot.ladder import store as ladder_store
from bot.model.limits import BEGINNERS_MATCHES, RUN_FOR_ANOTHER_LEVEL
from bot.model.match import COMPUTER, NO_SERVER, SHARED, STRANGERS, Match, Shard
from bot.model.match_state import MatchState
from bot.model.preferences import Preferences, ServerSettings
from bot.model.results import Result
from bot.players import erasure, store
from bot.runtime.tasks import Clock
from bot.store import places
from bot.store.database import Database
from bot.words import Language, language_of

# Plants, birds and weather. Stored nicknames index into this list, so it must never change.
_WORDS = (  # noqa: SIM905
    "Ajisai Akane Asagao Ayame Botan Chidori Fuji Hagi Hasu Hibari Hinoki Hotaru Ichou Kaede "
    "Kamome Kasumi Kikyou Kiku Kiri Kohaku Matsu Mejiro Momiji Nadeshiko Nagisa Sakura Sazanka "
    "Shigure Sumire Susuki Suzume Tsubaki Tsubame Tsuru Uguisu Ume Wakaba Yanagi Yuri Yuzu"
).split()
_NAMELESS = -1
"""The mask of a player with no nickname, who was just erased. It shows as a former player."""

Masks = Mapping[int, int]
"""Maps each stranger's user id to the id that encodes their generated name."""


def name_of(user_id: int) -> str | None:
    """Return the generated name that a mask encodes, or None for other ids. Never translated."""
    if user_id > STRANGERS:
        return None
    number, words = STRANGERS - user_id, list[str]()
    while number or len(words) < 2:  # No digits, which would run into the counts beside a name.
        number, place = divmod(number, len(_WORDS))
        words.append(_WORDS[place])
    return "-".join(words)


async def masks(database: Database, user_ids: Collection[int]) -> dict[int, int]:
    people = {user_id for user_id in user_ids if user_id > COMPUTER}
    if not people:
        return {}
    found = await database.fetch(store.nicknames, people)
    return {user: STRANGERS - found[user] if user in found else _NAMELESS for user in people}


def masked_result(result: Result, hidden: Masks) -> Result:
    if result.guild_id != SHARED:
        return result
    user_id, opponent_id = (hidden.get(id_, id_) for id_ in (result.user_id, result.opponent_id))
    return replace(result, user_id=user_id, opponent_id=opponent_id)


def masked(table: MatchState, hidden: Masks) -> MatchState:
    match = table.match
    assert match.opponent_id is not None
    first, second = (hidden.get(id_, id_) for id_ in (match.challenger_id, match.opponent_id))
    results = tuple(masked_result(result, hidden) for result in table.results)
    return MatchState(replace(match, challenger_id=first, opponent_id=second), table.game, results)


class PlayerDirectory:
    def __init__(self, database: Database, clock: Clock, alone: bool = False) -> None:
        """Pass `alone` if no other process serves players: preferences are then cached longer."""
        self._database, self._clock = database, clock
        # Another process may change a player's preferences. The change shows here within a minute.
        self._players: TTLCache[int, Preferences] = TTLCache(
            10_000, 600 if alone else 60, clock.now
        )
        self._servers: TTLCache[int, ServerSettings] = TTLCache(5000, 600, clock.now)
        self._masks: TTLCache[int, int] = TTLCache(10_000, 600, clock.now)
        self._beginners: LRUCache[tuple[int, int], bool] = LRUCache(10_000)

    async def seen(self, table: MatchState, side: int) -> MatchState:
        """Return a match as one side sees it: with no other place, and strangers' ids masked."""
        if table.match.away is None:
            return table
        match = table.match.at(side)
        table = table._replace(match=match)
        if not match.shared:
            return table
        unknown = set(match.people) - {match.reader}
        return masked(table, {user: await self.mask(user) for user in unknown})

    async def mask(self, user_id: int) -> int:
        found = self._masks.get(user_id)
        if found is None:
            found = (await masks(self._database, [user_id]))[user_id]
            if name_of(found):
                self._masks[user_id] = found
        return found

    async def server(self, guild_id: int) -> ServerSettings:
        return self._servers.get(guild_id) or self._servers.setdefault(
            guild_id, await self._database.fetch(store.server, guild_id)
        )

    async def can_hold_rematch(self, match: Match) -> bool:
        """Return whether a match's place could host a rematch.

        This bypasses the cache, because the place may belong to another process.
        """
        place = match.place
        async with self._database.read() as connection:
            server = await store.server(connection, place.guild_id)
            removed = await erasure.is_removed(connection, place.guild_id)
            posts = await places.load_posts(connection, match.id, match.side)
        channels = {place.channel_id, posts.signpost_channel_id}
        listed = not server.channels or not channels.isdisjoint(server.channels)
        open_ = server.across_servers or not match.shared
        return bool(place.channel_id and listed and open_ and not removed)

    async def change_server(self, guild_id: int, **changes: Any) -> ServerSettings:
        async with self._database.write(guild_id) as connection:
            changed = replace(await store.server(connection, guild_id), **changes)
            await store.save_server(connection, changed)
            if not changed.across_servers:
                await finding_store.keep_inside_server(connection, guild_id)
        self._servers[guild_id] = changed
        return changed

    async def player(self, user_id: int) -> Preferences:
        if user_id <= COMPUTER:
            return Preferences(user_id)
        try:
            return self._players[user_id]
        except KeyError:
            found = await self._database.fetch(store.player, user_id)
            return self._players.setdefault(user_id, found)

    async def change_player(self, user_id: int, **changes: Any) -> Preferences:
        changed = await self._database.commit_under(user_id, store.change_player, user_id, changes)
        self._players[user_id] = changed
        return changed

    async def note_locales(
        self, user_id: int, locale: str, guild_id: int, guild_locale: str | None
    ) -> None:
        """Save the Discord locales, for boards and pings that are drawn without an interaction."""
        if guild_id != NO_SERVER and (await self.server(guild_id)).locale != guild_locale:
            await self.change_server(guild_id, locale=guild_locale)
        if (await self.player(user_id)).locale != locale:
            await self.change_player(user_id, locale=locale)

    async def language_of_server(self, guild_id: int) -> Language:
        server = await self.server(guild_id)
        return language_of(server.language, server.locale)

    async def language_of_place(self, match: Match) -> Language:
        """Return the server's language, or the player's if the place is theirs or in no server."""
        guild_id = match.place.guild_id
        if match.reader is None and guild_id != NO_SERVER:
            return await self.language_of_server(guild_id)
        return await self.language_of_player(match.reader or match.challenger_id, guild_id)

    async def language_of_player(self, user_id: int, guild_id: int) -> Language:
        """Return a player's language, or the server's if theirs is unknown."""
        player, server = await self.player(user_id), await self.server(guild_id)
        return language_of(player.language, player.locale, server.language, server.locale)

    async def forget_player(self, user_id: int) -> None:
        """Delete a player's preferences, which all servers share."""
        await self._database.commit_under(user_id, erasure.erase_preferences, user_id)
        self._players.pop(user_id, None)
        self._masks.pop(user_id, None)

    async def has_newcomer(self, match: Match) -> bool:
        """Return whether a player here has neither begun the lesson nor finished a match."""
        untaught = [user for user in match.audience if not (await self.player(user)).lesson_step]
        async with self._database.read() as connection:
            return not all([await ladder_store.standings_of(connection, user) for user in untaught])

    async def is_beginner(self, user_id: int, match_id: int) -> bool:
        """Return whether a match is one of a player's first few. It is looked up once a match."""
        if (found := self._beginners.get((user_id, match_id))) is None:
            standings = await self._database.fetch(ladder_store.standings_of, user_id)
            finished = sum(standing.played for standing in standings)
            found = self._beginners[user_id, match_id] = finished < BEGINNERS_MATCHES
        return found

    async def next_level(self, match: Match) -> str | None:
        """Return the level to offer after a run of wins or losses against this match's."""
        who = match.guild_id, match.challenger_id
        found = await self._database.fetch(ladder_store.records_by_level, *who)
        record, levels = found.get(match.level or ""), list(Level)
        if record is None or abs(record.streak) < RUN_FOR_ANOTHER_LEVEL:
            return None
        index = levels.index(Level(match.level or "")) + (1 if record.streak > 0 else -1)
        return levels[index] if 0 <= index < len(levels) else None

    async def without_pings(self, match: Match) -> frozenset[int]:
        return frozenset([user for user in match.people if not (await self.player(user)).pings])

    async def colours(self, match: Match) -> tuple[Colour, Colour]:
        """Return each seat's colour. A choice beats a default, and the first seat wins a clash."""
        first, second = [(await self.player(match.player(seat))).colour for seat in Seat]
        first = first or (Colour.BLUE if second is Colour.RED else Colour.RED)
        if second is None or second is first:
            second = Colour.RED if first is Colour.BLUE else Colour.BLUE
        return first, second

    async def set_present(self, guild_id: int, present: bool) -> None:
        """Record that the bot joined or left a server. Leaving starts the countdown to erasure."""
        removed_at = None if present else self._clock.now()
        await self._database.commit(erasure.mark_removed, [guild_id], removed_at)

    async def sync_servers(self, shard: Shard, present: Collection[int]) -> None:
        """Record which servers removed the bot, or added it back, while it was down."""
        async with self._database.write() as connection:
            known = await erasure.known_servers(connection, shard)
            gone = [guild for guild, at in known.items() if at is None and guild not in present]
            back = [guild for guild, at in known.items() if at is not None and guild in present]
            await erasure.mark_removed(connection, gone, self._clock.now())
            await erasure.mark_removed(connection, back, None)

"""Servers' settings and players' preferences."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from cachetools import TTLCache

from bot.engine.pieces import Colour, Seat
from bot.matches.clock import Clock
from bot.store import choices, erasure
from bot.store.database import Database
from bot.store.rows import Match, Preferences, Server, Shard
from bot.words import Language, language_of


class Directory:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database, self._clock = database, clock
        # Preferences cross servers, and so processes: a change made in another shows in a minute.
        self._players: TTLCache[int, Preferences] = TTLCache(5000, 60, clock.now)
        self._servers: TTLCache[int, Server] = TTLCache(5000, 600, clock.now)

    async def server(self, guild_id: int) -> Server:
        found = self._servers.get(guild_id)
        if found is None:
            async with self._database.read() as connection:
                found = self._servers.setdefault(
                    guild_id, await choices.server(connection, guild_id)
                )
        return found

    async def change_server(self, guild_id: int, **changes: Any) -> Server:
        async with self._database.write(guild_id) as connection:
            changed = replace(await choices.server(connection, guild_id), **changes)
            await choices.save_server(connection, changed)
        self._servers[guild_id] = changed
        return changed

    async def player(self, user_id: int) -> Preferences:
        found = self._players.get(user_id)
        if found is None:
            async with self._database.read() as connection:
                found = self._players.setdefault(user_id, await choices.player(connection, user_id))
        return found

    async def change_player(self, user_id: int, **changes: Any) -> Preferences:
        async with self._database.write(user_id) as connection:
            changed = replace(await choices.player(connection, user_id), **changes)
            await choices.save_player(connection, changed)
        self._players[user_id] = changed
        return changed

    async def note_locales(
        self, user_id: int, locale: str, guild_id: int, guild_locale: str | None
    ) -> None:
        """For the boards and pings that are drawn with no interaction at hand."""
        if (await self.server(guild_id)).locale != guild_locale:
            await self.change_server(guild_id, locale=guild_locale)
        if (await self.player(user_id)).locale != locale:
            await self.change_player(user_id, locale=locale)

    async def language_of_server(self, guild_id: int) -> Language:
        server = await self.server(guild_id)
        return language_of(server.language, server.locale)

    async def language_of_player(self, user_id: int, guild_id: int) -> Language:
        """The server's, for someone whom we have not met."""
        player, server = await self.player(user_id), await self.server(guild_id)
        return language_of(player.language, player.locale, server.language, server.locale)

    async def forget_player(self, user_id: int, everywhere: bool = False) -> None:
        """With `everywhere`, other people's block lists forget them too."""
        changed = [user_id]
        async with self._database.write(user_id) as connection:
            await erasure.erase_preferences(connection, user_id)
            if everywhere:
                changed += await erasure.erase_from_block_lists(connection, user_id)
        for player in changed:
            self._players.pop(player, None)

    async def without_pings(self, match: Match) -> frozenset[int]:
        return frozenset([user for user in match.people if not (await self.player(user)).pings])

    async def colours(self, match: Match) -> tuple[Colour, Colour]:
        """Each seat's marker colour. A wish beats a default, and the first seat's wish wins."""
        first, second = [(await self.player(match.player(seat))).colour for seat in Seat]
        first = first or (Colour.BLUE if second is Colour.RED else Colour.RED)
        if second is None or second is first:
            second = Colour.RED if first is Colour.BLUE else Colour.BLUE
        return first, second

    async def set_present(self, guild_id: int, present: bool) -> None:
        """Starts or stops the countdown to erasing a server's data."""
        async with self._database.write() as connection:
            await erasure.mark_removed(
                connection, [guild_id], None if present else self._clock.now()
            )

    async def take_roll(self, shard: Shard, present: Collection[int]) -> None:
        """Catches up with the servers that removed the bot, or took it back, while it was down."""
        async with self._database.write() as connection:
            known = await erasure.known_servers(connection, shard)
            gone = [guild for guild, at in known.items() if at is None and guild not in present]
            back = [guild for guild, at in known.items() if at is not None and guild in present]
            await erasure.mark_removed(connection, gone, self._clock.now())
            await erasure.mark_removed(connection, back, None)

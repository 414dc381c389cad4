"""Look up members' names for menus and pictures, which show no mentions. None is stored."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

import discord
from cachetools import TTLCache

from bot.delivery.faults import DISCORD_ERRORS
from bot.model.limits import MINUTE
from bot.model.match import COMPUTER
from bot.runtime.tasks import Clock

# Seconds to wait for names: autocomplete must answer within three, with or without them.
_PATIENCE = 1
_AT_ONCE = 100
MAX_FETCHED = 2000


class MemberNames:
    def __init__(self, client: discord.Client, clock: Clock) -> None:
        self._client = client
        self._known: TTLCache[tuple[int, int], str] = TTLCache(5000, 10 * MINUTE, clock.now)

    async def fetched(self, guild_id: int, user_ids: Iterable[int]) -> dict[int, str]:
        """Fetch up to `MAX_FETCHED` names, uncached. More would near the gateway's rate limit."""
        wanted = [user for user in dict.fromkeys(user_ids) if user > COMPUTER][:MAX_FETCHED]
        names: dict[int, str] = {}
        for start in range(0, len(wanted), _AT_ONCE):
            names |= await self._asked(guild_id, wanted[start : start + _AT_ONCE])
        return names

    async def of(self, guild_id: int, user_ids: Iterable[int | None]) -> dict[int, str]:
        """Return names, cached for ten minutes. One is empty if its member left or it is late."""
        wanted = {user_id for user_id in user_ids if user_id and user_id > COMPUTER}
        missing = sorted(user for user in wanted if (guild_id, user) not in self._known)
        for batch in (missing[:_AT_ONCE], missing[_AT_ONCE : 2 * _AT_ONCE]):
            names = await self._asked(guild_id, batch, _PATIENCE)
            self._known.update({(guild_id, user): name for user, name in names.items()})
        return {user: self._known.get((guild_id, user), "") for user in wanted}

    async def _asked(
        self, guild_id: int, user_ids: list[int], patience: float | None = None
    ) -> dict[int, str]:
        """Query the gateway once for names. Return an empty dict if there is no answer."""
        guild = self._client.get_guild(guild_id)
        if user_ids and guild and not self._client.is_ws_ratelimited():
            with suppress(*DISCORD_ERRORS):
                async with asyncio.timeout(patience):
                    found = await guild.query_members(
                        user_ids=user_ids, limit=_AT_ONCE, cache=False
                    )
                return dict.fromkeys(user_ids, "") | {one.id: one.display_name for one in found}
        return {}

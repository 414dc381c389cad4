"""Reads matches from the database, and keeps the latest in memory."""

from collections.abc import Collection
from contextlib import suppress

from cachetools import LRUCache, TTLCache

from bot.matches import lifecycle
from bot.model import refusals
from bot.model.limits import MINUTE
from bot.model.match import LADDERS_OUTSIDE_SERVERS, Status
from bot.model.match_state import MatchState
from bot.runtime.tasks import Clock
from bot.store import match_log
from bot.store.database import Database

KEPT_IN_MEMORY = 2500


class MatchReader:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._states: LRUCache[int, MatchState] = LRUCache(KEPT_IN_MEMORY)
        self._versions: LRUCache[int, int] = LRUCache(10 * KEPT_IN_MEMORY)
        """For each match that has been read here, the last version that was announced."""
        self._running: TTLCache[int, list[int]] = TTLCache(
            2 * KEPT_IN_MEMORY, 10 * MINUTE, clock.now
        )

    async def get(self, match_id: int, fresh: bool = False) -> MatchState:
        """Return a match with its hidden cards, or raise `NoSuchMatch`. `fresh` skips the cache."""
        state = None if fresh else self._states.get(match_id)
        if state is None:
            state = await self._database.fetch(match_log.load, match_id)
            state = state and self._remember(state)
        if state is None:
            raise refusals.NoSuchMatch(match_id)
        return state

    async def of_player(
        self, user_id: int, guild_id: int | None, status: Status, also: Collection[int] = ()
    ) -> list[MatchState]:
        """Return a player's waiting or running matches in a server and the `also` ladders."""
        found = await self._database.fetch(
            match_log.active_of, user_id, guild_id, status, also=also
        )
        states = []
        for match in found:
            kept = self._states.get(match.id)
            with suppress(match_log.DamagedMatch):  # It must not block their other matches.
                states.append(await self.get(match.id, fresh=not kept or kept.match != match))
        return states

    async def waiting_for(self, user_id: int, guild_id: int | None) -> list[MatchState]:
        """Return the matches in which it is a player's turn, the most urgent first.

        Every panel asks, so the list of their matches is cached. One that began in another
        process may be missing for some minutes.
        """
        if (known := self._running.get(user_id)) is None:
            self._running[user_id] = known = []  # A match starting meanwhile evicts this.
            try:
                known += [s.match.id for s in await self.of_player(user_id, None, Status.RUNNING)]
            except BaseException:
                self._running.pop(user_id, None)
                raise
        mine = []
        for match_id in known:
            with suppress(refusals.Refusal, match_log.DamagedMatch):
                state = await self.get(match_id)
                ladders = (guild_id, *LADDERS_OUTSIDE_SERVERS)
                in_scope = guild_id is None or state.match.guild_id in ladders
                if in_scope and lifecycle.mover_of(state) == user_id:
                    mine.append(state)
        return sorted(mine, key=lambda state: state.match.deadline or 0)

    def is_cached(self, match_id: int) -> bool:
        return match_id in self._states

    def announced_version(self, match_id: int) -> int | None:
        """Return the last version announced here, 0 for none, or None if it was never read."""
        return self._versions.get(match_id)

    def note_change(self, state: MatchState) -> None:
        """Update the caches with a version that is about to be announced."""
        match = state.match
        self._remember(state)
        self._versions[match.id] = match.version
        for user_id in match.people:
            if match.status is Status.RUNNING and match.id not in self._running.get(user_id, ()):
                self._running.pop(user_id, None)

    def forget(self) -> None:
        """Clear the cached matches, after a change to many rows at once."""
        self._states.clear()

    def forget_server(self, guild_id: int) -> None:
        for match, *_ in list(self._states.values()):
            if guild_id in (match.guild_id, *(place.guild_id for place in match.places)):
                del self._states[match.id]

    def _remember(self, state: MatchState) -> MatchState:
        self._versions.setdefault(state.match.id, 0)
        kept = self._states.get(state.match.id)
        if kept and kept.match.version > state.match.version:
            return kept
        self._states[state.match.id] = state
        return state

"""Use cases of a player's own data: blocking members, exporting, and erasing."""

import secrets
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from bot.app.caller import Caller
from bot.app.table_keys import TableKeys
from bot.app.views import Views
from bot.finding import store as finding_store
from bot.finding.use_cases import Searching
from bot.ladder.archive import Archive
from bot.learning.attempts import Attempts, Solvers
from bot.matches.referee import Referee
from bot.model.match import LADDERS_OUTSIDE_SERVERS, SHARED, Match, Status
from bot.model.match_view import VisibleMatch
from bot.model.preferences import Preferences
from bot.model.refusals import Refusal
from bot.players import conduct, directory, erasure, quotas, store
from bot.store import match_log
from bot.store.database import Database
from bot.tournaments import store as tournament_store


@dataclass
class PersonalData:
    """A `guild_id` of None means every server."""

    _referee: Referee
    _directory: directory.PlayerDirectory
    _archive: Archive
    _searching: Searching
    _attempts: Attempts
    _solvers: Solvers
    _views: Views
    _keys: TableKeys

    async def block(self, caller: Caller, user_ids: Iterable[int]) -> Preferences:
        """Replace the caller's block list. Decline those on it, and search again among the rest."""
        blocked = tuple(other for other in user_ids if other != caller.user_id)
        preferences = await self._directory.change_player(caller.user_id, blocked=blocked)
        for offer in await self._views.of_caller(caller, Status.WAITING):
            if offer.match.challenger_id in blocked:
                with suppress(Refusal):
                    await self._referee.decline(offer.match.id, caller.user_id)
        if searching := await self._searching.status(caller.user_id):
            await self._searching.pair(searching.search)
        return preferences

    async def facts(self, user_id: int, guild_id: int | None) -> dict[str, Any]:
        """Return all that is kept about a player apart from their matches."""
        mine, status = await self._directory.player(user_id), await self._searching.status(user_id)
        attempts = (await self._attempts.progress(user_id)).attempts.values()
        return asdict(mine) | {
            "user_id": str(user_id),
            "blocked": [str(other) for other in mine.blocked],
            "generated_name": directory.name_of(await self._directory.mask(user_id)),
            "search": status and {"rules": status.search.rules, "pace": status.search.pace},
            "placings": await self._archive.placings(user_id, guild_id),
            "puzzles": [attempt._asdict() for attempt in attempts],
            "solver_in": [
                str(server)
                for server in await self._solvers.servers_of(user_id)
                if guild_id in (None, server)
            ],
        }

    async def resign_before_erasure(self, user_id: int, guild_id: int | None) -> list[VisibleMatch]:
        """Resign the matches whose place erasing takes away, so that their end can be shown first.

        Returns every match of the player's that was running.
        """
        running = await self._referee.reader.of_player(
            user_id, guild_id, Status.RUNNING, LADDERS_OUTSIDE_SERVERS
        )
        matches = await self._views.all_masked((state.match for state in running), user_id)
        for match in matches:
            outside = match.guild_id in LADDERS_OUTSIDE_SERVERS
            if outside and guild_id in (None, match.place.guild_id):
                with suppress(Refusal):
                    await self._referee.resign(match.id, user_id)
        return matches

    async def erase(self, user_id: int, guild_id: int | None) -> list[int]:
        """Erase a player, and return the numbers of the matches that this ended."""
        await self._keys.revoke(user_id)
        async with self._referee.database.write() as connection:
            await finding_store.remove(connection, user_id=user_id, guild_id=guild_id)
            guild_ids = [guild_id] if guild_id else await erasure.servers_of(connection, user_id)
        ended = await erase_from(self._referee, user_id, guild_ids)
        await self._directory.forget_player(user_id)
        await self._referee.database.scrub()
        return ended


async def erase_from(referee: Referee, user_id: int, guild_ids: Collection[int]) -> list[int]:
    """Erase a player from the given ladders, and return the ids of the matches this ended.

    Erasing from a server also ends the player's cross-server matches that are shown there.
    """
    database, ended = referee.database, []
    for guild in guild_ids:
        while active := await _erase_unless_playing(database, guild, user_id, referee.clock.now()):
            for match in active:
                ended.append(match.id)
                leave = referee.resign if match.status is Status.RUNNING else referee.decline
                try:
                    await leave(match.id, user_id)
                except Refusal:
                    pass  # The match changed meanwhile; the loop checks it again.
                except match_log.DamagedMatch:
                    if not await referee.cancel_or_void_damaged(match.id, match.guild_id):
                        raise
        referee.publisher.announce_revision(guild)
    async with database.write(SHARED) as connection:
        if set(LADDERS_OUTSIDE_SERVERS).isdisjoint(await erasure.servers_of(connection, user_id)):
            await store.erase_nickname(connection, user_id)
    return ended


async def _erase_unless_playing(
    database: Database, guild_id: int, user_id: int, now: float
) -> list[Match]:
    """Erase the player from a server, or return the active matches that must end first."""
    # The server's lock keeps a new match from starting between the check and the erasure.
    async with database.write(guild_id) as connection:
        await tournament_store.withdraw(connection, guild_id, user_id)
        active = [
            match
            for status in (Status.WAITING, Status.RUNNING)
            for match in await match_log.active_of(
                connection, user_id, guild_id, status, also=[SHARED]
            )
            if guild_id in (match.guild_id, match.place_of(user_id).guild_id)
        ]
        if not active:
            running = await quotas.running_penalties(connection, guild_id, user_id, now)
            await conduct.add_penalty(connection, guild_id, user_id, running)
            await erasure.erase_player(connection, guild_id, user_id, -1 - secrets.randbits(62))
    return active

"""Use cases of a player's own data: blocking members, exporting, and erasing."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from bot.app import privacy
from bot.app.caller import Caller
from bot.app.table_keys import TableKeys
from bot.app.views import Views
from bot.finding.finder import Finder
from bot.ladder.archive import Archive
from bot.learning.attempts import Attempts
from bot.learning.solvers import Solvers
from bot.matches.referee import Referee
from bot.model.match import LADDERS_OUTSIDE_SERVERS, Status
from bot.model.match_view import VisibleMatch
from bot.model.preferences import Preferences
from bot.model.refusals import Refusal
from bot.players import strangers
from bot.players.directory import PlayerDirectory
from bot.store.database import Database


class PersonalData:
    """A `guild_id` of None means every server."""

    def __init__(
        self,
        database: Database,
        referee: Referee,
        directory: PlayerDirectory,
        archive: Archive,
        finder: Finder,
        attempts: Attempts,
        solvers: Solvers,
        views: Views,
        keys: TableKeys,
    ) -> None:
        self._keys, self._solvers = keys, solvers
        self._database, self._referee, self._directory = database, referee, directory
        self._archive, self._finder, self._attempts, self._views = archive, finder, attempts, views

    async def block(self, caller: Caller, user_ids: Iterable[int]) -> Preferences:
        """Replace the caller's block list. Decline those on it, and search again among the rest."""
        blocked = tuple(other for other in user_ids if other != caller.user_id)
        preferences = await self._directory.change_player(caller.user_id, blocked=blocked)
        for offer in await self._views.of_caller(caller, Status.WAITING):
            if offer.match.challenger_id in blocked:
                with suppress(Refusal):
                    await self._referee.decline(offer.match.id, caller.user_id)
        if searching := await self._finder.status(caller.user_id):
            await self._finder.pair(searching.search)
        return preferences

    async def facts(self, user_id: int, guild_id: int | None) -> dict[str, Any]:
        """Return all that is kept about a player apart from their matches."""
        mine, status = await self._directory.player(user_id), await self._finder.status(user_id)
        attempts = (await self._attempts.progress(user_id)).attempts.values()
        return asdict(mine) | {
            "user_id": str(user_id),
            "blocked": [str(other) for other in mine.blocked],
            "generated_name": strangers.name_of(await self._directory.mask(user_id)),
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
        return await privacy.erase(
            self._database, self._referee, self._directory, user_id, guild_id
        )

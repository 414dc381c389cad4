"""Use cases of looking for an opponent."""

from collections.abc import Callable

from bot.app.caller import Caller
from bot.app.play import Play
from bot.app.views import Views
from bot.engine.pieces import Rules
from bot.finding.finder import Finder
from bot.ladder.archive import Archive
from bot.model.match import Pace, Status
from bot.model.match_view import VisibleMatch
from bot.players.directory import PlayerDirectory

_CHALLENGES_SEARCHED = 100


class Searching:
    def __init__(
        self,
        finder: Finder,
        directory: PlayerDirectory,
        archive: Archive,
        play: Play,
        views: Views,
        reschedule: Callable[[int], None],
    ) -> None:
        self._finder, self._directory, self._archive = finder, directory, archive
        self._play, self._views, self._reschedule = play, views, reschedule

    async def start(self, caller: Caller, rules: Rules, pace: Pace, anywhere: bool = True) -> None:
        """Search, and start a match at once if someone fits. A server can forbid `anywhere`."""
        here = caller.place
        if not anywhere:
            caller.require_server()
        anywhere = anywhere and (await self._directory.server(here.guild_id)).across_servers
        await self._play.note_locales(caller)
        search = await self._finder.search(caller.user_id, here, rules, pace, anywhere)
        self._reschedule(here.guild_id)
        await self._finder.pair(search)

    async def open_challenges(self, caller: Caller) -> list[VisibleMatch]:
        """Return the open challenges in the caller's server, less their own and those blocked."""
        if caller.server_id is None:
            return []
        waiting = await self._archive.latest(caller.server_id, Status.WAITING, _CHALLENGES_SEARCHED)
        unwanted = {caller.user_id, *(await self._directory.player(caller.user_id)).blocked}
        return await self._views.all_masked(
            m for m in waiting if m.opponent_id is None and m.challenger_id not in unwanted
        )

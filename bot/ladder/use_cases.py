"""Use cases of results: history, statistics, leaderboards, seasons, and who is playing."""

from bot.app.caller import Caller
from bot.app.views import Views
from bot.engine.pieces import Seat
from bot.ladder.archive import Archive, History, Leaderboard, Stats
from bot.model import refusals
from bot.model.match import COMPUTER, SHARED, Status
from bot.model.match_view import VisibleMatch


class Results:
    """A member's results on the shared ladder are their own: anyone else sees only the server's."""

    def __init__(self, archive: Archive, views: Views) -> None:
        self._archive, self._views = archive, views

    async def history(
        self,
        caller: Caller,
        user_id: int,
        opponent_id: int | None = None,
        page: int = 1,
        before: int | None = None,
        after: int | None = None,
    ) -> History:
        own = _is_own(caller, user_id)
        guild_id = caller.server_id if own else caller.require_server()
        return await self._archive.history(guild_id, user_id, opponent_id, page, before, after, own)

    async def stats(self, caller: Caller, user_id: int, shared: bool = False) -> Stats:
        own = _is_own(caller, user_id)
        ladder = _ladder(caller, shared) if own else caller.require_server()
        return await self._archive.stats(ladder, user_id, caller.user_id)

    async def ratings_in(self, match: VisibleMatch) -> list[int | None]:
        """Return the players' ratings by seat, if the match is rated."""
        if not match.rated:
            return [None, None]
        whole = (await self._views.summary(match.id)).match
        return [await self._archive.rating(match.guild_id, whole.player(seat)) for seat in Seat]

    async def leaderboard(self, caller: Caller, page: int = 1, shared: bool = False) -> Leaderboard:
        return await self._archive.leaderboard(_ladder(caller, shared), caller.user_id, page)

    async def past_season(self, caller: Caller, season: int, page: int = 1) -> Leaderboard:
        return await self._archive.final_ladder(caller.require_server(), season, page)

    async def end_season(self, caller: Caller, season: int) -> None:
        await self._archive.end_season(caller.require_admin(), season)

    async def is_on_both_ladders(self, caller: Caller) -> bool:
        """Return whether the caller is in a server, and has also played across servers."""
        return bool(caller.server_id) and await self._archive.plays_across_servers(caller.user_id)

    async def running(self, caller: Caller) -> list[VisibleMatch]:
        """Return each board of a running match in the caller's server, the latest move first."""
        guild_id = caller.require_server()
        running = await self._archive.shown_in(guild_id, Status.RUNNING)
        return [
            await self._views.masked(match, side)
            for match in sorted(running, key=lambda match: -match.moved_at)
            for side, place in enumerate(match.places)
            if place.guild_id == guild_id
        ]


def _is_own(caller: Caller, user_id: int) -> bool:
    if user_id == COMPUTER:
        raise refusals.ComputerHasNoRecord()
    return user_id == caller.user_id


def _ladder(caller: Caller, shared: bool) -> int:
    return SHARED if shared else caller.server_id or SHARED

"""Use cases of admins: cancelling a running match, and voiding a finished one."""

from typing import NamedTuple

from bot.app.caller import Caller
from bot.app.views import Views
from bot.ladder.archive import Archive
from bot.matches import lifecycle
from bot.matches.referee import Referee
from bot.model import refusals
from bot.model.match import Match, Status
from bot.model.match_state import MatchState
from bot.model.match_view import VisibleMatch
from bot.store.match_log import DamagedMatch
from bot.tournaments import course, rulings
from bot.tournaments.director import Director
from bot.tournaments.model import TournamentState


class Preview(NamedTuple):
    """What cancelling or voiding a match would do."""

    match: VisibleMatch
    tournament: tuple[TournamentState, TournamentState] | None = None
    """Its tournament, before and after."""

    @property
    def effect_stamp(self) -> int | None:
        return rulings.stamp(*self.tournament) if self.tournament else None


class Moderation:
    def __init__(
        self, referee: Referee, director: Director, archive: Archive, views: Views
    ) -> None:
        self._referee, self._director = referee, director
        self._archive, self._views = archive, views

    async def preview(self, caller: Caller, match_id: int) -> Preview | DamagedMatch:
        """Return what to confirm. A damaged running match is cancelled, and its damage returned."""
        try:
            state = await self._own_match(caller, match_id)
        except DamagedMatch as damage:
            if await self._referee.cancel_or_void_damaged(match_id, caller.place.guild_id):
                return damage
            state = MatchState(await self._row(caller, match_id, damage))
        return await self._preview(state)

    async def cancel_or_void(
        self,
        caller: Caller,
        match_id: int,
        seen_as: Status,
        stamp: int | None = None,
        effect_stamp: int | None = None,
    ) -> Status | Preview:
        """Cancel a running match or void a finished one, and return its new status.

        `stamp` identifies the match that was previewed, and `effect_stamp` the effect on its
        tournament. If that effect has changed, do nothing and return a new preview.
        """
        try:
            state = await self._own_match(caller, match_id)
            if effect_stamp is not None and state.match.status is seen_as:
                preview = await self._preview(state)
                if preview.effect_stamp != effect_stamp:
                    return preview
            return (await self._referee.cancel_or_void(match_id, seen_as, stamp)).match.status
        except DamagedMatch as damage:
            lifecycle.require_same_match(await self._row(caller, match_id, damage), stamp)
            finished, guild_id = seen_as is Status.FINISHED, caller.place.guild_id
            if not await self._referee.cancel_or_void_damaged(match_id, guild_id, finished):
                raise
            return Status.VOIDED if finished else Status.CANCELLED

    async def _preview(self, state: MatchState) -> Preview:
        ended = lifecycle.cancelled_or_voided(state, self._referee.clock.now())  # It may refuse.
        match = await self._views.masked(state.match)
        if match.tournament_id is None:
            return Preview(match)
        before = await self._director.state(match.tournament_id)
        return Preview(match, (before, course.advanced(course.match_ended(before, ended))))

    async def _own_match(self, caller: Caller, match_id: int) -> MatchState:
        if not caller.is_admin:
            raise refusals.NotAnAdmin()
        state, _ = await self._views.unmasked(caller, match_id, fresh=True)
        if state.match.guild_id != caller.server_id:
            raise refusals.MatchOfAnotherLadder(match_id)
        return state

    async def _row(self, caller: Caller, match_id: int, damage: DamagedMatch) -> Match:
        match = await self._archive.numbered(caller.place.guild_id, match_id)
        if match is None:
            raise damage
        return match

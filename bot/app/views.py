"""Makes the masked copies of matches, which are all that front ends are shown."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from bot.app.caller import Caller
from bot.matches import lifecycle
from bot.matches.lifecycle import both_have_moved
from bot.matches.referee import Referee
from bot.model import refusals
from bot.model.match import COMPUTER, LADDERS_OUTSIDE_SERVERS, NO_SERVER, Match, Place, Status
from bot.model.match_state import MatchState
from bot.model.match_view import MatchSummary, MatchView, VisibleMatch
from bot.players import quotas
from bot.players.directory import PlayerDirectory
from bot.store import match_log


class Views:
    """A `side` is one of a match's places: 0 for the challenger's or the only one, else 1."""

    def __init__(self, referee: Referee, directory: PlayerDirectory) -> None:
        self._reader, self._directory = referee.reader, directory
        self._database, self._clock = referee.database, referee.clock

    async def for_caller(self, caller: Caller, match_id: int) -> MatchView:
        """Return the caller's own view of a match, or a spectator's if they do not play in it."""
        state, side = await self.unmasked(caller, match_id)
        return await self.of(state, side, caller.user_id)

    async def for_player(self, match_id: int, user_id: int, with_rematch: bool = True) -> MatchView:
        """Return a player's view, to push to them. The front end must know that it is they."""
        return await self.of_player(await self._reader.get(match_id), user_id, with_rematch)

    async def for_spectators(
        self, match_id: int, side: int = 0, with_rematch: bool = True
    ) -> MatchView:
        return await self.of(await self._reader.get(match_id), side, None, with_rematch)

    async def sequel(self, match_id: int, side: int, user_id: int | None) -> VisibleMatch | None:
        """Return the running match after an ended one: its rematch, or the next in its event.

        With no `user_id` it is for spectators, who follow the winner, and keep to their place.
        """
        match = (await self._reader.get(match_id)).match
        if match.active:
            return None
        if match.tournament_id:
            winner = None if match.winner is None else match.player(match.winner)
            people = [user_id] if user_id else sorted(match.people, key=lambda one: one != winner)
            for person in people:
                for state in await self._reader.of_player(person, match.guild_id, Status.RUNNING):
                    if state.match.tournament_id == match.tournament_id:
                        return await self.masked(state.match)
            return None
        rematch = await self._database.fetch(match_log.last_rematch_offer, match.id)
        if rematch is None or rematch.status is not Status.RUNNING:
            return None
        new_side = rematch.side_of(user_id or match.at(side).reader)
        same_place = rematch.places[new_side].channel_id == match.places[side].channel_id
        return await self.masked(rematch, new_side) if user_id or same_place else None

    async def of_caller(self, caller: Caller, status: Status) -> list[MatchView]:
        """Return the caller's waiting or running matches, less those of other servers."""
        user_id = caller.user_id
        states = await self._reader.of_player(
            user_id, caller.server_id, status, LADDERS_OUTSIDE_SERVERS
        )
        return [await self.of_player(state, user_id) for state in states]

    async def waiting_for(self, user_id: int, guild_id: int | None) -> list[int]:
        """Return the numbers of the matches in which it is a player's turn, most urgent first."""
        return [state.match.id for state in await self._reader.waiting_for(user_id, guild_id)]

    async def summary(self, match_id: int) -> MatchSummary:
        return lifecycle.summary_of(await self._reader.get(match_id))

    async def match(self, caller: Caller, match_id: int, fresh: bool = False) -> VisibleMatch:
        """Return a match without its cards, as the caller may see it."""
        state, side = await self.unmasked(caller, match_id, fresh)
        return await self.masked(state.match, side)

    async def masked(self, match: Match, side: int = 0) -> VisibleMatch:
        """Return a match without its other place, and with a generated name for a stranger."""
        return VisibleMatch((await self._directory.seen(MatchState(match), side)).match)

    async def all_masked(
        self, matches: Iterable[Match], reader_id: int | None = None
    ) -> list[VisibleMatch]:
        return [await self.masked(match, match.side_of(reader_id)) for match in matches]

    async def unmasked(
        self, caller: Caller, match_id: int, fresh: bool = False
    ) -> tuple[MatchState, int]:
        """Return a whole match and the caller's side of it, for the core's own use cases.

        A match that may not be seen from the caller's place is refused like one that is not there.
        """
        with suppress(refusals.NoSuchMatch):
            state = await self._reader.get(match_id, fresh=fresh)
            if (side := _side_for(state.match, caller.user_id, caller.place)) is not None:
                return state, side
        missing = refusals.NoSuchMatch if caller.server_id else refusals.NoMatchOfYours
        raise missing(match_id)

    async def of_player(
        self, state: MatchState, user_id: int, with_rematch: bool = False
    ) -> MatchView:
        """Take a player's copy of a whole match, from their own side."""
        return await self.of(state, state.match.side_of(user_id), user_id, with_rematch)

    async def of(
        self, state: MatchState, side: int, viewer_id: int | None = None, with_rematch: bool = False
    ) -> MatchView:
        """Take a viewer's copy of a whole match. This is where hidden cards are left behind.

        Finding out about a rematch reads the database, so it is done only on request.
        """
        seen = await self._directory.seen(state, side)
        match, game = VisibleMatch(seen.match), seen.game
        seat = None if viewer_id is None else match.seat_of(viewer_id)
        if game is None:
            return MatchView(match, seat)
        colours, begun = await self._directory.colours(match), both_have_moved(game, match.forced)
        view = MatchView(match, seat, game.view(seat), colours, seen.results, begun)
        if not with_rematch or match.active or match.tournament_id:
            return view
        reader_id = match.reader if seat is None else viewer_id
        if offer := await self._database.fetch(match_log.last_rematch_offer, match.id):
            rematch = await self.masked(offer, offer.side_of(reader_id))
            if not offer.unplayed:
                return replace(view, rematch=rematch)
            view = replace(view, unplayed_rematch=rematch)
        return replace(view, may_ask_rematch=await self._may_ask_rematch(state.match, reader_id))

    async def _may_ask_rematch(self, match: Match, user_id: int | None) -> bool:
        """Return whether a player, or with no `user_id` either player, could offer a rematch."""
        if min(match.challenger_id, match.opponent_id or COMPUTER) < COMPUTER:
            return False
        now = self._clock.now()
        for asker in (person for person in match.people if user_id in (None, person)):
            reaches = not match.away or await self._directory.can_hold_rematch(
                match.at(1 - match.side_of(asker))
            )
            if reaches and not await self._database.fetch(
                quotas.rematch_is_barred, match, asker, now
            ):
                return True
        return False


def _side_for(match: Match, user_id: int, here: Place) -> int | None:
    """Return the side from which a user may view a match here, or None if they may not.

    One server's matches are never visible from another.
    """
    in_server = here.guild_id != NO_SERVER
    if match.seat_of(user_id) is not None:
        reaches = not in_server or match.guild_id in (here.guild_id, *LADDERS_OUTSIDE_SERVERS)
        return match.side_of(user_id) if reaches else None
    channels = [place.channel_id for place in match.places]
    if here.channel_id and here.channel_id in channels:
        return channels.index(here.channel_id)
    servers = [place.guild_id for place in match.places]
    return servers.index(here.guild_id) if in_server and here.guild_id in servers else None

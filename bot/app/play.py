"""Use cases of playing: challenges and their answers, moves, resigning and giving time."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.ai.levels import Level
from bot.ai.worker import Worker
from bot.app.caller import Caller
from bot.app.views import Views
from bot.engine.moves import Move
from bot.matches import lifecycle
from bot.matches.lifecycle import Terms
from bot.matches.referee import Referee
from bot.model import refusals
from bot.model.match import COMPUTER, DIRECT, Match, Pace, Place, Status
from bot.model.match_view import MatchView
from bot.model.preferences import ServerSettings
from bot.model.refusals import Refusal
from bot.players.directory import PlayerDirectory
from bot.tournaments.director import Director

OnCreated = Callable[[int], object]
"""Is called with a new match's number before any subscriber hears of it."""
PlaceCheck = Callable[[], Awaitable[None]]
"""A front end's check that it could show something new in the caller's place. It may refuse."""


@dataclass
class Play:
    """Each method raises a `Refusal`, or the engine's `IllegalMove`, if it changes nothing."""

    _referee: Referee
    _directory: PlayerDirectory
    _director: Director
    _views: Views
    _worker: Worker

    async def challenge(
        self,
        caller: Caller,
        terms: Terms,
        rated: bool = True,
        role_id: int | None = None,
        on_created: OnCreated | None = None,
    ) -> MatchView:
        """Propose a match in the caller's place. An open challenge may ping `role_id`.

        Seats are drawn at random, whatever `terms` say: only `rematch` chooses them.
        """
        if terms.opponent_id == COMPUTER:
            terms = terms._replace(level=Level(terms.level or Level.NORMAL).value)
        ladder, terms = caller.server_id or DIRECT, terms._replace(seat=None, rematch_of=None)
        return await self._propose(caller, ladder, terms, rated, on_created, role_id=role_id)

    async def rematch(
        self,
        caller: Caller,
        match_id: int,
        check_place: PlaceCheck | None = None,
        on_created: OnCreated | None = None,
    ) -> MatchView:
        """Accept the opponent's offer of a rematch, or if there is none, make one."""
        old, side = await self._views.unmasked(caller, match_id, fresh=True)
        match, user_id = old.match, caller.user_id
        if match.seat_of(user_id) is None:
            raise refusals.RematchIsForPlayers()
        _, seat = lifecycle.game_and_seat(old, user_id)
        if match.active:
            raise refusals.RematchTooEarly(match_id)
        opponent_id = match.player(seat.other)
        if opponent_id < COMPUTER:
            raise refusals.OpponentErased()
        for offer in await self._referee.reader.of_player(user_id, match.guild_id, Status.WAITING):
            if offer.match.rematch_of == match_id and offer.match.opponent_id == user_id:
                accepted = await self._referee.accept(offer.match.id, user_id)
                return await self._views.of_player(accepted, user_id)
        theirs = match.place_of(opponent_id) if match.away else None
        if theirs and not await self._directory.can_hold_rematch(match.at(1 - side)):
            raise refusals.OpponentOutOfReach()
        server = await self._directory.server(caller.place.guild_id)
        if not board_may_be_here(match.at(side), caller.place, server):
            raise refusals.RematchNotHere()
        if check_place:
            await check_place()
        terms = Terms(opponent_id, match.rules, match.pace, match.level, seat.other, match_id)
        return await self._propose(caller, match.guild_id, terms, match.rated, on_created, theirs)

    async def accept(self, caller: Caller, match_id: int) -> None:
        state, _ = await self._views.unmasked(caller, match_id)
        if state.match.opponent_id in (None, caller.user_id):
            await self.note_locales(caller)
        await self._referee.accept(match_id, caller.user_id)

    async def decline(self, caller: Caller, match_id: int) -> None:
        await self._views.unmasked(caller, match_id)
        await self._referee.decline(match_id, caller.user_id)

    async def withdraw(self, caller: Caller, match_id: int) -> None:
        await self._views.unmasked(caller, match_id)
        await self._referee.withdraw(match_id, caller.user_id)

    async def attend(self, caller: Caller, match_id: int) -> None:
        """Note that a player has come to their match, which puts off their ping."""
        state, _ = await self._views.unmasked(caller, match_id)
        game, _ = lifecycle.game_and_seat(state, caller.user_id)
        self._referee.presence.touch(match_id, caller.user_id)
        await self.note_locales(caller)
        if game.ply == 0:
            await self._director.note_attendance(state.match, caller.user_id)

    async def move(self, caller: Caller, match_id: int, move: Move, ply: int) -> None:
        """Make a move in the position after `ply` moves, so that a stale one is refused."""
        await self._views.unmasked(caller, match_id)
        await self._referee.play(match_id, caller.user_id, move, ply)

    async def check_move(self, caller: Caller, match_id: int, move: Move) -> None:
        """Raise what making a move now would raise, and change nothing."""
        state, _ = await self._views.unmasked(caller, match_id)
        game, seat = lifecycle.running_game_and_seat(state, caller.user_id)
        game.play(seat, move)

    async def running(self, caller: Caller, match_id: int, ply: int | None = None) -> MatchView:
        """Return the caller's view of a match that they are playing, and that is still at `ply`."""
        state, side = await self._views.unmasked(caller, match_id)
        game, _ = lifecycle.running_game_and_seat(state, caller.user_id)
        if ply is not None:
            lifecycle.require_current_ply(game, ply)
        return await self._views.of(state, side, caller.user_id)

    async def cost_of_resigning(self, caller: Caller, match_id: int) -> tuple[bool, Refusal | None]:
        """Return whether it would count as a loss, and the cause where it usually would not."""
        await self._views.unmasked(caller, match_id)
        return await self._referee.cost_of_resigning(match_id, caller.user_id)

    async def resign(
        self, caller: Caller, match_id: int, as_loss: bool = True, stamp: int | None = None
    ) -> Status:
        """Give up a match, and return whether that finished or cancelled it.

        `as_loss` and `stamp` are what a confirmation promised, and of which match.
        """
        await self._views.unmasked(caller, match_id)
        self._referee.presence.touch(match_id, caller.user_id)
        return (await self._referee.resign(match_id, caller.user_id, as_loss, stamp)).match.status

    async def offer_time(self, caller: Caller, match_id: int, ply: int) -> MatchView:
        """Return the caller's view of a match in which they could give the opponent more time."""
        state, side = await self._views.unmasked(caller, match_id)
        lifecycle.opponents_deadline(state, caller.user_id, ply)
        return await self._views.of(state, side, caller.user_id)

    async def give_time(
        self, caller: Caller, match_id: int, ply: int, seen_deadline: int, seconds: int
    ) -> None:
        await self._views.unmasked(caller, match_id)
        await self._referee.give_time(match_id, caller.user_id, ply, seen_deadline, seconds)

    async def move_here(self, caller: Caller, match_id: int) -> None:
        """Move the caller's board to the channel that they are in."""
        state, side = await self._views.unmasked(caller, match_id)
        lifecycle.game_and_seat(state, caller.user_id)
        here = caller.place
        server = await self._directory.server(here.guild_id)
        if not board_may_be_here(state.match.at(side), here, server):
            raise refusals.BoardNotHere()
        await self._referee.move_to_channel(match_id, here.channel_id, side, here.guild_id)

    async def note_locales(self, caller: Caller) -> None:
        """Store a player's languages for their pings. Nothing is stored about onlookers."""
        if caller.locale:
            await self._directory.note_locales(
                caller.user_id, caller.locale, caller.place.guild_id, caller.server_locale
            )

    async def _propose(
        self,
        caller: Caller,
        ladder: int,
        terms: Terms,
        rated: bool,
        on_created: OnCreated | None,
        opponents_place: Place | None = None,
        role_id: int | None = None,
    ) -> MatchView:
        if terms.level:
            self._worker.require(Level(terms.level))
        here = caller.place
        await self.note_locales(caller)
        state = await self._referee.challenge(
            ladder,
            [here, opponents_place] if opponents_place else [here],
            caller.user_id,
            terms._replace(pace=Pace.RELAXED) if here.by_token else terms,
            rated=rated,
            on_created=on_created,
            role_id=role_id,
        )
        return await self._views.of_player(state, caller.user_id)


def board_may_be_here(match: Match, here: Place, server: ServerSettings) -> bool:
    """Return whether a player may move their board to the place that they are in.

    `match` is the copy for the player's side, and `server` has the settings of `here`.
    """
    if match.shared:
        return server.across_servers and not here.by_token
    same_channel = (here.channel_id, here.by_token) == (match.channel_id, match.by_token)
    return here.guild_id == match.guild_id or same_channel

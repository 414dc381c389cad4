"""Use cases of studying: replays, records, and what the computer says about a position."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from bot.ai.advice import Advice, Line
from bot.ai.levels import Review
from bot.ai.worker import Positions, Step, review_step
from bot.app.caller import Caller
from bot.app.views import Views
from bot.engine.game import Game
from bot.engine.moves import Move
from bot.engine.pieces import Item, Seat
from bot.engine.view import View
from bot.ladder.archive import Archive, full_record
from bot.learning.analysis import resembles
from bot.learning.attempts import Key, Progress, is_over
from bot.matches import lifecycle
from bot.matches.computer import Computer
from bot.matches.reader import MatchReader
from bot.model import refusals
from bot.model.match import Status
from bot.model.match_state import MatchState
from bot.model.match_view import MatchView
from bot.players.directory import PlayerDirectory
from bot.store.match_log import DamagedMatch

_MATCHES_SEARCHED = 10
"""How many of a player's latest matches are searched for a sure win that they missed."""


class OpenPosition(NamedTuple):
    """A position of a finished match, with both seats' views of it."""

    views: tuple[View, View]
    removed: Item

    @classmethod
    def of(cls, game: Game) -> "OpenPosition":
        return cls((game.view(Seat.FIRST), game.view(Seat.SECOND)), game.rounds[-1].deck[0])

    @property
    def scored(self) -> bool:
        return len(self.views[0].scorings) == self.views[0].round_number

    @property
    def fullest(self) -> View:
        """Return the view of whoever moved last, which has all the cards of that move."""
        log = self.views[0].log
        return self.views[log[-1][0]] if log else self.views[0]


@dataclass
class Study:
    """What the computer must think about is returned as a future, so that no request waits."""

    _reader: MatchReader
    _directory: PlayerDirectory
    _archive: Archive
    _computer: Computer
    _views: Views

    async def replay(self, caller: Caller, match_id: int) -> tuple[MatchView, list[OpenPosition]]:
        """Return a spectator's view of a finished match, and each of its positions."""
        state, side = await self._finished(caller, match_id)
        positions = map(OpenPosition.of, require_finished(state).positions())
        return await self._views.of(state, side), list(positions)

    async def record(self, caller: Caller, match_id: int) -> dict[str, Any]:
        state, side = await self._finished(caller, match_id)
        return full_record(await self._directory.seen(state, side))

    async def own_position(self, caller: Caller, match_id: int, ply: int) -> tuple[View, Move]:
        """Return a position of a finished match as the caller saw it, and the move they made."""
        state, _ = await self._finished(caller, match_id)
        positions = positions_of(state, caller.user_id)
        if not 0 <= ply < len(positions) or (made := positions[ply][1]) is None:
            raise refusals.NoSuchPosition()
        return positions[ply][0], made

    async def hint(self, caller: Caller, match_id: int, ply: int) -> asyncio.Future[Advice]:
        state, _ = await self._views.unmasked(caller, match_id)
        game, seat = lifecycle.running_game_and_seat(state, caller.user_id)
        if not state.match.against_computer:
            raise refusals.HintsNeedTheComputer()
        lifecycle.require_current_ply(game, ply)
        if game.mover is not seat:
            raise refusals.NothingToHint()
        return self._computer.ask(caller.user_id, lambda ai: ai.hint(game.view(seat)), "hint")

    async def review(self, caller: Caller, match_id: int) -> asyncio.Future[Review]:
        state, _ = await self._finished(caller, match_id)
        steps = steps_of_review(state, caller.user_id)
        return self._computer.ask(caller.user_id, lambda ai: ai.review(steps), "review")

    async def analyse(self, caller: Caller, position: View) -> asyncio.Future[Advice]:
        """Advise on a position from a real table, unless it could be the caller's running match."""
        await self._refuse_running_match(caller, position)
        return self._computer.ask(caller.user_id, lambda ai: ai.advise(position, infer=False))

    async def winning_line(
        self, caller: Caller, position: View, entered: bool = False
    ) -> asyncio.Future[Line | None]:
        """Play out a position's sure win. An `entered` position is guarded as in `analyse`."""
        if entered:
            await self._refuse_running_match(caller, position)
        return self._computer.ask(caller.user_id, lambda ai: ai.answer(position))

    async def judge(
        self, caller: Caller, match_id: int, ply: int, move: Move
    ) -> asyncio.Future[Advice]:
        """Compare a move with the best one, in a position of the caller's finished match."""
        view, _ = await self.own_position(caller, match_id, ply)
        return self._computer.ask(caller.user_id, lambda ai: ai.advise(view, move))

    async def next_puzzle(self, caller: Caller, progress: Progress) -> asyncio.Future[Key]:
        """Pick the next puzzle: a win that the caller missed, or else a built-in one."""
        user_id, matches = caller.user_id, {}
        if progress.wants_own:
            for result in await self._archive.latest_of(
                caller.server_id, user_id, _MATCHES_SEARCHED
            ):
                with suppress(refusals.Refusal, DamagedMatch):
                    state, _ = await self._finished(caller, result.match_id)
                    matches[result.match_id] = positions_of(state, user_id)
        played = list(matches.values())
        search = played and self._computer.ask(user_id, lambda ai: ai.missed_sure_wins(played))

        async def choose() -> Key:
            missed = zip(matches, await search if search else [], strict=True)
            own = (Key("own", ply, number) for number, plies in missed for ply in plies)
            key = next((k for k in own if not is_over(progress.at(k))), progress.next_extra())
            if key is None:
                raise refusals.NoPuzzleLeft()
            return key

        return asyncio.ensure_future(choose())

    async def _refuse_running_match(self, caller: Caller, position: View) -> None:
        for match, game, _ in await self._reader.of_player(caller.user_id, None, Status.RUNNING):
            own = game and game.view(match.seat_of(caller.user_id))
            if own and not match.against_computer and resembles(position, own):
                raise refusals.LikeARunningMatch()

    async def _finished(self, caller: Caller, match_id: int) -> tuple[MatchState, int]:
        state, side = await self._views.unmasked(caller, match_id, fresh=True)
        require_finished(state)
        return state, side


def require_finished(state: MatchState) -> Game:
    if state.match.active:
        raise refusals.CardsStillSecret(state.match.id)
    if state.match.status is not Status.FINISHED or state.game is None:
        raise refusals.MatchNotFinished(state.match.id, state.match.status)
    return state.game


def positions_of(state: MatchState, user_id: int) -> Positions:
    """Return a finished match's positions as one player saw them, by ply, each with their move."""
    if (seat := state.match.seat_of(user_id)) is None:
        raise refusals.ReviewIsForPlayers()
    game, _ = lifecycle.game_and_seat(state, user_id)
    if game.outcome is None:
        raise refusals.ReviewNeedsAResult()
    views = [position.view(seat) for position in game.positions() if not position.needs_deal]
    views += [] if game.outcome.by_play else [game.view(seat)]
    made = (move if mover is seat else None for mover, move in game.moves)
    return [(view, next(made, None)) for view in views]


def steps_of_review(state: MatchState, user_id: int, luck: bool = True) -> list[Step]:
    """Return what the coach is asked for a player's review: each position, and then the luck."""
    steps = [*map(review_step, positions_of(state, user_id))]
    if luck:
        game, seat = lifecycle.game_and_seat(state, user_id)
        movers = tuple(position.view(position.mover) for position in game.positions())
        steps.append(Step("coach:review_of_luck", (movers, seat)))
    return steps

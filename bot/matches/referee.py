"""The entry point for changing a match: for buttons, commands, timers and the computer."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from random import Random

from bot.engine.moves import Move
from bot.engine.pieces import Seat
from bot.ladder.ratings import Rerater
from bot.matches import lifecycle, turn_clock
from bot.matches.lifecycle import Terms, proposed
from bot.matches.presence import Presence, ReachReports
from bot.matches.reader import MatchReader
from bot.matches.writer import Consequence, MatchWriter, Publisher
from bot.model import refusals
from bot.model.limits import MAX_FREE_EXITS_A_DAY
from bot.model.match import COMPUTER, Ending, Origin, Places, RoundFacts, Status
from bot.model.match_state import MatchState
from bot.model.refusals import Refusal
from bot.players import quotas
from bot.players import store as player_store
from bot.runtime import metrics
from bot.runtime.tasks import Clock, log
from bot.store import match_log
from bot.store.database import Connection, Database


class Referee:
    """Each command applies a rule of `lifecycle`, and has the writer save the result."""

    def __init__(self, database: Database, clock: Clock, rng: Random) -> None:
        self.database, self.clock, self._rng = database, clock, rng
        self.reader = MatchReader(database, clock)
        self.publisher = Publisher(self.reader)
        self.writer = MatchWriter(database, clock, self.reader, self.publisher)
        self.presence = Presence(clock)
        self.reach = ReachReports(self.writer)
        self.rerater = Rerater(database, self.publisher.announce_revision)

    async def challenge(
        self,
        guild_id: int,
        places: Places,
        user_id: int,
        terms: Terms,
        *,
        rated: bool = True,
        on_created: Callable[[int], object] | None = None,
        role_id: int | None = None,
    ) -> MatchState:
        """Create a challenge, or start a match at once if the opponent is the computer.

        `on_created` is told its number before any subscriber is. `places` are indexed by side.
        An open challenge may ping `role_id`.
        """
        now = self.clock.now()
        state = MatchState(proposed(guild_id, places, user_id, terms, rated, now, self._rng))
        if state.match.against_computer:
            state = lifecycle.accepted(state, COMPUTER, now, self._rng)

        async def add(connection: Connection, state: MatchState) -> MatchState:
            await quotas.before_challenge(connection, state.match)
            if await quotas.has_pinged_enough(connection, state.match):
                state = MatchState(replace(state.match, pinged=True))
            calls = role_id and terms.opponent_id is None
            if calls and await player_store.claim_role_ping(connection, guild_id, now):
                state = MatchState(replace(state.match, role_id=role_id))
            return await self.writer.add(connection, state)

        state = await self.database.commit_under(guild_id, add, state)
        self.presence.touch(state.match.id, user_id)
        if on_created:
            on_created(state.match.id)
        return self.publisher.announce(state)

    async def start(
        self,
        guild_id: int,
        places: Places,
        user_id: int,
        terms: Terms,
        origin: Origin,
        *,
        rated: bool = True,
        claim: Consequence | None = None,
        tournament: tuple[int, int] | None = None,
        round_facts: RoundFacts | None = None,
    ) -> MatchState:
        """Start a match without a challenge. The caller must check the players' limits.

        `claim` runs in the same transaction, and may raise to prevent the match. With `tournament`,
        an id and a round, the clock is paused until the first player has been notified.
        """
        assert terms.opponent_id is not None
        now = self.clock.now()
        match = proposed(guild_id, places, user_id, terms, rated, now, self._rng)
        number, round_ = tournament or (None, None)
        match = replace(match, tournament_id=number, tournament_round=round_)
        state = MatchState(replace(match, origin=origin, round_facts=round_facts))
        state = lifecycle.accepted(state, terms.opponent_id, now, self._rng)
        if tournament and self.reach.required:
            state = state._replace(match=turn_clock.paused(state.match, now))
        then = filter(None, (claim, *self.writer.on_start))
        state = await self.database.commit_under(guild_id, self.writer.add, state, *then)
        return self.publisher.announce(state)

    async def accept(self, match_id: int, user_id: int) -> MatchState:
        self.presence.touch(match_id, user_id)
        return await self.writer.change(
            match_id, lambda state, now: lifecycle.accepted(state, user_id, now, self._rng)
        )

    async def decline(self, match_id: int, user_id: int) -> MatchState:
        return await self.writer.change(
            match_id, lambda state, now: lifecycle.declined(state, user_id, now)
        )

    async def withdraw(self, match_id: int, user_id: int) -> MatchState:
        return await self.writer.change(
            match_id, lambda state, now: lifecycle.withdrawn(state, user_id, now)
        )

    async def play(self, match_id: int, user_id: int, move: Move, ply: int) -> MatchState:
        """Play a move. Raises `StalePosition` unless `ply`, the position seen, is still current."""
        state = await self.writer.change(
            match_id, lambda state, now: lifecycle.played(state, user_id, move, ply, now, self._rng)
        )
        metrics.MOVES.inc()
        return state

    async def resign(
        self, match_id: int, user_id: int, as_loss: bool = True, stamp: int | None = None
    ) -> MatchState:
        """Resign. It is refused if the match no longer fits the confirmed `stamp` and `as_loss`."""

        def decide(state: MatchState, now: float) -> MatchState:
            lifecycle.require_same_match(state.match, stamp)
            return lifecycle.resigned(state, user_id, now, as_loss)

        return await self.writer.change(match_id, decide, may_cost=as_loss)

    async def cost_of_resigning(self, match_id: int, user_id: int) -> tuple[bool, Refusal | None]:
        """Return whether resigning would be a loss, and why if not both players have moved."""
        match = lifecycle.resigned(await self.reader.get(match_id), user_id, self.clock.now()).match
        if await self.database.fetch(quotas.is_one_exit_too_many, match):
            return True, refusals.NoFreeExit(MAX_FREE_EXITS_A_DAY)
        return match.status is Status.FINISHED, None

    async def give_time(
        self, match_id: int, user_id: int, ply: int, seen: int, more: int
    ) -> MatchState:
        return await self.writer.change(
            match_id, lambda state, now: lifecycle.given_time(state, user_id, ply, seen, more, now)
        )

    async def cancel_or_void(
        self, match_id: int, seen_as: Status | None = None, stamp: int | None = None
    ) -> MatchState:
        """Cancel an active match or void a finished one. Return once all ratings are correct."""

        def decide(state: MatchState, now: float) -> MatchState:
            lifecycle.require_same_match(state.match, stamp)
            return lifecycle.cancelled_or_voided(state, now, seen_as)

        state = await self.writer.change(match_id, decide)
        if state.match.status is Status.VOIDED:
            await self.rerater.finish(state.match.guild_id)
        return state

    async def call_off(
        self, match_id: int, ending: Ending = Ending.ORGANISER, loser: Seat | None = None
    ) -> MatchState:
        return await self.writer.change(
            match_id, lambda state, now: lifecycle.called_off(state, now, ending, loser)
        )

    async def cancel_or_void_damaged(
        self, match_id: int, guild_id: int, finished: bool = False
    ) -> bool:
        """Cancel a match that cannot be replayed, and so cannot end in any other way.

        With `finished`, void it instead. Return whether there was such a match.
        """
        if not await self.writer.end_damaged(match_id, guild_id, finished):
            return False
        await self.rerater.finish(guild_id)
        return True

    async def run_timer(self, match_id: int) -> MatchState:
        def decide(state: MatchState, now: float) -> MatchState:
            touched_at = self.presence.touched_at(match_id, lifecycle.mover_of(state) or COMPUTER)
            return lifecycle.after_timer(state, now, touched_at, self.reach.required, self._rng)

        return await self.writer.change(match_id, decide)

    async def move_to_channel(
        self, match_id: int, channel_id: int | None, side: int = 0, guild_id: int | None = None
    ) -> MatchState:
        """Move one side's place to another channel, by default in the same server."""

        def decide(state: MatchState, _now: float) -> MatchState:
            place = state.match.places[side]._replace(channel_id=channel_id, wants_thread=False)
            place = place if guild_id is None else place._replace(guild_id=guild_id)
            return state._replace(match=state.match.moved(side, place))

        return await self.writer.change(match_id, decide)

    async def detach_from_channel(self, guild_id: int, channel_id: int | None = None) -> None:
        """Detach matches from a lost channel (by default, all), and withdraw challenges there."""
        async with self.database.read() as connection:
            running = await match_log.shown_in(connection, guild_id, Status.RUNNING)
            waiting = await match_log.shown_in(connection, guild_id, Status.WAITING)
        gone = [
            (match, side)
            for match in running + waiting
            for side, place in enumerate(match.places)
            if place.guild_id == guild_id and channel_id in (None, place.channel_id)
        ]
        for match, side in gone:
            try:
                await self.move_to_channel(match.id, None, side)
            except match_log.DamagedMatch as error:
                log.warning("a damaged match is skipped", cause=str(error))
            if match.status is Status.WAITING:
                with suppress(Refusal, match_log.DamagedMatch):
                    await self.withdraw(match.id, match.challenger_id)

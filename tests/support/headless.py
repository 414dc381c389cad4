"""Scenes that drive the core alone, with a clock that the scene moves."""

import asyncio
from random import Random

import pytest

from bot.app.caller import Caller
from bot.app.core import Core
from bot.engine.pieces import Rules, Seat
from bot.engine.view import legal_moves
from bot.learning.attempts import Key
from bot.matches.lifecycle import Terms
from bot.model import refusals
from bot.model.match import COMPUTER, Ending, Pace, Place, Status
from bot.tournaments.model import Format, Stage
from bot.tournaments.use_cases import TournamentPlan

HERE = Place(1, 1)
RNG = Random(3)


class SteppedClock:
    def __init__(self):
        self.time = 1_800_000_000.0

    def now(self):
        return self.time

    async def sleep(self, seconds):
        until = self.time + seconds
        while self.time < until:  # noqa: ASYNC110
            await asyncio.sleep(0.005)


async def make_a_move(core, number):
    """Moves for whichever person is to move, and returns whether there was one."""
    if mover_id := (await core.views.for_spectators(number)).mover_id:
        caller = Caller(mover_id, HERE)
        mine = await core.views.for_caller(caller, number)
        await core.play.move(caller, number, RNG.choice(legal_moves(mine.game)), mine.ply)
    return bool(mover_id)


async def clock_runs_out(core):
    terms = Terms(2, Rules.VEILED, Pace.QUICK)
    number = (await core.play.challenge(Caller(1, HERE), terms)).match.id
    await core.play.accept(Caller(2, HERE), number)
    while not (seen := await core.views.for_spectators(number)).both_have_moved:
        await make_a_move(core, number)
    while (match := (await core.views.for_spectators(number)).match).active:
        core.clock.time += 1
        await asyncio.sleep(0.02)
    assert (match.status, match.ending) == (Status.FINISHED, Ending.TIMEOUT)
    assert match.player(match.winner.other) == seen.mover_id
    assert match.moved_at >= seen.match.deadline


async def tournament(core):
    organiser, players = Caller(9, HERE, is_admin=True), [Caller(n, HERE) for n in range(1, 5)]
    plan = TournamentPlan("Spring Cup", Format.KNOCKOUT, Rules.VEILED, Pace.LIVE)
    number = (await core.organising.create(organiser, plan)).id
    for player in players:
        await core.organising.join(player, number)
    await core.organising.start(organiser, number)
    while (await core.organising.get(organiser, number)).open:
        await asyncio.sleep(0.01)
        for player in players:
            for seen in await core.views.of_caller(player, Status.RUNNING):
                assert seen.match.held_at is None
                while await make_a_move(core, seen.match.id):
                    pass
    assert (await core.organising.get(organiser, number)).stage is Stage.FINISHED
    matches = await core.director.matches(number)
    assert len(matches) >= 3 and {match.status for match in matches} == {Status.FINISHED}


async def search_and_computer(core):
    for user_id in (1, 2):
        search = await core.searching.search(user_id, HERE, Rules.VEILED, Pace.LIVE, False)
        await core.searching.pair(search)
    (found,) = await core.views.of_caller(Caller(1, HERE), Status.RUNNING)
    assert set(found.match.people) == {1, 2}

    terms = Terms(COMPUTER, Rules.VEILED, Pace.LIVE, "easy")
    number = (await core.play.challenge(Caller(3, HERE), terms)).match.id
    while (match := (await core.views.for_spectators(number)).match).active:
        if not await make_a_move(core, number):
            await asyncio.sleep(0.02)
    assert match.status is Status.FINISHED


async def use_cases_guard_themselves(core):
    chosen = Terms(2, Rules.VEILED, Pace.LIVE, seat=Seat.FIRST, rematch_of=5)
    match = (await core.play.challenge(Caller(1, HERE), chosen)).match
    assert match.rematch_of is None
    await core.play.accept(Caller(2, HERE), match.id)
    onlooker, unknown_level = Caller(3, Place(1, 2)), Terms(COMPUTER, Rules.VEILED, Pace.LIVE, "?")
    with pytest.raises(refusals.NotAPlayer, match="You are watching"):
        await core.play.move_here(onlooker, match.id)
    with pytest.raises(refusals.BoardNotHere):
        await core.play.move_here(Caller(1), match.id)
    with pytest.raises(refusals.NotAnAdmin):
        await core.moderation.cancel_or_void(onlooker, match.id, Status.RUNNING)
    with pytest.raises(refusals.CardsStillSecret):
        await core.study.replay(onlooker, match.id)
    with pytest.raises(ValueError, match="not a valid Level"):
        await core.play.challenge(onlooker, unknown_level)
    admin, plan = (
        Caller(9, HERE, True),
        TournamentPlan("Cup", Format.SWISS, Rules.VEILED, Pace.LIVE),
    )
    for refusal, request in (
        (refusals.NotAnAdmin, core.results.end_season(onlooker, 1)),
        (refusals.NobodyRanked, core.results.end_season(admin, 1)),
        (refusals.NotInAServer, core.results.history(Caller(1), 2)),
        (refusals.ComputerHasNoRecord, core.results.stats(onlooker, COMPUTER)),
        (refusals.NotInAServer, core.searching.start(Caller(3), Rules.VEILED, Pace.LIVE, False)),
        (refusals.NoSuchPosition, core.practice.puzzle(onlooker, Key("day", 10**6))),
        (refusals.OptionOfAnotherFormat, core.organising.create(admin, plan._replace(best_of=3))),
        (refusals.BadTournamentName, core.organising.create(admin, plan._replace(name=" "))),
    ):
        with pytest.raises(refusal):
            await request
    seen = await core.views.for_caller(onlooker, match.id)
    assert (seen.match.channel_id, seen.match.status) == (1, Status.RUNNING)
    assert not seen.game.own.hand


def run(scene):
    async def main():
        async with asyncio.timeout(240), Core(clock=SteppedClock(), rng=Random(1)) as core:
            await globals()[scene](core)

    asyncio.run(main())
    print("done")

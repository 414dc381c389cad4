"""Ratings and totals: changed with the match that they follow from, and redone after a void."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from weakref import WeakValueDictionary

from openskill.models import PlackettLuce

from bot.engine.pieces import Seat
from bot.engine.scoring import charm_held, geishas_held
from bot.ladder import store
from bot.model.limits import MAX_EARLY_WINS
from bot.model.match import COMPUTER, Shard
from bot.model.match_state import MatchState
from bot.model.results import Result, ResultWeight, Standing
from bot.store.database import Connection, Database

_MODEL = PlackettLuce(mu=store.FIRST_MU)
_MATCHES_A_STEP = 25
_RESULTS_A_STEP = 100


def rating_of(mu: float | None) -> int:
    """Convert a skill (mu) to a chess-like rating, on which a new player has 1500."""
    return 1500 if mu is None else round(1500 + 30 * (mu - _MODEL.mu))


async def record(connection: Connection, state: MatchState) -> tuple[Result, ...]:
    """Save a finished match's results, and update its players' ratings and totals."""
    counts = await _how_it_counts(connection, state)
    season = await store.current_season(connection, state.match.guild_id)
    results = [replace(result, counts=counts, season=season) for result in unrated(state)]
    before = [await store.standing(connection, r.guild_id, r.user_id) for r in results]
    if counts is not ResultWeight.UNRATED:
        results = rated(results, [(standing.mu, standing.sigma) for standing in before])
    for standing, result in zip(before, results, strict=True):
        await store.add_result(connection, result)
        await store.save_standing(connection, totals_with(standing, result))
    return tuple(results)


async def withdraw(connection: Connection, match_id: int) -> None:
    """Delete a match's results, and save the recalculation that is now needed."""
    struck = await store.results_of(connection, match_id)
    if not struck:
        return
    for result in struck:
        await store.remove_result(connection, result)
    rerating = store.Rerating(match_id, struck[0].guild_id, struck[-1].id)
    await store.copy_latest_skills(connection, rerating.guild_id, [r.user_id for r in struck])
    await store.save_rerating(connection, rerating)


async def rerate(connection: Connection, rerating: store.Rerating) -> store.Rerating | None:
    """Recalculate the ratings of the next few matches. Return the progress, or None when done."""
    guild_id = rerating.guild_id
    old = await store.rated_since(connection, guild_id, rerating.after_result, 2 * _MATCHES_A_STEP)
    if not old:
        return None
    # Ratings start afresh each season, so a step stays inside one.
    old = [result for result in old if result.season == old[0].season]
    firsts = {result.user_id: result.id for result in reversed(old)}
    skills, changed = await store.skills_before(connection, firsts.values()), []
    sides: dict[int, list[Result]] = {}
    for result in old:
        sides.setdefault(result.match_id, []).append(result)
    # A result without its counterpart is damaged data or, at the end, belongs to the next step.
    pairs = [pair for pair in sides.values() if len(pair) == 2]
    for pair in pairs:
        before = [skills[result.user_id] for result in pair]
        if before != [(result.mu_before, result.sigma_before) for result in pair]:
            pair = rated(pair, before)
            changed += pair
        skills |= {result.user_id: (result.mu, result.sigma) for result in pair}
    await store.rewrite_ratings(connection, changed)
    await store.copy_latest_skills(connection, guild_id, {result.user_id for result in changed})
    rerating = rerating._replace(after_result=(pairs[-1] if pairs else old)[-1].id)
    await store.save_rerating(connection, rerating)
    return rerating


async def recount(connection: Connection, so_far: Standing, after: int) -> None:
    """Save a player's totals: `so_far`, plus every result with an id above `after`."""
    rest = await store.history(connection, so_far.guild_id, so_far.user_id, None, after=after)
    totals = reduce(totals_with, reversed(rest), so_far)
    await store.save_standing(
        connection, totals.in_season(await store.current_season(connection, so_far.guild_id))
    )
    await store.copy_latest_skills(connection, so_far.guild_id, [so_far.user_id])


def rated(pair: Sequence[Result], before: Sequence[store.Skill]) -> list[Result]:
    """Return a match's two results with the skills before and after it filled in."""
    teams = [[_MODEL.rating(mu, sigma)] for mu, sigma in before]
    after = _MODEL.rate(teams, ranks=[0.0 if result.won else 1.0 for result in pair])
    results = []
    for result, old, (rating,) in zip(pair, before, after, strict=True):
        gains_nothing = result.won and result.counts is ResultWeight.LOSS_ONLY
        mu, sigma = old if gains_nothing else (rating.mu, rating.sigma)
        results.append(replace(result, mu_before=old[0], sigma_before=old[1], mu=mu, sigma=sigma))
    return results


def unrated(state: MatchState) -> list[Result]:
    """Return a finished match's result for each human player, without ratings."""
    match, game = state.match, state.game
    assert game is not None and game.outcome is not None
    return [
        Result(
            match_id=match.id,
            guild_id=match.guild_id,
            user_id=match.player(seat),
            opponent_id=match.player(seat.other),
            won=game.outcome.winner is seat,
            reason=game.outcome.reason.value,
            level=match.level,
            geishas=geishas_held(game.favor, seat),
            charm=charm_held(game.favor, seat),
            opponent_geishas=geishas_held(game.favor, seat.other),
            opponent_charm=charm_held(game.favor, seat.other),
            ended_at=match.moved_at,
        )
        for seat in Seat
        if match.player(seat) != COMPUTER
    ]


def totals_with(old: Standing, result: Result) -> Standing:
    """Return a player's totals with one more result added."""
    old = old.in_season(result.season)
    if result.opponent_id == COMPUTER:
        return replace(
            old,
            computer_wins=old.computer_wins + result.won,
            computer_losses=old.computer_losses + (not result.won),
        )
    if not result.rated:
        return replace(old, unrated=old.unrated + 1)
    new = replace(old, mu=result.mu, sigma=result.sigma, rated_at=result.ended_at)
    if not result.won:
        return replace(new, losses=old.losses + 1, streak=min(old.streak, 0) - 1)
    streak, way = max(old.streak, 0) + 1, f"by_{result.reason}"
    new = replace(new, **{way: getattr(old, way) + 1})
    return replace(new, wins=old.wins + 1, streak=streak, best_streak=max(old.best_streak, streak))


async def _how_it_counts(connection: Connection, state: MatchState) -> ResultWeight:
    """Decide how a finished match counts for ratings.

    A forfeit before the first scoring always costs the loser, but the winner gains from only
    `MAX_EARLY_WINS` of them per opponent.
    """
    match, game = state.match, state.game
    assert game is not None and game.outcome is not None
    if match.against_computer or not match.rated:
        return ResultWeight.UNRATED
    if game.scorings:
        return ResultWeight.FULL
    winner, loser = match.player(game.outcome.winner), match.player(game.outcome.winner.other)
    had = await store.early_wins(connection, match.guild_id, winner, loser)
    return ResultWeight.EARLY if had < MAX_EARLY_WINS else ResultWeight.LOSS_ONLY


class Rerater:
    """Runs recalculations, saving the progress after each step so that a crash loses nothing.

    A match that ends meanwhile is rated from the old figures, and corrected when it is reached.
    """

    def __init__(self, database: Database, revised: Callable[[int], None]) -> None:
        """Call `revised` with a server's id whenever its ratings are correct again."""
        self._database, self._revised = database, revised
        self._working: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def interrupted_servers(self, shard: Shard) -> set[int]:
        """Return the servers whose recalculation was interrupted by a restart or a failure."""
        unfinished = await self._database.fetch(store.unfinished_reratings, shard)
        return {rerating.guild_id for rerating in unfinished} - set(self._working)

    async def finish(self, guild_id: int) -> None:
        async with self._working.setdefault(guild_id, asyncio.Lock()):
            for rerating in await self._database.fetch(store.unfinished_reratings, Shard()):
                if rerating.guild_id == guild_id:
                    await self._work_through(rerating)
        self._revised(guild_id)

    async def _work_through(self, rerating: store.Rerating) -> None:
        rest: store.Rerating | None = rerating
        while rest:
            async with self._database.write(rerating.guild_id) as connection:
                rest = await rerate(connection, rest)
        players = await self._database.fetch(store.players_to_rerate, rerating)
        counted = {user_id: await self._count(rerating.guild_id, user_id) for user_id in players}
        async with self._database.write(rerating.guild_id) as connection:
            # Read the players again, since one may have been erased meanwhile.
            for user_id in await store.players_to_rerate(connection, rerating):
                await recount(connection, *counted[user_id])
            await store.finish_rerating(connection, rerating)

    async def _count(self, guild_id: int, user_id: int) -> tuple[Standing, int]:
        """Recount a player's totals. Return them with the id of the last result counted."""
        totals, last = Standing(guild_id, user_id), 0
        while True:
            page = await self._database.fetch(
                store.history, guild_id, user_id, _RESULTS_A_STEP, after=last
            )
            if not page:
                return totals, last
            totals, last = reduce(totals_with, reversed(page), totals), page[0].id

"""Ratings and totals, changed in the same transaction as the match that they come from."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from openskill.models import PlackettLuce
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.engine.pieces import Seat
from bot.engine.scoring import charm_held, geishas_held
from bot.model.limits import MAX_EARLY_WINS
from bot.model.match import COMPUTER
from bot.model.match_state import MatchState
from bot.model.results import Result, ResultWeight, Standing
from bot.store import ladder, reratings, seasons
from bot.store.reratings import Rerating, Skill

_MODEL = PlackettLuce(mu=ladder.FIRST_MU)
_MATCHES_A_STEP = 25


def rating_of(mu: float | None) -> int:
    """Convert a skill (mu) to a chess-like rating, on which a new player has 1500."""
    return 1500 if mu is None else round(1500 + 30 * (mu - _MODEL.mu))


async def record(connection: AsyncConnection, table: MatchState) -> tuple[Result, ...]:
    """Save a finished match's results, and update its players' ratings and totals."""
    counts = await _how_it_counts(connection, table)
    season = await seasons.current(connection, table.match.guild_id)
    results = [replace(result, counts=counts, season=season) for result in unrated(table)]
    before = [await ladder.standing(connection, r.guild_id, r.user_id) for r in results]
    if counts is not ResultWeight.UNRATED:
        results = rated(results, [(standing.mu, standing.sigma) for standing in before])
    for standing, result in zip(before, results, strict=True):
        await ladder.add_result(connection, result)
        await ladder.save_standing(connection, totals_with(standing, result))
    return tuple(results)


async def withdraw(connection: AsyncConnection, match_id: int) -> Rerating | None:
    """Delete a match's results, and save and return the recalculation that is now needed."""
    struck = await ladder.results_of(connection, match_id)
    if not struck:
        return None
    for result in struck:
        await ladder.remove_result(connection, result)
    rerating = Rerating(match_id, struck[0].guild_id, struck[-1].id)
    await reratings.copy_latest_skills(connection, rerating.guild_id, [r.user_id for r in struck])
    await reratings.save(connection, rerating)
    return rerating


async def rerate(connection: AsyncConnection, rerating: Rerating) -> Rerating | None:
    """Recalculate the ratings of the next few matches. Return the progress, or None when done."""
    guild_id = rerating.guild_id
    old = await ladder.rated_since(connection, guild_id, rerating.after_result, 2 * _MATCHES_A_STEP)
    if not old:
        return None
    # Ratings start afresh each season, so a step stays inside one.
    old = [result for result in old if result.season == old[0].season]
    firsts = {result.user_id: result.id for result in reversed(old)}
    skills, changed = await reratings.skills_before(connection, firsts.values()), []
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
    await ladder.rewrite_ratings(connection, changed)
    await reratings.copy_latest_skills(connection, guild_id, {result.user_id for result in changed})
    rerating = rerating._replace(after_result=(pairs[-1] if pairs else old)[-1].id)
    await reratings.save(connection, rerating)
    return rerating


async def recount(connection: AsyncConnection, so_far: Standing, after: int) -> None:
    """Save a player's totals: `so_far`, plus every result with an id above `after`."""
    rest = await ladder.history(connection, so_far.guild_id, so_far.user_id, None, after=after)
    totals = reduce(totals_with, reversed(rest), so_far)
    await ladder.save_standing(
        connection, totals.in_season(await seasons.current(connection, so_far.guild_id))
    )
    await reratings.copy_latest_skills(connection, so_far.guild_id, [so_far.user_id])


def rated(pair: Sequence[Result], before: Sequence[Skill]) -> list[Result]:
    """Return a match's two results with the skills before and after it filled in."""
    teams = [[_MODEL.rating(mu, sigma)] for mu, sigma in before]
    after = _MODEL.rate(teams, ranks=[0.0 if result.won else 1.0 for result in pair])
    results = []
    for result, old, (rating,) in zip(pair, before, after, strict=True):
        gains_nothing = result.won and result.counts is ResultWeight.LOSS_ONLY
        mu, sigma = old if gains_nothing else (rating.mu, rating.sigma)
        results.append(replace(result, mu_before=old[0], sigma_before=old[1], mu=mu, sigma=sigma))
    return results


def unrated(table: MatchState) -> list[Result]:
    """Return a finished match's result for each human player, without ratings."""
    match, game = table.match, table.game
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


async def _how_it_counts(connection: AsyncConnection, table: MatchState) -> ResultWeight:
    """Decide how a finished match counts for ratings.

    A forfeit before the first scoring always costs the loser, but the winner gains from only
    `MAX_EARLY_WINS` of them per opponent.
    """
    match, game = table.match, table.game
    assert game is not None and game.outcome is not None
    if match.against_computer or not match.rated:
        return ResultWeight.UNRATED
    if game.scorings:
        return ResultWeight.FULL
    winner, loser = match.player(game.outcome.winner), match.player(game.outcome.winner.other)
    had = await ladder.early_wins(connection, match.guild_id, winner, loser)
    return ResultWeight.EARLY if had < MAX_EARLY_WINS else ResultWeight.LOSS_ONLY

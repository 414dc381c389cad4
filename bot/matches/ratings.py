"""Ratings and totals, changed in the same transaction as the match that they come from."""

import asyncio
from dataclasses import replace
from functools import reduce

from openskill.models import PlackettLuce
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.engine.pieces import Seat
from bot.engine.scoring import charm_held, geishas_held
from bot.store import ladder
from bot.store.rows import COMPUTER, Result, Standing, Table

PROVISIONAL_BELOW = 10
_MODEL = PlackettLuce()
_Skill = tuple[float | None, float | None]


def points(mu: float | None) -> int:
    """Skill on the scale that players know from chess; a newcomer has 1500."""
    return 1500 if mu is None else round(1500 + 30 * (mu - _MODEL.mu))


async def record(connection: AsyncConnection, table: Table) -> tuple[Result, ...]:
    match = table.match
    people = [seat for seat in Seat if match.player(seat) != COMPUTER]
    before = [await ladder.standing(connection, match.guild_id, match.player(s)) for s in people]
    results = [_unrated(table, seat) for seat in people]
    if len(results) == 2:
        results = _rated(results, [(standing.mu, standing.sigma) for standing in before])
    for standing, result in zip(before, results, strict=True):
        await ladder.add_result(connection, result)
        await ladder.save_standing(connection, _counting(standing, result))
    return tuple(results)


async def strike(connection: AsyncConnection, match_id: int) -> None:
    """Leaves every rating and total as if the match had not been played."""
    struck = await ladder.results_of(connection, match_id)
    guild_id = struck[0].guild_id
    for result in struck:
        await ladder.remove_result(connection, result)
    if struck[0].mu is not None:
        later = await ladder.rated_since(connection, guild_id, struck[-1].id)
        skills = {result.user_id: (result.mu_before, result.sigma_before) for result in struck}
        await ladder.rewrite_ratings(connection, await asyncio.to_thread(_rerated, later, skills))
        for user_id, (mu, sigma) in skills.items():
            if user_id > COMPUTER:
                standing = await ladder.standing(connection, guild_id, user_id)
                await ladder.save_standing(connection, replace(standing, mu=mu, sigma=sigma))
    for user_id in (result.user_id for result in struck if result.user_id > COMPUTER):
        history = await ladder.history(connection, guild_id, user_id, None)
        recounted = reduce(_counting, reversed(history), Standing(guild_id, user_id))
        await ladder.save_standing(connection, recounted)


def _rerated(later: list[Result], skills: dict[int, _Skill]) -> list[Result]:
    """Rates again each later match that a changed skill reaches, and follows the skills along."""
    changed = []
    for pair in zip(later[::2], later[1::2], strict=True):
        if any(result.user_id in skills for result in pair):
            before = [skills.get(old.user_id, (old.mu_before, old.sigma_before)) for old in pair]
            for result in _rated(list(pair), before):
                skills[result.user_id] = result.mu, result.sigma
                changed.append(result)
    return changed


def _rated(pair: list[Result], before: list[_Skill]) -> list[Result]:
    teams = [[_MODEL.rating(mu, sigma)] for mu, sigma in before]
    after = _MODEL.rate(teams, ranks=[0.0 if result.won else 1.0 for result in pair])
    return [
        replace(result, mu_before=mu, sigma_before=sigma, mu=rating.mu, sigma=rating.sigma)
        for result, (mu, sigma), (rating,) in zip(pair, before, after, strict=True)
    ]


def _unrated(table: Table, seat: Seat) -> Result:
    match, game = table.match, table.game
    assert game is not None and game.outcome is not None
    return Result(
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


def _counting(old: Standing, result: Result) -> Standing:
    if result.opponent_id == COMPUTER:
        return replace(
            old,
            computer_wins=old.computer_wins + result.won,
            computer_losses=old.computer_losses + (not result.won),
        )
    new = replace(old, mu=result.mu, sigma=result.sigma)
    if not result.won:
        return replace(new, losses=old.losses + 1, streak=min(old.streak, 0) - 1)
    streak, way = max(old.streak, 0) + 1, f"by_{result.reason}"
    new = replace(new, **{way: getattr(old, way) + 1})
    return replace(new, wins=old.wins + 1, streak=streak, best_streak=max(old.best_streak, streak))

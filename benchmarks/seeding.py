"""Fills a database quickly with matches that replay and add up, as if they had been played."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from random import Random
from typing import Any

from sqlalchemy import Table, func, select, text

from benchmarks.engine import random_match
from bot.engine.game import Game
from bot.engine.notation import write_cards, write_move
from bot.engine.pieces import Rules, Seat
from bot.engine.scoring import charm_held, geishas_held
from bot.model.limits import TIMINGS
from bot.model.match import Pace
from bot.model.results import Standing
from bot.store import schema
from bot.store.database import Database

Row = dict[str, Any]
_BATCH = 20_000
_LONG_AGO = 1_700_000_000.0


def _match_row(number: int, guild_id: int, pair: Sequence[int], game: Game, at: float) -> Row:
    return {
        "id": number,
        "guild_id": guild_id,
        "channel_id": guild_id + 1,
        "challenger_id": pair[0],
        "opponent_id": pair[1],
        "challenger_seat": 0,
        "status": "finished" if game.outcome else "running",
        "rules": game.rules.value,
        "pace": Pace.RELAXED.value,
        "decks": " ".join(write_cards(round_.deck) for round_ in game.rounds),
        "ply": game.ply,
        "winner": game.outcome and game.outcome.winner.value,
        "ending": game.outcome and game.outcome.reason.value,
        "version": 1,
        "drawn": 1,
        "pinged": True,
        "wants_thread": False,
        "created_at": at,
        "moved_at": at,
    }


def _move_rows(number: int, game: Game) -> list[Row]:
    return [
        {"match_id": number, "ply": ply, "move": write_move(move), "played_at": _LONG_AGO}
        for ply, (_, move) in enumerate(game.moves)
    ]


def _result_row(game: Game, seat: Seat) -> Row:
    assert game.outcome is not None
    return {
        "won": game.outcome.winner is seat,
        "reason": game.outcome.reason.value,
        "geishas": geishas_held(game.favor, seat),
        "charm": charm_held(game.favor, seat),
        "opponent_geishas": geishas_held(game.favor, seat.other),
        "opponent_charm": charm_held(game.favor, seat.other),
    }


async def _insert(database: Database, rows: dict[Table, list[Row]]) -> None:
    async with database.write() as connection:
        for table, batch in rows.items():
            if batch:
                await connection.execute(table.insert(), batch)
        if not database.path:
            await connection.execute(text("SELECT setval('matches_id_seq', max(id)) FROM matches"))


async def _next_number(database: Database) -> int:
    async with database.read() as connection:
        return (await connection.scalar(select(func.max(schema.matches.c.id))) or 0) + 1


async def seed_running(
    database: Database, seats: Sequence[tuple[int, int, int]], now: float
) -> None:
    """One match half a round in for each (server, player, player), waiting on a relaxed clock."""
    rng, timing = Random(1), TIMINGS[Pace.RELAXED]
    games = [list(random_match(Rules.VEILED, rng).positions())[6] for _ in range(200)]
    clock = {"deadline": now + timing.move, "wake_at": now + timing.move - timing.warning}
    rows: dict[Table, list[Row]] = {schema.matches: [], schema.moves: []}
    for number, (guild_id, *pair) in enumerate(seats, await _next_number(database)):
        game = games[number % len(games)]
        rows[schema.matches].append(_match_row(number, guild_id, pair, game, now) | clock)
        rows[schema.moves] += _move_rows(number, game)
    await _insert(database, rows)


async def seed_finished(
    database: Database, guild_id: int, players: Sequence[int], matches: int, with_moves: int = 300
) -> None:
    """The first player is in a tenth of the matches. Only the last `with_moves` get their moves."""
    rng = Random(1)
    games = [random_match(Rules.VEILED, rng) for _ in range(100)]
    templates = [_match_row(0, guild_id, (0, 0), game, 0) for game in games]
    outcomes = [[_result_row(game, seat) for seat in Seat] for game in games]
    skill = dict.fromkeys(players, 25.0)
    played: Counter[tuple[int, int]] = Counter()
    won: Counter[tuple[int, int]] = Counter()
    first = await _next_number(database)
    end = first + matches
    for start in range(first, end, _BATCH):
        rows: dict[Table, list[Row]] = {schema.matches: [], schema.results: [], schema.moves: []}
        for number in range(start, min(start + _BATCH, end)):
            kind, at = number % len(games), _LONG_AGO + 30 * number
            pair = rng.sample(players, 2)
            if number % 10 == 0 and players[0] not in pair:
                pair[0] = players[0]
            own = {"id": number, "challenger_id": pair[0], "opponent_id": pair[1], "moved_at": at}
            rows[schema.matches].append(templates[kind] | own)
            if number >= end - with_moves:
                rows[schema.moves] += _move_rows(number, games[kind])
            for outcome, (user, opponent) in zip(outcomes[kind], (pair, pair[::-1]), strict=True):
                before = skill[user]
                skill[user] += (0.5 if outcome["won"] else -0.5) - (before - 25) / 50
                played[user, opponent] += 1
                won[user, opponent] += outcome["won"]
                who = {
                    "match_id": number,
                    "guild_id": guild_id,
                    "user_id": user,
                    "opponent_id": opponent,
                }
                rating = {"mu_before": before, "sigma_before": 3.0, "mu": skill[user], "sigma": 3.0}
                rows[schema.results].append({**outcome, **who, **rating, "ended_at": at})
        await _insert(database, rows)

    totals = {
        user: asdict(Standing(guild_id, user, mu, 3.0, streak=1, rated_at=time.time()))
        for user, mu in skill.items()
    }
    rivalries = []
    for (user, opponent), count in sorted(played.items()):
        wins = won[user, opponent]
        totals[user]["wins"] += wins
        totals[user]["losses"] += count - wins
        pairing = {"guild_id": guild_id, "user_id": user, "opponent_id": opponent}
        rivalries.append({**pairing, "played": count, "wins": wins})
    await _insert(database, {schema.standings: list(totals.values()), schema.rivalries: rivalries})

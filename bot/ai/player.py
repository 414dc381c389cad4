"""Chooses a move from a view."""

import math
from random import Random

import numpy as np

from bot.ai import fast_rules as rules
from bot.ai import network
from bot.ai.levels import Level
from bot.ai.packing import unpack_move
from bot.ai.search import Search
from bot.engine.moves import Competition, Move
from bot.engine.pieces import Rules
from bot.engine.view import View, legal_moves

# The lower levels play by instinct, and pick a move that is worse by this much e times less often.
SLOPPINESS = {Level.EASY: 0.16, Level.NORMAL: 0.04}
SENSELESS = 0.3
"""No level plays a move that throws away this much of its chance."""
# Top cards are drawn the same way, so that no arrangement gives its hidden cards away.
BLUFF_MIX = 0.02


def choose(view: View, level: Level, seed: int, effort: float = 1) -> Move:
    """Return a level's move. The same view, seed and effort always give the same one."""
    legal = legal_moves(view)
    if len(legal) == 1:
        return legal[0]
    rng = Random(seed)
    if level is Level.MASTER:
        from bot.ai.master import player as master  # It cannot be imported without numba.

        return shuffle_piles(master.choose(view, rng, effort), rng)
    with np.errstate(over="ignore"):  # The dice wrap around, which only numpy minds.
        return shuffle_piles(unpack_move(_packed_move(view, level, effort, rng)), rng)


def _packed_move(view: View, level: Level, effort: float, rng: Random) -> int:
    search = Search(network.load(), view, rng, effort if level is Level.HARD else 0)
    if level is Level.HARD:
        move = _best_move(search, view)
        if _veiled_piles(view, move):
            ways = _arrangements(move)
            chances = dict(zip(ways, search.compare(ways, 0.4), strict=True))
            move = _draw_move(chances, BLUFF_MIX, rng)
    else:
        move = _draw_move(search.instincts(), SLOPPINESS[level], rng)
        if _veiled_piles(view, move):
            move = rng.choice(_arrangements(move))
    return move


def shuffle_piles(move: Move, rng: Random) -> Move:
    """Put a Competition's piles in a random order, which then says nothing about their cards."""
    if isinstance(move, Competition) and rng.random() < 0.5:
        return Competition((move.piles[1], move.piles[0]))
    return move


def _best_move(search: Search, view: View) -> int:
    instincts = search.instincts()
    for move, worth in list(instincts.items()):
        if _veiled_piles(view, move):
            instincts.update(dict.fromkeys(_arrangements(move), worth))
    return search.best(instincts)


def _veiled_piles(view: View, move: int) -> bool:
    return view.rules is Rules.VEILED and move & 7 == rules.COMPETITION


def _arrangements(move: int) -> list[int]:
    return sorted({rules.turned(move, flips) for flips in range(4)})


def _draw_move(worths: dict[int, float], temperature: float, rng: Random) -> int:
    floor = max(worths.values()) - SENSELESS
    odds = [math.exp(worth / temperature) * (worth > floor) for worth in worths.values()]
    return rng.choices(list(worths), odds)[0]

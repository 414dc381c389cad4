"""Chooses master's move: a sure win, or the best that search finds, mixed where a veil asks it."""

import math
from collections.abc import Sequence
from random import Random

from bot.ai.master import networks
from bot.ai.master.search import Search
from bot.ai.packing import unpack_move
from bot.ai.solver import sure_wins
from bot.engine.moves import Move, VeiledPiles
from bot.engine.view import View

MIX = 0.012
"""Under a veil, a bluff or a guess that is worse by this much is made e times less often."""
POLICY_SHARE = 0.4
"""Search answers one fixed opponent. The policy's share keeps the mix balanced against others."""


def choose(view: View, rng: Random, effort: float) -> Move:
    if wins := sure_wins(view):
        return rng.choice(wins)
    search = Search(networks.load(), view, rng, effort)
    if isinstance(view.offer, VeiledPiles):
        moves = list(search.policy_worths())
    else:
        moves = search.arrangements(search.best(search.instincts()))
    return unpack_move(moves[0] if len(moves) == 1 else _draw_move(search, moves, rng))


def _draw_move(search: Search, moves: Sequence[int], rng: Random) -> int:
    instincts = search.policy_worths()
    worths = [
        POLICY_SHARE * instincts[move] + (1 - POLICY_SHARE) * chance
        for move, chance in zip(moves, search.under_a_veil(moves), strict=True)
    ]
    return rng.choices(moves, [math.exp((worth - max(worths)) / MIX) for worth in worths])[0]

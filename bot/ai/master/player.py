"""Chooses master's move: a sure win, or the best that search finds, mixed where a veil asks it."""

import math
from collections.abc import Sequence
from random import Random

from bot.ai import fast_rules as rules
from bot.ai.master import networks
from bot.ai.master.history import kind_of
from bot.ai.master.search import Search
from bot.ai.packing import unpack_move
from bot.ai.solver import sure_wins
from bot.engine.moves import Move, VeiledPiles
from bot.engine.pieces import Rules
from bot.engine.view import View

MIX = 0.012
"""Under a veil, a bluff or a guess that is worse by this much is made e times less often."""
POLICY_SHARE = 0.4
"""Search answers one fixed opponent. The policy's share keeps the mix balanced against others."""


def choose(view: View, rng: Random, effort: float) -> Move:
    if wins := sure_wins(view):
        return rng.choice(wins)
    search = Search(networks.load(), view, rng, effort)
    instincts = search.instincts()
    if isinstance(view.offer, VeiledPiles):
        return unpack_move(_mixed(search, instincts, list(instincts), rng))
    move = search.best(instincts)
    return unpack_move(_mixed(search, instincts, arrangements(search, view, move), rng))


def arrangements(search: Search, view: View, move: int) -> list[int]:
    """The moves that differ from this one only in what a veil hides, and this one."""
    if view.rules is not Rules.VEILED or kind_of(move) != rules.COMPETITION:
        return [move]
    return sorted({search.listed(rules.turned(move, flips)) for flips in range(4)})


def _mixed(search: Search, instincts: dict[int, float], moves: Sequence[int], rng: Random) -> int:
    if len(moves) == 1:
        return moves[0]
    worths = [
        POLICY_SHARE * instincts[move] + (1 - POLICY_SHARE) * chance
        for move, chance in zip(moves, search.compare(moves, 0.5), strict=True)
    ]
    return rng.choices(moves, [math.exp((worth - max(worths)) / MIX) for worth in worths])[0]

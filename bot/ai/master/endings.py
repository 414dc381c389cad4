"""The same playouts that judge a move, with a note of where each one leaves the tokens."""

from functools import cache

from bot.ai import fast_rules as rules
from bot.ai import search
from bot.ai.fast_rules import FAVOR
from bot.ai.jit import Ints, compiled
from bot.ai.master import playout
from bot.ai.master.playout import Sparring
from bot.ai.network import Network, Workspace
from bot.engine.pieces import Favor, Item, Seat


@compiled
def by_policy(sparring: Sparring, worlds: Ints, state: Ints, move: int, ends: Ints) -> float:
    total = 0.0
    for world in range(len(worlds)):
        total += playout.mean_result(sparring, worlds[world : world + 1], state, move)
        rules.score(state)
        ends[world] = state[FAVOR] << 28 | state[FAVOR + 1]
    return total / len(worlds)


@compiled
def by_instinct(
    net: Network, work: Workspace, worlds: Ints, state: Ints, move: int, seat: int, ends: Ints
) -> float:
    total = 0.0
    for world in range(len(worlds)):
        total += search.mean_result(net, work, worlds[world : world + 1], state, move, seat)
        ends[world] = state[FAVOR] << 28 | state[FAVOR + 1]
    return total / len(worlds)


@cache
def favor_of(end: int) -> Favor:
    first, second = end >> 28, end
    return tuple(
        Seat.FIRST if first >> 4 * item & 1 else Seat.SECOND if second >> 4 * item & 1 else None
        for item in Item
    )

"""A seat's chance to win an imagined world, in which neither player sees the other's cards."""

import math

from bot.ai import fast_rules as rules
from bot.ai.fast_rules import FAVOR, NOBODY, STARTER, TURN, VEILED
from bot.ai.jit import Floats, Ints, compiled
from bot.ai.master.features import describe
from bot.ai.master.networks import DEPTH, OUTPUTS, Network, Workspace, layer, run_layers
from bot.ai.network import token_position
from bot.engine.pieces import TURNS


@compiled
def movers_chance(critic: Network, work: Workspace, state: Ints) -> float:
    """Return the mover's chance between two turns, before the draw."""
    describe(state, work.rows, True)
    run_layers(critic, work, state[TURN])
    layer(critic.head[state[TURN]], work.sums[DEPTH], work.outputs[0], OUTPUTS)
    return 1 / (1 + math.exp(-work.outputs[0, 0]))


@compiled
def chance(critic: Network, openings: Floats, work: Workspace, state: Ints, seat: int) -> float:
    """Return a seat's chance between two turns, or after the last, which is scored exactly."""
    if state[TURN] < TURNS:
        favoured, result = rules.mover(state), movers_chance(critic, work, state)
    else:
        tokens = state[FAVOR], state[FAVOR + 1]
        favoured, result = rules.score(state), 1.0
        if favoured == NOBODY:
            favoured = 1 - state[STARTER]
            result = openings[state[VEILED], token_position(state, favoured)]
        state[FAVOR], state[FAVOR + 1] = tokens
    return result if favoured == seat else 1 - result

"""A move's result in imagined worlds, with the policy playing the round out for both seats."""

from typing import NamedTuple

from bot.ai import fast_rules as rules
from bot.ai.fast_rules import LUCK, OFFER, TURN
from bot.ai.jit import Ints, compiled
from bot.ai.master import critic, history, policy
from bot.ai.master.networks import Mind, Workspace
from bot.ai.master.opponent import Opponent, temperature
from bot.engine.pieces import TURNS

OWN_TEMPERATURE = 0.004
TRACE = 0.7
"""How much a result rests on the rest of the playout, rather than on the critic's opinion."""
UNJUDGED_TURNS = 2
"""The critic is first asked this many turns on: sooner, it would repeat the policy's errors."""
SAMPLES = 31


class Playouts(NamedTuple):
    """What the playouts of one decision share."""

    mind: Mind
    opponent: Opponent
    seat: int
    work: Workspace
    memo: Ints
    """Rows of a mover's knowledge, then moves in proportion to their odds."""


@compiled
def _policy_move(playouts: Playouts, state: Ints) -> int:
    key, work = history.knowledge_hash(state), playouts.work
    row = playouts.memo[history.slot_of(key, len(playouts.memo))]
    if row[SAMPLES] != key:
        net, slack = playouts.opponent.policy, temperature(playouts.opponent, state)
        if rules.mover(state) == playouts.seat:
            net, slack = playouts.mind.policy, OWN_TEMPERATURE
        size = policy.weigh(net, work, state, slack)
        index, covered = 0, work.odds[0] - (key >> 20 & 255) / 256 / SAMPLES
        for sample in range(SAMPLES):
            while covered < sample / SAMPLES and index < size - 1:
                index += 1
                covered += work.odds[index]
            row[sample] = work.moves[index]
        row[SAMPLES] = key
    return int(row[rules.roll(state, SAMPLES)])


@compiled
def _play_out(playouts: Playouts, state: Ints, move: int) -> float:
    mind, work, seat = playouts.mind, playouts.work, playouts.seat
    luck, unjudged = state[LUCK], state[TURN] + UNJUDGED_TURNS
    result, rest = 0.0, 1.0
    while state[TURN] < TURNS:
        # Luck is tied to the turn, so that rival moves are tried against the same luck.
        state[LUCK] = (luck + state[TURN] * 0x9E3779B97F4A) & (1 << 48) - 1
        history.place(state, move or _policy_move(playouts, state))
        move = 0
        if state[OFFER]:
            history.place(state, _policy_move(playouts, state))
        if unjudged < state[TURN] < TURNS:
            opinion = critic.chance(mind.critic, mind.openings, work, state, seat)
            result += rest * (1 - TRACE) * opinion
            rest *= TRACE
        rules.draw(state)
    return result + rest * critic.chance(mind.critic, mind.openings, work, state, seat)


@compiled
def mean_result(playouts: Playouts, worlds: Ints, move: int) -> float:
    """Play each world to its scoring in place, from a move or 0 for none, and return the mean."""
    total = 0.0
    for world in range(len(worlds)):
        total += _play_out(playouts, worlds[world], move)
        rules.score(worlds[world])
    return total / len(worlds)

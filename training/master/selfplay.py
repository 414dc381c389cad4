"""Rounds of the policy against itself, from which both networks get their gradients.

At each decision the critic values a few moves in the true world. The policy learns their
differences, and the critic their mean. What comes of it is a quantal-response strategy.
With a rival in the second seat, who does not learn, it is a best response instead.
"""

import math
from typing import NamedTuple

import numba
import numpy as np

from bot.ai import fast_rules as rules
from bot.ai.fast_rules import LUCK, NOBODY, OFFER, STARTER, VEILED
from bot.ai.jit import Floats, Ints, compiled
from bot.ai.master import critic, history, opponent, policy
from bot.ai.master.networks import Mind, Network, Workspace, workspace
from bot.ai.master.opponent import Opponent
from bot.engine.pieces import TURNS
from training.master import gradients
from training.selfplay import TOKEN_POSITIONS, deal, new_match, set_tokens

CANDIDATES = 4
TRACE = 0.7
"""TD(λ)'s λ."""
# Play strays, to any candidate and to any move at all, so that the critic knows what follows.
STRAY_ONE_IN, BLUNDER_ONE_IN = 16, 60


class Batch(NamedTuple):
    """Matches that are played side by side, a turn at a time, which keeps weights in the cache."""

    states: Ints
    """By turn and match, before the draw."""
    targets: Floats
    traces: Floats
    trials: Ints
    policy_slopes: Network
    critic_slopes: Network
    work: Workspace
    aside: Workspace
    back: Workspace


def batch(mind: Mind, size: int, rng: np.random.Generator) -> Batch:
    states = np.zeros((TURNS + 1, size, history.STATE_SIZE), np.int64)
    states[TURNS, :, LUCK] = rng.integers(1 << 48, size=size)
    for state in states[TURNS]:
        new_match(state)
    targets, traces = np.zeros((2, TURNS, size), np.float32)
    slopes = gradients.zeros_like(mind.policy), gradients.zeros_like(mind.critic)
    trials = np.zeros((2, history.STATE_SIZE), np.int64)
    return Batch(states, targets, traces, trials, *slopes, workspace(), workspace(), workspace())


@compiled
def _copy(source: Ints, target: Ints) -> None:
    for slot in range(history.STATE_SIZE):
        target[slot] = source[slot]


@compiled
def _draw_index(state: Ints, odds: Floats, size: int) -> int:
    """Return a random index, by odds that need not add up to one."""
    mark = 0.0
    for index in range(size):
        mark += odds[index]
    mark *= (rules.roll(state, 1 << 20) + 0.5) / (1 << 20)
    for index in range(size - 1):
        mark -= odds[index]
        if mark < 0:
            return index
    return size - 1


@compiled
def _weigh(
    mind: Mind, work: Workspace, state: Ints, temperature: float, rival: Opponent | None
) -> int:
    if rival is None or not rules.mover(state):
        return policy.weigh(mind.policy, work, state, temperature)
    return policy.weigh(rival.policy, work, state, opponent.temperature(rival, state))


@compiled
def _chance_after(
    mind: Mind, batch: Batch, state: Ints, move: int, temperature: float, rival: Opponent | None
) -> float:
    seat, work, after, answered = rules.mover(state), batch.aside, batch.trials[0], batch.trials[1]
    _copy(state, after)
    history.place(after, move)
    if not after[OFFER]:
        return critic.chance(mind.critic, mind.openings, work, after, seat)
    result = 0.0
    for index in range(_weigh(mind, work, after, temperature, rival)):
        if work.odds[index] > 1e-3:
            _copy(after, answered)
            history.place(answered, work.moves[index])
            chance = critic.chance(mind.critic, mind.openings, work, answered, seat)
            result += work.odds[index] * chance
    return result


@compiled
def _decide(
    mind: Mind, batch: Batch, state: Ints, temperature: float, rival: Opponent | None
) -> tuple[float, bool]:
    """Learns from a decision and makes it. Returns the mover's chance, and whether it strayed."""
    work, back = batch.work, batch.back
    size = _weigh(mind, work, state, temperature, rival)
    if rival is not None and rules.mover(state):
        move = work.moves[_draw_index(state, work.odds, size)]
        chance = _chance_after(mind, batch, state, move, temperature, rival)
        history.place(state, move)
        return chance, False
    tried = min(size, CANDIDATES)
    chance = all_odds = mean_error = all_weights = 0.0
    for nth in range(tried):
        index = _draw_index(state, work.odds, size)
        move, odds = work.moves[index], work.odds[index]
        work.odds[index] = 0
        result = _chance_after(mind, batch, state, move, temperature, rival)
        chance += odds * result
        all_odds += odds
        # Errors count most among the moves that are likely to be played.
        error, weight = work.worths[index] - result, math.sqrt(odds) + 0.02
        back.moves[nth], back.worths[nth], back.odds[nth] = move, error, weight
        mean_error += weight * error
        all_weights += weight
    for nth in range(tried):
        error = back.worths[nth] - mean_error / all_weights
        back.worths[nth] = error * back.odds[nth] / all_weights / policy.UNIT
    if size > 1:
        gradients.through_policy(mind.policy, batch.policy_slopes, work, back, state, tried)
    move = back.moves[0]
    if not rules.roll(state, STRAY_ONE_IN):
        move = back.moves[rules.roll(state, tried)]
    if not rules.roll(state, BLUNDER_ONE_IN):
        move = work.moves[rules.roll(state, size)]
    history.place(state, move)
    return chance / all_odds, move != back.moves[0]


@numba.njit(cache=True, nogil=True)
def play_round(mind: Mind, batch: Batch, temperature: float, rival: Opponent | None = None) -> None:
    """Plays the next round of every match, and adds to the batch's slopes."""
    states, targets, traces = batch.states, batch.targets, batch.traces
    matches = states.shape[1]
    for match in range(matches):
        state = states[0, match]
        _copy(states[TURNS, match], state)
        state[STARTER] ^= 1
        if rules.score(state) != NOBODY:
            new_match(state)
        deal(state)
        for slot in range(history.OFFERED, history.STATE_SIZE):
            state[slot] = 0
    for turn in range(TURNS):
        for match in range(matches):
            state = states[turn + 1, match]
            _copy(states[turn, match], state)
            rules.draw(state)
            targets[turn, match], strayed = _decide(mind, batch, state, temperature, rival)
            traces[turn, match] = 0 if strayed else TRACE
        for match in range(matches):
            state = states[turn + 1, match]
            if state[OFFER] and _decide(mind, batch, state, temperature, rival)[1]:
                traces[turn, match] = 0
    for turn in range(TURNS - 1, -1, -1):
        for match in range(matches):
            estimate = critic.movers_chance(mind.critic, batch.work, states[turn, match])
            error = estimate - targets[turn, match]
            gradients.through_critic(
                mind.critic, batch.critic_slopes, batch.work, batch.back, turn, error
            )
            if turn:
                targets[turn - 1, match] += traces[turn - 1, match] * error


@compiled
def refresh_openings(mind: Mind, work: Workspace, state: Ints, deals: int, rate: float) -> None:
    """Moves each token position's value towards the critic's mean over random deals."""
    state[STARTER] = 0
    for veiled in range(2):
        for position in range(TOKEN_POSITIONS):
            state[VEILED] = veiled
            set_tokens(state, position)
            mean = 0.0
            for _ in range(deals):
                deal(state)
                mean += critic.movers_chance(mind.critic, work, state) / deals
            mind.openings[veiled, position] += rate * (mean - mind.openings[veiled, position])

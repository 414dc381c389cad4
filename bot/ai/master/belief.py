"""Imagines deals that fit a view, weighted by how well the policy explains the moves in each."""

from random import Random

import numpy as np

from bot.ai import fast_rules as rules
from bot.ai.belief import Evidence, deal_to_fit, evidence_of
from bot.ai.fast_rules import COMPETITION, HAND, OFFER, TRADE_OFF, VEILED
from bot.ai.jit import Floats, Ints, compiled
from bot.ai.master import history
from bot.ai.master.networks import Workspace
from bot.ai.master.opponent import Judge, Opponent, chance_of
from bot.engine.pieces import MOVES_A_ROUND
from bot.engine.view import View

_MEMO = 1 << 15
_NEGLIGIBLE = 0.002


def imagine(
    opponent: Opponent,
    judge: Judge,
    work: Workspace,
    view: View,
    rng: Random,
    worlds: int,
    infer: bool = True,
) -> tuple[Ints, Floats]:
    """Return whole states in which the viewer would see exactly this view, and their odds."""
    states = np.zeros((worlds, history.STATE_SIZE), np.int64)
    odds = np.zeros(worlds, np.float32)
    scratch = np.zeros((3, MOVES_A_ROUND), np.int64)
    memo = np.zeros(_MEMO, np.int64), np.zeros(_MEMO, np.float32)
    _imagine(opponent, judge, work, evidence_of(view, rng), scratch, *memo, states, odds, infer)
    return states, odds


@compiled
def _imagine(
    opponent: Opponent,
    judge: Judge,
    work: Workspace,
    evidence: Evidence,
    scratch: Ints,
    keys: Ints,
    likelihoods: Floats,
    states: Ints,
    odds: Floats,
    infer: bool,
) -> None:
    moves, heaviest = scratch[0], 0.0
    for world in range(len(states)):
        state, likelihood = states[world], 1.0
        deal_to_fit(evidence, moves, scratch[1], scratch[2], state)
        rules.draw(state)
        for index in range(len(evidence.moves)):
            if infer and likelihood and rules.mover(state) != evidence.seat:
                key = history.add_to_hash(history.knowledge_hash(state), moves[index])
                slot = history.slot_of(key, _MEMO)
                if keys[slot] != key:
                    keys[slot] = key
                    likelihoods[slot] = _likelihood(opponent, judge, work, state, moves[index])
                likelihood *= likelihoods[slot]
                if likelihood < heaviest * _NEGLIGIBLE:
                    likelihood = 0
            history.place(state, moves[index])
            rules.draw(state)
        odds[world], heaviest = likelihood, max(heaviest, likelihood)


@compiled
def as_listed(state: Ints, move: int) -> int:
    """Return a move as the rules list it, with its cards and piles in order."""
    a, b, c, d = (
        rules.card_at(move, 0), rules.card_at(move, 1),
        rules.card_at(move, 2), rules.card_at(move, 3),
    )  # fmt: skip
    if history.kind_of(move) == TRADE_OFF:
        return TRADE_OFF | min(a, b) << 3 | max(a, b) << 6
    if history.kind_of(move) != COMPETITION:
        return move
    if not state[VEILED]:
        a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
    if (a, b) > (c, d):
        a, b, c, d = c, d, a, b
    return COMPETITION | a << 3 | b << 6 | c << 9 | d << 12


@compiled
def _ways_to_play(hand: int, move: int) -> int:
    """Count the ways to make a move from a hand: deals tell twins apart, and share its odds."""
    kind, ways = history.kind_of(move), 1
    for place in range(kind):
        ways *= rules.count(hand, rules.card_at(move, place))
        hand -= rules.one(rules.card_at(move, place))
    if kind == TRADE_OFF and rules.card_at(move, 0) != rules.card_at(move, 1):
        return 2 * ways
    if kind == COMPETITION and move >> 3 & 63 != move >> 9:
        return 2 * ways
    return ways


@compiled
def _likelihood(opponent: Opponent, judge: Judge, work: Workspace, state: Ints, move: int) -> float:
    """Return the chance that the mover makes this move with these very cards."""
    result = chance_of(opponent, judge, work, state, as_listed(state, move))
    if state[OFFER]:
        return result
    return result / _ways_to_play(state[HAND + rules.mover(state)], move)

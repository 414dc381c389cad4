"""Imagines deals that fit a view, weighted by how well instinct explains the moves in each."""

import math
from random import Random
from typing import NamedTuple

import numpy as np

from bot.ai import fast_rules as rules
from bot.ai.fast_rules import DRAWS, HAND, LUCK, STARTER, TAKE, TURN
from bot.ai.instinct import CARELESSNESS, memo_slot, veiled_offer, worth
from bot.ai.jit import Floats, Ints, compiled
from bot.ai.network import Network, Workspace
from bot.ai.packing import UNKNOWN, empty_table, pack_cards, pack_move
from bot.engine.pieces import HAND_SIZE, MOVES_A_ROUND, TURNS
from bot.engine.view import View

# The share of the opponent's moves that are taken to be made at random. It keeps search
# sound against people who think nothing like the network.
WHIM = 0.15
_CARDS_A_SEAT = 10
_PLAYS_BY_HAND_SIZE = (1, 1, 1, 1, 6, 20, 70, 160)


class Evidence(NamedTuple):
    seat: int
    table: Ints
    received: Ints
    moves: Ints
    unseen: int


def evidence_of(view: View, rng: Random) -> Evidence:
    return Evidence(
        int(view.me),
        empty_table(view, rng.getrandbits(48)),
        np.array(view.own.received, np.int64),
        np.array([pack_move(move) for _, move in view.log], np.int64),
        pack_cards(view.unseen),
    )


def imagine(
    net: Network, work: Workspace, view: View, rng: Random, worlds: int, infer: bool = True
) -> tuple[Ints, Floats]:
    """Return whole states in which the viewer would see exactly this view, and their odds."""
    evidence = evidence_of(view, rng)
    states = np.zeros((worlds, rules.STATE_SIZE), np.int64)
    odds = np.zeros(worlds, np.float32)
    _imagine(net, work, evidence, np.zeros((3, MOVES_A_ROUND), np.int64), states, odds, infer)
    return states, odds


@compiled
def _imagine(
    net: Network,
    work: Workspace,
    evidence: Evidence,
    scratch: Ints,
    states: Ints,
    odds: Floats,
    infer: bool,
) -> None:
    moves = scratch[0]
    for world in range(len(states)):
        state = states[world]
        deal_to_fit(evidence, moves, scratch[1], scratch[2], state)
        rules.draw(state)
        likelihood = 1.0
        for index in range(len(evidence.moves)):
            if infer and rules.mover(state) != evidence.seat:
                likelihood *= _likelihood(net, work, state, moves[index])
            rules.play(state, moves[index])
        odds[world] = likelihood


@compiled
def deal_to_fit(evidence: Evidence, moves: Ints, theirs: Ints, due: Ints, state: Ints) -> None:
    """Fill in the unknown cards at random, and deal so that every move can be played."""
    dice, unseen = evidence.table, evidence.unseen
    order = int(evidence.seat == dice[STARTER])
    size = turn = 0
    for index in range(len(evidence.moves)):
        move = evidence.moves[index]
        if move & 7 < TAKE:
            for place in range(move & 7 if turn % 2 == order else 0):
                card = rules.card_at(move, place)
                if card == UNKNOWN:
                    card = rules.pick(dice, unseen)
                    unseen -= rules.one(card)
                    move ^= (UNKNOWN ^ card) << 3 + 3 * place
                theirs[size], due[size] = card, HAND_SIZE + 1 + turn // 2
                size += 1
            turn += 1
        moves[index] = move

    rules.copy(dice, state)
    # A card that was played arrived at any time before; the cards played first choose first.
    arrived = 0
    for index in range(_CARDS_A_SEAT):
        if index >= size:
            theirs[index], due[index] = rules.pick(dice, unseen), _CARDS_A_SEAT
            unseen -= rules.one(theirs[index])
        place = rules.roll(dice, due[index])
        while arrived >> place & 1:
            place = rules.roll(dice, due[index])
        arrived |= 1 << place
        _give(state, 1 - evidence.seat, place, theirs[index])
    for place in range(_CARDS_A_SEAT):
        if place < len(evidence.received):
            card = evidence.received[place]
        else:
            card = rules.pick(dice, unseen)
            unseen -= rules.one(card)
        _give(state, evidence.seat, place, card)
    state[LUCK] = rules.roll(dice, 1 << 24) << 24 | rules.roll(dice, 1 << 24)


@compiled
def _give(state: Ints, seat: int, place: int, card: int) -> None:
    if place < HAND_SIZE:
        state[HAND + seat] += rules.one(card)
    else:
        state[DRAWS] |= card << 3 * (2 * (place - HAND_SIZE) + (seat != state[STARTER]))


@compiled
def _likelihood(net: Network, work: Workspace, state: Ints, move: int) -> float:
    """Return the chance that the mover makes this move with these very cards."""
    if veiled_offer(state) or (state[TURN] >= TURNS - 2 and move & 7 < rules.COMPETITION):
        return 1.0
    total = work.memo_totals[memo_slot(net, work, state)]
    reasoned = math.exp(worth(net, work, state, move) / CARELESSNESS) / total
    if move & 7 >= TAKE:
        return float((1 - WHIM) * reasoned + WHIM / 2)
    hand, played, size = state[HAND + rules.mover(state)], rules.cards_of(move), 0
    for item in range(7):
        size += rules.count(hand, item)
        # Twins share their move's chance: either could have been the card on the table.
        for nth in range(rules.count(played, item)):
            reasoned *= (nth + 1) / (rules.count(hand, item) - nth)
    return float((1 - WHIM) * reasoned + WHIM / _PLAYS_BY_HAND_SIZE[size])

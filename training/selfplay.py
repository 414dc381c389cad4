"""Rounds of the network against itself, as examples to learn from."""

import math

from bot.ai import fast_rules as rules
from bot.ai.fast_rules import COMPETITION, DRAWS, FAVOR, HAND, NOBODY, OFFER, STARTER, TURN, VEILED
from bot.ai.instinct import round_result, weigh_moves
from bot.ai.jit import Floats, Ints, compiled
from bot.ai.network import Network, Workspace, chance, describe
from bot.engine.pieces import TURNS

TOKEN_POSITIONS = 3**7
TRACE = 0.6
"""TD(λ)'s λ: how much a target trusts what really followed over the next estimate."""
TEMPERATURE = 0.012
BLUNDER_ONE_IN = 25


@compiled
def deal(state: Ints) -> None:
    """Start a round from the tokens and the starter in the state, short of the first draw."""
    for slot in range(FAVOR):
        state[slot] = 0
    state[TURN] = state[DRAWS] = state[OFFER] = 0
    rest = rules.EVERY_CARD
    for index in range(20):
        item = rules.pick(state, rest)
        rest -= rules.one(item)
        if index < TURNS:
            state[DRAWS] |= item << 3 * index
        else:
            state[HAND + index % 2] += rules.one(item)


@compiled
def set_tokens(state: Ints, position: int) -> None:
    state[FAVOR] = state[FAVOR + 1] = 0
    for item in range(6, -1, -1):
        if position % 3:
            state[FAVOR + position % 3 - 1] += rules.one(item)
        position //= 3


@compiled
def new_match(state: Ints) -> None:
    """One match in five starts from random tokens, so that rare positions are learned too."""
    state[VEILED] = rules.roll(state, 2)
    for slot in range(FAVOR):
        state[slot] = 0
    while True:
        set_tokens(state, 0 if rules.roll(state, 5) else rules.roll(state, TOKEN_POSITIONS))
        if rules.score(state) == NOBODY:
            return


@compiled
def _sampled_move(net: Network, work: Workspace, state: Ints) -> int:
    best, best_worth = 0, -1e9
    for index in range(weigh_moves(net, work, state)):
        noise = -math.log(-math.log((rules.roll(state, 1 << 20) + 0.5) / (1 << 20)))
        if work.worths[index] + TEMPERATURE * noise > best_worth:
            best, best_worth = index, work.worths[index] + TEMPERATURE * noise
    return int(work.moves[best])


@compiled
def play_rounds(net: Network, work: Workspace, state: Ints, rows: Ints, targets: Floats) -> None:
    """Fills in one example for each stage of each round: rows[stage, round], and its target."""
    new_match(state)
    for example in range(rows.shape[1]):
        deal(state)
        blunders = 0
        while True:
            if not state[OFFER]:
                for seat in range(2):
                    stage = describe(state, seat, work.rows)
                    describe(state, seat, rows[stage, example])
                    targets[stage, example] = chance(net, work, state, seat)
                if state[TURN] == TURNS:
                    break
                rules.draw(state)
            if not state[OFFER] and not rules.roll(state, BLUNDER_ONE_IN):
                blunders |= 1 << state[TURN]
                move = work.moves[rules.roll(state, rules.list_moves(state, work.moves, False))]
            else:
                move = _sampled_move(net, work, state)
            if move & 7 == COMPETITION:
                move = rules.turned(move, rules.roll(state, 4))
            rules.place(state, move)
        for order in range(2):
            future = round_result(net, state, state[STARTER] ^ order)
            for turn in range(TURNS, -1, -1):
                estimate = targets[2 * turn + order, example]
                # What follows a deliberate blunder says nothing about the position before it.
                target = estimate if blunders >> turn & 1 else future
                targets[2 * turn + order, example] = target
                future = TRACE * target + (1 - TRACE) * estimate
        state[STARTER] ^= 1
        if rules.score(state) != NOBODY:
            new_match(state)


@compiled
def fill_openings(net: Network, work: Workspace, state: Ints, deals: int) -> None:
    """Sets each token position's value to both seats' mean estimate over random deals."""
    state[STARTER] = 0
    for veiled in range(2):
        for position in range(TOKEN_POSITIONS):
            state[VEILED] = veiled
            set_tokens(state, position)
            total = 0.0
            for _ in range(deals):
                deal(state)
                total += chance(net, work, state, 0) + 1 - chance(net, work, state, 1)
            net.openings[veiled, position] = total / (2 * deals)

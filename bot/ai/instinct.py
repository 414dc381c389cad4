"""Play without search: each move is worth what the network makes of the table after it.

This is the whole of the lower levels, and search's model of both players.
"""

import math

from bot.ai import fast_rules as rules
from bot.ai.jit import Ints, compiled
from bot.ai.network import Network, Workspace, chance, token_position
from bot.engine.pieces import TURNS

# How far a chooser strays from the answer that hurts the giver most, since they cannot see
# the giver's hand, nor under a veil half of the offer.
OPEN_DOUBT, VEILED_DOUBT = 0.08, 0.2
# A move that is worse by this much is taken to be played e times less often.
CARELESSNESS = 0.035
_GUESSES_UNDER_A_VEIL = 6


@compiled
def veiled_offer(state: Ints) -> bool:
    return bool(state[rules.VEILED] and state[rules.OFFER] & 7 == rules.COMPETITION)


@compiled
def worth(net: Network, work: Workspace, state: Ints, move: int) -> float:
    """Return the mover's chance after a move. An answer sees the whole offer."""
    seat, kind = rules.mover(state), move & 7
    after, answered = work.trial[0], work.trial[1]
    rules.copy(state, after)
    rules.place(after, move)
    if not after[rules.OFFER]:
        return chance(net, work, after, seat)
    doubt = VEILED_DOUBT if veiled_offer(after) else OPEN_DOUBT
    total = weights = 0.0
    for choice in range(3 if kind == rules.GIFT else 2):
        answer = rules.TAKE_PILE | choice << 3
        if kind == rules.GIFT:
            answer = rules.TAKE | rules.card_at(move, choice) << 3
            if choice and rules.card_at(move, choice) == rules.card_at(move, choice - 1):
                continue
        rules.copy(after, answered)
        rules.place(answered, answer)
        result = chance(net, work, answered, seat)
        weight = math.exp(-result / doubt)
        total += weight * result
        weights += weight
    return total / weights


@compiled
def weigh_moves(net: Network, work: Workspace, state: Ints) -> int:
    """Fill in the workspace's moves and their worths, from the mover's knowledge alone."""
    size = rules.list_moves(state, work.moves, False)
    if not veiled_offer(state):
        for index in range(size):
            work.worths[index] = worth(net, work, state, work.moves[index])
        return size
    seat, offer = rules.mover(state), state[rules.OFFER]
    unseen = rules.EVERY_CARD - state[rules.SHOWN] - state[rules.SHOWN + 1]
    unseen -= state[rules.HAND + seat] + state[rules.HIDDEN + seat] + state[rules.TRADED + seat]
    unseen -= rules.one(rules.card_at(offer, 0)) + rules.one(rules.card_at(offer, 2))
    tops = offer & ~(7 << 6 | 7 << 12)
    work.worths[0] = work.worths[1] = 0
    for _ in range(_GUESSES_UNDER_A_VEIL // 2):
        x = rules.pick(state, unseen)
        y = rules.pick(state, unseen - rules.one(x))
        for guess in (x << 6 | y << 12, y << 6 | x << 12):
            state[rules.OFFER] = tops | guess
            for index in range(2):
                result = worth(net, work, state, work.moves[index])
                work.worths[index] += result / _GUESSES_UNDER_A_VEIL
    state[rules.OFFER] = offer
    return size


@compiled
def memo_slot(net: Network, work: Workspace, state: Ints) -> int:
    """Return the memo's slot with the mover's best move and their total odds, filled if need be."""
    seat = rules.mover(state)
    key = state[rules.USED] << 4 | state[rules.USED + 1] | state[rules.OFFER] << 8 | seat << 30
    for slot in (
        rules.SHOWN,
        rules.SHOWN + 1,
        rules.HAND + seat,
        rules.HIDDEN + seat,
        rules.TRADED + seat,
    ):
        key = (key ^ key >> 29) * 6364136223846793005 + state[slot]
    key = (key ^ key >> 29) * 6364136223846793005
    slot = key >> 40 & len(work.memo) - 1
    if work.memo[slot, 0] != key or veiled_offer(state):
        best, total = 0, 0.0
        for index in range(weigh_moves(net, work, state)):
            total += math.exp(work.worths[index] / CARELESSNESS)
            if work.worths[index] > work.worths[best]:
                best = index
        work.memo[slot, 0], work.memo[slot, 1] = key, work.moves[best]
        work.memo_totals[slot] = total
    return int(slot)


@compiled
def play_out(net: Network, work: Workspace, state: Ints, seat: int) -> float:
    """Return a seat's chance once both sides have played the round out by instinct."""
    luck = state[rules.LUCK]
    while state[rules.TURN] < TURNS:
        # Luck is tied to the turn, so that rival moves are tried against the same luck.
        state[rules.LUCK] = (luck + state[rules.TURN] * 0x9E3779B97F4A) & (1 << 48) - 1
        move = work.memo[memo_slot(net, work, state), 1]
        if move & 7 == rules.COMPETITION:
            move = rules.turned(move, rules.roll(state, 4))
        rules.play(state, move)
    return round_result(net, state, seat)


@compiled
def round_result(net: Network, state: Ints, seat: int) -> float:
    winner = rules.score(state)
    if winner != rules.NOBODY:
        return 1.0 if winner == seat else 0.0
    starter = 1 - state[rules.STARTER]
    opening = float(net.openings[state[rules.VEILED], token_position(state, starter)])
    return opening if starter == seat else 1 - opening

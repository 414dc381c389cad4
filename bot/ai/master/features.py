"""A state as rows of a network's table: three for each geisha, and one for the round's phase."""

from itertools import product

import numpy as np

from bot.ai import fast_rules as rules
from bot.ai.fast_rules import (
    COMPETITION,
    EVERY_CARD,
    FAVOR,
    GIFT,
    HAND,
    HIDDEN,
    OFFER,
    SHOWN,
    TRADED,
    USED,
    VEILED,
    count,
)
from bot.ai.jit import Ints, compiled
from bot.ai.master.history import CHOSEN, OFFERED, kind_of, share
from bot.engine.pieces import CHARM

FEATURES = 3 * 7 + 1
PHASE = FEATURES - 1
_PASTS = 4 * 2 * 3 * 3 * 3
_MAX_LEAD = max(CHARM)
FIRST_PHASE_ROW = 2 * _PASTS
FIRST_STANDING_ROW = FIRST_PHASE_ROW + 3 * 2 * 16 * 16


def _number_standings() -> tuple[Ints, int]:
    """Number the table's rows. Geishas of equal charm share them, as the rules treat them alike."""
    rows = np.zeros((4, 2 * _MAX_LEAD + 1, 6, 6, 3, 6, 3), np.int64)
    size = FIRST_STANDING_ROW
    for charm, lead, *cards in product(*map(range, rows.shape[:-1])):
        if abs(lead - _MAX_LEAD) + sum(cards) <= charm + 2:
            rows[(charm, lead, *cards)] = range(size, size + 3)
            size += 3
    return rows, size


_STANDINGS, ROW_COUNT = _number_standings()


@compiled
def _past(state: Ints, seat: int, item: int, face_down_too: bool) -> int:
    row = count(EVERY_CARD, item) - 2
    row = 2 * row + face_down_too * count(state[HIDDEN + seat], item)
    row = 3 * row + face_down_too * count(state[TRADED + seat], item)
    row = 3 * row + min(2, count(state[OFFERED + seat], item))
    return 3 * row + min(2, count(state[CHOSEN + seat], item))


@compiled
def describe(state: Ints, rows: Ints, all_seeing: bool) -> None:
    """Fill in the rows from the mover's side. Even the all-seeing do not know the deck's order."""
    seat, offer = rules.mover(state), state[OFFER]
    other = 1 - seat
    mine, theirs = state[SHOWN + seat] + state[HIDDEN + seat], state[SHOWN + other]
    gone = state[TRADED + seat]
    # The cards in sight that are still to be won: their hand, a Gift, or two piles.
    loose = rival_pile = pending = 0
    if all_seeing:
        theirs += state[HIDDEN + other]
        gone += state[TRADED + other]
        loose = state[HAND + other]
    elif kind_of(offer) == GIFT:
        loose, pending = rules.cards_of(offer), 1
    elif kind_of(offer) == COMPETITION:
        one, two = share(offer, 0, state[VEILED]), share(offer, 1, state[VEILED])
        loose, rival_pile, pending = min(one, two), max(one, two), 2
    unseen = EVERY_CARD - mine - theirs - gone - state[HAND + seat] - loose - rival_pile
    for item in range(7):
        rows[3 * item] = _STANDINGS[
            count(EVERY_CARD, item) - 2,
            _MAX_LEAD + count(mine, item) - count(theirs, item),
            count(state[HAND + seat], item),
            count(loose, item),
            count(rival_pile, item),
            count(unseen, item),
            count(state[FAVOR + seat] + 2 * state[FAVOR + other], item),
        ]
        rows[3 * item + 1] = _past(state, seat, item, True)
        rows[3 * item + 2] = _PASTS + _past(state, other, item, all_seeing)
    phase = pending << 9 | state[VEILED] << 8 | state[USED + seat] << 4 | state[USED + other]
    rows[PHASE] = FIRST_PHASE_ROW + phase

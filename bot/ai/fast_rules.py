"""The rules of one round again, packed into integers for search. A test holds them to the engine.

A set of cards has four bits for each item's count, so sets add and subtract as numbers.
A move has three bits for its kind, then three for each card.
"""

from bot.ai.jit import Ints, compiled
from bot.engine.pieces import CHARM, TURNS

# A state's slots. The first six take a seat's number as an offset.
HAND, SHOWN, TRADED, HIDDEN, USED, FAVOR = 0, 2, 4, 6, 8, 10
TURN, STARTER, VEILED, DRAWS, OFFER, LUCK = 12, 13, 14, 15, 16, 17
STATE_SIZE = 18

SECRET, TRADE_OFF, GIFT, COMPETITION, TAKE, TAKE_PILE = 1, 2, 3, 4, 5, 6
MAX_MOVES = 512
NOBODY = -1
EVERY_CARD = sum(charm << 4 * item for item, charm in enumerate(CHARM))
_BORROW_GUARDS = 0x8888888


@compiled
def one(item: int) -> int:
    return 1 << 4 * item


@compiled
def count(cards: int, item: int) -> int:
    return cards >> 4 * item & 15


@compiled
def holds(cards: int, wanted: int) -> bool:
    return ((cards | _BORROW_GUARDS) - wanted) & _BORROW_GUARDS == _BORROW_GUARDS


@compiled
def card_at(move: int, place: int) -> int:
    return move >> 3 + 3 * place & 7


@compiled
def cards_of(move: int) -> int:
    cards = 0
    for place in range(move & 7):
        cards += one(card_at(move, place))
    return cards


@compiled
def roll(state: Ints, sides: int) -> int:
    """Roll a die whose seed is in the state, so that copies of a state share their luck."""
    state[LUCK] = (state[LUCK] * 25214903917 + 11) & (1 << 48) - 1
    return int((state[LUCK] >> 17) * sides >> 31)


@compiled
def pick(state: Ints, cards: int) -> int:
    """Return one card of a set, at random."""
    total = 0
    for item in range(7):
        total += count(cards, item)
    place = roll(state, total)
    for item in range(6):
        place -= count(cards, item)
        if place < 0:
            return item
    return 6


@compiled
def copy(source: Ints, target: Ints) -> None:
    for slot in range(STATE_SIZE):
        target[slot] = source[slot]


@compiled
def mover(state: Ints) -> int:
    return int((state[STARTER] + state[TURN] + (state[OFFER] != 0)) & 1)


@compiled
def taken(offer: int, answer: int) -> int:
    """Return the cards that an answer gives the chooser."""
    choice = card_at(answer, 0)
    if offer & 7 == GIFT:
        return one(choice)
    return one(card_at(offer, 2 * choice)) + one(card_at(offer, 2 * choice + 1))


@compiled
def place(state: Ints, move: int) -> None:
    """Play a move, stopping short of the next turn's draw."""
    seat, kind = mover(state), move & 7
    if kind >= TAKE:
        share = taken(state[OFFER], move)
        state[SHOWN + seat] += share
        state[SHOWN + 1 - seat] += cards_of(state[OFFER]) - share
        state[OFFER] = 0
    else:
        state[HAND + seat] -= cards_of(move)
        state[USED + seat] |= 1 << kind - 1
        if kind >= GIFT:
            state[OFFER] = move
            return
        state[(HIDDEN if kind == SECRET else TRADED) + seat] = cards_of(move)
    state[TURN] += 1


@compiled
def draw(state: Ints) -> None:
    if state[OFFER] == 0 and state[TURN] < TURNS:
        state[HAND + mover(state)] += one(state[DRAWS] >> 3 * state[TURN] & 7)


@compiled
def play(state: Ints, move: int) -> None:
    place(state, move)
    draw(state)


@compiled
def score(state: Ints) -> int:
    """Move the tokens, and return the winner or NOBODY."""
    for item in range(7):
        first = count(state[SHOWN] + state[HIDDEN], item)
        second = count(state[SHOWN + 1] + state[HIDDEN + 1], item)
        if first != second:
            seat = int(second > first)
            state[FAVOR + seat] |= one(item)
            state[FAVOR + 1 - seat] &= ~one(item)
    by_geishas = by_charm = NOBODY
    for seat in range(2):
        geishas = charm = 0
        for item in range(7):
            held = count(state[FAVOR + seat], item)
            geishas += held
            charm += held * count(EVERY_CARD, item)
        if geishas >= 4:
            by_geishas = seat
        if charm >= 11:
            by_charm = seat
    if by_charm == NOBODY or (state[VEILED] and by_geishas != NOBODY):
        return by_geishas
    return by_charm


@compiled
def list_moves(state: Ints, moves: Ints, with_tops: bool) -> int:
    """Fill in the distinct moves and return how many. Without tops, piles count as sets."""
    size, offer = 0, state[OFFER]
    if offer & 7 == COMPETITION:
        moves[0], moves[1] = TAKE_PILE, TAKE_PILE | 1 << 3
        return 2
    if offer:
        for item in range(7):
            if count(cards_of(offer), item):
                moves[size] = TAKE | item << 3
                size += 1
        return size
    hand, used = state[HAND + mover(state)], state[USED + mover(state)]
    for a in range(7):
        if not count(hand, a):
            continue
        if not used & 1:
            moves[size] = SECRET | a << 3
            size += 1
        for b in range(0 if with_tops else a, 7):
            if not count(hand - one(a), b):
                continue
            pair, rest = a << 3 | b << 6, hand - one(a) - one(b)
            if a <= b and not used & 2:
                moves[size] = TRADE_OFF | pair
                size += 1
            for c in range(a, 7):
                if not count(rest, c):
                    continue
                if a <= b <= c and not used & 4:
                    moves[size] = GIFT | pair | c << 9
                    size += 1
                if used & 8:
                    continue
                for d in range(b if c == a else 0 if with_tops else c, 7):
                    if count(rest - one(c), d):
                        moves[size] = COMPETITION | pair | c << 9 | d << 12
                        size += 1
    return size


@compiled
def turned(move: int, flips: int) -> int:
    """Return a Competition with the first pile (bit 0) or the second (bit 1) turned upside down."""
    result = COMPETITION
    for place in range(4):
        result |= card_at(move, place ^ (flips >> place // 2 & 1)) << 3 + 3 * place
    return result

"""The compiled rules' state, with a memory of who offered and who chose which cards."""

from bot.ai import fast_rules as rules
from bot.ai.fast_rules import GIFT, HAND, HIDDEN, OFFER, SHOWN, TAKE, TRADED, USED, VEILED
from bot.ai.jit import Ints, compiled

# Both take a seat's number as an offset.
OFFERED, CHOSEN = rules.STATE_SIZE, rules.STATE_SIZE + 2
STATE_SIZE = rules.STATE_SIZE + 4


@compiled
def kind_of(move: int) -> int:
    return move & 7


@compiled
def place(state: Ints, move: int) -> None:
    """Play a move, stopping short of the next turn's draw."""
    if kind_of(move) >= TAKE:
        seat = rules.mover(state)
        state[CHOSEN + seat] += rules.taken(state[OFFER], move)
        state[OFFERED + 1 - seat] += rules.cards_of(state[OFFER])
    rules.place(state, move)


@compiled
def share(offer: int, choice: int, veiled: bool) -> int:
    """Return one card of a Gift, or what shows of one pile of a Competition."""
    if kind_of(offer) == GIFT:
        return rules.one(rules.card_at(offer, choice))
    top = rules.one(rules.card_at(offer, 2 * choice))
    return top if veiled else top + rules.one(rules.card_at(offer, 2 * choice + 1))


@compiled
def showing(offer: int, veiled: bool) -> int:
    """Return the cards of an offer that its chooser sees."""
    if kind_of(offer) == GIFT:
        return rules.cards_of(offer)
    return share(offer, 0, veiled) + share(offer, 1, veiled)


@compiled
def add_to_hash(key: int, value: int) -> int:
    return ((key ^ key >> 29) + value) * 6364136223846793005


@compiled
def knowledge_hash(state: Ints) -> int:
    """Return a hash of what the policy takes from a state, within one round."""
    seat, offer = rules.mover(state), state[OFFER]
    if state[VEILED] and kind_of(offer) != GIFT:
        offer &= ~(7 << 6 | 7 << 12)
    key = add_to_hash(1, offer << 9 | seat << 8 | state[USED] << 4 | state[USED + 1])
    for slot in (HAND + seat, HIDDEN + seat, TRADED + seat):
        key = add_to_hash(key, state[slot])
    for slot in (SHOWN, OFFERED, CHOSEN):
        key = add_to_hash(key, state[slot] << 28 | state[slot + 1])
    return key


@compiled
def slot_of(key: int, slots: int) -> int:
    return key >> 40 & slots - 1

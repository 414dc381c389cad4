"""A match in words: the moves, the table and the scoring."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.engine.moves import (
    Answer,
    Competition,
    FaceDown,
    Gift,
    Pile,
    Secret,
    SeenMove,
    Take,
    TakePile,
    TradeOff,
    VeiledPiles,
    divide,
)
from bot.engine.pieces import Favor, Item, Rules, Seat, listed, named
from bot.engine.scoring import (
    CHARM_TO_WIN,
    GEISHAS_TO_WIN,
    Reason,
    Scoring,
    charm_held,
    geishas_held,
)
from bot.engine.view import View
from bot.screens.words import counted, sentence


class Names(NamedTuple):
    """What each seat is called, mid-sentence."""

    first: str
    second: str

    @property
    def seats(self) -> tuple[Seat, Seat]:
        """The reader's own first, so that a listener always knows whose number comes first."""
        near = Seat.SECOND if self.second == "you" else Seat.FIRST
        return near, near.other

    def does(self, seat: Seat, verb: str) -> str:
        return f"{self[seat]} {verb}{'' if self[seat] == 'you' else 's'}"

    def short(self, seat: Seat) -> str:
        """For lines that are heard seven times over."""
        return self[seat].removeprefix("your ").removeprefix("the ")

    def whose(self, seat: Seat) -> str:
        return "your" if self[seat] == "you" else f"{self[seat]}’s"


def pile_words(pile: Pile, rules: Rules) -> str:
    return f"{pile[0].label} {'over' if rules is Rules.VEILED else '+'} {pile[1].label}"


def move_words(move: SeenMove, rules: Rules) -> str:
    """A move as a noun: "a Gift of Fan, Tea and Tea"."""
    match move:
        case FaceDown(action):
            return f"a {action.label}"
        case Secret() | TradeOff() | Gift():
            return f"a {move.action.label} of {named(move.cards)}"
        case Competition((one, two)):
            return f"a Competition of {pile_words(one, rules)} against {pile_words(two, rules)}"
        case VeiledPiles((one_top, two_top)):
            return f"a Competition, with {one_top.label} and {two_top.label} on top"
        case Take(card):
            return f"taking {card.label}"
        case TakePile(index):
            return f"taking pile {index + 1}"


def move_lines(view: View, names: Names) -> list[str]:
    """One line for each of this round's moves."""
    return _log_lines(view.log, view.rules, names)


def last_turn_lines(end: Scoring, rules: Rules, names: Names) -> list[str]:
    """What came just before a scoring, which the next deal sweeps away."""
    plays = [index for index, (_, move) in enumerate(end.log) if not isinstance(move, Answer)]
    return _log_lines(end.log, rules, names)[plays[-2] + 1 :] if plays else []


def _log_lines(log: Sequence[tuple[Seat, SeenMove]], rules: Rules, names: Names) -> list[str]:
    told, offer = [], None
    for seat, move in log:
        if isinstance(move, Answer):
            taken, left = divide(offer, move)
            told.append(
                f"{names[seat]} took {named(taken)}; {names[seat.other]} got {named(left)}."
            )
        else:
            offer = move if isinstance(move, Gift | Competition) else None
            verb = "played" if isinstance(move, FaceDown | Secret | TradeOff) else "offered"
            told.append(f"{names[seat]} {verb} {move_words(move, rules)}.")
    return [sentence(line) for line in told]


def holdings(favor: Favor, seat: Seat) -> str:
    return f"{counted(geishas_held(favor, seat), 'geisha')} and {charm_held(favor, seat)} charm"


def table_lines(view: View, names: Names) -> list[str]:
    """The round, one line a geisha, then one a player."""
    told = [f"The table in round {view.round_number}."]
    for item, holder in zip(Item, view.favor, strict=True):
        cards = ", ".join(f"{names.short(seat)} {view.counted(seat, item)}" for seat in names.seats)
        secret = ", counting your Secret" if view.own.secret is item else ""
        favor = "centre" if holder is None else names.short(holder)
        told.append(f"{item.label}, {item.charm} charm: {cards}{secret}. Token: {favor}.")
    for seat in names.seats:
        left = listed(action.label for action in view.actions[seat])
        held = sentence(f"{names.does(seat, 'hold')} {holdings(view.favor, seat)}")
        hand = counted(view.hand_sizes[seat], "card")
        told.append(f"{held}, with {hand} in hand. Actions left: {left}.")
    if view.offer:
        told.append(f"On offer: {move_words(view.offer, view.rules)}.")
    return [*told, f"Deck: {counted(view.deck_size, 'card')}."]


def scoring_lines(end: Scoring, names: Names) -> list[str]:
    told = [
        sentence(f"{names.whose(seat)} Secret was {end.secrets[seat].label}.")
        for seat in names.seats
    ]
    for item, before, after in zip(Item, end.before, end.after, strict=True):
        cards = ", ".join(
            f"{names.short(seat)} {end.sides[seat].count(item)}" for seat in names.seats
        )
        token = "stays in the centre"
        if after is not None:
            token = f"{'stays with' if after is before else 'moves to'} {names[after]}"
        told.append(f"{item.label}, {item.charm} charm: {cards}. Her token {token}.")
    return told


def tie_words(end: Scoring, names: Names) -> str:
    """The tokens that stayed where they were because their geisha was tied."""
    tied = [item for item in Item if end.sides[0].count(item) == end.sides[1].count(item)]
    places = [*((seat, f"with {names[seat]}") for seat in names.seats), (None, "in the centre")]
    return " ".join(
        f"A tie keeps {named(kept)} {place}."
        for holder, place in places
        if (kept := [item for item in tied if end.after[item] is holder])
    )


def verdict(end: Scoring, names: Names) -> str:
    """Why someone won, or why play goes on."""
    if end.outcome is None:
        first, second = (
            f"{names.does(seat, 'hold')} {holdings(end.after, seat)}" for seat in names.seats
        )
        return sentence(
            f"{first}; {second}. Nobody has {GEISHAS_TO_WIN} geishas or {CHARM_TO_WIN} charm, "
            "so the tokens stay and play goes on."
        )
    winner, loser = end.outcome.winner, end.outcome.winner.other
    told = f"{names.does(winner, 'win')} with {holdings(end.after, winner)}, "
    told += f"against {holdings(end.after, loser)}."
    if end.outcome.reason is Reason.GEISHAS and charm_held(end.after, loser) >= CHARM_TO_WIN:
        told += " Under veiled rules, 4 geishas beat 11 charm."
    elif geishas_held(end.after, loser) >= GEISHAS_TO_WIN:
        told += " Under classic rules, 11 charm beats 4 geishas."
    return sentence(told)


def outcome_words(view: View, names: Names) -> str:
    if view.outcome is None:
        return "The match is unfinished."
    if view.outcome.by_play:
        return verdict(view.scorings[-1], names)
    winner = view.outcome.winner
    how = "resigned" if view.outcome.reason is Reason.RESIGNATION else "ran out of time"
    return sentence(f"{names.does(winner, 'win')}: {names[winner.other]} {how}.")

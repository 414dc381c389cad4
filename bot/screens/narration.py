"""Describe a match in words: the moves, the cards on the table and the scoring.

A sentence about the reader is translated separately, as most languages change more than a verb.
"""

from collections.abc import Sequence
from typing import NamedTuple

from bot.engine import moves, scoring
from bot.engine.pieces import Action, Favor, Item, Rules, Seat, listed, named
from bot.engine.view import View
from bot.screens.phrases import THE_COMPUTER, cards, comma_separated, sentence, sentences
from bot.words import cached_per_language, lazy_text_as, say, say_n

YOU = lazy_text_as("player", "you")
YOUR_OPPONENT = lazy_text_as("player", "your opponent")
_SHORT: dict[str, str] = {
    YOU: lazy_text_as("before a count", "you"),
    YOUR_OPPONENT: lazy_text_as("before a count", "opponent"),
    THE_COMPUTER: lazy_text_as("before a count", "computer"),
}


class Names(NamedTuple):
    """What each seat is called, mid-sentence. The reader is `YOU`."""

    first: str
    second: str

    @property
    def seats(self) -> tuple[Seat, Seat]:
        """Return both seats, the reader's first, so that a listener knows whose number is first."""
        near = Seat.SECOND if self.is_reader(Seat.SECOND) else Seat.FIRST
        return near, near.other

    def is_reader(self, seat: Seat) -> bool:
        return self[seat] == YOU

    def short(self, seat: Seat) -> str:
        """Return a seat's short name, for lines that are repeated for all seven geishas."""
        return _SHORT.get(self[seat], self[seat])


def pile_words(pile: moves.Pile, rules: Rules) -> str:
    top, under = (card.label for card in pile)
    if rules is Rules.VEILED:
        return say("{top} over {under}", top=top, under=under)
    return say("{first} + {second}", first=top, second=under)


def move_words(move: moves.SeenMove, rules: Rules) -> str:
    """Return a move as a noun phrase, such as "a Gift of Fan, Tea and Tea"."""
    match move:
        case moves.FaceDown(action):
            return say("a Secret") if action is Action.SECRET else say("a Trade Off")
        case moves.Secret():
            return say("a Secret of {card}", card=move.card.label)
        case moves.TradeOff():
            return say("a Trade Off of {cards}", cards=named(move.cards))
        case moves.Gift():
            return say("a Gift of {cards}", cards=named(move.cards))
        case moves.Competition(piles):
            one, two = (pile_words(pile, rules) for pile in piles)
            return say("a Competition of {pile1} against {pile2}", pile1=one, pile2=two)
        case moves.VeiledPiles(tops):
            return say("a Competition, with {cards} on top", cards=named(tops))
        case moves.Take(card):
            return say("taking {card}", card=card.label)
        case moves.TakePile(index):
            return say("taking pile {number}", number=index + 1)


def move_lines(view: View, names: Names) -> list[str]:
    """Return one line for each of this round's moves."""
    return _log_lines(view.log, view.rules, names)


def last_turn_lines(end: scoring.Scoring, rules: Rules, names: Names) -> list[str]:
    """Return the lines of a scored round's last turn, which the next deal clears from the log."""
    plays = [index for index, (_, move) in enumerate(end.log) if not isinstance(move, moves.Answer)]
    return _log_lines(end.log, rules, names)[plays[-2] + 1 :] if plays else []


@cached_per_language
def holdings(favor: Favor, seat: Seat) -> str:
    return say_n(
        "{n} geisha and {charm} charm",
        "{n} geishas and {charm} charm",
        scoring.geishas_held(favor, seat),
        charm=scoring.charm_held(favor, seat),
    )


def table_lines(view: View, names: Names) -> list[str]:
    """Return the position as text: the round, each geisha, each player, any offer and the deck."""
    told = [say("The table in round {round}.", round=view.round_number)]
    for item, holder in zip(Item, view.favor, strict=True):
        counts = tuple(view.counted(seat, item) for seat in Seat)
        told.append(_geisha_line(item, counts, view.own.secret is item, holder, names))
    for seat in names.seats:
        told.append(
            _player_line(seat, view.favor, view.hand_sizes[seat], view.actions[seat], names)
        )
    if view.offer:
        told.append(say("On offer: {move}.", move=move_words(view.offer, view.rules)))
    return [*told, say("Deck: {cards}.", cards=cards(view.deck_size))]


def scoring_lines(end: scoring.Scoring, names: Names) -> list[str]:
    told = []
    for seat in names.seats:
        card = end.secrets[seat].label
        secret = say("{player}’s Secret was {card}.", player=names[seat], card=card)
        if names.is_reader(seat):
            secret = say("Your Secret was {card}.", card=card)
        told.append(sentence(secret))
    for item, before, after in zip(Item, end.before, end.after, strict=True):
        counts = _counts(names, [side.count(item) for side in end.sides])
        told.append(sentences([_geisha(item, counts), sentence(_token_fate(before, after, names))]))
    return told


def tie_words(end: scoring.Scoring, names: Names) -> str:
    """Return sentences that say which tokens stayed in place because their geisha was tied."""
    tied, told = [item for item in Item if len({side.count(item) for side in end.sides}) == 1], []
    for holder in (*names.seats, None):
        if not (kept := [item for item in tied if end.after[item] is holder]):
            continue
        if holder is None:
            told.append(say("A tie keeps {geishas} in the centre.", geishas=named(kept)))
        elif names.is_reader(holder):
            told.append(say("A tie keeps {geishas} with you.", geishas=named(kept)))
        else:
            whose = {"geishas": named(kept), "player": names[holder]}
            told.append(say("A tie keeps {geishas} with {player}.", **whose))
    return sentences(map(sentence, told))


def verdict(end: scoring.Scoring, names: Names) -> str:
    """Return why someone won at this scoring, or why play goes on."""
    if end.outcome is None:
        goes_on = say("Nobody has 4 geishas or 11 charm, so the tokens stay and play goes on.")
        return sentences([sentence(_standing(end.after, names)), goes_on])
    winner, loser = end.outcome.winner, end.outcome.winner.other
    scores = {"holdings": holdings(end.after, winner), "others": holdings(end.after, loser)}
    won = say("{player} wins with {holdings}, against {others}.", player=names[winner], **scores)
    if names.is_reader(winner):
        won = say("You win with {holdings}, against {others}.", **scores)
    why = None
    if (
        end.outcome.reason is scoring.Reason.GEISHAS
        and scoring.charm_held(end.after, loser) >= scoring.CHARM_TO_WIN
    ):
        why = say("Under veiled rules, 4 geishas beat 11 charm.")
    elif scoring.geishas_held(end.after, loser) >= scoring.GEISHAS_TO_WIN:
        why = say("Under classic rules, 11 charm beats 4 geishas.")
    return sentences([sentence(won), why])


def outcome_words(view: View, names: Names) -> str:
    if view.outcome is None:
        return say("The match is unfinished.")
    if view.outcome.by_play:
        return verdict(view.scorings[-1], names)
    seat, resigned = view.outcome.winner, view.outcome.reason is scoring.Reason.RESIGNATION
    who = {"winner": names[seat], "loser": names[seat.other]}
    if names.is_reader(seat) and resigned:
        told = say("You win: {loser} resigned.", **who)
    elif names.is_reader(seat):
        told = say("You win: {loser} ran out of time.", **who)
    elif names.is_reader(seat.other) and resigned:
        told = say("{winner} wins: you resigned.", **who)
    elif names.is_reader(seat.other):
        told = say("{winner} wins: you ran out of time.", **who)
    elif resigned:
        told = say("{winner} wins: {loser} resigned.", **who)
    else:
        told = say("{winner} wins: {loser} ran out of time.", **who)
    return sentence(told)


def _log_lines(log: Sequence[tuple[Seat, moves.SeenMove]], rules: Rules, names: Names) -> list[str]:
    return [
        _log_line(
            seat, move, log[index - 1][1] if isinstance(move, moves.Answer) else None, rules, names
        )
        for index, (seat, move) in enumerate(log)
    ]


@cached_per_language
def _log_line(
    seat: Seat, move: moves.SeenMove, answered: moves.SeenMove | None, rules: Rules, names: Names
) -> str:
    if isinstance(move, moves.Answer):
        taken, left = moves.divide(
            answered if isinstance(answered, moves.Gift | moves.Competition) else None, move
        )
        return sentence(_shared_out(names, seat, named(taken), named(left)))
    what = {"player": names[seat], "move": move_words(move, rules)}
    mine = names.is_reader(seat)
    if isinstance(move, moves.FaceDown | moves.Secret | moves.TradeOff):
        told = say("You played {move}.", **what) if mine else say("{player} played {move}.", **what)
    elif mine:
        told = say("You offered {move}.", **what)
    else:
        told = say("{player} offered {move}.", **what)
    return sentence(told)


def _shared_out(names: Names, seat: Seat, taken: str, left: str) -> str:
    shares = {"chooser": names[seat], "giver": names[seat.other], "taken": taken, "left": left}
    if names.is_reader(seat):
        return say("You took {taken}; {giver} got {left}.", **shares)
    if names.is_reader(seat.other):
        return say("{chooser} took {taken}; you got {left}.", **shares)
    return say("{chooser} took {taken}; {giver} got {left}.", **shares)


@cached_per_language
def _geisha_line(
    item: Item, by_seat: tuple[int, ...], with_secret: bool, holder: Seat | None, names: Names
) -> str:
    counts = _counts(names, by_seat)
    if with_secret:
        counts = say("{counts}, counting your Secret", counts=counts)
    token = say("Token: centre.")
    if holder is not None:
        token = say("Token: {holder}.", holder=names.short(holder))
    return sentences([_geisha(item, counts), token])


@cached_per_language
def _player_line(
    seat: Seat, favor: Favor, in_hand: int, actions: tuple[Action, ...], names: Names
) -> str:
    has = {"holdings": holdings(favor, seat), "cards": cards(in_hand)}
    held = say("{player} holds {holdings}, with {cards} in hand.", player=names[seat], **has)
    if names.is_reader(seat):
        held = say("You hold {holdings}, with {cards} in hand.", **has)
    left = listed(action.label for action in actions)
    return sentences([sentence(held), say("Actions left: {actions}.", actions=left)])


def _counts(names: Names, by_seat: Sequence[int]) -> str:
    return comma_separated(
        say("{player} {count}", player=names.short(seat), count=by_seat[seat])
        for seat in names.seats
    )


def _geisha(item: Item, counts: str) -> str:
    return say("{card}, {charm} charm: {counts}.", card=item.label, charm=item.charm, counts=counts)


def _token_fate(before: Seat | None, after: Seat | None, names: Names) -> str:
    if after is None:
        return say("Her token stays in the centre.")
    if names.is_reader(after):
        return (
            say("Her token stays with you.") if after is before else say("Her token moves to you.")
        )
    if after is before:
        return say("Her token stays with {player}.", player=names[after])
    return say("Her token moves to {player}.", player=names[after])


def _standing(favor: Favor, names: Names) -> str:
    near, far = names.seats
    both = {"holdings": holdings(favor, near), "other": names[far], "others": holdings(favor, far)}
    if names.is_reader(near):
        return say("You hold {holdings}; {other} holds {others}.", **both)
    return say("{player} holds {holdings}; {other} holds {others}.", player=names[near], **both)

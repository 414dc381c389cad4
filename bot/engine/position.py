"""One seat's view of a round as JSON: what `hanamikoji think` reads."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from bot.engine.game import Game
from bot.engine.moves import (
    Competition,
    FaceDown,
    IllegalMove,
    Move,
    NotInHand,
    Secret,
    SeenMove,
    Take,
    TakePile,
    TradeOff,
    VeiledPiles,
)
from bot.engine.notation import Unreadable, read_cards, read_seen_move, write_cards, write_move
from bot.engine.pieces import (
    ALL_CARDS,
    HAND_SIZE,
    MOVES_A_ROUND,
    Action,
    Cards,
    Item,
    Rules,
    Seat,
    named,
    without,
)
from bot.engine.record import Document, Folded, SeatNumber, validated
from bot.engine.round import Round
from bot.engine.scoring import victory
from bot.engine.view import View

_CARDS_A_SEAT = 10


class Position(Document):
    rules: Annotated[Rules, Folded]
    seat: SeatNumber
    starter: SeatNumber
    favor: list[SeatNumber | None] = Field(min_length=7, max_length=7)
    cards: str
    moves: list[str] = Field(max_length=MOVES_A_ROUND)


def write_view(view: View) -> dict[str, Any]:
    return {
        "rules": view.rules,
        "seat": view.seat,
        "starter": view.starter,
        "favor": list(view.favor),
        "cards": write_cards(view.own.received),
        "moves": [write_move(move) for _, move in view.log],
    }


def read_view(data: object) -> View:
    """Proves a view possible by dealing a round that fits it and playing that through the rules."""
    position = validated(Position, data)
    favor, cards = tuple(position.favor), read_cards(position.cards)
    if victory(favor, position.rules):
        raise IllegalMove("favor: with these tokens the match is already won.")
    if not HAND_SIZE <= len(cards) <= _CARDS_A_SEAT:
        raise IllegalMove(f"cards: a seat receives 6 to 10 cards in a round, not {len(cards)}.")
    seen = []
    for index, text in enumerate(position.moves, 1):
        try:
            seen.append(read_seen_move(text))
        except Unreadable as error:
            raise Unreadable(f"move {index} ({text[:40]!r}): {error}") from None

    deck, moves = _invent_round(position, cards, seen)
    game = Game(position.rules, (Round.deal(deck, position.starter),), favor)
    for index, move in enumerate(moves, 1):
        try:
            game = game.play(game.mover or Seat.FIRST, move)
        except IllegalMove as error:
            cause = str(error)
            if isinstance(error, NotInHand):  # Its message would quote the cards invented above.
                cause = f"Your hand lacks {named(error.missing)}."
            raise IllegalMove(f"move {index} ({position.moves[index - 1]!r}): {cause}") from None

    view = game.view(position.seat)
    if view.own.received != cards:
        due = len(view.own.received)
        raise IllegalMove(f"cards: by now this seat has received {due} cards, not {len(cards)}.")
    for index, (given, (_, actual)) in enumerate(zip(seen, view.log, strict=True), 1):
        if given != actual:
            hidden = isinstance(actual, FaceDown | VeiledPiles)
            cause = "may not know" if hidden else "must know"
            raise IllegalMove(f"move {index} ({write_move(given)!r}): this seat {cause} the cards.")
    if not view.my_move:
        raise IllegalMove("It is not this seat's move.")
    return view


def played_on(view: View, draws: Cards, moves: Sequence[SeenMove]) -> Game:
    """A round that fits a view's cards and its later draws, in which these moves were made."""
    position = validated(Position, write_view(view))
    deck, filled = _invent_round(position, view.own.received + draws, moves)
    game = Game(view.rules, (Round.deal(deck, view.starter),), view.favor)
    for move in filled:
        game = game.play(game.mover or Seat.FIRST, move)
    return game


def _invent_round(
    position: Position, mine: Cards, seen: Sequence[SeenMove]
) -> tuple[Cards, list[Move]]:
    plays = [index for index, move in enumerate(seen) if not isinstance(move, Take | TakePile)]
    i_start = position.seat is position.starter
    their_plays = plays[i_start::2]
    for index in plays[not i_start :: 2]:
        if isinstance(seen[index], FaceDown | VeiledPiles):
            raise IllegalMove(f"move {index + 1}: this seat must know its own cards.")
    known = [*mine, *(card for index in their_plays for card in _visible(seen[index]))]
    for item in Item:
        if known.count(item) > item.charm:
            raise IllegalMove(
                f"The view shows {known.count(item)} {item.label} cards; only {item.charm} exist."
            )
    spare = list(without(ALL_CARDS, known))
    try:
        moves = [_filled(move, spare) for move in seen]
        theirs = [card for index in their_plays for card in _visible(moves[index])]
        ours = list(mine)
        for hand in (ours, theirs):
            hand += [spare.pop() for _ in range(_CARDS_A_SEAT - len(hand))]
        leader, follower = (ours, theirs) if i_start else (theirs, ours)
        draws = zip(leader[HAND_SIZE:], follower[HAND_SIZE:], strict=True)
        dealt = (spare.pop(), *leader[:HAND_SIZE], *follower[:HAND_SIZE])
        return (*dealt, *(card for pair in draws for card in pair)), moves
    except (IndexError, ValueError):
        raise IllegalMove("moves: the opponent uses an action twice.") from None


def _visible(move: SeenMove) -> Cards:
    if isinstance(move, FaceDown | Take | TakePile):
        return ()
    return move.tops if isinstance(move, VeiledPiles) else move.cards


def _filled(move: SeenMove, spare: list[Item]) -> Move:
    if isinstance(move, VeiledPiles):
        return Competition(((move.tops[0], spare.pop()), (move.tops[1], spare.pop())))
    if not isinstance(move, FaceDown):
        return move
    if move.action is Action.SECRET:
        return Secret(spare.pop())
    return TradeOff((spare.pop(), spare.pop()))

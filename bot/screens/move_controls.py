"""The controls that make a move, under the table's picture, in a match or an exercise."""

from dataclasses import replace

from bot.engine.moves import (
    Competition,
    Gift,
    Move,
    SeenMove,
    Take,
    TakePile,
    VeiledPiles,
    divide,
)
from bot.engine.outlook import decided
from bot.engine.pieces import Item, Rules, named
from bot.engine.view import View, legal_moves
from bot.screens.draft import Draft
from bot.screens.hand import confirm_button, hand_controls, play_button
from bot.screens.narration import move_words, pile_words
from bot.screens.parts import Block, Buttons
from bot.screens.phrases import (
    card_list,
    sentences,
)
from bot.screens.position_display import PositionDisplay
from bot.words import say, say_as


def turn_controls(
    display: PositionDisplay,
    draft: Draft,
    idle: Buttons = (),
    first: Buttons = (),
    beginner: bool = False,
    instead: str | None = None,
) -> list[Block | None]:
    """Return the controls for the viewer's move, if it is theirs, and a last row of buttons.

    That row is `first` and then `idle`, whose place the confirming button takes. Words that
    say what to tap can stand `instead` of the cards' caption.
    """
    view, blocks = display.view, list[Block | None]()
    if view.my_move and view.offer:
        blocks = [instead, *answer_controls(display, draft.hint)]
    elif view.my_move:
        blocks, move = hand_controls(display, draft.raised, beginner)
        blocks[0] = instead or blocks[0]
        idle = (confirm_button(display, move),) if move else idle
    return [*blocks, (*first, *idle)]


def answer_label(view: View, move: Take | TakePile) -> str:
    """Return an answer's autocomplete label, with what each side gets. A button is too short."""
    shares = _shares(view.offer, move)
    if isinstance(move, Take):
        return say_as("menu", "Take {mine} (they get {theirs})", **shares)
    return say_as("menu", "Pile {number}: {mine} (they get {theirs})", **shares)


def geisha_summary(view: View, item: Item) -> str:
    """Return a geisha's charm, cards and token, for a suggestion, which has no picture."""
    assert view.seat is not None
    counts = say_as(
        "menu",
        "{charm} charm · you {mine}, them {theirs}",
        charm=item.charm,
        mine=view.counted(view.seat, item),
        theirs=view.counted(view.seat.other, item),
    )
    if (holder := view.favor[item]) is None:
        return counts
    token = say_as("menu", "token yours") if holder is view.seat else say_as("menu", "token theirs")
    return f"{counts} · {token}"


def answer_controls(display: PositionDisplay, marked: Move | None = None) -> list[Block | None]:
    """Return the buttons that answer an offer. With a `marked` move, only its button is green."""
    view, row = display.view, []
    for move in _answers(view):
        if isinstance(move, Take):
            label, icon = say_as("button", "Take {card}", card=move.card.label), move.card
        else:
            label, icon = say_as("button", "Take pile {number}", number=move.index + 1), None
        button = play_button(display.key, view.ply, move, label, icon)
        row.append(button if marked in (None, move) else replace(button, style="secondary"))
    return [tuple(row)]


def answer_lines(view: View) -> list[str]:
    """Return a line for each answer that the viewer can give, with what each side gets."""
    return [
        say("**{mine}:** they get {theirs}.", **_shares(view.offer, move))
        if isinstance(move, Take)
        else say(
            "**Pile {number}:** you get {mine}; they get {theirs}.", **_shares(view.offer, move)
        )
        for move in _answers(view)
    ]


def outlook(view: View) -> list[str]:
    """Return two lines: the unseen cards, and the geishas already decided this round."""
    assert view.seat is not None
    settled = decided(view)
    mine, theirs, nobodys = (
        [item for item in settled if settled[item] is holder]
        for holder in (view.seat, view.seat.other, None)
    )
    fates = sentences(
        [
            say("{geishas} yours.", geishas=named(mine)) if mine else None,
            say("{geishas} theirs.", geishas=named(theirs)) if theirs else None,
            say("{geishas} nobody’s.", geishas=named(nobodys)) if nobodys else None,
        ]
    )
    fixed = say("Decided this round: {fates}", fates=fates)
    unseen = say("Unseen cards: {cards}.", cards=card_list(view.unseen, icons=False))
    return [f"-# {unseen}", f"-# {fixed if fates else say('No geisha is decided this round yet.')}"]


def choice_words(move: Move, rules: Rules, offer: SeenMove | None) -> str:
    """Return a move as a noun phrase, naming a chosen pile by its cards."""
    if isinstance(move, TakePile):
        return say("taking pile {number} ({mine})", **_shares(offer, move))
    return move_words(move, rules)


def _answers(view: View) -> list[Take | TakePile]:
    moves = legal_moves(view) if view.offer else ()
    return [move for move in moves if isinstance(move, Take | TakePile)]


def _shares(offer: SeenMove | None, move: Take | TakePile) -> dict[str, object]:
    """Return the message fields for what an answer gives the chooser and the giver."""
    if isinstance(move, Take):
        assert isinstance(offer, Gift)
        return {"mine": move.card.label, "theirs": card_list(divide(offer, move)[1], False)}
    if isinstance(offer, VeiledPiles):
        piles = [say("{card} + hidden", card=top.label) for top in offer.tops]
    else:
        assert isinstance(offer, Competition)
        piles = [pile_words(pile, Rules.CLASSIC) for pile in offer.piles]
    return {"number": move.index + 1, "mine": piles[move.index], "theirs": piles[1 - move.index]}

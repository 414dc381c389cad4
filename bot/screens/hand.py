"""A hand as buttons: a tap raises a card, and a confirming button plays those that are raised."""

from collections.abc import Sequence
from itertools import islice

from bot.engine.moves import Competition, Move, Play
from bot.engine.notation import write_move
from bot.engine.pieces import Action, Item, Rules
from bot.engine.view import View, legal_moves
from bot.screens.draft import HandCard, move_of, numbered
from bot.screens.parts import Block, Button, Buttons, control, lines
from bot.screens.phrases import (
    bold_term_and_meaning,
    card_list,
    cards,
    sentence,
    term_and_meaning,
    with_icon,
)
from bot.screens.position_display import PositionDisplay
from bot.words import lazy_text, say, say_as, translate

ACTION_HELP = {
    Action.SECRET: lazy_text("hidden, scores for you"),
    Action.TRADE_OFF: lazy_text("discarded unseen"),
    Action.GIFT: lazy_text("they take 1, you get 2"),
    Action.COMPETITION: lazy_text("two piles; they take one, you get the other"),
}
_IN_BRIEF = ACTION_HELP | {
    Action.GIFT: lazy_text("they take one, you the rest"),
    Action.COMPETITION: lazy_text("they take one of two piles"),
}
"""A beginner reads these above their cards, where each has one line of a phone."""
RAISED = "↑"
_MOST_IN_A_ROW = 3
"""A fourth would wrap on a narrow phone once some are raised, and move under the next tap."""


def play_button(
    match_id: int | str, ply: int, move: Move, label: str, icon: Item | None = None
) -> Button:
    return Button(label, control("play", match_id, ply, write_move(move)), "success", icon)


def hand_controls(
    display: PositionDisplay, raised: Sequence[HandCard], beginner: bool = False
) -> tuple[list[Block | None], Play | None]:
    """Return a caption and the rows of cards, and the move that the raised cards make, if any."""
    view = display.view
    if no_choice := _has_one_move(view):
        raised = numbered(view.own.hand)
    move = move_of(tuple(card.item for card in raised), view)
    hand = [
        _card_button(display, card, card in raised, no_choice) for card in numbered(view.own.hand)
    ]
    caption = _effect(move, view.rules) if move else _prompt(view, len(raised), beginner)
    return [caption, *_rows(hand)], move


def confirm_button(display: PositionDisplay, move: Play) -> Button:
    return play_button(display.key, display.view.ply, move, confirm_label(move.action))


def confirm_label(action: Action) -> str:
    labels = {
        Action.SECRET: say_as("button", "Keep as Secret"),
        Action.TRADE_OFF: say_as("button", "Trade off"),
        Action.GIFT: say_as("button", "Offer this Gift"),
        Action.COMPETITION: say_as("button", "Offer these piles"),
    }
    return labels[action]


def action_help(actions: Sequence[Action]) -> list[str]:
    """Return a line for each action, with its number of cards and what it does."""
    terms = (say("{cards}, {action}", cards=cards(a.value), action=a.label) for a in actions)
    return [bold_term_and_meaning(t, ACTION_HELP[a]) for t, a in zip(terms, actions, strict=True)]


def _has_one_move(view: View) -> bool:
    assert view.seat is not None
    return len(view.actions[view.seat]) == 1 and len(legal_moves(view)) == 1


def _card_button(display: PositionDisplay, card: HandCard, raised: bool, fixed: bool) -> Button:
    mark, item = RAISED if raised else "", card.item
    return Button(
        f"{mark}{item.charm}",
        control("card", display.key, display.view.ply, card),
        "primary" if raised else "secondary",
        item,
        disabled=fixed,
        label_without_icon=f"{mark}{translate(item.label)} {item.charm}",
    )


def _rows(hand: Sequence[Button]) -> list[Buttons]:
    """Return the fewest rows that hold the cards, as even as can be: seven are 3, 2 and 2."""
    count, left = -(-len(hand) // _MOST_IN_A_ROW), iter(hand)
    return [tuple(islice(left, len(range(row, len(hand), count)))) for row in range(count)]


def _prompt(view: View, raised: int, beginner: bool) -> str:
    """Return what to tap, and the number of cards that each action left takes."""
    assert view.seat is not None
    left = view.actions[view.seat]
    if left == (Action.COMPETITION,):
        order = say("Top, under, top, under.")
        if view.rules is Rules.CLASSIC:
            order = say("First one pile, then the other.")
        return lines(say("**Tap your four cards.**"), f"-# {order}")
    sizes = {a: f"{a.value}\N{NO-BREAK SPACE}{translate(a.label)}" for a in left}
    if beginner and not raised:
        explained = (f"-# {term_and_meaning(sizes[a], _IN_BRIEF[a])}" for a in left)
        return lines(say("**Tap this many cards:**"), *explained)
    prompt = say("**Tap cards to raise them.**")
    if raised > max(left):
        prompt = say("**Too many.** Tap to lower one.")
    elif raised:
        prompt = say("**{action} is used.** Tap more.", action=Action(raised).label)
    return lines(prompt, f"-# {' · '.join(sizes.values())}")


def _effect(move: Play, rules: Rules) -> str:
    if not isinstance(move, Competition):
        named = bold_term_and_meaning(move.action.label, card_list(move.cards, icons=False))
        return lines(named, f"-# {sentence(ACTION_HELP[move.action])}")
    if rules is Rules.CLASSIC:
        piles = [
            say("{first} + {second}", first=with_icon(a), second=with_icon(b))
            for a, b in move.piles
        ]
    else:
        piles = [
            say("{top} + hidden ({under})", top=with_icon(top), under=under.label)
            for top, under in move.piles
        ]
    return lines(f"**{translate(move.action.label)}**", *piles)

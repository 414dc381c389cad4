"""Reading a move from a panel's controls, in a match or in an exercise."""

from discord import ButtonStyle, Interaction, Message

from bot.ai.advice import essence
from bot.engine.moves import Move, Play
from bot.engine.notation import read_move
from bot.engine.view import View, legal_moves
from bot.model.refusals import UNKNOWN_CONTROL, Refusal
from bot.screens.draft import Change, Draft, move_of, numbered
from bot.screens.parts import control
from bot.words import lazy_text


def tap(
    interaction: Interaction, view: View, written: str, message: Message | None = None
) -> Change:
    """Return the change that a tap on a card makes to a draft.

    If the draft was lost, as in a restart, it goes on from what the clicked `message` shows.
    """
    hand = {str(card): card for card in numbered(view.own.hand)}
    if written not in hand or not view.my_move or view.offer:
        raise Refusal(UNKNOWN_CONTROL)

    def change(draft: Draft) -> Draft:
        if draft.ply != view.ply:
            shown = (
                hand[card] for card in _raised_in(message or interaction.message) if card in hand
            )
            draft = Draft(view.ply, taps=tuple(enumerate(shown)))
        return draft.tapped(hand[written], interaction.id)

    return change


def require_raised(draft: Draft, view: View, move: Move) -> None:
    """Refuse a confirming button that was drawn before the latest taps on cards."""
    if draft.ply != view.ply or draft.taps is None:
        return
    named = move_of(move.cards, view) if isinstance(move, Play) else move
    if named != move_of(tuple(card.item for card in draft.raised), view):
        raise Refusal(lazy_text("Other cards are raised now, so that played nothing."))


def legal(view: View, written: str) -> Move:
    """Read an exercise's move. Its controls offer only legal ones, so another is refused."""
    move = read_move(written)
    if essence(move) not in map(essence, legal_moves(view)):
        raise Refusal(UNKNOWN_CONTROL)
    return move


def _raised_in(message: Message | None) -> list[str]:
    """Return the cards that a message shows raised."""
    tops = message.components if message else ()
    rows = (row for top in tops for row in getattr(top, "children", ()))
    buttons = (button for row in rows for button in getattr(row, "children", ()))
    ids = (b.custom_id or "" for b in buttons if getattr(b, "style", None) is ButtonStyle.primary)
    return [id_.rpartition(":")[2] for id_ in ids if id_.startswith(control("card", ""))]

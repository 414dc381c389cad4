"""Reading a move from a panel's controls, in a match or in an exercise."""

from collections import Counter

from discord import Interaction

from bot.ai.advice import essence
from bot.engine.moves import Competition, Move, Take, TakePile
from bot.engine.notation import read_cards, read_move
from bot.engine.view import View, legal_moves
from bot.model.refusals import Refusal
from bot.screens.panel import Draft
from bot.screens.refusals import UNKNOWN_CONTROL
from bot.words import lazy_text
from cogs.options import picked


def drafted(interaction: Interaction, view: View) -> Draft:
    """Return what was just chosen, in the menu of cards or in that of piles."""
    values = picked(interaction)
    if values and "/" in values[0]:
        draft = draft_of(view.ply, read_move(values[0]))
    else:
        draft = Draft(view.ply, tuple(sorted(read_cards("".join(value[:1] for value in values)))))
    if len(draft.cards) > 4 or Counter(draft.cards) - Counter(view.own.hand):
        raise Refusal(lazy_text("Pick one to four of the cards in your hand."))
    return draft


def draft_of(ply: int, move: Move) -> Draft:
    if isinstance(move, Take | TakePile):
        return Draft(ply)
    if not isinstance(move, Competition):
        return Draft(ply, move.cards)
    one, two = sorted(move.piles)
    return Draft(ply, tuple(sorted(move.cards)), Competition((one, two)))


def legal(view: View, written: str) -> Move:
    """Read an exercise's move. Its controls offer only legal ones, so another is refused."""
    move = read_move(written)
    if essence(move) not in map(essence, legal_moves(view)):
        raise Refusal(UNKNOWN_CONTROL)
    return move

"""Compiles the search ahead of time, so that the first match does not wait for it."""

from bot.ai.coach import review_of_luck
from bot.ai.levels import Level
from bot.ai.player import choose
from bot.ai.ranking import advise
from bot.ai.solver import refutation, winning_line
from bot.engine.moves import Secret
from bot.engine.pieces import ACTIONS, ALL_CARDS, NO_FAVOR, Action, Rules, Seat
from bot.engine.view import Private, View

if __name__ == "__main__":
    hand = ALL_CARDS[::3]
    opening = View(
        rules=Rules.VEILED,
        seat=Seat.FIRST,
        ply=0,
        round_number=1,
        starter=Seat.FIRST,
        mover=Seat.FIRST,
        favor=NO_FAVOR,
        shown=((), ()),
        actions=(ACTIONS, ACTIONS),
        hand_sizes=(7, 6),
        deck_size=7,
        offer=None,
        log=(),
        scorings=(),
        outcome=None,
        own=Private(hand, hand),
    )
    for level in Level.HARD, Level.MASTER:
        choose(opening, level, seed=0, effort=0.1)
    review_of_luck([opening], Seat.FIRST)
    refutation(opening, advise(opening).best.move)
    winning_line(opening._replace(actions=((Action.SECRET,), ())), Secret(hand[0]))

"""Compiles the search ahead of time, so that the first match does not wait for it."""

from random import Random

from bot.ai.coach import review_of_luck
from bot.ai.levels import Level
from bot.ai.player import choose
from bot.ai.ranking import advise
from bot.ai.solver import refutation, winning_line
from bot.engine.game import Game
from bot.engine.moves import Secret
from bot.engine.pieces import Action, Rules, Seat, shuffled

if __name__ == "__main__":
    opening = Game.start(Rules.VEILED, shuffled(Random(0))).view(Seat.FIRST)
    for level in Level.HARD, Level.MASTER:
        choose(opening, level, seed=0, effort=0.1)
    review_of_luck([opening], Seat.FIRST)
    refutation(opening, advise(opening).best.move)
    winning_line(opening._replace(actions=((Action.SECRET,), ())), Secret(opening.own.hand[0]))

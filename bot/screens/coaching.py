"""Put the coach's judgement of a move into words."""

from bot.ai.advice import Advice
from bot.ai.levels import Slip
from bot.engine.pieces import Rules
from bot.engine.view import View
from bot.screens import contrast
from bot.screens.move_controls import choice_words
from bot.screens.parts import lines
from bot.screens.phrases import sentences
from bot.words import percent, say


def grounds(view: View, advice: Advice, brief: bool = False) -> list[str]:
    """Return lines that set the best move against the most tempting other, or one as good."""
    told = []
    if advice.contrast:
        other = choice_words(advice.contrast.worse, view.rules, view.offer)
        told.append(say("Compare it (**A**) with {move} (**B**):", move=other))
        told += contrast.differences(advice.contrast, brief)
    elif advice.best.sure:
        told.append(say("That wins the match this round, whatever they hold."))
    if advice.toss:
        other = choice_words(advice.options[1].move, view.rules, view.offer)
        told.append(say("It is a coin toss, though: {move} is as good.", move=other))
    return told


def compared(slip: Slip, rules: Rules, brief: bool = False) -> str:
    """Return lines for the better move and the played one, and then how they differ."""
    moves = contrast.labelled(
        say("Better: {move}.", move=choice_words(slip.better, rules, slip.offer)),
        say("Your move: {move}.", move=choice_words(slip.played, rules, slip.offer)),
    )
    return lines(moves, *(contrast.differences(slip.contrast, brief) if slip.contrast else ()))


def caution() -> str:
    return say("How often is counted by playing this round out in many possible deals.")


def fall(slip: Slip) -> str:
    """Return how far a mistake lowered the player's chance to win."""
    chances = {"before": percent(slip.before), "after": percent(slip.before - slip.cost)}
    missed = say("You missed a sure win.") if slip.before == 1 else None
    return sentences([missed, say("Your chance to win went from {before} to {after}.", **chances)])

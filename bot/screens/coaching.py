"""Put the coach's judgement of a move into words."""

from bot.ai.advice import Advice
from bot.ai.levels import Slip
from bot.ai.reasons import Reason, Why
from bot.engine.moves import Answer, Move
from bot.engine.pieces import Rules
from bot.engine.view import View
from bot.screens.move_controls import choice_words
from bot.screens.parts import lines
from bot.screens.phrases import sentence, sentences
from bot.words import percent, say, say_as


def because(reason: Reason) -> str:
    """Return the coach's reason as a sentence."""
    card = None if reason.item is None else reason.item.label
    match reason.why:
        case Why.SURE_WIN:
            told = say("That wins the match this round, whatever they hold.")
        case Why.CLINCHES:
            told = say("After that, {card} is sure to be yours this round.", card=card)
        case Why.THREATENS:
            told = say("That gives you {card}, and enough to win as the cards show.", card=card)
        case Why.ENDANGERS:
            told = say("That can give them {card}, and enough to win as the cards show.", card=card)
        case Why.LEADS:
            told = say("That puts you ahead on {card}, as far as you can see.", card=card)
        case Why.SHEDS_DECIDED:
            told = say("{card} is decided this round, so that card is no loss.", card=card)
        case Why.GAINS:
            told = say("That is sure to get you a {card} card.", card=card)
        case Why.KEEPS:
            told = say("That keeps {card} in your hand for later.", card=card)
        case Why.ALREADY_YOURS:
            told = say("{card} was already sure to be yours, so that card was wasted.", card=card)
        case Why.ALREADY_THEIRS:
            told = say("{card} was already sure to be theirs, so that card was wasted.", card=card)
        case Why.FORFEITS:
            told = say("After that, {card} is sure to be theirs this round.", card=card)
        case Why.OFFERS_LEAD:
            told = say("They can take {card} and lead there.", card=card)
        case Why.LEAVES_LEAD:
            told = say("That leaves them {card}, and the lead there.", card=card)
        case Why.DISCARDS:
            told = say("That throws away a {card} card.", card=card)
        case Why.ESTIMATE:
            told = say("No one geisha explains it: I judge it by playing out many deals.")
    return sentence(told)


def grounds(view: View, advice: Advice) -> list[str]:
    """Return sentences that say why the best move is suggested, and if another is as good."""
    told = [because(advice.best.reason)]
    if advice.toss:
        other = choice_words(advice.options[1].move, view.rules, view.offer)
        told.append(say("It is a coin toss, though: {move} is as good.", move=other))
    return told


def compared(slip: Slip, rules: Rules) -> str:
    """Return lines for the played move and the better one, with the reason where it applies."""
    chosen = [say("Your move: {move}.", move=choice_words(slip.played, rules, slip.offer))]
    other = [say("Better: {move}.", move=choice_words(slip.better, rules, slip.offer))]
    if slip.reason:
        (chosen if slip.reason.why.against else other).append(because(slip.reason))
    return lines(sentences(chosen), sentences(other))


def kind(move: Move) -> str:
    """Return a move's short name, for the caption above its cards."""
    return say_as("picture", "take this") if isinstance(move, Answer) else move.action.label


def fall(slip: Slip) -> str:
    """Return how far a mistake lowered the player's chance to win."""
    chances = {"before": percent(slip.before), "after": percent(slip.before - slip.cost)}
    missed = say("You missed a sure win.") if slip.before == 1 else None
    return sentences([missed, say("Your chance to win went from {before} to {after}.", **chances)])

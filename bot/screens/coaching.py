"""Put the coach's judgement of a move into words."""

from bot.ai.advice import Advice
from bot.ai.levels import Slip
from bot.engine.moves import VeiledPiles
from bot.engine.pieces import Rules
from bot.engine.view import View
from bot.screens import contrast
from bot.screens.move_controls import choice_words
from bot.screens.parts import lines
from bot.screens.phrases import sentences
from bot.words import percent, say


def grounds(view: View, advice: Advice, brief: bool = False) -> list[str]:
    """Return lines that say why the best move is chosen. There is always one."""
    best, *others = advice.options
    rival = advice.contrast.worse if advice.contrast else None
    told = []
    if advice.contrast:
        facts = {"move": choice_words(advice.contrast.worse, view.rules, view.offer)}
        facts |= {"a": percent(best.chance), "b": percent(advice.rival_chance)}
        told.append(say("Compare it (**A**, {a} to win) with {move} (**B**, {b}):", **facts))
        told += contrast.differences(advice.contrast, brief)
    elif best.sure:
        told.append(say("That wins the match this round, whatever they hold."))
    elif not others and advice.tops_matter is None:
        told.append(say("The move is forced: your cards allow no other."))
    elif not others:
        told.append(say("The piles are forced: your cards split in no other way."))
    else:
        told.append(_close_call(view, advice))
    if rival and advice.toss:
        other = choice_words(others[0].move, view.rules, view.offer)
        toss = say("It is a coin toss, though: {move} is as good.", move=other)
        told.append(say("It is a coin toss between them.") if rival == others[0].move else toss)
    if advice.tops_matter is False:
        told.append(say("Which cards are on top hardly matters."))
    elif advice.tops_matter and not (rival or best.sure):
        told.append(say("The tops are a bluff, so vary them against people."))
    return told


def _close_call(view: View, advice: Advice) -> str:
    """Return why little or nothing tells the best move from the next."""
    best, second, *_ = advice.options
    assert best.stakes and second.stakes
    other = choice_words(second.move, view.rules, view.offer)
    if not advice.toss:
        chances = {"a": percent(best.chance), "b": percent(second.chance)}
        verdict = say("Your chance to win is {a}, and {b} after {move}.", move=other, **chances)
    elif isinstance(view.offer, VeiledPiles) and len(set(view.offer.tops)) == 1:
        return say("Both piles show the same card, so nothing tells them apart.")
    elif isinstance(view.offer, VeiledPiles):
        verdict = say("The top cards hardly matter here: {move} is as good.", move=other)
    else:
        verdict = say("It is a coin toss, though: {move} is as good.", move=other)
    return sentences([verdict, contrast.alike(best.stakes, second.stakes)])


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

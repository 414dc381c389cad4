"""The coach's judgement in words and pictures. A is the better move, and B the other."""

from collections.abc import Sequence

from bot.ai.advice import Advice
from bot.ai.levels import Slip
from bot.ai.stakes import Contrast, Difference, Stake, Stakes
from bot.art.charts import Side, two_moves
from bot.engine.moves import Answer, Competition, Move, Take, TakePile, VeiledPiles
from bot.engine.pieces import Item, Rules, named
from bot.engine.scoring import Reason
from bot.engine.view import View
from bot.screens import narration
from bot.screens.hand import choice_words
from bot.screens.match_display import Exercise, PositionDisplay
from bot.screens.parts import Picture, lines
from bot.screens.phrases import sentence, sentences
from bot.words import percent, say, say_as, say_n

_LIKELY = 0.5
_OUTCOMES = Stake.WINS_NOW, Stake.LOSES_NOW, Stake.CHARM_LEAD


def differences(contrast: Contrast, brief: bool = False) -> list[str]:
    """Return a list item for each difference. A `brief` list has a gain, price and outcome."""
    told = contrast.differences
    if brief:
        gain = [one for one in told if one.favours_better][:1]
        kept = (one for one in told if not one.favours_better or one.stake in _OUTCOMES)
        told = tuple(dict.fromkeys((*gain, *kept)))
    return [f"- {_difference(one)}" for one in told]


def picture(display: PositionDisplay, contrast: Contrast) -> Picture:
    worse, better = (
        Side(kind(move), _piles(display.view, move), stakes.tokens, stakes.their_tokens)
        for move, stakes in zip(contrast[:2], contrast.stakes, strict=True)
    )
    marked = {one.item for one in contrast.differences if one.item is not None}
    rival, best = map(_holders, contrast.stakes)
    told = lines(
        say("After A and their most awkward replies, yours: {mine}. Theirs: {theirs}.", **best)
        if contrast.differences[0].stake is Stake.SURE_WIN
        else say("After {move}, likely yours: {mine}. Likely theirs: {theirs}.", move="A", **best),
        say("After {move}, likely yours: {mine}. Likely theirs: {theirs}.", move="B", **rival),
    )
    return Picture("moves.png", two_moves((better, worse), display.seating, marked), told, told)


def _alike(one: Stakes, other: Stakes) -> str:
    """Return what two moves have in common, for those with no difference worth telling."""
    if (wins := min(one.wins_now, other.wins_now)) > _LIKELY:
        return say("Either way, you win the match this round {often}.", often=_how_often(wins))
    if (loses := min(one.loses_now, other.loses_now)) > _LIKELY:
        return say("Either way, you lose the match this round {often}.", often=_how_often(loses))
    return say(
        "The geishas fall much the same either way. Likely yours: {mine}. Likely theirs: {theirs}.",
        **_holders(one, other),
    )


def kind(move: Move) -> str:
    """Return a move's short name, for the caption above its cards."""
    return say_as("picture", "take this") if isinstance(move, Answer) else move.action.label


def _piles(view: View, move: Move) -> Sequence[Sequence[Item | None]]:
    if isinstance(move, Take):
        return [[move.card]]
    if not isinstance(move, TakePile):
        return move.piles if isinstance(move, Competition) else [move.cards]
    if isinstance(view.offer, VeiledPiles):
        return [[view.offer.tops[move.index], None]]
    assert isinstance(view.offer, Competition)
    return [view.offer.piles[move.index]]


def _holders(*stakes: Stakes) -> dict[str, str]:
    """Return the geishas that are likely each player's after every one of some moves."""

    def geishas(shares: list[tuple[float, ...]]) -> str:
        likely = [item for item in Item if all(share[item] > _LIKELY for share in shares)]
        return named(likely) if likely else say_as("of geishas", "none")

    return {
        "mine": geishas([one.tokens for one in stakes]),
        "theirs": geishas([one.their_tokens for one in stakes]),
    }


def _difference(one: Difference) -> str:
    often = {"a": _how_often(one.better), "b": _how_often(one.worse)}
    card = None if one.item is None else one.item.label
    match one.stake:
        case Stake.YOUR_TOKEN:
            told = say(
                "The {card} geisha goes to you {a} after A, and {b} after B.", card=card, **often
            )
        case Stake.THEIR_TOKEN:
            told = say(
                "The {card} geisha goes to them {a} after A, and {b} after B.", card=card, **often
            )
        case Stake.WINS_NOW:
            told = say("You win the match this round {a} after A, and {b} after B.", **often)
        case Stake.LOSES_NOW:
            told = say("You lose the match this round {a} after A, and {b} after B.", **often)
        case Stake.CHARM_LEAD:
            leads = {"a": _lead(one.better), "b": _lead(one.worse)}
            told = say("On average you end the round {a} after A, and {b} after B.", **leads)
        case Stake.SURE_WIN:
            told = say("A wins the match this round, whatever they hold. B can fail.")
        case Stake.ACTION_SAVED:
            action = one.action and one.action.label
            told = say("A saves your {action} for later, and B uses it up.", action=action)
        case Stake.CARDS_HIDDEN:
            told = say("A shows them none of your cards yet, and B does.")
    price = None if one.favours_better else say("**The price:**")
    return sentences([price, sentence(told), _goal(one)])


def _goal(one: Difference) -> str | None:
    move, mine = "A" if one.better > one.worse else "B", one.stake is Stake.YOUR_TOKEN
    if one.goal is Reason.GEISHAS and mine:
        return say("After {move}, she is usually your fourth geisha.", move=move)
    if one.goal is Reason.GEISHAS:
        return say("After {move}, she is usually their fourth geisha.", move=move)
    if one.goal and mine:
        return say("After {move}, she usually brings you to 11 charm.", move=move)
    return (
        say("After {move}, she usually brings them to 11 charm.", move=move) if one.goal else None
    )


def _how_often(share: float) -> str:
    match round(10 * share):
        case 0:
            return say("almost never")
        case 5:
            return say("half the time")
        case 10:
            return say("almost every time")
        case tenths:
            return say_n("{n} time in 10", "{n} times in 10", tenths)


def _lead(charm: float) -> str:
    if not (whole := round(charm)):
        return say("level on charm")
    if whole > 0:
        return say("{charm} charm ahead", charm=whole)
    return say("{charm} charm behind", charm=-whole)


def grounds(view: View, advice: Advice, brief: bool = False) -> list[str]:
    """Return lines that say why the best move is chosen. There is always one."""
    best, *others = advice.options
    rival = advice.contrast.worse if advice.contrast else None
    told = []
    if advice.contrast:
        facts = {"move": choice_words(advice.contrast.worse, view.rules, view.offer)}
        facts |= {"a": percent(best.chance), "b": percent(advice.rival_chance)}
        told.append(say("Compare it (**A**, {a} to win) with {move} (**B**, {b}):", **facts))
        told += differences(advice.contrast, brief)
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
    return sentences([verdict, _alike(best.stakes, second.stakes)])


def compared(slip: Slip, rules: Rules, brief: bool = False) -> str:
    """Return lines for the better move and the played one, and then how they differ."""
    better = say("Better: {move}.", move=choice_words(slip.better, rules, slip.offer))
    played = say("Your move: {move}.", move=choice_words(slip.played, rules, slip.offer))
    figures = differences(slip.contrast) if slip.contrast and slip.before < 1 else ()
    return lines(
        f"**A** · {better}", f"**B** · {played}", reason(slip), *(() if brief else figures)
    )


def reason(slip: Slip) -> str:
    """Return what A gains and what that costs, and any lesson that can be proven."""
    told = slip.contrast.differences if slip.contrast else ()
    gain, price = (
        [one.item for one in told if one.item is not None and one.favours_better is side]
        for side in (True, False)
    )
    saved = next((one.action for one in told if one.action), None)
    if slip.before == 1:
        why = say("A wins the match this round, whatever they hold. B can fail.")
    elif gain and price:
        why = say(
            "A gains on {gain}, at the price of {price}.", gain=named(gain), price=named(price)
        )
    elif gain:
        why = say("A gains on {gain}, and gives up little for it.", gain=named(gain))
    elif price:
        why = say("A gives up ground on {price}, but wins more often.", price=named(price))
    elif saved:
        why = say("A saves the {action} for a better moment.", action=saved.label)
    else:
        why = say("A wins more often, though no one geisha makes the difference.")
    if slip.decided is None:
        return why
    card, safe = slip.decided[0].label, slip.decided[1]
    lost = say("That {card} was already lost.", card=card)
    return sentences([why, say("That {card} was already safe.", card=card) if safe else lost])


def bars(slip: Slip) -> dict[Item, list[float]]:
    """Return how well each geisha that differs goes after A and after B, from 0 to 1."""
    if slip.contrast is None:
        return {}
    after = slip.contrast.stakes[::-1]
    return {
        one.item: [round((1 + a.tokens[one.item] - a.their_tokens[one.item]) / 2, 2) for a in after]
        for one in slip.contrast.differences
        if one.item is not None
    }


def failure(view: View, end: View) -> str:
    """Return one way in which a round goes on from a position, and is not won."""
    after = Exercise("", end)
    return lines(
        say("One way that B goes wrong, told from the mover’s seat:"),
        *after.move_lines()[len(view.log) :],
        narration.verdict(end.scorings[-1], after.names),
    )


def caution() -> str:
    return say("How often is counted by playing this round out in many possible deals.")


def fall(slip: Slip) -> str:
    """Return how far a mistake lowered the player's chance to win."""
    chances = {"before": percent(slip.before), "after": percent(slip.before - slip.cost)}
    missed = say("You missed a sure win.") if slip.before == 1 else None
    return sentences([missed, say("Your chance to win went from {before} to {after}.", **chances)])

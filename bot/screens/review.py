"""Screens for the coach's review of a match, for each mistake, and for retrying one."""

from bot.ai.advice import Advice, essence
from bot.ai.levels import Review, Slip
from bot.art.charts import chances_chart
from bot.engine.pieces import Rules
from bot.engine.view import View
from bot.screens import coaching
from bot.screens.draft import Draft
from bot.screens.move_controls import choice_words, outlook
from bot.screens.panel import table_and_controls
from bot.screens.parts import Button, Picture, Screen, control, in_rows, lines, screen
from bot.screens.phrases import comma_separated, position, sentence, sentences
from bot.screens.position_display import Exercise
from bot.words import percent, say, say_as, say_n

LISTED = 8
"""The number of mistakes that fit in one message in every language."""
_EVEN_LUCK = 0.05


def review(match_id: int, rules: Rules, found: Review, ending: str | None = None) -> Screen:
    slips = sorted(found.slips[:LISTED], key=lambda slip: slip.ply)
    cut = len(found.slips[LISTED:])
    chances = comma_separated(
        percent(chance) for _, chance in found.chances[:: 1 + len(found.chances) // 66]
    )
    told = say("Your chance to win, move by move: {chances}.", chances=chances)
    caution = say(
        "Chances are estimates, made only from what you knew at the time. "
        "The chart also moves with the cards and with your opponent’s play."
    )
    return screen(
        lines(
            f"### {say('Your review of match #{match}', match=match_id)}",
            ending,
        ),
        Picture("chances.png", chances_chart(found.chances, [s.ply for s in slips]), told, told),
        lines(_accuracy(found), _luck(found.luck)),
        *(_entry(number, slip, rules) for number, slip in enumerate(slips, 1)),
        say_n("And {n} smaller mistake.", "And {n} smaller mistakes.", cut) if cut else None,
        f"-# {caution}",
        *in_rows(
            Button(say_as("button", "See {number}", number=n), control("mistake", match_id, s.ply))
            for n, s in enumerate(slips, 1)
        ),
    )


def mistake(match_id: int, seen: Exercise, advice: Advice, retried: bool = False) -> Screen:
    """Show the position as the player saw it, with their move and any better one."""
    view, best, played = seen.view, advice.best, advice.played
    assert played is not None
    moves = [(say_as("picture", "You chose: {move}", move=coaching.kind(played.move)), played.move)]
    if slip := advice.slip(view):
        moves.append(
            (say_as("picture", "Better: {move}", move=coaching.kind(best.move)), best.move)
        )
        chances = {"chance": percent(played.chance), "best": percent(best.chance)}
        short = say("That gives you a chance of {chance}, and the best move {best}.", **chances)
        verdict = short if retried else coaching.fall(slip)
        # Here there is room to say what speaks for the better move, too.
        merit = coaching.because(best.reason) if played.reason.why.against else None
        told = lines(f"**{verdict}**", sentences([coaching.compared(slip, view.rules), merit]))
    else:
        told = _good_move_verdict(view, advice)
    again = Button(say_as("button", "Try again"), control("retry", match_id, view.ply), "primary")
    return screen(
        _heading(match_id, view),
        seen.compared(moves),
        lines(seen.own_cards(), *outlook(view)),
        told,
        (again,),
    )


def retry(match_id: int, seen: Exercise, draft: Draft) -> Screen:
    task = say("Find a better move. This is practice, and changes nothing.")
    return screen(_heading(match_id, seen.view), *table_and_controls(seen, draft, task))


def _heading(match_id: int, view: View) -> str:
    where = sentence(position(view.round_number, view.ply + 1))
    return f"### {where}\n-# {say('Match #{match}, as you saw it', match=match_id)}"


def _good_move_verdict(view: View, advice: Advice) -> str:
    best, played = advice.best, advice.played
    assert played is not None
    facts = {
        "move": choice_words(played.move, view.rules, view.offer),
        "chance": percent(played.chance),
    }
    if played.sure or essence(played.move) == essence(best.move):
        verdict = say("**The best move:** {move} gives you a chance of {chance}.", **facts)
        return sentences([verdict, coaching.because(best.reason)])
    verdict = say("**No clear mistake:** {move} gives you a chance of {chance}.", **facts)
    mine = say("I would choose {move}.", move=choice_words(best.move, view.rules, view.offer))
    return sentences([verdict, mine, coaching.because(best.reason)])


def _entry(number: int, slip: Slip, rules: Rules) -> str:
    where = sentence(position(slip.round_number, slip.ply + 1))
    return lines(
        f"**{number}. {where}**",
        coaching.fall(slip),
        coaching.compared(slip, rules),
    )


def _accuracy(found: Review) -> str:
    if not found.choices:
        return say("You had no choice to make yet, so there is nothing to judge.")
    sound = found.choices - len(found.slips)
    return say_n(
        "**Accuracy {accuracy}:** {sound} of your {n} choice had no clear mistake.",
        "**Accuracy {accuracy}:** {sound} of your {n} choices had no clear mistake.",
        found.choices,
        accuracy=percent(sound / found.choices),
        sound=sound,
    )


def _luck(luck: float) -> str:
    if abs(luck) < _EVEN_LUCK:
        return say("**Luck:** the cards were about even.")
    chances = {"even": percent(0.5), "chance": percent(min(max(0.5 + luck, 0.05), 0.95))}
    return say(
        "**Luck:** the cards alone took your chance from {even} to about {chance}.", **chances
    )

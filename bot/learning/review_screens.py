"""Screens for the coach's review of a match, for each mistake, and for retrying one."""

from collections.abc import Sequence
from itertools import accumulate

from bot.ai.advice import Advice, essence
from bot.ai.levels import Decision, Review, Slip, accuracy
from bot.art.charts import chances_chart
from bot.engine.moves import Move
from bot.engine.pieces import Rules, listed
from bot.engine.view import View
from bot.learning import advice_screens
from bot.learning.puzzle_screens import answer_button
from bot.screens.hand import Draft, choice_words, outlook
from bot.screens.match_display import Exercise
from bot.screens.panel import table_and_controls
from bot.screens.parts import Button, Picture, Screen, buttons, control, in_rows, lines, screen
from bot.screens.phrases import position, sentence, sentences
from bot.words import percent, say, say_as, say_n

LISTED = 8
"""The most mistakes that a review lists."""
_ROOM_FOR_MISTAKES, _ROUNDS_TOLD = 2700, 6
_EVEN_LUCK = 0.05


def review(match_id: int, rules: Rules, found: Review, ending: str) -> Screen:
    slips = sorted(_that_fit(found.slips, rules), key=lambda slip: slip.ply)
    cut, told = len(found.slips) - len(slips), _chart_words(found, slips)
    caution = say(
        "Chances are estimates, made only from what you knew at the time. "
        "The chart also moves with the cards and with your opponent’s play."
    )
    return screen(
        lines(f"### {say('Your review of match #{match}', match=match_id)}", ending),
        Picture("chances.png", chances_chart(found.chances, [s.ply for s in slips]), told, told),
        summary(found),
        *(_entry(number, slip, rules) for number, slip in enumerate(slips, 1)),
        say_n("And {n} smaller mistake.", "And {n} smaller mistakes.", cut) if cut else None,
        f"-# {caution}",
        *in_rows(
            Button.saying("See {number}", control("mistake", match_id, s.ply), number=n)
            for n, s in enumerate(slips, 1)
        ),
    )


def summary(found: Review) -> str:
    return lines(_accuracy(found), _luck(found.luck))


def mistake(match_id: int, seen: Exercise, advice: Advice, retried: Move | None = None) -> Screen:
    """Show the position as the player saw it, with their move and any better one.

    After another try, `retried` is the move that they made in the match.
    """
    view, best, played = seen.view, advice.best, advice.played
    assert played is not None
    if slip := advice.slip(view):
        chances = {"chance": percent(played.chance), "best": percent(best.chance)}
        short = say("That gives you a chance of {chance}, and the best move {best}.", **chances)
        told = lines(
            f"**{short if retried else advice_screens.fall(slip)}**",
            advice_screens.compared(slip, view.rules),
        )
    else:
        told = _good_move_verdict(view, advice)
    chosen = say_as("picture", "You chose: {move}", move=advice_screens.kind(played.move))
    pictures = [seen.compared([(chosen, played.move)])]
    if advice.contrast:
        pictures = [seen.table_picture(), advice_screens.picture(seen, advice.contrast)]
    again = Button.saying("Try again", control("retry", match_id, view.ply), "primary")
    onward = retried and control("practise-next", Decision.of(retried), match_id, view.ply)
    return screen(
        _heading(match_id, view),
        *pictures,
        told,
        lines(*outlook(view), f"-# {advice_screens.caution()}" if advice.contrast else None),
        buttons(
            again,
            answer_button("match", match_id, view.ply) if best.sure else None,
            Button.saying("Another like it", onward) if onward else None,
        ),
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
        return say("**The best move:** {move} gives you a chance of {chance}.", **facts)
    verdict = say("**No clear mistake:** {move} gives you a chance of {chance}.", **facts)
    mine = say("I would choose {move}.", move=choice_words(best.move, view.rules, view.offer))
    why = advice_screens.grounds(view, advice._replace(toss=False)) if advice.contrast else ()
    return lines(sentences([verdict, mine]), *why)


def _that_fit(slips: Sequence[Slip], rules: Rules) -> Sequence[Slip]:
    """Return the worst mistakes, as many as one message has room for."""
    sizes = accumulate(len(_entry(LISTED, slip, rules)) for slip in slips[:LISTED])
    return slips[: sum(size <= _ROOM_FOR_MISTAKES for size in sizes)]


def _chart_words(found: Review, listed_slips: Sequence[Slip]) -> str:
    """Return a line for each of the last rounds: how the chance moved, and its mistakes."""
    rounds = [number for number, _ in found.chances]
    starts = {number: found.chances[rounds.index(number)][1] for number in rounds}
    told = []
    for number, start in list(starts.items())[-_ROUNDS_TOLD:]:
        end = starts.get(number + 1, found.chances[-1][1])
        facts = {"round": number, "before": percent(start), "after": percent(end)}
        numbers = [str(n) for n, s in enumerate(listed_slips, 1) if s.round_number == number]
        mistakes = say("Mistakes listed: {numbers}.", numbers=listed(numbers)) if numbers else None
        moved = say("Round {round}: your chance went from {before} to {after}.", **facts)
        told.append(sentences([moved, mistakes]))
    return lines(*told)


def _entry(number: int, slip: Slip, rules: Rules) -> str:
    where = sentence(position(slip.round_number, slip.ply + 1))
    return lines(
        f"**{number}. {where}**",
        advice_screens.fall(slip),
        advice_screens.compared(slip, rules, brief=True),
    )


def _accuracy(found: Review) -> str:
    if not found.choices:
        return say("You had no choice to make yet, so there is nothing to judge.")
    sound = len(found.choices) - len(found.slips)
    return say_n(
        "**Accuracy {accuracy}:** {sound} of your {n} choice had no clear mistake.",
        "**Accuracy {accuracy}:** {sound} of your {n} choices had no clear mistake.",
        len(found.choices),
        accuracy=percent(accuracy(found.choices) / 100),
        sound=sound,
    )


def _luck(luck: float) -> str:
    if abs(luck) < _EVEN_LUCK:
        return say("**Luck:** the cards were about even.")
    chances = {"even": percent(0.5), "chance": percent(min(max(0.5 + luck, 0.05), 0.95))}
    return say(
        "**Luck:** the cards alone took your chance from {even} to about {chance}.", **chances
    )

"""Screens for `/analyse`: the form for a position from a physical game, and the advice on it."""

from collections.abc import Mapping

from bot.ai.advice import Advice
from bot.engine.pieces import ACTIONS, Cards, Item, Rules, named
from bot.learning import advice_screens
from bot.learning.analysis import Entry
from bot.learning.puzzle_screens import answer_button, without_history
from bot.model.refusals import PLACES
from bot.screens.hand import choice_words
from bot.screens.match_display import Exercise
from bot.screens.parts import Block, Button, Menu, Option, Screen, buttons, control, lines, screen
from bot.screens.phrases import RULE_SETS, sentence
from bot.words import percent, say, say_as, translate

_LISTED = 4


def form(
    entry: Entry, problem: str | None = None, dropped: Mapping[str, Cards] | None = None
) -> Screen:
    """Return the form, with a card menu only where the actions chosen so far have put cards.

    Above its button go the `problem` that it was refused for, and any cards just `dropped`.
    """

    def menu(field: str, options: list[Option], most: int, least: int = 0) -> Menu:
        empty = say_as("menu", "None")
        target = control("analyse-set", field, entry, *([1] if problem else []))
        return Menu(target, empty, tuple(options), least, most)

    def marked(field: str, labels: dict[str, str]) -> list[Option]:
        chosen = getattr(entry, field)
        return [Option(label, value, chosen=value in chosen) for value, label in labels.items()]

    def yours(thing: str) -> str:
        return say_as("menu", "Yours: {thing}", thing=thing)

    def theirs(thing: str) -> str:
        return say_as("menu", "Theirs: {thing}", thing=thing)

    tasks = {
        "t": say_as("menu", "It is my turn, and I have drawn"),
        "g": say_as("menu", "I must answer their Gift"),
        "c": say_as("menu", "I must answer their Competition"),
    }
    used = {str(action.value): yours(action.label) for action in ACTIONS}
    used |= {str(action + 4): theirs(action.label) for action in ACTIONS}
    tokens = {item.letter: yours(item.label) for item in Item}
    tokens |= {item.letter.upper(): theirs(item.label) for item in Item}
    blocks: list[Block] = [
        f"### {say('Analyse a position')}\n-# {sentence(RULE_SETS[Rules(entry.rules)])}",
        say("Whose move is it?"),
        menu("task", marked("task", tasks), 1, least=1),
        say("Actions used this round"),
        menu("used", marked("used", used), len(used)),
        say("Tokens won in earlier rounds"),
        menu("tokens", marked("tokens", tokens), len(Item)),
    ]
    for field, size in entry.sizes.items():
        chosen = entry.cards(field)
        if most := max(size, len(chosen)):
            options = [
                Option(
                    translate(item.label), f"{item.letter}{n}", None, item, n < chosen.count(item)
                )
                for item in Item
                for n in range(min(item.charm, most))
            ]
            blocks += [
                say("{place}: pick {number}", place=PLACES[field], number=size),
                menu(field, options, most),
            ]
    ask = Button.saying("Advise me", control("analyse", entry), "primary")
    gone = (
        say("{place}: I took out {cards}, to make it fit.", place=PLACES[f], cards=named(cards))
        for f, cards in (dropped or {}).items()
    )
    return screen(
        *blocks,
        lines(*gone, problem and f"**{say('That cannot be right.')}** {translate(problem)}"),
        (ask,),
    )


def advice(entry: Entry, seen: Exercise, found: Advice) -> Screen:
    view, seen = seen.view, without_history(seen)
    ranked = (
        f"**{number}. {percent(option.chance)}** · "
        + _listed(choice_words(option.move, view.rules, view.offer))
        for number, option in enumerate(found.options[:_LISTED], 1)
    )
    best = say_as("picture", "Best: {move}", move=advice_screens.kind(found.best.move))
    pictures = [seen.compared([(best, found.best.move)])]
    if found.contrast:
        pictures = [seen.table_picture(), advice_screens.picture(seen, found.contrast)]
    choice = say(
        "I would choose {move}.", move=choice_words(found.best.move, view.rules, view.offer)
    )
    caution = say("Each figure is your estimated chance to win the match after that move.")
    return screen(
        f"### {say('The best moves')}\n-# {sentence(RULE_SETS[view.rules])}",
        pictures[0],
        lines(*ranked, f"-# {caution}"),
        *pictures[1:],
        lines(
            choice,
            *advice_screens.grounds(view, found),
            f"-# {advice_screens.caution()}" if found.contrast else None,
        ),
        buttons(
            Button.saying("Change the position", control("analyse-form", entry)),
            answer_button("analyse", entry) if found.best.sure else None,
        ),
    )


def _listed(move: str) -> str:
    """Return a move as a list entry. Some languages need to add a verb to it."""
    return sentence(say_as("a move in a list", "{move}", move=move))

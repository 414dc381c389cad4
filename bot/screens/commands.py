"""The names of the choices that commands' options offer."""

from collections.abc import Callable

from bot.engine.pieces import Rules
from bot.model.match import Pace
from bot.model.series import Repeat
from bot.model.tournament import Format
from bot.screens.finding import WHERE
from bot.screens.phrases import LEVELS, PACES, RULE_SETS, RULES, pace_words, term_and_meaning
from bot.screens.tournament import FORMATS, REPEATS
from bot.words import say, translate

CHOICES: dict[str, Callable[[str], str]] = {
    "rules": lambda value: term_and_meaning(RULE_SETS[Rules(value)], RULES[Rules(value)]),
    "pace": lambda value: term_and_meaning(PACES[Pace(value)], pace_words(Pace(value))),
    "level": lambda value: translate(LEVELS[value]),
    "format": lambda value: translate(FORMATS[Format(value)]),
    "repeat": lambda value: translate(REPEATS[Repeat(value)]),
    "best_of": lambda value: say("best of three") if value == "3" else say("one match"),
    "where": lambda value: translate(WHERE[value]),
}
"""For each option's name, a function that returns the label of one of its values."""

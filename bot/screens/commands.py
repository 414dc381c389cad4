"""The names of the choices that commands' options offer."""

from collections.abc import Callable

from bot.engine.pieces import Rules
from bot.screens.finding import WHERE
from bot.screens.tournament import FORMATS
from bot.screens.words import LEVELS, PACES, RULE_SETS, RULES, explained, pace_words
from bot.store.rows import Pace
from bot.store.tournament_rows import Format
from bot.words import said, say

CHOICES: dict[str, Callable[[str], str]] = {
    "rules": lambda value: explained(RULE_SETS[Rules(value)], RULES[Rules(value)]),
    "pace": lambda value: explained(PACES[Pace(value)], pace_words(Pace(value))),
    "level": lambda value: said(LEVELS[value]),
    "format": lambda value: said(FORMATS[Format(value)]),
    "best_of": lambda value: say("best of three") if value == "3" else say("one match"),
    "where": lambda value: said(WHERE[value]),
}
"""By the option's name."""

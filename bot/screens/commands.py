"""The names of the choices that commands' options offer."""

from collections.abc import Callable

from bot.engine.pieces import Rules
from bot.screens.finding import WHERE
from bot.screens.words import LEVELS, PACES, RULE_SETS, RULES, explained, pace_words
from bot.store.rows import Pace
from bot.words import said

CHOICES: dict[str, Callable[[str], str]] = {
    "rules": lambda value: explained(RULE_SETS[Rules(value)], RULES[Rules(value)]),
    "pace": lambda value: explained(PACES[Pace(value)], pace_words(Pace(value))),
    "level": lambda value: said(LEVELS[value]),
    "where": lambda value: said(WHERE[value]),
}
"""By the option's name."""

"""A released refusal carried its English words, in `str()` and in `args`."""

from bot.model.refusals import Refusal
from bot.screens.refusals import words_for


def as_text(self: Refusal) -> str:
    return str(words_for(self))


args = property(lambda self: (words_for(self),))

"""Messages, their catalogues, and the language that is being spoken.

`say` gives a message in that language now. `later` gives one that a constant or an error can keep.
"""

from bot.words.formats import Listed, listed, moment, number, percent
from bot.words.languages import (
    ENGLISH,
    LANGUAGES,
    Language,
    language_of,
    remembered,
    speaking,
    spoken,
)
from bot.words.messages import Text, later, later_as, said, say, say_as, say_n

__all__ = [
    "ENGLISH",
    "LANGUAGES",
    "Language",
    "Listed",
    "Text",
    "language_of",
    "later",
    "later_as",
    "listed",
    "moment",
    "number",
    "percent",
    "remembered",
    "said",
    "say",
    "say_as",
    "say_n",
    "speaking",
    "spoken",
]

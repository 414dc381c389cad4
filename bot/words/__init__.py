"""Translation: messages, their catalogues, locale formats and the current language.

`say` translates a message now. `lazy_text` returns one that a constant can keep until it is shown.
"""

from bot.words.formats import Listed, listed, number, percent, timestamp
from bot.words.languages import (
    ENGLISH,
    LANGUAGES,
    Language,
    cached_per_language,
    current_language,
    language_of,
    using_language,
)
from bot.words.messages import LazyText, lazy_text, lazy_text_as, say, say_as, say_n, translate

__all__ = [
    "ENGLISH",
    "LANGUAGES",
    "Language",
    "LazyText",
    "Listed",
    "cached_per_language",
    "current_language",
    "language_of",
    "lazy_text",
    "lazy_text_as",
    "listed",
    "number",
    "percent",
    "say",
    "say_as",
    "say_n",
    "timestamp",
    "translate",
    "using_language",
]

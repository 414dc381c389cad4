"""Parse typed cards and piles, in any supported language, case, accents or character width."""

import re
import unicodedata
from functools import cache

from bot.engine.pieces import Item
from bot.words import (
    ENGLISH,
    LANGUAGES,
    Language,
    current_language,
    lazy_text_as,
    translate,
    using_language,
)

_CARDS = (
    lazy_text_as("typed", "flutes"),
    lazy_text_as("typed", "fans"),
    lazy_text_as("typed", "scrolls"),
    lazy_text_as("typed", "parasols"),
    lazy_text_as("typed", "shamisens"),
    lazy_text_as("typed", "teas"),
    lazy_text_as("typed", "blossoms"),
)
_PILES = (lazy_text_as("typed", "one, first"), lazy_text_as("typed", "two, second"))
_FILLER_WORDS = lazy_text_as("typed", "take, the, pile")
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}

_Spellings = dict[str, int]


def normalised(text: str) -> str:
    parts = unicodedata.normalize("NFKD", text.casefold()).casefold().translate(_HIRAGANA)
    return "".join(part for part in parts if not unicodedata.combining(part))


def card(typed: str) -> Item | None:
    """Return the one item that the text names or is an unambiguous prefix of, or None.

    Anything from an opening bracket on is ignored: a phone may send a suggestion's whole label.
    """
    text = normalised(typed).partition("(")[0].strip()
    own = _cards(ENGLISH) | _cards(current_language())
    found = (
        _named(text, own)
        or {n for word, n in own.items() if len(text.encode()) > 1 and word.startswith(text)}
        or {_cards(other)[text] for other in LANGUAGES.values() if text in _cards(other)}
    )
    return Item(found.pop()) if len(found) == 1 else None


def pile(typed: str) -> int | None:
    """Return the index, from 0, of the pile that the text names, even if there is no such pile."""
    text = re.split("[(:]", normalised(typed))[0]
    if len(numbers := re.findall("[0-9]+", text)) == 1 and len(numbers[0]) < 9:
        return int(numbers[0]) - 1
    spellings = _spellings(_PILES, ENGLISH) | _spellings(_PILES, current_language())
    # Remove only known filler words: others could change the meaning, as in "the right one".
    for word in _spellings((_FILLER_WORDS,), ENGLISH) | _spellings(
        (_FILLER_WORDS,), current_language()
    ):
        text = re.sub(_pattern(word), "", text)
    return spellings.get(text.strip(" ."))


def suggests(typed: str, item: Item) -> bool:
    """Return whether autocomplete should offer this item for the typed text."""
    spellings = _cards(current_language()) | _cards(ENGLISH)
    wanted = normalised(typed).strip()
    return card(typed) is item or any(wanted in word for word, n in spellings.items() if n == item)


@cache
def _cards(language: Language) -> _Spellings:
    return _spellings(_CARDS, language) | _spellings(tuple(item.label for item in Item), language)


def _spellings(texts: tuple[str, ...], language: Language) -> _Spellings:
    with using_language(language):
        lists = [normalised(translate(text)).split(",") for text in texts]
    return {word.strip(): n for n, words in enumerate(lists) for word in words if word.strip()}


def _named(text: str, spellings: _Spellings) -> set[int]:
    return {n for word, n in spellings.items() if re.search(_pattern(word), text)}


def _pattern(word: str) -> str:
    """Return a regex for a word. Only ASCII ones get boundaries: some scripts have no spaces."""
    return rf"\b{re.escape(word)}\b" if word.isascii() else re.escape(word)

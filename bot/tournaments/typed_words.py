"""Splits a typed start into the words that the catalogues list."""

import re
import unicodedata

from bot.words import LazyText, lazy_text_as, translate

_NUMBERS = lazy_text_as(
    "typed",
    "a=1, an=1, one=1, two=2, three=3, four=4, five=5, six=6, seven=7, eight=8, nine=9, ten=10, "
    "twelve=12, fifteen=15, twenty=20, thirty=30, forty five=45, a quarter of an hour=15 m",
)


def number_words() -> dict[str, str]:
    return {word: value for word, _, value in (e.partition("=") for e in entries(_NUMBERS))}


def plain(text: str) -> str:
    """Normalise case and width, and drop the dot of "Std." and the hyphen of "demi-heure"."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    return " ".join(re.sub(r"(?<=[^\W\d])([.,、。]+|-(?=[a-z]))", " ", text).split())


def entries(words: LazyText) -> list[str]:
    """Return a list's words in English, and then in the current language."""
    return list(filter(None, map(plain, f"{words},{translate(words)}".split(","))))


def split(typed: str, known: list[str]) -> list[str]:
    """Split text into words, longest known phrase first, since some scripts use no spaces."""
    phrases = (
        re.escape(phrase) + ("(?![a-z])" if phrase.isascii() and phrase[-1].isalpha() else "")
        for phrase in sorted(known, key=len, reverse=True)
    )
    return re.findall("|".join([*phrases, r"[0-9]+(?:[.,:][0-9]+)*|[a-z]+|\S"]), plain(typed))

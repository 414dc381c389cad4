"""Splits a typed start into the words that the catalogues list."""

import re
import unicodedata
from collections.abc import Iterable

from bot.words import LazyText, lazy_text_as, translate

NUMBERS = lazy_text_as(
    "typed",
    "a=1, an=1, one=1, two=2, three=3, four=4, five=5, six=6, seven=7, eight=8, nine=9, ten=10, "
    "eleven=11, twelve=12, fifteen=15, twenty=20, twenty five=25, thirty=30, forty=40, "
    "forty five=45, fifty=50, a quarter of an hour=15 m",
)


def plain(text: str) -> str:
    """Normalise case, width and accents, and drop the dot of "Std." and the hyphen of "a-b"."""
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
    text = unicodedata.normalize("NFC", text).replace("’", "'").replace("\u2212", "-")
    return " ".join(re.sub(r"(?<=[^\W\d])([.,、。]+|-(?=[a-z]))", " ", text).split())


def listed_in(words: str) -> list[str]:
    """Return the words of a list with commas between them."""
    return list(filter(None, map(plain, words.split(","))))


def entries(words: LazyText) -> list[str]:
    """Return a list's words in English, and then in the current language."""
    return listed_in(f"{words},{translate(words)}")


def any_of(known: Iterable[str]) -> str:
    """Return a regex for whole phrases, the longest first, since some scripts use no spaces."""
    return "|".join(
        rf"(?<![a-z]){re.escape(phrase)}(?![a-z])"
        if re.fullmatch("[a-z' ]+", phrase)
        else re.escape(phrase)
        for phrase in sorted(known, key=len, reverse=True)
    )


def split(typed: str, known: Iterable[str]) -> list[str]:
    """Split text into known phrases, numbers and other words."""
    return re.findall(any_of(known) + r"|[0-9]+(?:[.,:][0-9]+)*|[a-z]+|\S", plain(typed))

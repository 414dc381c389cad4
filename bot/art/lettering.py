"""Which font a text is set in, and how wide it comes out."""

import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain
from typing import NamedTuple

from PIL import ImageFont

from bot.words import current_language

ASSETS = files("bot.art") / "assets"
_MEASURED_AT = 100
_NO_CHARACTER = "\uffff"


class Font(NamedTuple):
    family: str
    file: str

    @property
    def path(self) -> str:
        return str(ASSETS / self.file)


LATIN = Font("Kaisei Opti", "KaiseiOpti-Bold-Latin.ttf")
FONTS = {
    "ja": Font("Noto Sans CJK JP", "NotoSansCJK-Bold-ja.otf"),
    "zh_TW": Font("Noto Sans CJK TC", "NotoSansCJK-Bold-zh_TW.otf"),
}
"""Of the languages that need another script. `python -m tools.fonts` cuts them to size."""


def font_for(words: str) -> Font:
    """Bare numbers have one font, so that every language shares their tiles."""
    return FONTS.get(current_language().code, LATIN) if any(map(str.isalpha, words)) else LATIN


def drawable(name: str) -> str:
    """A member's name without what the font lacks, or nothing if that is a third of its letters."""
    name = "".join(filter(str.isprintable, unicodedata.normalize("NFKC", name)))
    kept = "".join(character for character in name if _has_glyph(font_for(name), character))
    enough = 3 * sum(map(str.isalnum, kept)) > 2 * sum(map(str.isalnum, name))
    return " ".join(kept.split()) if enough else ""


def shortened(words: str, size: float, room: float) -> str:
    """The words, or as many of their first letters as fit."""
    face = _face(font_for(words))  # Not through the cache, which must keep no names.
    cuts = (f"{words[:end].rstrip()}.." for end in range(len(words) - 1, -1, -1))
    return next(
        cut for cut in chain([words], cuts) if face.getlength(cut) * size <= room * _MEASURED_AT
    )


def width(words: str, size: float) -> float:
    return _measured(font_for(words), words) * size / _MEASURED_AT


def fitted(words: str, size: float, room: float) -> float:
    """The size itself, or the smaller one at which the words fit."""
    return min(size, int(size * room / max(1, width(words, size))))


@lru_cache(maxsize=4096)
def _measured(font: Font, words: str) -> float:
    return _face(font).getlength(words)


@cache
def _face(font: Font) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font.path, _MEASURED_AT)


@lru_cache(maxsize=4096)
def _has_glyph(font: Font, character: str) -> bool:
    drawn, missing = (bytes(_face(font).getmask(c)) for c in (character, _NO_CHARACTER))
    return character == " " or drawn != missing

"""The colours that code draws with."""

from typing import NamedTuple

from bot.engine.pieces import Colour

NIGHT = "#1d1d38"
DUSK = "#2c2c52"
HAZE = "#8b88b0"
GREY = "#45455f"
INK = "#2a1f33"
PAPER = "#fffaf0"
GOLD = "#f0c24b"


class Dye(NamedTuple):
    deep: str
    bright: str
    pale: str


ITEM_DYES = (
    Dye("#5d3596", "#8355c4", "#d9c8f2"),
    Dye("#96232f", "#d23b40", "#f8c4b8"),
    Dye("#85600f", "#e3ad2b", "#fbeab0"),
    Dye("#1f4c8f", "#3a7fd0", "#c3ddf7"),
    Dye("#a04a12", "#ea8430", "#fcd9ae"),
    Dye("#23633d", "#3f9a5c", "#cfe9bd"),
    Dye("#b83570", "#ee7fab", "#fde0ea"),
)

MARKERS = {
    Colour.RED: "#ff7a70",
    Colour.BLUE: "#62b8ff",
    Colour.GREEN: "#6fd68a",
    Colour.YELLOW: "#ffe066",
    Colour.PURPLE: "#c59bff",
    Colour.ORANGE: "#ffa94d",
}

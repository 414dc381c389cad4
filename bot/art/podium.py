"""A tournament's podium: a geisha on each step, and the winners' names below her."""

from collections.abc import Mapping, Sequence

from bot.art.colours import GOLD, INK, ITEM_DYES, PAPER
from bot.art.raster import Tile
from bot.art.shapes import at, box, disc, emblem, name_text, text, use
from bot.art.tiles import WIDTH
from bot.engine.pieces import Item

_HEIGHT, _NAMES = 520, 3
_STEPS = {
    2: (12, 270, 190, "#cfd3e0", Item.PARASOL),
    3: (606, 270, 160, "#d9a273", Item.TEA),
    1: (282, 324, 240, GOLD, Item.BLOSSOM),
}
"""By place: the step's left edge, width, height and colour, and who stands on it."""
_PETALS = ((70, 60), (215, 40), (285, 130), (610, 60), (690, 110), (825, 55))


def podium(names: Mapping[int, Sequence[str]]) -> Tile:
    """`names` has those of each place, since a place can be shared or empty."""
    pink = ITEM_DYES[Item.BLOSSOM].bright
    body = "".join(
        f'<g fill="{pink}" opacity=".6">{at(x, y, use("petals"), 0.3, x)}</g>' for x, y in _PETALS
    )
    for place, (left, wide, high, colour, item) in _STEPS.items():
        middle, top, scale = left + wide / 2, _HEIGHT - high, 1.3 if place == 1 else 1
        if theirs := names.get(place, ())[:_NAMES]:
            body += at(middle - 58 * scale, top - 198 * scale, _geisha(item), scale)
        body += box(left, top, wide, high + 20, colour, INK, 3, 14)
        body += text(middle, top + 56, place, 56, INK)
        room = high - 66
        size = min(52 if place == 1 else 40, room // max(1, len(theirs)) - 4)
        for row, name in enumerate(theirs):
            y = top + 62 + room * (row + 0.5) / len(theirs) + size / 3
            body += name_text(middle, y, name, size, INK, "middle", wide - 16)
    return Tile(WIDTH, _HEIGHT, body)


def _geisha(item: Item) -> str:
    dye = ITEM_DYES[item]
    figure = f'<g color="{dye.bright}">{use("geisha-" + item.name.lower())}</g>'
    badge = disc(58, 162, 28, PAPER, INK) + at(33, 137, emblem(item), 0.5)
    return disc(58, 60, 60, dye.pale) + figure + badge

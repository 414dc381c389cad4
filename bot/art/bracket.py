"""A knockout's bracket. It has seed numbers only: names stay mentions in text."""

from collections.abc import Sequence
from functools import lru_cache

from bot.art.colours import DUSK, GOLD, GREY, HAZE, INK, PAPER
from bot.art.raster import Band, Scene, Tile
from bot.art.shapes import box, line, text
from bot.art.tiles import WIDTH

Slots = tuple[int, int, int]
"""Two seeds and the winner, each 0 for nobody."""
_WIDE, _HIGH, _PITCH, _GAP = 140, 92, 104, 60


def bracket(rounds: Sequence[Sequence[Slots]]) -> Scene:
    """Each round has half the pairings of the one before."""
    left, placed = (WIDTH - len(rounds) * (_WIDE + _GAP) + _GAP) // 2, []
    for depth, pairings in enumerate(rounds):
        x, span = left + depth * (_WIDE + _GAP), _PITCH << depth
        for index, slots in enumerate(pairings):
            middle = index * span + span // 2 + 6
            placed.append((x, middle - _HIGH // 2, _pairing(slots)))
            if depth:
                placed.append((x - _GAP, middle - span // 4 - 2, _fork(span // 2)))
    return Scene((Band(WIDTH, _PITCH * len(rounds[0]) + 12, tuple(placed)),))


@lru_cache(maxsize=1024)
def _pairing(slots: Slots) -> Tile:
    *seeds, winner = slots
    body = ""
    for row, seed in enumerate(seeds):
        won = seed and seed == winner
        body += box(1, 1 + 46 * row, _WIDE - 2, 44, GOLD if won else DUSK, GREY, radius=8)
        ink = INK if won else HAZE if winner else PAPER
        body += text(_WIDE / 2, 35 + 46 * row, seed, 34, ink) if seed else ""
    return Tile(_WIDE, _HIGH, body)


def _fork(apart: int) -> Tile:
    path = f"M0 2H{_GAP // 2}V{apart + 2}H0M{_GAP // 2} {apart // 2 + 2}H{_GAP}"
    return Tile(_GAP, apart + 4, line(path, HAZE, 3))

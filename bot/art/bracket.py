"""Up to three rounds of a knockout's bracket, large enough to read on a phone."""

from collections.abc import Mapping, Sequence

from bot.art.colours import DUSK, GOLD, GREY, HAZE, INK, PAPER
from bot.art.raster import Tile
from bot.art.shapes import at, box, line, name_text, text
from bot.art.tiles import WIDTH

Slots = tuple[int, int, int]
"""Two seeds and the winner, each 0 for nobody."""
_ROW, _PITCH, _GAP, _EDGE, _TOP = 62, 140, 24, 4, 60
_SEED = 58


def bracket(
    rounds: Sequence[Sequence[Slots]],
    names: Mapping[int, str] | None = None,
    titles: Sequence[str] = (),
    marked: int = 0,
) -> Tile:
    """Each round has half the pairings of the one before. `names` and `marked` go by seed."""
    wide = min(420, (WIDTH - 2 * _EDGE + _GAP) // len(rounds) - _GAP)
    left, body = (WIDTH - len(rounds) * (wide + _GAP) + _GAP) // 2, ""
    for depth, pairings in enumerate(rounds):
        x, span = left + depth * (wide + _GAP), _PITCH << depth
        body += text(x + wide / 2, 46, titles[depth], 36, GOLD, room=wide) if titles else ""
        for index, slots in enumerate(pairings):
            middle = _TOP + index * span + span // 2
            body += at(x, middle - _ROW, _pairing(slots, wide, names or {}, marked))
            body += at(x - _GAP, middle, _fork(span // 4)) if depth else ""
    return Tile(WIDTH, _TOP + _PITCH * len(rounds[0]) + _EDGE, body)


def _pairing(slots: Slots, wide: int, names: Mapping[int, str], marked: int) -> str:
    *seeds, winner = slots
    body = outline = ""
    for row, seed in enumerate(seeds):
        won, top = seed and seed == winner, _ROW * row
        body += box(0, top, wide, _ROW, GOLD if won else DUSK, GREY, radius=8)
        if seed:
            ink = INK if won else HAZE if winner else PAPER
            body += text(_SEED / 2, top + 42, seed, 30, ink, room=_SEED - 10)
            body += name_text(
                _SEED, top + 45, names.get(seed, ""), 40, ink, "start", wide - _SEED - 6
            )
        if seed and seed == marked:
            outline = box(0, top, wide, _ROW, "none", PAPER, 7, radius=8)
    return body + outline


def _fork(reach: int) -> str:
    return line(f"M0 {-reach}H{_GAP // 2}V{reach}H0M{_GAP // 2} 0H{_GAP}", HAZE, 3)

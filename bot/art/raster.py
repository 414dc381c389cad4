"""Turns scenes into PNGs.

Encoding costs far more than drawing. So each tile is rasterised and reduced to one shared
palette once, and each band of tiles is compressed once: a move changes only a few bands.
"""

import io
from functools import cache, lru_cache
from threading import Lock
from typing import NamedTuple

import numpy as np
import resvg_py
from cachetools import LRUCache, cached
from PIL import Image

from bot.art import strips
from bot.art.colours import NIGHT
from bot.art.lettering import ASSETS as ASSETS
from bot.art.lettering import FONTS, LATIN

_CACHED_BYTES = 32_000_000


class Tile(NamedTuple):
    """An opaque rectangle of SVG."""

    width: int
    height: int
    body: str
    ground: str = NIGHT


class Band(NamedTuple):
    """One row of a picture: tiles, each with its left and top edge."""

    width: int
    height: int
    tiles: tuple[tuple[int, int, Tile], ...]


class Scene(NamedTuple):
    bands: tuple[Band, ...]


Drawing = Scene | Tile
"""A lone tile is a picture that will not recur, such as a chart, and skips the palette."""


def png(drawing: Drawing) -> bytes:
    if isinstance(drawing, Tile):
        return rasterise(drawing)
    return strips.join([_strip(band) for band in drawing.bands], _palette())


def rasterise(tile: Tile) -> bytes:
    document = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{tile.width}" height="{tile.height}" '
        f'font-family="{LATIN.family}" font-weight="bold">'
        f"{_symbols() if '<use' in tile.body else ''}"
        f'<rect width="100%" height="100%" fill="{tile.ground}"/>{tile.body}</svg>'
    )
    fonts = [font.path for font in (LATIN, *FONTS.values()) if font.family in document]
    return bytes(resvg_py.svg_to_bytes(document, skip_system_fonts=True, font_files=fonts))


def true_colour(tile: Tile) -> Image.Image:
    return Image.open(io.BytesIO(rasterise(tile))).convert("RGB")


@cached(LRUCache(_CACHED_BYTES, getsizeof=lambda strip: len(strip.chunk) + 1000), lock=Lock())
def _strip(band: Band) -> strips.Strip:
    picture = Image.new("P", (band.width, band.height), 0)
    for x, y, tile in band.tiles:
        picture.paste(_sprite(tile), (x, y))
    return strips.compress(picture)


@lru_cache(maxsize=4096)
def _sprite(tile: Tile) -> Image.Image:
    # Pillow's own mapping to a palette is approximate, and would tint flat colours.
    pixels = np.asarray(true_colour(tile), np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32)
    colours, places = np.unique(pixels, return_inverse=True)
    channels = (colours[:, None] >> np.array([16, 8, 0]) & 255).astype(np.float32)
    palette = np.frombuffer(_palette(), np.uint8).reshape(-1, 3).astype(np.float32)
    nearest = ((palette**2).sum(1) - 2 * np.einsum("ck,pk->cp", channels, palette)).argmin(1)
    return Image.frombytes(
        "P", (tile.width, tile.height), nearest.astype(np.uint8)[places].tobytes()
    )


@cache
def _palette() -> bytes:
    """256 colours, the ground first. `python -m bot.art.palette` makes them again."""
    return bytes.fromhex((ASSETS / "palette.txt").read_text())


@cache
def _symbols() -> str:
    drawings = ((ASSETS / name).read_text() for name in ("items.svg", "geishas.svg"))
    return "".join(svg[svg.index("<defs>") : svg.index("</svg>")] for svg in drawings)

"""Turns SVG into PNG, in strips that are compressed once and then joined.

Encoding costs far more than drawing. So each tile is rasterised and reduced to one shared
palette once, and each band of tiles is compressed once: a move changes only a few bands.
"""

import io
import math
import re
import struct
from collections.abc import Sequence
from functools import cache
from threading import Lock
from typing import NamedTuple

import numpy as np
import resvg_py
from cachetools import LRUCache, cached
from numpy.typing import NDArray
from PIL import Image
from zlib_ng import zlib_ng as zlib

from bot.art.colours import NIGHT
from bot.art.lettering import ASSETS, FONTS, LATIN

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_ZLIB_HEADER, _LAST_BLOCK = b"\x78\x9c", b"\x03\x00"
_ADLER_MODULUS = 65521
_QUICK_HEIGHT = 300
"""A move changes less of a table than this, and a scoring more."""


class Strip(NamedTuple):
    width: int
    height: int
    chunk: bytes
    checksum: int


def compress_strip(picture: Image.Image | NDArray[np.uint8]) -> Strip:
    pixels = np.asarray(picture)
    height, width = pixels.shape
    lines = np.zeros((height, width + 1), np.uint8)  # A 0 before each is PNG's "no filter".
    lines[:, 1:] = pixels
    rows = lines.tobytes()
    deflate = zlib.compressobj(6, wbits=-zlib.MAX_WBITS)
    # The flush ends on a whole byte and leaves the stream open, so strips can follow each other.
    data = deflate.compress(rows) + deflate.flush(zlib.Z_SYNC_FLUSH)
    return Strip(width, height, _chunk(b"IDAT", data), zlib.adler32(rows))


def join_strips(strips: Sequence[Strip], palette: bytes) -> bytes:
    low, high = 1, 0
    for strip in strips:  # The Adler-32 of the whole, from those of the parts.
        length = (strip.width + 1) * strip.height
        high = (high + (strip.checksum >> 16) + length * (low - 1)) % _ADLER_MODULUS
        low = (low + (strip.checksum & 0xFFFF) - 1) % _ADLER_MODULUS
    size = strips[0].width, sum(strip.height for strip in strips)
    return b"".join(
        (
            _SIGNATURE,
            _chunk(b"IHDR", struct.pack(">IIBBBBB", *size, 8, 3, 0, 0, 0)),
            _chunk(b"PLTE", palette),
            _chunk(b"IDAT", _ZLIB_HEADER),
            *(strip.chunk for strip in strips),
            _chunk(b"IDAT", _LAST_BLOCK + struct.pack(">HH", high, low)),
            _chunk(b"IEND", b""),
        )
    )


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


_REFERS = re.compile(r"<use|url\(")
_THREE_SHADES = (
    '<filter id="shades" color-interpolation-filters="sRGB"><feComponentTransfer>'
    '<feFuncA type="discrete" tableValues="0 .5 .5 1"/></feComponentTransfer></filter>'
    "<style>text{filter:url(#shades)}</style>"
)


class Quality(NamedTuple):
    scale: float
    palette: str
    colours: int
    smooth: bool = True
    """Whether edges are blended. If not, letters keep one shade between ink and ground."""


FULL = Quality(1, "palette.txt", 256)
COMPACT = Quality(0.75, "palette-compact.txt", 64, smooth=False)
"""For what every move uploads. With two pixels to each of a phone's points, blended edges are
hardly seen, and would add half to the file."""

_sprites: LRUCache[tuple["Tile", Quality], NDArray[np.uint8]] = LRUCache(4096)


class Tile(NamedTuple):
    """An opaque rectangle of SVG."""

    width: int
    height: int
    body: str
    ground: str = NIGHT


class Band:
    """One row of a picture: tiles, each with its left and top edge. It keeps its own strips."""

    def __init__(self, width: int, tiles: Sequence[tuple[int, int, Tile]]) -> None:
        self.width, self.tiles = width, tuple(tiles)
        self.height = max(top + tile.height for _, top, tile in tiles)
        self.strips: dict[Quality, Strip] = {}
        self._hash = hash(self.tiles)  # Each redraw hashes its picture several times.

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Band) and (self.width, self.tiles) == (other.width, other.tiles)


class Scene(NamedTuple):
    bands: tuple[Band, ...]
    quality: Quality = FULL


Drawing = Scene | Tile
"""A lone tile is a picture that will not recur, such as a chart, and skips the palette."""


def png(drawing: Drawing) -> bytes:
    if isinstance(drawing, Tile):
        return rasterise(drawing)
    bands, quality = drawing
    strips = [band.strips.get(quality) or _strip(band, quality) for band in bands]
    return join_strips(strips, _palette(quality))


def is_quick(drawing: Drawing) -> bool:
    """Whether nothing is left to rasterise, and little to compress."""
    if isinstance(drawing, Tile):
        return False
    new = [band for band in drawing.bands if drawing.quality not in band.strips]
    drawn = all((tile, drawing.quality) in _sprites for band in new for _, _, tile in band.tiles)
    return drawn and sum(band.height for band in new) < _QUICK_HEIGHT


def rasterise(tile: Tile, scale: float = 1, smooth: bool = True) -> bytes:
    width, height = math.ceil(scale * tile.width), math.ceil(scale * tile.height)
    document = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'shape-rendering="{"geometricPrecision" if smooth else "crispEdges"}" '
        f'font-family="{LATIN.family}" font-weight="bold">'
        f"{symbols() if _REFERS.search(tile.body) else ''}{'' if smooth else _THREE_SHADES}"
        f'<rect width="100%" height="100%" fill="{tile.ground}"/>'
        f'<g transform="scale({scale})">{tile.body}</g></svg>'
    )
    fonts = [font.path for font in (LATIN, *FONTS.values()) if font.family in document]
    fonts = fonts if "<text" in tile.body else []
    return bytes(resvg_py.svg_to_bytes(document, skip_system_fonts=True, font_files=fonts))


def true_colour(tile: Tile, scale: float = 1, smooth: bool = True) -> Image.Image:
    return Image.open(io.BytesIO(rasterise(tile, scale, smooth))).convert("RGB")


def _strip(band: Band, quality: Quality) -> Strip:
    scale = quality.scale
    picture = np.zeros((int(scale * band.height), int(scale * band.width)), np.uint8)
    for x, y, tile in band.tiles:
        sprite = _sprite(tile, quality)
        room = picture[int(scale * y) :, int(scale * x) :][: len(sprite), : sprite.shape[1]]
        room[:] = sprite[: len(room), : room.shape[1]]
    return band.strips.setdefault(quality, compress_strip(picture))


@cached(_sprites, key=lambda *key: key, lock=Lock())
def _sprite(tile: Tile, quality: Quality) -> NDArray[np.uint8]:
    # Pillow's own mapping to a palette is approximate, and would tint flat colours.
    exact = true_colour(tile, quality.scale, quality.smooth)
    pixels = np.asarray(exact, np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32)
    # Counting is quicker than unique's own inverse, and spares loading numpy's masked arrays.
    colours, _ = np.unique(pixels, return_counts=True)
    places = np.searchsorted(colours, pixels)
    channels = (colours[:, None] >> np.array([16, 8, 0]) & 255).astype(np.float32)
    palette = np.frombuffer(_palette(quality), np.uint8).reshape(-1, 3).astype(np.float32)
    nearest = ((palette**2).sum(1) - 2 * np.einsum("ck,pk->cp", channels, palette)).argmin(1)
    return np.asarray(nearest[places], np.uint8).reshape(exact.height, exact.width)


@cache
def _palette(quality: Quality) -> bytes:
    """The ground comes first. `python -m tools.palette` makes them again."""
    return bytes.fromhex((ASSETS / quality.palette).read_text())


@cache
def symbols() -> str:
    """The drawings of the items and the geishas, as SVG definitions."""
    drawings = ((ASSETS / name).read_text() for name in ("items.svg", "geishas.svg"))
    return "".join(svg[svg.index("<defs>") : svg.index("</svg>")] for svg in drawings)

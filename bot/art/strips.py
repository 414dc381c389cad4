"""A paletted PNG joined from strips that were compressed separately. Pillow cannot do this."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from zlib_ng import zlib_ng as zlib

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_ZLIB_HEADER, _LAST_BLOCK = b"\x78\x9c", b"\x03\x00"
_ADLER_MODULUS = 65521


class Strip(NamedTuple):
    width: int
    height: int
    chunk: bytes
    checksum: int


def compress(picture: Image.Image | NDArray[np.uint8]) -> Strip:
    pixels = np.asarray(picture)
    height, width = pixels.shape
    lines = np.zeros((height, width + 1), np.uint8)  # A 0 before each is PNG's "no filter".
    lines[:, 1:] = pixels
    rows = lines.tobytes()
    deflate = zlib.compressobj(6, wbits=-zlib.MAX_WBITS)
    # The flush ends on a whole byte and leaves the stream open, so strips can follow each other.
    data = deflate.compress(rows) + deflate.flush(zlib.Z_SYNC_FLUSH)
    return Strip(width, height, _chunk(b"IDAT", data), zlib.adler32(rows))


def join(strips: Sequence[Strip], palette: bytes) -> bytes:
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

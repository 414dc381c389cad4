import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from bot.art import guide, raster, table
from bot.engine.pieces import Colour, Item, Seat
from bot.engine.record import read_record
from tests.support.samples import conformance

COLOURS = (Colour.PURPLE, Colour.YELLOW)


def scenes():
    game = read_record(conformance()[200][0])
    position = [p for p in game.positions() if p.rounds[-1].offer][-2]
    return [
        table.table(position.view(Seat.SECOND), table.Seating(COLOURS, Seat.SECOND)),
        table.scoring(game.scorings[-1], table.Seating(COLOURS)),
        guide.actions(),
    ]


@pytest.mark.parametrize("scene", scenes())
def test_a_joined_png_is_valid_and_looks_as_it_does_in_true_colour(scene):
    content = raster.png(scene)
    Image.open(io.BytesIO(content)).verify()
    data, at = b"", 8
    while at < len(content):
        size, kind = struct.unpack_from(">I4s", content, at)
        data += content[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    shown = Image.open(io.BytesIO(content)).convert("RGB")
    assert len(zlib.decompress(data)) == (shown.width + 1) * shown.height

    exact, top = Image.new("RGB", shown.size, raster.NIGHT), 0
    for band in scene.bands:
        for x, y, tile in band.tiles:
            exact.paste(raster.true_colour(tile), (x, top + y))
        top += band.height
    error = np.mean((np.asarray(shown, float) - np.asarray(exact, float)) ** 2)
    assert 10 * np.log10(255**2 / error) > 40, "after changing the art, run bot.art.palette"


def test_the_items_differ_in_shape_and_not_only_in_colour():
    def ink(item):
        grey = Image.open(io.BytesIO(raster.png(guide.emoji(item)))).convert("L")
        assert grey.size == (128, 128)
        return np.asarray(grey)[14:-14, 14:-14] < 70

    inks = [ink(item) for item in Item]
    for index, one in enumerate(inks):
        assert all((one & other).sum() < 0.4 * (one | other).sum() for other in inks[:index])

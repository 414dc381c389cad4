import io
import re
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from bot.art import guide, raster, shapes, table, tiles
from bot.engine.game import Game
from bot.engine.notation import read_cards, read_move
from bot.engine.pieces import Action, Colour, Item, Rules, Seat
from bot.engine.record import read_record
from tests.support.samples import DECK, conformance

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
@pytest.mark.sweep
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
    assert 10 * np.log10(255**2 / error) > 40, "after changing the art, run tools.palette"


def test_a_compact_table_is_small_and_looks_like_the_full_one():
    scene = scenes()[0]
    full, compact = (raster.png(scene._replace(quality=q)) for q in (raster.FULL, raster.COMPACT))
    small = Image.open(io.BytesIO(compact)).convert("RGB")
    assert small.width == 666 and len(compact) < 0.42 * len(full)
    thumbs = [
        np.asarray(picture.resize((111, 120), Image.BOX), float)
        for picture in (small, Image.open(io.BytesIO(full)).convert("RGB"))
    ]
    assert np.abs(thumbs[0] - thumbs[1]).mean() < 6


def test_a_geisha_in_slices_looks_like_the_whole_geisha():
    geisha = Item.TEA, 1, "#ff7b72", 0
    whole = np.asarray(raster.true_colour(tiles.geisha(*geisha)), int)
    slices = [np.asarray(raster.true_colour(part), int) for part in tiles.geisha_slices(*geisha)]
    assert (np.abs(np.vstack(slices) - whole) > 32).mean() < 0.003


def test_the_items_differ_in_shape_and_not_only_in_colour():
    def ink(item):
        grey = Image.open(io.BytesIO(raster.png(guide.emoji(item)))).convert("L")
        assert grey.size == (128, 128)
        return np.asarray(grey)[14:-14, 14:-14] < 70

    inks = [ink(item) for item in Item]
    for index, one in enumerate(inks):
        assert all((one & other).sum() < 0.4 * (one | other).sum() for other in inks[:index])


def tiles_of(scene):
    return [tile for band in scene.bands for *_, tile in band.tiles]


def test_the_tick_is_only_on_a_secret_that_was_made():
    tick = "M14 30l10 10"
    assert tick not in shapes.marker(Action.SECRET, "#fff")
    assert (
        tick in shapes.marker(Action.SECRET, None) and tick in tiles.stack(Item.TEA, 0, True).body
    )


def test_the_cards_of_the_last_answer_are_marked_until_the_giver_has_moved_again():
    game, marks = Game.start(Rules.VEILED, read_cards(DECK)), []
    for move in ("gift dff", "take d", "secret g", "secret a"):
        game = game.play(game.mover, read_move(move))
        scene = table.table(game.view(None), table.Seating(COLOURS))
        marks.append(re.findall(r">(\+\d)<", "".join(tile.body for tile in tiles_of(scene))))
    assert marks == [[], ["+1", "+2"], ["+1", "+2"], []]


@pytest.mark.parametrize(("size", "veiled"), [(1, False), (2, False), (2, True)])
def test_a_pile_in_slices_looks_like_the_whole_pile(size, veiled):
    pile = 2, tuple(Item)[:size], veiled
    whole = np.asarray(raster.true_colour(tiles.pile(*pile)), int)
    slices = [np.asarray(raster.true_colour(part), int) for part in tiles.pile_slices(*pile)]
    assert (np.abs(np.hstack(slices) - whole) > 32).mean() < 0.001

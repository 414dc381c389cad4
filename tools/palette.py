"""Makes the palettes in assets again, after a change to the art: `python -m tools.palette`."""

import re
from pathlib import Path

import numpy as np

from bot.art import colours, tiles
from bot.art.lettering import ASSETS
from bot.art.raster import COMPACT, FULL, Quality, true_colour
from bot.engine.pieces import Action, Item


def flat_colours() -> list[str]:
    """Every colour that the art names, the ground first."""
    sources = [(ASSETS / name).read_text() for name in ("items.svg", "geishas.svg")]
    named = re.findall(r"#[0-9a-f]{6}\b", Path(colours.__file__).read_text() + "".join(sources))
    return list(dict.fromkeys([colours.NIGHT, *named]))


def main() -> None:
    for quality in (FULL, COMPACT):
        _write(quality)


def _write(quality: Quality) -> None:
    """Keeps the flat colours exact, and spends the rest on the blends along edges."""
    samples = [
        tiles.header("Round 1", tiles.WIDTH),
        tiles.deck(5),
        tiles.tally(2, 7),
        tiles.held(6),
    ]
    for item in Item:
        samples += [tiles.geisha(item, 0, None), tiles.hand_card(item), tiles.stack(item, 2, True)]
    for colour in colours.MARKERS.values():
        samples += [tiles.nameplate("Opponent", colour, "to move")]
        samples += [tiles.action_marker(Action.GIFT, colour, ())]
    pictures = (true_colour(tile, quality.scale, quality.smooth) for tile in samples)
    pixels = np.concatenate([np.asarray(picture).reshape(-1, 3) for picture in pictures])
    shades, counts = np.unique(pixels.astype(float), axis=0, return_counts=True)
    palette = [np.array(list(bytes.fromhex(colour[1:])), float) for colour in flat_colours()]
    fixed = len(palette)
    errors = np.min([((shades - colour) ** 2).sum(1) for colour in palette], axis=0)
    while len(palette) < quality.colours:
        palette.append(shades[(errors * counts**0.5).argmax()])
        errors = np.minimum(errors, ((shades - palette[-1]) ** 2).sum(1))
    for _ in range(10):
        nearest = np.argmin([((shades - colour) ** 2).sum(1) for colour in palette], axis=0)
        for index in np.unique(nearest[nearest >= fixed]):
            palette[index] = np.average(shades[nearest == index], 0, counts[nearest == index])
    lines = (bytes(colour.round().astype(np.uint8)).hex() + "\n" for colour in palette)
    Path(str(ASSETS / quality.palette)).write_text("".join(lines))


if __name__ == "__main__":
    main()

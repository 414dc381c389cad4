"""Pictures for the guide, and the items as emojis."""

from bot.art import tiles
from bot.art.colours import DUSK, GOLD, HAZE, ITEM_DYES, MARKERS, PAPER
from bot.art.raster import Scene, Tile
from bot.art.shapes import at, box, card, emblem, marker, portrait, text
from bot.art.table import Row, band, offer_row
from bot.engine.moves import Competition, VeiledPiles
from bot.engine.pieces import Action, Colour, Item
from bot.words import lazy_text_as, say_as

_EXAMPLES: dict[Action, tuple[str, tuple[Item | None, ...]]] = {
    Action.SECRET: (lazy_text_as("picture", "Hide 1. It scores for you."), (None,)),
    Action.TRADE_OFF: (lazy_text_as("picture", "Discard 2. They never score."), (None, None)),
    Action.GIFT: (
        lazy_text_as("picture", "Show 3. They take 1, you get 2."),
        (Item.FAN, Item.TEA, Item.BLOSSOM),
    ),
    Action.COMPETITION: (
        lazy_text_as("picture", "Make 2 piles. They take one."),
        (Item.FLUTE, Item.TEA, Item.PARASOL, Item.SCROLL),
    ),
}


def geishas() -> Scene:
    return _scene(
        [tiles.header(say_as("picture", "Hanamikoji"), tiles.WIDTH)],
        [tiles.geisha(item, 0, None) for item in Item],
        [tiles.stack(item, item.charm, False) for item in Item],
        [tiles.caption(say_as("picture", "Each geisha has as many cards as her charm"), HAZE)],
    )


def street() -> Scene:
    """The geishas with no words but the game's name, for a link's preview."""
    return _scene(
        [tiles.header("Hanamikoji", tiles.WIDTH)],
        [Tile(tiles.COLUMN, 250, at(4, 8, portrait(item, name=False))) for item in Item],
        [tiles.stack(item, item.charm, False) for item in Item],
    )


def actions() -> Scene:
    return _scene(*([_action(action)] for action in Action))


def rule_sets() -> Scene:
    offer = Competition(((Item.FLUTE, Item.BLOSSOM), (Item.TEA, Item.SCROLL)))
    return _scene(
        [tiles.caption(say_as("picture", "Veiled: the chooser sees only the top cards"))],
        offer_row(VeiledPiles(offer.tops)),
        [tiles.caption(say_as("picture", "Classic: the chooser sees all four"))],
        offer_row(offer),
    )


def emoji(item: Item) -> Tile:
    dye = ITEM_DYES[item]
    face = box(4, 4, 120, 120, dye.pale, dye.bright, 8, 26) + at(12, 12, emblem(item), 1.04)
    return Tile(128, 128, face, "none")


def _scene(*rows: Row) -> Scene:
    return Scene(tuple(map(band, rows)))


def _action(action: Action) -> Tile:
    words, cards = _EXAMPLES[action]
    body = box(10, 5, tiles.WIDTH - 20, 114, DUSK, radius=14)
    body += at(26, 23, marker(action, MARKERS[Colour.BLUE]), 1.4)
    body += text(124, 54, action.label, 34, GOLD, "start") + text(
        124, 94, words, 28, PAPER, "start", 455
    )
    for index, item in enumerate(cards):
        gap = 18 * (action is Action.COMPETITION and index > 1)
        body += at(588 + 66 * index + gap, 18, card(item, small=True), 0.62)
    return Tile(tiles.WIDTH, 124, body)

"""The tiles that pictures of the table are laid from.

One with no words comes out equal in every language, and so is rasterised once for all.
"""

from functools import cache

from bot.art import lettering
from bot.art.colours import DUSK, GOLD, GREY, HAZE, INK, PAPER
from bot.art.raster import Tile
from bot.art.shapes import at, box, card, disc, emblem, line, marker, portrait, text, token, use
from bot.engine.pieces import Action, Cards, Item
from bot.engine.scoring import CHARM_TO_WIN, GEISHAS_TO_WIN
from bot.words import cached_per_language, say_as, translate

COLUMN, MARGIN = 124, 10
WIDTH = 7 * COLUMN + 2 * MARGIN
HEADER, BAR, STACK, GEISHA, CAPTION, CARD_ROW = 64, 88, 98, 302, 44, 176
MARKER_WIDTH = 88
_PILE = 3 * COLUMN
_TRAY = box(4, 0, _PILE - 8, CARD_ROW - 4, DUSK, radius=14)


@cached_per_language
def header(title: str, width: int) -> Tile:
    lanterns = "".join(
        at(x, y, use("lantern")) for x, y in ((410, 4), (470, 11), (530, 11), (590, 4))
    )
    cord = line("M370-12Q500 24 630-12", HAZE, 2)
    return Tile(width, HEADER, text(20, 44, title, 34, GOLD, "start", 365) + cord + lanterns)


@cached_per_language
def deck(size: int) -> Tile:
    pile = "".join(at(182 - 4 * depth, 6, card(None, small=True), 0.37) for depth in range(size))
    slot = box(183, 7, 35, 50, "none", GREY, radius=4)
    words = text(144, 42, say_as("picture", "Deck {count}", count=size), 28, PAPER, "end", 140)
    return Tile(240, HEADER, words + slot + pile)


@cached_per_language
def nameplate(name: str, colour: str, note: str) -> Tile:
    name, note = translate(name), translate(note)
    body = disc(32, 25, 12, colour) + text(54, 36, name, 30, colour, "start", 170)
    if note:
        left = 66 + min(170, round(lettering.width(name, 30)))
        wide = min(378 - left, round(lettering.width(note, 24)) + 24)
        body += box(left, 8, wide, 34, GOLD, radius=17)
        body += text(left + wide / 2, 33, note, 24, INK, room=wide - 16)
    return Tile(380, 46, body, DUSK)


@cached_per_language
def tally(geishas: int, charm: int) -> Tile:
    words = say_as(
        "picture",
        "{geishas} geishas · {charm} charm",
        geishas=f"{geishas}/{GEISHAS_TO_WIN}",
        charm=f"{charm}/{CHARM_TO_WIN}",
    )
    return Tile(380, BAR - 46, text(20, 28, words, 27, PAPER, "start", 356), DUSK)


@cached_per_language
def held(size: int) -> Tile:
    """A hand seen from behind."""
    middle = (size - 1) / 2
    fan = "".join(
        at(
            74 + 11 * (index - middle),
            76,
            at(-21, -60, card(None, small=True), 0.42),
            turn=5 * (index - middle),
        )
        for index in range(size)
    )
    return Tile(WIDTH - 380 - 4 * MARKER_WIDTH, BAR, fan, DUSK)


@cached_per_language
def action_marker(action: Action, colour: str | None, under: tuple[Item | None, ...]) -> Tile:
    """A marker, lying on its face-down cards or tucked behind those that the viewer may see."""
    cards = "".join(
        at(2 + 32 * index, 6, card(item, small=True), 0.48) for index, item in enumerate(under)
    )
    if not under:
        body = at(8, 12, marker(action, colour), 1.14)
    elif under[0] is None:
        body = cards + at(18, 34, marker(action, colour), 0.86)
    else:
        body = cards + at(50, 56, marker(action, colour), 0.52)
    return Tile(MARKER_WIDTH, BAR, body, DUSK)


@cached_per_language
def turned_secret(item: Item) -> Tile:
    words = text(400, 38, Action.SECRET.label, 25, HAZE, "end")
    words += text(400, 70, item.label, 30, PAPER, "end")
    return Tile(WIDTH - 380, BAR, words + at(420, 5, card(item, small=True), 0.56), DUSK)


@cache
def stack(item: Item, shown: int, secret: bool, placed: int = 0) -> Tile:
    """One side's cards for a geisha. A Secret lies on top, ticked; those just placed are ringed."""
    size = shown + secret
    if not size:
        slot = line("M40 9h44q7 0 7 7v68q0 7-7 7H40q-7 0-7-7V16q0-7 7-7", DUSK, 3)
        return Tile(COLUMN, STACK, slot)
    step = min(16, 50 / max(1, size - 1))
    left = (COLUMN - 62 - step * (size - 1)) / 2
    body = "".join(at(left + step * n, 6, card(item, small=True), 0.62) for n in range(size))
    if placed:
        body = box(3, 2, COLUMN - 6, STACK - 4, "none", GOLD, 4, 12) + body
        body += box(2, 2, 48, 31, GOLD, INK, radius=15) + text(26, 27, f"+{placed}", 26, INK)
    if secret:
        body += at(left + step * (size - 1) + 40, 3, marker(Action.SECRET, GOLD, done=True), 0.5)
    if size > 1:
        body += box(2, 62, 48, 33, PAPER, INK, radius=16) + text(26, 88, f"×{size}", 27, INK)
    return Tile(COLUMN, STACK, body)


@cache
def unseen(item: Item, count: int) -> Tile:
    body = disc(34, 27, 25, PAPER) + at(12, 5, emblem(item), 0.44) + text(90, 39, f"×{count}", 34)
    return Tile(COLUMN, 60, body if count else f'<g opacity="0.3">{body}</g>')


_TOKEN_PLACES = {-1: (62, 23), 0: (103, 41), 1: (62, 277)}
"""A token that is nobody's waits in a corner, where it hides nothing of her."""
_NAME_TOP = 228


@cached_per_language
def geisha(item: Item, side: int, colour: str | None, came_from: int | None = None) -> Tile:
    """A geisha with her token on a side: -1 is the top, 0 the centre and 1 the bottom."""
    return Tile(COLUMN, GEISHA, _with_token(portrait(item), side, colour, came_from))


@cached_per_language
def geisha_slices(
    item: Item, side: int, colour: str | None, came_from: int | None = None
) -> tuple[Tile, Tile]:
    """The same geisha cut above her name, so that all languages share the costly part."""
    upper, lower = (
        _with_token(portrait(item, figure, not figure), side, colour, came_from)
        for figure in (True, False)
    )
    return Tile(COLUMN, _NAME_TOP, upper), Tile(
        COLUMN, GEISHA - _NAME_TOP, at(0, -_NAME_TOP, lower)
    )


def _with_token(figure: str, side: int, colour: str | None, came_from: int | None) -> str:
    body = at(4, 24, figure)
    if colour:
        body = box(1, 20, 122, 244, colour, radius=14) + body
    if came_from is not None:
        body += disc(*_TOKEN_PLACES[came_from], 12, GREY, PAPER)
        for x in (22, 102):
            body += line(f"M{x - 9} {276 if side > 0 else 13}l9 {9 * side} 9 {-9 * side}", GOLD, 5)
    return body + token(*_TOKEN_PLACES[side], colour, upwards=side < 0)


@cached_per_language
def caption(words: str, colour: str = GOLD) -> Tile:
    return Tile(WIDTH, CAPTION, text(WIDTH / 2, 32, words, 28, colour))


@cached_per_language
def hand_card(item: Item, drawn: bool = False) -> Tile:
    body = at(4, 7, card(item), 1.16)
    if drawn:
        body += box(3, 6, 118, 164, "none", GOLD, 5, 13)
        body += box(50, 1, 72, 30, GOLD, INK, radius=15)
        body += text(86, 24, say_as("picture", "new"), 24, INK, room=64)
    return Tile(COLUMN, CARD_ROW, body)


def pile(number: int, cards: Cards, veiled: bool = False) -> Tile:
    """With one card, a veiled pile: its top card on a card back. Its giver sees what it veils."""
    layers = _pile_layers(number, cards, veiled)
    # From right to left, so that a top card covers the back which the last layer repeats.
    return Tile(_PILE, CARD_ROW, _TRAY + "".join(body for _, _, body in reversed(layers)))


@cached_per_language
def pile_slices(number: int, cards: Cards, veiled: bool = False) -> tuple[Tile, ...]:
    """The same pile cut between its cards: there are far fewer slices to rasterise than piles."""
    return tuple(
        Tile(right - left, CARD_ROW, at(-left, 0, _TRAY + body))
        for left, right, body in _pile_layers(number, cards, veiled)
    )


def _pile_layers(number: int, cards: Cards, veiled: bool) -> list[tuple[int, int, str]]:
    """Each with its left and right edge."""
    name = text(56, 76, say_as("picture", "Pile"), 28, HAZE, room=96) + text(56, 122, number, 44)
    if len(cards) == 1:
        back = at(190, 10, card(None), 1.06, turn=4)
        both = back + at(124, 12, card(cards[0]), 1.06)
        return [(0, 107, name), (107, 235, both), (235, _PILE, back)]
    top, under = at(110, 9, card(cards[0]), 1.1), at(230, 9, card(cards[1]), 1.1)
    if veiled:
        top += _tag(165, say_as("picture", "seen"), GOLD)
        under += f'<g opacity="0.45">{box(230, 9, 110, 154, INK)}</g>'
        under += _tag(285, say_as("picture", "hidden"), PAPER)
    return [(0, 107, name), (107, 225, top), (225, _PILE, under)]


def _tag(x: int, words: str, colour: str) -> str:
    return box(x - 56, 4, 112, 38, colour, INK, radius=16) + text(x, 32, words, 26, INK, room=100)

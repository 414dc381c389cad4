"""Cards, tokens and markers as fragments of SVG."""

from html import escape

from bot.art.colours import DUSK, GOLD, GREY, HAZE, INK, ITEM_DYES, NIGHT, PAPER
from bot.art.lettering import drawable, fitted, font_for, shortened
from bot.engine.pieces import Action, Item
from bot.words import translate


def at(x: float, y: float, body: str, scale: float = 1, turn: float = 0) -> str:
    return f'<g transform="translate({x} {y}) rotate({turn}) scale({scale})">{body}</g>'


def use(name: str) -> str:
    return f'<use href="#{name}"/>'


def text(
    x: float,
    y: float,
    words: object,
    size: float,
    fill: str = PAPER,
    anchor: str = "middle",
    room: float = 850,
) -> str:
    """In the spoken language, and smaller if it would be wider than its room."""
    words = translate(words)
    return _text(x, y, words, fitted(words, size, room), fill, anchor)


def name_text(
    x: float, y: float, name: str, size: float, fill: str, anchor: str, room: float
) -> str:
    """A member's name, cut short if it would be wider than its room."""
    return _text(x, y, shortened(drawable(name), size, room), size, fill, anchor)


def _text(x: float, y: float, words: str, size: float, fill: str, anchor: str) -> str:
    return (
        f'<text x="{x}" y="{y}" font-size="{size}" fill="{fill}" '
        f'font-family="{font_for(words).family}" text-anchor="{anchor}">{escape(words)}</text>'
    )


def box(
    x: float,
    y: float,
    width: float,
    height: float,
    fill: str,
    edge: str = "none",
    thickness: float = 2,
    radius: float = 10,
) -> str:
    return (
        f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" '
        f'fill="{fill}" stroke="{edge}" stroke-width="{thickness}"/>'
    )


def disc(
    x: float, y: float, radius: float, fill: str, edge: str = "none", thickness: float = 2
) -> str:
    return (
        f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{edge}" '
        f'stroke-width="{thickness}"/>'
    )


def line(path: str, colour: str, thickness: float, dashes: str = "none") -> str:
    return (
        f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{thickness}" '
        f'stroke-dasharray="{dashes}" stroke-linecap="round" stroke-linejoin="round"/>'
    )


def emblem(item: Item) -> str:
    return use(item.name.lower())


def card(item: Item | None, small: bool = False) -> str:
    """A card's face, or with no item its back. A small one leaves out the fine detail."""
    if item is None:
        return use("small-back" if small else "back")
    dye = ITEM_DYES[item]
    face = box(1, 1, 98, 138, dye.bright, INK) + box(6, 6, 88, 128, dye.pale, radius=6)
    if not small:
        face += at(11, 28, emblem(item), 0.78) + box(1, 109, 98, 30, dye.deep, INK, radius=8)
        face += text(50, 131, item.label, 21, room=92)
    else:
        face += at(7, 42, emblem(item), 0.86)
    return face + disc(20, 20, 17, dye.deep, PAPER) + text(20, 29, item.charm, 26)


def portrait(item: Item, figure: bool = True, name: bool = True) -> str:
    """116 by 236. Her name begins at 204."""
    dye, charm = ITEM_DYES[item], ""
    scene = box(0, 0, 116, 236, dye.pale)
    if figure:
        scene += f'<g color="{dye.bright}">{use("geisha-" + item.name.lower())}</g>'
        charm = disc(19, 19, 18, dye.deep, PAPER) + text(19, 29, item.charm, 28)
    scene += box(0, 204, 116, 32, dye.deep, radius=0)
    if name:
        scene += text(58, 228, item.label, 24, room=108)
    return f'<g clip-path="url(#portrait)">{scene}</g>{charm}'


def token(x: float, y: float, colour: str | None = None, upwards: bool = False) -> str:
    """A victory token: gold in the centre, else in its holder's colour and pointing at them."""
    if colour is None:
        flower = f'<g fill="{INK}">{at(0, 0.5, use("petals"), 0.24)}</g>'
        return at(x, y, disc(0, 0, 19, PAPER, INK) + disc(0, 0, 15, GOLD, INK, 1.5) + flower)
    arrow = f'<path d="M0 13L13-8H-13z" fill="{INK}"/>'
    face = disc(0, 0, 22, colour, NIGHT, 3) + disc(0, 0, 18, "none", PAPER) + arrow
    return at(x, y, face, turn=180 * upwards)


def marker(action: Action, colour: str | None, done: bool = False) -> str:
    """A 56 by 56 action marker; with no colour, greyed out."""
    ink = INK if colour else HAZE
    fill = PAPER if colour else GREY
    match action:
        case Action.SECRET if colour and not done:
            # A keyhole on one card. The tick waits until it is true.
            keyhole = disc(28, 24, 5.5, ink) + f'<path d="M26 26h4l3 13H23z" fill="{ink}"/>'
            sign = box(15, 9, 26, 38, fill, ink, 2.5, 3) + keyhole
        case Action.SECRET:
            sign = line("M14 30l10 10 19-23", ink, 7)
        case Action.TRADE_OFF:
            sign = line("M9 20l15 16M24 20L9 36M32 20l15 16M47 20L32 36", ink, 5)
        case Action.GIFT:
            sign = "".join(box(x, 17, 12, 22, fill, ink, 2.5, 2) for x in (6, 22, 38))
        case Action.COMPETITION:
            corners = ((6, 13), (11, 21), (32, 13), (37, 21))
            sign = "".join(box(x, y, 13, 22, fill, ink, 2.5, 2) for x, y in corners)
    return box(0, 0, 56, 56, colour or GREY, INK if colour else DUSK) + sign

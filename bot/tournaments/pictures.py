"""A tournament's pictures, each with its alt text: a part of the bracket, and the podium."""

from collections.abc import Mapping, Sequence

from bot.art.colours import DUSK, GOLD, GREY, HAZE, INK, ITEM_DYES, PAPER
from bot.art.raster import Tile
from bot.art.shapes import at, box, disc, emblem, line, name_text, text, use
from bot.art.tiles import WIDTH
from bot.engine.pieces import Item
from bot.screens.parts import Picture, lines
from bot.screens.phrases import comma_separated, name_of_round, plain_name, term_and_meaning, versus
from bot.tournaments.model import NOBODY, Format, Pairing, TournamentState

Slots = tuple[int, int, int]
"""Two seeds and the winner, each 0 for nobody."""
_ROW, _PITCH, _GAP, _EDGE, _TOP = 62, 140, 24, 4, 60
_SEED = 58
_HEIGHT, _NAMES = 520, 3
_STEPS = {
    2: (12, 270, 190, "#cfd3e0", Item.PARASOL),
    3: (606, 270, 160, "#d9a273", Item.TEA),
    1: (282, 324, 240, GOLD, Item.BLOSSOM),
}
"""By place: the step's left edge, width, height and colour, and who stands on it."""
_PETALS = ((70, 60), (215, 40), (285, 130), (610, 60), (690, 110), (825, 55))
Names = Mapping[int, str]
"""Members' names, by user id."""
_ROUNDS_SHOWN = 3


def bracket(rounds: Mapping[str, Sequence[Slots]], names: Mapping[int, str], marked: int) -> Tile:
    """Draw rounds by title, each half of the one before. `names` and `marked` go by seed."""
    wide = min(420, (WIDTH - 2 * _EDGE + _GAP) // len(rounds) - _GAP)
    left, body = (WIDTH - len(rounds) * (wide + _GAP) + _GAP) // 2, ""
    for depth, (title, pairings) in enumerate(rounds.items()):
        x, span = left + depth * (wide + _GAP), _PITCH << depth
        body += text(x + wide / 2, 46, title, 36, GOLD, room=wide)
        for index, slots in enumerate(pairings):
            middle = _TOP + index * span + span // 2
            body += at(x, middle - _ROW, _pairing(slots, wide, names, marked))
            body += at(x - _GAP, middle, _fork(span // 4)) if depth else ""
    return Tile(WIDTH, _TOP + _PITCH * max(map(len, rounds.values())) + _EDGE, body)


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


def podium(names: Mapping[int, Sequence[str]]) -> Tile:
    """`names` has those of each place, since a place can be shared or empty."""
    pink = ITEM_DYES[Item.BLOSSOM].bright
    body = "".join(
        f'<g fill="{pink}" opacity=".6">{at(x, y, use("petals"), 0.3, x)}</g>' for x, y in _PETALS
    )
    for place, (left, wide, high, colour, item) in _STEPS.items():
        middle, top, scale = left + wide / 2, _HEIGHT - high, 1.3 if place == 1 else 1
        if theirs := names.get(place, ())[:_NAMES]:
            body += at(middle - 58 * scale, top - 198 * scale, _geisha(item), scale)
        body += box(left, top, wide, high + 20, colour, INK, 3, 14)
        body += text(middle, top + 56, place, 56, INK)
        room = high - 66
        size = min(52 if place == 1 else 40, room // max(1, len(theirs)) - 4)
        for row, name in enumerate(theirs):
            y = top + 62 + room * (row + 0.5) / len(theirs) + size / 3
            body += name_text(middle, y, name, size, INK, "middle", wide - 16)
    return Tile(WIDTH, _HEIGHT, body)


def _geisha(item: Item) -> str:
    dye = ITEM_DYES[item]
    figure = f'<g color="{dye.bright}">{use("geisha-" + item.name.lower())}</g>'
    badge = disc(58, 162, 28, PAPER, INK) + at(33, 137, emblem(item), 0.5)
    return disc(58, 60, 60, dye.pale) + figure + badge


def bracket_picture(
    event: TournamentState,
    names: Names,
    round_: int,
    pairings: Sequence[Pairing] = (),
    reader: int | None = None,
) -> Picture | None:
    """Return the part of a knockout's bracket that has the reader's pairing, or else the first.

    A winner stands in the next round at once, before that round is paired.
    """
    if event.tournament.format is not Format.KNOCKOUT:
        return None
    own, last = event.entrant(reader) if reader else None, event.tournament.rounds or 0
    boards = [p.board for p in pairings if own and own.seed in p.seeds]
    board = next(iter(boards or [pairing.board for pairing in pairings]), 0)
    first = max(1, min(round_, last - _ROUNDS_SHOWN + 1))
    top = min(last, first + _ROUNDS_SHOWN - 1)
    known = {p[:2]: (p.first, p.second, p.winner) for p in event.pairings}

    def slots(number: int, board: int) -> Slots:
        one, other = (known.get((number - 1, 2 * board + n), (NOBODY,))[-1] for n in (0, 1))
        return known.get((number, board), (one, other, NOBODY))

    root = board >> top - round_
    rounds = {
        name_of_round(Format.KNOCKOUT, number, last): [
            slots(number, (root << top - number) + n) for n in range(1 << top - number)
        ]
        for number in range(first, top + 1)
    }
    drawn = {seed for row in rounds.values() for pairing in row for seed in pairing} - {NOBODY}
    if not drawn:
        return None
    users = {seed: event.seeded(seed).user_id for seed in drawn}
    named = {seed: names.get(user_id, "") for seed, user_id in users.items()}
    spoken = {seed: plain_name(user_id, None, names) for seed, user_id in users.items()}
    alt = lines(
        *(
            term_and_meaning(
                title, comma_separated(versus(*(spoken.get(s, "?") for s in p[:2])) for p in row)
            )
            for title, row in rounds.items()
        )
    )
    drawing = bracket(rounds, named, own.seed if own else NOBODY)
    return Picture("bracket.png", drawing, alt, "")


def podium_picture(places: Sequence[tuple[int, int]], names: Names) -> Picture:
    """`places` has a place and a user id for each player with a title."""
    steps = {
        place: [names.get(user_id, "") for other, user_id in places if other == place]
        for place, _ in places
    }
    alt = lines(*(f"{place}. {plain_name(user_id, None, names)}" for place, user_id in places))
    return Picture("podium.png", podium(steps), alt, "")

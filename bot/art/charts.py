"""Charts: a rating or a chance over time, and two moves with the tokens after each."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from bot.art.colours import DUSK, GOLD, GREY, HAZE, INK, MARKERS, PAPER
from bot.art.raster import Tile
from bot.art.shapes import at, box, card, disc, line, portrait, text
from bot.art.table import Seating
from bot.art.tiles import COLUMN, MARGIN, WIDTH
from bot.engine.pieces import Colour, Item
from bot.words import percent, say_as, say_n

HEIGHT = 440
LEFT, RIGHT, TOP, BOTTOM = 120, WIDTH - 36, 88, HEIGHT - 64


def rating_chart(ratings: Sequence[int]) -> Tile:
    step = 50 * math.ceil((max(ratings) - min(ratings) + 1) / 200)
    ticks = range(min(ratings) // step * step, max(ratings) // step * step + step + 1, step)
    played = len(ratings) - 1
    ago = say_n("{n} match ago", "{n} matches ago", played)
    labels = {0: ago, played: say_as("picture", "now")}
    return _chart(
        say_as("picture", "Rating"), ratings, {tick: str(tick) for tick in ticks}, labels, {}
    )


def accuracy_chart(scores: Sequence[float]) -> Tile:
    last = len(scores) - 1
    labels = {0: say_n("{n} match ago", "{n} matches ago", last), last: say_as("picture", "now")}
    return _chart(say_as("picture", "Accuracy"), scores, _percentages(), labels, {})


def _percentages() -> dict[int, str]:
    return {tick: percent(tick / 100) for tick in (0, 25, 50, 75, 100)}


def chances_chart(chances: Sequence[tuple[int, float]], slips: Sequence[int]) -> Tile:
    """Takes each position's round and chance, and the positions to number."""
    rounds = [number for number, _ in chances]
    labels = {
        rounds.index(n): say_as("picture", "Round {round}", round=n) if rounds[-1] <= 4 else str(n)
        for n in dict.fromkeys(rounds)
    }
    return _chart(
        say_as("picture", "Your chance to win (estimated)"),
        [100 * chance for _, chance in chances],
        _percentages(),
        labels,
        {position: str(number) for number, position in enumerate(slips, 1)},
    )


def _chart(
    title: str,
    values: Sequence[float],
    ticks: Mapping[int, str],
    labels: Mapping[int, str],
    marks: Mapping[int, str],
) -> Tile:
    def x(index: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * index / max(1, len(values) - 1), 1)

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - min(ticks)) / (max(ticks) - min(ticks)), 1)

    body = text(24, 48, title, 34, GOLD, "start")
    body += box(LEFT, TOP, RIGHT - LEFT, BOTTOM - TOP, DUSK, radius=0)
    for tick, words in ticks.items():
        body += line(f"M{LEFT} {y(tick)}H{RIGHT}", GREY, 2)
        body += text(LEFT - 24, y(tick) + 9, words, 27, PAPER, "end")
    for index, words in labels.items():
        body += line(f"M{x(index)} {TOP}V{BOTTOM + 10}", HAZE, 2, "2 8")
        body += text(x(index), BOTTOM + 42, words, 27, PAPER, "end" if x(index) > 780 else "start")
    points = [(x(index), y(value)) for index, value in enumerate(values)]
    body += line("M" + "L".join(f"{px} {py}" for px, py in points), GOLD, 6)
    body += disc(*points[-1], 9, GOLD)
    for index, words in marks.items():
        px, py = points[index]
        body += disc(px, py, 20, MARKERS[Colour.RED], INK, 3) + text(px, py + 10, words, 28, INK)
    return Tile(WIDTH, HEIGHT, body)


LETTERS = "AB"
_BARS_TOP, _BAR_HEIGHT, _BAR_WIDTH = 246, 200, 48
_PORTRAITS_TOP = _BARS_TOP + _BAR_HEIGHT + 50
_HEIGHT = _PORTRAITS_TOP + 248


class Side(NamedTuple):
    """One move, as it is drawn."""

    caption: str
    piles: Sequence[Sequence[Item | None]]
    tokens: Sequence[float]
    their_tokens: Sequence[float]


def two_moves(sides: tuple[Side, Side], seating: Seating, marked: Collection[Item]) -> Tile:
    """Draw the better move and the other. The `marked` geishas are ringed."""
    mine, theirs = (MARKERS[seating.colours[seat]] for seat in (seating.near, seating.near.other))
    body = "".join(at(MARGIN + n * WIDTH / 2 - 2 * n, 8, _move(n, s)) for n, s in enumerate(sides))
    legend = (
        (mine, seating.name(seating.near)),
        (GREY, say_as("picture", "Nobody")),
        (theirs, seating.name(seating.near.other)),
    )
    body += text(MARGIN + 8, 224, say_as("picture", "Her token goes to"), 28, PAPER, "start", 270)
    for place, (colour, name) in enumerate(legend):
        left = 310 + 190 * place
        body += box(left, 200, 28, 28, colour, radius=6) + text(
            left + 38, 224, name, 28, PAPER, "start", 140
        )
    for item in Item:
        ring = box(1, _BARS_TOP - 8, COLUMN - 2, _HEIGHT - _BARS_TOP + 4, "none", GOLD, 4, 14)
        bars = (
            _bar(n, s.tokens[item], s.their_tokens[item], mine, theirs) for n, s in enumerate(sides)
        )
        column = "".join(bars) + at(4, _PORTRAITS_TOP, portrait(item)) + ring * (item in marked)
        body += at(MARGIN + COLUMN * item, 0, column)
    return Tile(WIDTH, _HEIGHT, body)


def _move(place: int, side: Side) -> str:
    body = box(0, 0, WIDTH / 2 - MARGIN - 6, 176, DUSK, radius=14) + _letter(30, 32, place)
    body += text(62, 43, side.caption, 30, GOLD if place == 0 else PAPER, "start", 350)
    left = 16
    for pile in side.piles:
        for item in pile:
            body += at(left, 60, card(item), 0.78)
            left += 84
        left += 40
    return body


def _bar(place: int, held: float, lost: float, mine: str, theirs: str) -> str:
    """The viewer's share rises from below, and the opponent's hangs from above."""
    left, bottom = 10 + place * (_BAR_WIDTH + 8), _BARS_TOP + _BAR_HEIGHT
    return (
        box(left, _BARS_TOP, _BAR_WIDTH, _BAR_HEIGHT, GREY, radius=0)
        + box(left, _BARS_TOP, _BAR_WIDTH, round(lost * _BAR_HEIGHT), theirs, radius=0)
        + box(left, bottom - (tall := round(held * _BAR_HEIGHT)), _BAR_WIDTH, tall, mine, radius=0)
        + _letter(left + _BAR_WIDTH / 2, bottom + 25, place)
    )


def _letter(x: float, y: float, place: int) -> str:
    return disc(x, y, 20, PAPER if place else GOLD) + text(x, y + 10, LETTERS[place], 28, INK)

"""Line charts: a rating over time, and the chance of winning over a match."""

import math
from collections.abc import Mapping, Sequence

from bot.art.colours import DUSK, GOLD, GREY, HAZE, INK, MARKERS, PAPER
from bot.art.raster import Tile
from bot.art.shapes import box, disc, line, text
from bot.art.tiles import WIDTH
from bot.engine.pieces import Colour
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
        {tick: percent(tick / 100) for tick in (0, 25, 50, 75, 100)},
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

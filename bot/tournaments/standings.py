"""Points, tie-breaks and places."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.store.tournament_rows import NOBODY, Format, Pairing

Games = Mapping[int, Sequence[tuple[int, float]]]
"""For each seed, the opponent and the points of each round. A bye's opponent is nobody."""


class Line(NamedTuple):
    place: int
    """Shared by those whom no tie-break parts."""
    seed: int
    points: float
    tie_breaks: tuple[float, ...]


def games_of(seeds: Iterable[int], pairings: Iterable[Pairing]) -> Games:
    games: dict[int, list[tuple[int, float]]] = {seed: [] for seed in seeds}
    for pairing in pairings:
        for seed in pairing.seeds if pairing.how else ():
            games.setdefault(seed, []).append((pairing.other(seed), int(pairing.winner == seed)))
    return games


def points(games: Games, seed: int) -> float:
    return sum(scored for _, scored in games.get(seed, ()))


def buchholz(games: Games, seed: int) -> float:
    """The points of everyone whom they met."""
    return sum(points(games, opponent) for opponent, _ in games[seed] if opponent != NOBODY)


def sonneborn_berger(games: Games, seed: int) -> float:
    """The points of everyone whom they beat."""
    return sum(scored * points(games, opponent) for opponent, scored in games[seed])


def head_to_head(games: Games, seed: int) -> float:
    """Their points against those who have as many as they have."""
    level = points(games, seed)
    return sum(
        scored for other, scored in games[seed] if other != NOBODY and points(games, other) == level
    )


_TIE_BREAKS = {Format.SWISS: (buchholz,), Format.ROUND_ROBIN: (head_to_head, sonneborn_berger)}


def table(
    format_: Format, seeds: Iterable[int], pairings: Iterable[Pairing], last: Collection[int] = ()
) -> list[Line]:
    """Best first. In a knockout a bye is a point like any win, so points say how far one came."""
    games, breaks = games_of(seeds, pairings), _TIE_BREAKS.get(format_, ())
    scores = {
        seed: (points(games, seed), tuple(way(games, seed) for way in breaks)) for seed in games
    }
    keys = {seed: (seed not in last, score) for seed, score in scores.items()}
    lines: list[Line] = []
    for index, seed in enumerate(sorted(sorted(keys), key=keys.__getitem__, reverse=True)):
        tied = lines and keys[lines[-1].seed] == keys[seed]
        lines.append(Line(lines[-1].place if tied else index + 1, seed, *scores[seed]))
    return lines

"""Points, tie-breaks and places."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from bot.tournaments.model import NOBODY, Format, Pairing, Settlement

Games = Mapping[int, Sequence[tuple[int, float]]]
"""For each seed, the opponent and the points of each round. A bye's opponent is nobody."""
_DRAW = 0.5
ARENA_WIN, STREAK_WIN, WINS_FOR_A_STREAK = 2, 4, 2
_ENDS_A_STREAK = (Settlement.PLAYED, Settlement.CUT_SHORT, Settlement.NO_SHOW)


class Line(NamedTuple):
    """One player's row in the standings."""

    place: int | None
    """Shared by players whom no tie-break separates, and None for an unranked player."""
    seed: int
    points: float
    tie_breaks: tuple[float, ...]


def games_of(seeds: Iterable[int], pairings: Iterable[Pairing]) -> Games:
    games: dict[int, list[tuple[int, float]]] = {seed: [] for seed in seeds}
    for pairing in pairings:
        for seed in pairing.seeds if pairing.how else ():
            games.setdefault(seed, []).append((pairing.other(seed), int(pairing.winner == seed)))
    return games


def arena_games(seeds: Iterable[int], pairings: Iterable[Pairing]) -> Games:
    """Return an arena's scored games. A match cut short ends the streak of whoever cut it."""
    games: dict[int, list[tuple[int, float]]] = {seed: [] for seed in seeds}
    streaks = Counter[int]()
    for pairing in pairings:
        winner, loser = pairing.winner, pairing.other(pairing.winner)
        if pairing.how is Settlement.PLAYED:
            worth = STREAK_WIN if streaks[winner] >= WINS_FOR_A_STREAK else ARENA_WIN
            games[winner].append((loser, worth))
            games[loser].append((winner, 0))
            streaks[winner] += 1
        for seed in set(pairing.seeds) - {winner} if pairing.how in _ENDS_A_STREAK else ():
            streaks[seed] = 0
    return games


def wins(games: Games, seed: int) -> float:
    return sum(scored > 0 for _, scored in games[seed])


def points(games: Games, seed: int) -> float:
    return sum(scored for _, scored in games.get(seed, ()))


def buchholz(games: Games, seed: int) -> float:
    """Return the total points of a player's opponents."""
    return sum(points(games, opponent) for opponent, _ in games[seed] if opponent != NOBODY)


def sonneborn_berger(games: Games, seed: int) -> float:
    """Return the total points of the opponents whom a player beat."""
    return sum(scored * points(games, opponent) for opponent, scored in games[seed])


def head_to_head(games: Games, seed: int) -> float:
    """Return a player's points against opponents with the same total."""
    level = points(games, seed)
    return sum(
        scored for other, scored in games[seed] if other != NOBODY and points(games, other) == level
    )


def with_unplayed_rounds(seeds: Iterable[int], pairings: Sequence[Pairing]) -> Games:
    """Return a Swiss's games as its tie-breaks count them, by FIDE's C.07, article 16.

    An unplayed round is a game against a stand-in with the player's own score, up to that of the
    absent opponent or, with none, half the rounds. Rounds after a withdrawal count as draws.
    """
    games, rounds = games_of(seeds, pairings), range(1, 1 + max(p.round for p in pairings))
    paired = {(seed, pairing.round): pairing for pairing in pairings for seed in pairing.seeds}

    def results(seed: int) -> list[float]:
        theirs = [paired.get((seed, number)) for number in rounds]
        available = [p.round for p in theirs if p and (p.winner == seed or not p.unplayed)]
        return [
            float(pairing.winner == seed) if pairing else _DRAW * (number > max([0, *available]))
            for number, pairing in zip(rounds, theirs, strict=True)
        ]

    scored = {seed: results(seed) for seed in games}
    adjusted: dict[int, list[tuple[int, float]]] = {seed: [] for seed in games}
    stand_ins = count(-1, -1)
    for seed in games:
        for number, result in zip(rounds, scored[seed], strict=True):
            pairing = paired.get((seed, number))
            opponent = pairing.other(seed) if pairing and pairing.how else NOBODY
            if pairing is None or pairing.unplayed:
                most = sum(scored[opponent]) if opponent else _DRAW * len(rounds)
                opponent = next(stand_ins)
                adjusted[opponent] = [(NOBODY, min(points(games, seed), most))]
            adjusted[seed].append((opponent, result))
    return adjusted


TIE_BREAKS = {
    Format.SWISS: (buchholz,),
    Format.ROUND_ROBIN: (head_to_head, sonneborn_berger),
    Format.ARENA: (wins,),
}
"""Their names are the headers of a download's columns."""


def table(
    format_: Format, seeds: Iterable[int], pairings: Iterable[Pairing], last: Collection[int] = ()
) -> list[Line]:
    """Return the standings, best first, with the seeds of `last` at the bottom.

    In a knockout a bye scores like a win, so points show how far a player got.
    """
    pairings = list(pairings)
    games = (arena_games if format_ is Format.ARENA else games_of)(seeds, pairings)
    breaks = TIE_BREAKS.get(format_, ())
    adjusts = format_ is Format.SWISS and pairings
    counted = with_unplayed_rounds(games, pairings) if adjusts else games
    scores = {
        seed: (points(games, seed), tuple(_whole(way(counted, seed)) for way in breaks))
        for seed in games
    }
    keys = {seed: (seed not in last, score) for seed, score in scores.items()}
    return [Line(place, seed, *scores[seed]) for seed, place in places(keys).items()]


def places(scores: Mapping[int, Any]) -> dict[int, int]:
    """Return each player's place, the best first. Equal scores share one."""
    best_first = sorted(sorted(scores), key=scores.__getitem__, reverse=True)
    firsts: dict[object, int] = {}
    return {one: firsts.setdefault(scores[one], place) for place, one in enumerate(best_first, 1)}


def _whole(score: float) -> float:
    """Return a whole score as an int, so that a CSV shows 2 and not 2.0."""
    return int(score) if score == int(score) else score

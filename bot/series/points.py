"""A series' table, from the final places of its events. Pure."""

from collections import defaultdict
from collections.abc import Iterable

from bot.model.series import SeriesLine

POINTS = (10, 7, 5, 4, 3, 2, 1)
"""For each place. The last is for all the rest, so that turning up always counts."""


def table(places: Iterable[tuple[int, int]]) -> list[SeriesLine]:
    """Rank players by points and then by events won, given each one's id with each place."""
    theirs = defaultdict(list)
    for user_id, place in places:
        theirs[user_id].append(place)
    scores = {
        user_id: (sum(POINTS[min(place, len(POINTS)) - 1] for place in found), found.count(1))
        for user_id, found in theirs.items()
    }
    lines: list[SeriesLine] = []
    for index, user_id in enumerate(sorted(sorted(scores), key=scores.__getitem__, reverse=True)):
        tied = lines and scores[lines[-1].user_id] == scores[user_id]
        points, titles = scores[user_id]
        place = lines[-1].place if tied else index + 1
        lines.append(SeriesLine(place, user_id, points, len(theirs[user_id]), titles))
    return lines

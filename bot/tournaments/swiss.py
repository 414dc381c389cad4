"""Swiss pairing, as a maximum-weight matching: it finds a round whenever there is one."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import rustworkx

from bot.store.tournament_rows import NOBODY, Pairing
from bot.tournaments import standings

_STEP = 10**6
"""More than all the costs of the next kind can add up to, so each kind outweighs the next."""
_FOLD, _TURNS, _POINTS, _BYE, _LOPSIDED = (int(_STEP**power) for power in range(5))


def pairs(seeds: Sequence[int], earlier: Sequence[Pairing]) -> list[tuple[int, int]] | None:
    """The leaders first, and in each pair whoever starts. None if someone would have to repeat."""
    games = standings.games_of(seeds, earlier)
    points = {seed: int(standings.points(games, seed)) for seed in seeds}
    met = {frozenset((pairing.first, pairing.second)) for pairing in earlier}
    starts, last = _starts(earlier)
    ranked = sorted(seeds, key=lambda seed: (-points[seed], seed))
    rank, level = {seed: n for n, seed in enumerate(ranked)}, Counter(points.values())

    def cost(high: int, low: int) -> int:
        if low == NOBODY:
            return _BYE * points[high] + _TURNS * _STEP // 1000 * (len(ranked) - rank[high])
        gap, apart = points[high] - points[low], rank[low] - rank[high]
        due_alike = (
            min(abs(starts[high]), abs(starts[low])) if starts[high] * starts[low] > 0 else 0
        )
        # Level players meet top half against bottom half; one who floats meets the nearest.
        fold = apart if gap else (apart - level[points[high]] // 2) ** 2
        return _LOPSIDED * (due_alike > 1) + _POINTS * gap**2 + _TURNS * due_alike + _FOLD * fold

    nodes = ranked + [NOBODY] * (len(ranked) % 2)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(nodes)
    for (a, high), (b, low) in combinations(enumerate(nodes), 2):
        if frozenset((high, low)) not in met:
            graph.add_edge(a, b, 2 * _LOPSIDED - cost(high, low))
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    if 2 * len(matching) < len(nodes):
        return None
    found = []
    for board, (a, b) in enumerate(
        sorted(map(sorted, matching), key=lambda ends: (nodes[ends[1]] == NOBODY, ends))
    ):
        high, low = nodes[a], nodes[b]
        swap = (starts[high], last.get(high, 0), board % 2) > (starts[low], last.get(low, 0), 0)
        found.append((low, high) if swap and low != NOBODY else (high, low))
    return found


def _starts(earlier: Sequence[Pairing]) -> tuple[Counter[int], dict[int, int]]:
    """How many more rounds each has started than not, and 1 or -1 for their latest."""
    starts, last = Counter[int](), {}
    for pairing in (pairing for pairing in earlier if len(pairing.seeds) == 2):
        for seed, step in ((pairing.first, 1), (pairing.second, -1)):
            starts[seed] += step
            last[seed] = step
    return starts, last

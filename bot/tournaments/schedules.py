"""Who meets whom in a round robin, a knockout and a Swiss. Pure.

A Swiss follows FIDE's basic rules (C.04.1), as a maximum-weight matching.

It finds a round whenever there is one. Moving first takes the place of having White.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import combinations, islice
from random import Random

from bot.tournaments import standings
from bot.tournaments.model import NOBODY, Format, Pairing

Pair = tuple[int, int]
"""Two seeds, the higher ranked first. In a bye, the second is NOBODY."""
_STEP = 2**18
"""The weight between kinds of cost. It exceeds a round's total of one kind, so order is strict."""
_PLANS_TRIED, _PLANS_COMPARED = 60, 8


def best_matching(players: int, pairs: Sequence[tuple[int, int, int]]) -> list[tuple[int, int]]:
    """Return the heaviest of the largest matchings. Each pair is two indexes and a weight."""
    import rustworkx  # Only now: it takes 2 MB, and many small hosts hold no tournament.

    graph = rustworkx.PyGraph[int, int]()
    graph.add_nodes_from(range(players))
    graph.add_edges_from(pairs)
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(ends), max(ends)) for ends in matching)


def rounds(format_: Format, players: int, wanted: int | None = None) -> int:
    everyone_once, halvings = players - 1 + players % 2, (players - 1).bit_length()
    if format_ is Format.ARENA:
        return 0
    if format_ is Format.ROUND_ROBIN:
        return everyone_once
    return min(wanted, everyone_once) if wanted and format_ is Format.SWISS else halvings


def round_robin(players: int, number: int) -> list[tuple[int, int]]:
    """Return a round's pairs by the circle method, the starter first. Starts even out overall."""
    circle = players - 1 + players % 2
    middle, hub = number - 1, NOBODY if players % 2 else players
    found = [
        (1 + (middle + step) % circle, 1 + (middle - step) % circle)[:: 1 if step % 2 else -1]
        for step in range(1, circle // 2 + 1)
    ]
    odd_one = (middle + 1, hub) if number % 2 or hub == NOBODY else (hub, middle + 1)
    return [*((one, other) for one, other in found), odd_one]


def knockout(players: int, last_round: Sequence[Pairing]) -> list[tuple[int, int]]:
    """Return the next round's pairs in bracket order. Top seeds get the byes, and meet last."""
    if last_round:
        slots = [pairing.winner for pairing in last_round]
    else:
        slots = [1]
        while len(slots) < players:
            slots = [seed for top in slots for seed in (top, 2 * len(slots) + 1 - top)]
        slots = [seed if seed <= players else NOBODY for seed in slots]
    return list(zip(slots[::2], slots[1::2], strict=True))


class _Claim(IntEnum):
    """How strong a player's claim is to move first or, as its negative, second."""

    NONE = 0
    MILD = 1
    STRONG = 2
    ABSOLUTE = 3


def swiss(
    seeds: Sequence[int], earlier: Sequence[Pairing], rounds_left: int = 1
) -> list[tuple[int, int]] | None:
    """Return the next round's pairs, leaders and starters first, or None if no round is legal.

    If the best round would make the rest of `rounds_left` impossible to pair, another is chosen.
    """
    games = standings.games_of(seeds, earlier)
    points = {seed: int(standings.points(games, seed)) for seed in seeds}
    ranked = sorted(seeds, key=lambda seed: (-points[seed], seed))
    nodes, turns = ranked + [NOBODY] * (len(ranked) % 2), _turns(seeds, earlier)
    costs = _costs(nodes, points, turns, earlier, _must_meet(points, earlier, rounds_left))
    chosen = _cheapest(nodes, costs)
    if chosen is None:
        return None
    if not _can_be_paired(nodes, costs.keys() - chosen, rounds_left - 1):
        plans = islice(_plans(nodes, costs, rounds_left), _PLANS_COMPARED)
        rounds = (round_ for plan in plans for round_ in plan)
        chosen = min(rounds, key=lambda round_: sum(costs[p] for p in round_), default=chosen)
    boards = sorted(chosen, key=lambda pair: (pair[1] == NOBODY, ranked.index(pair[0])))
    return [_starter_first(pair, board, turns) for board, pair in enumerate(boards)]


def _must_meet(points: Mapping[int, int], earlier: Sequence[Pairing], rounds_left: int) -> set[int]:
    """Return those who have won every round, if it takes every round left to leave one of them."""
    rounds = max((pairing.round for pairing in earlier), default=0)
    unbeaten = {seed for seed in points if points[seed] == rounds}
    return unbeaten if (len(unbeaten) - 1).bit_length() == rounds_left else set()


def _turns(seeds: Sequence[int], earlier: Sequence[Pairing]) -> dict[int, list[int]]:
    """Return each player's games, latest first, as 1 if they moved first and -1 if second."""
    turns: dict[int, list[int]] = {seed: [] for seed in seeds}
    for pairing in (p for p in reversed(earlier) if len(p.seeds) == 2 and not p.unplayed):
        turns.get(pairing.first, []).append(1)
        turns.get(pairing.second, []).append(-1)
    return turns


def _claim(turns: Sequence[int]) -> int:
    """Return a player's `_Claim` to move first, negative for a claim to move second.

    Nobody should be three starts ahead or behind, or have the same seat three times running.
    """
    if abs(ahead := sum(turns)) > 1:
        return -_Claim.ABSOLUTE if ahead > 0 else _Claim.ABSOLUTE
    if abs(sum(turns[:2])) == 2:
        return -turns[0] * _Claim.ABSOLUTE
    if ahead:
        return -ahead * _Claim.STRONG
    return -turns[0] * _Claim.MILD if turns else _Claim.NONE


def _costs(
    nodes: Sequence[int],
    points: Mapping[int, int],
    turns: Mapping[int, Sequence[int]],
    earlier: Sequence[Pairing],
    must_meet: Collection[int],
) -> dict[Pair, int]:
    """Return the cost of each pair that the rules allow."""
    paired = {frozenset((pairing.first, pairing.second)) for pairing in earlier}
    barred = {frozenset((p.first, p.second)) for p in earlier if not p.unplayed}
    # No bye for someone who has had a point without playing.
    barred |= {frozenset((p.winner, NOBODY)) for p in earlier if p.unplayed}
    rank, level = {seed: n for n, seed in enumerate(nodes)}, Counter(points.values())
    claims, most_games = {s: _claim(turns[s]) for s in turns}, max(map(len, turns.values()))

    def cost(high: int, low: int) -> int:
        apart = rank[low] - rank[high]
        # Keeping the unbeaten together outweighs all of a round's unbalanced seats.
        parted = len(nodes) * ((high in must_meet) != (low in must_meet))
        if low == NOBODY:
            unplayed = most_games - len(turns[high])
            return _weighed(parted, points[high], 0, 0, unplayed * len(nodes) + apart, 0, 0)
        gap, again = points[high] - points[low], frozenset((high, low)) in paired
        clash = min(abs(claims[high]), abs(claims[low])) * (claims[high] * claims[low] > 0)
        # On equal points, top half meets bottom half. Across score groups, the nearest ranks meet.
        fold = apart if gap else (apart - level[points[high]] // 2) ** 2
        return _weighed(parted + (clash == _Claim.ABSOLUTE), 0, gap**2, again, 0, clash, fold)

    return {pair: cost(*pair) for pair in combinations(nodes, 2) if frozenset(pair) not in barred}


def _weighed(*costs: int) -> int:
    """Combine costs into one number that sorts like their tuple, the most important first."""
    total = 0
    for cost in costs:
        total = total * _STEP + cost
    return total


def _cheapest(nodes: Sequence[int], costs: Mapping[Pair, int]) -> set[Pair] | None:
    index = {node: number for number, node in enumerate(nodes)}
    ceiling = 1 + max(costs.values(), default=0)
    weighed = [(index[a], index[b], ceiling - cost) for (a, b), cost in costs.items()]
    matching = best_matching(len(nodes), weighed)
    if 2 * len(matching) < len(nodes):
        return None
    return {(nodes[one], nodes[other]) for one, other in matching}


def _can_be_paired(nodes: Sequence[int], allowed: Collection[Pair], rounds: int) -> bool:
    # While everyone may still meet half the field, there is always a round (Dirac's theorem).
    choices = Counter(seed for pair in allowed for seed in pair)
    roomy = min(choices[seed] for seed in nodes) - rounds + 1 >= len(nodes) / 2
    return rounds < 1 or roomy or any(_plans(nodes, allowed, rounds))


def _plans(
    nodes: Sequence[int], allowed: Collection[Pair], rounds: int
) -> Iterator[list[set[Pair]]]:
    """Yield ways to pair `rounds` rounds with no repeat, found by seeded random trials."""
    rng = Random(0)
    for _ in range(_PLANS_TRIED):
        free, plan = set(allowed), list[set[Pair]]()
        while len(plan) < rounds and (
            round_ := _cheapest(nodes, {pair: rng.getrandbits(16) for pair in sorted(free)})
        ):
            plan.append(round_)
            free -= round_
        if len(plan) == rounds:
            yield plan


def _starter_first(pair: Pair, board: int, turns: Mapping[int, Sequence[int]]) -> tuple[int, int]:
    """Order a pair, starter first: by claim, by who was second when they last differed, by rank."""
    high, low = pair
    if low == NOBODY:
        return pair
    shared = min(len(turns[high]), len(turns[low]))
    first, second = (
        (_claim(turns[seed]), -sum(turns[seed]), [-turn for turn in turns[seed][:shared]])
        for seed in pair
    )
    by_rank = first[0] > 0 if first[0] else board % 2 == 0
    return pair if (by_rank if first == second else first > second) else (low, high)

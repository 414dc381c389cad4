"""The best way to pair players, given how welcome each possible pair is."""

from collections.abc import Sequence


def best_matching(players: int, pairs: Sequence[tuple[int, int, int]]) -> list[tuple[int, int]]:
    """Return the heaviest of the largest matchings. Each pair is two indexes and a weight."""
    import rustworkx  # Only now: it takes 2 MB, and many small hosts hold no tournament.

    graph = rustworkx.PyGraph[int, int]()
    graph.add_nodes_from(range(players))
    graph.add_edges_from(pairs)
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(ends), max(ends)) for ends in matching)

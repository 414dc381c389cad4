"""A small arena mixes its players, in simulated hours."""

import pytest

from benchmarks.arena_mixing import mixing


@pytest.mark.parametrize("players", [4, 5, 6, 8, 32])
def test_few_pairings_repeat_the_last_opponent(players):
    assert mixing(players, period=15, hours=3).repeat_share < 0.2

"""A small arena mixes its players, in simulated hours."""

from random import Random

import pytest

from benchmarks.arena_mixing import _hour, mixing
from bot.model.match import Pace
from bot.tournaments import arena, course
from bot.tournaments.model import Stage


@pytest.mark.parametrize("players", [4, 5, 6, 8, 32])
def test_few_pairings_repeat_the_last_opponent(players):
    assert mixing(players, period=15, hours=3).repeat_share < 0.2


def test_a_summary_of_the_past_pairs_as_the_whole_history_does():
    hour = _hour(16, 7, Pace.QUICK, Random(1), [])
    settled = tuple(pairing for pairing in hour.pairings[:60] if pairing.winner)
    whole = course.changed(hour._replace(pairings=settled), stage=Stage.RUNNING)
    past = arena.past_of(whole)
    from_the_summary = arena.paired(whole._replace(pairings=settled[-1:]), 1, past)
    assert len(from_the_summary.current) == 8
    assert from_the_summary.current == arena.paired(whole, 1).current

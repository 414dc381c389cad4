"""A process keeps to its part of the requests that Discord allows the token."""

from types import SimpleNamespace

import pytest

from bot.delivery import channels
from bot.runtime.settings import Settings


@pytest.mark.parametrize(
    ("options", "a_second"),
    [
        ({}, 40),
        ({"discord_rate_limit": 200}, 160),
        ({"shard_count": 4, "shard_ids": "1-2"}, 20),
        ({"shard_count": 100, "shard_ids": "7"}, 0.4),
    ],
)
async def test_a_backlog_goes_out_at_the_pace_that_the_settings_allow(
    monkeypatch, options, a_second
):
    now, turns = [1000.0], []

    def sleep(seconds):
        now[0] += seconds

    paced = channels.ChannelClient(None, None, Settings(**options).own_rate_limit)
    monkeypatch.setattr(channels, "time", SimpleNamespace(perf_counter=lambda: now[0], sleep=sleep))
    for _ in range(round(10 * a_second) + 3):
        await paced.wait_for_rate_limit()
        turns.append(now[0] - 1000)
    assert turns[:3] == [0, 0, 0]  # After a pause, only these few go at once.
    assert turns[3] == pytest.approx(1 / a_second)
    assert turns[-1] == pytest.approx(10)

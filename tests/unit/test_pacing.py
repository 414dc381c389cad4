"""A process keeps to its part of the requests that Discord allows the token."""

from types import SimpleNamespace

import pytest

from bot.delivery import channels
from bot.runtime.settings import Settings


@pytest.mark.parametrize(
    ("options", "a_second"),
    [
        ({}, 42),
        ({"discord_rate_limit": 200}, 168),
        ({"shard_count": 4, "shard_ids": "1-2"}, 21),
        ({"shard_count": 100, "shard_ids": "7"}, 0.42),
    ],
)
async def test_a_backlog_goes_out_at_the_pace_that_the_settings_allow(
    monkeypatch, options, a_second
):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(channels, "time", SimpleNamespace(perf_counter=lambda: 0))
    monkeypatch.setattr(channels, "asyncio", SimpleNamespace(sleep=sleep))
    paced = channels.ChannelClient(None, None, Settings(**options).own_rate_limit)
    for _ in range(round(100 * a_second) + 1):
        await paced.wait_for_rate_limit()
    assert waits[-1] == pytest.approx(100)

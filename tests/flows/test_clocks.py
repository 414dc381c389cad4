"""Deadlines, pings and warnings, on the simulator's clock."""

import pytest

from bot.model.limits import DAY, HOUR, MINUTE
from bot.model.match import Status
from tests.support.samples import DECK


@pytest.fixture
def pings(requests):
    """The texts of the messages that woke someone, challenges and results apart."""

    def sent():
        posts = [r.json for r in requests if r.method == "POST" and r.path.startswith("/channels")]
        loud = [post["content"] for post in posts if not post.get("flags", 0) & 1 << 12]
        return [text for text in loud if " is over: " not in text]

    return sent


async def under_way(club, pace="live"):
    await club.start(deck=DECK, pace=pace)
    await club.first.type("secret f")
    await club.second.type("secret g")


@pytest.mark.parametrize(
    ("pace", "allowed", "notice"), [("live", 5 * MINUTE, MINUTE), ("relaxed", 48 * HOUR, 6 * HOUR)]
)
@pytest.mark.sweep
async def test_a_ping_then_a_warning_then_the_loss(club, pings, pace, allowed, notice):
    await under_way(club, pace)
    await club.wait(59)
    assert not club.alerts
    await club.wait(2)
    (ping,) = club.alerts
    assert "it’s your turn" in ping and ping.stored.ping_user_ids == [club.first.id]
    await club.wait(allowed - notice - 60)
    (warning,) = club.alerts
    assert "runs out" in warning
    await club.wait(notice - 2)
    assert (await club.table()).match.status is Status.RUNNING
    await club.wait(2)
    assert f"{club.second.mention} wins: {club.first.mention} ran out of time" in club.board
    assert not club.alerts and len(pings()) == 2


async def test_two_people_playing_briskly_get_no_ping(club, pings):
    await club.start(pace="live")
    for _ in range(8):
        await club.wait(50)
        await club.play_out(moves=1)
    assert pings() == []


async def test_touching_the_match_puts_the_ping_off(club):
    await club.start(deck=DECK)
    await club.wait(50)
    await club.first.tap(club.first.panel, "f0")
    await club.wait(55)
    await club.second.slash("hand")
    assert not club.alerts
    await club.wait(6)
    assert len(club.alerts) == 1
    assert club.first.panel.moves, "the ping must not disturb what was picked"


async def test_answering_and_then_acting_is_one_turn_with_one_ping(club, pings):
    await club.start(deck=DECK)
    await club.first.type("gift dff")
    await club.wait(90)
    panel = await club.second.click(club.alerts[0], "My hand")
    await club.second.click(panel, panel.moves[0])
    assert not club.alerts
    await club.wait(HOUR)
    assert len(pings()) == 1
    await club.second.type("secret g")
    await club.wait(61)
    assert [text.split(",")[0] for text in pings()] == [club.second.mention, club.first.mention]


async def test_a_ping_is_neither_repeated_nor_left_behind_after_a_crash(club, pings):
    await club.start(deck=DECK)
    await club.wait(61)
    await club.restart(crash=True)
    await club.wait(HOUR)
    assert len(pings()) == 1
    await club.first.type("secret f")
    assert not club.alerts


async def test_a_player_who_turned_pings_off_gets_none(club, pings):
    await club.first.select(await club.first.slash("preferences"), ["off"], menu=1)
    await under_way(club)
    await club.wait(6 * MINUTE)
    assert pings() == [] and "ran out of time" in club.board
    assert club.results[0].notified == [club.second.id]


@pytest.mark.parametrize("resigning", [False, True])
async def test_before_both_have_moved_the_match_is_only_cancelled(club, resigning):
    await club.start(deck=DECK, pace="live")
    await club.first.type("secret f")
    if resigning:
        await club.first.click(await club.first.slash("resign"), "Yes, resign")
    else:
        await club.wait(301)
    assert "It counts for nothing" in club.board
    assert "No finished match" in await club.first.slash("history")
    assert "Nobody has a rating" in await club.first.slash("leaderboard")


@pytest.mark.parametrize(("crash", "slack"), [(False, 0), (True, 30)])
@pytest.mark.sweep
async def test_downtime_is_given_back(club, crash, slack):
    await under_way(club)
    await club.wait(200)
    await club.restart(down_for=DAY, crash=crash)
    deadline = (await club.table()).match.deadline
    assert 100 <= round(deadline - club.env.now().timestamp()) <= 100 + slack
    assert f"<t:{int(deadline)}:R>" in club.board
    await club.wait(99)
    assert "to move" in club.board
    await club.wait(2 + slack)
    assert "ran out of time" in club.board


async def test_a_short_restart_redraws_no_relaxed_board(club, requests):
    await under_way(club, "relaxed")
    requests.clear()
    await club.restart(down_for=20)
    assert {request.method for request in requests} == {"GET"}


async def test_time_without_the_gateway_is_given_back(club):
    await under_way(club)
    await club.wait(100)
    for event, seconds in (("shard_disconnect", HOUR), ("shard_resumed", 199)):
        with club.env._bot_scope():
            club.env.bot.dispatch(event, 0)
        await club.wait(seconds)
        assert "to move" in club.board
    await club.wait(2)
    assert "ran out of time" in club.board


async def test_a_player_who_left_the_server_loses_on_time(club):
    await under_way(club)
    club.guild.remove_member(club.first.actor)
    await club.wait(301)
    assert f"{club.second.mention} wins" in club.board


@pytest.mark.slow
async def test_a_match_outlives_its_channel(club):
    lounge = club.guild.create_text_channel("lounge")
    await under_way(club)
    club.env.backend.delete_channel(club.channel.id)
    club.channel = lounge
    await club.wait(90)
    assert "channel gone" in await club.second.slash("matches")
    for member in (club.first, club.second):
        await member.slash("hand")
    await club.play_out()
    assert club.board.stored.channel_id == lounge.id and "wins with" in club.board


async def test_nobody_loses_on_time_in_a_deleted_channel(club):
    await under_way(club)
    club.env.backend.delete_channel(club.channel.id)
    await club.wait(301)
    assert (await club.table()).match.status is Status.CANCELLED


async def test_nothing_ticks_while_no_match_runs(club):
    await club.quick_win(club.first, club.second)
    await club.wait(HOUR)
    assert not club.services.core.background._tasks


async def test_a_standing_warning_shows_the_time_that_was_given_back(club, pings):
    await under_way(club)
    await club.wait(250)
    await club.restart(down_for=HOUR)
    assert f"<t:{int((await club.table()).match.deadline)}:R>" in club.alerts[0]
    assert len(pings()) == 2

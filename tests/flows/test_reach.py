"""Time runs out only on a player who could be warned, and could move."""

from datetime import timedelta

import pytest

from bot.client import ClientClock
from bot.engine.pieces import Rules
from bot.matches.lifecycle import Terms
from bot.model.limits import DAY, HOUR, MINUTE
from bot.model.match import Origin, Pace, Place, Status
from tests.support.samples import DECK

YEAR = 365 * DAY


async def no_view(club, _thread, on):
    await club.deny(*["view_channel"] * on)


async def no_sending(club, _thread, on):
    await club.deny(*["send_messages_in_threads"] * on)


async def locked(club, thread, on):
    await club.lock(thread, on)


async def outage(club, _thread, on):
    await club.outage(on)


async def player_shut_out(club, _thread, on):
    await club.deny(*["view_channel"] * on, member=club.first)


async def player_timed_out(club, _thread, on):
    until = (club.env.now() + timedelta(days=20)).isoformat() if on else None
    club.env.backend.get_member(club.guild.id, club.first.id).timed_out_until = until


async def discord_failing(club, _thread, on):
    club.env.backend.faults.clear()
    if on:
        club.env.inject_error("POST", "/channels/*", status=503, times=None)


CANNOT_MOVE = [locked, outage, player_shut_out, player_timed_out]
MISHAPS = [no_view, no_sending, discord_failing, *CANNOT_MOVE]


async def in_a_thread(club, pace="live"):
    thread = await club.thread()
    await club.under_way(pace, where=thread)
    return thread


@pytest.mark.parametrize("mishap", MISHAPS)
@pytest.mark.slow
async def test_the_clock_waits_and_runs_on_with_a_warning(club, mishap):
    thread = await in_a_thread(club)
    await mishap(club, thread, True)
    await club.wait(10 * MINUTE)
    assert await club.status() is Status.RUNNING
    assert "The clock waits" in club.second.panel or mishap is locked
    assert "clock stopped" in await club.second.slash("matches")
    await mishap(club, thread, False)
    while "runs out" not in str(club.alerts):
        assert await club.status() is Status.RUNNING
        await club.wait(20)
    (warning,) = club.alerts
    assert warning.notified == [club.first.id] and await club.time_left() >= 40
    assert f"<t:{int((await club.table()).match.deadline)}:R>" in warning
    await club.wait(MINUTE)
    assert f"{club.first.mention} ran out of time" in club.board


@pytest.mark.parametrize("mishap", [locked, outage])
async def test_none_of_the_time_in_which_nobody_could_move_is_lost(club, mishap):
    thread = await in_a_thread(club)
    await club.wait(20)
    await mishap(club, thread, True)
    await club.wait(30)
    await club.restart(down_for=DAY)
    await mishap(club, thread, False)
    assert await club.time_left() == 280


@pytest.mark.parametrize("mishap", CANNOT_MOVE)
@pytest.mark.parametrize("pings", ["on", "off"])
@pytest.mark.sweep
async def test_a_warning_does_not_count_for_someone_who_then_could_not_move(club, mishap, pings):
    await club.first.select(await club.first.slash("preferences"), [pings], menu=1)
    thread = await in_a_thread(club)
    await club.wait(250)
    old = [seen.id for seen in club.alerts]
    await mishap(club, thread, True)
    await club.wait(100)
    assert await club.status() is Status.RUNNING
    await mishap(club, thread, False)
    await club.wait(30)
    assert [seen.id in old for seen in club.alerts] == [False] * (pings == "on")


@pytest.mark.slow
async def test_a_match_that_stays_out_of_reach_is_cancelled_after_few_tries(club, requests):
    await club.under_way()
    await club.deny("view_channel")
    requests.clear()
    await club.wait(HOUR)
    assert await club.status() is Status.RUNNING
    await club.wait(2 * MINUTE)
    assert await club.status() is Status.CANCELLED
    assert sum(request.path.startswith("/channels") for request in requests) < 40
    await club.deny()
    assert "could not be reached" in club.board
    assert sorted(club.results[0].notified) == [club.first.id, club.second.id]


async def test_a_player_without_pings_counts_as_warned(club):
    await club.first.select(await club.first.slash("preferences"), ["off"], menu=1)
    await club.under_way()
    await club.deny("view_channel")
    await club.wait(301)
    assert await club.status() is Status.FINISHED


async def test_a_board_that_cannot_be_drawn_keeps_no_warning_back(club):
    await club.under_way()
    club.env.inject_error("PATCH", "/channels/*", status=503, times=None)
    await club.first.type("trade-off ab")
    await club.wait(250)
    assert "runs out" in club.alerts[0]


async def test_a_held_match_is_carried_on_in_another_channel(club):
    lounge = club.guild.create_text_channel("lounge")
    await club.lock(await in_a_thread(club))
    await club.second.slash("board", lounge)
    assert club.alerts[0].stored.channel_id == lounge.id and await club.time_left() == 300


@pytest.mark.slow
async def test_a_last_secret_plays_itself_when_the_ping_would_be_due(club):
    await club.start(deck=DECK, pace="live")
    for _ in range(50):
        game = (await club.table()).game
        if game.view(None).forced:
            break
        await club.play_out(moves=1)
    mover = await club.mover()
    assert "plays itself" in mover.panel
    await club.wait(50)
    await mover.slash("hand")
    await club.wait(59)
    assert (await club.table()).game.ply == game.ply
    await club.wait(2)
    assert (await club.table()).match.forced == (game.ply,) and not club.alerts


async def test_a_forced_answer_is_not_turning_up(club):
    await club.start(deck="a" + "gggbcd" + "abcdee" + "ffffggde", pace="live")
    await club.first.type("gift ggg")
    await club.wait(61)
    assert "took Blossom" in club.board and "played itself" in club.board
    assert club.alerts[0].notified == [club.second.id]
    assert "only cancelled" in await club.first.slash("resign")
    await club.wait(300)
    assert await club.status() is Status.CANCELLED


async def test_a_last_competition_of_four_alike_is_not_seen_to_be_forced(club):
    await club.start(deck="g" + "abdeff" + "abdeeg" + "ccdgfgfg", pace="live")
    moves = ["secret a", "secret a", "trade-off bc", "trade-off bc", "gift dde", "take d"]
    for move in [*moves, "gift dee", "take d"]:
        await (await club.mover()).type(move)
    assert club.first.panel.raised == ["f0", "f1", "f2", "f3"]
    await club.wait(61)
    assert (await club.table()).game.ply == 8 and club.alerts


@pytest.mark.parametrize(
    ("pace", "label", "more"), [("live", "+ 5 minutes", 300), ("relaxed", "+ 48 hours", 2 * DAY)]
)
@pytest.mark.slow
async def test_the_waiting_player_gives_more_time(club, pace, label, more):
    await club.under_way(pace)
    assert "Give time" not in (await club.first.use(club.first.panel, "more")).buttons
    await club.first.use(club.first.panel, "back")
    await club.wait(await club.time_left() - 30)
    (warning,) = club.alerts
    panel = await club.second.behind_more(await club.second.slash("hand"), "Give time")
    control = panel.buttons[label]["custom_id"]
    for _ in range(2):
        await club.second.press(panel, control)
    assert "Their turn" in panel and not club.alerts and await club.time_left() == 30 + more
    assert "need no more time" in await club.first.press(club.board, control)
    await club.wait(more)
    assert club.alerts[0].id != warning.id and await club.status() is Status.RUNNING
    await club.wait(31)
    assert await club.status() is Status.FINISHED


async def test_every_wait_still_ends(club):
    await club.under_way("relaxed")
    for _ in range(3):
        panel = await club.second.behind_more(club.second.panel, "Give time")
        reply = await club.second.click(panel, "+ 21 days")
    assert "as much time as a clock can hold" in reply and await club.time_left() == 44 * DAY


@pytest.mark.parametrize("error", [YEAR, -YEAR, HOUR, -HOUR])
@pytest.mark.parametrize("meanwhile", ["nothing", "a move", "a restart"])
@pytest.mark.sweep
async def test_a_clock_that_was_wrong_for_a_minute_leaves_no_mark(
    club, monkeypatch, error, meanwhile
):
    offset, now = [0], ClientClock.now
    monkeypatch.setattr(ClientClock, "now", lambda self: now(self) + offset[0])
    await club.under_way()
    offset[0] = error
    if meanwhile == "a move":
        await club.first.type("trade-off ab")
    elif meanwhile == "a restart":
        await club.restart()
    await club.wait(70)
    offset[0] = 0
    await club.wait(35)
    assert await club.status() is Status.RUNNING and 190 <= await club.time_left() <= 300
    await club.wait(300)
    assert await club.status() is Status.FINISHED


async def test_a_wrong_clock_erases_no_server(club, monkeypatch):
    other = club.elsewhere()
    await other.quick_win(other.first, other.second)
    club.env.backend.remove_guild(other.guild.id)
    await club.under_way()
    now = ClientClock.now
    with monkeypatch.context() as wrong:
        wrong.setattr(ClientClock, "now", lambda self: now(self) + YEAR)
        await club.wait(70)
    await club.wait(70)
    assert await club.status(1) is Status.FINISHED


async def test_a_match_started_with_no_interaction_has_its_board_and_pings(club):
    referee, written = club.services.core.referee, []

    async def consequence(connection, table):
        found = await connection.exec_driver_sql("SELECT count(*) FROM results")
        written.append((table.match.origin, found.scalar()))

    referee.writer.on_ending.append(consequence)
    club.dealer.decks = [DECK]
    with club.env._bot_scope():
        terms = Terms(club.second.id, Rules.VEILED, Pace.RELAXED)
        where = club.guild.id, [Place(club.guild.id, club.channel.id)]
        await referee.start(*where, club.first.id, terms, Origin.TOURNAMENT, rated=False)
    await club.env.settle()
    assert "to move" in club.board
    assert sorted(seen.notified for seen in club.alerts) == [[club.first.id], [club.second.id]]
    await club.first.type("secret f")
    await club.second.type("secret g")
    await club.second.click(await club.second.slash("resign"), "Yes, resign")
    assert written == [(Origin.TOURNAMENT, 2)] and "Unrated" in club.board and not club.alerts
    assert "1 match" in await club.first.slash("history")
    assert "Nobody has a rating" in await club.first.slash("leaderboard")


@pytest.mark.parametrize("permission", ["send_messages", "view_channel"])
@pytest.mark.sweep
async def test_a_player_who_left_counts_as_warned_though_the_bot_cannot_post(
    club, requests, permission
):
    await club.under_way()
    club.guild.remove_member(club.first.actor)
    await club.deny(permission)
    requests.clear()
    await club.wait(301)
    assert await club.status() is Status.FINISHED and len(requests) < 30


@pytest.mark.parametrize("let_in", ["before the restart", "after it"])
@pytest.mark.slow
async def test_a_board_that_was_out_of_reach_mends_across_a_restart(club, let_in):
    await club.under_way()
    await club.deny("view_channel")
    await club.wait(2 * HOUR)
    if let_in == "before the restart":
        club.env.backend.channels[club.channel.id].overwrites.clear()
    await club.restart()
    if let_in == "after it":
        await club.deny()
    assert "Cancelled" in club.board and len(club.results) == 1
    assert "could not be reached" in await club.first.slash("matches")


async def test_messages_left_behind_in_a_closed_channel_go_once_it_opens(club):
    lounge = club.guild.create_text_channel("lounge")
    await club.under_way()
    await club.wait(61)
    await club.deny("view_channel")
    await club.second.slash("board", lounge)
    await club.restart()
    await club.deny()
    assert {seen.stored.channel_id for seen in club.public} == {lounge.id}


async def test_a_player_shut_out_during_their_warning_loses_none_of_it(club):
    await club.under_way()
    await club.wait(245)
    await player_shut_out(club, None, True)
    await club.wait(40)
    await player_shut_out(club, None, False)
    assert await club.time_left() == 60


async def test_switching_pings_on_late_brings_the_warning(club):
    preferences = await club.first.slash("preferences")
    await club.first.select(preferences, ["off"], menu=1)
    await club.under_way()
    await club.wait(245)
    await club.first.select(preferences, ["on"], menu=1)
    assert "runs out" in club.alerts[0]


async def test_a_click_under_a_wrong_clock_does_not_put_pings_off(club, monkeypatch):
    await club.under_way("relaxed")
    now = ClientClock.now
    with monkeypatch.context() as wrong:
        wrong.setattr(ClientClock, "now", lambda self: now(self) + YEAR)
        await club.first.type("trade-off ab")
    await club.second.type("trade-off ab")
    await club.wait(61)
    assert club.alerts[0].notified == [club.first.id]


async def test_time_that_was_offered_before_a_restart_is_not_silently_swallowed(club):
    await club.under_way()
    panel = await club.second.behind_more(club.second.panel, "Give time")
    await club.restart(down_for=400)
    assert "that click added none" in await club.second.click(panel, "+ 5 minutes")

"""An arena, through commands and clicks."""

import re

import pytest

from bot.engine.notation import write_move
from bot.engine.view import legal_moves
from bot.model.limits import MINUTE
from bot.model.match import Status
from tests.support.events import (
    agreed_places,
    begun,
    bulletins,
    crowd,
    event,
    pairs,
    play,
    remove,
    signed_up,
)


@pytest.fixture(params=["short", "long"])
def any_length(request, monkeypatch):
    """A long arena is paired without reading most of its history."""
    if request.param == "long":
        monkeypatch.setattr("bot.tournaments.director._LONG_ARENA", 0)


async def opened(club, members, **options):
    return await begun(club, members, "arena", pace="quick", **options)


async def any_move(club, number, mover):
    game = (await club.table(number)).game
    move = legal_moves(game.view(game.mover))[0]
    await mover.press(mover.messages[0], f"hk:play:{number}:{game.ply}:{write_move(move)}")


async def beat(club, winner, members):
    """Eight moves are made, and the winner's opponent resigns."""
    ((number, *two),) = (pair for pair in await pairs(club, members) if winner in pair[1:])
    by_id = {member.id: member for member in two}
    while (table := await club.table(number)).game.ply < 8:
        await any_move(club, number, by_id[table.match.player(table.game.mover)])
    (loser,) = set(two) - {winner}
    await loser.use(await loser.press(club.public[0], f"hk:resign:{number}"), "resign-yes")
    return loser


async def meetings(club, members):
    return [set(pair[1:]) for pair in await pairs(club, members)]


@pytest.mark.slow
@pytest.mark.usefixtures("any_length")
async def test_a_streak_doubles_and_a_match_past_the_end_is_rated_and_scores_nothing(club):
    one, two = members = crowd(club, 2)
    living = await opened(club, members, minutes=1)
    for points in (2, 4, 8):
        await beat(club, one, members)
        assert f"{one.mention} **{points}**" in living
    assert "**Arena · Tournament 1**" in club.board
    await club.wait(MINUTE + 1)
    assert f"**Champion** · {one.mention}" in living and await club.status(4) is Status.RUNNING
    await club.restart(crash=True)
    await one.click(club.board, "My hand")
    await one.click(await one.slash("resign"), "Yes, resign")
    assert f"{two.mention} **0**" in living and "past the end" in living
    assert await agreed_places(club, living) == {one.id: 1, two.id: 2}


@pytest.mark.usefixtures("any_length")
async def test_whoever_finishes_meets_someone_else_who_is_free(club):
    members = crowd(club, 5)
    await opened(club, members)
    first, second = await meetings(club, members)
    (waiting,) = set(members) - first - second
    assert "as soon as someone is free" in await waiting.click(club.public[0], "My match")
    await beat(club, min(first, key=members.index), members)
    assert any(waiting in pair and pair & first for pair in await meetings(club, members))


@pytest.mark.usefixtures("any_length")
async def test_two_who_have_just_met_are_told_why_they_wait_and_then_meet_the_others(club):
    members = crowd(club, 4)
    living = await opened(club, members)
    first, second = await meetings(club, members)
    winner = min(first, key=members.index)
    await beat(club, winner, members)
    await club.restart()
    await club.wait(30)
    assert await meetings(club, members) == [second]
    (told,) = bulletins(club, winner)
    for seen in (living, told, await winner.click(told, "My match")):
        assert "have just met" in seen and "Pause" in seen.buttons
    await beat(club, min(second, key=members.index), members)
    assert [len(pair & first) for pair in await meetings(club, members)] == [1, 1]
    assert "have just met" not in living


@pytest.mark.slow
async def test_two_who_are_left_over_meet_again_when_they_were_told(club):
    members = crowd(club, 4)
    living = await begun(club, members, "arena", pace="live")
    first, second = await meetings(club, members)
    await beat(club, min(first, key=members.index), members)
    promised = int(re.search(r"meet again <t:(\d+)", living.text)[1])
    while (left := promised - club.env.now().timestamp()) > 0:
        assert await meetings(club, members) == [second]
        ((number, mover, _),) = await pairs(club, members)
        await any_move(club, number, mover)
        await club.wait(min(left + 1, 4 * MINUTE))
    assert first in await meetings(club, members)


async def test_the_results_list_every_match_and_the_controls_go_wherever_it_is_shown(club):
    one, two = members = crowd(club, 2)
    living = await opened(club, members)
    await beat(club, one, members)
    for _ in range(10):
        ((number, starter, _),) = await pairs(club, members)
        await starter.use(await starter.press(living, f"hk:resign:{number}"), "resign-yes")
        await starter.click(bulletins(club, starter)[-1], "Join")
    page = await club.onlooker.click(living, "All results")
    assert page.text.count("too short to score") == 9 and "[#12]" in page
    assert re.search(
        rf"\*\*{one.mention}\*\*.* · [01]–[01] · \[#1]",
        (await club.onlooker.click(page, "Next")).text,
    )
    await club.wait(MINUTE)
    shown = await two.slash("tournament show")
    for seen in (shown, bulletins(club)[-1]):
        assert {"My match", "Join", "Pause"} <= seen.buttons.keys()
    paused = await two.click(shown, "Pause")
    assert list(paused.buttons) == ["Join"]
    assert list((await two.click(paused, "Join")).buttons) == ["My match", "Pause"]


async def test_undoing_a_removal_deals_the_stopped_match_afresh(club):
    members = crowd(club, 3)
    await opened(club, members)
    (pair,) = await meetings(club, members)
    removal = await remove(club, min(pair, key=members.index))
    await club.restart()
    undone = await club.admin.click(removal, "Undo")
    assert await meetings(club, members) == [pair] and "scores nothing" not in undone


async def test_no_word_after_a_void_or_a_late_undo_is_of_awards_or_rounds(club):
    members = crowd(club, 2)
    await signed_up(club, members, "arena", pace="quick")
    started = await club.admin.slash("tournament start")
    await beat(club, members[0], members)
    assert "play has begun" in await club.admin.click(started, "Undo")
    question = await club.admin.slash("settings", match="1")
    assert "scores nothing" in question and "award" not in question


async def test_trading_quick_resignations_earns_nothing(club):
    members = crowd(club, 2)
    living = await opened(club, members)
    for _ in range(3):
        ((number, starter, other),) = await pairs(club, members)
        await play(club, number, starter, other)
        told = bulletins(club, other)[-1]
        assert "scores nothing" in told and "is paused" in told
        await other.click(told, "Join")
    assert living.text.count("**0**") == 2
    await club.wait(60 * MINUTE)
    assert set((await agreed_places(club, living)).values()) == {None}


async def test_an_absent_player_is_paused_after_one_miss_and_anyone_can_pause_or_come_late(club):
    members = crowd(club, 3)
    living = await opened(club, members[:2])
    ((_, absent, there),) = await pairs(club, members)
    await there.click(living, "My match")
    await club.wait(91)
    assert [one.user_id for one in (await event(club)).playing] == [there.id]
    assert "You are paused" in await absent.click(living, "My match")
    await there.click(living, "Pause")
    await members[2].click(living, "Join")
    assert not await pairs(club, members)
    await absent.click(living, "Join")
    assert await meetings(club, members) == [{absent, members[2]}]
    assert "You have left" in await there.click(living, "Leave")


@pytest.mark.slow
@pytest.mark.usefixtures("any_length")
async def test_a_void_a_removal_and_an_erasure_take_effect_and_an_award_is_refused(club):
    one, two, three = members = crowd(club, 3)
    living = await opened(club, [one, two])
    await beat(club, one, members)
    assert "no awards" in await club.admin.slash("tournament award", player=two)
    await club.admin.use(await club.admin.slash("settings", match="1"), "strike")
    assert f"{one.mention} **0**" in living
    await three.click(living, "Join")
    undo = await remove(club, two)
    assert await meetings(club, members) == [{one, three}]
    await club.admin.click(undo, "Undo")
    await three.press(await three.slash("privacy"), "hk:erase-yes:here")
    assert await meetings(club, members) == [{one, two}]
    assert three.id not in [entrant.user_id for entrant in (await event(club)).entrants]


@pytest.mark.slow
async def test_an_arena_opens_for_nobody_and_is_cancelled_if_nobody_comes(club):
    await club.admin.slash("tournament create", name="Cup", format="arena", starts="1m")
    await club.wait(2 * MINUTE)
    living = club.public[0]
    assert "Join at any time" in living and "quick pace · 60 minutes" in living
    await club.wait(60 * MINUTE)
    assert "Fewer than two came" in living


@pytest.mark.slow
async def test_an_arena_whose_only_entrant_was_removed_or_that_was_cancelled_goes_on(club):
    members = crowd(club, 2)
    living = await signed_up(club, [club.first], "arena", pace="quick", starts="1m", repeat="daily")
    await remove(club, club.first)
    await club.wait(20 * MINUTE)
    question = await club.admin.slash("tournament cancel")
    await club.admin.click(await club.admin.click(question, "Yes, end it"), "Undo")
    for member in members:
        await member.click(living, "Join")
    assert await meetings(club, members) == [set(members)]


@pytest.mark.slow
@pytest.mark.usefixtures("any_length")
async def test_undoing_the_start_keeps_those_who_had_paused(club):
    living = await signed_up(club, [club.first], "arena", pace="quick")
    started = await club.admin.slash("tournament start")
    await club.first.click(living, "Pause")
    await club.admin.click(started, "Undo")
    assert club.first.mention in living and bulletins(club, club.first)

"""Limits hold however they are approached, and erasing oneself lifts none of them."""

import sqlite3
from contextlib import closing

import pytest

from bot.host.database_check import problems
from bot.model.limits import DAY, HOUR, MINUTE
from bot.model.match import Status
from tests.support.events import remove, signed_up
from tests.support.far import found
from tests.support.samples import DECK


async def erase(member):
    await member.press(await member.slash("privacy"), "hk:erase-yes:everywhere")


async def resign(member, number):
    """Returns what they were asked."""
    question = await member.press(member.club.public[0], f"hk:resign:{number}")
    asked = question.text
    await member.use(question, "resign-yes")
    return asked


async def opponents(club, member):
    tables = await club.services.core.referee.reader.of_player(member.id, None, Status.RUNNING)
    return [user for table in tables for user in table.match.people if user != member.id]


def is_stored(club, member):
    if path := club.services.core.database.path:
        with closing(sqlite3.connect(path)) as connection:
            return str(member.id) in "".join(connection.iterdump())
    return None


async def five_deals(club, pace="relaxed"):
    rivals = [club.join(f"rival {number}") for number in range(5)]
    return [await club.start(club.first, rival, pace=pace) for rival in rivals]


@pytest.mark.parametrize("on_time", [False, True])
@pytest.mark.sweep
async def test_only_three_hands_a_day_are_thrown_back_for_free(club, on_time):
    numbers = await five_deals(club, "live")
    if on_time:
        await club.wait(5 * MINUTE + 1)
    else:
        asked = [await resign(club.first, number) for number in numbers]
        assert ["counts as a loss" in words for words in asked] == [False] * 3 + [True] * 2
    assert [await club.status(n) for n in numbers] == [Status.CANCELLED] * 3 + [Status.FINISHED] * 2
    assert "0 won, 2 lost" in await club.first.slash("stats")
    assert [problem async for problem in problems(club.services.core.database)] == []
    assert (await club.first.use(await club.first.slash("replay", match="5"), "record")).files


@pytest.mark.slow
async def test_a_match_lost_with_no_move_can_be_reviewed_by_both(club):
    for number in await five_deals(club):
        await resign(club.first, number)
    review = await club.first.press(club.public[0], "hk:review:5")
    await club.thought()
    assert "resigned" in review


async def test_a_promise_of_a_free_exit_is_never_turned_into_a_loss(club):
    numbers = await five_deals(club)
    questions = [await club.first.press(club.public[0], f"hk:resign:{n}") for n in numbers]
    for question in questions:
        club.first.send_click(question, question.buttons["Yes, resign"]["custom_id"])
    await club.env.settle()
    assert sorted([await club.status(n) for n in numbers]) == ["cancelled"] * 3 + ["running"] * 2
    assert sum("this one counts as a loss" in seen for seen in club.first.messages) == 2


async def benched(club):
    for _ in range(3):
        await resign(club.first, await club.start())
    return lambda: club.first.slash("challenge", opponent=club.onlooker), "You left 3", DAY


async def declined(club):
    await club.second.use(await club.first.slash("challenge", opponent=club.second), "decline")
    return lambda: club.first.slash("challenge", opponent=club.second), "They declined", HOUR


async def withdrawing(club, times, **options):
    for _ in range(times):
        await club.first.use(await club.first.slash("challenge", **options), "withdraw")


async def pinged_enough(club):
    await withdrawing(club, 3, opponent=club.second)
    return lambda: club.first.slash("challenge", opponent=club.second), "without a ping", HOUR


async def challenged_enough(club):
    await withdrawing(club, 10)
    return lambda: club.first.slash("challenge"), "withdrawn or declined", HOUR


@pytest.mark.parametrize("penalised", [benched, declined, pinged_enough, challenged_enough])
@pytest.mark.sweep
async def test_a_running_penalty_outlasts_erasure_and_then_takes_the_id_with_it(club, penalised):
    attempt, words, lasts = await penalised(club)
    await erase(club.first)
    assert words in await attempt()
    await erase(club.first)
    await club.wait(lasts + 1)
    assert not is_stored(club, club.first)
    assert words not in await attempt()


async def test_a_removal_outlasts_erasure_while_its_tournament_is_open(club):
    living = await signed_up(club, [club.first, club.second])
    await remove(club, club.first)
    await erase(club.first)
    assert "removed you" in await club.first.use(living, "enter")
    await erase(club.first)
    await club.admin.use(await club.admin.slash("tournament cancel"), "call-off")
    await club.wait(DAY)
    assert not is_stored(club, club.first)


async def test_a_block_outlasts_the_erasure_of_whoever_is_blocked(club):
    await club.second.use(await club.second.slash("preferences"), "block", [str(club.first.id)])
    await erase(club.first)
    assert "not available" in await club.first.slash("challenge", opponent=club.second)


@pytest.mark.parametrize("way", ["left", "left, and the other erased", "declined"])
@pytest.mark.slow
async def test_two_who_have_just_parted_are_not_paired_for_an_hour(club, way):
    one, other = club.first, club.second
    if way == "declined":
        await one.use(await other.slash("challenge", opponent=one), "decline")
    else:
        await resign(one, await found(one, other))
    if "erased" in way:
        await erase(other)
    for member in (one, other):
        await member.slash("find")
    await club.wait(HOUR - MINUTE)
    assert not await opponents(club, one)
    await club.wait(HOUR)
    assert await opponents(club, one) == [other.id]


@pytest.mark.parametrize("way", ["accepts", "is accepted", "is dealt a match"])
@pytest.mark.sweep
async def test_a_match_ends_a_search_that_would_add_a_second_short_clock(club, way):
    me, friend = club.first, club.second
    lobby = await me.slash("find", pace="quick")
    if way == "is dealt a match":
        await signed_up(club, [me, friend])
        await club.admin.slash("tournament start")
    else:
        await club.start(*((friend, me) if way == "accepts" else (me, friend)), pace="live")
    await club.onlooker.slash("find", pace="quick")
    assert await opponents(club, me) == [friend.id] and "Match #1 has started" in lobby


async def test_a_found_match_withdraws_a_live_challenge_and_a_relaxed_one_ends_no_live_search(club):
    live, relaxed = [await club.first.slash("challenge", pace=pace) for pace in ("live", "relaxed")]
    await club.first.slash("find", pace="live")
    await club.second.use(relaxed, "accept")
    await club.onlooker.slash("find", pace="live")
    assert await opponents(club, club.first) == [club.second.id, club.onlooker.id]
    assert "withdrawn" in live


@pytest.mark.slow
async def test_someone_removed_from_a_private_thread_does_not_lose_on_time(club):
    thread, backend = await club.thread(private=True), club.env.backend
    for user in (backend.bot_user, club.first):
        backend.add_thread_member(thread.id, user.id)
    await club.start(deck=DECK, where=thread, pace="live")
    for member, move in ((club.first, "secret f"), (club.second, "secret g")):
        await member.type(move, where=thread)
    backend.remove_thread_member(thread.id, club.first.id)
    await club.wait(10 * MINUTE)
    assert (await club.table()).match.held_at is not None
    backend.add_thread_member(thread.id, club.first.id)
    await club.wait(10 * MINUTE)
    assert await club.status() is Status.FINISHED

"""Nobody farms a rating, pesters a member, or takes the bot for themselves."""

import asyncio
import json
import re

import pytest

from bot.host.database_check import problems
from bot.ladder import ratings
from bot.ladder import store as ladder_store
from bot.model.limits import DAY, HOUR, MINUTE
from bot.model.match import Status
from bot.model.results import Standing
from bot.store.formats import StoreError
from tests.support.tour import two_rounds


async def rating(member):
    found = re.search(r"\*\*Rating:\*\* (\d+)", (await member.slash("stats")).text)
    return int(found[1]) if found else 1500


async def findings(club):
    return [problem async for problem in problems(club.services.core.database)]


async def void(club, number):
    question = await club.admin.slash("settings", match=str(number))
    return await club.admin.click(question, "Yes, void it")


@pytest.mark.parametrize("on_time", [False, True])
@pytest.mark.slow
async def test_only_three_early_forfeits_by_one_friend_raise_a_rating(club, on_time):
    seen = []
    for _ in range(5):
        if on_time:
            await club.under_way(first=club.second, second=club.first)
            await club.wait(301)
        else:
            await club.quick_win(club.first, club.second)
        seen.append((await rating(club.first), await rating(club.second)))
    mine, theirs = zip(*seen, strict=True)
    assert mine[1] < mine[2] == mine[4] and theirs[2] > theirs[3] > theirs[4]
    assert "The winner gains nothing" in club.board
    assert "3 won, 0 lost (100%)" in await club.first.slash("stats")
    assert "5 matches" in await club.first.slash("history")
    await club.quick_win(club.first, club.onlooker)
    assert await rating(club.first) > mine[4]

    await void(club, 1)
    assert "3 won, 0 lost (100%)" in await club.first.slash("stats"), "the fourth stays as it was"
    assert await findings(club) == []


@pytest.mark.slow
async def test_a_resignation_after_a_whole_round_always_counts(club):
    for _ in range(3):
        await club.quick_win(club.first, club.second)
    before = await rating(club.first)
    record = two_rounds("veiled")
    club.dealer.decks = [round_["deck"] for round_ in record["rounds"]]
    number = await club.start()
    for move in record["rounds"][0]["moves"]:
        await (await club.mover(number)).type(move)
    await club.second.click(await club.second.slash("resign"), "Yes, resign")
    assert await rating(club.first) > before


@pytest.mark.slow
async def test_after_three_hands_thrown_back_a_member_waits_a_day_for_a_rated_match(club):
    early = await club.first.slash("challenge")
    for on_time in (False, True, False):
        await club.start(pace="live")
        if on_time:
            await club.wait(301)
        else:
            await club.first.click(await club.first.slash("resign"), "Yes, resign")
    invitation = await club.second.slash("challenge", opponent=club.first)
    assert "You left 3 matches" in await club.first.slash("challenge", opponent=club.onlooker)
    assert "You left 3 matches" in await club.first.click(invitation, "Accept")
    assert "challenger cannot start a rated match" in await club.onlooker.click(early, "Accept")
    await club.first.slash("challenge", opponent=club.computer)
    assert "The computer (normal)" in club.board
    await club.wait(DAY)
    assert await club.status(await club.start()) is Status.RUNNING


async def test_someone_who_declines_is_left_alone_for_an_hour_unless_they_ask_in_turn(club):
    async def may_ask():
        challenge = await club.first.slash("challenge", opponent=club.second)
        if "Decline" in challenge.buttons:
            await club.second.click(challenge, "Decline")
        return not challenge.private

    assert [await may_ask() for _ in range(3)] == [True, False, False]
    await club.wait(HOUR + 1)
    assert [await may_ask() for _ in range(2)] == [True, False]
    await club.quick_win(club.second, club.first)
    assert await may_ask()


async def test_withdrawn_challenges_ping_a_member_three_times_an_hour(club):
    pinged = []
    for _ in range(5):
        challenge = await club.first.slash("challenge", opponent=club.second)
        pinged += challenge.stored.ping_user_ids
        await club.first.click(challenge, "Withdraw")
    assert len(pinged) == 3
    await club.start()
    await club.wait(MINUTE + 1)
    assert club.alerts[0].notified == [club.first.id]


async def test_a_blocked_member_cannot_challenge_accept_or_ask_for_a_rematch(club):
    await club.quick_win(club.first, club.second)
    board, waiting = club.board, await club.first.slash("challenge", opponent=club.second)
    preferences = await club.second.slash("preferences")
    await club.second.select(preferences, [club.first.actor], menu=3)
    assert "was declined" in waiting
    await club.restart()
    other = club.elsewhere()
    for reply in (
        await other.first.slash("challenge", opponent=other.second),
        await club.first.click(await club.second.slash("challenge"), "Accept"),
        await club.first.click(board, "Rematch"),
    ):
        assert reply.private and "not available" in reply
    assert "You have blocked" in await club.second.slash("challenge", opponent=club.first)
    export = await club.second.click(await club.second.slash("privacy"), "Export my data")
    assert json.loads(export.files["hanamikoji-preferences.json"])["blocked"] == [
        str(club.first.id)
    ]
    await club.second.select(preferences, [], menu=3)
    assert "Accept" in (await other.first.slash("challenge", opponent=other.second)).buttons


@pytest.mark.slow
async def test_losing_ten_matches_is_no_way_to_lead_and_idle_players_leave_the_board(club):
    async def ranked():
        return re.findall(r"\.\*\* (<@\d+>)", (await club.admin.slash("leaderboard")).text)

    for _ in range(10):
        await club.quick_win(club.first, club.second)
    assert await ranked() == [club.first.mention, club.second.mention]
    assert "number 2 of 2" in await club.second.slash("stats")
    kept = await rating(club.first)
    await club.wait(91 * DAY)
    await club.quick_win(club.onlooker, club.second)
    assert await ranked() == [club.onlooker.mention, club.second.mention]
    assert "off the leaderboard" in await club.first.slash("stats")
    assert await rating(club.first) == kept


async def test_an_established_rating_leads_only_from_1500_up_on_the_ladder_and_in_its_season(club):
    records = {club.first: (26, 6, 4), club.second: (35, 3, 0), club.onlooker: (24.9, 20, 21)}
    records |= {club.admin: (20, 0, 1)}
    async with club.services.core.database.write() as connection:
        for member, (mu, wins, losses) in records.items():
            standing = Standing(club.guild.id, member.id, mu, 1, wins, losses)
            await ladder_store.save_standing(connection, standing)
    for rank, member in enumerate(records, 1):
        assert f"you are number {rank}" in await member.slash("leaderboard")
    await club.admin.press(await club.admin.slash("settings"), "hk:season-yes:1")
    assert re.findall(r"\.\*\* (<@\d+>)", club.public[-1].text) == [m.mention for m in records]


@pytest.mark.slow
async def test_each_member_has_one_review_at_a_time_and_a_move_overtakes_them(club):
    await club.start()
    await club.play_out()
    board = club.board
    await club.onlooker.slash("challenge", opponent=club.computer, level="hard")
    order, worker = [], club.services.core.computer.worker._strong
    submit = worker._submit

    def noting(queue, *arguments):
        answer = submit(queue, *arguments)
        answer.add_done_callback(
            lambda _: order.append("move" if queue is worker.moves else "review")
        )
        return answer

    worker._submit = noting
    clicks = [club.first.send_click(board, "hk:review:1") for _ in range(8)]
    clicks.append(club.second.send_click(board, "hk:review:1"))
    await club.env.settle()
    await club.onlooker.move(club.rng)
    await club.thought()
    replies = [club.reply(click) for click in clicks]
    assert sum("still working on your last review" in reply for reply in replies) == 7
    assert "chances.png" in replies[-1].files
    assert order[0] == "move" and order.count("review") == 2


async def test_a_member_has_one_export_made_at_a_time(club):
    await club.quick_win(club.first, club.second)
    privacy = await club.first.slash("privacy")
    clicks = [club.first.send_click(privacy, "hk:export:here") for _ in range(3)]
    await club.env.settle()
    assert sorted("still being made" in club.reply(click) for click in clicks) == [
        False,
        True,
        True,
    ]


@pytest.mark.parametrize("interrupted", [False, True])
@pytest.mark.slow
async def test_a_void_in_steps_lets_results_in_between_and_outlives_a_crash(
    club, monkeypatch, interrupted
):
    members = [club.first, club.second, club.onlooker]
    for index in range(5):
        await club.quick_win(members[index % 3], members[(index + 1) % 3])
    running, steps, rerate = await club.under_way(), [], ratings.rerate
    monkeypatch.setattr(ratings, "_MATCHES_A_STEP", 1)

    async def watched(connection, rerating):
        steps.append((await club.table(running)).match.status)
        if len(steps) == 1:
            resigning = club.services.core.referee.resign(running, club.first.id)
            club.services.core.background.adopt(asyncio.ensure_future(resigning))
        if len(steps) == 3 and interrupted:
            raise StoreError("the disk is full")
        return await rerate(connection, rerating)

    monkeypatch.setattr(ratings, "rerate", watched)
    reply = await void(club, 1)
    if interrupted:
        await club.restart(crash=True)
    else:
        assert "is voided" in reply
    assert steps[0] is Status.RUNNING and steps[-2] is Status.FINISHED
    async with club.services.core.database.read() as connection:
        assert not (await connection.exec_driver_sql("SELECT * FROM reratings")).all()
    assert await findings(club) == []

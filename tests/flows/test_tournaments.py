"""Tournaments, seasons and results, through commands and clicks."""

import asyncio
import csv
import io
import json

import pytest

from bot.host.database_check import problems
from bot.model.limits import HOUR, MINUTE
from bot.model.match import Status
from bot.tournaments.model import Settlement, Stage
from tests.support.events import award, begun, crowd, event, remove, signed_up
from tests.support.program import run
from tests.support.samples import DECK


def everyone(club):
    return [club.first, club.second, club.onlooker, club.admin]


async def win(club, number):
    """Both move, and the one who started wins by resignation."""
    for _ in range(2):
        mover, game = await club.mover(number), (await club.table(number)).game
        await mover.type(f"secret {game.view(game.mover).own.hand[0].letter}")
    await mover.click(await mover.slash("resign"), "Yes, resign")


async def sound(club):
    return [problem async for problem in problems(club.services.core.database)] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "options", "matches"),
    [("swiss", {}, 2), ("round-robin", {}, 3), ("knockout", {"best_of": "3"}, 6)],
)
async def test_each_format_reaches_its_podium_with_a_restart_at_every_stage(
    club, kind, options, matches
):
    living = await signed_up(club, everyone(club)[:3], kind, starts="2h", **options)
    await club.restart(crash=True)
    await club.wait(2 * HOUR - MINUTE)
    for member in everyone(club)[:3]:
        await member.click(living, "Check in")
    await club.wait(MINUTE)
    for number in range(1, matches + 1):
        await club.restart(crash=number % 2)
        assert f"[#{number}](<https://" in living
        await win(club, number)
    await club.restart(crash=True)
    assert "**Champion**" in living and (await event(club)).tournament.stage is Stage.FINISHED
    assert [
        seen.id
        for seen in club.public
        if seen.stored.channel_id == club.channel.id and "###" in seen
    ] == [living.id]
    champion = next(e.user_id for e in (await event(club)).entrants if e.place == 1)
    assert "**Champion:** Cup" in await next(m for m in everyone(club) if m.id == champion).slash(
        "stats"
    )
    record = await anext(club.services.core.archive.records())
    assert record["tournament"] == {"id": 1, "round": 1} and await sound(club)


async def test_each_player_gets_one_ping_and_no_clock_runs_before_it(club):
    living = await signed_up(club, everyone(club))
    club.env.inject_error("POST", "/channels/*/messages", status=503, times=8)
    await club.admin.slash("tournament start")
    assert (await club.table()).match.held_at is not None
    await club.wait(40)
    assert sorted(user for seen in club.public for user in seen.notified) == [
        m.id for m in everyone(club)
    ]
    assert await club.time_left() > 260
    assert "Match #" in await club.first.click(living, "My match")


@pytest.mark.slow
async def test_a_no_show_loses_two_lose_both_and_two_in_a_row_withdraw(club):
    living = await begun(club, everyone(club), rounds=3)
    pairing = (await event(club)).current[0]
    there = everyone(club)[pairing.second - 1]
    await there.click(living, "My match")
    await club.wait(5 * MINUTE + 1)
    first, second = (await event(club)).pairings[:2]
    assert (first.how, first.winner, second.how, second.winner) == (
        Settlement.NO_SHOW,
        pairing.second,
        Settlement.NO_SHOW,
        0,
    )
    await club.wait(5 * MINUTE + 1)
    assert [e.user_id for e in (await event(club)).playing] == [there.id]
    assert "**Champion** · " + there.mention in living
    assert "No finished match" in await there.slash("history")
    assert "challenges" in await club.first.slash("challenge", opponent=club.second)


@pytest.mark.slow
async def test_the_organiser_awards_removes_and_cancels_and_a_swiss_takes_latecomers(club):
    living = await begun(club, everyone(club), rounds=3)
    late = club.join("late")
    assert "Only its organiser" in await club.first.slash("tournament award", player=club.first)
    await late.click(living, "Join")
    await award(club, club.first)
    await remove(club, club.second)
    assert [await club.status(n) for n in (1, 2)] == [Status.CANCELLED] * 2
    assert "Round 2 of 3" in living and (await event(club)).pairing_of(late.id)
    assert "removed you" in await club.second.click(living, "Join")
    assert "still played" in await club.first.slash("tournament leave")
    await club.admin.click(await club.admin.slash("tournament cancel"), "Yes, end it")
    assert "cancelled" in living and await club.status(3) is Status.CANCELLED


@pytest.mark.slow
async def test_a_void_in_its_own_round_is_replayed_and_erasure_withdraws(club):
    await begun(club, everyone(club), "round-robin")
    await win(club, 1)
    await club.admin.use(await club.admin.slash("settings", match="1"), "strike")
    assert (await event(club)).current[0].match_id == 3
    await club.second.press(await club.second.slash("privacy"), "hk:erase-yes:here")
    now = await event(club)
    assert club.second.id not in [e.user_id for e in now.entrants] and len(now.playing) == 3
    assert now.current[0].how and await sound(club)


@pytest.mark.slow
async def test_a_tournament_waits_for_a_new_channel(club):
    old, club.channel = club.channel, club.guild.create_text_channel("doomed")
    await begun(club, everyone(club)[:2])
    club.env.backend.delete_channel(club.channel.id)
    club.channel = old
    await club.env.settle()
    assert "channel is gone" in await club.first.slash("tournament show")
    await club.admin.slash("tournament show")
    assert (await club.table()).match.channel_id == old.threads[0].id
    await win(club, 1)
    assert any("**Champion**" in seen for seen in club.public)


async def test_admins_say_who_may_organise_and_a_name_stays_text(club):
    options = {"name": f"**{club.second.mention}** @everyone {{a}} ", "format": "swiss"}
    assert "may not organise" in await club.first.slash("tournament create", **options)
    await club.admin.use(
        await club.admin.use(await club.admin.slash("settings"), "club"),
        "set:anyone_organises",
        ["on"],
    )
    await club.first.slash("tournament create", **options)
    assert club.second.mention not in club.public[0] and "@everyone" not in club.public[0]
    assert "at least two" in await club.first.slash("tournament start")


@pytest.mark.slow
async def test_a_season_is_posted_and_kept_and_ratings_start_afresh(club):
    await club.quick_win(club.first, club.second)
    await club.quick_win(club.first, club.second)
    question = await club.admin.press(await club.admin.slash("settings"), "hk:season")
    await club.admin.click(question, "End the season")
    assert "Final ladder · Season 1" in club.public[-1]
    assert "ended already" in await club.admin.press(question, "hk:season-yes:1")
    await club.quick_win(club.second, club.first)
    await club.admin.use(await club.admin.slash("settings", match="1"), "strike")
    stats = await club.first.slash("stats")
    assert "**Champion:** Season 1" in stats and "0 won, 1 lost" in stats
    assert "2 won" in await club.first.click(await club.first.slash("leaderboard"), "Season 1")
    assert "2 matches" in await club.first.slash("history") and await sound(club)


async def test_results_are_shared_listed_and_downloaded(club):
    odd = club.join("=1+1 花")
    await club.start(odd, club.first, deck=DECK)
    assert "https://discord.com/channels/" in await club.onlooker.slash("playing")
    await odd.type("secret f")
    await club.first.type("secret g")
    await odd.click(await odd.slash("resign"), "Yes, resign")
    for command, options, words in (
        ("leaderboard", {}, "Leaderboard"),
        ("stats", {}, "Record of"),
        ("replay", {"match": "1"}, "resigned"),
    ):
        shown = await club.first.slash(command, **options)
        await club.first.click(shown, "Share")
        assert words in club.public[-1] and "Shared by" in club.public[-1]
        assert "just shared" in await club.first.click(shown, "Share")
        await club.wait(31)
    assert "Manage Server" in await club.first.press(shown, "hk:sheet:0")
    (file,) = (
        await club.admin.press(await club.admin.slash("settings"), "hk:sheet:0")
    ).files.values()
    (row,) = csv.DictReader(io.StringIO(file.decode("utf-8-sig")))
    assert (row["first"], row["first_name"], row["winner_name"]) == (
        f"'{odd.id}",
        "'=1+1 花",
        "first",
    )
    printed = await asyncio.to_thread(
        run, "export", "--csv", DATABASE_URL=club.settings.database_url
    )
    (row,) = csv.DictReader(io.StringIO(printed.stdout))
    assert (row["match"], row["winner"], row["reason"]) == ("1", f"'{club.first.id}", "resignation")


async def test_a_quick_friendly_pings_and_warns_sooner_and_is_unrated(club):
    await club.under_way("quick", rated=False)
    assert "90 seconds a move · friendly" in club.board
    await club.wait(21)
    assert "your turn" in club.alerts[-1]
    await club.wait(40)
    assert "Move now" in club.alerts[-1]
    await club.wait(30)
    assert "ran out of time" in club.board and "Unrated" in club.board
    export = await club.first.use(await club.first.slash("privacy"), "export")
    assert json.loads(export.files["hanamikoji-preferences.json"])["placings"] == []


async def rooms_of(club, numbers):
    return {(await club.table(number)).match.channel_id for number in numbers}


@pytest.mark.parametrize("told", [True, False])
@pytest.mark.slow
async def test_a_deleted_thread_is_replaced_by_one_and_no_more(club, told, monkeypatch):
    await begun(club, members := crowd(club, 12))
    (old,) = club.channel.threads
    with monkeypatch.context() as patch:
        if not told:
            patch.setattr(club.env.backend, "emit", lambda *_args, **_options: None)
        club.env.backend.delete_channel(old.id)
    await club.env.settle()
    for member in members[:6]:
        await award(club, member)
    (new,) = club.channel.threads
    assert await rooms_of(club, range(7, 13)) == {new.id}


async def test_a_board_that_loses_another_channel_goes_back_to_its_thread(club):
    await begun(club, everyone(club)[:2])
    side = club.guild.create_text_channel("side")
    await club.first.slash("board", side)
    club.env.backend.delete_channel(side.id)
    await club.env.settle()
    (thread,) = club.channel.threads
    assert await rooms_of(club, [1]) == {thread.id}


@pytest.mark.parametrize("trouble", ["locked", "not opened"])
@pytest.mark.sweep
async def test_the_next_round_has_a_thread_that_can_be_played_in(club, trouble):
    if trouble == "not opened":
        club.env.inject_error("POST", "/channels/*/threads", status=503)
    await begun(club, everyone(club)[:3])
    if trouble == "locked":
        await club.lock(club.channel.threads[0])
    await award(club, club.first)
    match = (await club.table(2)).match
    assert match.channel_id != club.channel.id and match.held_at is None


async def test_boards_stand_in_the_channel_if_the_bot_could_not_post_in_a_thread(club):
    await club.deny("send_messages_in_threads")
    await begun(club, everyone(club)[:2])
    match = (await club.table()).match
    assert (match.channel_id, match.held_at) == (club.channel.id, None)


async def test_nobody_joins_a_tournament_in_a_channel_that_they_cannot_see(club):
    lobby = club.guild.create_text_channel("lobby")
    await club.deny("view_channel", member=club.first)
    await signed_up(club, [])
    for member, words in ((club.first, "cannot see"), (club.second, "You are in")):
        assert words in await member.click(await member.slash("tournament show", lobby), "Join")


@pytest.mark.slow
async def test_a_removed_leader_comes_last_and_gets_no_title(club):
    living = await begun(club, everyone(club)[:3], "round-robin")
    for _ in range(2):
        await award(club, club.onlooker)
    await remove(club, club.onlooker)
    await award(club, club.first)
    assert f"**Champion** · {club.first.mention}\n" in living
    assert f"**–** {club.onlooker.mention}" in living
    assert "Cup" not in await club.onlooker.slash("stats")


@pytest.mark.slow
async def test_a_bye_alone_makes_no_champion(club):
    living = await begun(club, everyone(club)[:3])
    for _ in range(2):
        await club.wait(5 * MINUTE + 1)
    assert "is over" in living and "Champion" not in living


@pytest.mark.slow
async def test_coming_to_a_match_that_is_then_awarded_breaks_a_row_of_absences(club):
    living = await begun(club, [*crowd(club, 5), club.first], "round-robin")
    await club.wait(5 * MINUTE + 1)
    await club.first.click(living, "My match")
    await award(club, club.first)
    await club.wait(5 * MINUTE + 1)
    assert (await event(club)).entrant(club.first.id).absences == 0


async def test_a_deleted_living_message_comes_back_only_while_it_is_missed(club):
    living = await signed_up(club, [club.first])
    for stays_away in (False, True):
        club.env.backend.delete_message(club.channel.id, living.id)
        await club.first.slash("tournament show")
        assert any("###" in seen for seen in club.public) != stays_away
        if not stays_away:
            (living,) = club.public
            await club.admin.click(await club.admin.slash("tournament cancel"), "Yes, end it")
    assert "is over" in await club.admin.slash("tournament cancel")


async def test_erasure_does_not_mark_a_past_champion_as_withdrawn(club):
    living = await begun(club, everyone(club)[:2])
    await award(club, club.first)
    await club.first.press(await club.first.slash("privacy"), "hk:erase-yes:here")
    assert "**Champion** · a former player" in living and "withdrawn" not in living


async def test_share_posts_only_where_the_member_could(club):
    await club.quick_win(club.first, club.second)
    shown = await club.first.slash("leaderboard")
    await club.deny("send_messages", member=club.first)
    assert "cannot send messages" in await club.first.click(shown, "Share")
    assert not any("Shared by" in seen for seen in club.public)
    await club.second.press(await club.second.slash("leaderboard"), "hk:share:match:9")
    await club.second.click(await club.second.slash("leaderboard"), "Share")
    assert "Shared by" in club.public[-1]


async def test_names_keep_their_joiners_and_spaces(club):
    names = ["山田\u3000太郎", "می\u200cشد", "a👩\u200d💻"]
    living = await begun(club, list(map(club.join, names)), name=names[2] + "\u202e discord.gg/x")
    assert names[2] in living and "\u202e" not in living and "discord.gg/x" not in living
    files = (await club.admin.use(await club.admin.slash("tournament show"), "sheet")).files
    assert all(name in files["hanamikoji-tournament-1-standings.csv"].decode() for name in names)


async def test_a_sheet_quotes_every_apostrophe_and_no_name_is_a_date(club):
    names = ["Jan 5", "TRUE", 'x",=1', "Mary"]
    await begun(club, list(map(club.join, names)))
    files = (await club.admin.use(await club.admin.slash("tournament show"), "sheet")).files
    assert not any(b",'" in file for file in files.values())
    rows = csv.DictReader(io.StringIO(next(iter(files.values())).decode("utf-8-sig")))
    assert [row["name"] for row in rows] == ["'Jan 5", "'TRUE", 'x",=1', "Mary"]


@pytest.mark.slow
async def test_a_player_finds_their_own_line_on_every_page(club):
    living = await begun(club, members := crowd(club, 12))
    page = await members[-1].click(living, "All results")
    assert "page 1 of 2" in page and page.text.count("**1.**") == 11
    assert f"**1.** {members[-1].mention}" in page
    assert (await members[-1].click(page, "Next")).text.count("**1.**") == 2

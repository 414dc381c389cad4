"""/find: who is paired with whom, and what a search survives."""

import asyncio
import re
import threading

import pytest
from sqlalchemy import Engine, event

from bot.engine.pieces import Rules
from bot.ladder import store as ladder_store
from bot.model.limits import DAY, HOUR, KEPT_APART, MINUTE
from bot.model.match import SHARED, Origin, Pace, Place, Status
from bot.model.results import Standing
from tests.support.far import board_of, finished, found, pings_of


async def running(club, member):
    return await club.services.core.referee.reader.of_player(member.id, None, Status.RUNNING)


async def rate(club, member, points):
    async with club.services.core.database.write() as connection:
        mu = 25 + (points - 1500) / 30
        await ladder_store.save_standing(connection, Standing(SHARED, member.id, mu, 3))


async def test_two_in_one_channel_share_a_board_on_their_own_ladder(club):
    lobby = await club.first.slash("find", pace="live")
    assert "Nobody else is waiting" in lobby and not club.public
    await club.second.slash("find", pace="live")
    (board,) = club.public
    assert club.first.mention in board and club.second.mention in board
    assert "Found an opponent" in lobby
    assert "Your turn" in club.first.panel and "Their turn" in club.second.panel
    assert board.id < club.first.panel.id, "the panel is below the board"
    match = (await club.table()).match
    assert (match.guild_id, match.origin, match.pace) == (club.guild.id, Origin.QUEUE, Pace.LIVE)


@pytest.mark.slow
async def test_two_in_one_server_each_get_a_board_where_they_searched(club):
    other = club.guild.create_text_channel("other")
    await club.first.slash("find")
    await club.second.slash("find", other)
    assert {seen.stored.channel_id for seen in club.public} == {club.channel.id, other.id}
    assert all(club.second.mention in seen for seen in club.public)
    await club.wait(61)
    (ping,) = club.alerts
    assert ping.stored.channel_id == club.channel.id and ping.notified == [club.first.id]
    await club.play_out()
    assert all("wins with" in seen for seen in club.public if "###" in seen)
    assert "1 player" not in await club.first.slash("leaderboard")


async def test_only_the_same_terms_within_reach_are_paired_and_the_count_is_true(club):
    far = club.abroad()
    await club.first.slash("find", pace="live")
    await far.first.slash("find", pace="live", where="server")
    lobby = await far.second.slash("find", rules="classic")
    assert "Nobody else is waiting" in lobby and "veiled rules · live pace: 2" in lobby
    lobby = await club.second.slash("find", rules="classic", where="server")
    assert "veiled rules · live pace: 1" in lobby and "classic rules · relaxed pace:" not in lobby
    await club.wait(5 * MINUTE)
    assert not club.public and not far.public


async def test_a_close_rating_comes_first_and_the_gap_widens_with_time(club):
    far, farther = club.abroad(), club.abroad()
    for member, points in ((club.first, 1900), (far.first, 1400), (farther.first, 1650)):
        await rate(club, member, points)
    await club.first.slash("find")
    assert "1 other player is waiting" in await far.first.slash("find")
    await club.wait(40)
    assert not await running(club, club.first)
    await farther.first.slash("find")
    assert await running(club, club.first) or await running(club, far.first)

    await rate(club, club.second, 1000)
    await rate(club, far.second, 2400)
    for member in (club.first, far.first):
        await member.press(member.messages[0], "hk:search-cancel")
    await club.second.slash("find")
    await far.second.slash("find")
    await club.wait(110)
    assert not await running(club, club.second)
    await club.wait(11)
    assert await running(club, club.second)


async def test_the_nearest_of_several_is_taken(club):
    far = club.abroad()
    for member, points in ((club.first, 1320), (far.first, 1600)):
        await rate(club, member, points)
        await member.slash("find")
    await club.abroad().first.slash("find")
    assert await running(club, far.first) and not await running(club, club.first)


@pytest.mark.parametrize("blocker", [0, 1])
@pytest.mark.sweep
async def test_a_block_keeps_two_apart(club, blocker):
    pair = club.first, club.abroad().first
    await club.services.core.directory.change_player(
        pair[blocker].id, blocked=(pair[1 - blocker].id,)
    )
    for member in pair:
        await member.slash("find")
    await club.wait(5 * MINUTE)
    assert not await running(club, club.first)


@pytest.mark.slow
async def test_a_search_survives_a_restart_and_its_player_is_told(club):
    far = club.abroad()
    await club.first.slash("find")
    await club.restart(crash=True)
    await club.wait(3 * HOUR)
    assert "Looking for an opponent" in await club.first.slash("matches")
    await far.first.slash("find")
    (ping,) = pings_of(club.first)
    assert "Your turn" in await club.first.click(ping, "My hand")
    assert "### Hanamikoji #1" in board_of(club.first) and not pings_of(far.first)


@pytest.mark.parametrize(("pace", "life"), [("live", 15 * MINUTE), ("relaxed", DAY)])
@pytest.mark.sweep
async def test_a_search_expires_like_a_challenge(club, pace, life):
    lobby = await club.first.slash("find", pace=pace)
    await club.wait(life - 5)
    assert "Looking for an opponent" in await club.first.click(lobby, "Refresh")
    await club.wait(6)
    assert "Your search has ended" in lobby
    assert "Nobody else" in await club.second.slash("find", pace=pace)


async def test_a_search_is_cancelled_from_its_lobby_or_the_list_or_with_its_channel(club):
    assert "cancelled" in await club.first.click(await club.first.slash("find"), "Cancel search")
    await club.second.slash("find")
    await club.second.click(await club.second.slash("matches"), "Cancel search")
    doomed = club.guild.create_text_channel("doomed")
    await club.onlooker.slash("find", doomed)
    club.env.backend.delete_channel(doomed.id)
    await club.env.settle()
    assert "Nobody else" in await club.admin.slash("find") and not club.public


async def test_the_computer_is_offered_meanwhile(club):
    await club.first.click(await club.first.slash("find"), "Play the computer")
    assert "the computer (normal)" in club.first.panel
    await club.second.slash("find")
    assert "Match #2" in club.first.panel


async def test_open_challenges_in_sight_are_listed_and_accepting_one_ends_the_search(club):
    hidden = club.guild.create_text_channel("hidden")
    await club.deny("view_channel", channel=hidden, member=club.first)
    await club.onlooker.slash("challenge", hidden)
    await club.admin.slash("challenge", opponent=club.onlooker)
    await club.second.slash("challenge")
    lobby = await club.first.slash("find")
    assert re.findall(r"\*\*#(\d)", lobby.text) == ["3"]
    await club.first.click(lobby, "Accept #3")
    assert "Match #3" in club.first.panel
    assert "Nobody else" in await club.admin.slash("find")


async def test_accepting_from_a_lobby_checks_the_channel_as_the_challenge_does(club):
    await club.second.slash("challenge")
    lobby = await club.first.slash("find")
    await club.deny("attach_files")
    assert "Attach Files" in await club.first.click(lobby, "Accept #1")
    assert await club.status() is Status.WAITING


async def test_starting_a_match_never_holds_sqlites_lock_while_the_event_loop_turns(club):
    if not club.services.core.database.path:
        pytest.skip("PostgreSQL has no lock on the whole database.")

    def note_writer(_connection, _cursor, statement, *_):
        if statement == "BEGIN IMMEDIATE":
            writers.append(threading.current_thread())

    await club.first.slash("find", pace="live")  # This also saves the server's language, once.
    writers = []
    event.listen(Engine, "before_cursor_execute", note_writer)
    try:
        await club.second.slash("find", pace="live")
        await club.join("newcomer").slash("challenge")
    finally:
        event.remove(Engine, "before_cursor_execute", note_writer)
    assert await running(club, club.second) and len(club.public) == 2
    assert writers and threading.current_thread() not in writers


async def test_nobody_is_paired_twice_by_a_race(club):
    finder = club.services.core.searching
    place = Place(club.guild.id, club.channel.id)
    members = [club.join(f"racer {number}") for number in range(7)]

    async def race():
        searches = [
            await finder.search(m.id, place, Rules.VEILED, Pace.LIVE, True) for m in members
        ]
        await asyncio.gather(*map(finder.pair, searches * 2))

    with club.env._bot_scope():
        racing = asyncio.ensure_future(race())
    await racing
    await club.env.settle()
    assert sorted([len(await running(club, member)) for member in members]) == [0] + [1] * 6


@pytest.mark.slow
async def test_an_opponent_who_never_shows_up_costs_nothing(club):
    far = club.abroad()
    for absent in (far.first, far.second, far.onlooker, far.admin):
        number = await found(absent, club.first, pace="live")
        await club.wait(2 * MINUTE)
        await club.first.press(club.first.panel, f"hk:resign-yes:{number}:0")
        assert await club.status(number) is Status.CANCELLED
    await club.wait(KEPT_APART)
    number = await found(far.first, club.first, pace="live")
    await club.wait(6 * MINUTE)
    assert await club.status(number) is Status.CANCELLED
    assert "No finished match" in await club.first.slash("history")
    await club.wait(KEPT_APART)
    assert await finished(club.first, far.first)


async def test_an_admin_can_keep_a_server_out(club):
    far = club.abroad()
    await club.first.slash("find")
    await club.admin.use(await club.admin.slash("settings"), "set:across_servers", ["off"])
    assert "Nobody else" in await far.first.slash("find")
    assert "keeps its matches to its own" in await club.onlooker.slash("find", pace="live")
    await club.second.slash("find")
    assert (await club.table()).match.guild_id == club.guild.id


async def test_open_challenges_ping_the_chosen_role_once_an_hour(club, requests):
    def pinged():
        bodies = (r.json.get("data", r.json) for r in requests if r.method == "POST" and r.json)
        loud = (body for body in bodies if not body.get("flags", 0) & 1 << 12)
        return [role for body in loud for role in body.get("allowed_mentions", {}).get("roles", ())]

    role = club.guild.create_role("players", mentionable=False)
    settings = await club.admin.slash("settings")
    assert "is everyone" in await club.admin.use(settings, "set:role_id", [str(club.guild.id)])
    assert "cannot ping that role" in await club.admin.use(settings, "set:role_id", [str(role.id)])
    await club.first.slash("challenge", opponent=club.second)
    assert f"<@&{role.id}>" in await club.first.slash("challenge")
    await club.restart()
    assert "<@&" not in await club.second.slash("challenge")
    assert list(map(int, pinged())) == [role.id]
    await club.wait(HOUR + 1)
    await club.onlooker.slash("challenge")
    assert len(pinged()) == 2


async def test_a_lobby_rests_before_its_token_dies_and_downtime_is_given_back(club):
    lobby = await club.first.slash("find", pace="live")
    await club.wait(870)
    assert "Looking" not in lobby and "Refresh" in lobby.buttons
    await club.restart(down_for=HOUR)
    await club.second.slash("find", pace="live")
    assert await running(club, club.first)


async def test_two_who_are_playing_each_other_are_paired_only_after_that_match(club):
    for _ in range(2):
        for member in (club.first, club.second):
            await member.slash("find", pace="relaxed")
    await club.wait(5 * MINUTE)
    assert len(await running(club, club.first)) == 1
    await club.admin.use(await club.admin.slash("settings", match="1"), "strike")
    await club.wait(MINUTE + 1)
    assert [state.match.id for state in await running(club, club.first)] == [2]


async def test_two_are_paired_as_soon_as_one_unblocks_the_other(club):
    await club.first.use(await club.first.slash("preferences"), "block", [str(club.second.id)])
    for member in (club.first, club.second):
        await member.slash("find", pace="live")
    await club.wait(5 * MINUTE)
    assert not await running(club, club.first)
    await club.first.use(await club.first.slash("preferences"), "block", [])
    assert len(await running(club, club.first)) == 1

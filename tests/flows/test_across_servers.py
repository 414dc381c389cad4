"""Matches between strangers: two places, one shared ladder, and nobody's identity."""

import json
import re

import pytest

from bot.host.database_check import problems
from bot.model.limits import DAY, HOUR, MINUTE
from bot.model.match import Ending, Status
from bot.store.schema import metadata
from tests.support.far import board_of, both_move, finished, found, mover_among, pings_of
from tests.support.tour import panel_of

NICKNAME = re.compile(r"[A-Z][a-z]+(?:-[A-Z][a-z]+)+")


@pytest.fixture
def far(club):
    return club.abroad()


async def stored(club):
    async with club.services.core.database.read() as connection:
        return str([list(await connection.execute(t.select())) for t in metadata.sorted_tables])


async def sound(club):
    return [problem async for problem in problems(club.services.core.database)] == []


@pytest.mark.slow
async def test_members_of_two_servers_finish_a_match_through_restarts(club, far):
    pair = club.first, far.first
    number = await found(*pair)
    moves = 0
    while mover := await mover_among(number, *pair):
        if (moves := moves + 1) % 5 == 0:
            await club.restart(crash=moves % 2)
        await mover.click(board_of(mover), "My hand")
        await mover.move(club.rng)
    for member in pair:
        board = board_of(member)
        assert "wins with" in board and "Ratings:" in board and "across servers" in board
        assert "across servers" in await member.slash("history")
        stats = await member.slash("stats")
        assert "No rated match in this server" in stats
        assert "number" in await member.click(stats, "Across servers")
    assert await sound(club)


@pytest.mark.slow
async def test_board_leaves_a_board_in_another_server_where_it_is(club, far):
    other = club.elsewhere()
    await found(club.first, far.first)
    await other.start()
    side = other.guild.create_text_channel("side")
    assert "now at the bottom" in await other.first.slash("board", side)
    assert [(await club.table(n)).match.channel_id for n in (1, 2)] == [club.channel.id, side.id]


@pytest.mark.slow
async def test_each_place_speaks_and_pings_for_its_own_player(club, far):
    far.first.speaks("de")
    await found(club.first, far.first)
    assert "to move" in board_of(club.first) and "to move" not in board_of(far.first)
    await club.first.type("secret f")
    await club.wait(61)
    assert not pings_of(club.first)
    (ping,) = pings_of(far.first)
    assert "Zug" in ping or "dran" in ping


@pytest.mark.parametrize("where", ["server", "dm"])
@pytest.mark.sweep
async def test_nothing_of_a_stranger_reaches_the_other_side(club, far, requests, where):
    me, stranger = club.first, far.first if where == "server" else far.first.in_dm
    number = await found(me, stranger, pace="live")
    await both_move(number, me, stranger)
    await club.wait(245)
    for command in ("hand", "matches", "board", "resign"):
        await me.slash(command)
    await club.onlooker.slash("board")
    await me.slash("play gift", first="Flute", second="Fan", third="Scroll")
    await me.press(me.panel, f"hk:resign:{number}")
    await stranger.press(stranger.panel, f"hk:resign-yes:{number}:1")
    name = NICKNAME.search(board_of(me).text)[0]
    assert f"see you as {name}" in await stranger.press(stranger.panel, "hk:stats:shared")

    for viewer in (me, club.onlooker, club.admin):
        replay = await viewer.slash("replay", match=str(number))
        assert name in replay
        (file,) = (await viewer.click(replay, "Record file")).files.values()
        record = json.loads(file)
        assert (record["players"], record["names"]) == ([str(me.id), None], [None, name])
        for control in ("stats:shared", "leaders:1:shared", f"history:{me.id}:any:1:after:0"):
            await viewer.press(replay, f"hk:{control}")
        for command in ("history", "stats", "leaderboard", "matches"):
            await viewer.slash(command)
        await viewer.suggest("replay", "match", "1")
    assert "cannot strike it" in await club.admin.slash("settings", match=str(number))
    for scope in ("here", "everywhere"):
        export = await me.use(await me.slash("privacy"), f"export:{scope}")
        assert name.encode() in export.files["hanamikoji-matches.jsonl"]
    await stranger.click(board_of(stranger), "Rematch")
    (offer,) = [seen for seen in pings_of(me) if "rematch" in seen]
    assert name in offer and name in await me.slash("matches")
    await me.click(offer, "Accept")
    assert name in me.panel and "Match #2" in me.panel

    backend = club.env.backend

    def reaches_us(request):
        token = re.search(r"simcord_interaction_(\d+)", request.path)
        channel = token and backend.interactions[int(token[1])].channel_id
        return channel == club.channel.id or f"/channels/{club.channel.id}/" in request.path

    ours = repr([request for request in requests if reaches_us(request)])
    theirs = (stranger.id, far.guild.id, far.channel.id, far.first.actor.user.dm_channel.id)
    assert len(ours) > 10**5 and not [id_ for id_ in theirs if str(id_) in ours]


@pytest.mark.slow
async def test_a_guess_at_a_stranger_cannot_be_confirmed(club):
    far = club.elsewhere()
    me, suspect = club.first, far.second
    await finished(me, suspect)
    assert "No finished match" in await me.slash("history", opponent=club.second)
    assert "No finished match" in await me.slash("history", player=club.second)
    assert "No finished match" in await me.in_dm.slash("history", opponent=suspect.actor.user)
    assert "Across servers" not in (await me.slash("stats", player=club.second)).buttons
    await suspect.click(board_of(suspect), "Rematch")
    await me.use(await me.slash("preferences"), "block", [str(suspect.id)])
    await me.click(board_of(me), "Accept rematch")
    assert await club.status(2) is Status.RUNNING


@pytest.mark.slow
async def test_a_third_server_sees_nothing_and_players_keep_their_name(club, far):
    await finished(club.first, far.first)
    assert "no match #1" in await club.abroad().first.slash("replay", match="1")
    assert "no match #1" in await club.second.in_dm.slash("replay", match="1")
    name = NICKNAME.search(board_of(club.first).text)[0]
    await club.restart()
    await found(club.second, far.first)
    assert name in club.second.panel


@pytest.mark.parametrize("shut_out", ["the bot", "the player"])
@pytest.mark.slow
async def test_a_player_whose_own_place_is_shut_is_told_and_loses_after_a_day(club, far, shut_out):
    number = await found(club.first, far.first, pace="live")
    await both_move(number, club.first, far.first)
    if shut_out == "the bot":
        await club.deny("view_channel")
    else:
        club.env.backend.remove_member(club.guild.id, club.first.id)
    await club.wait(23 * HOUR)
    assert await club.status() is Status.RUNNING
    assert "out of reach, and their time ends" in board_of(far.first)
    (call,) = club.first.in_dm.messages
    assert "cannot reach you" in call
    await club.wait(2 * HOUR)
    match = (await club.table()).match
    assert (match.ending, match.player(match.winner)) == (Ending.TIMEOUT, far.first.id)


@pytest.mark.slow
async def test_a_player_whose_server_removed_the_bot_carries_on_elsewhere(club, far):
    number = await found(club.first, far.first)
    await both_move(number, club.first, far.first)
    club.env.backend.remove_guild(club.guild.id)
    await club.wait(HOUR)
    home = club.first.in_dm
    await home.slash("hand")
    assert "### Hanamikoji #1" in board_of(home)
    while mover := await mover_among(number, home, far.first):
        await mover.slash("hand")
        await mover.move(club.rng)
    await club.wait(31 * DAY)
    assert str(club.guild.id) not in await stored(club)
    assert "1 match" in await far.first.slash("history")


@pytest.mark.slow
async def test_erasing_one_server_leaves_the_match_whole_for_the_other(club, far):
    await finished(club.first, far.first)
    await finished(far.first, club.first)
    club.env.backend.remove_guild(club.guild.id)
    await club.wait(31 * DAY)
    rows = await stored(club)
    assert str(club.guild.id) not in rows and str(club.channel.id) not in rows
    for member in (far.first, club.first.in_dm):
        assert "2 matches" in await member.slash("history")
        assert NICKNAME.search((await member.slash("replay", match="2")).text)
    assert "no longer reach" in await far.first.click(board_of(far.first), "Rematch")
    assert await sound(club)


@pytest.mark.slow
async def test_erasing_a_player_everywhere_covers_all_that_they_did_outside_servers(club, far):
    home = club.first.in_dm
    await finished(home, far.first)
    await both_move(await found(home, far.first), home, far.first)
    await home.slash("challenge", level="easy")
    await home.slash("find")
    await home.use(await home.use(await home.slash("privacy"), "erase"), "erase-yes")
    rows = await stored(club)
    assert not re.findall(f".{{,80}}(?:{home.id}|{home.actor.dm_channel.id})", rows)
    assert "a former player resigned" in board_of(far.first)
    assert sum("resigned" in seen and not seen.private for seen in home.messages) >= 2
    assert (await far.first.slash("history")).text.count("a former player") == 2
    assert await sound(club)


async def test_erasing_a_player_in_one_server_takes_them_out_of_what_it_can_see(club, far):
    await finished(club.first, far.first)
    await club.first.press(panel_of(club.first), "hk:erase-yes:here")
    assert "no match #1" in await club.onlooker.slash("replay", match="1")
    assert "1 match" in await club.first.in_dm.slash("history")


@pytest.mark.slow
async def test_a_year_after_their_last_match_outside_servers_a_player_is_erased(club, far):
    await finished(club.first, far.first)
    await club.quick_win(club.first, club.second)
    await club.restart(down_for=200 * DAY)
    await finished(far.first, club.second)
    await club.restart(down_for=166 * DAY)
    await club.wait(16 * MINUTE)
    history = await club.first.in_dm.slash("history")
    assert "1 match" in history and "across servers" not in history
    assert (await far.first.slash("history")).text.count("a former player") == 1
    assert await sound(club)


async def test_found_matches_move_into_each_servers_own_thread(club, far):
    await far.admin.use(await far.admin.slash("settings"), "set:threads", ["on"])
    await found(club.first, far.first)
    assert board_of(club.first).stored.channel_id == club.channel.id
    assert board_of(far.first).stored.channel_id == far.channel.threads[0].id
    await club.first.type("secret f")
    assert "played a Secret" in board_of(far.first)


@pytest.mark.slow
async def test_a_stranger_asks_for_a_rematch_once_and_only_where_the_bot_is_welcome(club, far):
    await finished(club.first, far.first)
    old = board_of(far.first)
    await far.first.click(await far.first.click(old, "Rematch"), "Withdraw")
    assert "offered this rematch once" in await far.first.press(old, "hk:rematch:1")
    await far.services.core.directory.change_server(far.guild.id, channels=(1,))
    assert "no longer reach" in await club.first.press(board_of(club.first), "hk:rematch:1")


@pytest.mark.slow
async def test_a_damaged_match_with_no_admin_is_cancelled_by_its_clock(club, far, logged_errors):
    await both_move(await found(club.first, far.first), club.first, far.first)
    async with club.services.core.database.write() as connection:
        await connection.exec_driver_sql("UPDATE moves SET move = 'nonsense'")
    await club.restart()
    await club.wait(2 * MINUTE)
    assert await club.status() is Status.CANCELLED and logged_errors.pop()

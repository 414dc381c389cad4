"""/preferences, /settings and /privacy."""

import json
import re

import pytest
from sqlalchemy import select

from bot.model.limits import DAY
from bot.model.match import Status
from bot.store.schema import metadata
from tests.support.samples import DECK


async def stored(club):
    async with club.services.core.database.read() as connection:
        return {t.name: (await connection.execute(select(t))).all() for t in metadata.sorted_tables}


@pytest.mark.slow
async def test_a_whole_match_is_played_in_text_mode(club):
    await club.first.select(await club.first.slash("preferences"), ["text"])
    await club.restart()
    await club.start(deck=DECK)
    await club.first.type("secret f")
    line = "Tea, 4 charm: you 1, opponent 0, counting your Secret. Token: centre."
    assert line in club.first.panel.text.splitlines()
    assert "Tea, 4 charm" in club.board and club.board.files and club.second.panel.files
    while (await club.table()).match.status is Status.RUNNING:
        assert not club.first.panel.files and "<:" not in str(club.first.panel.parts)
        await club.play_out(moves=1)
    assert "Her token" in club.first.panel
    for command in ("rules", "stats"):
        assert not (await club.first.slash(command)).files


async def test_text_mode_always_reads_my_number_first(club):
    for member in (club.first, club.second):
        await member.select(await member.slash("preferences"), ["text"])
    await club.start(deck=DECK)
    await club.play_out()
    for member in (club.first, club.second):
        assert re.findall(r"charm: (\w+)", member.panel.text) == ["you"] * 7


async def test_my_marker_colour_shows_at_once_and_never_matches_my_opponents(club):
    await club.start()
    before = club.board.files
    for member in (club.second, club.first):
        await member.select(await member.slash("preferences"), ["green"], menu=2)
        assert set(re.findall(r"🟢 (<@\d+>)", club.board.text)) == {member.mention}
    assert club.board.files != before


@pytest.mark.slow
async def test_the_guide_has_four_illustrated_pages_both_rule_sets_and_tips(club):
    guide = await club.onlooker.click(await club.first.slash("challenge"), "How to play")
    pictures, text = list(guide.files), ""
    while not guide.buttons["Next"]["disabled"]:
        await club.onlooker.click(guide, "Next")
        pictures += guide.files
        text += guide.text
    assert len(set(pictures)) == 4 and guide.private
    assert "**Veiled:**" in text and "**Classic**" in text and "Kota Nakayama" in text
    assert "never sees your cards" in text and "How strong players play" in guide


async def test_commands_and_emojis_are_uploaded_only_when_they_differ(club, requests):
    assert len(club.env.backend.application_emojis) == 7
    requests.clear()
    await club.restart()
    assert {request.method for request in requests} == {"GET"}
    club.env.backend.commands[None]["challenge", 1]["options"][1]["choices"].pop()
    await club.restart()
    assert [request.method for request in requests].count("PUT") == 1


async def test_without_emojis_items_go_by_their_names(club):
    await club.start(deck=DECK)
    assert "<:hk_tea:" in str(club.first.panel.parts)
    club.env.inject_error("GET", "/applications/*/emojis", status=403)
    await club.restart()
    panel = await club.first.slash("hand")
    assert "hk_" not in str(panel.parts) and list(panel.buttons)[:2] == ["Flute 2", "Fan 2"]


async def test_settings_need_manage_server_on_every_click(club):
    await club.start()
    assert "settings" not in club.first.actor.available_commands(club.channel)
    for control in ("strike:1:running", "set:threads:off"):
        click = club.first.send_click(club.board, f"hk:{control}")
        await club.env.settle()
        assert "**Manage Server**" in club.reply(click)


async def test_a_servers_defaults_apply_unless_the_challenger_chooses(club):
    settings = await club.admin.slash("settings")
    await club.admin.select(settings, ["classic"], 0)
    await club.admin.select(settings, ["live"], 1)
    await club.restart()
    challenge = await club.first.slash("challenge")
    assert "Classic rules" in challenge and "5 minutes a move" in challenge
    assert "Veiled rules" in await club.first.slash("challenge", rules="veiled")
    assert "Veiled rules" in await club.elsewhere().first.slash("challenge")


async def test_matches_keep_to_the_allowed_channels(club):
    games = club.guild.create_text_channel("games")
    await club.admin.select(await club.admin.slash("settings"), [games], 3)
    assert f"played in {games.mention}" in await club.first.slash("challenge")
    club.env.backend.create_thread(games.id, "side", club.first.id)
    await club.start(where=games.threads[0])
    assert f"played in {games.mention}" in await club.first.slash("board")
    club.env.backend.delete_channel(games.id)
    await club.env.settle()
    assert "ask an admin" in await club.first.slash("challenge")
    await club.admin.select(await club.admin.slash("settings"), [], 3)
    assert "challenges anyone" in await club.first.slash("challenge")


async def test_each_match_can_have_a_thread_that_its_challenge_links_to(club):
    await club.admin.select(await club.admin.slash("settings"), ["on"], 2)
    await club.start(deck=DECK)
    (thread,) = club.channel.threads
    assert club.board.stored.channel_id == thread.id and thread.mention in club.public[0]
    assert thread.mention in club.first.panel
    await club.first.type("secret f")
    await club.first.slash("board")
    assert "played a Secret" in club.board and club.board.stored.channel_id == thread.id
    await club.wait(61)
    assert club.alerts[0].stored.channel_id == thread.id
    await club.deny("create_public_threads")
    assert "**Create Public Threads**" in await club.first.slash("challenge")


async def test_if_the_thread_is_refused_the_board_stays_in_the_channel(club):
    await club.admin.select(await club.admin.slash("settings"), ["on"], 2)
    club.env.inject_error("POST", "/channels/*/threads", status=400, code=160006)
    await club.start()
    assert club.board.stored.channel_id == club.channel.id and len(club.public) == 1


async def test_an_admin_ends_a_running_match_unrated(club):
    await club.start()
    await club.play_out(moves=4)
    (suggestion,) = await club.admin.suggest("settings", "match")
    assert suggestion == {"name": "#1 · running · first against second", "value": "1"}
    await club.admin.click(await club.admin.slash("settings", match="1"), "Yes, end it")
    assert "an admin ended it" in club.board and "an admin ended it" in club.first.panel
    assert "Nobody has a rating" in await club.first.slash("leaderboard")
    assert "already cancelled" in await club.admin.slash("settings", match="1")


async def test_one_server_never_sees_anothers_matches(club):
    await club.quick_win(club.first, club.second)
    await club.start()
    other = club.elsewhere()
    assert "No finished match" in await other.first.slash("history")
    assert "No rated match" in await other.first.slash("stats")
    assert "no match running" in await other.first.slash("hand")
    assert "no match #1 in this server" in await other.first.slash("replay", match="1")
    assert "no match #1 in this server" in await other.admin.slash("settings", match="1")
    privacy = await other.first.slash("privacy")
    assert "0 matches" in await other.first.click(privacy, "Export my data")
    assert "1 match" in await other.first.click(privacy, "Export from every server")


async def test_an_export_holds_my_preferences_and_only_my_matches(club):
    await club.quick_win(club.first, club.second)
    await club.quick_win(club.second, club.onlooker)
    await club.first.select(await club.first.slash("preferences"), ["purple"], menu=2)
    files = (await club.first.click(await club.first.slash("privacy"), "Export my data")).files
    assert json.loads(files["hanamikoji-preferences.json"])["colour"] == "purple"
    record = json.loads(files["hanamikoji-matches.jsonl"])
    assert record["players"] == [str(club.first.id), str(club.second.id)]
    assert record["forfeit"] == {"seat": 1, "reason": "resignation"}


async def test_erasing_me_leaves_opponents_their_history_and_no_trace_of_me(club):
    other = club.elsewhere()
    await other.quick_win(other.first, other.second)
    await club.quick_win(club.first, club.second)
    number = await club.start()
    await club.play_out(number, moves=3)
    await club.onlooker.slash("challenge", opponent=club.first)
    await club.first.select(await club.first.slash("preferences"), ["text"])

    async def erase(label):
        question = await club.first.click(await club.first.slash("privacy"), "Erase me")
        assert "Done." in await club.first.click(question, label)

    await erase("Yes, erase me in this server")
    assert "wins: a former player resigned" in club.board
    assert (await club.second.slash("history")).text.count("against a former player") == 2
    assert "1 player " in await club.second.slash("leaderboard")
    assert "No finished match" in await club.first.slash("history")
    assert "a former player" in await club.second.slash("replay", match="2")
    assert "former player now" in await club.second.press(club.board, "hk:rematch:2")
    assert "1 match" in await other.first.slash("history")
    await erase("Yes, in every server")
    assert str(club.first.id) not in str(await stored(club))
    await club.admin.click(await club.admin.slash("settings", match="2"), "Yes, void it")
    assert "1579" in await club.second.slash("stats")


@pytest.mark.parametrize("while_down", [False, True])
@pytest.mark.sweep
async def test_a_servers_data_goes_30_days_after_the_bot_is_removed(club, while_down):
    staying = club.elsewhere()
    for place in (club, staying):
        await place.quick_win(place.first, place.second)
    if while_down:
        del club.env.backend.guilds[club.guild.id]
        await club.restart()
    else:
        club.env.backend.remove_guild(club.guild.id)
    await club.wait(30 * DAY - 60)
    assert str(club.guild.id) in str(await stored(club))
    await club.wait(120)
    left = await stored(club)
    assert str(club.guild.id) not in str(left) and len(left["moves"]) == 2
    assert "1 match" in await staying.first.slash("history")


async def test_a_server_that_takes_the_bot_back_keeps_its_data(club):
    await club.quick_win(club.first, club.second)
    guild = club.env.bot.get_guild(club.guild.id)
    for event in ("guild_remove", "guild_join"):
        with club.env._bot_scope():
            club.env.bot.dispatch(event, guild)
        await club.wait(20 * DAY)
    assert "1 match" in await club.first.slash("history")

"""Who may do what from the web table, where it leads them, and how its places are shared."""

import asyncio
from functools import partial

import pytest

from bot.engine.notation import write_move
from bot.engine.view import legal_moves
from bot.web import audience, server
from bot.web.visitors import visitor_at
from tests.support.events import begun, crowd, pairs, play
from tests.support.far import board_of
from tests.support.table import Tab, key_in, with_table


@pytest.fixture
def settings(settings):
    return with_table(settings)


async def tab_of(club, http, member):
    return await Tab.open(club, http, (await member.slash("hand")).link)


async def finished(club, http):
    """Each player's tab, open since before the second resigned."""
    await club.under_way()
    tabs = [await tab_of(club, http, member) for member in (club.first, club.second)]
    await club.second.click(await club.second.slash("resign"), "Yes, resign")
    return [await tab.catch_up() for tab in tabs]


async def banned(club):
    club.env.backend.apply_ban(club.guild.id, club.second.id, "harassment")
    await club.env.settle()


async def denied(permission, club):
    await club.deny(permission, member=club.second)


async def bot_muted(club):
    await club.deny("send_messages")


async def matches_moved_elsewhere(club):
    elsewhere = club.guild.create_text_channel("games")
    await club.admin.select(await club.admin.slash("settings"), [elsewhere], 3)


@pytest.mark.parametrize(
    "change",
    [
        banned,
        partial(denied, "view_channel"),
        partial(denied, "send_messages"),
        bot_muted,
        matches_moved_elsewhere,
    ],
)
async def test_an_old_link_offers_no_rematch_where_discord_would_not(club, http, change):
    _, second = await finished(club, http)
    await change(club)
    before = [seen.id for seen in club.public]
    (answer,) = await second.send("rematch")
    assert "cannot start a match" in answer["reason"]
    assert [seen.id for seen in club.public] == before


async def test_a_banned_member_cannot_accept_a_rematch_either(club, http):
    first, second = await finished(club, http)
    await first.send("rematch")
    await banned(club)
    (answer,) = await (await second.catch_up()).send("accept", match=second.state["offer"]["match"])
    assert "cannot start a match" in answer["reason"]


async def test_accepting_means_that_offer_and_no_other_challenge(club, http):
    first, second = await finished(club, http)
    await first.send("rematch")
    offer = (await second.catch_up()).state["offer"]["match"]
    await first.send("withdraw", match=offer)
    assert "withdrawn" in (await second.send("accept", match=offer))[-1]["reason"]
    await club.first.slash("challenge", opponent=club.second)
    assert "no match #3" in (await second.send("accept", match=3))[-1]["reason"]


async def test_a_link_that_is_opened_after_its_match_gives_no_key_to_the_rematch(club, http):
    first, _ = await finished(club, http)
    link, own_key = club.first.panel.link, first.state["key"]
    await club.first.click(club.first.panel, "Rematch")
    await club.second.click(club.second.panel, "Accept rematch")
    await club.restart()
    assert not (await Tab.open(club, http, link)).state["rematch_key"]
    assert (await Tab.open(club, http, f"#{own_key}")).state["rematch_key"].startswith("2.seat")


async def test_players_and_spectators_are_led_through_an_event(club, http):
    members = crowd(club, 4)
    await begun(club, members, "knockout")
    (number, winner, loser), other = await pairs(club, members)
    link = (await winner.slash("hand")).link
    watch = (await club.onlooker.slash("playing")).buttons[f"Watch #{number}"]["url"]
    tabs = [await Tab.open(club, http, one) for one in (link, watch)]
    tabs.append(await tab_of(club, http, loser))
    await play(club, number, winner, loser, loser=loser)
    assert "no rematch" in (await tabs[0].send("rematch"))[-1]["reason"]
    await play(club, *other)
    tabs.append(await Tab.open(club, http, link))
    keys = [(await tab.catch_up()).state["next_key"] for tab in tabs]
    assert [key and key[:6] for key in keys] == ["3.seat", "3.watc", None, None]
    assert (
        (await Tab.open(club, http, f"#{keys[0]}")).state["players"].count(winner.actor.user.name)
    )


async def test_a_spectator_who_follows_strangers_to_a_rematch_keeps_to_their_place(club, http):
    stranger = club.abroad().join("Hidden Name")
    for member in (club.first, stranger):
        await member.slash("find")
    spectator = await Tab.open(club, http, board_of(club.first).link)
    own, theirs = [await tab_of(club, http, member) for member in (club.first, stranger)]
    for _ in range(2):
        match, game, _ = await club.table()
        mover = own if match.player(game.mover) == club.first.id else theirs
        await mover.play(write_move(legal_moves(game.view(game.mover))[0]))
    await own.send("resign", as_loss=(await own.send("ask-to-resign"))[-1]["as_loss"])
    asker = theirs if (await club.table()).match.challenger_id == club.first.id else own
    await asker.send("rematch")
    await (own if asker is theirs else theirs).send("accept", match=2)
    onward = await Tab.open(club, http, "#" + (await spectator.catch_up()).state["next_key"])
    assert "first" in onward.state["players"] and "Hidden" not in "".join(onward.received)


async def watch_from(club, http, address):
    tab = await Tab.connect(club, http, headers={"X-Forwarded-For": address})
    await tab.send("hello", key=key_in(club.board.link))
    return tab


@pytest.mark.parametrize("limit", ["MAX_WATCHING", "MAX_WATCHING_A_MATCH"])
async def test_when_places_run_out_the_visitor_with_most_gives_one_up(
    club, http, monkeypatch, limit
):
    monkeypatch.setattr(audience, limit, 3)
    await club.start()
    tabs = [await watch_from(club, http, f"192.0.2.{n}") for n in (1, 1, 1, 1, 2, 3, 4)]
    assert [not (await tab.catch_up()).socket.closed for tab in tabs] == [1, 0, 0, 0, 1, 1, 0]


async def test_connections_that_say_nothing_keep_no_player_out(club, http, monkeypatch):
    monkeypatch.setattr(server, "room_for_connections", lambda: 20)
    await club.start()
    seated = await tab_of(club, http, club.first)
    silent = [await asyncio.open_connection("127.0.0.1", club.settings.web_port) for _ in range(60)]
    assert (await tab_of(club, http, club.second)).state["match"] == 1
    assert not (await seated.catch_up()).socket.closed
    assert sum(not reader.at_eof() for reader, _ in silent) <= 20
    for _, writer in silent:
        writer.close()


async def test_one_player_cannot_fill_the_table_with_seats(club, http, monkeypatch):
    monkeypatch.setattr(audience, "MAX_PAGES_A_PLAYER", 2)
    tabs = []
    for other in (club.second, club.onlooker, club.admin):
        await club.start(other, club.first)
        tabs.append(await Tab.open(club, http, club.first.panel.link))
    assert [(await tab.catch_up()).socket.close_code for tab in tabs] == [4002, None, None]


async def test_pages_that_come_back_together_are_all_let_in(club, http):
    await club.start()
    tabs = await asyncio.gather(*(Tab.connect(club, http) for _ in range(250)))
    for tab in tabs:
        await tab.socket.send_json({"type": "hello", "key": key_in(club.board.link)})
    assert {(await tab.socket.receive_json())["type"] for tab in tabs} == {"state"}


async def test_a_replay_is_built_once_and_new_ones_only_so_often(club, http):
    links = []
    for _ in range(2):
        await club.under_way()
        links.append(club.board.link)
        await club.second.click(await club.second.slash("resign"), "Yes, resign")
    own = await Tab.open(club, http, club.first.panel.link)
    answers = [(await own.send("replay"))[-1] for _ in range(12)]
    places = [step["words"].partition("\n")[0] for step in answers[-1]["steps"]]
    assert places == ["Round 1 · the deal", "Round 1 · move 1", "Round 1 · move 2"]
    tabs = [
        await Tab.open(club, http, link, language=language)
        for link in links
        for language in ("en", "de", "es", "fr", "ja")
    ]
    answers = [(await tab.send("replay"))[-1]["type"] for tab in tabs]
    assert answers == ["replay"] * 9 + ["refused"]


@pytest.mark.parametrize(
    ("peer", "forwarded", "visitor"),
    [
        ("127.0.0.1", "", "127.0.0.1"),
        ("172.18.0.2", "192.0.2.9, 192.0.2.1", "192.0.2.1"),
        ("1.2.3.4", "192.0.2.1", "1.2.3.4"),
        ("::1", "2001:db8::1:2", "2001:db8::/64"),
        ("127.0.0.1", "unknown", "127.0.0.1"),
        ("::ffff:1.2.3.4", "", "1.2.3.4"),
    ],
)
def test_only_the_hosts_own_proxy_is_believed(peer, forwarded, visitor):
    assert visitor_at(peer, forwarded) == visitor

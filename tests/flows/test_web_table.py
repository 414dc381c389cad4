"""The web table's socket: the same match as Discord's, for those who hold a key."""

import asyncio
import json
import re
import socket
from random import Random

import aiohttp
import pytest

from bot.app.views import Views
from bot.engine.pieces import Seat
from bot.engine.position import read_view
from bot.host import connection_checks
from bot.model.limits import HOUR, MINUTE
from bot.model.match import Status
from bot.runtime.settings import Settings
from bot.web import audience, frames, server
from bot.web.connection import Connection
from tests.flows.test_secrets import WORLDS
from tests.support.far import board_of
from tests.support.samples import DECK
from tests.support.servers import until
from tests.support.table import Tab, key_in, with_table


@pytest.fixture
def settings(settings):
    return with_table(settings)


@pytest.fixture(autouse=True)
def no_rate_limit(monkeypatch):
    """The tests ask for an answer after every frame, and are quicker than any player."""
    monkeypatch.setattr(server, "FRAMES_AT_ONCE", 10**6)


async def seated(club, http):
    """The first player's tab, the second's, and a spectator's."""
    panels = [await member.slash("hand") for member in (club.first, club.second)]
    return [await Tab.open(club, http, seen.link) for seen in (*panels, club.board)]


async def test_a_page_that_leaves_during_its_handshake_is_no_error(club, http, caplog):
    await club.start(deck=DECK)
    with socket.create_connection(("127.0.0.1", club.settings.web_port)) as leaving:
        leaving.sendall(
            b"GET /api/v1/socket HTTP/1.1\r\nHost: table\r\nConnection: Upgrade\r\n"
            b"Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            b"Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\n\r\n"
        )
    first, *_ = await seated(club, http)
    assert first.state["moves"] and "Traceback" not in caplog.text


async def test_one_match_is_played_at_the_table_and_in_a_panel_in_turn(club, http):
    await club.start(deck=DECK)
    first, second, spectator = await seated(club, http)
    assert club.first.panel.link.startswith(f"{club.settings.public_url}/table#")
    assert (
        read_view(first.state["view"]).own.hand
        == (await club.table()).game.view(Seat.FIRST).own.hand
    )
    assert "secret f" in first.state["moves"] and not second.state["moves"]
    assert spectator.state["view"] | {"seat": None, "cards": ""} == spectator.state["view"]
    assert spectator.state["players"] == ["first", "second"]

    await first.play("secret f")
    assert "Your turn" in club.second.panel
    await club.second.type("secret g")
    for tab in (first, second, spectator):
        assert (await tab.catch_up()).state["ply"] == 2
    await club.wait(2)
    assert (await first.catch_up()).last("watching")["count"] == 1


async def test_a_move_sent_twice_or_from_two_tabs_plays_once(club, http):
    await club.start(deck=DECK)
    first, _, spectator = await seated(club, http)
    other_tab = await Tab.open(club, http, club.first.panel.link)
    await asyncio.gather(
        *(
            tab.socket.send_json({"type": "move", "ply": 0, "move": "secret f"})
            for tab in (first, other_tab)
        )
    )
    for tab in (first, other_tab, first):
        await tab.send("back")
    assert first.state["ply"] == other_tab.state["ply"] == 1
    assert [f["type"] for f in first.frames + other_tab.frames].count("refused") == 1
    assert "You are watching" in (await spectator.play("secret g"))[0]["reason"]


async def test_a_key_survives_a_restart_and_opens_nothing_else(club, http):
    await club.start(deck=DECK)
    key = key_in((await club.first.slash("hand")).link)
    await club.start(club.first, club.onlooker)
    await club.restart()
    assert (await Tab.open(club, http, f"#{key}")).state["match"] == 1
    forged = [key.replace("seat0", "seat1"), key.replace("seat", "watch"), "2" + key[1:]]
    for wrong in (*forged, "9" + key[1:], key[:-1], key + "\n", "", "1.seat0." + "é" * 24):
        tab = await Tab.open(club, http, f"#{wrong}", language="de-AT")
        assert [frame["type"] for frame in tab.frames] == ["refused"]
        assert "/hand" in tab.received[0] and "öffnet" in tab.received[0]
        assert tab.socket.close_code == 4001


@pytest.mark.parametrize("how", ["panel", "table", "erasure"])
async def test_revoking_shuts_open_tabs_and_old_links(club, http, how):
    await club.start(deck=DECK)
    first, second, _ = await seated(club, http)
    link = club.first.panel.link
    if how == "panel":
        await club.first.behind_more(club.first.panel, "Revoke my table links")
    elif how == "table":
        await first.send("revoke")
    else:
        asked = await club.first.use(await club.first.slash("privacy"), "erase")
        await club.first.click(asked, next(iter(asked.buttons)))
    assert (await first.catch_up()).socket.close_code == 4001
    assert (await Tab.open(club, http, link)).socket.close_code == 4001
    assert not (await second.catch_up()).socket.closed
    if how != "erasure":
        assert (await Tab.open(club, http, club.first.panel.link)).state["moves"]


async def test_only_someone_who_has_left_the_table_is_pinged(club, http):
    await club.under_way()
    first, *_ = await seated(club, http)
    await club.wait(2 * MINUTE)
    assert not club.alerts
    await first.send("away")
    await club.wait(MINUTE + 1)
    assert [alert.notified for alert in club.alerts] == [[club.first.id]]


async def test_a_table_that_nobody_touches_silences_no_ping(club, http):
    await club.under_way("relaxed")
    first, *_ = await seated(club, http)
    for _ in range(3):
        await club.wait(MINUTE)
        await first.send("back")
    await club.wait(2 * MINUTE)
    await Tab.open(club, http, club.first.panel.link, idle=True)  # It has lost its line meanwhile.
    assert not club.alerts
    await club.wait(MINUTE + 1)
    assert [alert.notified for alert in club.alerts] == [[club.first.id]]


async def test_an_open_tab_does_not_stop_the_clock(club, http):
    await club.under_way()
    first, *_ = await seated(club, http)
    await club.wait(6 * MINUTE)
    assert (await first.catch_up()).state["ending"] == "timeout"


async def test_with_both_at_the_table_the_board_is_drawn_once_a_minute(club, http, requests):
    await club.start(deck=DECK, pace="relaxed")
    first, second, _ = await seated(club, http)
    await club.wait(HOUR)
    await first.play("secret f")
    requests.clear()
    await second.play("secret g")
    await first.play(next(m for m in (await first.catch_up()).state["moves"] if "trade" in m))
    assert not [request for request in requests if request.path.startswith("/channels")]
    await club.wait(MINUTE + 5)
    assert "Trade Off" in club.board
    assert len([request for request in requests if request.path.startswith("/channels")]) == 1


async def test_boards_wait_longer_while_the_table_is_crowded(club, http, monkeypatch):
    monkeypatch.setattr("bot.delivery.boards._MANY_AT_THE_TABLE", 1)
    await club.start(deck=DECK, pace="relaxed")
    first, second, _ = await seated(club, http)
    await club.wait(HOUR)
    await first.play("secret f")
    before = club.board.text
    await second.play("secret g")
    await club.wait(MINUTE + 35)
    assert club.board.text == before
    await club.wait(MINUTE)
    assert club.board.text != before


async def test_work_on_a_board_begins_once_its_players_have_their_frames(club, http, monkeypatch):
    await club.under_way()
    first, second, spectator = await seated(club, http)
    await spectator.socket.close()
    await second.catch_up()
    order, send, for_spectators = [], Connection.send, Views.for_spectators

    def noting_a_frame(page, frame):
        order.extend(["frame"] * ('"status":"finished"' in frame))
        send(page, frame)

    def noting_a_board(views, *arguments):
        order.append("board")
        return for_spectators(views, *arguments)

    monkeypatch.setattr(Connection, "send", noting_a_frame)
    monkeypatch.setattr(Views, "for_spectators", noting_a_board)
    await first.send("resign", as_loss=True)
    assert "resigned" in club.board and order[:3] == ["frame", "frame", "board"]


async def test_a_finished_match_shows_the_ratings_that_it_left(club, http):
    await club.under_way()
    first, _, spectator = await seated(club, http)
    link = club.board.link
    assert spectator.state["ratings"] == [1500, 1500]
    await first.send("resign", as_loss=True)
    lower, higher = left = (await spectator.catch_up()).state["ratings"]
    assert lower < 1500 < higher
    await club.under_way()
    again, *_ = await seated(club, http)
    await again.send("resign", as_loss=True)
    assert (await again.catch_up()).state["ratings"] != left
    assert (await Tab.open(club, http, link)).state["ratings"] == left


async def test_time_resigning_a_replay_and_a_rematch(club, http):
    await club.under_way()
    first, second, spectator = await seated(club, http)
    assert "still secret" in (await spectator.send("replay"))[0]["reason"]
    state = second.state
    await second.send(
        "give-time", ply=2, deadline=state["deadline"], seconds=state["more_time"][0][0]
    )
    assert await club.time_left() == 10 * MINUTE

    (question,) = await (await first.catch_up()).send("ask-to-resign")
    assert question["words"] == "Resign match #1 against second? It counts as a loss."
    await first.send("resign", as_loss=question["as_loss"])
    assert await club.status() is Status.FINISHED and not first.state["moves"]
    assert re.search(r"\d{3,4}", first.state["result"])
    (replay,) = await (await spectator.catch_up()).send("replay")
    assert len(replay["steps"]) == 3 and "?" not in json.dumps(
        [s["table"] for s in replay["steps"]]
    )

    await first.send("rematch")
    assert (await second.catch_up()).state["rematch"] == "Accept rematch"
    await second.send("accept", match=second.state["offer"]["match"])
    onward = await Tab.open(club, http, "#" + (await first.catch_up()).state["rematch_key"])
    assert (onward.state["match"], onward.state["view"]["seat"]) == (2, 1)
    following = await Tab.open(club, http, "#" + (await spectator.catch_up()).state["next_key"])
    assert (following.state["match"], following.state["view"]["seat"]) == (2, None)


async def test_strangers_keep_their_generated_names(club, http):
    far = club.abroad()
    stranger = far.join("Hidden Name")
    for member in (club.first, stranger):
        await member.slash("find")
    for seen in (await club.first.slash("hand"), board_of(club.first)):
        tab = await Tab.open(club, http, seen.link)
        assert "first" in tab.state["players"]
        assert not re.search(f"Hidden|{stranger.id}|{far.guild.id}", "".join(tab.received))


async def test_watch_is_offered_only_for_places_that_the_asker_can_see(club):
    await club.start(where=await club.hidden_channel())
    assert not (await club.onlooker.slash("playing")).link
    await club.start(club.first, club.admin)
    assert list((await club.onlooker.slash("playing")).buttons) == ["Watch #2"]


async def test_a_tournament_offers_its_own_tables(club, http):
    await club.start(club.onlooker, club.admin)
    await club.admin.slash("tournament create", name="Cup", format="knockout")
    sign_up = club.public[-1]
    for member in (club.first, club.second):
        await member.click(sign_up, "Join")
    await club.admin.slash("tournament start")
    await club.wait(10)
    main = next(
        seen for seen in club.public if "My match" in seen.buttons and "Watch" in seen.buttons
    )
    listed = await club.onlooker.click(main, "Watch")
    assert listed.private and list(listed.buttons) == ["Watch #2"]
    assert (await Tab.open(club, http, listed.link)).state["view"]["seat"] is None


@pytest.mark.parametrize("rules", WORLDS)
async def test_no_byte_tells_of_a_hidden_card(rules, open_club, http, tmp_path):
    seen = []
    for number, (deck, moves) in enumerate(WORLDS[rules]):
        settings = with_table(Settings(database_url=f"sqlite:///{tmp_path}/{number}.db"))
        async with open_club(settings) as club:
            await club.start(deck=deck, rules=rules, pace="relaxed")
            first, *others = tabs = await seated(club, http)
            for hidden, reply in zip(moves, ["secret d", "trade-off df", None], strict=True):
                await first.play(hidden)
                for tab in others:
                    for kind in ("replay", "review", "chart", "ask-to-resign", "rematch"):
                        await tab.send(kind)
                    for kind in ("hint", "study", "position"):
                        await tab.send(kind, ply=tab.state["ply"])
                    await tab.play("gift abc")
                if reply:
                    await others[0].play(reply)
            await club.wait(70)
            await club.admin.click(await club.admin.slash("settings", match="1"), "Yes, end it")
            for tab in others:
                await tab.send("replay")
            for tab in tabs:
                assert (await tab.catch_up()).state["ply"] == 5
            # A key is signed with a secret that is drawn at random.
            seen.append([re.sub(r'"key":"[^"]*"', "", "".join(tab.received)) for tab in tabs])
    assert seen[0][1:] == seen[1][1:]
    assert seen[0][0] != seen[1][0], "the first seat itself must see the difference"


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        ("{", "one JSON object"),
        ("[]", "one JSON object"),
        (b"{}", "must be text"),
        (" " * 2001, "at most 2000"),
        ('{"type": "dance"}', "“type”"),
        ('{"type": "move", "ply": "0", "move": "secret f"}', "“ply”"),
        ('{"type": "move", "ply": 0}', "“move”"),
        ('{"type": "move", "ply": 0, "move": "waltz"}', "A move starts with"),
        ('{"type": "move", "ply": 7, "move": "secret f"}', "moved on"),
        ('{"type": "hello", "key": ""}', "no later one"),
    ],
)
@pytest.mark.sweep
async def test_a_bad_frame_is_refused_by_its_cause(club, http, frame, cause):
    await club.start(deck=DECK)
    first, *_ = await seated(club, http)
    (answer,) = await first.send_raw(frame)
    assert answer["type"] == "refused" and cause in answer["reason"]
    assert (await first.play("secret f"))[-1]["ply"] == 1


async def test_no_fuzzed_frame_changes_or_breaks_anything(club, http):
    await club.under_way()
    tabs, before, rng = await seated(club, http), await club.table(), Random(1)
    values = [None, True, -1, 0, 3, 10**30, 1.5, "", "\0", "\ud800", "<@1>", "pile 9", [], {}]
    values += ["secret", "secret z", "gift aaa", "competition a/b", "take a", "{x}", "%s"]
    kinds = ["move", "hint", "give-time", "hello", "replay", "review", "rematch", "state", *values]
    for _ in range(300):
        frame = {name: rng.choice(values) for name in ("ply", "move", "deadline", "seconds", "key")}
        frame |= {"type": rng.choice(kinds[:3] * 9 + kinds)} | rng.choice([{}, {"ply": 2}])
        text = json.dumps(frame)
        answers = await rng.choice(tabs).send_raw(text[: rng.choice([None] * 9 + [-2])])
        assert [answer["type"] for answer in answers] == ["refused"], text
    assert await club.table() == before


async def test_limits_are_met_with_a_refusal(club, http, monkeypatch):
    await club.start(deck=DECK)
    oldest, second, _ = await seated(club, http)
    link = club.first.panel.link
    newer = [await Tab.open(club, http, link) for _ in range(audience.MAX_PAGES_A_SEAT)]
    assert (await oldest.catch_up()).socket.close_code == 4002

    monkeypatch.setattr(audience, "MAX_WATCHING_A_MATCH", 1)
    assert "Too many people" in (await Tab.open(club, http, club.board.link)).received[0]

    monkeypatch.setattr(server, "FRAMES_AT_ONCE", frames.FRAMES_AT_ONCE)
    monkeypatch.setattr(server, "FRAMES_A_SECOND", 0)
    greedy = await Tab.open(club, http, club.second.panel.link)
    while not greedy.socket.closed:
        await greedy.send("back")
    assert "frames a second" in greedy.received[-1]
    await newer[-1].play("secret f")
    assert (await second.catch_up()).state["moves"]


async def test_other_sites_get_no_socket_and_the_page_loads_only_its_own_files(club, http):
    url = club.settings.public_url
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await Tab.connect(club, http, origin="https://example.com")
    async with http.get(f"{url}/table") as page:
        policy = page.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and "http" not in policy
    for path in ("static/..%2Fpage.py", "static/page.py", "api/v1/activity"):
        async with http.get(f"{url}/{path}") as answer:
            assert answer.status == 404


async def test_discord_play_goes_on_when_the_table_cannot_listen(
    open_club, settings, logged_errors
):
    with socket.create_server(("127.0.0.1", settings.web_port)) as other_program:
        async with open_club(settings) as club:
            await club.under_way()
            assert (await club.table()).game.ply == 2
            assert not club.first.panel.link and not club.board.link
            other_program.close()
            await club.wait(6)
            await until(lambda: club.services.core.table_keys.url)
            assert (await club.first.slash("hand")).link
            assert await connection_checks.table_problem(settings) is None
    assert "WEB_PORT" in logged_errors.pop()
    assert "must be running" in await connection_checks.table_problem(settings)


async def test_the_doctor_finds_a_table_that_answers(club):
    assert await connection_checks.table_problem(club.settings) is None
    other_name = club.settings.public_url.replace("127.0.0.1", "localhost")
    assert "403" in await connection_checks.table_problem(
        club.settings.model_copy(update={"public_url": other_name})
    )


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("HTTPS://Table.Example.com/", "https://table.example.com"),
        ("https://example.com:443", "https://example.com"),
        ("http://localhost:8000", "http://localhost:8000"),
        ("http://example.com", None),
        ("example.com", None),
        ("https://example.com/table", None),
    ],
)
def test_the_public_address_is_an_origin_that_keeps_keys_safe(typed, origin):
    if origin:
        assert Settings(public_url=typed).public_url == origin
    else:
        with pytest.raises(ValueError, match="expected"):
            Settings(public_url=typed)

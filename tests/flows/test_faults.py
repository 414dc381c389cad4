"""After any fault no confirmed move is lost or doubled, play goes on, and the board catches up."""

import asyncio
import sqlite3
from contextlib import closing
from random import Random

import discord
import pytest
from sqlalchemy import Pool, event

from bot.delivery import boards
from bot.engine.notation import read_move
from bot.matches.referee import Referee
from bot.model.match import Status
from bot.model.refusals import Refusal
from bot.store import database
from tests.support.samples import DECK

ACK = ("POST", "/interactions/*")
PANEL = ("PATCH", "/webhooks/*")
BOARD = ("PATCH", "/channels/*")


async def confirm_a_secret(club, then=lambda: None):
    panel = await club.first.tap(club.first.panel, "f0")
    then()
    click = club.first.send_click(panel, panel.buttons[panel.moves[0]]["custom_id"])
    await club.env.settle()
    return click


async def past_its_token(club):
    """A match whose board needs the bot's own token."""
    await club.start(deck=DECK)
    await club.wait(15 * 60)
    for member in (club.first, club.second):
        await member.slash("hand")


async def assert_recovers(club):
    assert (await club.table()).game.ply == 1
    await club.wait(5)
    for member in (club.first, club.second):
        await member.slash("hand")
    assert "played a Secret" in club.board
    await club.play_out(moves=2)
    await club.second.click(await club.second.slash("resign"), "Yes, resign")
    assert "resigned" in club.board


@pytest.mark.parametrize(
    ("call", "status", "code"),
    [
        (ACK, 404, 10062),
        (ACK, 400, 40060),
        (ACK, 503, 0),
        (PANEL, 404, 10015),
        (PANEL, 401, 50027),
        (PANEL, 404, 10008),
        (PANEL, 403, 50013),
        (PANEL, 500, 0),
        (BOARD, 404, 10008),
        (BOARD, 404, 10003),
        (BOARD, 403, 50001),
        (BOARD, 403, 50013),
        (BOARD, 403, 160005),
        (BOARD, 400, 50083),
        (BOARD, 429, 30046),
        (BOARD, 403, 50007),
        (BOARD, 403, 50278),
        (BOARD, 429, 0),
        (BOARD, 502, 0),
    ],
)
@pytest.mark.sweep
async def test_each_of_discords_errors_is_survived(club, call, status, code):
    await past_its_token(club)
    await confirm_a_secret(club, lambda: club.env.inject_error(*call, status=status, code=code))
    assert not club.env.backend.faults
    await assert_recovers(club)


@pytest.mark.parametrize("code", [50035, 40094])
async def test_a_payload_that_discord_refuses_is_logged_as_our_bug(club, code, logged_errors):
    await past_its_token(club)
    await confirm_a_secret(
        club, lambda: club.env.inject_error(*BOARD, status=400, code=code, times=2)
    )
    assert f"code {code}" in logged_errors.pop()
    await assert_recovers(club)


@pytest.mark.parametrize("call", [BOARD, PANEL])
async def test_a_refused_picture_goes_as_words(club, call):
    await past_its_token(club)
    await confirm_a_secret(club, lambda: club.env.inject_error(*call, status=400, code=50035))
    (worded,) = (seen for seen in club.messages if "Blossom, 5 charm" in seen)
    assert not worded.files
    await assert_recovers(club)


async def test_an_outage_is_retried_with_backoff_and_without_a_click(club, requests):
    await past_its_token(club)
    requests.clear()
    await confirm_a_secret(club, lambda: club.env.inject_error(*BOARD, status=503, times=4))
    await club.wait(29)
    assert "played a Secret" not in club.board
    await club.wait(2)
    assert "played a Secret" in club.board
    assert sum(r.method == "PATCH" and r.path.startswith("/channels") for r in requests) == 5


async def test_a_board_goes_through_its_commands_token_while_that_lives(club, requests):
    await club.start(deck=DECK)
    await club.play_out(moves=3)
    assert not [request for request in requests if request.path.startswith("/channels")]
    club.env.inject_error("PATCH", "/webhooks/*", status=401, code=50027, times=3)
    await club.play_out(moves=1)
    assert [request for request in requests if request.path.startswith("/channels")]
    assert club.board.text.count("\n-# <@") == 4


@pytest.mark.parametrize("lost_by", ["a restart", "age"])
async def test_my_hand_gives_a_board_a_token_again(club, requests, lost_by):
    await club.start(deck=DECK, pace="relaxed")
    await club.play_out(moves=1)
    board = club.board
    await (club.restart() if lost_by == "a restart" else club.wait(15 * 60))
    for member in (club.first, club.second):
        await member.click(board, "My hand")
        assert member.panel.private and "Match #1" in member.panel
    requests.clear()
    await club.play_out(moves=3)
    assert not [
        request for request in requests if request.method == "PATCH" and "/channels" in request.path
    ]
    assert club.board.id == board.id and club.board.text.count("\n-# <@") == 4


async def test_when_the_bots_token_cannot_keep_up_a_board_is_posted_through_a_click(
    club, requests, monkeypatch
):
    monkeypatch.setattr(boards, "_AT_ONCE", 1)
    other = club.abroad()
    for place in (club, other):
        await place.start(deck=DECK, pace="live")
    await club.restart()
    old = club.board
    for number, place in enumerate((club, other), 1):
        place.first.send_click(place.first.panel, f"hk:play:{number}:0:secret f")
    await club.env.settle()
    await club.second.press(club.second.panel, "hk:play:1:1:secret g")
    assert [seen.id for seen in club.public] == [club.board.id] != [old.id]
    requests.clear()
    await club.play_out(moves=2)
    assert not [request for request in requests if request.path.startswith("/channels")]
    assert club.board.text.count("\n-# <@") == 4


async def test_a_click_is_answered_with_its_panel_in_one_request(club, requests):
    await club.start(deck=DECK)
    requests.clear()
    panel = await club.first.tap(club.first.panel, "f0")
    (request,) = requests
    assert request.json["type"] == 7 and panel.moves


async def test_a_panel_whose_answer_came_too_late_goes_on_with_its_earlier_token(club):
    await club.start(deck=DECK)
    await confirm_a_secret(club, lambda: club.env.inject_error(*ACK, status=404, code=10062))
    assert "Their turn" in club.first.panel
    await club.second.type("secret g")
    assert "Your turn" in club.first.panel


async def test_no_access_stops_the_calls_until_the_next_interaction(club, requests):
    await club.start(deck=DECK)
    await club.deny("view_channel")
    await confirm_a_secret(club)
    assert "I lack **View Channel**" in club.first.panel
    requests.clear()
    await club.wait(50)
    await club.restart()
    assert {request.method for request in requests} == {"GET"}
    await club.deny()
    await assert_recovers(club)


async def test_without_attach_files_the_match_goes_on_in_words(club):
    await club.start(deck=DECK)
    await club.deny("attach_files")
    await club.play_out()
    assert "wins with" in club.board and "Her token" in club.board and not club.board.files


async def test_a_match_with_no_channel_settles_for_one_without_pictures(club):
    lounge = club.guild.create_text_channel("lounge")
    await club.start(deck=DECK)
    club.env.backend.delete_channel(club.channel.id)
    club.channel = lounge
    await club.deny("attach_files")
    assert "Attach Files" in await club.first.slash("hand")
    assert club.board.stored.channel_id == lounge.id and "Flute, 2 charm" in club.board


async def test_a_board_that_missed_its_result_with_its_channel_shows_it_when_clicked(club):
    await past_its_token(club)
    question = await club.second.slash("resign")
    club.env.inject_error(*BOARD, status=404, code=10003)
    await club.second.click(question, "Yes, resign")
    assert "My hand" in club.board.buttons
    await club.first.click(club.board, "My hand")
    assert "My hand" not in club.board.buttons


async def test_no_request_outlives_the_services(club):
    await club.start(deck=DECK)
    with club.env._bot_scope():
        await club.services.close()
    await club.first.actor.slash(club.channel, "play secret", card="Tea")
    await club.restart()
    assert (await club.table()).game.ply == 0


async def test_a_deleted_board_is_posted_anew_without_waking_anyone(club):
    await club.start(deck=DECK)
    await confirm_a_secret(
        club, lambda: club.env.backend.delete_message(club.channel.id, club.board.id)
    )
    assert club.board.stored.flags & 1 << 12
    await assert_recovers(club)
    assert len(club.public) == 1


async def test_a_board_in_an_archived_thread_is_posted_anew(club):
    await club.admin.select(await club.admin.slash("settings"), ["on"], 2)
    await club.start(deck=DECK)
    old, thread = club.board, club.env.backend.channels[club.channel.threads[0].id]
    await confirm_a_secret(club, lambda: setattr(thread.thread_metadata, "archived", True))
    assert club.board.id != old.id
    await assert_recovers(club)


async def test_a_board_catches_up_after_a_crash(club):
    await past_its_token(club)
    await confirm_a_secret(club, lambda: club.env.inject_error(*BOARD, status=500))
    assert "played a Secret" not in club.board
    await club.restart(crash=True)
    assert "played a Secret" in club.board


async def test_a_challenge_whose_reply_failed_is_posted_in_the_channel(club):
    club.env.inject_error(*ACK, status=404, code=10062)
    await club.first.actor.slash(club.channel, "challenge")
    (challenge,) = club.public
    assert "Their turn" in await club.second.click(challenge, "Accept")


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)


async def test_a_locked_database_refuses_the_move_and_says_so(impatient, club):
    await club.start(deck=DECK)
    outsider = database.Database(club.settings.database_url)
    async with outsider.write() as connection:
        await connection.exec_driver_sql("UPDATE matches SET version = version")
        click = await confirm_a_secret(club)
    await outsider.close()
    assert "I cannot use my database" in club.reply(click)
    assert (await club.table()).game.ply == 0
    await club.first.click(club.first.panel, club.first.panel.moves[0])
    await assert_recovers(club)


@pytest.mark.slow
async def test_a_full_disk_loses_no_confirmed_move_and_costs_no_time(club):
    store = club.services.core.database
    if not store.path:
        pytest.skip("PostgreSQL's disk is not ours to fill")
    await club.start(deck=DECK, pace="live")
    await club.first.type("secret f")
    with closing(sqlite3.connect(store.path)) as outside:
        outside.executescript(
            "CREATE TABLE ballast (b);"
            + "".join(
                f"CREATE TRIGGER fill_{table} BEFORE UPDATE ON {table} "
                "BEGIN INSERT INTO ballast VALUES (zeroblob(100000)); END;"
                for table in ("matches", "heartbeats")
            )
        )

        def no_room(connection, *_):
            connection.cursor().execute("PRAGMA max_page_count=1")

        event.listen(Pool, "checkout", no_room)
        assert "I cannot use my database" in await club.second.type("secret g")
        await club.wait(600)
        outside.executescript("DROP TRIGGER fill_matches; DROP TRIGGER fill_heartbeats")
    event.remove(Pool, "checkout", no_room)
    await club.restart(crash=True)
    await assert_recovers(club)


class Stopwatch:
    def __init__(self, now):
        self.time = now

    def now(self):
        return self.time


@pytest.mark.parametrize("move_first", [True, False])
async def test_a_move_that_races_its_deadline_in_another_process_has_one_outcome(club, move_first):
    await club.start(deck=DECK, pace="live")
    await club.first.type("secret f")
    await club.second.type("secret g")
    clock = Stopwatch((await club.table()).match.deadline)
    stores = [database.Database(club.settings.database_url) for _ in range(2)]
    one, two = (Referee(store, clock, Random(1)) for store in stores)
    for referee in (one, two):
        await referee.reader.get(1)
    racing = [one.play(1, club.first.id, read_move("trade-off ab"), 2), two.run_timer(1)]
    ends = await asyncio.gather(*racing[:: 1 if move_first else -1], return_exceptions=True)
    for store in stores:
        await store.close()
    match, game, results = await club.table()
    refused = sum(isinstance(end, Refusal) for end in ends)
    assert (match.status, game.ply, len(results), refused) in [
        (Status.RUNNING, 3, 0, 0),
        (Status.FINISHED, 2, 2, 1),
    ]


async def test_two_processes_fire_each_ping_and_deadline_once_and_take_one_move(club):
    await club.start(deck=DECK, pace="live")
    clock, heard = Stopwatch(club.env.now().timestamp()), []
    stores = [database.Database(club.settings.database_url) for _ in range(2)]
    referees = [Referee(store, clock, Random(1)) for store in stores]
    for referee in referees:
        referee.publisher.changes.add(
            lambda table: heard.append(table.match.alert or table.match.status)
        )
        await referee.reader.get(1)
    moves = map(read_move, ("secret a", "secret b"))
    plays = (r.play(1, club.first.id, move, 0) for r, move in zip(referees, moves, strict=True))
    await asyncio.gather(*plays, return_exceptions=True)
    await referees[0].play(1, club.second.id, read_move("secret g"), 1)
    for seconds in (60, 180, 60):
        clock.time += seconds
        await asyncio.gather(*(referee.run_timer(1) for referee in referees))
    for store in stores:
        await store.close()
    assert heard == ["running", "running", "ping", "warning", "finished"]


async def test_one_damaged_match_does_not_stop_the_other_clocks(club, logged_errors):
    for _ in range(2):
        await club.start(deck=DECK, pace="live")
    async with club.services.core.database.write() as connection:
        await connection.exec_driver_sql("UPDATE matches SET decks = 'abc' WHERE id = 1")
    await club.restart()
    await club.wait(301)
    assert "Cancelled" in club.board
    assert "Match 1 does not replay" in logged_errors.pop()


@pytest.mark.parametrize("by_admin", [True, False])
async def test_a_damaged_match_can_be_ended_and_blocks_no_erasure(club, by_admin):
    await club.start()
    async with club.services.core.database.write() as connection:
        await connection.exec_driver_sql("UPDATE matches SET decks = 'abc'")
    await club.restart()
    if by_admin:
        assert "so it is cancelled" in await club.admin.slash("settings", match="1")
    question = await club.first.click(await club.first.slash("privacy"), "Erase me")
    assert "Done." in await club.first.click(question, "Yes, in every server")
    assert await club.admin.suggest("settings", "match") == []


async def test_a_long_rate_limit_on_threads_leaves_the_board_in_the_channel(club, monkeypatch):
    async def limited(*_, **__):
        raise discord.RateLimited(300)

    monkeypatch.setattr(club.env.bot.http, "start_thread_without_message", limited)
    await club.admin.select(await club.admin.slash("settings"), ["on"], 2)
    await club.start()
    assert club.board.stored.channel_id == club.channel.id

"""The study board's frames, its links, and the front page."""

import asyncio
import json

import pytest

from bot.engine.notation import write_move
from bot.engine.position import read_view
from bot.engine.view import legal_moves
from bot.learning.study_board import MAX_LINE
from tests.support.samples import DECK
from tests.support.table import Tab, key_in, with_table
from tools import page_types


@pytest.fixture
def settings(settings):
    return with_table(settings)


async def answer(tab, kind, **fields):
    """Sends a request for the coach, and waits for what comes of it."""
    await tab.socket.send_json({"type": kind, **fields})
    async with asyncio.timeout(240):
        while (frame := json.loads(await tab.socket.receive_str()))["type"] not in (
            kind,
            "refused",
        ):
            pass
    return frame


async def studied(club, http, number=1):
    return await Tab.open(club, http, (await club.onlooker.slash("replay", match=str(number))).link)


async def resigned(club, deck):
    number = await club.start(deck=deck)
    await club.first.type("secret f")
    await club.play_out(number, moves=1)
    await club.first.click(await club.first.slash("resign"), "Yes, resign")
    return number


def test_the_pages_requests_have_the_types_of_their_models():
    assert page_types.FILE.read_text() == page_types.source(), "run python -m tools.page_types"


async def test_a_line_is_played_with_the_matchs_own_decks_and_stores_nothing(club, http):
    await club.start(deck=DECK)
    await club.play_out()
    before, tab = await club.table(), await studied(club, http)
    (replay,) = await tab.send("replay")
    moves = [write_move(move) for _, move in before.game.moves]
    for depth in (1, 5, len(moves)):
        (reached,) = await tab.send("position", ply=0, line=moves[:depth])
        assert reached["step"] == [step for step in replay["steps"] if step["ply"] == depth][-1]
    assert await club.table() == before


@pytest.mark.parametrize(
    ("ply", "line", "cause"),
    [
        (3, [], "from 0 to 2"),
        (-1, [], "from 0 to 2"),
        (0, ["take a"], "no offer"),
        (0, ["waltz"], "A move starts with"),
        (0, ["secret f"] * (MAX_LINE + 1), f"at most {MAX_LINE} moves"),
    ],
)
async def test_a_bad_line_is_refused_by_its_cause(club, http, ply, line, cause):
    await club.under_way()
    watching = await Tab.open(club, http, club.board.link)
    assert "still secret" in (await watching.send("study", ply=0))[0]["reason"]
    await club.first.click(await club.first.slash("resign"), "Yes, resign")
    await watching.catch_up()
    assert cause in (await watching.send("study", ply=ply, line=line))[0]["reason"]


@pytest.mark.slow
async def test_the_ranking_depends_on_the_movers_view_alone(club, http):
    other = DECK[:7] + DECK[15:] + DECK[13:15] + DECK[7:13]
    found = []
    for deck in (DECK, other):
        tab = await studied(club, http, await resigned(club, deck))
        found.append(await answer(tab, "study", ply=0, line=[]))
        club.services.core.computer.worker.answers.clear()
    one, two = found
    assert other != DECK and (one["view"], one["ranking"]) == (two["view"], two["ranking"])
    chances = [option["chance"] for option in one["ranking"]]
    assert chances == sorted(chances, reverse=True)
    assert one["ranking"][0]["move"] in map(write_move, legal_moves(read_view(one["view"])))


@pytest.mark.slow
async def test_the_chart_marks_both_players_mistakes_and_each_has_its_reason(club, http):
    await club.start(deck=DECK)
    await club.play_out()
    game, tab = (await club.table()).game, await studied(club, http)
    chart = await answer(tab, "chart")
    assert len(chart["chances"]) == game.ply + 1 and "accuracy" not in chart
    assert chart["chances"][-1] == 1 - game.outcome.winner
    assert {game.moves[ply][0] for ply in chart["mistakes"]} == {0, 1}
    for ply in chart["mistakes"]:
        verdict = (await answer(tab, "study", ply=ply))["verdict"]
        assert verdict["played"] == write_move(game.moves[ply][1]) != verdict["better"]
        assert verdict["words"].startswith("A ") and verdict["best_chance"] > verdict["chance"]
        assert ("B goes wrong" in verdict["words"]) == (verdict["best_chance"] == 1)
    assert (await answer(tab, "study", ply=game.ply))["ranking"] == []
    assert "You are watching" in (await answer(tab, "review"))["reason"]
    seat = await Tab.open(club, http, club.first.panel.link)
    assert 0 <= (await answer(seat, "review"))["accuracy"] < 80


@pytest.mark.slow
async def test_what_a_review_found_is_not_worked_out_again(club, http):
    await club.start(deck=DECK)
    await club.play_out()
    first, worker = await club.first.click(club.board, "Review"), club.services.core.computer.worker
    await club.thought()
    worker.close()
    again, stats = await club.first.click(club.board, "Review"), await club.first.slash("stats")
    found = await answer(await Tab.open(club, http, club.first.panel.link), "review")
    assert again.text == first.text and found["mistakes"] and "in your last match" in stats
    assert not worker._strong._process.is_up


async def test_a_seats_words_name_no_card_that_it_did_not_see(club, http):
    tab = await studied(club, http, await resigned(club, DECK))
    (reached,) = await tab.send("position", ply=0, line=["secret f"])
    assert ["Tea" in words for words in reached["step"]["seen_words"]] == [True, False]


async def test_a_visitor_past_their_share_waits_and_another_does_not(club, http, monkeypatch):
    monkeypatch.setattr(club.services.core.computer.worker, "_has_compiler", False)
    await resigned(club, DECK)
    link, tabs = club.board.link, []
    for address in ("198.51.100.1", "198.51.100.1", "198.51.100.2"):
        tabs.append(tab := await Tab.connect(club, http, headers={"X-Forwarded-For": address}))
        await tab.send("hello", key=key_in(link))
    greedy, same, other = tabs
    for _ in range(15):
        await greedy.socket.send_json({"type": "chart"})
    await greedy.catch_up()
    waiting = asyncio.ensure_future(answer(same, "position", ply=0))
    assert (await other.send("position", ply=0))[0]["step"] and not waiting.done()
    await club.wait(1)
    assert (await waiting)["step"]


async def test_with_no_coach_a_position_still_comes_with_the_cause(club, http, monkeypatch):
    monkeypatch.setattr(club.services.core.computer.worker, "_has_compiler", False)
    tab = await studied(club, http, await resigned(club, DECK))
    found = await answer(tab, "study", ply=0, line=["secret f"])
    assert found["view"]["seat"] == 1 and not found["ranking"] and "compiler" in found["trouble"]


async def test_every_link_to_the_study_board_is_a_spectators(club, http):
    await resigned(club, DECK)
    board, replay = club.board.link, await club.first.slash("replay", match="1")
    await club.first.click(replay, "Next move")
    await club.first.click(replay, "Share")
    assert club.public[-1].link == board == replay.link.replace("&ply=1", "&ply=0") != replay.link
    assert key_in(board).startswith("1.watch0.")
    seat = await Tab.open(club, http, club.first.panel.link)
    assert f"{seat.state['watch_link']}&ply=0" == board


async def test_a_strangers_study_link_keeps_their_generated_name(club, http):
    stranger = club.abroad().join("Hidden Name")
    for member in (club.first, stranger):
        await member.slash("find")
    members = {member.id: member for member in (club.first, stranger)}
    for _ in range(3):
        match, game, _ = await club.table()
        move = write_move(legal_moves(game.view(game.mover))[0])
        await members[match.player(game.mover)].type(move)
    await stranger.click(await stranger.slash("resign"), "Yes, resign")
    tab = await Tab.open(club, http, (await club.first.slash("replay", match="1")).link)
    assert (await tab.send("replay"))[0]["steps"] and "first" in tab.state["players"]
    assert "Hidden" not in "".join(tab.received)


async def test_the_root_says_what_this_is_but_discords_frame_gets_the_table(club, http):
    url = club.settings.public_url
    front = await (await http.get(url, headers={"Accept-Language": "de"})).text()
    assert "/herausfordern" in front and f'content="{url}/static/preview.png"' in front
    assert (await http.get(f"{url}/static/preview.png")).content_type == "image/png"
    assert "main.js" in await (await http.get(f"{url}/?frame_id=1")).text()

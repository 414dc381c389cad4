"""The bot's own DM, and places that only a user's install reaches."""

import pytest

from bot.demo.installs import Disguise
from bot.model.limits import DAY, MINUTE
from bot.model.match import Status
from tests.support.far import board_of, finished, mover_among
from tests.support.samples import DECK


def boards(place):
    return [seen for seen in place.public if "### Hanamikoji #" in seen]


@pytest.mark.slow
async def test_in_the_bots_dm_a_player_plays_the_computer(club):
    home = club.first.in_dm
    assert "Only you and I are here" in await home.slash("challenge")
    await home.slash("challenge", level="easy")
    await club.thought()
    while await club.status() is Status.RUNNING:
        await home.move(club.rng)
        await club.thought()
    assert board_of(home).files and "Unrated" in board_of(home)
    assert "the computer (easy)" in await home.slash("history")
    assert "The computer (easy):" in await home.slash("stats")
    assert "No finished match" in await club.first.slash("history")


async def test_in_the_bots_dm_a_player_sees_and_plays_all_their_matches(club):
    other, home = club.elsewhere(), club.first.in_dm
    await finished(home, club.abroad().first)
    await club.quick_win(club.first, club.second)
    await club.start(deck=DECK)
    await other.start()
    assert "2 matches" in await home.slash("history")
    assert "Leaderboard across servers" in await home.slash("leaderboard")
    listing = await home.slash("matches")
    assert {"Open #3", "Open #4"} <= listing.buttons.keys()
    await home.press(await home.click(listing, "Open #3"), "hk:play:3:0:secret f")
    assert "played a Secret" in club.board and "Next match" in home.panel.buttons
    assert "cannot stand here" in await home.press(listing, "hk:board:3")
    assert "only in a server" in await home.slash("history", player=club.second.actor.user)


@pytest.mark.slow
async def test_two_friends_finish_a_match_in_their_dm_with_a_day_between_moves(club):
    """The tests' Discord refuses the bot's own token there, and allows five follow-ups."""
    dm = club.without_the_bot()
    challenge = await dm.first.slash("challenge", opponent=dm.second)
    assert "No clock" in challenge and challenge.notified == [dm.second.id]
    await club.wait(DAY / 2)
    await dm.second.click(challenge, "Accept")
    assert "### Hanamikoji #1" in challenge
    last, moves = None, 0
    while mover := await mover_among(1, dm.first, dm.second):
        before = len(boards(dm))
        await (club.restart(down_for=DAY) if (moves := moves + 1) % 6 == 0 else club.wait(DAY))
        if (await club.table()).match.status is not Status.RUNNING:
            last = None  # The last move was forced, and has played itself with nobody there.
            break
        assert mover is last or dm.public[-1].text.removeprefix("-# ").startswith(mover.mention)
        await mover.click(dm.public[-1], "My hand")
        assert len(boards(dm)) == before, "only a move posts a board"
        await mover.move(club.rng)
        last = mover
    assert "wins with" in dm.board and "Unrated" in dm.board and dm.board.files
    assert sorted(dm.results[-1].notified) == sorted(m.id for m in {dm.first, dm.second} - {last})
    assert "1 match" in await dm.first.slash("history")


@pytest.mark.parametrize("disguise", Disguise)
@pytest.mark.sweep
async def test_a_click_renews_the_board_and_without_one_a_move_posts_a_new_board(club, disguise):
    place = club.without_the_bot(disguise)
    await place.start(deck=DECK)
    (board,) = boards(place)
    await club.wait(16 * MINUTE)
    await place.first.click(board, "My hand")
    await place.first.press(place.first.panel, "hk:play:1:0:secret f")
    assert "played a Secret" in board and len(boards(place)) == 1
    assert place.alerts[-1].notified == [place.second.id]

    await club.wait(16 * MINUTE)
    await place.second.type("secret g")
    old, new = boards(place)
    assert (old.text.count("played a Secret"), new.text.count("played a Secret")) == (1, 2)
    await place.first.click(old, "My hand")
    assert [seen.id for seen in boards(place)] == [new.id] and "Your turn" in place.first.panel
    await club.wait(16 * MINUTE)
    await place.first.slash("board")
    assert boards(place)[-1].id > new.id


@pytest.mark.slow
async def test_with_no_clock_a_match_expires_after_14_idle_days_and_costs_nothing(club):
    dm = club.without_the_bot()
    await dm.under_way()
    assert "expires" in dm.second.panel
    assert "Give time" not in (await dm.second.use(dm.second.panel, "more")).buttons
    await dm.second.use(dm.second.panel, "back")
    await club.wait(14 * DAY - 5)
    assert await club.status() is Status.RUNNING
    await club.wait(10)
    await dm.first.click(dm.board, "My hand")
    assert "nobody moved for too long" in dm.board
    await dm.first.click(dm.board, "Rematch")
    await dm.second.click(dm.public[-1], "Accept")
    assert "### Hanamikoji #2" in dm.board


async def test_a_rematch_accepted_on_the_old_board_gets_a_board_and_a_ping(club):
    dm = club.without_the_bot()
    await dm.quick_win(dm.first, dm.second)
    old = dm.board
    await dm.second.click(old, "Rematch")
    await club.wait(20 * MINUTE)
    await dm.first.press(old, "hk:rematch:1")
    assert "### Hanamikoji #2" in dm.board and dm.alerts[-1].notified == [dm.second.id]


async def test_a_servers_match_has_no_rematch_with_tokens_alone(club):
    await club.quick_win(club.first, club.second)
    club.env.disguises[club.guild.id] = Disguise.SERVER_WITHOUT_THE_BOT
    assert "cannot be played here" in await club.first.click(club.board, "Rematch")


async def test_where_replies_are_forced_private_it_says_why_there_is_no_board(club):
    place = club.without_the_bot(Disguise.SERVER_WITHOUT_THE_BOT)
    assert "in your DM with me" in await place.first.slash("find")
    place.allow_external_apps(False)
    assert "Use External Apps" in await place.first.slash("challenge", opponent=place.second)
    assert not place.public


@pytest.mark.parametrize("kind", ["server", "friends"])
async def test_pings_come_by_dm_on_request_and_else_in_the_channel(club, kind):
    place = club if kind == "server" else club.without_the_bot()
    for member in (place.first, place.second):
        await member.use(await member.slash("preferences"), "prefer:pings", ["dm"])
    club.env.backend.closed_dms.add(place.second.id)
    await place.start(deck=DECK)
    await club.wait(61)
    home = place.first.in_dm
    (ping,) = home.messages
    assert "your turn" in ping and bool(ping.buttons) == (kind == "server") and not place.alerts
    await place.first.type("secret f")
    await club.wait(61)
    assert not home.messages and place.alerts[-1].notified == [place.second.id]


async def test_commands_name_user_installs_and_dms_where_they_work(club, requests):
    (commands,) = [request.json for request in requests if request.method == "PUT"]
    ways = {
        command["name"]: (command["contexts"], command["integration_types"]) for command in commands
    }
    assert ways["challenge"] == ([0, 1, 2], [0, 1]) and ways["settings"] == ([0], [0])
    assert ways["find"][0] == [0, 1]

"""A message that can no longer be edited says nothing that can become false."""

import re

import pytest

from bot.demo.installs import Disguise
from bot.engine.notation import write_move
from bot.model.limits import DAY, HOUR, MINUTE
from tests.support.events import begun
from tests.support.exercises import make, solve, today, todays
from tests.support.far import mover_among
from tests.support.samples import DECK
from tests.support.tour import tour

IDLE = 16 * MINUTE
ABOUT_THE_PRESENT = re.compile(
    r"(?i)your turn|their turn|answer their|looking for|tr(y|ies) left|to move\b|<t:\d+:R>"
    r"|resign match|hk:(card|more|play|next|time|resign|join|search-cancel)\b"
)


def claims(seen):
    return ABOUT_THE_PRESENT.findall(f"{seen.text} {seen.parts}")


async def movers_panel(club):
    await club.under_way("relaxed")
    return club.first.panel


async def waiting_panel(club):
    await club.under_way("relaxed")
    await club.second.use(club.second.panel, "refresh")
    return club.second.panel


async def typed_move_in_two_matches(club):
    for _ in range(2):
        await club.start(deck=DECK)
    return await club.first.type("secret f")


async def question_in_a_panel(club):
    return await club.first.behind_more(await movers_panel(club), "Resign")


async def resignation(club):
    await club.under_way("relaxed")
    return await club.first.slash("resign")


async def list_of_matches(club):
    await club.under_way("relaxed")
    return await club.first.slash("matches")


async def playing_now(club):
    await club.under_way("relaxed")
    return await club.first.slash("playing")


async def search(club):
    return await club.first.slash("find")


async def lesson(club):
    return await club.first.use(await club.first.slash("learn"), "lesson")


async def puzzle(club):
    return await club.first.slash("puzzle")


async def another_try(club):
    await club.quick_win(club.first, club.second)
    return await club.first.press(await club.first.slash("history"), "hk:retry:1:0")


async def running_tournament(club):
    await begun(club, [club.first, club.second], pace="relaxed")
    return await club.first.slash("tournament show")


@pytest.mark.parametrize(
    "opened",
    [
        *(movers_panel, waiting_panel, typed_move_in_two_matches, question_in_a_panel),
        *(resignation, list_of_matches, playing_now, search, lesson, puzzle, another_try),
        running_tournament,
    ],
)
@pytest.mark.sweep
async def test_it_shrinks_to_one_button_which_brings_it_back(club, opened):
    page = await opened(club)
    (owner,) = (member for member in (club.first, club.second) if page.stored.visible_to(member.id))
    await club.wait(IDLE)
    assert list(page.buttons) == ["Refresh"] and not claims(page) and not page.files
    await owner.click(page, "Refresh")
    assert "can no longer update" not in page
    await club.wait(IDLE)
    assert "can no longer update" in page


@pytest.mark.slow
async def test_after_a_tour_of_every_screen_no_private_one_speaks_of_the_present(club):
    await tour(club)
    await club.thought()
    assert any(claims(seen) for seen in club.messages if seen.private)
    await club.wait(IDLE)
    private = [s for s in (*club.messages, *club.second.in_dm.messages) if s.private]
    assert len(private) > 50 and not [seen for seen in private if claims(seen)]


async def test_a_click_puts_its_rest_off_and_what_replaces_it_stays(club):
    page = await puzzle(club)
    await club.wait(10 * MINUTE)
    await club.first.press(page, f"hk:puzzle-open:day{today(club)}")
    await club.wait(10 * MINUTE)
    assert page.cards or page.moves
    await solve(club.first, page)
    question = await typed_move_in_two_matches(club)
    await club.wait(10 * MINUTE)
    await club.first.click(question, "Play it in #1")
    await club.wait(10 * MINUTE)
    assert "Solved" in page and "Their turn" in question


async def test_a_result_stays_but_no_longer_says_that_another_match_waits(club):
    await club.start(deck=DECK)
    number = await club.under_way("relaxed")
    await club.second.press(club.second.panel, f"hk:resign-yes:{number}:1")
    panel = club.first.panel
    assert "Next match" in panel.buttons
    await club.wait(IDLE)
    assert "You won" in panel and not claims(panel)


@pytest.mark.slow
async def test_in_a_group_dm_only_the_latest_ping_says_whose_turn_it_is(club):
    place = club.without_the_bot(Disguise.GROUP_DM)
    await place.start(deck=DECK)
    for _ in range(4):
        await club.wait(IDLE)
        mover = await mover_among(1, place.first, place.second)
        await mover.click(place.board, "My hand")
        await mover.move(club.rng)
        await club.wait(2 * MINUTE)
        following = await mover_among(1, place.first, place.second)
        pinged = [seen.notified for seen in place.public if "your turn" in seen]
        assert pinged == [[following.id]] * (following is not mover)
    assert sum("shows whose turn it is" in seen for seen in place.public) > 1


@pytest.mark.parametrize("way", ["cancelled from a list", "searched again", "erased"])
async def test_a_search_that_has_ended_elsewhere_promises_nothing(club, way):
    lobby = await search(club)
    if way == "cancelled from a list":
        await club.first.use(await club.first.slash("matches"), "search-cancel")
    elif way == "searched again":
        assert "Looking for" in await club.first.slash("find", pace="live")
    else:
        await club.first.press(await club.first.slash("privacy"), "hk:erase-yes:everywhere")
    assert not claims(lobby) and not lobby.buttons


async def test_an_abandoned_lesson_leaves_hand_alone_and_is_kept_for_learn(club):
    await lesson(club)
    assert "step 2" in await club.first.slash("hand")
    await club.wait(HOUR + 1)
    assert "no match running" in await club.first.slash("hand")
    assert "step 2" in await club.first.slash("learn")


async def test_a_daily_puzzle_keeps_its_date_and_its_successor_across_midnight(club):
    await club.wait((today(club) + 1) * DAY - MINUTE - club.env.now().timestamp())
    solution = write_move(todays(club)[1])
    early, late = await club.first.slash("puzzle"), await club.second.slash("puzzle")
    await make(club.first, early, solution)
    await club.wait(2 * MINUTE)
    await make(club.second, late, solution)
    assert all("The puzzle of 1 January 2026" in page for page in (early, late))
    assert f"<t:{today(club) * DAY}:f>" in early and "newer daily puzzle is waiting" in late
    assert "Streak: 1 day" in late

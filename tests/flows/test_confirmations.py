"""A confirmation does what it said, or nothing."""

import asyncio
import shutil
from functools import partial
from pathlib import Path

import pytest

from bot.host.restoring import restore
from bot.model.match import Status
from bot.model.refusals import Refusal
from bot.runtime.settings import Settings
from bot.store import copies
from cogs.options import match_number
from tests.support.samples import DECK


@pytest.mark.parametrize("on_panel", [False, True])
async def test_a_promised_cancellation_is_no_loss_when_the_opponent_moves_at_once(club, on_panel):
    await club.start(deck=DECK)
    await club.first.type("secret f")
    asking = (
        club.first.behind_more(club.first.panel, "Resign")
        if on_panel
        else club.first.slash("resign")
    )
    question = await asking
    assert "only cancelled" in question
    club.second.send_click(club.second.panel, "hk:play:1:1:secret g")
    await club.first.press(question, question.buttons["Yes, resign"]["custom_id"])
    assert await club.status() is not Status.FINISHED


async def test_ending_a_match_does_not_void_one_that_ended_at_the_same_moment(club):
    await club.under_way()
    question = await club.admin.slash("settings", match="1")
    club.first.send_click(club.first.panel, "hk:resign-yes:1:1")
    await club.admin.press(question, question.buttons["Yes, end it"]["custom_id"])
    assert await club.status() is not Status.VOIDED


@pytest.mark.parametrize("put_back", [restore, partial(asyncio.to_thread, shutil.copy)])
@pytest.mark.sweep
async def test_an_old_confirmation_does_not_act_on_a_new_match_after_a_restore(open_club, put_back):
    async with open_club(Settings()) as club:
        copies.snapshot(Path("data/hanamikoji.db"), Path("backup.db"))
        await club.under_way()
        resigning = await club.second.slash("resign")
        ending = await club.admin.slash("settings", match="1")
        await put_back(Path("backup.db"), Path("restored.db"))
        club.settings = Settings(database_url="sqlite:///restored.db")
        await club.restart()
        number = await club.under_way(first=club.second, second=club.onlooker)
        assert (number > 1000) == (put_back is restore)
        await club.second.click(resigning, "Yes, resign")
        await club.admin.click(ending, "Yes, end it")
        assert await club.status(number) is Status.RUNNING


@pytest.mark.parametrize(
    ("command", "label", "safe"),
    [("privacy", "Erase me", "Keep my data"), ("hand", "Resign", "Keep playing")],
)
async def test_a_second_tap_lands_on_the_safe_button(club, command, label, safe):
    def last_row(seen):
        return [b["label"] for b in [p for p in seen.parts if p["type"] == 1][-1]["components"]]

    await club.under_way()
    seen = await club.first.slash(command)
    if command == "hand":
        assert last_row(seen)[0] == "More"
        assert last_row(await club.first.click(seen, "More"))[0] == "Back"
    assert label in last_row(seen)
    assert last_row(await club.first.click(seen, label)) == [safe]


async def test_a_number_with_a_separator_is_not_another_match(club):
    await club.quick_win(club.first, club.second)
    assert "no match #1234" in await club.admin.slash("settings", match="1,234")


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        *[(typed, 1234) for typed in ("1.234", "1 234", "Match #1234.", "１２３４")],  # noqa: RUF001
        ("#3 · Won on charm against Fox 2", 3),
        *[(typed, None) for typed in ("1,23", "1.5", "1 2", "1-3", "1 or 2", "1e3", "-1", "")],
    ],
)
def test_a_match_number_is_read_whole_or_refused(typed, number):
    if number:
        assert match_number(typed) == number
    else:
        with pytest.raises(Refusal, match="not a match number"):
            match_number(typed)

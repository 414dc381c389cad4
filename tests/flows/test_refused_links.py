"""Discord may refuse a link button to the table's address, and with it the whole message."""

import re

import pytest

from bot.screens.parts import Button, screen
from tests.support.samples import DECK
from tests.support.table import Tab, with_table


@pytest.fixture
def settings(settings):
    return with_table(settings)


@pytest.mark.parametrize("display", ["pictures", "text"])
async def test_a_refused_link_goes_as_text_and_play_goes_on(club, http, requests, display):
    club.env.backend.refused_hosts = {"127.0.0.1"}
    await club.first.use(await club.first.slash("preferences"), "prefer:display", [display])
    await club.start(deck=DECK)
    panel = club.first.panel
    assert bool(panel.files) == (display == "pictures") and club.board.files
    assert "[Watch](<" in club.board and "My hand" in club.board.buttons
    link = re.search(r"\[Open the table\]\(<(.*)>\)", panel.text)[1]
    assert (await Tab.open(club, http, link)).state["moves"] and link not in club.board

    requests.clear()
    await club.play_out(moves=2)
    assert "[Watch #1](<" in await club.onlooker.slash("playing")
    assert not [request for request in requests if "'style': 5" in str(request.json)]
    assert club.services.sender.kept.works is not False
    await club.restart()
    assert "[Open the table](<" in await club.first.tap(panel, next(iter(panel.cards)))


async def test_a_refused_picture_does_not_cost_the_link_its_button(club):
    await club.start(deck=DECK)
    club.env.inject_error("PATCH", "/webhooks/*", status=400, code=50035)
    panel = await club.first.slash("hand")
    assert not panel.files and "Open the table" in panel.buttons


def test_links_that_would_overfill_a_message_are_left_out():
    full = screen("x" * 3990, (Button("Watch", "http://localhost/#key", "link"),))
    assert full.with_links_in_text().blocks == full.blocks[:1]

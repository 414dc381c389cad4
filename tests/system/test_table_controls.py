"""Every control of the web table, pressed in a real browser, with a connection and without."""

import asyncio
import json
import re
from typing import get_args

import pytest
from playwright.async_api import expect

from bot.engine.notation import write_move
from bot.engine.view import legal_moves
from bot.model.limits import MINUTE
from bot.model.match import Status
from bot.web import frames
from bot.web.page import STATIC
from tests.support.pages import PHONE, browsing
from tests.support.samples import DECK
from tests.support.table import Tab, with_table

pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)

_CONTROLS = re.search(r"\{([^{}]*)\} ControlName", (STATIC / "types.js").read_text())[1]
CONTROLS = set(re.findall(r'"(\w+)"', _CONTROLS))
FRAMES = {
    kind
    for model in get_args(frames.Frame)
    for kind in get_args(model.model_fields["type"].annotation)
}
UNNAMED = ":is(button, input, select, textarea, a[href]):not([data-control])"
SET_HIDDEN = """(value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def settings(settings):
    return with_table(settings)


class Seat:
    """A player's phone, on a line that can be cut, or can swallow what is sent."""

    def __init__(self, club, table, pressed, sent):
        self.club, self.table, self.page = club, table, table.page
        self.pressed, self.sent = pressed, sent
        self.line, self.socket = "up", None
        self.notice, self.words = self.page.locator("#notice"), table.words
        self.sheet = self.page.locator("dialog")

    async def relay(self, socket):
        def pass_on(message):
            if self.line == "up":
                self.sent.add(json.loads(message)["type"])
                server.send(message)

        if self.line == "down":
            await socket.close()
            return
        self.socket, server = socket, socket.connect_to_server()
        socket.on_message(pass_on)

    def control(self, name):
        return self.page.locator(f"[data-control={name}]:visible:enabled")

    async def press(self, *names):
        for name in names:
            await self.table.press(self.control(name).first)
            self.pressed.add(name)
            assert not await self.page.locator(UNNAMED).count()

    async def cut(self):
        self.line = "down"
        await self.socket.close()
        await expect(self.notice).to_contain_text("Connecting")

    async def mend(self):
        self.line = "up"
        await expect(self.notice).not_to_contain_text(re.compile("Connecting|Keep this page"))

    async def stored(self):
        async with self.club.services.core.database.read() as connection:
            tables = ("matches", "moves", "table_secrets")
            return [(await connection.exec_driver_sql(f"SELECT * FROM {t}")).all() for t in tables]

    async def ask(self, *way, online_first=()):
        """Presses controls offline, which must say so and do nothing, and then online."""
        await self.press(*online_first)
        before = await self.stored()
        await self.cut()
        await self.press(*way)
        await expect(self.notice).to_contain_text("that was not done")
        await expect(self.words).not_to_contain_text("thinking")
        await self.mend()
        assert await self.stored() == before
        await self.press(*online_first, *way)

    async def shows(self, number):
        await expect(self.page).to_have_title(re.compile(f"#{number}$"))


async def until(club, number, status):
    async with asyncio.timeout(30):
        while await club.status(number) is not status:  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def moving_and_giving_time(club, first, second):
    await first.cut()
    await first.press("card", "confirm")
    await expect(first.notice).to_contain_text("your move is sent when")
    await first.page.reload()
    await expect(first.page.locator("#door-words")).to_contain_text("cannot be reached")
    assert (await club.table()).game.ply == 0
    await first.mend()
    await expect(second.words).to_contain_text("played a Secret")
    await second.press("card", "confirm")
    await first.table.caught_up(2)
    assert [write_move(move)[:6] for _, move in (await club.table()).game.moves] == ["secret"] * 2

    await second.ask("more", "giveTime")
    await expect(first.page.locator("#near-clock")).to_contain_text(re.compile("^(10:00|9:)"))
    assert await club.time_left() == 10 * MINUTE

    await first.press("more", "sound", "done")
    await first.page.reload()
    await first.press("more")
    await expect(first.control("sound")).not_to_be_checked()
    await first.press("done")
    for hidden in (True, False):
        await first.page.evaluate(SET_HIDDEN, hidden)


async def resigning_and_a_rematch(club, first, second):
    await second.ask("more", "resign")
    await second.press("keepPlaying")
    await expect(second.sheet).to_be_hidden()
    await second.press("more", "resign")
    await second.control("reallyResign").wait_for()
    await second.cut()
    await second.press("reallyResign")
    await expect(second.notice).to_contain_text("that was not done")
    await second.mend()
    assert await club.status() is Status.RUNNING
    await second.press("more", "resign", "reallyResign")
    await expect(first.words).to_contain_text("You win")
    assert await club.status() is Status.FINISHED

    await first.ask("study")
    for name, place in [
        ("next", "move 1"),
        ("next", "move 2"),
        ("back", "move 1"),
        ("last", "move 2"),
        ("first", "the deal"),
    ]:
        await first.press(name)
        await expect(first.words).to_contain_text(place)
    await first.press("leave")

    await first.ask("rematch")
    await second.control("accept").wait_for()
    await first.ask("withdraw")
    await expect(second.control("accept")).to_be_hidden()
    assert await club.status(2) is Status.WITHDRAWN
    await first.press("rematch")
    await second.control("decline").wait_for()
    await second.ask("decline")
    await expect(first.words).to_contain_text("declined the rematch")
    assert await club.status(3) is Status.DECLINED
    await second.press("rematch")
    await first.control("accept").wait_for()
    await first.ask("accept")
    for seat in (first, second):
        await seat.shows(4)
    assert await club.status(4) is Status.RUNNING


async def a_match_against_the_computer(club, seat):
    club.dealer.decks = [DECK]
    await club.onlooker.slash("challenge", opponent=club.computer, level="easy")
    await seat.page.goto(club.onlooker.panel.link)
    await seat.shows(5)
    await seat.ask("hint")
    await expect(seat.words).to_contain_text("I suggest")
    await seat.page.keyboard.press("Escape")
    await seat.press("confirm")
    await expect(seat.page.locator("body")).not_to_have_attribute("data-ply", "0")
    await club.thought()
    while await club.status(5) is Status.RUNNING:
        await club.onlooker.move(club.rng)
        await club.thought()


async def studying(seat):
    page, side = seat.page, seat.page.locator("#side")
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await seat.press("study")
    await page.locator("#chart .dot").first.wait_for(timeout=180_000)
    await expect(side).to_contain_text("Accuracy")
    await seat.press("last", "earlierMistake")
    await expect(page.locator(".mistake .option")).to_have_count(2)
    await seat.press("back", "laterMistake")
    await expect(page.locator(".mistake")).to_be_visible()
    assert not await seat.table.accessibility_faults()
    await seat.press("first", "chart")
    await expect(seat.words).not_to_contain_text("Round 1 · the deal")
    await seat.press("step")
    await expect(seat.words).to_contain_text("Round 1 · the deal")

    for key, place in [("ArrowRight", "move 1"), ("End", "wins? with"), ("Home", "the deal")]:
        await page.keyboard.press(key)
        await expect(seat.words).to_contain_text(re.compile(place))
        assert await page.evaluate("document.activeElement !== document.body")
    await seat.table.press(seat.control("eyes").last)
    await expect(page.locator("#near-hand")).to_have_attribute("aria-label", re.compile("hidden"))
    await seat.press("eyes")

    # The match went on with the hint, so the worst of the listed moves leaves it.
    await seat.cut()
    await seat.table.press(seat.control("option").last)
    await expect(seat.notice).to_contain_text("that was not done")
    await seat.mend()
    await seat.table.press(seat.control("option").last)
    await expect(side).to_contain_text(re.compile("Move tried|Mistake"))
    await seat.press("option")
    await expect(seat.words).to_contain_text("move 2")
    await seat.press("copyLink")
    await expect(seat.notice).to_contain_text("is copied")
    link = await page.evaluate("navigator.clipboard.readText()")
    assert re.search(r"#5\.watch0\.[\w-]+&ply=0&line=[^,]+,[^,]+$", link)
    await seat.press("playOut")
    await expect(seat.words).to_contain_text(re.compile("Tap cards|you take one"))
    await page.keyboard.press("1")
    while not await seat.control("confirm").count():
        await seat.table.press(page.locator(".card:enabled[aria-pressed=false]").first)
    await seat.press("confirm")
    await expect(seat.words).to_contain_text(re.compile("move [4-6]"))
    await seat.press("toMatch")
    await expect(seat.words).to_contain_text("the deal")
    await page.goto(link)
    await expect(seat.words).to_contain_text("move 2")
    await expect(seat.control("toMatch")).to_be_visible()


def undecided_round(start, rng):
    """Random moves after which nobody has won."""
    while True:
        game = start
        while game.mover is not None:
            game = game.play(game.mover, rng.choice(legal_moves(game.view(game.mover))))
        if not game.outcome:
            return [write_move(move) for _, move in game.moves]


async def scoring_and_the_next_match(club, first, second):
    for move in undecided_round((await club.table(4)).game, club.rng):
        await (await club.mover(4)).type(move)
    await second.table.caught_up(12)
    await second.press("more", "scoring")
    await expect(second.words).to_contain_text("Round 1 scoring")
    await second.press("goOn")

    await club.first.click(await club.first.slash("resign"), "Yes, resign")
    await club.first.click(club.first.panel, "Rematch")
    await club.second.click(club.second.panel, "Accept rematch")
    await second.press("nextMatch")
    await second.shows(6)


async def tabs_and_revoking(club, http, seat):
    link = (await club.second.slash("hand")).link
    others = [await Tab.open(club, http, link) for _ in range(4)]
    await expect(seat.page.locator("#door-words")).to_contain_text("too many other tabs")
    assert not any([(await tab.catch_up()).socket.closed for tab in others])
    await seat.press("again")
    await seat.shows(6)

    seat.line, before = "silent", await seat.stored()
    await seat.press("more", "revoke")
    await expect(seat.sheet).to_be_visible()
    await expect(seat.notice).to_contain_text("may not have been done")
    await seat.mend()
    assert await seat.stored() == before
    await seat.ask("more", "revoke")
    await expect(seat.page.locator("#door-words")).to_contain_text("no longer opens a table")
    await expect(seat.page.locator(".face")).to_have_count(0)
    assert (await Tab.open(club, http, link)).socket.close_code == 4001


async def test_every_control_does_what_it_says_or_says_that_it_did_not(club, http):
    await club.wait(0.37)  # A real clock is never on a whole second.
    await club.start(deck=DECK, pace="live")
    pressed, sent, seats = set(), set(), []
    async with browsing() as visit:
        for member in (club.first, club.second, None):
            seats.append(seat := Seat(club, await visit(None, PHONE), pressed, sent))
            await seat.page.route_web_socket("**/socket", seat.relay)
            if member:
                await seat.page.goto((await member.slash("hand")).link)
                await seat.table.caught_up(0)
        first, second, third = seats
        await moving_and_giving_time(club, first, second)
        club.dealer.decks = [DECK]
        await resigning_and_a_rematch(club, first, second)

        await a_match_against_the_computer(club, third)
        while await third.control("goOn").count() or not await third.control("study").count():
            await third.control("goOn").evaluate_all("(all) => all[0]?.click()")
        await studying(third)

        await scoring_and_the_next_match(club, first, second)
        await tabs_and_revoking(club, http, second)
    assert (pressed, sent) == (CONTROLS, FRAMES)

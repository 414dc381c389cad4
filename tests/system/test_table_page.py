"""The web table as its players meet it, in real browsers."""

import asyncio
import re
from random import Random

import pytest
from aiohttp.test_utils import unused_port
from playwright.async_api import expect

from benchmarks.rig.players import Ledger, Pair
from benchmarks.rig.process import BotProcess, table_settings
from benchmarks.rig.standin import StandIn
from bot.engine.notation import write_move
from bot.model.match import Status
from bot.words import LANGUAGES
from tests.support.browser import running_demo, visiting
from tests.support.pages import DESKTOP, PHONE, SIDEWAYS, browsing
from tests.support.samples import DECK
from tests.support.servers import workers
from tests.support.table import with_table

pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)
STORING_NOTHING = """for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError") } });
}"""
NOTE_TURNING_CARDS = """() => {
  window.turning = new Set();
  const note = ({ effect: { target } }) => target.matches(".card > *") && turning.add(target);
  new MutationObserver(() => document.getAnimations().forEach(note))
    .observe(document.body, { subtree: true, childList: true });
}"""


@pytest.fixture
def settings(settings):
    return with_table(settings)


async def link_of(member):
    return (await member.slash("hand")).link


async def after(club, ply):
    """Waits for the move at a ply to be stored."""
    async with asyncio.timeout(30):
        while (await club.table()).game.ply <= ply:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    await club.env.settle()


async def play_out(club, pages, each_move=None):
    """A seat with no page plays in its panel."""
    rng = Random(1)
    while (table := await club.table()).match.status is Status.RUNNING:
        game = table.game
        if page := pages.get(game.mover):
            await page.caught_up(game.ply)
            await page.raise_for(game.view(game.mover), rng)
            if each_move:
                await each_move(page, game)
            await page.press(page.confirm)
            await after(club, game.ply)
        else:
            await (await club.mover()).move(rng)
    for page in pages.values():
        await page.caught_up(table.game.ply)


@pytest.mark.parametrize("rules", ["veiled", "classic"])
async def test_a_phone_and_a_desktop_finish_a_match_through_a_restart(club, rules):
    await club.start(rules=rules)

    async def restart_once(page, game):
        if game.ply == 5:
            await club.restart()

    async with browsing() as visit:
        phone, desktop = (
            await visit(await link_of(club.first), PHONE),
            await visit(await link_of(club.second)),
        )
        spectator = await visit(club.board.link, SIDEWAYS)
        await phone.caught_up(0)
        assert phone.page.url.endswith("/table") and "Your turn" in await phone.page.title()
        await play_out(club, {0: phone, 1: desktop, None: spectator}, restart_once)
        await expect(spectator.words).to_contain_text("wins with")
        last_move = await desktop.page.locator("#side li").last.inner_text()
        await expect(desktop.words).to_contain_text(last_move)
        await club.wait(2)
        await expect(phone.page.locator("#watching")).to_have_text("Watching: 1")

        await spectator.press(spectator.button("Study"))
        await expect(spectator.page.locator(".card .face")).to_have_count(13)
        await phone.press(phone.button("Rematch"))
        await desktop.press(desktop.button("Accept rematch"))
        for page in (phone, desktop):
            await expect(page.page.locator("body[data-ply='0']")).to_be_attached()
            assert "#2" in await page.page.title()


@pytest.mark.parametrize("code", LANGUAGES)
async def test_against_a_panel_everything_fits_a_small_phone(club, code):
    club.first.speaks(LANGUAGES[code].locales[0])
    board = await club.first.slash("challenge", opponent=club.second)
    await club.second.use(board, "accept")

    async def fits(page, _game):
        for device in (SIDEWAYS, PHONE):
            await page.resize(device)
            assert not await page.cut_off(), device

    async with browsing() as visit:
        phone = await visit(await link_of(club.first), PHONE)
        await play_out(club, {0: phone}, fits)
        await fits(phone, None)
        assert await phone.page.get_attribute("html", "lang") == code.replace("_", "-")


async def test_a_study_board_opened_at_the_end_keeps_a_mistake_in_sight_at_every_size(club):
    await club.start(deck=DECK)
    await club.play_out()
    async with browsing() as visit:
        link = club.board.link.replace("ply=0", f"ply={(await club.table()).game.ply}")
        table = await visit(link, DESKTOP, locale="de")
        page = table.page
        await page.locator("#chart .dot").first.wait_for(timeout=180_000)
        earlier = page.locator("[data-control=earlierMistake]")
        while await earlier.is_enabled():
            await table.press(earlier)
            for device in (PHONE, SIDEWAYS, DESKTOP):
                await table.resize(device)
                await expect(page.locator(".compared")).to_be_in_viewport(ratio=0.99)
                assert not await table.cut_off(), device
            await expect(page.locator(".option[aria-current]")).to_be_in_viewport(ratio=0.99)
        assert not await table.accessibility_faults()


async def test_the_keyboard_alone_plays_and_axe_finds_nothing(club):
    hostile = club.join("<img src=x> **b** <@1>")
    await club.start(club.first, hostile, deck=DECK)
    async with browsing() as visit:
        table = await visit(await link_of(club.first))
        await table.caught_up(0)
        await expect(table.page.locator("#far-name")).to_have_text("<img src=x> **b** <@1>")
        faults = await table.accessibility_faults()
        for key in ["Tab", *["Tab", "Space"] * 4]:
            await table.page.keyboard.press(key)
        faults += await table.accessibility_faults()
        while await table.page.evaluate("document.activeElement.className") != "main":
            await table.page.keyboard.press("Tab")
        await table.page.keyboard.press("Enter")
        await after(club, 0)
        other = await visit(await link_of(hostile), PHONE)
        assert "hidden" in await other.choices.first.get_attribute("aria-label")
        faults += await other.accessibility_faults()
        for label in ("More", "Resign"):
            await other.press(other.button(label))
            await expect(other.page.locator("#sheet-title")).to_contain_text(
                "Resign" if label == "Resign" else "#1"
            )
            await expect(other.page.locator("dialog li:empty")).to_have_count(0)
            faults += await other.accessibility_faults()
        await other.press(other.button("Yes, resign"))
        await table.page.locator("#far-clock:empty").wait_for(state="attached")
        faults += await table.accessibility_faults()
        dead = await visit(f"{club.settings.public_url}/table#old")
        await expect(dead.page.get_by_role("alert").first).to_contain_text("use /hand in Discord")
        assert faults + await dead.accessibility_faults() == []


async def test_dragging_raises_cards_and_arranges_piles(club):
    await club.start(deck=DECK)
    hand = "".join(card.letter for card in (await club.table()).game.view(0).own.hand)
    async with browsing() as visit:
        table = await visit(await link_of(club.first))
        await table.caught_up(0)
        places = [hand.index(letter) for letter in dict.fromkeys(hand)][:4]
        for place in places:
            await table.choices.nth(place).drag_to(table.words, force=True)
        await table.choices.nth(places[1]).drag_to(table.choices.nth(places[2]))
        await expect(table.page.locator(".effect", has_text="+1?")).to_have_count(8)
        await table.press(table.confirm)
        await after(club, 0)
    a, b, c, d = (hand[place] for place in places)
    assert write_move((await club.table()).game.moves[0][1]) == f"competition {a}{c}/{b}{d}"


async def test_only_a_card_whose_face_changes_turns_over(club):
    await club.start(deck=DECK)
    async with browsing() as visit:
        table = await visit(await link_of(club.second), reduced_motion="no-preference")
        await table.caught_up(0)
        await table.page.evaluate("document.getAnimations().forEach((one) => one.finish())")
        await table.page.evaluate(NOTE_TURNING_CARDS)
        await club.first.type("secret f")
        await table.caught_up(1)
        assert await table.page.evaluate("turning.size") == 1


async def test_a_move_made_while_the_bot_is_down_is_played_once_it_is_back(club):
    await club.start(deck=DECK)
    async with browsing() as visit:
        table = await visit(await link_of(club.first), PHONE)
        await table.caught_up(0)
        await club.env.bot.table.close()
        await expect(table.page.locator("#notice")).to_contain_text("Connecting")
        await table.press(table.choices.first)
        await table.press(table.confirm)
        assert not await table.try_a_move(Random(1))
        await club.restart()
        await table.caught_up(1)
        await expect(table.page.locator("#notice")).to_be_empty()
        await table.page.reload()
        await table.caught_up(1)


async def test_a_player_who_waits_long_for_the_computer_is_told_why(club):
    others, club.dealer.decks = workers(), [DECK]
    await club.first.slash("challenge", opponent=club.computer, level="hard")
    await club.first.click(club.first.panel, "Hint")
    await club.thought()
    (worker,) = workers() - others
    async with browsing() as visit:
        table = await visit(await link_of(club.first), PHONE)
        await table.caught_up(0)
        await table.press(table.choices.first)
        worker.suspend()
        try:
            await table.press(table.confirm)
            await expect(table.words).to_contain_text("can take a minute")
            assert not await table.cut_off()
        finally:
            worker.resume()
        await table.caught_up(2)
        await expect(table.words).not_to_contain_text("can take a minute")


@pytest.mark.parametrize(
    "lost", ["static/draft.js", "static/table.css", "static/de.json", "socket"]
)
async def test_a_page_that_cannot_start_says_so_and_tries_again(club, lost):
    await club.start(deck=DECK)
    async with browsing(errors_expected=True) as visit:
        table, broken = await visit(None, locale="de"), True
        if lost == "socket":
            await table.page.route_web_socket(
                "**/socket", lambda socket: socket.close() if broken else socket.connect_to_server()
            )
        await table.page.route(f"**/{lost}", lambda it: it.abort() if broken else it.continue_())
        await table.page.goto(await link_of(club.first))
        await expect(table.page.locator("#door-words")).to_contain_text("nicht erreichbar")
        broken = False
        await table.caught_up(0)


async def test_a_browser_that_stores_nothing_plays_and_can_reload(club):
    await club.start(deck=DECK)
    async with browsing() as visit:
        table = await visit(None)
        await table.page.add_init_script(STORING_NOTHING)
        await table.page.goto(await link_of(club.first))
        await table.caught_up(0)
        await table.page.reload()
        await table.caught_up(0)
        assert await table.try_a_move(Random(1))
        await after(club, 0)


@pytest.mark.parametrize("device", [PHONE, SIDEWAYS])
async def test_nothing_lies_in_a_phones_safe_margins(club, device):
    await club.start(deck=DECK)
    async with browsing() as visit:
        table = await visit(await link_of(club.first), device)
        await table.caught_up(0)
        await table.press(table.button("More"))
        for edge in ("top", "right", "bottom", "left"):
            name = f"--discord-safe-area-inset-{edge}"
            await table.page.evaluate(
                f"document.documentElement.style.setProperty('{name}', '32px')"
            )
        for part in ("#table", "dialog"):
            box, screen = await table.page.locator(part).bounding_box(), device["viewport"]
            assert min(box["x"], screen["width"] - box["x"] - box["width"]) >= 31.5
            assert min(box["y"], screen["height"] - box["y"] - box["height"]) >= 31.5


async def test_zoom_enlarges_the_words_and_a_contrast_mode_marks_a_raised_card(club):
    await club.start(deck=DECK)
    async with browsing() as visit:
        table, sizes = await visit(await link_of(club.first), forced_colors="active"), []
        await table.caught_up(0)
        for zoom in (1, 4):  # A browser that zooms in gives the page fewer, larger pixels.
            await table.page.set_viewport_size({"width": 1280 // zoom, "height": 720 // zoom})
            size = await table.words.evaluate(
                "(node) => parseFloat(getComputedStyle(node).fontSize)"
            )
            sizes.append(zoom * size)
        assert sizes[1] >= 1.9 * sizes[0]
        await table.press(table.choices.last)
        await expect(table.choices.last).to_have_css("outline-style", "solid")
        await table.press(table.confirm)
        await after(club, 0)


async def test_a_device_whose_clock_changes_shows_the_time_that_is_left(club):
    await club.start(deck=DECK, pace="live")
    async with browsing() as visit:
        table = await visit(await link_of(club.first))
        await table.caught_up(0)
        await table.page.evaluate("Date.now = () => 0")
        await table.page.wait_for_timeout(600)
        assert re.fullmatch(r"5:00|4:\d\d", await table.page.inner_text("#near-clock"))


async def test_the_computer_has_no_clock_and_its_whole_name(club):
    await club.first.slash("challenge", opponent=club.computer, level="easy")
    await club.thought()
    async with browsing() as visit:
        table = await visit(await link_of(club.first), PHONE)
        await expect(table.page.locator("#near-clock")).not_to_be_empty()
        await expect(table.page.locator("#far-clock")).to_be_empty()
        assert await table.page.locator("#far-name").evaluate(
            "(name) => name.scrollWidth <= name.clientWidth"
        )


def test_the_demo_reaches_a_table_against_the_computer_in_one_click():
    with running_demo() as address, visiting(address, **DESKTOP["viewport"]) as visitor:
        page = visitor.live_table()
        page.get_by_role("button", name="Hint").click()
        page.get_by_role("dialog").get_by_text("I suggest").wait_for()
        page.keyboard.press("Escape")
        page.locator("#controls .main").click()
        page.locator("body:not([data-ply='0'])").wait_for()


async def test_on_postgres_each_browser_may_use_another_process(tmp_path, postgres_url):
    ports, rng = [unused_port(), unused_port()], Random(1)
    async with StandIn(2, latency=0).serving() as discord, browsing() as visit:
        shared = {"DATABASE_URL": postgres_url, "SHARD_COUNT": "2"}
        one, other = (
            BotProcess(discord, tmp_path, SHARD_IDS=str(n), **shared, **table_settings(port))
            for n, port in enumerate(ports)
        )
        async with one, other:
            await (pair := Pair(discord, 0, Ledger())).start()
            panels = [await person.command("hand") for person in pair.people]
            await pair.people[0].command("board")
            links = [
                next(p["url"] for p in m.parts if "url" in p)
                for m in (*panels, *list(discord.public.values())[-1:])
            ]
            pages = [
                await visit(link.replace(str(ports[0]), str(port)), device)
                for link, port, device in zip(
                    links, (*ports, ports[1]), (PHONE, DESKTOP, SIDEWAYS), strict=True
                )
            ]
            async with asyncio.timeout(240):
                moves = 0
                while not await pages[2].button("Study").count():
                    for page in pages[:2]:
                        if await page.try_a_move(rng) and (moves := moves + 1) == 5:
                            await other.stop()
                            await other.start()
            await expect(pages[2].words).to_contain_text("wins with")

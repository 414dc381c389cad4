"""The web table in a real browser, played by what is on the page."""

import os
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright

from tests.support.browser import QUIET, chromium
from tests.support.samples import ROOT

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
SIDEWAYS = PHONE | {"viewport": {"width": 640, "height": 360}}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"

_CUT_OFF = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const outside = ({ left, top, right, bottom }) =>
    left < -1 || top < -1 || right > innerWidth + 1 || bottom > innerHeight + 1;
  const overflows = (one) => one.scrollHeight > one.clientHeight + 2;
  const meet = (a, b) =>
    Math.min(a.right, b.right) > Math.max(a.left, b.left) + 1 &&
    Math.min(a.bottom, b.bottom) > Math.max(a.top, b.top) + 1;
  const covered = (one) => all(".effect, #notice:not(:empty)")
    .some((other) => meet(one.getBoundingClientRect(), other.getBoundingClientRect()));
  return [
    ...all("#table :is(button, .player, li, #side, #list):not(#side *, #list *)")
      .filter((one) => outside(one.getBoundingClientRect())),
    ...all("#words").filter(overflows),
    ...all(".count, .name, .player h2").filter(covered),
  ].map((one) => one.textContent);
}"""


def require_built(path):
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("run make activity")


@asynccontextmanager
async def browsing(errors_expected=False):
    """Yields a function that opens a link on a device, and fails on any error of a page."""
    problems = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium(), args=QUIET)

        async def visit(link, device=DESKTOP, **options):
            page = await browser.new_page(**{"reduced_motion": "reduce"} | device | options)
            page.on("pageerror", lambda error: problems.append(error))
            page.on("console", lambda line: "Policy" in line.text and problems.append(line.text))
            if link:
                await page.goto(link)
            return TablePage(page, device.get("has_touch", False))

        yield visit
        await browser.close()
    assert errors_expected or not problems, problems


class TablePage:
    def __init__(self, page, touch=False):
        self.page, self.touch = page, touch
        self.choices = page.locator(".card[tabindex='0']")
        self.confirm = page.locator("#controls .main")
        self.words = page.locator("#words")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    async def press(self, control):
        await (control.tap() if self.touch else control.click())

    async def caught_up(self, ply):
        """Waits for a ply to be shown, and passes any scoring on the way."""
        shown = self.page.locator(f"body[data-ply='{ply}']")
        await shown.or_(self.page.locator("body[data-scoring] #controls .main")).first.wait_for()
        if not await shown.count():
            await self.confirm.evaluate_all(
                "(all) => document.body.dataset.scoring && all[0].click()"
            )
            await shown.wait_for()

    async def raise_for(self, view, rng):
        """Chooses a random move, as the seat with this view."""
        if await self.confirm.count():
            return
        size = 1 if view.offer else rng.choice(view.actions[view.seat])
        for index in rng.sample(range(await self.choices.count()), size):
            await self.press(self.choices.nth(index))

    async def try_a_move(self, rng):
        """Knowing only the page, raises cards until they make a move. Returns whether it did."""
        # One query, since the page may change between two. A move on its way disables its button.
        ready = self.page.locator("body:not([data-scoring], :has(#controls .main:disabled))")
        if not await ready.locator(self.choices).count():
            return False
        while not await self.confirm.count():
            await self.press(self.choices.nth(rng.randrange(await self.choices.count())))
        await self.press(self.confirm)
        return True

    async def resize(self, device):
        await self.page.set_viewport_size(device["viewport"])
        await self.page.evaluate(
            "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
        )

    async def cut_off(self):
        """Whatever is not wholly on the screen, and any name or count that a mark covers."""
        return await self.page.evaluate(_CUT_OFF)

    async def accessibility_faults(self):
        require_built(AXE)
        await self.page.evaluate(AXE.read_text())
        found = (await self.page.evaluate("axe.run()"))["violations"]
        return [(fault["id"], fault["nodes"][0]["html"]) for fault in found]

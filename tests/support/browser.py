"""The demo in a real browser, played by what is on the page."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.samples import ROOT

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@contextmanager
def running_demo(*program, seed=1):
    """Yields the demo's address, and checks that it stops cleanly."""
    env = None if program else {**os.environ, "PYTHONPATH": str(ROOT)}
    command = [*(program or (sys.executable, "-m", "bot.cli")), "demo", "--seed", str(seed)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=env, **pipes) as demo:
        try:
            line = demo.stdout.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+/", line)
            assert address, line + demo.stdout.read()
            yield address[0]
        finally:
            demo.terminate()
            complaints = demo.stdout.read()
    assert (demo.returncode, complaints) == (0, "")


def chromium():
    path = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    return path


@contextmanager
def visiting(address, width, height, scale=1):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=QUIET)
        page = browser.new_page(
            viewport={"width": width, "height": height}, device_scale_factor=scale
        )
        problems = []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("response", lambda reply: reply.ok or problems.append(reply.url))
        page.goto(address)
        yield Visitor(page)
        assert not problems
        browser.close()


class Visitor:
    def __init__(self, page):
        self.page = page
        self.idle()

    def idle(self):
        self.page.wait_for_selector("body[aria-busy=false]")

    def seat(self, index):
        tab = self.page.locator("nav button").nth(index)
        if tab.is_visible():
            tab.click()
        return self.page.locator(".seat").nth(index)

    def panel(self, index):
        return self.page.locator(".seat").nth(index).locator(".private", has_text="Match #").last

    def press(self, place, name):
        place.get_by_role("button", name=name, exact=True).last.click()
        self.idle()

    def skip(self, time):
        self.page.get_by_label("Time", exact=True).select_option(label=time)
        self.idle()

    def command(self, index, name, **options):
        form = self.seat(index).locator("form")
        form.get_by_label("Command").select_option(name)
        for key, value in options.items():
            form.locator(f"[name={key}]").fill(value)
        self.press(form, "Send")

    def live_table(self):
        with self.page.expect_popup() as opened:
            self.page.get_by_role("button", name="Live table").click()
        opened.value.locator(".card[tabindex='0']").first.wait_for()
        return opened.value

    def mover(self):
        for index in (0, 1):
            title = self.panel(index).locator(".heading").text_content()
            if title == "Your turn" or title.startswith("Answer"):
                return index
        return None

    def move(self, index, rng):
        self.seat(index)
        panel = self.panel(index)
        confirm, cards = panel.locator(".style-3"), panel.locator("[value^='hk:card:']")
        if not confirm.count():
            size = int(rng.choice(re.findall(r"(\d)\xa0[A-Z]", panel.text_content()) or "4"))
            for place in rng.sample(range(cards.count()), size):
                cards.nth(place).click()
                self.idle()
        confirm.first.click()
        self.idle()

    def play_a_match(self, rng):
        self.press(self.seat(0), "Challenge Fox")
        self.press(self.seat(1), "Accept")
        while (index := self.mover()) is not None:
            self.move(index, rng)
        expect(self.seat(0).locator(".public").last).to_contain_text("wins with")
        self.page.wait_for_function("[...document.images].every((image) => image.naturalWidth > 0)")
        expect(self.seat(0).locator(".public .picture")).to_have_js_property("naturalWidth", 666)

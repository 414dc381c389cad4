"""A whole match on a small phone, in a real browser, in each language."""

import re
from collections import Counter
from itertools import cycle
from random import Random

import pytest

from bot.words import LANGUAGES
from tests.support.browser import running_demo, visiting

WIDTH, HEIGHT = 360, 640
MEASURE = """(panel) => {
  const all = (selector) => [...panel.querySelectorAll(selector)];
  const box = (one) => one.getBoundingClientRect();
  const chat = box(panel.closest(".scroller"));
  const outside = ({ top, bottom }) => top < chat.top || bottom > chat.bottom;
  const lines = (one) =>
    Math.round(one.offsetHeight / parseFloat(getComputedStyle(one).lineHeight));
  return {
    chat: [chat.width, chat.height],
    hidden: all(".picture, .row button").map(box).filter(outside).length,
    lines: all(".picture + .text > div").reduce((sum, one) => sum + lines(one), 0),
    rows: all("[value^='hk:card:']").map((card) => Math.round(box(card).top)),
  };
}"""


class Player:
    def __init__(self, visitor, index, actions):
        self.visitor, self.index, self.actions = visitor, index, cycle(actions)
        self.panel = visitor.page.locator(".seat").nth(index).locator(".private").last

    def controls(self, verb):
        return self.panel.locator(f"[value^='hk:{verb}:']")

    def look(self):
        """Checks that nothing needs scrolling to, and returns the height of each card."""
        self.visitor.page.wait_for_function("[...document.images].every((i) => i.naturalWidth)")
        seen = self.panel.evaluate(MEASURE)
        assert seen["chat"] == [WIDTH, HEIGHT]
        assert not seen["hidden"] and 0 < seen["lines"] <= 3, (seen, self.panel.inner_text())
        return seen["rows"]

    def tap(self, button):
        button.click()
        self.visitor.idle()

    def move(self, rng):
        """Returns the kind of move, whether it was the round's last, and the taps that it took."""
        self.visitor.seat(self.index)
        cards, rows, taps = self.controls("card"), self.look(), 1
        size, left = (next(self.actions), cards.count()) if rows else (0, None)
        while size and not self.confirms(size):
            self.tap(rng.choice(self.panel.locator(".style-2[value^='hk:card:']").all()))
            taps += 1
            assert self.look() == rows, "a card moved from under the next tap"
        confirm = rng.choice(self.controls("play").all())
        kind = confirm.get_attribute("value").split(":")[-1].split()[0]
        self.tap(confirm)
        return kind, size == left, taps

    def confirms(self, size):
        ids = [button.get_attribute("value") for button in self.controls("play").all()]
        return any(len(re.sub(".* |/", "", id_)) == size for id_ in ids)


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.slow
def test_a_match_takes_few_taps_and_no_scrolling(code):
    with running_demo() as address, visiting(address, WIDTH, HEIGHT) as visitor:
        page = visitor.page
        for index in (0, 1):
            visitor.seat(index).get_by_label("Language").select_option(LANGUAGES[code].locales[0])
            visitor.idle()
        chat = visitor.seat(0).locator(".scroller").bounding_box()["height"]
        page.set_viewport_size({"width": WIDTH, "height": round(2 * HEIGHT - chat)})
        players = [Player(visitor, 0, (1, 2, 3, 4, 4, 3, 2, 1)), Player(visitor, 1, (1, 4, 2, 3))]
        visitor.press(visitor.seat(0), "Challenge Fox")
        players[1].tap(visitor.seat(1).locator("[value^='hk:accept:']"))
        rng, made = Random(code), Counter()
        while movers := [
            p for p in players if p.controls("card").count() + p.controls("play").count()
        ]:
            made[movers[0].move(rng)] += 1
        assert players[0].controls("rematch").count()
    usual = {kind: taps for kind, last, taps in made if not last}
    assert usual == {"secret": 2, "trade-off": 3, "gift": 4, "competition": 5, "take": 1, "pile": 1}
    assert {(kind, taps) for kind, last, taps in made if last} <= {
        ("secret", 1),
        ("gift", 1),
        ("competition", 5),
    }
    assert made["gift", True, 1] and made["competition", True, 5]

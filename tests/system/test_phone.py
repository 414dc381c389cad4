"""A whole match on a small phone, in a real browser, in each language."""

import re
from collections import Counter
from itertools import combinations, combinations_with_replacement, cycle, product
from random import Random

import pytest

from bot.demo.markup import html
from bot.engine.game import Game
from bot.engine.notation import read_cards
from bot.engine.pieces import ACTIONS, Action, Item, Rules, Seat
from bot.screens.draft import numbered
from bot.screens.hand import hand_controls
from bot.screens.parts import ICON
from bot.screens.position_display import Exercise
from bot.words import LANGUAGES, using_language
from tests.support.browser import running_demo, visiting
from tests.support.samples import DECK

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


TOO_LONG = f"""(panel, captions) => captions.filter((caption) => {{
  panel.querySelector(".picture + .text").innerHTML = caption;
  return ({MEASURE})(panel).lines > 3;
}})"""


class Player:
    def __init__(self, visitor, index, actions):
        self.visitor, self.index, self.actions = visitor, index, enumerate(cycle(actions), 1)
        self.panel = visitor.page.locator(".seat").nth(index).locator(".private").last

    def controls(self, verb):
        return self.panel.locator(f"[value^='hk:{verb}:']")

    def look(self):
        """Checks that nothing needs scrolling to, and returns the height of each card."""
        self.visitor.page.wait_for_function("[...document.images].every((i) => i.naturalWidth)")
        seen = self.panel.evaluate(MEASURE)
        assert seen["chat"] == pytest.approx([WIDTH, HEIGHT], abs=1)
        assert not seen["hidden"] and bool(seen["rows"]) <= seen["lines"] <= 3, (
            seen,
            self.panel.inner_text(),
        )
        return seen["rows"]

    def tap(self, button):
        button.click()
        self.visitor.idle()

    def move(self, rng):
        """Returns the kind of move, whether it was the round's last, and the taps that it took."""
        self.visitor.seat(self.index)
        rows, taps = self.look(), 1
        turn, size = next(self.actions) if rows else (1, 0)
        while size and not self.confirms(size):
            self.tap(rng.choice(self.panel.locator(".style-2[value^='hk:card:']").all()))
            taps += 1
            assert self.look() == rows, "a card moved from under the next tap"
        confirm = rng.choice(self.controls("play").all())
        kind = confirm.get_attribute("value").split(":")[-1].split()[0]
        self.tap(confirm)
        return kind, turn % 4 == 0, taps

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
        ("trade-off", 1),
        ("secret", 1),
        ("gift", 1),
        ("competition", 5),
    }
    assert made["gift", True, 1] and made["competition", True, 5]


def every_caption():
    """Each thing that can stand between the picture and the cards, with every card in it."""
    view = Game.start(Rules.VEILED, read_cards(DECK)).view(Seat.FIRST)
    raisings = [cards for size in range(4) for cards in combinations_with_replacement(Item, size)]
    raisings += [(*pile, *pile) for pile in product(Item, repeat=2)] + [tuple(Item)]
    lefts = [ACTIONS, *combinations(ACTIONS, 3), (Action.COMPETITION,)]
    for rules, left, cards in product(Rules, lefts, raisings):
        seen = Exercise("", view._replace(rules=rules, actions=(left, left)))
        (caption, *_), _ = hand_controls(seen, numbered(cards))
        yield html(ICON.sub("<:hk_tea:1>\xa0", caption).replace(" ×", "\xa0×"), {})


@pytest.mark.slow
def test_no_caption_takes_more_than_three_lines():
    with running_demo() as address, visiting(address, WIDTH, HEIGHT) as visitor:
        visitor.command(0, "puzzle")
        panel, long = visitor.seat(0).locator(".private"), []
        for language in LANGUAGES.values():
            with using_language(language):
                long += panel.evaluate(TOO_LONG, sorted(set(every_caption())))
    assert not long

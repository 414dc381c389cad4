"""What is in view on a small phone and on a laptop, in a real browser, in each language."""

import re
from collections import Counter
from contextlib import contextmanager
from itertools import combinations, combinations_with_replacement, cycle, product
from math import inf
from random import Random

import pytest
from playwright.sync_api import expect

from bot.art import tiles
from bot.demo.markup import html
from bot.engine.game import Game
from bot.engine.notation import read_cards, read_move
from bot.engine.pieces import ACTIONS, Action, Item, Rules, Seat
from bot.learning.lesson_screens import MOVES
from bot.screens.hand import hand_controls, numbered
from bot.screens.match_display import Exercise
from bot.screens.parts import ICON
from bot.words import LANGUAGES, say, translate, using_language
from tests.support.browser import running_demo, visiting
from tests.support.exercises import LESSON, picks
from tests.support.samples import DECK

PHONE, LAPTOP = (360, 640), (1366, 560)
"""The page's width and the chat's height. A laptop's is what Discord leaves of 768 pixels."""
WORDS = ".picture + .text:not(:has(~ .picture))"
"""What stands between the table and the controls."""
MEASURE = f"""(panel) => {{
  const all = (selector) => [...panel.querySelectorAll(selector)];
  const box = (one) => one.getBoundingClientRect();
  const chat = box(panel.closest(".scroller"));
  const outside = ({{ top, bottom }}) => top < chat.top || bottom > chat.bottom;
  const lines = (one) =>
    Math.round(one.offsetHeight / parseFloat(getComputedStyle(one).lineHeight));
  const table = box(all(".picture").at(-1));
  return {{
    height: box(panel).height,
    hidden: all("{WORDS}, .picture ~ .row button").map(box).filter(outside).length,
    cut: Math.max(0, chat.top - table.top) / table.width * {tiles.WIDTH},
    lines: all("{WORDS} > div").reduce((sum, one) => sum + lines(one), 0),
    rows: all("[value^='hk:card:']").map((card) => Math.round(box(card).top)),
  }};
}}"""
TOO_LONG = f"""(panel, captions) => captions.filter(([caption, room]) => {{
  panel.querySelector("{WORDS}").innerHTML = caption;
  return ({MEASURE})(panel).lines > room;
}})"""
ABOVE_THEIR_CARDS = tiles.HEADER + tiles.BAR
ABOVE_THE_GEISHAS = ABOVE_THEIR_CARDS + tiles.STACK
TALLEST_PANEL = 800
SLOW = 120_000
MISTAKES = ("secret e", "trade-off ee", "take d", "gift dff", "pile 2", "competition af/df")


@contextmanager
def demo_in(code):
    with running_demo() as address, visiting(address, *PHONE) as visitor:
        for index in (1, 0):
            visitor.seat(index).get_by_label("Language").select_option(LANGUAGES[code].locales[0])
            visitor.idle()
        resize(visitor, *PHONE)
        yield visitor


def resize(visitor, width, height):
    """Gives the chat that height, whatever the demo's own bars take."""
    visitor.page.set_viewport_size({"width": width, "height": height})
    chat = visitor.page.locator(".current .scroller").bounding_box()["height"]
    visitor.page.set_viewport_size({"width": width, "height": round(2 * height - chat)})


class Player:
    def __init__(self, visitor, index, actions=()):
        self.visitor, self.index, self.actions = visitor, index, enumerate(cycle(actions), 1)
        self.seat = visitor.page.locator(".seat").nth(index)
        self.panel = self.seat.locator(".private:has(.container)").last
        self.pings = 0

    def controls(self, verb):
        return self.panel.locator(f"[value^='hk:{verb}:']")

    def look(self, may_cut=0):
        """Checks that the controls, their words and the table, from `may_cut` down, show."""
        self.visitor.page.wait_for_function("[...document.images].every((i) => i.naturalWidth)")
        seen = self.panel.evaluate(MEASURE)
        assert not seen["hidden"] and seen["cut"] <= may_cut, (seen, self.seat.inner_text())
        return seen

    def reads(self, words, may_cut=ABOVE_THE_GEISHAS):
        """Checks that the words stand by the controls and in view, on a laptop and on a phone."""
        expect(self.panel.locator(WORDS).first).to_contain_text(
            words.replace("**", ""), timeout=SLOW
        )
        resize(self.visitor, *LAPTOP)
        self.look(may_cut=inf)
        resize(self.visitor, *PHONE)
        self.look(may_cut)

    def be_pinged(self):
        self.visitor.skip("A minute")
        self.pings += self.seat.locator(".private ~ .pinged:last-child").count()

    def tap(self, button):
        button.click()
        self.visitor.idle()

    def move(self, rng):
        """Returns the kind of move, whether it was the round's last, and the taps that it took."""
        self.visitor.seat(self.index)
        seen, taps = self.look(), 1
        assert seen["height"] <= TALLEST_PANEL
        turn, size = next(self.actions) if seen["rows"] else (1, 0)
        if turn % 4:  # A round's last move may play itself instead.
            self.be_pinged()
        rows = self.look(ABOVE_THEIR_CARDS)["rows"]
        while size and not self.confirms(size):
            self.tap(rng.choice(self.panel.locator(".style-2[value^='hk:card:']").all()))
            taps += 1
            assert self.look(tiles.HEADER)["rows"] == rows, "a card moved from under the next tap"
        confirm = rng.choice(self.controls("play").all())
        kind = confirm.get_attribute("value").split(":")[-1].split()[0]
        self.tap(confirm)
        return kind, turn % 4 == 0, taps

    def raise_cards(self, notation):
        for card in picks(
            "".join(card.letter for card in getattr(read_move(notation), "cards", ()))
        ):
            self.tap(self.panel.locator(f"[value^='hk:card:'][value$=':{card}']"))

    def confirm(self, notation):
        plays = self.controls("play")
        self.tap(plays if plays.count() == 1 else self.panel.locator(f"[value$=':{notation}']"))

    def confirms(self, size):
        ids = [button.get_attribute("value") for button in self.controls("play").all()]
        return any(len(re.sub(".* |/", "", id_)) == size for id_ in ids)


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.slow
def test_a_match_takes_few_taps_and_no_scrolling(code):
    with demo_in(code) as visitor:
        players = [Player(visitor, 0, (1, 2, 3, 4, 4, 3, 2, 1)), Player(visitor, 1, (1, 4, 2, 3))]
        visitor.press(visitor.seat(0), "Challenge Fox")
        players[1].tap(visitor.seat(1).locator("[value^='hk:accept:']"))
        rng, made = Random(code), Counter()
        while movers := [
            p for p in players if p.controls("card").count() + p.controls("play").count()
        ]:
            made[movers[0].move(rng)] += 1
        assert players[0].controls("rematch").count()
    assert all(player.pings >= 3 for player in players), "each had pings under their panel"
    usual = {kind: taps for kind, last, taps in made if not last}
    assert usual == {"secret": 2, "trade-off": 3, "gift": 4, "competition": 5, "take": 1, "pile": 1}
    assert {(kind, taps) for kind, last, taps in made if last} <= {
        ("trade-off", 1),
        ("secret", 1),
        ("gift", 1),
        ("competition", 5),
    }
    assert made["gift", True, 1] and made["competition", True, 5]


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.slow
def test_the_lesson_says_what_to_do_and_what_was_wrong_by_its_controls(code):
    with demo_in(code) as visitor, using_language(LANGUAGES[code]):
        learner = Player(visitor, 0)
        visitor.seat(0).get_by_label("Command").select_option("learn")
        visitor.press(visitor.seat(0), "Send")
        learner.reads("")
        learner.tap(learner.controls("lesson"))
        for (idea, task, _), right, wrong in zip(MOVES, LESSON, MISTAKES, strict=True):
            learner.reads(translate(idea))
            learner.raise_cards(wrong)
            learner.reads(translate(task))
            learner.confirm(wrong)
            learner.reads(say("Not quite."))
            learner.raise_cards(right)
            learner.confirm(right)
        learner.reads("")


@pytest.mark.parametrize("code", ["en", "de", "fr"])
@pytest.mark.slow
def test_a_hint_stands_by_the_controls_also_over_a_ping(code):
    with demo_in(code) as visitor, using_language(LANGUAGES[code]):
        player = Player(visitor, 0)
        suggest = say("**Hint:** I suggest {move}.", move="…").partition("…")[0]
        visitor.press(visitor.seat(0), "Play the computer")
        for _ in range(4):
            player.controls("hint").or_(player.controls("play")).first.wait_for(timeout=SLOW)
            if player.controls("hint").count():
                player.tap(player.controls("hint"))
                player.panel.get_by_text(suggest.split("**")[1]).wait_for(timeout=SLOW)
                # A slow start brings a note that the computer is waking.
                for note in player.seat.locator(".private:not(:has(.container)) button").all():
                    note.click()
                player.be_pinged()
                player.reads(suggest, may_cut=inf)
            player.tap(player.panel.locator(".style-3"))
    assert player.pings


def every_caption():
    """Each thing that can stand between the picture and the cards, and its room in lines."""
    view = Game.start(Rules.VEILED, read_cards(DECK)).view(Seat.FIRST)
    raisings = [cards for size in range(4) for cards in combinations_with_replacement(Item, size)]
    raisings += [(*pile, *pile) for pile in product(Item, repeat=2)] + [tuple(Item)]
    lefts = [ACTIONS, *combinations(ACTIONS, 3), (Action.COMPETITION,)]
    for rules, left, cards in product(Rules, lefts, raisings):
        seen = Exercise("", view._replace(rules=rules, actions=(left, left)))
        for beginner in (False, True):
            (caption, *_), _ = hand_controls(seen, numbered(cards), beginner)
            shown = html(ICON.sub("<:hk_tea:1>\xa0", caption).replace(" ×", "\xa0×"), {})
            yield shown, 5 if beginner and not cards else 3


@pytest.mark.slow
def test_a_caption_takes_three_lines_and_a_beginners_five():
    with running_demo() as address, visiting(address, *PHONE) as visitor:
        visitor.command(0, "puzzle")
        panel, long = visitor.seat(0).locator(".private"), []
        for language in LANGUAGES.values():
            with using_language(language):
                long += panel.evaluate(TOO_LONG, sorted(set(every_caption())))
    assert not long

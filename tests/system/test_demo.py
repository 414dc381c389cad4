import urllib.error
import urllib.request
from random import Random

import pytest
from playwright.sync_api import expect

from bot.demo.markup import html
from bot.screens.parts import DOTS
from tests.support.browser import running_demo, visiting


@pytest.mark.parametrize(("width", "height"), [(1280, 800), (390, 844)])
@pytest.mark.slow
def test_one_person_plays_a_whole_match_in_a_browser(width, height, tmp_path):
    with running_demo() as address, visiting(address, width, height) as visitor:
        visitor.play_a_match(Random(1))
        visitor.command(1, "history")
        expect(visitor.seat(1).locator(".private").last).to_contain_text("against @Crane")
        assert visitor.page.evaluate("document.documentElement.scrollWidth") <= width
    assert not list(tmp_path.iterdir()), "the demo has a database of its own"


@pytest.mark.slow
def test_old_messages_keep_their_place_a_double_click_is_quiet_and_thinking_shows():
    with running_demo() as address, visiting(address, 390, 844) as visitor:
        page, seat = visitor.page, visitor.seat(0)
        sent = page.evaluate("fetch('/state').then((reply) => reply.json())")

        def showing(*numbers):
            text = [{"type": 10, "html": f"message {number}"} for number in numbers]
            messages = [{"id": str(n), "parts": [t]} for n, t in zip(numbers, text, strict=True)]
            sent["seats"][0]["messages"] = messages
            page.route("**/state", lambda route: route.fulfill(json=sent))
            expect(seat.locator(".text")).to_have_text([part["html"] for part in text])

        showing(2, 3, 4)
        showing(1, 2, 4)
        page.unroute("**/state")

        visitor.press(seat, "Challenge Fox")
        visitor.seat(1).get_by_role("button", name="Accept").dblclick()
        visitor.idle()
        visitor.move(visitor.mover(), Random(1))
        visitor.move(visitor.mover(), Random(1))
        visitor.press(visitor.seat(0), "More")
        visitor.press(visitor.seat(0), "Resign")
        visitor.seat(0).get_by_role("button", name="Yes, resign").dblclick(delay=150)
        visitor.idle()
        expect(page.locator("#problem")).to_be_hidden()
        visitor.press(visitor.seat(0), "Review")
        expect(seat.get_by_role("status")).to_have_text("Hanamikoji is thinking…")


@pytest.mark.slow
def test_each_seat_has_a_language_of_its_own():
    with running_demo() as address, visiting(address, 390, 844) as visitor:
        visitor.seat(1).get_by_label("Language").select_option("ja")
        expect(visitor.seat(1).get_by_label("Command")).to_contain_text("花見小路")
        visitor.command(1, "rules")
        visitor.command(0, "rules")
        expect(visitor.seat(1).locator(".private")).to_contain_text("芸妓")
        expect(visitor.seat(1).get_by_label("Language")).to_have_value("ja")
        expect(visitor.seat(0).locator(".private")).to_contain_text("geishas")


@pytest.mark.slow
def test_a_seat_can_be_any_member_in_either_server_or_a_dm():
    with running_demo() as address, visiting(address, 390, 844) as visitor:
        for index, label, choice in (
            (0, "Place", "Garden"),
            (1, "Member", "Koi"),
            (1, "Place", "DM with the bot"),
        ):
            visitor.seat(index).get_by_label(label).select_option(choice)
            visitor.idle()
        for index in (0, 1):
            visitor.press(visitor.seat(index), "Find an opponent")
        expect(visitor.seat(1).locator(".public")).to_contain_text("@Koi")
        expect(visitor.seat(0).locator(".public")).not_to_contain_text("Koi")
        visitor.move(visitor.mover(), Random(1))
        for index in (0, 1):
            visitor.seat(index).get_by_label("Place").select_option("Group DM")
            visitor.idle()
        visitor.press(visitor.seat(0), "Challenge Koi")
        visitor.press(visitor.seat(1), "Accept")
        expect(visitor.seat(0).locator(".public")).to_contain_text("no clock")


@pytest.mark.slow
def test_stand_ins_fill_a_tournament_and_play_by_themselves():
    with running_demo() as address, visiting(address, 390, 844) as visitor:
        form = visitor.seat(0).locator("form")
        form.get_by_label("Command").select_option("tournament create")
        form.locator("[name=name]").fill("Cup")
        form.locator("[name=format]").select_option("knockout")
        visitor.press(form, "Send")
        visitor.press(visitor.page, "Stand-ins")
        visitor.command(0, "tournament start")
        standings = visitor.seat(0).locator(".public").nth(1)  # After the greeting.
        expect(standings).to_contain_text("Semi-final", timeout=240_000)


@pytest.mark.slow
def test_stand_ins_check_in_and_score_in_an_arena_that_a_phone_joins_late():
    with running_demo() as address, visiting(address, 360, 640) as visitor:
        form = visitor.seat(0).locator("form")
        form.get_by_label("Command").select_option("tournament create")
        form.locator("[name=format]").select_option("arena")
        for option, value in {"name": "Night", "starts": "16m", "minutes": "30"}.items():
            form.locator(f"[name={option}]").fill(value)
        visitor.press(form, "Send")
        visitor.press(visitor.page, "Stand-ins")
        visitor.skip("A minute")
        arena = visitor.seat(1).locator(".public").nth(1)  # After the greeting.
        expect(arena).to_contain_text("Turtle\xa0✓", timeout=60_000)
        for _ in range(15):
            visitor.skip("A minute")
        visitor.press(arena, "Join")
        expect(arena).to_contain_text("6 players")
        expect(arena).to_contain_text("2 (1)", timeout=240_000)
        assert visitor.page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.slow
def test_the_demo_answers_no_other_site_and_reads_no_settings(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "nonsense")
    with running_demo() as address:
        assert urllib.request.urlopen(f"{address}state").status == 200
        for headers in ({"Origin": "http://elsewhere.example"}, {"Host": "elsewhere.example"}):
            with pytest.raises(urllib.error.HTTPError, match="403"):
                urllib.request.urlopen(urllib.request.Request(f"{address}state", headers=headers))


def test_marker_colours_need_no_emoji_font():
    for colour, dot in DOTS.items():
        assert f'class="circle {colour.value}"' in html(dot, {})


def test_text_never_becomes_html():
    shown = html("**hi** <@1> <script>", {1: "<b>"})
    assert shown == (
        '<div class="line"><strong>hi</strong> <span class="mention">@&lt;b&gt;</span> '
        "&lt;script&gt;</div>"
    )


def test_the_demo_restarts_on_its_data_and_moves_the_tables_clock():
    with running_demo() as address, visiting(address, 1280, 800) as visitor:
        table = visitor.live_table()
        expect(table.locator("#near-clock")).to_contain_text("48")
        visitor.skip("Restart the bot")
        visitor.skip("A day")
        expect(table.locator("#near-clock")).to_contain_text("24", timeout=30_000)


def newcomers_evening(visitor, look=lambda _step: None):
    """From the bot's greeting to a puzzle, with no command. `look` is told of each step."""
    seat, rng = visitor.seat(0), Random(1)
    greeting, latest = seat.locator(".public").first, seat.locator(".private").last
    look("greeting")
    visitor.press(greeting, "Learn")
    look("lesson")
    visitor.press(latest, "Next")
    for taps in ("b", "ab", "take c", "eee", "pile 1", "adff"):
        if " " in taps:
            latest.locator(f"[value$=':{taps}']").click()
        else:
            for place, card in enumerate(taps):
                latest.locator(f"[value$=':{card}{taps[:place].count(card)}']").click()
                visitor.idle()
            latest.locator(".style-3").click()
        visitor.idle()
    visitor.press(latest, "Next")
    look("ready")
    visitor.press(latest, "Play the computer")
    review = visitor.panel(0).get_by_role("button", name="Review")
    choices = visitor.panel(0).locator("[value^='hk:play:'], [value^='hk:card:']:enabled")
    while review.or_(choices).first.wait_for() or not review.count():
        visitor.move(0, rng)
    look("result")
    visitor.press(visitor.panel(0), "Review")
    expect(latest).to_contain_text("Accuracy", timeout=240_000)
    look("review")
    visitor.press(greeting, "Today’s puzzle")
    expect(latest).to_contain_text("Difficulty 1 of 7 · Veiled")
    look("puzzle")


@pytest.mark.slow
def test_a_new_member_needs_no_command():
    with running_demo() as address, visiting(address, 360, 640) as visitor:
        newcomers_evening(visitor)
        assert visitor.page.evaluate("document.documentElement.scrollWidth") <= 360

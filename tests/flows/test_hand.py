"""The hand as buttons: raising cards, the scoring's moment, kept pictures, a buried panel."""

import re

import pytest
from simcord.backend.errors import BackendError
from simcord.components import walk_components
from simcord.http import router

from bot.model.limits import BEGINNERS_MATCHES, HOUR
from tests.conftest import Request
from tests.support.exercises import picks
from tests.support.samples import DECK
from tests.support.tour import two_rounds


def confirmed(panel):
    return [panel.buttons[label]["custom_id"].rpartition(":")[2] for label in panel.moves]


async def at_the_second_round(club):
    record = two_rounds("veiled")
    club.dealer.decks = [round_["deck"] for round_ in record["rounds"]]
    await club.start()
    for ply, move in enumerate(record["rounds"][0]["moves"]):
        mover = await club.mover()
        await mover.press(mover.panel, f"hk:play:1:{ply}:{move}")


@pytest.mark.parametrize(
    ("cards", "line", "label", "move"),
    [
        ("f", "**Secret:** Tea\n-# Hidden, scores for you", "Keep as Secret", "secret f"),
        ("ba", "**Trade Off:** Flute, Fan\n-# Discarded unseen", "Trade off", "trade-off ab"),
        ("gff", "**Gift:** Tea ×2, Blossom\n-# They take 1", "Offer this Gift", "gift ffg"),
        (
            "gadb",
            "Parasol + hidden (Fan)\nBlossom + hidden (Flute)",
            "Offer these piles",
            "competition db/ga",
        ),
    ],
)
async def test_the_number_of_raised_cards_is_the_action(club, cards, line, label, move):
    await club.start(deck=DECK)
    panel = await club.first.tap(club.first.panel, *picks(cards))
    assert line in panel and panel.moves == [label] and confirmed(panel) == [move]
    assert panel.raised == sorted(picks(cards))
    assert all(("↑" in card["label"]) == (card["style"] == 1) for card in panel.cards.values())
    assert [card["label"][-1] for card in panel.cards.values()] == list("2233445")
    assert panel.cards["g0"]["emoji"]["name"] == "hk_blossom"


async def test_classic_piles_show_all_four_cards(club):
    await club.start(deck=DECK, rules="classic")
    panel = await club.first.tap(club.first.panel, "g0", "a0", "d0", "b0")
    assert "Flute + Blossom\nFan + Parasol" in panel


async def test_a_second_tap_lowers_that_very_card_and_five_are_too_many(club):
    await club.start(deck=DECK)
    panel = await club.first.tap(club.first.panel, "f1", "a0", "b0", "d0", "g0")
    assert "Too many" in panel and not panel.moves
    await club.first.tap(panel, "a0")
    assert panel.raised == ["b0", "d0", "f1", "g0"] and confirmed(panel) == ["competition dg/fb"]


@pytest.mark.parametrize("page", ["panel", "lesson"])
async def test_quick_taps_all_count_in_the_order_in_which_they_were_made(club, page, monkeypatch):
    if page == "panel":
        await club.start(deck=DECK)
        page = club.first.panel
    else:
        page = await club.first.use(await club.first.slash("learn"), "lesson")
    cards, events = list(page.cards)[:2:-1], []
    with monkeypatch.context() as patch:
        patch.setattr(club.env.backend, "emit", lambda *event: events.append(event))
        clicks = [club.first.send_click(page, page.cards[card]["custom_id"]) for card in cards]
    for event in reversed(events):
        club.env.backend.emit(*event)
    await club.env.settle()
    piles = sorted(top[0] + under[0] for top, under in (cards[:2], cards[2:]))
    assert all(click.acknowledged for click in clicks)
    assert confirmed(page) == [f"competition {'/'.join(piles)}"]


async def test_a_stale_tap_raises_nothing(club):
    await club.under_way()
    panel = club.first.panel
    assert "played nothing" in await club.first.press(panel, "hk:card:1:0:a0")
    assert "do not know that control" in await club.first.press(panel, "hk:card:1:2:a3")
    assert not panel.raised and not panel.moves


@pytest.mark.parametrize("later_taps", [("a0", "b0"), ("g0",)])
async def test_a_confirming_button_from_before_the_latest_taps_plays_nothing(club, later_taps):
    await club.start(deck=DECK)
    panel = await club.first.tap(club.first.panel, "g0")
    await club.first.tap(panel, *later_taps)
    assert "played nothing" in await club.first.press(panel, "hk:play:1:0:secret g")
    assert (await club.table()).game.ply == 0


async def test_raised_cards_outlast_more_and_a_restart(club):
    await club.start(deck=DECK)
    panel = await club.first.tap(club.first.panel, "f1", "a0")
    await club.first.click(await club.first.click(panel, "More"), "Back")
    await club.first.click(await club.first.behind_more(panel, "Resign"), "Keep playing")
    await club.restart(crash=True)
    await club.first.tap(panel, "g0")
    assert panel.raised == ["a0", "f1", "g0"] and confirmed(panel) == ["gift afg"]


async def test_text_mode_has_the_cards_names_and_all_that_the_picture_shows(club):
    await club.second.use(await club.second.slash("preferences"), "prefer:display", ["text"])
    await club.start(deck=DECK)
    await club.first.type("gift dff")
    panel = club.second.panel
    assert "**Parasol:** they get Tea ×2.\n**Tea:** they get Parasol, Tea." in panel
    await club.second.click(panel, "Take Parasol")
    await club.second.tap(panel, "g0")
    assert list(panel.buttons)[:2] == ["Flute 2", "Fan 2"] and "↑Blossom 5" in panel.buttons
    for words in ("Tea, 4 charm: you 0, opponent 2.", "Unseen cards: ", "**Your hand:** Flute"):
        assert words in panel
    await club.second.use(panel, "play")
    for move in ("competition ab/eg", "pile 1", "gift bde", "take b", "secret a"):
        await (await club.mover()).type(move)
    assert "took Fan; you got Parasol and Shamisen" in club.second.panel


async def test_only_a_beginner_gets_the_actions_explained(club):
    for _ in range(BEGINNERS_MATCHES):
        await club.quick_win(club.first, club.second)
    await club.start(club.first, club.onlooker, deck=DECK)
    assert "Gift: they take" not in club.first.panel
    await club.first.type("secret f")
    assert "Gift: they take" in club.onlooker.panel
    assert "3 cards, Gift:" in await club.first.click(club.first.panel, "More")


async def test_a_scoring_is_one_picture_that_goes_at_the_first_tap(club):
    await at_the_second_round(club)
    mover, waiting = club.second.panel, club.first.panel
    for panel in (mover, waiting):
        assert list(panel.files) == ["scoring.png"] and "round 2 begins" in panel
        assert "Secret was" in panel.alt and "Secret was" not in panel
    card = next(iter(mover.cards))
    await club.second.tap(mover, card, card)
    assert list(mover.files) == ["table.png"] and "round 2 begins" not in mover
    await club.second.use(await club.second.tap(mover, card), "play")
    assert list(waiting.files) == ["scoring.png"], "they have not tapped yet"
    await club.first.click(await club.first.click(waiting, "More"), "Back")
    assert list(waiting.files) == ["table.png"]


async def test_a_scoring_that_came_and_went_unseen_is_shown_again(club):
    await at_the_second_round(club)
    await club.wait(HOUR)
    assert list((await club.second.click(club.second.panel, "Refresh")).files) == ["scoring.png"]


@pytest.fixture(params=["keeps", "refuses", "drops"])
def discord_way(request, requests, monkeypatch):
    """Discord's docs leave open what becomes of a gallery whose file an edit keeps."""
    dispatch = router.dispatch

    def dispatching(backend, method, path, *, json=None, **rest):
        body = json.get("data", json) if isinstance(json, dict) else {}
        if request.param != "keeps" and any(
            "filename" not in f for f in body.get("attachments") or ()
        ):
            if request.param == "refuses":
                requests.append(Request(method, path, json, {}))
                raise BackendError(400, 50035, "Invalid Form Body")
            for part in walk_components(body["components"]):
                part["components"] = [p for p in part.get("components", ()) if p["type"] != 12]
                if not part["components"]:
                    del part["components"]
            body["attachments"] = []
        return dispatch(backend, method, path, json=json, **rest)

    monkeypatch.setattr(router, "dispatch", dispatching)
    return request.param


@pytest.mark.parametrize("page", ["panel", "lesson"])
async def test_a_tap_uploads_nothing_if_discord_keeps_pictures(club, requests, discord_way, page):
    await club.start(deck=DECK)
    if page == "panel":
        page = club.first.panel
    else:
        page = await club.first.use(await club.first.slash("learn"), "lesson")
    picture, uploads = page.files, []
    for card in list(page.cards)[:3]:
        before = len(requests)
        await club.first.tap(page, card)
        uploads.append([len(request.files) for request in requests[before:]])
        assert page.files == picture and card in page.raised
    assert uploads == ([[0]] * 3 if discord_way == "keeps" else [[0, 1], [1], [1]])


async def test_a_test_of_the_channel_says_whether_pictures_are_kept(club, discord_way):
    report = await club.admin.click(await club.admin.slash("settings"), "Test this channel")
    assert "50035" not in report, "it is no fault, whichever way Discord goes"
    assert ("uploads nothing" if discord_way == "keeps" else "sends it again") in report


async def test_a_buried_panel_comes_to_the_bottom_when_its_turn_begins(club):
    await club.start(deck=DECK)
    old = club.second.panel
    for number in range(2):
        await club.start(club.join(f"a{number}"), club.join(f"b{number}"))
    await club.onlooker.actor.send(club.channel, "good luck")
    assert club.second.panel.id == old.id
    await club.first.type("secret f")
    (panel,) = club.second.panels
    assert panel.id == club.second.messages[-1].id != old.id and "Your turn" in panel
    await club.second.move(club.rng)
    await (await club.mover()).move(club.rng)
    assert [seen.id for seen in club.second.panels] == [panel.id], "nothing has come since"


async def buried_panel(club):
    await club.start(deck=DECK)
    for words in ("one", "two", "three"):
        await club.onlooker.actor.send(club.channel, words)
    return club.second.panel


async def test_a_panel_that_cannot_be_sent_anew_stays_and_is_redrawn(club):
    old = await buried_panel(club)
    club.env.inject_error("POST", "/webhooks/*", status=403, code=50013, times=None)
    await club.first.press(club.first.panel, "hk:play:1:0:secret f")
    assert [seen.id for seen in club.second.panels] == [old.id] and "Your turn" in old


async def test_a_click_on_a_panel_that_has_just_moved_leaves_the_new_one(club):
    old = await buried_panel(club)
    await club.first.press(club.first.panel, "hk:play:1:0:secret f")
    club.second.send_click(old, "hk:refresh:1")
    await club.env.settle()
    (panel,) = club.second.panels
    assert panel.id != old.id and "Your turn" in panel


@pytest.mark.parametrize("cards", [3, 4])
async def test_a_rounds_first_offer_is_answered_over_its_own_table(club, cards):
    await at_the_second_round(club)
    await club.second.tap(club.second.panel, *list(club.second.panel.cards)[:cards])
    await club.second.use(club.second.panel, "play")
    panel = club.first.panel
    assert list(panel.files) == ["table.png"] and "round 2 begins" in panel
    assert "The table in round 2" in panel.alt and "On offer: " in panel.alt
    assert list((await club.first.click(panel, "Round 1 scoring")).files) == ["scoring.png"]
    await club.first.click(panel, panel.moves[0])
    assert list(panel.files) == ["table.png"] and "Round 1 scoring" not in panel.buttons


async def test_sixteen_matches_leave_only_their_boards_and_the_pings_that_still_wait(club):
    pairs = [(club.join(f"a{n}"), club.join(f"b{n}")) for n in range(16)]
    for first, second in pairs:
        challenge = await first.slash("challenge", opponent=second)
        await club.wait(16 * 60)
        await second.click(challenge, "Accept")
    assert len(club.public) == 32
    for number, (first, second) in enumerate(pairs, 1):
        (ping,) = (seen for seen in club.alerts if seen.notified == [first.id])
        panel = await first.click(ping, "My hand")
        assert panel.cards and panel.id == first.messages[-1].id
        await first.behind_more(panel, "Resign")
        await first.click(panel, "Yes, resign")
        for result in club.results:
            await second.click(result, "See how it ended")
        assert len(club.public) == 32 - number
    assert all(re.match("### Hanamikoji", seen.text) for seen in club.public)


async def test_preferred_rules_and_pace_apply_to_ones_own_challenges_and_searches(club):
    page = await club.first.slash("preferences")
    await club.first.use(page, "prefer:rules", ["classic"])
    await club.first.use(page, "prefer:pace", ["live"])
    await club.restart()
    mine, typed, theirs = (
        await club.first.slash("challenge", opponent=club.second),
        await club.first.slash("challenge", opponent=club.onlooker, rules="veiled"),
        await club.second.slash("challenge", opponent=club.onlooker),
    )
    assert "Classic rules" in mine and "Live pace" in mine
    assert "Veiled rules" in typed and "Live pace" in typed
    assert "Veiled rules" in theirs and "Relaxed pace" in theirs
    assert re.search("(?i)classic rules.*live pace", (await club.first.slash("find")).text, re.S)
    await club.first.use(page, "prefer:pace", ["server"])
    assert "Relaxed pace" in await club.first.slash("challenge", opponent=club.admin)

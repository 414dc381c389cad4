"""Every catalogue is whole and fits, and no English gets past them."""

import ast
import re
from dataclasses import replace
from functools import cache
from string import Formatter

import pytest
from babel.messages.pofile import read_po
from fontTools.ttLib import TTFont

from bot.ai.levels import Choice, Decision, Review, Slip
from bot.ai.stakes import Contrast, Difference, Stake, Stakes
from bot.art import charts, guide, lettering, table
from bot.art.charts import Side, two_moves
from bot.art.raster import Scene
from bot.delivery.send import ALT_TEXT_LIMIT
from bot.engine.moves import Competition
from bot.engine.pieces import Action, Colour, Item, Rules, Seat, named
from bot.engine.record import read_record
from bot.engine.scoring import Reason
from bot.learning.review_screens import review
from bot.model.match import Match, Pace, Status
from bot.model.match_view import MatchView
from bot.screens import spelling
from bot.screens.admin import PERMISSIONS, missing_permissions
from bot.screens.board import board
from bot.screens.match_display import MatchDisplay
from bot.screens.panel import Draft, panel
from bot.screens.parts import Picture
from bot.words import LANGUAGES, translate, using_language
from tests.support.samples import ROOT
from tests.support.tour import two_rounds
from tools import catalogues

OTHERS = [code for code in LANGUAGES if code != "en"]
ROOM = {"button": 38, "menu": 100, "command help": 100}
SMALLEST = 16
read = cache(catalogues.read)


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def keys(catalogue):
    return {(message.context, tuple(forms(message.id))) for message in catalogue if message.id}


async def test_the_template_holds_every_message_of_the_source():
    with catalogues.TEMPLATE.open("rb") as file:
        assert keys(await catalogues.gathered()) == keys(read_po(file)), "run make words"


@pytest.mark.parametrize("code", OTHERS)
def test_every_message_is_there_with_its_placeholders_and_markup(code):
    with catalogues.TEMPLATE.open("rb") as file:
        assert keys(read(code)) == keys(read_po(file)), "run make words"
    for message in (message for message in read(code) if message.id):
        english = forms(message.id)[-1]
        for text in forms(message.string):
            assert text and not message.fuzzy, english
            optional = {"n"} if message.pluralizable else set()
            assert placeholders(text) | optional == placeholders(english) | optional, text
            assert all(text.count(mark) == english.count(mark) for mark in ("**", "`")), text
        assert len(set(forms(message.string)[1:])) <= 1, "a third form is for millions, and plural"
        assert "n" in placeholders(forms(message.string)[-1]) or not message.pluralizable


@pytest.mark.parametrize("code", OTHERS)
def test_a_message_names_only_commands_and_options_of_its_own_language(code):
    messages = [message for message in read(code) if message.id]
    names = {m.id: m.string for m in messages if m.context == "command name"}
    for message in messages:
        english, text = forms(message.id)[-1], forms(message.string)[-1]
        for word in re.findall(r"`/?([a-z-]+)", english):
            assert re.search(rf"`/?{names[word]}\b", text), text


@pytest.mark.parametrize("code", LANGUAGES)
def test_labels_fit_with_the_longest_cards_filled_in(code):
    with using_language(LANGUAGES[code]):
        card = max(Item, key=lambda item: len(translate(item.label)))
        one, two = translate(card.label), translate(named([card, card]))
    longest = dict.fromkeys(("card", "top", "under", "colour"), one) | {"cards": two}
    longest |= dict.fromkeys(("mine", "theirs"), f"{one} + {one}") | {"choice": "x" * 24}
    for message in read(code if code != "en" else OTHERS[0]):
        if room := ROOM.get((message.context or "").partition(":")[0]):
            text = message.id if code == "en" else message.string
            filled = text.format_map(
                {name: longest.get(name, "9,999") for name in placeholders(text)}
            )
            assert len(filled) <= (34 if message.id == "Take {card}" else room), filled


def test_a_context_that_narrows_a_label_still_has_its_room():
    contexts = {message.context for message in read(OTHERS[0]) if message.context}
    labels = {context for context in contexts if context.startswith(tuple(ROOM))}
    assert {context.partition(": ")[0] for context in labels} == set(ROOM)


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_longest_boards_and_panels_fit_and_no_alt_text_is_cut(code):
    """Text mode with the longest ids, at each position of a match."""
    ids = 2**63 - 1, 2**63 - 2
    match = Match(999_999, 1, 1, *ids, Seat.FIRST, Rules.VEILED, Pace.LIVE, 0, 0, Status.RUNNING)
    match, colours = replace(match, deadline=2e9), (Colour.PURPLE, Colour.YELLOW)
    with using_language(LANGUAGES[code]):
        for game in (
            g for g in read_record(two_rounds("veiled")).positions() if g.mover is not None
        ):
            public, own = (
                MatchDisplay(MatchView(match, seat, game.view(seat), colours))
                for seat in (None, game.mover)
            )
            lacking = missing_permissions(list(PERMISSIONS), ids[0])
            for screen in (board(public, spelled_out=True), panel(own, Draft(), lacking, True)):
                assert sum(len(b) for b in screen.in_words().blocks if isinstance(b, str)) <= 4000
                alts = [block.alt for block in screen.blocks if isinstance(block, Picture)]
                assert max(map(len, alts)) <= ALT_TEXT_LIMIT


def drawings():
    """Every kind of picture, in every colour, from every side."""
    game = read_record(two_rounds("veiled"))
    draft = Competition(((Item.PARASOL, Item.SHAMISEN), (Item.BLOSSOM, Item.SCROLL)))
    for index, position in enumerate(game.positions()):
        for colour in Colour:
            colours, views = (colour, colour), tuple(map(position.view, Seat))
            yield table.open_table(views, Item(index % 7), table.Seating(colours))
            for seat in (*Seat, None):
                seating = table.Seating(colours, seat)
                yield table.with_moves(position.view(seat), seating, [("A", draft)])
                if seat is not None:
                    yield table.for_player(position.view(seat), table.Seating(colours, seat))
                yield table.scoring(game.scorings[-1], table.Seating(colours, seat))
    yield from (guide.geishas(), guide.actions(), guide.rule_sets())
    yield from (charts.rating_chart([1500] * n) for n in (2, 51))
    sides = (Side(action.label, [[Item.PARASOL]], (0.3,) * 7, (0.3,) * 7) for action in Action)
    yield from (two_moves((s, s), table.Seating(colours, Seat.FIRST), ()) for s in sides)
    yield charts.chances_chart([(1, 0.5), (2, 0.7)], [1])


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.sweep
def test_pictures_have_every_glyph_and_no_text_too_small(code):
    fonts = {font.family: font.path for font in (lettering.LATIN, *lettering.FONTS.values())}
    glyphs = {family: set(map(chr, TTFont(path).getBestCmap())) for family, path in fonts.items()}
    with using_language(LANGUAGES[code]):
        tiles = {
            tile
            for drawing in drawings()
            for tile in (
                [tile for band in drawing.bands for *_, tile in band.tiles]
                if isinstance(drawing, Scene)
                else [drawing]
            )
        }
    pattern = r'font-size="([\d.]+)"[^>]*font-family="([^"]+)"[^>]*>([^<]*)<'
    texts = {found for tile in tiles for found in re.findall(pattern, tile.body)}
    assert len(texts) > 100
    assert [words for size, _, words in texts if float(size) < SMALLEST] == []
    assert [words for _, family, words in texts if not set(words) <= glyphs[family]] == []


def test_the_fonts_are_small_and_have_their_licences():
    assets = ROOT / "bot" / "art" / "assets"
    assert sum(font.stat().st_size for font in assets.glob("*.?tf")) < 2_000_000
    assert len(list(assets.glob("OFL*.txt"))) == 2


@pytest.mark.parametrize("code", OTHERS)
def test_every_way_to_type_a_card_or_a_pile_finds_it(code):
    def ways(english):
        return [way.strip() for way in read(code).get(english, "typed").string.split(",")]

    with using_language(LANGUAGES[code]):
        for item in Item:
            for way in (translate(item.label), item.label, *ways(f"{item.name.lower()}s")):
                assert spelling.card(way) is item and spelling.pile(way) is None, way
        for index, english in enumerate(("one, first", "two, second")):
            assert [way for way in ways(english) if spelling.pile(way) != index] == []


SPEAKING = (
    "bot/screens",
    "bot/delivery",
    "bot/art",
    "bot/web",
    "bot/app",
    "bot/matches",
    "bot/players",
    "bot/ladder",
    "bot/finding",
    "bot/learning",
    "bot/club",
    "bot/tournaments",
    "cogs",
)
NOT_FOR_PLAYERS = {"bot/delivery/registration.py"}
SAFE_CALLS = re.compile(
    r"say|say_as|say_n|lazy_text|lazy_text_as|log\.\w+|report|app_commands\.\w+|\w*Error"
    r"|web\.HTTP\w+|(Button|Refusal)\.saying"
)


def loose_english(node):
    """Strings of two words or more that are no docstring, and that no catalogue is asked for."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.Call) and SAFE_CALLS.fullmatch(ast.unparse(node.func)):
        return
    words = isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value
    if words and re.search(r"[A-Za-z]{2} [a-z]{2}", words) and '="' not in words:
        yield words
    for child in ast.iter_child_nodes(node):
        yield from loose_english(child)


def test_no_sentence_in_the_source_bypasses_the_catalogues():
    files = [file for folder in SPEAKING for file in (ROOT / folder).rglob("*.py")]
    loose = {
        str(file.relative_to(ROOT)): found
        for file in files
        if file.relative_to(ROOT).as_posix() not in NOT_FOR_PLAYERS
        and (found := list(loose_english(ast.parse(file.read_bytes()))))
    }
    assert loose == {}
    assert list(loose_english(ast.parse('raise Refusal(f"Not {x} your turn")')))


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_longest_review_fits_one_message(code):
    with using_language(LANGUAGES[code]):
        card = max(Item, key=lambda item: len(translate(item.label)))
        piles, stakes = (
            Competition(((card, card), (card, card))),
            Stakes((0.3,) * 7, (0.3,) * 7, 0, 0),
        )
        token = Difference(Stake.THEIR_TOKEN, 0.9, 0.2, card, Reason.CHARM)
        why = Contrast(piles, piles, (stakes, stakes), (token, Difference(Stake.CHARM_LEAD, -9, 9)))
        slips = tuple(Slip(100 + n, 10, None, piles, piles, 0.5, 1, why) for n in range(20))
        found = Review(
            tuple((1 + n // 12, 1.0) for n in range(131)),
            slips,
            (Choice(0, Decision.GIFT, 1, 0.5),) * 40,
            0.3,
        )
        screen = review(10**9, Rules.VEILED, found, "x" * 160).in_words()
    assert sum(len(block) for block in screen.blocks if isinstance(block, str)) <= 4000

"""Each reader gets their own language, and nothing but it."""

import gettext
import pickle
import re
from string import ascii_letters

import pytest
from simcord.components import walk_components

from bot import words
from bot.art import raster
from bot.engine.moves import Gift, IllegalMove, Take, divide
from bot.engine.notation import write_move
from bot.engine.pieces import Item, named
from bot.model.limits import HOUR
from bot.runtime.settings import Settings
from bot.screens import spelling
from bot.words import LANGUAGES, Language, catalogue, say, say_n, translate, using_language
from tests.support.samples import DECK
from tests.support.tour import panel_of, tour

NOT_WORDS = re.compile(
    r"<[@#t:][^>]*>|https://\S+|Buchholz|`\?`|admin|first|second|onlooker|[a-z]+Error|(-?[A-Z][a-z]+){2,}"
)
NAMES = "|".join(
    ["Discord", "HTTP", "ID", "UTC", "EmperorS4", *(one.name for one in LANGUAGES.values())]
)

MOVE_LETTERS = r"\b[AB]\b"
"""The coach calls two moves A and B in every language."""


def in_language(code, message, **fields):
    with using_language(LANGUAGES[code]):
        return say(message, **fields)


def everyone_speaks(club, locale):
    for owner in (club.guild, club.admin, club.first, club.second, club.onlooker):
        club.env.locales[owner.id] = locale


@pytest.fixture
def readable(requests, monkeypatch):
    """All that was sent for someone to read: text, labels, suggestions, and words in pictures."""
    drawn, png = set(), raster.png

    def noting(drawing):
        bands = getattr(drawing, "bands", None)
        tiles = [tile for band in bands for *_, tile in band.tiles] if bands else [drawing]
        drawn.update(words for tile in tiles for words in re.findall(">([^<]+)</text", tile.body))
        return png(drawing)

    def texts():
        found = set(drawn)
        for body in (
            r.json for r in requests if isinstance(r.json, dict) and "emojis" not in r.path
        ):
            body = body.get("data") or body
            parts = [body, *walk_components(body.get("components") or []), *body.get("choices", [])]
            parts += [
                p for part in parts for p in (*part.get("options", []), *part.get("items", []))
            ]
            keys = ("content", "label", "placeholder", "description", "name")
            found |= {part[key] for part in parts for key in keys if part.get(key)}
        return {re.sub(NAMES, "", NOT_WORDS.sub("", text)) for text in found}

    monkeypatch.setattr(raster, "png", noting)
    return texts


class Pseudo(gettext.NullTranslations):
    """Says every message in Cyrillic letters, so any Latin one has bypassed the catalogues."""

    LETTERS = str.maketrans(ascii_letters, "".join(chr(0x430 + n % 26) for n in range(52)))

    def gettext(self, message):
        parts = re.split(r"(\{\w+\})", message)
        return "".join(p if p[:1] == "{" else p.translate(self.LETTERS) for p in parts)

    def pgettext(self, _context, message):
        return self.gettext(message)

    def ngettext(self, _one, many, _n):
        return self.gettext(many)


@pytest.mark.slow
async def test_no_text_escapes_the_catalogues(club, readable, monkeypatch):
    monkeypatch.setitem(LANGUAGES, "xx", Language("xx", "Псевдо", ("ru",), "ru"))
    monkeypatch.setattr(
        words, "catalogue", lambda code: Pseudo() if code == "xx" else catalogue(code)
    )
    everyone_speaks(club, "ru")
    await tour(club)
    assert len(readable()) > 300
    assert [
        text for text in readable() if re.search("[A-Za-z]", re.sub(MOVE_LETTERS, "", text))
    ] == []


@pytest.mark.slow
@pytest.mark.parametrize("locale", ["ja", "zh-TW", "de", "es-419", "fr", "pt-BR"])
async def test_every_screen_keeps_to_discords_limits(open_club, tmp_path, readable, locale):
    """The tests' Discord checks each request."""
    async with open_club(Settings(database_url=f"sqlite:///{tmp_path}/h.db")) as club:
        everyone_speaks(club, locale)
        await tour(club, whole=False)
    english = "[A-Za-z]" if locale in ("ja", "zh-TW") else r"\b(the|your|and|with)\b"
    assert [text for text in readable() if re.search(english, text)] == []


async def test_in_a_japanese_server_a_german_has_german_panels_and_pings(club):
    everyone_speaks(club, "ja")
    club.second.speaks("de")
    club.dealer.decks = [DECK]
    board = await club.first.slash("challenge", opponent=club.second)
    await club.second.use(board, "accept")
    await club.restart()
    await club.first.slash("play secret", card="茶")
    await club.wait(61)
    assert "花見小路" in board and in_language("ja", "Their turn") in panel_of(club.first)
    ping = club.public[-1]
    assert ping.notified == [club.second.id] and "Hanamikoji" in ping and "花" not in ping
    assert in_language("de", "Your turn") in await club.second.use(ping, "hand")
    assert not re.search("[A-Za-z]", NOT_WORDS.sub("", board.text))

    await club.wait(HOUR)
    await club.admin.use(await club.admin.slash("settings", match="1"), "strike")
    (news,) = club.public[1:]
    await club.restart()
    await club.onlooker.use(news, "hand")
    assert all(in_language(code, "It counts for nothing.") in news for code in ("ja", "de"))


@pytest.mark.parametrize("place", ["server", "dm"])
@pytest.mark.parametrize("known", [True, False])
async def test_a_challenge_is_also_in_the_language_of_the_one_who_is_asked(club, place, known):
    here = club.without_the_bot() if place == "dm" else club
    everyone_speaks(here, "ja")
    if known:
        await club.second.use(await club.second.slash("preferences"), "prefer:language", ["de"])
    codes = ["de", "ja"] if known else ["en", "ja"] if place == "dm" else ["ja"]
    challenge = await here.first.slash("challenge", opponent=here.second)
    who = {"player": here.first.mention, "opponent": here.second.mention}
    calls = [in_language(c, "{player} challenges {opponent} to Hanamikoji!", **who) for c in codes]
    assert [line for line in challenge.text.split("\n") if here.first.mention in line] == calls
    assert challenge.notified == [here.second.id]
    assert all(label.count(" · ") == len(codes) - 1 for label in challenge.buttons)
    await here.second.use(challenge, "decline")
    assert all(in_language(code, "It was declined.") in challenge for code in codes)


async def test_preferences_and_settings_come_before_discords_languages(club):
    everyone_speaks(club, "ko")
    await club.start(deck=DECK)
    assert "Your turn" in club.first.panel, "any other language gets English"
    board, panel = club.board, club.first.panel
    reply = await club.first.use(await club.first.slash("preferences"), "prefer:language", ["fr"])
    assert (
        in_language("fr", "Your preferences") in reply and in_language("fr", "Your turn") in panel
    )
    assert "to move" in board
    await club.admin.use(await club.admin.slash("settings"), "set:language", ["es"])
    assert in_language("es", "{player} to move.", player=club.first.mention) in board
    await club.wait(61)
    assert "à toi" in club.public[-1] and "Ma main" in club.public[-1].buttons
    assert "Your preferences" in await club.first.use(reply, "prefer:language", ["auto"])


async def test_a_new_translation_of_a_command_is_registered(club, requests):
    command = club.env.backend.commands[None]["challenge", 1]
    assert command["name_localizations"].keys() == {
        "de",
        "es-ES",
        "es-419",
        "fr",
        "pt-BR",
        "ja",
        "zh-TW",
    }
    choice = command["options"][1]["choices"][0]
    assert "伏せ札" in choice["name_localizations"]["ja"] and choice["value"] == "veiled"
    choice["name_localizations"]["ja"] = "古い"
    requests.clear()
    for _ in range(2):
        await club.restart()
    assert [request.method for request in requests].count("PUT") == 1


@pytest.mark.parametrize(
    ("code", "typed", "card"),
    [
        *[
            ("ja", typed, Item.BLOSSOM)
            for typed in ("花", "はな", "ハナ", "ﾊﾅ", "花を取る", "BLOSSOM")
        ],
        *[("es", typed, Item.TEA) for typed in ("Té", "TE", "te\u0301", "Tea")],
        ("de", "FLOTE", Item.FLUTE),
        ("de", "Fäch", Item.FAN),
        ("fr", "l’éventail", Item.FAN),
        ("en", "花", Item.BLOSSOM),
        ("en", "Té", Item.TEA),
        ("en", "Ｔｅａ", Item.TEA),  # noqa: RUF001
        ("en", "the pink one", None),
        ("ja", "花と茶", None),
    ],
)
def test_a_card_is_typed_in_the_players_language_or_english(code, typed, card):
    with using_language(LANGUAGES[code]):
        assert spelling.card(typed) is card


@pytest.mark.parametrize("typed", ["the right one", "1 or 2", "the tea one"])
def test_a_pile_is_not_guessed(typed):
    assert spelling.pile(typed) is None


@pytest.mark.parametrize("locale", ["en-GB", "de", "es-ES", "fr", "pt-BR", "ja", "zh-TW"])
@pytest.mark.sweep
async def test_a_suggestions_label_plays_as_its_value_does(club, locale):
    await club.start(deck=DECK)
    everyone_speaks(club, locale)
    for offer, mover, chooser in (
        ("gift dff", club.first, club.second),
        ("competition ab/ef", club.second, club.first),
    ):
        await mover.type(offer)
        await chooser.slash("choose", option=(await chooser.suggest("choose", "option"))[1]["name"])
    await club.first.slash(
        "play secret", card=(await club.first.suggest("play secret", "card", "blo"))[0]["name"]
    )
    moves = [write_move(move) for _, move in (await club.table()).game.moves]
    assert moves == ["gift dff", "take f", "competition ab/ef", "pile 2", "secret g"]


def test_a_message_that_is_missing_or_broken_is_said_in_english(monkeypatch):
    assert in_language("de", "Not in any catalogue: {x}", x=1) == "Not in any catalogue: 1"
    monkeypatch.setitem(catalogue("de")._catalog, "Your turn", "Du {bist} dran")
    assert in_language("de", "Your turn") == "Your turn"


def test_plurals_lists_and_numbers_are_the_languages_own():
    with using_language(LANGUAGES["fr"]):
        assert say_n("{n} card", "{n} cards", 0) == "0 carte"
    with using_language(LANGUAGES["de"]):
        assert say_n("{n} match", "{n} matches", 1234) == "1.234 Partien"
        assert translate(named([Item.FAN, Item.TEA, Item.BLOSSOM])) == "Fächer, Tee und Blüte"


def test_an_error_keeps_its_fields_and_stays_english_for_programs():
    with using_language(LANGUAGES["de"]), pytest.raises(IllegalMove) as caught:
        divide(Gift((Item.FAN,) * 2 + (Item.TEA,)), Take(Item.FLUTE))
    error = pickle.loads(pickle.dumps(caught.value))
    with using_language(LANGUAGES["de"]):
        assert str(error) == "Flute is not on offer. The Gift is Fan, Fan and Tea."
        assert "Fächer, Fächer und Tee" in translate(error.args[0])


@pytest.mark.parametrize(("locale", "tea"), [("en-US", "Tea"), ("fr", "Thé"), ("ja", "茶")])
async def test_an_icon_its_card_and_its_count_are_joined_by_no_break_spaces(club, locale, tea):
    club.dealer.decks = [DECK]
    await club.second.use(await club.first.slash("challenge", opponent=club.second), "accept")
    club.first.speaks(locale)
    panel = await club.first.tap(await club.first.slash("hand"), "f0", "f1")
    sent = "\n".join(part.get("content", "") for part in panel.parts)
    assert re.search(rf"<:hk_tea:\d+>\xa0{tea}", sent) and f"{tea}\xa0×2" in sent
    assert not re.search(r"<:\w+:\d+> | ×", sent)

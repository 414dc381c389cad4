"""A hidden card never reaches anyone who may not see it."""

import logging
import re
from collections import defaultdict
from itertools import count, permutations
from random import Random

import pytest

from bot.demo.installs import Disguise
from bot.engine.game import Game
from bot.engine.notation import read_cards, read_move, write_move
from bot.engine.pieces import Rules, Seat
from bot.engine.view import plays_of
from bot.matches import lifecycle
from bot.model.match import Match, Pace, Status
from bot.model.match_state import MatchState
from bot.players import store as player_store
from bot.runtime.settings import Settings
from bot.screens.hand import move_of
from tests.support.exercises import picks
from tests.support.samples import DECK, conformance
from tests.support.tour import panel_of

# The second seat's cards and all that lies face up are the same in both. The removed card, the
# deck, and the first seat's hand, Secret, Trade Off and cards under the veil all differ.
_ONE = ("g" + "abccde" + "ddfffg" + "egggabef", ["secret c", "trade-off ce", "competition ag/de"])
_OTHER = "c" + "adeegg" + "ddfffg" + "egbgabfc"
WORLDS = {
    "veiled": [_ONE, (_OTHER, ["secret g", "trade-off eg", "competition ab/de"])],
    "classic": [_ONE, (_OTHER, ["secret g", "trade-off be", "competition ag/de"])],
}


async def everything_sent_to(viewer, club, requests, rules, earlier, deck, hidden_moves):
    """Walks through every kind of message, and returns each byte that the viewer could receive."""
    watcher = getattr(club, viewer)
    club.dealer.decks = [*(round_["deck"] for round_ in earlier), deck]
    board = await club.first.slash("challenge", opponent=club.second, pace="live", rules=rules)
    boards = {board.id}
    await club.second.use(board, "accept")
    for move in (move for round_ in earlier for move in round_["moves"]):
        mover = await club.mover()
        await mover.press(panel_of(mover), f"hk:play:1:{(await club.table()).game.ply}:{move}")
    for hidden, reply in zip(hidden_moves, ["secret d", "trade-off df", None], strict=True):
        await club.wait(245)  # A ping, then a warning.
        panel = await club.first.slash("hand")
        await club.first.tap(panel, *picks(hidden.split()[1].replace("/", "")))
        for command in ("hand", "board"):
            await watcher.slash(command)
        ply = (await club.table()).game.ply
        for card in ("b0", "c0", "g1"):  # The answer must not tell whether the mover holds it.
            await watcher.press(club.public[-1], f"hk:card:1:{ply}:{card}")
        await club.first.use(panel, "play")
        boards.add(club.public[-1].id)
        await watcher.press(club.public[-1], "hk:hand:1")
        for command in ("hand", "matches", "board", "resign", "history", "stats", "leaderboard"):
            await watcher.slash(command)
        boards.add(club.public[-1].id)
        for control in ("scoring:1:1", "more:1:0", "resign:1", "back:1"):
            await watcher.press(club.public[-1], f"hk:{control}")
        await watcher.slash("replay", match="1")
        await watcher.slash("play gift", first="Flute", second="Fan", third="Scroll")
        await watcher.slash("choose", option="neither")
        await watcher.suggest("play secret", "card")
        await watcher.suggest("choose", "option")
        await watcher.use(await watcher.slash("privacy"), "export")
        for display in ("text", "pictures"):
            await watcher.select(await watcher.slash("preferences"), [display])
        if reply:
            await club.second.type(reply)
    await club.wait(70)
    await club.admin.click(await club.admin.slash("settings", match="1"), "Yes, end it")
    await watcher.slash("replay", match="1")

    # Two tasks may finish in either order, so there is one sequence for the channel and one for
    # each of the viewer's interactions; and the ids of messages, which count up, are left out.
    sequences = defaultdict(list)
    for request in (request for request in requests if request.method != "PUT"):
        token = re.search(r"simcord_interaction_(\d+)", request.path)
        record = token and club.env.backend.interactions[int(token[1])]
        in_answer = request.path.endswith(("callback", "@original"))
        public = not record or (record.command_name == "challenge" and in_answer)
        if not public and request.path.endswith("@original"):  # A click may lend its token.
            public = record.message_id in boards
        if public or record.user_id == watcher.id:
            body = {key: value for key, value in (request.json or {}).items() if key != "nonce"}
            sent = repr((request.method, re.sub(r"\d+", "", request.path), body, request.files))
            sequences[0 if public else record.id].append(
                re.sub(r"(/channels/\d+/\d+/)\d+|'id': '\d+'", "", sent)
            )
    return [sequences[key] for key in sorted(sequences)]


@pytest.mark.parametrize(
    ("viewer", "rules", "round_", "locale"),
    [
        ("second", "veiled", 1, "en-US"),
        pytest.param("second", "veiled", 1, "zh-TW", marks=pytest.mark.slow),
        pytest.param("onlooker", "veiled", 1, "pt-BR", marks=pytest.mark.slow),
        pytest.param("onlooker", "veiled", 3, "de", marks=pytest.mark.slow),
        pytest.param("second", "veiled", 3, "ja", marks=pytest.mark.slow),
        pytest.param("onlooker", "classic", 1, "es-ES", marks=pytest.mark.slow),
        pytest.param("second", "classic", 3, "fr", marks=pytest.mark.slow),
    ],
)
async def test_matches_that_differ_only_in_hidden_cards_look_identical(
    viewer, rules, round_, locale, open_club, requests, tmp_path
):
    def fits(record):
        twins = re.search(r"competition (.)./\1", str(record))
        return record["rules"] == rules and len(record["rounds"]) > 2 and not twins

    earlier = next(record for record, _ in conformance() if fits(record))["rounds"][: round_ - 1]
    seen, own = [], []
    for number, (deck, moves) in enumerate(WORLDS[rules]):
        requests.clear()
        async with open_club(Settings(database_url=f"sqlite:///{tmp_path}/{number}.db")) as club:
            for owner in (club.guild, club.first, club.second, club.onlooker):
                club.env.locales[owner.id] = locale
            seen.append(
                await everything_sent_to(viewer, club, requests, rules, earlier, deck, moves)
            )
            assert (await club.table()).game.ply == 12 * len(earlier) + 5
            own.append({content for request in requests for content in request.files.values()})
    assert seen[0] == seen[1]
    assert sum("table.png" in request for request in seen[0][0]) >= 6
    assert own[0] != own[1], "the first seat itself must see the difference"


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["across servers", "the bot's DM", *Disguise])
async def test_no_kind_of_place_shows_a_hidden_card(
    kind, open_club, requests, tmp_path, monkeypatch
):
    """All that the second seat and anyone in either place is sent, in both worlds."""
    seen, own = [], []
    for number, (deck, moves) in enumerate(WORLDS["veiled"]):
        monkeypatch.setattr(player_store.secrets, "randbelow", lambda _, n=count(): next(n))  # noqa: B008
        requests.clear()
        async with open_club(Settings(database_url=f"sqlite:///{tmp_path}/{number}.db")) as club:
            club.dealer.decks = [deck]
            if kind in tuple(Disguise):
                place = club.without_the_bot(kind)
                first, second = place.first, place.second
                await place.start()
            else:
                first, far = club.first, club.abroad().first
                second = far if kind == "across servers" else far.in_dm
                for member in (first, second):
                    await member.slash("find")
            messages = []
            for hidden, reply in zip(moves, ["secret d", "trade-off df", None], strict=True):
                await club.wait(16 * 60)
                await first.type(hidden)
                await club.wait(61)
                for command in ("hand", "matches", "board"):
                    await second.slash(command)
                visible = {*second.messages, *(m for m in first.messages if not m.private)}
                messages.append(
                    sorted(repr((m.text, m.private, m.files, _unread(m))) for m in visible)
                )
                own.append(first.panel.files)
                if reply:
                    await second.type(reply)
            assert (await club.table()).game.ply == 5
            seen.append(messages)
    assert seen[0] == seen[1] and "table.png" in str(seen[0])
    assert own[0] != own[3], "the first seat itself must see the difference"


def _unread(message):
    described = [item["description"] for part in message.parts for item in part.get("items", [])]
    return described, [part.get("custom_id") for part in message.parts]


def test_under_equal_tops_the_order_of_piles_says_nothing():
    match = Match(1, 1, 1, 10, 20, Seat.FIRST, Rules.VEILED, Pace.LIVE, 0, 0, Status.RUNNING)
    table = MatchState(match, Game.start(Rules.VEILED, read_cards(DECK)))

    def stored(move):
        games = (
            lifecycle.played(table, 10, read_move(move), 0, 0, Random(n)).game for n in range(200)
        )
        return [write_move(game.moves[0][1]) for game in games]

    assert stored("competition fa/fg") == stored("competition fg/fa")
    assert 70 < stored("competition fa/fg").count("competition fa/fg") < 130


@pytest.mark.parametrize("rules", Rules)
def test_the_order_of_taps_says_nothing_beyond_the_piles(rules):
    view = Game.start(rules, read_cards(DECK)).view(Seat.FIRST)
    moves = {move_of(cards, view) for cards in permutations(read_cards("abfg"))}
    assert moves == set(plays_of(read_cards("abfg"), rules))


async def test_a_running_match_is_never_exported_replayed_or_reviewed(club):
    await club.quick_win(club.first, club.second)
    await club.start(deck=DECK)
    export = await club.first.click(await club.first.slash("privacy"), "Export my data")
    assert len(export.files["hanamikoji-matches.jsonl"].splitlines()) == 1
    assert [record["match"] async for record in club.services.core.archive.records()] == [1]
    for verb in ("replay:2", "record:2", "review:2", "step:2:0:n"):
        click = club.first.send_click(club.board, f"hk:{verb}")
        await club.env.settle()
        assert "its cards are still secret" in club.reply(click)


async def test_the_log_names_no_card(club, caplog):
    caplog.set_level(logging.DEBUG, "bot")
    await club.start(deck=DECK)
    await club.restart()
    await club.first.type("secret c")
    club.env.inject_error("PATCH", "/channels/*", status=400, code=50045, message="Blossom")
    await club.first.type("secret g")
    assert "match changed" in caplog.text and "refused" in caplog.text
    assert not re.search(f"{DECK}|Blossom|Scroll|secret g|simcord_interaction", caplog.text)

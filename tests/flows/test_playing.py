"""Whole matches and bad input, through real commands and clicks."""

import json

import pytest

from bot.engine.notation import write_move
from bot.engine.view import legal_moves
from bot.model.match import Status
from tests.support.samples import DECK, conformance


@pytest.mark.parametrize("rules", ["veiled", "classic"])
@pytest.mark.sweep
async def test_a_match_is_played_by_clicks_and_kept_after_a_restart(club, rules):
    await club.start(rules=rules)
    while (await club.table()).match.status is Status.RUNNING:
        mover = await club.mover()
        before = mover.interactions
        await mover.move(club.rng)
        cards = getattr((await club.table()).game.moves[-1][1], "cards", ())
        assert mover.interactions - before <= len(cards) + 1
    match = (await club.table()).match
    winner, loser = (club.first, club.second)[:: 1 if match.winner == 0 else -1]
    assert f"{winner.mention} wins with" in club.board
    assert f"{rules.title()} rules: Competition piles" in club.board
    assert "You won!" in winner.panel
    assert len(club.public) == 1

    await club.restart()
    history = await loser.slash("history")
    assert f"**Lost** on {match.ending} against {winner.mention}" in history
    assert " geishas, " in history and " charm · <t:" in history


@pytest.mark.parametrize("rules", ["veiled", "classic"])
@pytest.mark.slow
async def test_a_reference_match_typed_as_commands_has_its_reference_result(club, rules):
    def fits(record):
        moves = [move for round_ in record["rounds"] for move in round_["moves"]]
        twins = any(m.startswith("comp") and m[12] == m[15] for m in moves)
        return record["rules"] == rules and len(record["rounds"]) == 2 and not twins

    record, result = next(pair for pair in conformance() if fits(pair[0]))
    club.dealer.decks = [round_["deck"] for round_ in record["rounds"]]
    await club.start(rules=rules)
    for round_ in record["rounds"]:
        for move in round_["moves"]:
            assert (await (await club.mover()).type(move)).private
    assert f"{(club.first, club.second)[result['winner']].mention} wins with" in club.board
    download = await club.onlooker.click(
        await club.onlooker.click(club.board, "Replay"), "Record file"
    )
    assert json.loads(download.files["hanamikoji-1.json"])["rounds"] == record["rounds"]


@pytest.mark.slow
async def test_a_match_survives_a_restart_after_every_interaction(club):
    club.restart_every_time = True
    club.dealer.decks = [DECK]
    await club.start()
    await club.play_out()
    assert "wins with" in club.board
    assert len(club.public) == 1 + len(club.results) <= 2


async def test_accepting_turns_the_challenge_into_the_board_and_opens_both_panels(club):
    challenge = await club.first.slash("challenge", opponent=club.second)
    assert challenge.stored.ping_user_ids == [club.second.id]
    assert "only their top card" in challenge and "48 hours a move" in challenge
    club.dealer.decks = [DECK]
    await club.second.click(challenge, "Accept")
    assert club.board.id == challenge.id
    assert list(club.first.panel.cards) == ["a0", "b0", "d0", "e0", "f0", "f1", "g0"]
    assert "Their turn" in club.second.panel


async def test_a_panel_follows_the_opponents_move_until_its_token_dies(club):
    await club.start(deck=DECK)
    await club.first.type("gift dff")
    assert club.second.panel.moves == ["Take Parasol", "Take Tea"]
    await club.wait(16 * 60)
    await club.second.click(club.second.panel, "Refresh")
    await club.second.click(club.second.panel, club.second.panel.moves[0])
    await club.second.type("secret g")
    assert "can no longer update" in club.first.panel
    assert "Your turn" in await club.first.click(club.first.panel, "Refresh")


async def test_my_hand_opens_a_new_panel_and_removes_the_old(club):
    await club.start()
    for member in (club.first, club.second):
        panel = await member.click(club.board, "My hand")
        assert [seen.id for seen in member.messages if seen.private] == [panel.id]


async def test_a_secret_survives_a_crash(club):
    await club.start(deck=DECK)
    await club.first.type("secret f")
    await club.restart(crash=True)
    assert "Your Secret: Tea" in (await club.first.slash("hand")).alt


async def test_a_competition_is_previewed_and_then_shown_veiled(club):
    await club.start(deck=DECK)
    panel = await club.first.tap(club.first.panel, "f0", "b0", "a0", "g0")
    assert "Flute + hidden (Blossom)\nTea + hidden (Fan)" in panel
    await club.first.click(panel, "Offer these piles")
    assert "a Competition, with Flute and Tea on top" in club.board
    await club.second.click(club.second.panel, "Take pile 2")
    assert (
        f"{club.second.mention} took Tea and Fan; {club.first.mention} got Flute and Blossom"
        in club.board
    )


@pytest.mark.slow
async def test_the_last_turn_comes_preselected_and_scoring_stays_readable(club):
    record = conformance()[0][0]
    club.dealer.decks = [round_["deck"] for round_ in record["rounds"]]
    await club.start(rules="classic")
    *moves, last, answer = record["rounds"][0]["moves"]
    for move in moves:
        await (await club.mover()).type(move)
    assert last == "gift cgg"
    assert "**Gift:** Scroll, Blossom ×2" in club.second.panel
    await club.second.click(club.second.panel, "Offer this Gift")
    await club.first.type(answer)
    assert list(club.board.files) == ["scoring.png", "table.png"]
    assert "the tokens stay and play goes on" in club.board
    await club.play_out(moves=4)
    assert list(club.board.files) == ["table.png"]
    assert list((await club.onlooker.click(club.board, "Round 1 scoring")).files) == ["scoring.png"]


@pytest.mark.parametrize(
    ("before", "who", "command", "options", "reply"),
    [
        ([], "second", "play secret", {"card": "Blossom"}, "It is not your turn"),
        (
            [],
            "first",
            "play secret",
            {"card": "Scroll"},
            "You do not hold Scroll. Your hand is Flute",
        ),
        ([], "first", "play trade-off", {"first": "fan", "second": "fan"}, "Missing: Fan. Your"),
        (
            [],
            "first",
            "play secret",
            {"card": "@everyone **x**"},
            "`·everyone ··x··` is not one card",
        ),
        ([], "first", "play secret", {"card": "tea, fan"}, "is not one card"),
        ([], "first", "play secret", {"card": "x" * 6000}, "is not one card"),
        ([], "first", "play secret", {"card": "b"}, "is not one card"),
        ([], "first", "play secret", {"card": "a scroll"}, "You do not hold Scroll"),
        ([], "first", "choose", {"option": "Tea"}, "There is no offer to answer"),
        ([], "onlooker", "play secret", {"card": "Tea"}, "You have no match running"),
        (
            ["gift dff"],
            "second",
            "play secret",
            {"card": "Blossom"},
            "Answer your opponent's Gift first",
        ),
        (["gift dff"], "second", "choose", {"option": "fan"}, "Fan is not on offer"),
        (["gift dff"], "second", "choose", {"option": "pile 1"}, "This is a Gift"),
        (["competition ab/ff"], "second", "choose", {"option": "3"}, "has pile 1 and pile 2"),
        (["competition ab/ff"], "second", "choose", {"option": "fan"}, "This is a Competition"),
        (
            ["secret f", "secret g"],
            "first",
            "play secret",
            {"card": "Tea"},
            "You already used Secret this round. Trade Off, Gift and Competition are left.",
        ),
    ],
)
@pytest.mark.sweep
async def test_a_bad_move_is_explained_in_private_and_changes_nothing(
    club, before, who, command, options, reply
):
    await club.start(deck=DECK)
    for move in before:
        await (await club.mover()).type(move)
    table = await club.table()
    answer = await getattr(club, who).slash(command, **options)
    assert answer.private and reply in answer
    assert await club.table() == table


async def test_picking_cards_for_a_used_action_says_what_is_left(club):
    await club.start(deck=DECK)
    await club.first.type("trade-off ab")
    await club.second.type("secret g")
    panel = await club.first.tap(club.first.panel, "f0", "f1")
    assert "Trade Off is used.** Tap more.\n-# 1\xa0Secret · 3\xa0Gift · 4\xa0Competition" in panel
    assert not panel.moves


async def test_a_doubled_click_plays_once_and_a_stale_one_never(club):
    await club.start(deck=DECK)
    panel = await club.first.tap(club.first.panel, "f0")
    confirm = panel.buttons["Keep as Secret"]["custom_id"]
    clicks = [club.first.send_click(panel, confirm) for _ in range(2)]
    await club.env.settle()
    assert sorted("played nothing" in club.reply(click) for click in clicks) == [False, True]
    await club.second.type("secret g")
    stale = club.first.send_click(panel, confirm)
    await club.env.settle()
    assert "played nothing" in club.reply(stale)
    assert (await club.table()).game.ply == 2


async def test_an_onlooker_gets_an_explanation_from_every_control(club):
    await club.start(deck=DECK)
    assert "You are watching this match" in await club.onlooker.click(club.board, "My hand")
    for control in ("play:1:0:secret f", "resign-yes:1:1", "refresh:1", "hint:1:0", "board:1"):
        click = club.onlooker.send_click(club.board, f"hk:{control}")
        await club.env.settle()
        assert club.reply(click).private and "You are watching" in club.reply(click)
    click = club.onlooker.send_click(club.board, "hk:from-the-future:1")
    await club.env.settle()
    assert "I do not know that control" in club.reply(click)
    assert (await club.table()).game.ply == 0


async def test_autocomplete_offers_what_is_left_of_the_hand_and_the_open_offer(club):
    await club.start(deck=DECK)
    offered = await club.first.suggest("play gift", "third", "f", first="Fan", second="Tea")
    assert offered == [{"name": "Flute (2 charm · you 0, them 0)", "value": "Flute"}]
    assert await club.onlooker.suggest("play secret", "card") == []
    await club.first.type("competition ab/ff")
    piles = await club.second.suggest("choose", "option")
    assert [choice["value"] for choice in piles] == ["pile 1", "pile 2"]
    assert "Your turn" in await club.second.slash("choose", option=piles[1]["name"])


async def test_matches_in_one_channel_are_isolated_and_a_command_asks_which(club):
    await club.start(deck=DECK)
    await club.start(second=club.onlooker, deck=DECK)
    question = await club.first.type("secret f")
    assert list(question.buttons) == ["Play it in #1", "Play it in #2"]
    await club.first.click(question, "Play it in #2")
    assert [(await club.table(number)).game.ply for number in (1, 2)] == [0, 1]
    assert "Match #1" in await club.first.click(await club.first.slash("hand"), "Open #1")
    await club.first.type("secret a")
    listing = await club.onlooker.slash("matches")
    assert f"**#2** against {club.first.mention}" in listing and "**your turn**" in listing


async def test_a_command_means_the_match_in_its_own_channel(club):
    lounge, quiet = (club.guild.create_text_channel(name) for name in ("lounge", "quiet"))
    await club.start(deck=DECK)
    await club.start(deck=DECK, where=lounge)
    await club.first.type("secret f", where=lounge)
    assert "You have no match here" in await club.first.type("secret f", where=quiet)
    assert [(await club.table(number)).game.ply for number in (1, 2)] == [0, 1]
    assert (await club.first.slash("matches")).text.index("#1") < club.first.messages[
        -1
    ].text.index("#2")


async def test_board_moves_the_board_to_the_bottom(club):
    await club.start(deck=DECK)
    old = club.board
    assert "now at the bottom" in await club.second.slash("board")
    assert [seen.id for seen in club.public] == [club.board.id] != [old.id]
    await club.first.type("secret f")
    assert "played a Secret" in club.board


async def test_resigning_asks_first_and_then_ends_everything(club):
    await club.start(deck=DECK)
    await club.play_out(moves=3)
    question = await club.second.slash("resign")
    assert "It counts as a loss" in question
    await club.second.click(question, "Keep playing")
    game = (await club.table()).game
    mover, panel = await club.mover(), (await club.mover()).panel
    await club.second.click(await club.second.slash("resign"), "Yes, resign")
    assert f"{club.first.mention} wins: {club.second.mention} resigned" in club.board
    move = write_move(legal_moves(game.view(game.mover))[0])
    late = mover.send_click(panel, f"hk:play:1:{game.ply}:{move}")
    await club.env.settle()
    assert "Match #1 is over" in club.reply(late)


@pytest.mark.slow
async def test_a_match_is_played_in_a_thread(club):
    club.env.backend.create_thread(club.channel.id, "side table", club.first.id)
    (thread,) = club.channel.threads
    await club.start(where=thread)
    await club.play_out()
    assert club.board.stored.channel_id == thread.id and "wins with" in club.board


async def test_the_panel_says_what_is_unseen_and_what_is_decided(club):
    await club.start(deck="caabbdegggggffffddeec")
    await club.first.type("gift aab")
    await club.second.type("take b")
    for member in (club.first, club.second):
        await member.click(member.panel, "More")
    assert "Decided this round: Flute yours." in club.first.panel
    assert "Decided this round: Flute theirs." in club.second.panel
    assert (
        "Unseen cards: Scroll ×2, Parasol ×2, Shamisen ×2, Tea ×3, Blossom ×5." in club.first.panel
    )


async def test_a_board_moves_only_to_where_the_opponent_can_see_it_and_the_bot_can_post(club):
    staff, lounge = (club.guild.create_text_channel(name) for name in ("staff", "lounge"))
    await club.deny("view_channel", channel=staff, member=club.second)
    await club.start(deck=DECK)
    assert "may not see this channel" in await club.first.slash("board", staff)
    club.env.inject_error("POST", f"/channels/{lounge.id}/*", status=403, code=160005, times=None)
    assert "would not let me post" in await club.first.slash("board", lounge)
    await club.first.type("secret f")
    assert "played a Secret" in club.board and club.board.stored.channel_id == club.channel.id
    club.env.backend.faults.clear()
    await club.first.slash("board", lounge)
    assert [seen.stored.channel_id for seen in club.public] == [lounge.id]


async def test_a_resignation_that_became_a_loss_is_refused_and_can_be_asked_for_again(club):
    await club.start(deck=DECK)
    await club.first.type("secret f")
    question = await club.first.slash("resign")
    assert "only cancelled" in question
    promise = question.buttons["Yes, resign"]["custom_id"]
    await club.second.type("secret g")
    assert "Yes, resign" not in question.buttons
    club.first.send_click(question, promise)
    await club.env.settle()
    assert await club.status() is Status.RUNNING
    assert any("resigning would count as a loss" in seen for seen in club.first.messages)
    question = await club.first.slash("resign")
    assert "It counts as a loss" in question
    assert "you resigned" in await club.first.click(question, "Yes, resign")


async def test_names_are_tied_to_sides_and_a_replay_keeps_a_players_own_side_below(club):
    await club.quick_win(club.first, club.second)
    assert f"{club.first.mention} · Red, below" in club.board
    mine, theirs = [await m.click(club.board, "Replay") for m in (club.second, club.onlooker)]
    assert f"{club.second.mention} · Blue, below" in mine and mine.files != theirs.files
    assert "round 1 · move 1" in await club.second.click(mine, "Next move")

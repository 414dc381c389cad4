"""The computer's mind, apart from Discord."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given

from bot.ai import calibration, coach, network, solver
from bot.ai import fast_rules as fast
from bot.ai.belief import imagine
from bot.ai.levels import Level
from bot.ai.packing import empty_table, pack_cards, pack_move, unpack_move
from bot.ai.player import choose
from bot.ai.ranking import MISTAKE
from bot.ai.worker import Process, Step
from bot.engine.game import Game
from bot.engine.moves import Competition, Take
from bot.engine.notation import read_cards, read_move
from bot.engine.pieces import Item, Rules, Seat
from bot.engine.position import read_view
from bot.engine.record import read_record
from bot.engine.view import legal_moves
from bot.learning import puzzles
from tests.support.samples import conformance
from tests.unit.test_engine import matches
from training import arena, calibrate, train
from training.selfplay import deal, play_rounds


def unordered(move):
    return frozenset(move.piles) if isinstance(move, Competition) else move


@given(matches)
def test_the_compiled_rules_agree_with_the_engine(match):
    moves, state = np.zeros(fast.MAX_MOVES, np.int64), None
    for game in match.positions():
        round_ = game.rounds[-1]
        if round_.log:
            fast.play(state, pack_move(round_.log[-1][1]))
        else:
            state = empty_table(game.view(None), 0)
            for seat in Seat:
                state[fast.HAND + seat] = pack_cards(round_.sides[seat].hand)
            state[fast.DRAWS] = sum(card << 3 * turn for turn, card in enumerate(round_.deck[13:]))
        for seat, side in zip(Seat, round_.sides, strict=True):
            assert state[fast.HAND + seat] == pack_cards(side.hand)
            assert state[fast.SHOWN + seat] == pack_cards(side.shown)
            assert state[fast.TRADED + seat] == pack_cards(side.traded)
        if game.mover is None:
            assert fast.score(state) == (game.outcome.winner if game.outcome else fast.NOBODY)
            after = empty_table(game.view(None), 0)
            assert all(state[fast.FAVOR + seat] == after[fast.FAVOR + seat] for seat in Seat)
            continue
        assert fast.mover(state) == game.mover
        size = fast.list_moves(state, moves, game.rules is Rules.VEILED)
        listed = [unordered(unpack_move(int(move))) for move in moves[:size]]
        assert Counter(listed) == Counter(set(map(unordered, legal_moves(game.view(game.mover)))))


@given(matches)
def test_every_imagined_world_fits_the_view(match):
    net, work = network.load(), network.workspace()
    for game in list(match.positions())[:12]:
        view = game.view(Seat.SECOND)
        states, odds = imagine(net, work, view, Random(1), 5)
        assert (odds > 0).all()
        for state in states:
            assert state[fast.HAND + 1] == pack_cards(view.own.hand)
            assert [state[fast.SHOWN + seat] for seat in Seat] == list(map(pack_cards, view.shown))
            hand = [fast.count(state[fast.HAND], item) for item in Item]
            assert sum(hand) == view.hand_sizes[0]
            placed = sum(state[: fast.USED]) + fast.cards_of(state[fast.OFFER])
            assert fast.holds(fast.EVERY_CARD, placed)


@pytest.mark.parametrize("level", Level)
def test_the_hidden_cards_never_change_its_move(level):
    worlds = {
        "g" + "abccde" + "ddfffg" + "egggabef": ["secret c", "trade-off ce", "competition ag/de"],
        "c" + "adeegg" + "ddfffg" + "egbgabfc": ["secret g", "trade-off eg", "competition ab/de"],
    }
    answers = []
    for deck, hidden in worlds.items():
        game, made = Game.start(Rules.VEILED, read_cards(deck)), []
        for move, reply in zip(hidden, ["secret d", "trade-off df", "pile 1"], strict=True):
            game = game.play(Seat.FIRST, read_move(move))
            made += [choose(game.view(Seat.SECOND), level, seed, 0.1) for seed in range(3)]
            game = game.play(Seat.SECOND, read_move(reply))
        answers.append(made)
    assert answers[0] == answers[1]


@pytest.mark.parametrize("level", Level)
@pytest.mark.sweep
def test_the_order_of_its_piles_says_nothing_about_their_hidden_cards(level):
    moves = ["secret ?", "secret d", "trade-off ??", "trade-off dd", "gift bbe", "take e"]
    view = read_view(
        {"rules": "veiled", "seat": 1, "starter": 0, "favor": [None] * 7, "cards": "dddccgggaf"}
        | {"moves": [*moves, "gift ccg", "take c", "competition ef/ef", "pile 1"]}
    )
    offers = [choose(view, level, seed, 0.02) for seed in range(300)]
    unequal = [one[1] < two[1] for one, two in (o.piles for o in offers) if one[1] != two[1]]
    assert 0.4 < np.mean(unequal) < 0.6


@pytest.mark.parametrize("level", Level)
@pytest.mark.sweep
def test_every_level_plays_legal_matches_and_beats_random_play(level):
    searches = level in (Level.HARD, Level.MASTER)
    name, games = (f"{level}:0.05", 24) if searches else (level.value, 100)
    won = sum(arena.play_match((name, "random"), 1, index).won for index in range(games))
    assert won / games > 0.68


@pytest.mark.parametrize("level", Level)
def test_no_level_passes_up_the_card_that_wins_the_match(level):
    moves = ["secret g", "secret ?", "trade-off aa", "trade-off ??", "gift ffe", "take e"]
    moves += ["competition ee/cc", "pile 2", "competition bd/bd", "pile 1", "gift dgg"]
    favor = [None, None, None, 0, None, None, 0]
    view = read_view(
        {"rules": "classic", "seat": 0, "starter": 0, "favor": favor}
        | {"cards": "gaaffebdbd", "moves": moves}
    )
    assert {choose(view, level, seed, 0.1) for seed in range(20)} == {Take(Item.BLOSSOM)}


def test_a_review_finds_costly_moves_and_ends_on_the_result():
    game = read_record(conformance()[3][0])
    views = [p.view(Seat.FIRST) for p in game.positions() if not p.needs_deal]
    made = [move if seat is Seat.FIRST else None for seat, move in game.moves]
    review = coach.review(list(zip(views, [*made, None], strict=True)))
    assert len(review.chances) == 13 and review.chances[-1] == (1, 0.0)
    assert 0.2 < review.chances[0][1] < 0.8
    costs = [slip.cost for slip in review.slips if slip.before < 1]
    assert min(costs) >= MISTAKE and costs == sorted(costs, reverse=True)
    for slip in review.slips:
        assert slip.played == made[slip.ply]
        assert unordered(slip.better) in map(unordered, legal_moves(views[slip.ply]))


@pytest.mark.slow
def test_the_two_seats_are_not_both_told_that_they_are_ahead():
    games = [arena.play_match(("master:0.05",) * 2, 3, 2 * index).game for index in range(16)]
    views = [p.view(seat) for game in games for p in game.positions() for seat in Seat]
    late = [coach.winning_chance(view) for view in views if 7 <= len(view.log) < 12]
    assert np.mean(late) == pytest.approx(0.5, abs=0.02)


def test_fitting_finds_the_lean_of_hopeful_playouts():
    rng, game = Random(1), read_record(conformance()[3][0])
    views = [position.view(Seat.FIRST) for position in game.positions()]
    lean, found = [0.7, 0.2, 0.1, -0.5], []
    for _ in range(20_000):
        view, playouts = rng.choice(views), rng.random()
        log_odds = np.dot(lean, calibration.terms(playouts, view))
        found.append(calibrate.Sample(view, playouts, rng.random() < 1 / (1 + np.exp(-log_odds))))
    assert calibrate.fitted(found) == pytest.approx(lean, abs=0.1)


def test_the_compiled_judge_is_the_network_in_its_file():
    loaded, work, stored = network.load(), network.workspace(), np.load(network.WEIGHTS)
    plain = network.Network(**{name: stored[name].astype(np.float32) for name in stored.files})
    assert all(map(np.array_equal, loaded, plain))
    state = np.zeros(fast.STATE_SIZE, np.int64)
    for seat in Seat:
        deal(state)
        while state[fast.TURN] < 8:
            stage = network.describe(state, int(seat), work.rows)
            wide = np.maximum(plain.table[work.rows].sum(0), 0)
            one = np.maximum(plain.first[stage] @ wide + plain.first_bias[stage], 0)
            two = np.maximum(plain.second[stage] @ one + plain.second_bias[stage], 0)
            expected = 1 / (1 + np.exp(-plain.last[stage] @ two - plain.last_bias[stage]))
            chance = network.chance(loaded, work, state, int(seat))
            assert chance == pytest.approx(expected, abs=1e-6)
            fast.draw(state)
            fast.place(state, work.moves[fast.list_moves(state, work.moves, False) // 2])


@pytest.mark.slow
def test_following_the_gradients_shrinks_the_error():
    net = train.untrained(np.random.default_rng(1))
    rows = np.zeros((train.STAGES, train.BATCH, network.FEATURES), np.int64)
    targets = np.zeros(rows.shape[:2], np.float32)
    play_rounds(
        network.load(), network.workspace(), np.ones(fast.STATE_SIZE, np.int64), rows, targets
    )

    def error():
        return np.abs(train.gradients(net, rows, targets)[-1]).sum()

    before = error()
    for _ in range(80):
        for weights, slope in zip(net, train.gradients(net, rows, targets), strict=False):
            weights -= 0.05 * slope
    assert error() < before / 5


@pytest.mark.slow
def test_the_arenas_interval_and_baseline():
    assert arena.wilson(700, 1000) == pytest.approx((0.671, 0.728), abs=0.001)
    played = [arena.play_match(("baseline:300", "random"), 1, index) for index in range(24)]
    assert sum(match.won for match in played) >= 17
    assert set(Counter((match.seat, match.game.rules) for match in played).values()) == {6}


@pytest.mark.slow
async def test_without_the_compiler_the_lower_levels_and_the_solver_answer_the_same():
    light = Process(compiles=False)
    games = (read_record(record) for record, _ in list(conformance())[:400:20])
    views = [g.view(g.mover) for game in games for g in game.positions() if g.mover is not None]
    try:
        for seed, view in enumerate(views):
            level = (Level.EASY, Level.NORMAL)[seed % 2]
            assert await light.run(Step("player:choose", (view, level, seed))) == choose(
                view, level, seed
            )
        for view, _ in map(puzzles.puzzle, range(0, 1470, 99)):
            assert await light.run(Step("solver:answer", (view,))) == solver.answer(view)
    finally:
        light.stop()
    assert len(views) > 300

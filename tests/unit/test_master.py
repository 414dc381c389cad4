"""The strongest level, its training, and the exploiter that measures it."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from bot.ai import fast_rules as fast
from bot.ai import network
from bot.ai.jit import aligned
from bot.ai.levels import Level
from bot.ai.master import critic, history, networks, policy
from bot.ai.master.belief import imagine
from bot.ai.master.opponent import Opponent, chance_of
from bot.ai.master.search import Search
from bot.ai.packing import pack_cards
from bot.ai.player import choose
from bot.ai.solver import sure_wins
from bot.engine.moves import Competition, VeiledPiles
from bot.engine.pieces import Rules, Seat
from bot.engine.view import legal_moves
from training import arena, study
from training.exploiter import imitation, response
from training.master import gradients, selfplay, train


@pytest.fixture(scope="module")
def games():
    return [arena.play_match(("habit", "easy"), 1, index).game for index in range(0, 60, 2)]


@pytest.fixture
def judge():
    return network.load(), network.workspace()


def movers_views(games):
    return [p.view(p.mover) for game in games for p in game.positions() if p.mover is not None]


def unordered(move):
    return sorted(move.piles) if isinstance(move, Competition) else move


def test_the_weights_are_a_small_file():
    assert networks.WEIGHTS.stat().st_size < 5_000_000


def test_the_policy_does_not_see_the_cards_that_worlds_differ_in(games, judge):
    net, work = networks.load().policy, networks.workspace()
    for view in movers_views(games[:4]):
        states, odds = imagine(Opponent(net, 0.02, 0.1), judge, work, view, Random(1), 6)
        assert odds.sum() > 0
        worths = set()
        for state in states:
            assert state[fast.HAND + view.seat] == pack_cards(view.own.hand)
            worths.add(work.worths[: policy.weigh(net, work, state, 0.01)].tobytes())
        assert len(worths) == 1


def test_beliefs_favour_the_secret_that_the_policy_really_kept(judge):
    net, work, true, blind = networks.load().policy, networks.workspace(), [], []
    for index in range(12):
        for position in arena.play_match(("master:0",) * 2, 2, index).game.positions():
            secret, view = position.rounds[-1].sides[0].secret, position.view(Seat.SECOND)
            if secret is not None and view.my_move:
                states, odds = imagine(Opponent(net), judge, work, view, Random(1), 100)
                right = states[:, fast.HIDDEN] == pack_cards([secret])
                true.append(np.average(right, weights=odds))
                blind.append(right.mean())
    assert np.mean(true) > 1.2 * np.mean(blind)


def test_the_chances_of_an_opponents_moves_add_up_to_one(games, judge):
    net, work = networks.load().policy, networks.workspace()
    moves = np.zeros(fast.MAX_MOVES, np.int64)
    for game in games[:4]:
        for state in np.array(list(imitation.decisions(game, Seat.FIRST))):
            size = fast.list_moves(state, moves, game.rules is Rules.VEILED)
            chances = [chance_of(Opponent(net), judge, work, state, move) for move in moves[:size]]
            assert min(chances) > 0 and sum(chances) == pytest.approx(1, abs=0.02)


def test_it_never_misses_a_sure_win_even_without_effort(games):
    found = 0
    for view in movers_views(games):
        wins = sure_wins(view) if view.deck_size < 4 else ()
        if 0 < len(wins) < len(legal_moves(view)):
            found += 1
            assert unordered(choose(view, Level.MASTER, 1, 0)) in map(unordered, wins)
    assert found >= 5


def test_a_seed_fixes_its_move_and_other_seeds_mix_its_guesses(games):
    views = [view for view in movers_views(games) if isinstance(view.offer, VeiledPiles)][:12]
    made, again = (
        [[choose(view, Level.MASTER, seed, 0.02) for seed in range(8)] for view in views]
        for _ in range(2)
    )
    assert made == again
    assert Counter(len(set(moves)) for moves in made).keys() == {1, 2}


@pytest.mark.slow
def test_the_two_seats_chances_add_up_whoever_is_to_move(games):
    def chance(view):
        search = Search(networks.load(), view, Random(1), 0.02)
        return search.chance(None, 0, search.budget)

    positions = [p for game in games[:6] for p in game.positions() if p.mover is not None]
    sums = [sum(chance(position.view(seat)) for seat in Seat) for position in positions]
    assert np.mean(sums) == pytest.approx(1, abs=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("rules", Rules)
def test_the_policys_gradient_is_its_slope(games, rules):
    net = networks.Network(*map(aligned, networks.load().policy))
    work, back, slopes = networks.workspace(), networks.workspace(), gradients.zeros_like(net)
    game = next(game for game in games if game.rules is rules)
    state = np.array(next(imitation.decisions(game, Seat.FIRST))[: history.STATE_SIZE])
    size = policy.weigh(net, work, state, 0.01)
    back.moves[:], back.worths[:] = work.moves, policy.UNIT
    gradients.through_policy(net, slopes, work, back, state, size)
    for weights, slope in zip(net, slopes, strict=True):
        place, totals = np.unravel_index(np.abs(slope).argmax(), slope.shape), []
        for nudge in (0.001, -0.002):
            weights[place] += nudge
            totals.append(work.worths[: policy.weigh(net, work, state, 0.01)].sum())
        assert (totals[0] - totals[1]) / 0.002 == pytest.approx(slope[place], rel=0.1)


@pytest.mark.slow
def test_self_play_teaches_the_critic_who_is_winning(tmp_path):
    rng = np.random.default_rng(1)
    mind = train.untrained(rng)
    for _ in train.learn(mind, 40, rng):
        pass
    train.save(mind, tmp_path / "weights.npz")
    mind = networks.load(tmp_path / "weights.npz")
    for _ in train.learn(mind, 2, rng, trained=True):
        pass
    batch = selfplay.batch(mind, 200, rng)
    selfplay.play_round(mind, batch, 0.02)
    last = [critic.movers_chance(mind.critic, batch.work, s) for s in batch.states[7]]
    assert np.corrcoef(last, batch.targets[7])[0, 1] > 0.3


@pytest.mark.slow
def test_the_exploiter_studies_a_record_that_the_arena_can_add_to(tmp_path):
    record, model, run = tmp_path / "matches.jsonl", tmp_path / "model.npz", CliRunner().invoke
    for matches in ("20", "40"):
        options = ["--matches", matches, "--workers", "1", "--record", str(record)]
        assert f"/{matches} " in run(arena.main, ["habit", "easy", *options]).output
    played = [match for _, match in arena.recorded(record)]
    assert len(played) == 40 and played[25].game == arena.play_match(("habit", "easy"), 1, 25).game
    assert "too few matches" in run(study.main, ["hard", str(record), str(model)]).output
    rival, surprises = imitation.imitate([(match.game, match.seat) for match in played])
    assert surprises[-1] < surprises[0] and rival.instinct > 0.5
    studied = run(study.main, ["habit", str(record), str(model), "--steps", "2"])
    assert "over 40 matches" in studied.output
    assert arena.play_match((f"exploiter:{model}", "habit"), 1, 0).game.outcome


@pytest.mark.slow
def test_practice_against_a_careless_rival_raises_the_exploiters_chance_from_either_seat():
    master = networks.load()
    model = response.respond(Opponent(master.policy, 0.2), 60, np.random.default_rng(1))
    mine, theirs = (np.mean(openings - master.openings) for openings in model.openings)
    assert mine > 0.02 and theirs < -0.02

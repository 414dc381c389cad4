"""Sure wins, held against brute force over every deal, and the puzzles that rest on them."""

import json
from collections import Counter, defaultdict
from itertools import permutations
from random import Random

import pytest

from benchmarks.engine import random_match
from bot.ai.advice import essence
from bot.ai.solver import refutation, sure_wins
from bot.engine.moves import Competition, VeiledPiles
from bot.engine.notation import read_move
from bot.engine.pieces import Rules
from bot.engine.position import played_on, read_view
from bot.engine.view import legal_moves
from bot.learning import puzzles
from tests.support.program import run
from training.puzzles import difficulty, found_in, in_weeks


def dealt(game, seat, cards):
    """The same game to the seat's eyes, with its unseen cards placed in this order."""
    round_, take = game.rounds[-1], iter(cards)
    theirs, offer, log = round_.sides[seat.other], round_.offer, round_.log
    theirs = theirs._replace(
        hand=tuple(sorted(next(take) for _ in theirs.hand)),
        secret=None if theirs.secret is None else next(take),
    )
    if isinstance(game.view(seat).offer, VeiledPiles):
        offer = Competition(tuple((top, next(take)) for top in offer.tops))
        log = (*log[:-1], (seat.other, offer))
    deck = round_.deck[: 13 + round_.draws] + tuple(next(take) for _ in range(8 - round_.draws))
    sides = (theirs, round_.sides[1]) if seat else (round_.sides[0], theirs)
    return game._replace(
        rounds=(*game.rounds[:-1], round_._replace(deck=deck, sides=sides, offer=offer, log=log))
    )


def always_won(games, seat):
    """Whether one strategy wins them all: games that look alike must get the same move."""
    alike = defaultdict(set)
    for game in games:
        alike[game.view(seat)].add(game)
    return all(won_from(view, same, seat) for view, same in alike.items())


def won_from(view, games, seat):
    if view.mover is None:
        return view.outcome is not None and view.outcome.winner is seat
    if view.my_move:
        return any(always_won([g.play(seat, m) for g in games], seat) for m in legal_moves(view))
    replies = [g.play(seat.other, m) for g in games for m in legal_moves(g.view(seat.other))]
    return always_won(replies, seat)


def by_brute_force(game):
    seat, view = game.mover, game.view(game.mover)
    games = {dealt(game, seat, cards) for cards in set(permutations(view.unseen))}
    assert {other.view(seat) for other in games} == {view}
    return [m for m in legal_moves(view) if always_won([g.play(seat, m) for g in games], seat)]


def game_of(view):
    return played_on(view, (), [move for _, move in view.log])


def shipped(step):
    return [puzzles.puzzle(index) for index in range(0, 2 * puzzles.DAILY, step)]


@pytest.mark.slow
@pytest.mark.parametrize("rules", Rules)
def test_the_solver_agrees_with_brute_force_on_small_positions(rules):
    rng, kinds = Random(1), Counter()
    games = [game for _ in range(40) for game in random_match(rules, rng).positions()]
    games += [game_of(view) for view, _ in shipped(3) if view.rules is rules]
    for game in games:
        view = game.view(game.mover)
        kind = view.turn, type(view.offer), bool(sure_wins(view))
        if view.my_move and view.turn >= 4 and len(view.unseen) <= 6 and kinds[kind] < 3:
            kinds[kind] += 1
            assert list(sure_wins(view)) == by_brute_force(game)
    assert len(kinds) >= 12 and {sure for *_, sure in kinds} == {True, False}


def test_following_it_wins_in_any_deal_against_any_play():
    rng = Random(2)
    for view, _ in shipped(7):
        game = dealt(game_of(view), view.seat, rng.sample(view.unseen, len(view.unseen)))
        while game.mover is not None:
            seen = game.view(game.mover)
            moves = sure_wins(seen) if game.mover is view.seat else legal_moves(seen)
            game = game.play(game.mover, rng.choice(moves))
        assert game.outcome.winner is view.seat


@pytest.mark.slow
def test_every_other_move_is_refuted_by_a_round_that_the_engine_plays():
    rng, views = Random(3), [view for view, _ in shipped(37)]
    matches = [random_match(rules, rng) for rules in Rules for _ in range(10)]
    late = (game.view(game.mover) for match in matches for game in match.positions())
    for view in views + [view for view in late if view.my_move and view.turn >= 3]:
        for move in legal_moves(view)[:12]:
            line = refutation(view, move)
            assert (line is None) == (move in sure_wins(view))
            if line:
                end = puzzles.ending(view, line)
                assert end.log[len(view.log)] == (view.seat, move) and end.mover is None
                assert end.outcome is None or end.outcome.winner is not view.seat


def test_every_shipped_puzzle_has_exactly_its_one_sure_win():
    lines = run("puzzles").stdout.splitlines()
    assert len(set(lines)) == len(lines) == 1470
    views = []
    for found in map(json.loads, lines):
        views.append(view := read_view(found["view"]))
        assert set(map(essence, sure_wins(view))) == {essence(read_move(found["solution"]))}
    assert Counter(view.rules for view in views) == {Rules.VEILED: 735, Rules.CLASSIC: 735}


def test_a_week_of_puzzles_gets_harder_from_monday_to_sunday():
    monday = 20_808  # 21 December 2026
    for week in range(0, 700, 70):
        days = [puzzles.puzzle(puzzles.index_of_day(monday + week + day)) for day in range(7)]
        grades = [difficulty(*puzzle) for puzzle in days]
        assert grades == sorted(grades) and grades[0] < grades[-1]


@pytest.mark.slow
def test_the_command_that_makes_them_finds_shipped_ones():
    found = [puzzle for index in range(150) if (puzzle := found_in(1, index))]
    shipped_lines = puzzles.PUZZLES.read_text().splitlines()
    assert found and all(puzzle.line in shipped_lines for puzzle in found)
    assert len(in_weeks(found[:1] * 14, Random(1))) == 14

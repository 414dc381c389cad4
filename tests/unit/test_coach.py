"""The coach's advice and its reasons, apart from Discord."""

import json
import re
from collections import Counter
from random import Random

import pytest

from benchmarks.engine import random_match
from bot.ai import coach
from bot.ai.advice import Advice, Option, essence
from bot.ai.luck import luck
from bot.ai.ranking import advise
from bot.ai.solver import answer, sure_wins
from bot.ai.stakes import Tally, contrast
from bot.engine.game import Game
from bot.engine.notation import read_cards, read_move, write_cards
from bot.engine.pieces import ALL_CARDS, Item, Rules, Seat, without
from bot.engine.position import write_view
from bot.learning import lesson, puzzle_screens, puzzles, review_screens
from bot.learning.advice_screens import differences, reason
from bot.learning.analysis import Entry, resembles, view_of
from bot.screens.match_display import Exercise
from bot.screens.panel import hint_words
from tests.support.exercises import entry_of
from tests.support.program import run
from tests.support.samples import DECK
from training.contrasts import reviewed
from training.lesson import good_moves
from training.reviews import hinted_match


@pytest.mark.slow
def test_every_missed_sure_win_is_named_however_little_it_cost():
    for index in range(0, 1470, 150):
        view, solution = puzzles.puzzle(index)
        advice = advise(view)
        assert [option.sure for option in advice.options] == [True, False, False, False]
        assert essence(advice.best.move) == essence(solution) and advice.best.chance == 1
        (slip,) = coach.review([(view, advice.options[1].move)]).slips
        assert slip.before == 1 and slip.cost > 0
        assert not coach.review([(view, solution)]).slips


@pytest.mark.parametrize("rules", Rules)
@pytest.mark.slow
def test_a_review_never_faults_a_hint_and_is_the_same_at_any_load(rules):
    game = hinted_match(Random(5), rules, Seat.FIRST)
    views = [p.view(Seat.FIRST) for p in game.positions() if not p.needs_deal]
    made = [move if seat is Seat.FIRST else None for seat, move in game.moves]
    positions = list(zip(views, [*made, None], strict=True))
    found = coach.review(positions)
    assert not found.slips and len(found.choices) >= 4
    assert coach.review(positions[2:9]).chances == found.chances[2:9]


def test_piles_that_look_alike_are_a_coin_toss():
    game = Game.start(Rules.VEILED, read_cards("a" + "ffggab" + "bccddd" + "eeeffggg"))
    advice = advise(game.play(Seat.FIRST, read_move("competition gf/gf")).view(Seat.SECOND))
    assert advice.toss and len(advice.options) == 2


@pytest.mark.slow
def test_luck_is_one_players_gain_and_the_others_loss_and_evens_out():
    rng = Random(1)
    games = [random_match(tuple(Rules)[index % 2], rng) for index in range(200)]
    views = [[p.view(p.mover) for p in game.positions()] for game in games]
    found = [luck(seen, Seat.FIRST) for seen in views]
    assert luck(views[0], Seat.SECOND) == pytest.approx(-found[0])
    assert abs(sum(found) / len(found)) < 0.03 < max(found)


def test_think_explains_with_a_ranking():
    view, solution = puzzles.puzzle(3)
    answer = json.loads(run("think", "--explain", input=json.dumps(write_view(view))).stdout)
    best, *others = answer["moves"]
    assert essence(read_move(best["move"])) == essence(solution) and "move" in answer
    assert (best["chance"], best["sure"]) == (1, True) and not any(o["sure"] for o in others)
    assert [o["chance"] for o in others] == sorted((o["chance"] for o in others), reverse=True)


def test_think_gives_each_moves_stakes():
    game = Game.start(Rules.CLASSIC, read_cards("a" + "eeebbf" + "accddd" + "ffggfggg"))
    view = json.dumps(write_view(game.view(Seat.FIRST)))
    moves = {
        m["move"]: m for m in json.loads(run("think", "--explain", input=view).stdout)["moves"]
    }
    assert all(
        len(m["tokens"]) == 7 and m["wins_now"] + m["loses_now"] <= 1 for m in moves.values()
    )
    assert moves["gift eee"]["tokens"][Item.SHAMISEN] == 1


def test_an_opened_mistake_sets_the_two_moves_side_by_side():
    game = Game.start(Rules.CLASSIC, read_cards("a" + "gggfab" + "bccddd" + "eeefffgg"))
    view = game.view(Seat.FIRST)
    advice = advise(view, read_move("competition gg/ab"))
    _, table, moves, told, *_ = review_screens.mistake(1, Exercise("", view), advice).blocks
    _, better, mine, why, first, *_ = told.split("\n")
    assert why == "A gains on Blossom, at the price of Fan."
    assert better.startswith("**A** · Better:") and mine.startswith("**B** · Your move:")
    assert first.startswith("- The Blossom geisha goes to") and "after A, and" in first
    assert "Your hand" in table.text and re.match("After A, likely yours: [^.]*Blossom", moves.alt)


@pytest.mark.parametrize(
    ("moves", "kept", "lesson"),
    [
        (["gift ddd", "take d", "secret g"], "secret f", None),
        (["gift eef", "take f", "secret g"], "secret e", "That Shamisen was already safe."),
    ],
)
def test_a_lesson_is_told_only_where_it_is_proven(moves, kept, lesson):
    hand = {"d": "dddfgab", "e": "eefegab"}[moves[0][5]]
    rest = write_cards(without(ALL_CARDS, read_cards(hand + "gg")))
    deck = rest[0] + hand[:6] + "gg" + rest[1:5] + hand[6] + rest[5:]
    game = Game.start(Rules.VEILED, read_cards(deck))
    for move in moves:
        game = game.play(game.mover, read_move(move))
    played, better = Option(read_move(kept), 0.3, False), Option(read_move("secret g"), 0.6, False)
    slip = Advice((better,), played=played, mistake=True).slip(game.view(Seat.FIRST))
    assert reason(slip).partition("difference. ")[2] == (lesson or "")


def test_a_hint_is_set_against_a_worse_move_even_when_the_next_best_is_as_good():
    view = Game.start(Rules.VEILED, read_cards(DECK)).view(Seat.FIRST)
    advice = advise(view)
    assert advice.toss and advice.contrast.better == advice.best.move
    assert advise(view, advice.contrast.worse).played.chance < advice.options[1].chance


def tally(move, **endings):
    """Each ending is seven letters: m for mine, t for theirs, x for nobody's."""
    holders = {"m": Seat.FIRST, "t": Seat.SECOND, "x": None}
    ends = Counter({tuple(map(holders.get, end)): n for end, n in endings.items()})
    return Tally(read_move(move), ends, Seat.FIRST, Rules.VEILED)


def test_a_contrast_names_the_token_that_differs_its_goal_its_price_and_the_race():
    worse = tally("trade-off cd", ttttmxm=97, ttmtmxm=3)
    better = tally("gift cdd", ttmtxxm=50, ttxtxxm=50)
    assert differences(contrast(worse, better)) == [
        "- The Scroll geisha goes to them almost never after A, and almost every time after B. "
        "After B, she is usually their fourth geisha.",
        "- **The price:** The Shamisen geisha goes to you almost never after A, "
        "and almost every time after B.",
        "- You lose the match this round almost never after A, and almost every time after B.",
    ]


@pytest.mark.parametrize("mine", ["ttmtxxm", "xxmxxxx"])
def test_a_brief_contrast_keeps_the_geisha_that_the_better_move_costs(mine):
    worse = tally("trade-off cd", **{f"{mine[:2]}t{mine[3]}m{mine[5:]}": 1})
    gain, price, *_ = differences(contrast(worse, tally("gift cdd", **{mine: 1})), brief=True)
    assert "Scroll" in gain and price.startswith("- **The price:** The Shamisen geisha")


@pytest.mark.parametrize(
    ("entry", "told"),
    [
        ("classic.t.1235678..fggg.abddf.cdeef.g.bc..", "The move is forced"),
        ("veiled.t.1235678..fggg.abddf.cdeef.g.bc..", "The piles are forced"),
        ("veiled.c...abcdef.....g.g", "Both piles show the same card"),
        ("classic.c...abcdef.....fg.fg", "The geishas fall much the same either way"),
        ("classic.g...abcfgg.....dde.", r"\(\*\*A\*\*, \d+% to win\).*\n- The \w+ geisha goes"),
    ],
)
def test_a_hint_says_why_even_where_there_is_little_to_choose(entry, told):
    view = view_of(Entry.read(entry))
    advice = advise(view, infer=False)
    assert re.search(told, hint_words(view, advice.best.move, advice))


@pytest.mark.slow
def test_every_hint_has_a_reason_and_some_say_that_the_tops_hardly_matter():
    rng, hints = Random(2), []
    for game in (game for _ in range(6) for game in random_match(Rules.VEILED, rng).positions()):
        if game.mover is not None and not (view := game.view(game.mover)).forced:
            advice = advise(view)
            hints.append(hint_words(view, advice.best.move, advice))
            assert re.sub(r"(?m)^\*\*Hint.*|It is a coin toss[^.]*\.", "", hints[-1]).strip()
    assert 0 < sum("on top hardly matters" in hint for hint in hints) < len(hints) / 4


@pytest.mark.slow
def test_what_is_said_of_a_sure_win_is_what_its_answer_shows():
    for view, _ in map(puzzles.puzzle, range(20)):
        advice, end = advise(view), puzzles.ending(view, answer(view)).scorings[-1].after
        assert advice.contrast.stakes[1].tokens == tuple(holder is view.seat for holder in end)
        assert "geisha goes" not in hint_words(view, advice.best.move, advice)


def test_a_line_tells_each_draw_before_its_turn_and_every_answer_to_an_offer():
    view, _ = puzzles.puzzle(6)
    line = answer(view)
    told = puzzle_screens.moves_since(view, Exercise("", puzzles.ending(view, line)), line.branches)
    assert re.search(
        r"took Parasol and Tea;.*\n-# Had they taken Scroll and Tea, you would still win, with 5 "
        r"(.*\n)+-# You drew Parasol.\n-# You played a Trade Off of Parasol",
        told,
    )


@pytest.mark.parametrize(
    ("entry", "refused"),
    [
        ("t..a.abbddfg", True),
        ("t.15.a.abbddfg...e", True),
        ("t..a.aaceefg", True),
        ("t..a.abbdffg", False),
    ],
    ids=["a token moved", "other actions", "geishas renamed", "another hand"],
)
def test_an_entered_position_is_known_by_the_players_own_hand(entry, refused):
    game = Game.start(Rules.VEILED, read_cards("a" + "abbddf" + "ccdeee" + "gfffgggg"))
    entered = view_of(Entry("veiled", *entry.split(".")))
    assert resembles(entered, game.view(Seat.FIRST)) == refused
    assert not resembles(entered, game.view(Seat.SECOND)), "the opponent's hand would leak"


def test_a_hand_is_known_with_any_card_that_may_be_drawn_next():
    game = Game.start(Rules.VEILED, read_cards("a" + "abbddf" + "ccdeee" + "gfffgggg"))
    assert resembles(view_of(Entry("veiled", tokens="a", hand="ccdeeeg")), game.view(Seat.SECOND))


@pytest.mark.parametrize(
    ("worse", "better", "told"),
    [
        ("gift abc", "secret a", ["- A shows them none of your cards yet, and B does."]),
        ("secret a", "trade-off bc", ["- A saves your Secret for later, and B uses it up."]),
        ("secret a", "secret b", []),
    ],
)
def test_moves_that_end_alike_differ_only_in_what_they_keep(worse, better, told):
    ends = {"mtxxxxx": 55, "tmxxxxx": 45}, {"mtxxxxx": 45, "tmxxxxx": 55}
    assert differences(contrast(tally(worse, **ends[0]), tally(better, **ends[1]))) == told


@pytest.mark.slow
def test_contrasts_hold_in_a_longer_simulation():
    counts = sum((reviewed(1, index) for index in range(4)), Counter())
    assert counts["mistakes with a contrast"] == counts["mistakes"] >= 8
    assert counts["differences that hold"] >= 0.95 * counts["differences told"]


@pytest.mark.slow
def test_the_lesson_teaches_and_accepts_what_the_coach_would_play():
    assert json.loads(lesson.GOOD_MOVES.read_text()) == good_moves(), (
        "run python -m training.lesson"
    )
    for view in map(lesson.view_at, range(lesson.FIRST_MOVE, lesson.SCORING)):
        taught, entered = lesson.wanted(view), view_of(entry_of(view))
        assert lesson.is_right(view, taught)
        for advice in (advise(view, taught), advise(entered, taught, infer=False)):
            assert advice.played.chance >= advice.best.chance - 0.02


@pytest.mark.slow
def test_a_puzzles_line_wins_by_sure_moves_and_each_position_fits_an_id():
    for index in range(0, 1470, 11):
        view, solution = puzzles.puzzle(index)
        *moves, (end, _) = puzzles.steps(view, answer(view))
        assert moves[0][0] == view and essence(moves[0][1]) == essence(solution)
        assert end.outcome.winner is view.seat
        for position, move in moves:
            path = puzzles.write_path(view, position)
            assert essence(move) in map(essence, sure_wins(position))
            assert puzzles.read_path(view, path) == position
            assert len(f"hk:play:puzzle:own12345678-123{path}:123:competition ab/cd") <= 100

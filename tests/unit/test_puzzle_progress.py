"""Which puzzle a player gets next, from how their earlier ones went."""

import pytest

from bot.engine.notation import Unreadable
from bot.learning import puzzles
from bot.learning.attempts import Key, Progress
from bot.learning.store import Attempt
from bot.model.limits import DAY

TODAY = 20_000
FAILED = ("secret a", "secret b", "secret c")


def extra(grade, nth=0):
    return Key("extra", puzzles.extras(grade)[nth])


def attempt(key, misses=(), at=0):
    return Attempt(str(key), misses, misses != FAILED, at, key.match_id)


def after(*attempts):
    return Progress({one.puzzle: one for one in attempts}, TODAY)


@pytest.mark.parametrize(
    ("attempts", "grade"),
    [
        ([], 1),
        ([attempt(extra(1))], 2),
        ([attempt(extra(0))], 1),
        ([attempt(extra(1), FAILED[:1])], 1),
        ([attempt(extra(1), FAILED)], 0),
        ([attempt(extra(0, nth), FAILED) for nth in range(3)], 0),
        ([attempt(extra(6, nth)) for nth in range(9)], 6),
        ([attempt(Key("own", 4, 12), FAILED)], 1),
    ],
)
def test_the_grade_rises_with_a_first_try_at_it_and_falls_with_a_failure(attempts, grade):
    assert after(*attempts).level == grade


def test_the_next_extra_is_the_first_open_one_of_the_nearest_grade():
    second_tries = [attempt(Key("extra", index), FAILED[:1]) for index in puzzles.extras(1)]
    assert after().next_extra() == extra(1)
    assert after(second_tries[0]).next_extra() == extra(1, 1)
    assert after(*second_tries).next_extra() == extra(0)


def test_there_is_no_next_extra_once_all_are_over():
    every = (Key("extra", index) for index in range(puzzles.DAILY, 2 * puzzles.DAILY))
    assert after(*map(attempt, every)).next_extra() is None


def test_a_streak_allows_a_day_late_and_ends_with_a_failure():
    late = attempt(Key("day", TODAY - 1), at=TODAY * DAY + 1)
    earlier = attempt(Key("day", TODAY - 2), at=(TODAY - 2) * DAY)
    assert after(earlier, late).streak == 2
    assert after(earlier._replace(tried_at=TODAY * DAY + 1), late).streak == 1
    assert after(earlier, late, attempt(Key("day", TODAY), FAILED)).streak == 0


@pytest.mark.parametrize("text", ["extra3", f"extra{2 * puzzles.DAILY}", "own0-4", "week1"])
def test_a_key_that_names_no_puzzle_is_unreadable(text):
    with pytest.raises(Unreadable):
        Key.read(text)

from dataclasses import replace

import pytest

from bot.matches import turn_clock
from bot.model.limits import DAY, HOUR, MINUTE
from bot.model.match import SHARED, Alert, Pace
from tests.support.matches import START, running

PING, WARNING, DEADLINE = START + MINUTE, START + 4 * MINUTE, START + 5 * MINUTE


def live(**changes):
    return running(**changes).match


def test_a_timer_may_ring_a_hair_early_and_no_more():
    assert turn_clock.is_due(10, 10) and turn_clock.is_due(10, 9.9995)
    assert not turn_clock.is_due(10, 9.99) and not turn_clock.is_due(None, 10)


@pytest.mark.parametrize(
    ("pace", "ping", "move"),
    [(Pace.QUICK, 20, 90), (Pace.LIVE, MINUTE, 5 * MINUTE), (Pace.RELAXED, MINUTE, 2 * DAY)],
)
def test_a_move_gets_the_time_of_its_pace_and_forgets_the_last_one(pace, ping, move):
    before = live(pace=pace, alert=Alert.WARNING, warned=True, held_at=START)
    match = turn_clock.started(before, START + 7, forced=False)
    assert (match.wake_at, match.deadline) == (START + 7 + ping, START + 7 + move)
    assert (match.alert, match.warned, match.held_at) == (None, False, None)


def test_a_match_without_a_clock_lasts_two_idle_weeks():
    assert turn_clock.started(live(by_token=True), START, False).deadline == START + 14 * DAY


@pytest.mark.parametrize(("forced", "wake_at"), [(False, WARNING), (True, PING)])
def test_a_turn_that_had_its_ping_wakes_early_only_for_a_forced_move(forced, wake_at):
    assert turn_clock.started(live(pinged=True), START, forced).wake_at == wake_at


def test_a_stopped_clock_never_wakes():
    match = turn_clock.stopped(live(alert=Alert.PING), PING)
    assert (match.deadline, match.wake_at, match.alert, match.moved_at) == (None, None, None, PING)


def test_a_ping_is_followed_by_a_warning_and_a_last_look():
    match, seen = live(), []
    while match.wake_at < DEADLINE:
        now = match.wake_at
        match = turn_clock.with_due_reminder(match, now, START)
        seen.append((now, match.alert))
    assert seen == [(PING, Alert.PING), (WARNING, Alert.WARNING), (DEADLINE - 5, Alert.WARNING)]
    assert match.wake_at == DEADLINE


@pytest.mark.parametrize(("touched", "wake_at"), [(30, PING + 30), (200, WARNING)])
def test_being_at_the_table_puts_off_the_ping_but_not_the_warning(touched, wake_at):
    match = turn_clock.with_due_reminder(live(), START + touched + 30, START + touched)
    assert (match.alert, match.wake_at) == (None, wake_at)


def test_nobody_is_pinged_twice():
    match = turn_clock.with_due_reminder(live(pinged=True), PING, START)
    assert (match.alert, match.wake_at) == (None, WARNING)


@pytest.mark.parametrize(("now", "alert"), [(PING, Alert.PING), (WARNING, Alert.WARNING)])
def test_a_held_clock_owes_the_reminder_of_its_moment(now, alert):
    match = turn_clock.paused(live(warned=True), now)
    assert (match.held_at, match.alert, match.warned) == (now, alert, False)


def test_a_held_clock_tries_ever_less_often_until_it_gives_up():
    match, tries = turn_clock.paused(live(), PING), []
    while match.wake_at < PING + HOUR:
        tries.append(match.wake_at - PING)
        match = turn_clock.paused(match, match.wake_at)
    assert tries[:5] == [60, 120, 180, 270, 405]
    assert (match.held_at, match.wake_at) == (PING, PING + HOUR)


@pytest.mark.parametrize(
    ("changes", "end"),
    [
        ({}, PING + HOUR),
        ({"channel_id": None}, PING + 5 * MINUTE),
        ({"guild_id": SHARED}, PING + DAY),
        ({"deadline": START + 2 * HOUR}, START + 2 * HOUR),
    ],
)
def test_how_long_a_held_clock_waits(changes, end):
    assert turn_clock.given_up_at(live(held_at=PING, **changes)) == end


@pytest.mark.parametrize(("held_at", "left"), [(PING, 4 * MINUTE), (DEADLINE - 1, MINUTE)])
def test_a_held_clock_runs_on_with_its_time_or_at_least_a_warnings(held_at, left):
    now = START + HOUR
    match = turn_clock.reminder_arrived(turn_clock.paused(live(), held_at), now)
    assert (match.held_at, match.deadline, match.wake_at) == (None, now + left, now)


@pytest.mark.parametrize(("late", "added"), [(0, 0), (10, 0), (45, 35)])
def test_a_late_warning_moves_the_deadline_once(late, added):
    match = turn_clock.reminder_arrived(live(alert=Alert.WARNING), WARNING + late)
    assert match.warned and match.deadline == DEADLINE + added
    assert turn_clock.reminder_arrived(match, DEADLINE) == match


def test_a_ping_that_arrives_is_no_warning():
    match = live(alert=Alert.PING)
    assert turn_clock.reminder_arrived(match, DEADLINE - 1) == match


def test_more_time_takes_back_a_warning_and_keeps_a_ping():
    later = DEADLINE + 5 * MINUTE
    match = turn_clock.extended(live(alert=Alert.WARNING, warned=True), later, WARNING)
    assert (match.deadline, match.wake_at) == (later, WARNING)
    assert match.alert is None and not match.warned
    assert turn_clock.extended(live(alert=Alert.PING), later, PING).alert is Alert.PING
    assert turn_clock.extended(live(), later, START) == live(deadline=later)


def test_more_time_leaves_a_held_clock_held():
    held = turn_clock.paused(live(), WARNING)
    match = turn_clock.extended(held, DEADLINE + HOUR, DEADLINE)
    assert match == replace(held, deadline=DEADLINE + HOUR, alert=Alert.PING)

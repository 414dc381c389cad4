from random import Random

import pytest

from bot.engine.pieces import Seat
from bot.engine.view import legal_moves
from bot.matches import lifecycle
from bot.model.limits import DAY, HOUR, MINUTE
from bot.model.match import COMPUTER, DIRECT, SHARED, Alert, Ending, Origin, Pace, Status
from bot.model.refusals import Refusal
from tests.support.matches import (
    CHALLENGER,
    ONLOOKER,
    OPPONENT,
    START,
    after_a_move,
    challenge,
    changed,
    first_move,
    running,
)

DEADLINE = START + 5 * MINUTE


def accept(state, user_id):
    return lifecycle.accepted(state, user_id, START, Random(1))


def decline(state, user_id):
    return lifecycle.declined(state, user_id, START)


def withdraw(state, user_id):
    return lifecycle.withdrawn(state, user_id, START)


def at(now, state, **options):
    return lifecycle.after_timer(state, now, START, rng=Random(1), **options)


def end_of(state):
    match = state.match
    assert match.deadline is None and match.wake_at is None
    return match.status, match.ending, match.winner, match.quitter


def test_nobody_challenges_themselves():
    with pytest.raises(Refusal):
        challenge(CHALLENGER)


@pytest.mark.parametrize("terms", [{"opponent": COMPUTER}, {"server": DIRECT}, {"rated": False}])
def test_only_matches_between_people_on_a_ladder_are_rated(terms):
    assert challenge().match.rated and not challenge(**terms).match.rated


@pytest.mark.parametrize(("pace", "lasts"), [(Pace.LIVE, 15 * MINUTE), (Pace.RELAXED, DAY)])
def test_a_challenge_expires_on_time(pace, lasts):
    state = challenge(pace=pace)
    assert at(START + lasts - 1, state) == state
    assert end_of(at(START + lasts, state)) == (Status.EXPIRED, None, None, None)


@pytest.mark.parametrize(("invited", "user_id"), [(OPPONENT, OPPONENT), (None, ONLOOKER)])
def test_accepting_deals_and_starts_the_clock(invited, user_id):
    state = accept(challenge(invited), user_id)
    assert (state.match.status, state.match.opponent_id) == (Status.RUNNING, user_id)
    assert (lifecycle.mover_of(state), state.match.deadline) == (CHALLENGER, DEADLINE)


@pytest.mark.parametrize(
    ("answer", "user_id", "status"),
    [
        (decline, OPPONENT, Status.DECLINED),
        (decline, CHALLENGER, Status.WITHDRAWN),
        (withdraw, CHALLENGER, Status.WITHDRAWN),
    ],
)
def test_either_side_can_close_a_challenge(answer, user_id, status):
    assert end_of(answer(challenge(), user_id)) == (status, None, None, None)


@pytest.mark.parametrize(
    ("answer", "invited", "user_id"),
    [
        (accept, None, CHALLENGER),
        (accept, OPPONENT, ONLOOKER),
        (decline, OPPONENT, ONLOOKER),
        (decline, None, ONLOOKER),
        (withdraw, OPPONENT, OPPONENT),
        (withdraw, None, ONLOOKER),
    ],
)
def test_a_challenge_refuses_an_answer_from_the_wrong_person(answer, invited, user_id):
    with pytest.raises(Refusal):
        answer(challenge(invited), user_id)


@pytest.mark.parametrize("status", [status for status in Status if status is not Status.WAITING])
def test_a_challenge_is_answered_only_once(status):
    for answer, user_id in ((accept, OPPONENT), (decline, OPPONENT), (withdraw, CHALLENGER)):
        with pytest.raises(Refusal):
            answer(changed(challenge(), status=status), user_id)


def test_a_move_starts_the_other_players_clock():
    state = after_a_move(running(pinged=True), START + 100)
    assert (lifecycle.mover_of(state), state.match.deadline) == (OPPONENT, DEADLINE + 100)
    assert not state.match.pinged


@pytest.mark.parametrize(
    ("user_id", "ply", "status"),
    [
        (ONLOOKER, 2, Status.RUNNING),
        (CHALLENGER, 0, Status.RUNNING),
        (CHALLENGER, 2, Status.CANCELLED),
    ],
)
def test_a_move_from_an_onlooker_an_old_panel_or_a_closed_match_is_refused(user_id, ply, status):
    state = running(2, status=status)
    with pytest.raises(Refusal):
        lifecycle.played(state, user_id, first_move(state), ply, START, Random(1))


@pytest.mark.parametrize("status", [Status.WAITING, Status.DECLINED])
def test_there_is_no_hand_in_a_match_that_never_started(status):
    with pytest.raises(Refusal):
        lifecycle.game_and_seat(changed(challenge(), status=status), CHALLENGER)


def test_moves_alone_finish_a_match_and_a_turn_earns_one_ping():
    state, rng, kept_ping = running(), Random(2), set()
    while mover := lifecycle.mover_of(state):
        before = changed(state, pinged=True)
        state = lifecycle.played(before, mover, first_move(state), state.game.ply, START, rng)
        kept_ping.add((lifecycle.mover_of(state) == mover, state.match.pinged))
    outcome = state.game.outcome
    assert end_of(state) == (Status.FINISHED, Ending(outcome.reason), outcome.winner, None)
    assert kept_ping == {(True, True), (False, False)}


def test_the_computer_has_no_clock_and_is_asked_again():
    state = after_a_move(accept(challenge(COMPUTER), COMPUTER))
    assert (state.match.deadline, state.match.wake_at) == (None, START + 20)
    assert at(START + DAY, state) == changed(state, wake_at=START + DAY + 20)


@pytest.mark.parametrize(("moves", "forced"), [(0, ()), (1, ()), (2, (1,))])
def test_resigning_before_both_have_chosen_a_move_only_cancels(moves, forced):
    state = lifecycle.resigned(running(moves, forced=forced), CHALLENGER, START, as_loss=False)
    assert end_of(state) == (Status.CANCELLED, Ending.RESIGNATION, None, Seat.FIRST)


def test_resigning_later_is_a_loss_unless_a_free_exit_was_promised():
    state = lifecycle.resigned(running(2), CHALLENGER, START)
    assert end_of(state) == (Status.FINISHED, Ending.RESIGNATION, Seat.SECOND, None)
    with pytest.raises(Refusal):
        lifecycle.resigned(running(2), CHALLENGER, START, as_loss=False)


def test_a_free_exit_can_be_counted_as_a_loss():
    state = lifecycle.counted_as_loss(lifecycle.resigned(running(), OPPONENT, START))
    assert end_of(state) == (Status.FINISHED, Ending.RESIGNATION, Seat.FIRST, None)


@pytest.mark.parametrize(
    ("origin", "waited", "quitter"),
    [
        (Origin.QUEUE, MINUTE, None),
        (Origin.QUEUE, MINUTE - 1, Seat.FIRST),
        (Origin.CHALLENGE, MINUTE, Seat.FIRST),
    ],
)
def test_leaving_a_found_opponent_who_never_came_is_not_quitting(origin, waited, quitter):
    state = lifecycle.resigned(running(1, origin=origin), CHALLENGER, START + waited)
    assert state.match.quitter is quitter


def test_an_admin_cancels_a_running_match_and_voids_a_finished_one_once():
    cancelled = lifecycle.cancelled_or_voided(running(2), START, Status.RUNNING)
    assert end_of(cancelled) == (Status.CANCELLED, Ending.ADMIN, None, None)
    finished = lifecycle.resigned(running(2), CHALLENGER, START)
    voided = lifecycle.cancelled_or_voided(finished, START)
    assert voided == changed(finished, status=Status.VOIDED)
    for state, seen_as in ((cancelled, None), (voided, None), (finished, Status.RUNNING)):
        with pytest.raises(Refusal):
            lifecycle.cancelled_or_voided(state, START, seen_as)


def test_only_a_running_match_is_called_off():
    state = lifecycle.called_off(running(2), START, Ending.AWARDED, Seat.SECOND)
    assert end_of(state) == (Status.CANCELLED, Ending.AWARDED, None, Seat.SECOND)
    assert lifecycle.called_off(state, START + 1) == state


def give(state, user_id=OPPONENT, ply=0, more=5 * MINUTE, seen=None):
    return lifecycle.given_time(state, user_id, ply, seen or state.match.deadline, more, START)


def test_the_waiting_player_gives_time_up_to_what_a_clock_holds():
    assert give(running()).match.deadline == DEADLINE + 5 * MINUTE
    full = give(running(deadline=START + 55 * MINUTE))
    assert full.match.deadline == START + HOUR
    with pytest.raises(Refusal):
        give(full)


@pytest.mark.parametrize(
    ("changes", "gift"),
    [
        ({}, {"user_id": CHALLENGER}),
        ({}, {"user_id": ONLOOKER}),
        ({}, {"ply": 1}),
        ({}, {"more": 7}),
        ({}, {"seen": DEADLINE - 5 * MINUTE}),
        ({"tournament_id": 1}, {}),
        ({"by_token": True}, {}),
    ],
)
def test_time_that_cannot_be_given(changes, gift):
    with pytest.raises(Refusal):
        give(running(**changes), **gift)


def test_running_out_of_time_loses_once_both_have_moved():
    assert at(DEADLINE - 1, running(2)).match.status is Status.RUNNING
    assert end_of(at(DEADLINE, running(2))) == (Status.FINISHED, Ending.TIMEOUT, Seat.SECOND, None)
    assert end_of(at(DEADLINE, running(1))) == (Status.CANCELLED, Ending.TIMEOUT, None, Seat.SECOND)


def test_a_player_whom_no_warning_reached_does_not_lose_on_time():
    match = at(DEADLINE, running(2), needs_receipt=True).match
    assert (match.status, match.held_at, match.alert) == (Status.RUNNING, DEADLINE, Alert.WARNING)
    assert at(DEADLINE, running(2, warned=True), needs_receipt=True).match.winner is Seat.SECOND


@pytest.mark.parametrize(
    ("changes", "wait", "end"),
    [
        ({}, HOUR, (Status.CANCELLED, Ending.OUT_OF_REACH, None, None)),
        ({"channel_id": None}, 5 * MINUTE, (Status.CANCELLED, Ending.NO_CHANNEL, None, None)),
        ({"guild_id": SHARED}, DAY, (Status.FINISHED, Ending.TIMEOUT, Seat.SECOND, None)),
    ],
)
def test_a_player_who_stays_out_of_reach_loses_only_on_the_shared_ladder(changes, wait, end):
    state = at(DEADLINE, running(2, **changes), needs_receipt=True)
    state = at(DEADLINE + wait - 1, state)
    assert state.match.status is Status.RUNNING
    assert end_of(at(DEADLINE + wait, state)) == end


def test_a_match_without_a_clock_ends_idle_with_no_loser():
    state = after_a_move(running(1, by_token=True))
    assert at(START + 13 * DAY, state).match.status is Status.RUNNING
    assert end_of(at(START + 14 * DAY, state)) == (Status.CANCELLED, Ending.IDLE, None, None)


def test_a_forced_move_plays_itself_once_its_player_is_away():
    state, rng = running(), Random(1)
    while not state.game.view(None).forced:
        mover, game = lifecycle.mover_of(state), state.game
        move = rng.choice(legal_moves(game.view(game.mover)))
        state = lifecycle.played(state, mover, move, game.ply, START, rng)
    present = lifecycle.after_timer(state, START + MINUTE, touched_at=START + 30)
    assert present == changed(state, wake_at=START + 90)
    away = at(START + MINUTE, state)
    assert (away.game.ply, away.match.forced) == (state.game.ply + 1, (state.game.ply,))


def test_a_question_about_an_earlier_match_of_the_same_number_is_refused():
    match, earlier = challenge().match, changed(challenge(), created_at=START - DAY).match
    lifecycle.require_same_match(match, match.stamp)
    lifecycle.require_same_match(match, None)
    with pytest.raises(Refusal):
        lifecycle.require_same_match(match, earlier.stamp)

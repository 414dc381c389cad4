"""The rules of a match, from challenge to result. Pure: a state and the time in, a state out."""

from collections.abc import Collection
from dataclasses import replace
from random import Random, SystemRandom
from typing import NamedTuple

from bot.engine.game import Game
from bot.engine.moves import Competition, Move
from bot.engine.pieces import SEATS, Rules, Seat, shuffled
from bot.engine.scoring import Reason
from bot.engine.view import legal_moves
from bot.matches import turn_clock
from bot.matches.turn_clock import is_due
from bot.model import refusals
from bot.model.limits import MAX_TIME_LEFT, MORE_TIME, PING_AFTER, TIMINGS
from bot.model.match import COMPUTER, DIRECT, Ending, Match, Origin, Pace, Places, Status
from bot.model.match_state import MatchState
from bot.model.match_view import MatchSummary

COMPUTER_RETRY = 20
"""Seconds before the computer is asked again for a move that has not come."""


class Terms(NamedTuple):
    """What a challenge proposes."""

    opponent_id: int | None
    rules: Rules
    pace: Pace
    level: str | None = None
    seat: Seat | None = None
    """The challenger's seat. None draws it at random."""
    rematch_of: int | None = None


def proposed(
    guild_id: int, places: Places, user_id: int, terms: Terms, rated: bool, now: float, rng: Random
) -> Match:
    if terms.opponent_id == user_id:
        raise refusals.ChallengedSelf()
    expiry = now + TIMINGS[terms.pace].challenge
    match = Match(
        id=0,
        guild_id=guild_id,
        channel_id=None,
        away=places[1] if len(places) > 1 else None,
        challenger_id=user_id,
        opponent_id=terms.opponent_id,
        challenger_seat=rng.choice(SEATS) if terms.seat is None else terms.seat,
        rules=terms.rules,
        pace=terms.pace,
        level=terms.level,
        rematch_of=terms.rematch_of,
        rated=rated and terms.opponent_id != COMPUTER and guild_id != DIRECT,
        created_at=now,
        moved_at=now,
        deadline=expiry,
        wake_at=expiry,
    )
    return match.moved(0, places[0])


def accepted(state: MatchState, user_id: int, now: float, rng: Random) -> MatchState:
    match = _waiting(state.match)
    if user_id == match.challenger_id:
        raise refusals.OwnChallenge()
    _require_invited(match, user_id)
    game = Game.start(match.rules, shuffled(rng))
    match = replace(match, opponent_id=user_id, status=Status.RUNNING, pinged=False)
    return _next_turn(match, game, now)


def declined(state: MatchState, user_id: int, now: float) -> MatchState:
    match = _waiting(state.match)
    if user_id == match.challenger_id:
        return withdrawn(state, user_id, now)
    if match.opponent_id is None:
        raise refusals.OpenChallenge()
    _require_invited(match, user_id)
    return MatchState(_closed(match, Status.DECLINED, now))


def withdrawn(state: MatchState, user_id: int, now: float) -> MatchState:
    match = _waiting(state.match)
    if user_id != match.challenger_id:
        invited = user_id == match.opponent_id
        raise refusals.InvitedCannotWithdraw() if invited else refusals.OnlookerCannotWithdraw()
    return MatchState(_closed(match, Status.WITHDRAWN, now))


def played(
    state: MatchState, user_id: int, move: Move, ply: int, now: float, rng: Random
) -> MatchState:
    game, seat = running_game_and_seat(state, user_id)
    require_current_ply(game, ply)
    if isinstance(move, Competition) and game.rules is Rules.VEILED and len(set(move.tops)) == 1:
        # Two piles with the same top card look alike, so shuffle them or their order is a clue.
        one, two = rng.sample(sorted(move.piles), 2)
        move = Competition((one, two))
    after = game.play(seat, move)
    if after.needs_deal:
        after = after.deal(shuffled(rng))
    # Answering an offer and then acting is one turn, and earns one ping.
    pinged = state.match.pinged and after.mover is seat
    return _next_turn(replace(state.match, pinged=pinged), after, now)


def resigned(state: MatchState, user_id: int, now: float, as_loss: bool = True) -> MatchState:
    """Resign a match. That only cancels it, unless both players have moved.

    Without `as_loss` the player was promised a cancellation, so a loss raises `ResigningNowLoses`.
    """
    game, seat = running_game_and_seat(state, user_id)
    if not as_loss and both_have_moved(game, state.match.forced):
        raise refusals.ResigningNowLoses()
    after = _forfeited(state.match, game, seat, Reason.RESIGNATION, now)
    if _opponent_never_came(state.match, game, seat, now):
        return after._replace(match=replace(after.match, quitter=None))
    return after


def counted_as_loss(state: MatchState) -> MatchState:
    """Turn a match that was cancelled by an early exit into a loss for the player who left."""
    match, game = state.match, state.game
    assert game is not None and match.quitter is not None and match.ending is not None
    lost = game.forfeit(match.quitter, Reason(match.ending))
    return _next_turn(replace(match, quitter=None), lost, match.moved_at)


def cancelled_or_voided(state: MatchState, now: float, seen_as: Status | None = None) -> MatchState:
    """Cancel an active match, or void a finished one, for an admin who saw it as `seen_as`."""
    match = state.match
    if seen_as not in (None, match.status):
        raise refusals.MatchStatusChanged(match=match.id, status=match.status)
    if match.status is Status.FINISHED:
        return MatchState(replace(match, status=Status.VOIDED), state.game)
    if not match.active:
        raise refusals.MatchAlreadyClosed(match=match.id, status=match.status)
    return MatchState(_closed(match, Status.CANCELLED, now, Ending.ADMIN), state.game)


def called_off(
    state: MatchState, now: float, ending: Ending = Ending.ORGANISER, loser: Seat | None = None
) -> MatchState:
    """Cancel a tournament match that is no longer needed, if it is still running."""
    if state.match.status is not Status.RUNNING:
        return state
    match = _closed(state.match, Status.CANCELLED, now, ending)
    return MatchState(replace(match, quitter=loser), state.game)


def given_time(
    state: MatchState, user_id: int, ply: int, seen: int, more: int, now: float
) -> MatchState:
    """Extend the opponent's deadline by `more` seconds.

    Raises `DeadlineChanged` unless the deadline is still `seen`, so a double click gives time once.
    """
    match, deadline = state.match, opponents_deadline(state, user_id, ply)
    if int(deadline) != seen or more not in MORE_TIME[match.pace]:
        raise refusals.DeadlineChanged()
    if deadline + more > now + MAX_TIME_LEFT[match.pace]:
        raise refusals.ClockIsFull()
    return state._replace(match=turn_clock.extended(match, deadline + more, now))


def after_timer(
    state: MatchState,
    now: float,
    touched_at: float,
    needs_receipt: bool = False,
    rng: Random | None = None,
) -> MatchState:
    """Apply whatever is due: an expiry, a reminder, a forced move, a pause or a timeout.

    With `needs_receipt`, a warning counts only once it is known to have arrived.
    """
    match, game = state.match, state.game
    if not is_due(match.wake_at, now):
        return state
    if game is None or game.mover is None:
        return MatchState(_closed(match, Status.EXPIRED, now))
    if match.deadline is None:
        return MatchState(replace(match, wake_at=now + COMPUTER_RETRY), game)
    if game.view(None).forced:
        return _after_forced_move(match, game, now, touched_at, rng or SystemRandom())
    has_channel = match.place_of(match.player(game.mover)).channel_id
    if match.held_at is not None and is_due(turn_clock.given_up_at(match), now):
        if match.shared:  # Anyone can own a server, and lock the bot out to escape a loss.
            return _forfeited(match, game, game.mover, Reason.TIMEOUT, now)
        ending = Ending.OUT_OF_REACH if has_channel else Ending.NO_CHANNEL
        return MatchState(_closed(match, Status.CANCELLED, now, ending), game)
    if match.held_at is None and not is_due(match.deadline, now):
        return MatchState(turn_clock.with_due_reminder(match, now, touched_at), game)
    if not match.timed:
        return MatchState(_closed(match, Status.CANCELLED, now, Ending.IDLE), game)
    if match.held_at is None and has_channel and (match.warned or not needs_receipt):
        return _forfeited(match, game, game.mover, Reason.TIMEOUT, now)
    return MatchState(turn_clock.paused(match, now), game)


def mover_of(state: MatchState) -> int | None:
    """Return the user id of the player to move, or None if the match is not running."""
    match, game = state.match, state.game
    if match.status is not Status.RUNNING or game is None or game.mover is None:
        return None
    return match.player(game.mover)


def summary_of(state: MatchState) -> MatchSummary:
    return MatchSummary(state.match, mover_of(state), state.game.ply if state.game else 0)


def game_and_seat(state: MatchState, user_id: int) -> tuple[Game, Seat]:
    """Return the game and a player's seat. Raises a refusal for a non-player, or with no game."""
    seat = state.match.seat_of(user_id)
    if seat is None:
        raise refusals.NotAPlayer()
    if state.game is None and state.match.active:
        raise refusals.MatchNotStarted()
    if state.game is None:
        raise refusals.MatchOver(state.match.id)
    return state.game, seat


def running_game_and_seat(state: MatchState, user_id: int) -> tuple[Game, Seat]:
    game, seat = game_and_seat(state, user_id)
    if state.match.status is not Status.RUNNING:
        raise refusals.MatchOver(state.match.id)
    return game, seat


def opponents_deadline(state: MatchState, user_id: int, ply: int) -> float:
    """Return the opponent's deadline. Raises a refusal if the player cannot give them time now."""
    game, seat = running_game_and_seat(state, user_id)
    if not state.match.takes_more_time:
        raise refusals.NoTimeToGive()
    if game.mover is seat or state.match.deadline is None or game.ply != ply:
        raise refusals.OpponentHasMoved()
    return state.match.deadline


def require_current_ply(game: Game, ply: int) -> None:
    if ply != game.ply:
        raise refusals.StalePosition()


def require_same_match(match: Match, stamp: int | None) -> None:
    if stamp not in (None, match.stamp):
        raise refusals.StaleMatchNumber(match.id)


def seats_that_moved(game: Game, forced: Collection[int]) -> set[Seat]:
    """Return the seats that have made a move themselves, not counting automatic ones."""
    return {seat for ply, (seat, _) in enumerate(game.moves) if ply not in forced}


def both_have_moved(game: Game, forced: Collection[int] = ()) -> bool:
    return len(seats_that_moved(game, forced)) == 2


def _opponent_never_came(match: Match, game: Game, seat: Seat, now: float) -> bool:
    """Return whether a player has waited long enough for a `/find` opponent who never moved."""
    absent = game.mover is not seat and game.mover not in seats_that_moved(game, match.forced)
    return match.origin is Origin.QUEUE and absent and is_due(match.moved_at + PING_AFTER, now)


def _after_forced_move(
    match: Match, game: Game, now: float, touched_at: float, rng: Random
) -> MatchState:
    due = turn_clock.ping_time(match, touched_at)
    if not is_due(due, now):
        return MatchState(replace(match, wake_at=due), game)
    assert game.mover is not None
    (move,) = legal_moves(game.view(game.mover))
    state = MatchState(replace(match, forced=(*match.forced, game.ply)), game)
    after = played(state, match.player(game.mover), move, game.ply, now, rng)
    if mover_of(after) == mover_of(state):  # Their turn goes on, and they are still away.
        return after._replace(match=replace(after.match, wake_at=now))
    return after


def _next_turn(match: Match, game: Game, now: float) -> MatchState:
    if game.outcome:
        ended = _closed(match, Status.FINISHED, now, Ending(game.outcome.reason))
        return MatchState(replace(ended, winner=game.outcome.winner), game)
    assert game.mover is not None
    if match.player(game.mover) == COMPUTER:
        return MatchState(
            replace(turn_clock.stopped(match, now), wake_at=now + COMPUTER_RETRY), game
        )
    return MatchState(turn_clock.started(match, now, game.view(None).forced), game)


def _forfeited(match: Match, game: Game, loser: Seat, reason: Reason, now: float) -> MatchState:
    """End a match as a loss for `loser`, or cancel it if not both players have moved."""
    if not both_have_moved(game, match.forced):
        cancelled = _closed(match, Status.CANCELLED, now, Ending(reason))
        return MatchState(replace(cancelled, quitter=loser), game)
    return _next_turn(match, game.forfeit(loser, reason), now)


def _closed(match: Match, status: Status, now: float, ending: Ending | None = None) -> Match:
    return replace(turn_clock.stopped(match, now), status=status, ending=ending)


def _waiting(match: Match) -> Match:
    if match.status is not Status.WAITING:
        raise refusals.ChallengeClosed(match.status)
    return match


def _require_invited(match: Match, user_id: int) -> None:
    if match.opponent_id not in (None, user_id):
        raise refusals.NotInvited()

"""How a match goes from challenge to result. Pure: a table and the time in, a table out."""

from dataclasses import replace
from random import Random

from bot.engine.game import Game
from bot.engine.moves import Competition, Move
from bot.engine.pieces import Rules, Seat, shuffled
from bot.engine.scoring import Reason
from bot.matches.limits import PING_AFTER, TIMINGS, Refusal
from bot.store.rows import COMPUTER, Alert, Ending, Match, Status, Table

COMPUTER_RETRY = 20
"""Seconds before the computer is asked again for a move that has not come."""
# Timers may ring a hair early, and rows round their times.
_SLACK = 0.001

_NOT_WAITING = {
    Status.DECLINED: "That challenge was declined.",
    Status.WITHDRAWN: "That challenge was withdrawn.",
    Status.EXPIRED: "That challenge has expired.",
}


def accepted(table: Table, user_id: int, now: float, rng: Random) -> Table:
    match = _waiting(table.match)
    if user_id == match.challenger_id:
        raise Refusal("This is your own challenge. Wait for an answer, or press **Withdraw**.")
    _require_invited(match, user_id)
    game = Game.start(match.rules, shuffled(rng))
    return _next_turn(replace(match, opponent_id=user_id, status=Status.RUNNING), game, now)


def declined(table: Table, user_id: int, now: float) -> Table:
    match = _waiting(table.match)
    if user_id == match.challenger_id:
        return withdrawn(table, user_id, now)
    if match.opponent_id is None:
        raise Refusal("This challenge is open to everyone, so there is no need to decline it.")
    _require_invited(match, user_id)
    return Table(_closed(match, Status.DECLINED, now))


def withdrawn(table: Table, user_id: int, now: float) -> Table:
    match = _waiting(table.match)
    if user_id != match.challenger_id:
        instead = "Press **Decline**" if user_id == match.opponent_id else "Use `/challenge`"
        raise Refusal(f"Only the challenger can withdraw it. {instead} instead.")
    return Table(_closed(match, Status.WITHDRAWN, now))


def played(table: Table, user_id: int, move: Move, ply: int, now: float, rng: Random) -> Table:
    game, seat = playing(table, user_id)
    require_current(game, ply)
    if isinstance(move, Competition) and game.rules is Rules.VEILED and len(set(move.tops)) == 1:
        # Two piles with the same top look alike, so only their order could betray them.
        one, two = rng.sample(sorted(move.piles), 2)
        move = Competition((one, two))
    after = game.play(seat, move)
    if after.needs_deal:
        after = after.deal(shuffled(rng))
    # Answering an offer and then acting is one turn, and earns one ping.
    pinged = table.match.pinged and after.mover is seat
    return _next_turn(replace(table.match, pinged=pinged), after, now)


def resigned(table: Table, user_id: int, now: float) -> Table:
    game, seat = playing(table, user_id)
    return _forfeited(table.match, game, seat, Reason.RESIGNATION, now)


def struck_out(table: Table, now: float) -> Table:
    """An admin's doing: a running match is cancelled, and a finished one voided."""
    match = table.match
    if match.status is Status.FINISHED:
        return Table(replace(match, status=Status.VOIDED), table.game)
    if not match.active:
        raise Refusal(f"Match #{match.id} is already {match.status}, so it counts for nothing.")
    return Table(_closed(match, Status.CANCELLED, now, Ending.ADMIN), table.game)


def woken(table: Table, now: float, touched_at: float) -> Table:
    """Whatever the clock owes a match: an expiry, a ping, a warning or the end."""
    match, game = table.match, table.game
    if match.wake_at is None or now + _SLACK < match.wake_at:
        return table
    if game is None or game.mover is None:
        return Table(_closed(match, Status.EXPIRED, now))
    if match.deadline is None:
        return Table(replace(match, wake_at=now + COMPUTER_RETRY), game)
    if now + _SLACK >= match.deadline:
        if match.channel_id is None:
            return Table(_closed(match, Status.CANCELLED, now, Ending.NO_CHANNEL), game)
        return _forfeited(match, game, game.mover, Reason.TIMEOUT, now)
    warn_at = match.deadline - TIMINGS[match.pace].warning
    if now + _SLACK >= warn_at:
        match = replace(match, alert=Alert.WARNING, pinged=True, wake_at=match.deadline)
    elif now + _SLACK < touched_at + PING_AFTER:
        match = replace(match, wake_at=min(touched_at + PING_AFTER, warn_at))
    else:
        match = replace(match, alert=Alert.PING, pinged=True, wake_at=warn_at)
    return Table(match, game)


def seated(table: Table, user_id: int) -> tuple[Game, Seat]:
    """The game and the seat of someone who is, or was, playing it."""
    seat = table.match.seat_of(user_id)
    if seat is None:
        raise Refusal(
            "You are watching this match, so you have no hand in it. "
            "Start your own with `/challenge`."
        )
    if table.game is None:
        raise Refusal("This match has not started. The challenge must be accepted first.")
    return table.game, seat


def playing(table: Table, user_id: int) -> tuple[Game, Seat]:
    game, seat = seated(table, user_id)
    if table.match.status is not Status.RUNNING:
        raise Refusal(f"Match #{table.match.id} is over. Start another with `/challenge`.")
    return game, seat


def require_current(game: Game, ply: int) -> None:
    if ply != game.ply:
        raise Refusal(
            "The match has moved on since that was shown, so this click played nothing. "
            "Use your newest panel, or `/hand`."
        )


def both_have_moved(game: Game) -> bool:
    return len({seat for seat, _ in game.moves}) == 2


def _next_turn(match: Match, game: Game, now: float) -> Table:
    if game.outcome:
        ended = _closed(match, Status.FINISHED, now, Ending(game.outcome.reason))
        return Table(replace(ended, winner=game.outcome.winner), game)
    assert game.mover is not None
    timing = TIMINGS[match.pace]
    deadline: float | None = now + timing.move
    wake_at = now + (timing.move - timing.warning if match.pinged else PING_AFTER)
    if match.player(game.mover) == COMPUTER:
        deadline, wake_at = None, now + COMPUTER_RETRY
    return Table(replace(match, moved_at=now, deadline=deadline, wake_at=wake_at, alert=None), game)


def _forfeited(match: Match, game: Game, loser: Seat, reason: Reason, now: float) -> Table:
    if not both_have_moved(game):
        return Table(_closed(match, Status.CANCELLED, now, Ending(reason)), game)
    return _next_turn(match, game.forfeit(loser, reason), now)


def _closed(match: Match, status: Status, now: float, ending: Ending | None = None) -> Match:
    return replace(
        match, status=status, ending=ending, moved_at=now, deadline=None, wake_at=None, alert=None
    )


def _waiting(match: Match) -> Match:
    if match.status is Status.RUNNING:
        raise Refusal("That challenge was already accepted. Players can press **My hand**.")
    if match.status is not Status.WAITING:
        what = _NOT_WAITING.get(match.status, "That match is over.")
        raise Refusal(f"{what} Start a new one with `/challenge`.")
    return match


def _require_invited(match: Match, user_id: int) -> None:
    if match.opponent_id not in (None, user_id):
        raise Refusal("This challenge is for someone else. Start your own with `/challenge`.")

"""Enforces each member's limits. Checks run under the server's lock, so no race gets past them."""

from dataclasses import replace

from bot.model import limits, refusals
from bot.model.match import COMPUTER, LADDERS_OUTSIDE_SERVERS, Match, Status
from bot.players import conduct, store
from bot.players.conduct import Kind, Penalty
from bot.store import match_log
from bot.store.database import Connection
from bot.tournaments import store as tournament_store


async def before_challenge(connection: Connection, new: Match) -> None:
    """Raise a refusal if a new challenge would break one of its challenger's limits."""
    user_id, guild_id = new.challenger_id, new.guild_id
    waiting = await match_log.active_of(connection, user_id, guild_id, Status.WAITING)
    rematch = new.rematch_of and await match_log.last_rematch_offer(connection, new.rematch_of)
    if rematch and not rematch.unplayed:
        if rematch.active:
            raise refusals.RematchUnderWay()
        raise refusals.RematchPlayed(rematch.id)
    # A stranger cannot be blocked, so they may offer a rematch only once.
    if new.shared and await conduct.has_offered_rematch(connection, new):
        raise refusals.RematchOfferedOnce()
    await require_free_slot(connection, guild_id, user_id, new.moved_at, new.rated)
    if new.status is not Status.WAITING:
        return
    if new.opponent_id is not None:
        await _require_unblocked(connection, new, user_id, new.opponent_id)
        if until := await _declined_until(connection, new):
            raise refusals.DeclinedLately(until)
    if sum(match.challenger_id == user_id for match in waiting) >= limits.MAX_WAITING:
        raise refusals.TooManyChallengesWaiting(limits.MAX_WAITING)
    # Each challenge pings someone, so withdrawing and repeating must not get round the limit.
    if await _has_challenged_enough(connection, guild_id, user_id, new.created_at):
        raise refusals.TooManyChallengesUnplayed(limits.MAX_UNPLAYED_AN_HOUR)


async def require_free_slot(
    connection: Connection,
    guild_id: int,
    user_id: int,
    now: float,
    rated: bool = True,
    added: int = 0,
) -> None:
    """Raise a refusal if a player has too many running matches, or is barred from rated ones.

    `added` is 1 if the new match is already stored.
    """
    if await _running(connection, guild_id, user_id) - added >= limits.MAX_RUNNING:
        raise _too_many_matches(guild_id)
    if rated and (until := await _rated_ban_until(connection, guild_id, user_id, now)):
        raise refusals.TooManyExits(limits.MAX_FREE_EXITS_A_DAY, until)


async def has_pinged_enough(connection: Connection, new: Match) -> bool:
    if new.status is not Status.WAITING or new.opponent_id is None:
        return False
    pings = await conduct.unanswered_pings(connection, new, new.created_at - limits.HOUR)
    return pings >= limits.MAX_PINGS_AN_HOUR or bool(
        await _stored_penalty(connection, new, Kind.NO_PING)
    )


async def is_one_exit_too_many(connection: Connection, cancelled: Match) -> bool:
    """Return whether the player who quit this match early has no free exits left today."""
    if cancelled.quitter is None or not cancelled.rated or cancelled.tournament_id:
        return False
    quitter = cancelled.player(cancelled.quitter)
    return bool(await _rated_ban_until(connection, cancelled.guild_id, quitter, cancelled.moved_at))


async def rematch_is_barred(connection: Connection, old: Match, user_id: int, now: float) -> bool:
    """Return whether a rematch offer would be refused for a reason the player already knows."""
    opponent_id = old.challenger_id if user_id == old.opponent_id else old.opponent_id or COMPUTER
    new = replace(
        old, challenger_id=user_id, opponent_id=opponent_id, rematch_of=old.id, created_at=now
    )
    if old.shared:
        barred = await conduct.has_offered_rematch(connection, new)
    else:
        barred = await store.has_blocked(connection, user_id, opponent_id)
    return barred or bool(await _declined_until(connection, new))


async def running_penalties(
    connection: Connection, guild_id: int, user_id: int, now: float
) -> list[Penalty]:
    """Return a member's current restrictions on a ladder, which must outlast their erasure."""
    removals = await tournament_store.removed_from(connection, guild_id, user_id)
    avoided = await conduct.walked_away(
        connection, user_id, now - limits.KEPT_APART, now, only_others=True
    )
    running = [Penalty(Kind.REMOVED, None, number) for number in removals]
    running += [
        Penalty(Kind.KEPT_APART, when + limits.KEPT_APART, user) for user, when in avoided.items()
    ]
    if until := await _rated_ban_until(connection, guild_id, user_id, now):
        running.append(Penalty(Kind.NO_RATED_MATCH, until))
    if await _has_challenged_enough(connection, guild_id, user_id, now):
        running.append(Penalty(Kind.NO_CHALLENGE, now + limits.HOUR))
    for status in (Status.DECLINED, Status.WITHDRAWN, Status.EXPIRED):
        for old in await match_log.active_of(
            connection, user_id, guild_id, status, now - limits.HOUR
        ):
            if old.challenger_id != user_id or old.opponent_id is None:
                continue
            again = replace(old, status=Status.WAITING, created_at=now)
            if until := await _declined_until(connection, again):
                running.append(Penalty(Kind.DECLINED, until, old.opponent_id))
            if await has_pinged_enough(connection, again):
                running.append(Penalty(Kind.NO_PING, now + limits.HOUR, old.opponent_id))
    return running


async def after_accepting(connection: Connection, match: Match) -> None:
    """Check both players' limits and blocks. A refusal rolls back the already stored acceptance."""
    guild_id, challenger_id, opponent_id = match.guild_id, match.challenger_id, match.opponent_id
    assert opponent_id is not None
    for user_id in (opponent_id, challenger_id):
        if await _running(connection, guild_id, user_id) > limits.MAX_RUNNING:
            raise _too_many_matches(guild_id, user_id == challenger_id)
    await _require_unblocked(connection, match, opponent_id, challenger_id)
    if match.rated:
        if until := await _rated_ban_until(connection, guild_id, opponent_id, match.moved_at):
            raise refusals.TooManyExits(limits.MAX_FREE_EXITS_A_DAY, until)
        if await _rated_ban_until(connection, guild_id, challenger_id, match.moved_at):
            raise refusals.ChallengerCannotPlayRated()


async def _running(connection: Connection, guild_id: int, user_id: int) -> int:
    running = await match_log.active_of(connection, user_id, guild_id, Status.RUNNING)
    return sum(match.tournament_id is None for match in running)


async def _require_unblocked(
    connection: Connection, match: Match, user_id: int, other_id: int
) -> None:
    if match.shared:
        return  # Otherwise, blocking a suspect and offering a rematch would identify a stranger.
    if await store.has_blocked(connection, user_id, other_id):
        raise refusals.BlockedByYou()
    if await store.has_blocked(connection, other_id, user_id):
        raise refusals.OpponentUnavailable()


async def _rated_ban_until(
    connection: Connection, guild_id: int, user_id: int, now: float
) -> float | None:
    times = await conduct.exits_at_the_deal(connection, guild_id, user_id, now - limits.DAY, now)
    if len(times) >= limits.MAX_FREE_EXITS_A_DAY:
        return times[-limits.MAX_FREE_EXITS_A_DAY] + limits.DAY
    kept = await conduct.penalties_of(connection, guild_id, user_id, Kind.NO_RATED_MATCH, now)
    return kept.until if kept else None


async def _declined_until(connection: Connection, new: Match) -> float | None:
    if when := await conduct.declined_at(
        connection, new, new.created_at - limits.WAIT_AFTER_DECLINE
    ):
        return when + limits.WAIT_AFTER_DECLINE
    kept = await _stored_penalty(connection, new, Kind.DECLINED)
    return kept.until if kept else None


async def _has_challenged_enough(
    connection: Connection, guild_id: int, user_id: int, now: float
) -> bool:
    unplayed = await match_log.unplayed_since(connection, user_id, guild_id, now - limits.HOUR, now)
    kept = await conduct.penalties_of(connection, guild_id, user_id, Kind.NO_CHALLENGE, now)
    return unplayed >= limits.MAX_UNPLAYED_AN_HOUR or kept is not None


async def _stored_penalty(connection: Connection, new: Match, kind: Kind) -> Penalty | None:
    """Return the challenger's penalty towards this opponent from before their erasure, if any."""
    return await conduct.penalties_of(
        connection, new.guild_id, new.challenger_id, kind, new.created_at, new.opponent_id or 0
    )


def _too_many_matches(guild_id: int, of_challenger: bool = False) -> refusals.Refusal:
    if guild_id in LADDERS_OUTSIDE_SERVERS:
        return refusals.TooManyMatchesOutsideServers(limits.MAX_RUNNING)
    if of_challenger:
        return refusals.ChallengerHasTooManyMatches(limits.MAX_RUNNING)
    return refusals.TooManyMatches(limits.MAX_RUNNING)

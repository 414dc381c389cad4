"""Queries on a member's recent behaviour, and on the penalties that outlast an erasure.

Every time window ends now, so that a row dated in the future by a wrong clock blocks nobody.
"""

from collections.abc import Iterable
from enum import StrEnum
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import func, select, union, union_all

from bot.model.match import COMPUTER, Ending, Match, Status
from bot.store.database import Connection, Where, upsert
from bot.store.schema import matches, penalties, tournaments
from bot.tournaments.model import Stage


async def exits_at_the_deal(
    connection: Connection, guild_id: int, user_id: int, since: float, now: float
) -> list[float]:
    """Return the times at which a player left a rated match before both had moved, oldest first."""
    cancelled = select(matches.c.moved_at).where(
        matches.c.status == Status.CANCELLED.value,
        matches.c.guild_id == guild_id,
        matches.c.rated,
        matches.c.tournament_id.is_(None),
        matches.c.moved_at.between(since, now),
    )
    by_challenger = matches.c.quitter == matches.c.challenger_seat
    query = union_all(
        cancelled.where(matches.c.challenger_id == user_id, by_challenger),
        cancelled.where(matches.c.opponent_id == user_id, ~by_challenger),
    )
    return sorted(await connection.scalars(query))


async def walked_away(
    connection: Connection, user_id: int, since: float, now: float, only_others: bool = False
) -> dict[int, float]:
    """Return each opponent whose match was declined or left before both had moved, and when.

    With `only_others`, leave out the cases where it was clearly this player who did so.
    """
    declined = matches.c.status == Status.DECLINED.value
    endings = [Ending.RESIGNATION.value, Ending.TIMEOUT.value]
    left = (matches.c.status == Status.CANCELLED.value) & matches.c.ending.in_(endings)
    recent = matches.c.moved_at.between(since, now), matches.c.tournament_id.is_(None)
    as_challenger = select(matches.c.opponent_id, matches.c.moved_at).where(
        matches.c.challenger_id == user_id, declined | left, *recent
    )
    as_opponent = select(matches.c.challenger_id, matches.c.moved_at).where(
        matches.c.opponent_id == user_id, left if only_others else declined | left, *recent
    )
    if only_others:
        quitter, seat = matches.c.quitter, matches.c.challenger_seat
        as_challenger = as_challenger.where(quitter.is_distinct_from(seat))
        as_opponent = as_opponent.where(func.coalesce(quitter, seat) == seat)
    rows = await connection.execute(union_all(as_challenger, as_opponent))
    return {other: when for other, when in sorted(rows, key=itemgetter(1)) if other > COMPUTER}


async def declined_at(connection: Connection, new: Match, since: float) -> float | None:
    """Return when the opponent last declined this challenger, unless they challenged back since."""
    declined = select(func.max(matches.c.id), func.max(matches.c.moved_at)).where(
        _between(new.guild_id, new.challenger_id, new.opponent_id),
        matches.c.status == Status.DECLINED.value,
        matches.c.moved_at.between(since, new.created_at),
    )
    match_id, when = (await connection.execute(declined)).one()
    if match_id is None:
        return None
    in_return = select(matches.c.id).where(
        _between(new.guild_id, new.opponent_id, new.challenger_id), matches.c.id > match_id
    )
    return None if await connection.scalar(in_return.limit(1)) else float(when)


async def unanswered_pings(connection: Connection, new: Match, since: float) -> int:
    """Count the challenger's withdrawn, expired and waiting challenges to this opponent."""
    query = select(func.count()).where(
        _between(new.guild_id, new.challenger_id, new.opponent_id),
        matches.c.status.in_([Status.WITHDRAWN.value, Status.WAITING.value, Status.EXPIRED.value]),
        matches.c.created_at.between(since, new.created_at),
    )
    return await connection.scalar(query) or 0


async def has_offered_rematch(connection: Connection, new: Match) -> bool:
    theirs = matches.c.rematch_of == new.rematch_of, matches.c.challenger_id == new.challenger_id
    return await connection.scalar(select(matches.c.id).where(*theirs).limit(1)) is not None


def _between(guild_id: int, challenger_id: int | None, opponent_id: int | None) -> Where:
    pair = (matches.c.challenger_id == challenger_id) & (matches.c.opponent_id == opponent_id)
    return (matches.c.guild_id == guild_id) & pair


class Kind(StrEnum):
    NO_RATED_MATCH = "no-rated-match"
    NO_CHALLENGE = "no-challenge"
    DECLINED = "declined"
    NO_PING = "no-ping"
    KEPT_APART = "kept-apart"
    REMOVED = "removed"


class Penalty(NamedTuple):
    kind: Kind
    until: float | None
    """None for a removal, which lasts as long as its tournament."""
    about: int = 0
    """The id of the other member, or of the tournament, that it concerns."""


async def add_penalty(
    connection: Connection, guild_id: int, user_id: int, running: Iterable[Penalty]
) -> None:
    for penalty in running:
        row = {"guild_id": guild_id, "user_id": user_id, **penalty._asdict()}
        await upsert(connection, penalties, row)


async def penalties_of(
    connection: Connection, guild_id: int, user_id: int, kind: Kind, now: float, about: int = 0
) -> Penalty | None:
    theirs = penalties.select().filter_by(
        guild_id=guild_id, user_id=user_id, kind=kind, about=about
    )
    row = (await connection.execute(theirs.where(_running(now)))).first()
    return Penalty(kind, row.until, about) if row else None


async def kept_apart_from(connection: Connection, user_id: int, now: float) -> set[int]:
    apart = (penalties.c.kind == Kind.KEPT_APART.value) & _running(now)
    ends = penalties.c.user_id, penalties.c.about
    both_ways = (select(other).where(one == user_id, apart) for one, other in (ends, ends[::-1]))
    return set(await connection.scalars(union(*both_ways)))


async def has_penalties(connection: Connection) -> bool:
    return await connection.scalar(select(penalties.c.kind).limit(1)) is not None


async def forget_spent_penalties(connection: Connection, now: float) -> tuple[int, float | None]:
    """Delete the expired penalties. Return how many there were, and when the next one expires."""
    deleted = await connection.execute(penalties.delete().where(~_running(now)))
    return deleted.rowcount, await connection.scalar(select(func.min(penalties.c.until)))


def _running(now: float) -> Where:
    is_open = tournaments.c.stage.in_([Stage.SIGN_UP.value, Stage.RUNNING.value])
    in_tournament = penalties.c.about.in_(select(tournaments.c.id).where(is_open))
    return (func.coalesce(penalties.c.until, 0) > now) | (
        penalties.c.until.is_(None) & in_tournament
    )

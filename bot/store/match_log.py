"""Stores matches and their moves. A game is never stored: it is replayed from decks and moves."""

from collections.abc import AsyncIterator, Collection, Iterable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from sqlalchemy import RowMapping, bindparam, func, select, union, union_all

from bot.engine.game import Game
from bot.engine.moves import IllegalMove
from bot.engine.notation import Unreadable, read_cards, read_move, write_cards, write_move
from bot.engine.pieces import Rules, Seat
from bot.engine.scoring import Reason
from bot.ladder import store as ladder_store
from bot.model.match import Alert, Ending, Match, Origin, Pace, Place, RoundFacts, Shard, Status
from bot.model.match_state import MatchState
from bot.runtime.tasks import log
from bot.store import places
from bot.store.database import Connection, Database, Where, on_shard
from bot.store.formats import StoreError
from bot.store.schema import matches, moves, posts
from bot.words import lazy_text

_COLUMNS = [field.name for field in fields(Match) if field.name not in ("id", "away", "reader")]
_ENUMS: dict[str, Any] = {
    "status": Status,
    "rules": Rules,
    "pace": Pace,
    "alert": Alert,
    "ending": Ending,
    "challenger_seat": Seat,
    "winner": Seat,
    "origin": Origin,
    "quitter": Seat,
}
_AWAY = ("away_guild_id", "away_channel_id", "away_wants_thread")
_CANCELLED_OR_VOIDED = (Status.CANCELLED, Status.VOIDED)
_PAGE = 40
# Built once: these run on every move.
_SWAP = matches.update().where(
    matches.c.id == bindparam("match"), matches.c.version == bindparam("expected")
)
_APPEND = moves.insert()
_ROW = matches.select().where(matches.c.id == bindparam("match"))
_MOVES = select(moves.c.move).where(moves.c.match_id == bindparam("match")).order_by(moves.c.ply)


class DamagedMatch(StoreError):
    """A stored match cannot be replayed."""


async def add(connection: Connection, state: MatchState) -> MatchState:
    values = {**_values(state), "drawn": 0, "away_drawn": 0 if state.match.away else None}
    match_id = await connection.scalar(matches.insert().returning(matches.c.id), values)
    assert match_id is not None
    return state._replace(match=replace(state.match, id=match_id))


async def save_if_unchanged(connection: Connection, before: MatchState, after: MatchState) -> bool:
    """Save a change and its move. Return False if someone else changed the match first."""
    old, new = _values(before), _values(after)
    changes = {name: value for name, value in new.items() if value != old[name]}
    key = {"match": before.match.id, "expected": before.match.version}
    if not (await connection.execute(_SWAP, changes | key)).rowcount:
        return False
    if after.game and new["ply"] > old["ply"]:
        move = write_move(after.game.moves[-1][1])
        row = {"match_id": after.match.id, "ply": old["ply"], "played_at": after.match.moved_at}
        await connection.execute(_APPEND, {**row, "move": move})
    return True


async def load(connection: Connection, match_id: int) -> MatchState | None:
    row = (await connection.execute(_ROW, {"match": match_id})).mappings().first()
    if row is None:
        return None
    played = (await connection.scalars(_MOVES, {"match": match_id})).all() if row["ply"] else []
    state = replayed_or_without_cards(row, played)
    if state.match.status is Status.FINISHED:
        return state._replace(results=await ladder_store.results_of(connection, match_id))
    return state


async def scan(
    database: Database, *conditions: Where
) -> AsyncIterator[tuple[RowMapping, list[str]]]:
    """Yield each matching row with its moves, by id. Reads small pages, so other work can run."""
    async with database.read() as connection:
        query = select(matches.c.id).where(*conditions).order_by(matches.c.id)
        found = await connection.stream_scalars(query)
        pages = [match_ids async for match_ids in found.partitions(_PAGE)]
    for match_ids in pages:
        page = await database.fetch(with_moves, matches.c.id.in_(match_ids))
        for entry in page:
            yield entry


async def with_moves(
    connection: Connection, condition: Where
) -> list[tuple[RowMapping, list[str]]]:
    query = matches.select().where(condition).order_by(matches.c.id)
    rows = (await connection.execute(query)).mappings().all()
    logs: dict[int, list[str]] = {row["id"]: [] for row in rows}
    played = select(moves.c.match_id, moves.c.move).where(moves.c.match_id.in_(logs))
    for match_id, move in await connection.execute(played.order_by(moves.c.match_id, moves.c.ply)):
        logs[match_id].append(move)
    return [(row, logs[row["id"]]) for row in rows]


def replayed_or_without_cards(row: RowMapping, played: Sequence[str]) -> MatchState:
    """Replay a match like `replayed`, but return a damaged cancelled or voided one with no game."""
    try:
        return replayed(row, played)
    except DamagedMatch:
        for match in _readable([_with_placeholders(row)]):
            if match.status in _CANCELLED_OR_VOIDED:
                return MatchState(match)
        raise


def replayed(row: RowMapping, log: Sequence[str]) -> MatchState:
    """Rebuild a match from its row and moves. Raises `DamagedMatch` if it cannot."""
    ply = 0
    try:
        match, decks = _match(row), iter(row["decks"].split())
        if not row["decks"] and match.status not in (Status.RUNNING, Status.FINISHED):
            return MatchState(match)
        game = Game.start(match.rules, read_cards(next(decks)))
        # Replay only as many moves as the row counts: another may have been saved since.
        for ply in range(row["ply"]):
            game = game.play(game.mover or Seat.FIRST, read_move(log[ply]))
            if game.needs_deal:
                game = game.deal(read_cards(next(decks)))
        if match.winner is not None and match.ending in (Ending.RESIGNATION, Ending.TIMEOUT):
            game = game.forfeit(match.winner.other, Reason(match.ending))
        if match.status is (Status.RUNNING if game.outcome else Status.FINISHED):
            raise ValueError("its status and its moves disagree")
    except (IllegalMove, Unreadable, IndexError, StopIteration, ValueError, TypeError):
        # Hide the engine's message, which could name hidden cards.
        raise DamagedMatch(
            lazy_text(
                "Match {match} does not replay, at move {move}.", match=row["id"], move=ply + 1
            )
        ) from None
    return MatchState(match, game)


async def active_of(
    connection: Connection,
    user_id: int,
    guild_id: int | None,
    status: Status,
    since: float | None = None,
    also: Collection[int] = (),
) -> list[Match]:
    """Return a player's matches of one status on the given ladders, or on all if none is given."""
    scope = [matches.c.status == status.value]
    if since is not None:
        scope.append(matches.c.moved_at > since)
    if guild_id is not None:
        scope.append(matches.c.guild_id.in_([guild_id, *also]))
    roles = (matches.c.challenger_id, matches.c.opponent_id)
    query = union_all(*(matches.select().where(role == user_id, *scope) for role in roles))
    found = _readable((await connection.execute(query)).mappings())
    return sorted(found, key=lambda match: match.id)


async def unplayed_since(
    connection: Connection, user_id: int, guild_id: int, since: float, until: float
) -> int:
    query = select(func.count()).where(
        matches.c.challenger_id == user_id,
        matches.c.status.in_([Status.WITHDRAWN.value, Status.DECLINED.value]),
        matches.c.guild_id == guild_id,
        matches.c.created_at.between(since, until),
    )
    return await connection.scalar(query) or 0


async def end_damaged(connection: Connection, match_id: int, guild_id: int, finished: bool) -> bool:
    """Cancel a running match, or void a `finished` one, unread. Return whether there was one."""
    was, new = (Status.FINISHED, Status.VOIDED) if finished else (Status.RUNNING, Status.CANCELLED)
    update = matches.update().filter_by(id=match_id, guild_id=guild_id, status=was.value)
    ended = {"status": new.value, "ending": Ending.DAMAGED.value, "version": matches.c.version + 1}
    no_clock = dict.fromkeys(("deadline", "wake_at", "alert", "held_at"))
    return bool((await connection.execute(update.values(ended | no_clock))).rowcount)


async def in_server(
    connection: Connection, guild_id: int, status: Status, limit: int | None = None
) -> list[Match]:
    query = matches.select().where(matches.c.guild_id == guild_id, matches.c.status == status.value)
    rows = await connection.execute(query.order_by(matches.c.id.desc()).limit(limit))
    return _readable(rows.mappings())


async def shown_in(connection: Connection, guild_id: int, status: Status) -> list[Match]:
    """Return the matches shown in a server, whichever ladder they count on, newest first."""
    here = (
        matches.select().where(column == guild_id, matches.c.status == status.value)
        for column in (matches.c.guild_id, *places.HOSTS)
    )
    found = _readable((await connection.execute(union(*here))).mappings())
    return sorted(found, key=lambda match: -match.id)


async def running_in_tournament(connection: Connection, guild_id: int, number: int) -> list[Match]:
    """The server leads to an index by status, which passes over an arena's many ended matches."""
    query = matches.select().filter_by(
        guild_id=guild_id, status=Status.RUNNING.value, tournament_id=number
    )
    return _readable((await connection.execute(query.order_by(matches.c.id))).mappings())


async def moves_in_tournament(connection: Connection, number: int) -> dict[int, int]:
    """Return the number of moves made in each running match of a tournament, by match id."""
    running = matches.select().filter_by(tournament_id=number, status=Status.RUNNING.value)
    return {row.id: row.ply for row in await connection.execute(running)}


async def of_tournament(
    connection: Connection, number: int, round_: int | None = None
) -> list[Match]:
    """Return a tournament's matches, or only one round's, oldest first."""
    query = matches.select().where(matches.c.tournament_id == number)
    if round_ is not None:
        query = query.where(matches.c.tournament_round == round_)
    return _readable((await connection.execute(query.order_by(matches.c.id))).mappings())


async def finished(
    connection: Connection, guild_id: int | None, after: int, limit: int
) -> list[Match]:
    """Return a page of the finished matches with ids above `after`, without reading their moves."""
    query = matches.select().where(matches.c.status == Status.FINISHED.value, matches.c.id > after)
    if guild_id is not None:
        query = query.where(matches.c.guild_id == guild_id)
    rows = await connection.execute(query.order_by(matches.c.id).limit(limit))
    return [_match(_with_placeholders(row)) for row in rows.mappings()]


async def before_the_latest(connection: Connection, guild_id: int, count: int) -> int:
    """Return the id of the finished match just before a server's latest `count`, or 0."""
    ours = matches.c.guild_id == guild_id, matches.c.status == Status.FINISHED.value
    query = select(matches.c.id).where(*ours).order_by(matches.c.id.desc())
    return await connection.scalar(query.offset(count).limit(1)) or 0


async def numbered(connection: Connection, guild_id: int, match_id: int) -> Match | None:
    """Return a match by id without replaying it, so this works even if its moves are damaged."""
    query = matches.select().where(matches.c.id == match_id, matches.c.guild_id == guild_id)
    rows = (await connection.execute(query)).mappings()
    return next(iter(_readable(map(_with_placeholders, rows))), None)


async def last_rematch_offer(connection: Connection, match_id: int) -> Match | None:
    """Return a match's latest rematch challenge. None can follow one that was accepted."""
    offers = matches.select().where(matches.c.rematch_of == match_id)
    query = offers.order_by(matches.c.id.desc()).limit(1)
    return next(iter(_readable((await connection.execute(query)).mappings())), None)


async def against_computer(connection: Connection, shard: Shard) -> Sequence[int]:
    """Return the ids of the matches in which the computer is to move. They have no deadline."""
    waiting = (matches.c.wake_at.is_not(None), matches.c.deadline.is_(None))
    query = select(matches.c.id).where(*waiting, on_shard(places.OWNER, shard))
    return (await connection.scalars(query)).all()


async def ended_undrawn(connection: Connection, shard: Shard) -> dict[int, int]:
    """Return the version of each ended match whose messages may be out of date."""
    over = matches.c.wake_at.is_(None)
    first = await places.undrawn_versions(connection, shard, 0, over)
    return first | await places.undrawn_versions(connection, shard, 1, over)


async def refused_since(
    connection: Connection, shard: Shard, since: float, side: int = 0
) -> list[Match]:
    """Return the matches for which Discord began to refuse a permission after `since`."""
    query = matches.select().join(posts).where(posts.c.refused_at > since, posts.c.side == side)
    rows = await connection.execute(query.where(on_shard(places.SERVERS[side], shard)))
    return [match.at(side) for match in _readable(rows.mappings())]


def _with_placeholders(row: RowMapping) -> dict[str, Any]:
    """Return a row with placeholders for unreadable values: enough to list, cancel or void it."""
    values = {**row, "forced": ""}
    for name, kind in _ENUMS.items():
        if name != "status" and values[name] not in (None, *kind):
            values[name] = next(iter(kind))
    return values


def _readable(rows: Iterable[Mapping[Any, Any]]) -> list[Match]:
    found = []
    for row in rows:
        try:
            found.append(_match(row))
        except ValueError:
            log.warning("a damaged match is skipped", match=row["id"])
    return found


def _match(row: Mapping[Any, Any]) -> Match:
    values = {name: row[name] for name in _COLUMNS}
    values["forced"] = tuple(map(int, row["forced"].split()))
    for name, kind in _ENUMS.items():
        if values[name] is not None:
            values[name] = kind(values[name])
    if row["round_facts"]:
        format_, rounds, *won = row["round_facts"].split()
        values["round_facts"] = RoundFacts(format_, int(rounds), tuple(map(int, won)))
    if row["away_guild_id"] is not None:
        values["away"] = Place(*(row[name] for name in _AWAY))
    return Match(id=row["id"], **values)


def _values(state: MatchState) -> dict[str, Any]:
    values = {name: getattr(state.match, name) for name in _COLUMNS}
    for name in _ENUMS:
        if values[name] is not None:
            values[name] = values[name].value
    values["forced"] = " ".join(map(str, state.match.forced))
    if facts := state.match.round_facts:
        values["round_facts"] = " ".join(map(str, (facts.format, facts.rounds, *facts.games_won)))
    values |= zip(_AWAY, state.match.away or (None, None, False), strict=False)
    values["owner_id"] = None if (owner := state.owner_id) == state.match.guild_id else owner
    rounds = state.game.rounds if state.game else ()
    values["decks"] = " ".join(write_cards(round_.deck) for round_ in rounds)
    values["ply"] = state.game.ply if state.game else 0
    return values

"""Queries on tournaments and series. Every change holds the server's lock."""

from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import RowMapping, Select, Table, func, select, text, true, tuple_, union

from bot.model.match import Match, Shard
from bot.model.results import Title
from bot.store import schema
from bot.store.database import Connection, Where, on_shard, read_row, rows_as, soonest, upsert
from bot.store.schema import entrants, pairings, series, tournament_news, tournaments, undo_records
from bot.tournaments.model import (
    Entrant,
    EntrantStatus,
    NewsItem,
    Pairing,
    Series,
    SeriesStatus,
    Stage,
    Tournament,
    TournamentState,
    UndoRecord,
)

_SERIES_FIELDS = [field.name for field in fields(Series) if field.name != "id"]
_RUNNING = series.c.status == SeriesStatus.RUNNING.value
_OPEN = tournaments.c.stage.in_([Stage.SIGN_UP.value, Stage.RUNNING.value])
_OPEN_FIRST = _OPEN.desc(), tournaments.c.id.desc()
_WITH_SERIES = select(
    tournaments, *(series.c[name].label(f"series_{name}") for name in _SERIES_FIELDS)
).select_from(tournaments.outerjoin(series, series.c.id == tournaments.c.series_id))
_COLUMNS = [name for name in Tournament.__dataclass_fields__ if name not in ("id", "series")]
_DUE_AT_ONCE = {"wake_at": 0, "version": tournaments.c.version + 1}
_UNDO_RECORD = TypeAdapter(UndoRecord)


async def count_running_series(connection: Connection, guild_id: int) -> int:
    query = select(func.count()).where(series.c.guild_id == guild_id, _RUNNING)
    return await connection.scalar(query) or 0


async def next_series_to_wake(connection: Connection, shard: Shard, limit: int) -> dict[int, float]:
    """Return when series are next due, soonest first, by the id of their latest event."""
    return await soonest(connection, series.c.latest, on_shard(series.c.guild_id, shard), limit)


async def next_start_of_series(
    connection: Connection, after: Tournament, now: float
) -> float | None:
    """Return the first start to come in a tournament's channel, of a sign-up or of a series."""
    here = tournaments.c.guild_id == after.guild_id, tournaments.c.channel_id == after.channel_id
    posted = select(tournaments.c.starts_at).where(
        tournaments.c.stage == Stage.SIGN_UP.value, tournaments.c.id != after.id, *here
    )
    planned = select(series.c.next_at).where(tournaments.c.id == series.c.latest, _RUNNING, *here)
    starts = await connection.scalars(posted.union(planned))
    return min((start for start in starts if start and start > now), default=None)


async def places_in_series(connection: Connection, series_id: int) -> Sequence[tuple[int, int]]:
    """Return a user id and a place for each final place in a series' events."""
    query = select(entrants.c.user_id, entrants.c.place).join(tournaments)
    ranked = tournaments.c.series_id == series_id, entrants.c.place.is_not(None)
    return [(user_id, place) for user_id, place in await connection.execute(query.where(*ranked))]


async def add(connection: Connection, new: Tournament) -> Tournament:
    """Insert a tournament, as the latest of its series. A series with the id 0 begins with it."""
    insert = tournaments.insert().returning(tournaments.c.id)
    number = await connection.scalar(insert, {**_values(new), "drawn": 0})
    assert number is not None
    added = replace(new, id=number)
    if new.series:
        added = replace(
            added, series=replace(new.series, id=new.series.id or number, latest=number)
        )
        await save(connection, TournamentState(replace(added, series=None)), TournamentState(added))
    return added


async def row(connection: Connection, number: int) -> Tournament | None:
    found = await connection.execute(_WITH_SERIES.where(tournaments.c.id == number))
    return next(map(_tournament, found.mappings()), None)


async def load(connection: Connection, number: int, since: int = 0) -> TournamentState | None:
    """Return a tournament's state.

    A running arena, whose history can be long, is without what was over before round `since`.
    """
    if (tournament := await row(connection, number)) is None:
        return None
    people = await rows_as(connection, Entrant, _parts(entrants, number))
    since = since if tournament.is_arena and tournament.stage is Stage.RUNNING else 0
    # Each half has an index. With an OR, or sorted by the database, every row would be read.
    ours = pairings.select().filter_by(tournament_id=number)
    halves = ours.where(text(schema.OPEN_PAIRING)), ours.where(pairings.c.round >= since)
    paired = await rows_as(connection, Pairing, union(*halves))
    return TournamentState(tournament, tuple(people), tuple(sorted(paired)))


async def save(connection: Connection, before: TournamentState, after: TournamentState) -> None:
    """Save a tournament, writing only the entrants and pairings that changed."""
    number = before.tournament.id
    update = tournaments.update().where(tournaments.c.id == number)
    await connection.execute(update.values(_values(after.tournament)))
    if (saved := after.tournament.series) and saved != before.tournament.series:
        more = {"guild_id": after.tournament.guild_id, "wake_at": saved.wake_at}
        await upsert(connection, series, asdict(saved) | more)
    parts: list[tuple[Table, set[Any], set[Any]]] = [
        (entrants, set(before.entrants), set(after.entrants)),
        (pairings, set(before.pairings), set(after.pairings)),
    ]
    for table, old, new in parts:
        _, *key = table.primary_key
        if gone := [row[: len(key)] for row in old - new]:
            delete = table.delete().where(table.c.tournament_id == number, tuple_(*key).in_(gone))
            await connection.execute(delete)
        if added := [{"tournament_id": number, **row._asdict()} for row in new - old]:
            await connection.execute(table.insert(), added)


async def add_undo_record(
    connection: Connection, changed: Tournament, subject: str, record: UndoRecord
) -> None:
    key = {"tournament_id": changed.id, "version": changed.version, "subject": subject}
    written = _UNDO_RECORD.dump_json(record).decode()
    await connection.execute(undo_records.insert().values(**key, record=written))


async def undo_record(connection: Connection, number: int, subject: str) -> UndoRecord:
    """Return the latest record on a subject, or an empty one."""
    query = select(undo_records.c.record).where(*_latest_record(number, subject))
    written = await connection.scalar(query)
    return _UNDO_RECORD.validate_json(written) if written else UndoRecord()


async def drop_undo_record(connection: Connection, number: int, subject: str) -> None:
    await connection.execute(undo_records.delete().where(*_latest_record(number, subject)))


async def note(connection: Connection, number: int, /, **columns: object) -> None:
    """Set some columns of a tournament, without making that a new version of it."""
    await connection.execute(tournaments.update().filter_by(id=number).values(columns))


async def note_attendance(connection: Connection, match: Match, user_id: int) -> None:
    theirs = entrants.c.tournament_id == match.tournament_id, entrants.c.user_id == user_id
    await connection.execute(
        entrants.update().where(*theirs).values(seen_in=match.tournament_round, opened=match.id)
    )


async def in_server(
    connection: Connection, guild_id: int, limit: int, only_open: bool = False
) -> list[Tournament]:
    """Return a server's tournaments, open ones first and then newest first."""
    query = _WITH_SERIES.where(tournaments.c.guild_id == guild_id, *[_OPEN] * only_open)
    rows = await connection.execute(query.order_by(*_OPEN_FIRST).limit(limit))
    return [_tournament(row) for row in rows.mappings()]


async def names_in(connection: Connection, guild_id: int) -> list[tuple[int, str, bool]]:
    """Return each tournament's id and name, and whether it is open, ordered like `in_server`."""
    query = select(tournaments.c.id, tournaments.c.name, _OPEN).filter_by(guild_id=guild_id)
    rows = await connection.execute(query.order_by(*_OPEN_FIRST))
    return [(number, name, bool(is_open)) for number, name, is_open in rows]


async def add_news(connection: Connection, changed: Tournament, items: Sequence[NewsItem]) -> None:
    key = {"tournament_id": changed.id, "version": changed.version}
    if rows := [key | item._asdict() | {"position": n} for n, item in enumerate(items)]:
        await connection.execute(tournament_news.insert(), rows)


async def untold_news(connection: Connection, number: int) -> list[tuple[int, NewsItem]]:
    """Return the unposted news, oldest first, each with the tournament version that caused it."""
    rows = await connection.execute(_parts(tournament_news, number))
    return [(row["version"], read_row(NewsItem, row)) for row in rows.mappings()]


async def mark_told(
    connection: Connection, number: int, version: int, podium_id: int | None
) -> None:
    told = tournament_news.c.tournament_id == number, tournament_news.c.version <= version
    await connection.execute(tournament_news.delete().where(*told))
    await note(connection, number, podium_id=podium_id)


async def next_to_wake(connection: Connection, shard: Shard, limit: int) -> dict[int, float]:
    ours = on_shard(tournaments.c.guild_id, shard)
    return await soonest(connection, tournaments.c.id, ours, limit)


async def undrawn(connection: Connection, shard: Shard) -> Sequence[int]:
    """Return the ids of the tournaments whose message is out of date, or that have news to post."""
    ours = select(tournaments.c.id).where(on_shard(tournaments.c.guild_id, shard))
    query = union(ours.where(text("drawn < version")), ours.join(tournament_news))
    return (await connection.scalars(query)).all()


async def mark_drawn(connection: Connection, drawn: Tournament, message_id: int | None) -> None:
    update = tournaments.update().where(
        tournaments.c.id == drawn.id, tournaments.c.channel_id == drawn.channel_id
    )
    # An entry in the Events list links to the old message, so it must be listed anew.
    relist = {"listed_for": 0} if drawn.listing_id and message_id != drawn.message_id else {}
    await connection.execute(update.values(drawn=drawn.version, message_id=message_id, **relist))


async def entries_of(
    connection: Connection, user_id: int, guild_id: int | None
) -> list[tuple[Tournament, int | None]]:
    """Return the tournaments that a player entered, each with their final place, newest first."""
    query = _WITH_SERIES.add_columns(entrants.c.place).join(entrants)
    query = query.where(entrants.c.user_id == user_id)
    if guild_id is not None:
        query = query.where(tournaments.c.guild_id == guild_id)
    rows = await connection.execute(query.order_by(tournaments.c.id.desc()))
    return [(_tournament(row), row["place"]) for row in rows.mappings()]


async def titles(connection: Connection, guild_id: int, user_id: int, lowest: int) -> list[Title]:
    entries = await entries_of(connection, user_id, guild_id)
    return [Title(place, one.name) for one, place in entries if place and place <= lowest]


async def servers_of(connection: Connection, user_id: int) -> Sequence[int]:
    servers = select(tournaments.c.guild_id)
    entered = servers.join(entrants).where(entrants.c.user_id == user_id)
    query = union(entered, servers.where(tournaments.c.organiser_id == user_id))
    return (await connection.scalars(query)).all()


async def removed_from(connection: Connection, guild_id: int, user_id: int) -> Sequence[int]:
    """Return the open tournaments of a server whose organiser has removed a player."""
    theirs = entrants.c.user_id == user_id, entrants.c.presence == EntrantStatus.REMOVED.value
    query = select(tournaments.c.id).join(entrants).where(tournaments.c.guild_id == guild_id)
    return (await connection.scalars(query.where(_OPEN, *theirs))).all()


async def withdraw(connection: Connection, guild_id: int, user_id: int) -> None:
    """Withdraw a player from a server's open tournaments. The director applies the consequences."""
    playing = _OPEN & entrants.c.presence.in_([EntrantStatus.PLAYING, EntrantStatus.PAUSED])
    await _change_entrant(connection, guild_id, user_id, {"presence": EntrantStatus.LEFT}, playing)


async def erase_player(connection: Connection, guild_id: int, user_id: int, alias: int) -> None:
    await _change_entrant(connection, guild_id, user_id, {"user_id": alias}, true())
    here = select(tournaments.c.id).where(tournaments.c.guild_id == guild_id)
    for role in (tournament_news.c.player, tournament_news.c.opponent):
        named = role == user_id, tournament_news.c.tournament_id.in_(here)
        await connection.execute(tournament_news.update().where(*named).values({role: alias}))
    theirs = tournaments.c.guild_id == guild_id, tournaments.c.organiser_id == user_id
    await connection.execute(
        tournaments.update().where(*theirs).values(organiser_id=alias, **_DUE_AT_ONCE)
    )


async def _change_entrant(
    connection: Connection, guild_id: int, user_id: int, new: dict[str, Any], only: Where
) -> None:
    theirs = entrants.c.user_id == user_id
    query = select(tournaments.c.id).filter_by(guild_id=guild_id).join(entrants)
    changed = list(await connection.scalars(query.where(theirs, only)))
    update = entrants.update().where(theirs, entrants.c.tournament_id.in_(changed))
    await connection.execute(update.values(new))
    wake = tournaments.update().values(_DUE_AT_ONCE)
    await connection.execute(wake.where(tournaments.c.id.in_(changed)))


def _latest_record(number: int, subject: str) -> tuple[Where, ...]:
    versions = select(func.max(undo_records.c.version)).filter_by(
        tournament_id=number, subject=subject
    )
    latest = versions.correlate(None).scalar_subquery()
    return undo_records.c.tournament_id == number, undo_records.c.version == latest


def _parts(table: Table, number: int) -> Select[*tuple[Any, ...]]:
    return table.select().filter_by(tournament_id=number).order_by(*table.primary_key)


def _values(tournament: Tournament) -> dict[str, Any]:
    return {name: getattr(tournament, name) for name in _COLUMNS} | {
        "rooms": " ".join(map(str, tournament.rooms)),
        "series_id": tournament.series and tournament.series.id,
    }


def _tournament(row: RowMapping) -> Tournament:
    joined = {name: row[f"series_{name}"] for name in ("id", *_SERIES_FIELDS)}
    its_series = read_row(Series, joined) if joined["id"] else None
    return read_row(Tournament, row, rooms=row["rooms"].split(), series=its_series)

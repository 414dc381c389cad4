"""Backups of SQLite, copies to read from, and the move from SQLite to PostgreSQL."""

import os
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, MetaData, create_engine, func, select, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import NullPool

from bot.store import formats, shard_claims
from bot.store.database import Database, reading_uri
from bot.store.formats import Empty, StoreError
from bot.store.schema import matches, metadata, results, tournaments

_BATCH = 2000
_SKIPPED_NUMBERS = 1000
_LAST_ID = "SELECT seq FROM sqlite_sequence WHERE name = :table"


def snapshot(source: Path, target: Path) -> None:
    """Make a consistent, checked copy of a database that may be in use. Never overwrites a file."""
    with _copied(source, target):
        pass


def restore(backup: Path, target: Path) -> None:
    """Restore an SQLite backup to `target`.

    Raises `StoreError` if a bot holds the target or any of its files exist: a stale write-ahead log
    would corrupt the restored database.
    """
    for suffix in ("", "-wal", "-shm"):
        part = target.with_name(target.name + suffix)
        if part.exists():
            raise StoreError(f"{part} is in the way. Stop the bot and move {target}* elsewhere.")
    if shard_claims.is_claimed(target):
        raise StoreError(f"A running bot still has {target}, wherever it was moved. Stop it first.")
    with _copied(backup, target) as copy:
        engine = create_engine(
            "sqlite://", creator=lambda: sqlite3.connect(copy), poolclass=NullPool
        )
        with engine.connect() as checked:
            formats.format_of(checked, str(backup))
        with closing(sqlite3.connect(copy)) as connection, connection:
            _skip_lost_numbers(connection)


@asynccontextmanager
async def opened_read_only(url: str) -> AsyncIterator[Database]:
    """Open a database without changing it. An older format is read from an upgraded copy."""
    database = Database(url, read_only=True)
    try:
        if database.path and not database.path.exists():
            raise StoreError(f"There is no database at {database.path}. Check DATABASE_URL.")
        async with database.read() as connection:
            found = await connection.run_sync(formats.format_of, database.name)
        if found is None and database.path:
            raise formats.emptied(database.name)
        if found is None:
            raise Empty(f"The database {database.name} is empty: it has not even its tables.")
        if found == formats.known_formats()[0]:
            yield database
            return
        with TemporaryDirectory(prefix="hanamikoji-") as folder:
            copy = Database(str(URL.create("sqlite+aiosqlite", database=f"{folder}/copy.db")))
            try:
                await _copy_as_it_is(database, found, copy)
                await copy.open(for_play=False)
                yield copy
            finally:
                await copy.close()
    finally:
        await database.close()


async def copy_all_rows(
    source: Database, target: Database, advance: Callable[[int], object]
) -> int:
    """Copy every row into an empty database and return the count. Commits only if both agree."""
    copied = 0
    async with source.read_one_moment() as reader, target.write() as writer:
        for table in metadata.sorted_tables:
            if await writer.scalar(select(func.count()).select_from(table)):
                raise StoreError(f"The database {target.name} is not empty. Nothing was copied.")
        for table in metadata.sorted_tables:
            everything = table.select().order_by(*table.primary_key)
            async for rows in (await reader.stream(everything)).mappings().partitions(_BATCH):
                await writer.execute(table.insert(), [dict(row) for row in rows])
                copied += len(rows)
                advance(len(rows))
            ours, theirs = await reader.stream(everything), await writer.stream(everything)
            while True:
                batch = await ours.fetchmany(_BATCH)
                if batch != await theirs.fetchmany(_BATCH):
                    raise StoreError(f"The copy of {table.name} differs. Nothing was kept.")
                if not batch:
                    break
        highest = {
            # Ids of deleted matches stay used: old buttons still carry them.
            **{
                table: await reader.scalar(text(_LAST_ID), {"table": table.name})
                for table in (matches, tournaments)
            },
            results: await reader.scalar(select(func.max(results.c.id))),
        }
        for table, last in highest.items():
            if last:
                sequence = func.pg_get_serial_sequence(table.name, "id")
                await writer.execute(select(func.setval(sequence, last)))
    return copied


@contextmanager
def _copied(source: Path, target: Path) -> Iterator[Path]:
    """Yield a checked temporary copy, and rename it to `target` if the block succeeds."""
    if not source.is_file():
        raise StoreError(f"There is no database at {source}.")
    if not source.stat().st_size:  # Opening it would delete its write-ahead log.
        raise StoreError(f"{source} is not a Hanamikoji database: the file is empty.")
    if target.exists():
        raise StoreError(f"{target} already exists. Move it away, or choose another name.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent) as folder:
            partial = Path(folder, "partial.db")
            partial.touch(0o600)
            original = sqlite3.connect(reading_uri(source), uri=True)
            with closing(original), closing(sqlite3.connect(partial)) as copy:
                # Unlike a page-by-page copy, this keeps no trace of erased data.
                original.execute("VACUUM INTO ?", [str(partial)])
                for checked in (original, copy):
                    (verdict,) = checked.execute("PRAGMA integrity_check(1)").fetchone()
                    if verdict != "ok":
                        raise StoreError(f"{source} is damaged: {verdict}")
                if not copy.execute("SELECT 1 FROM sqlite_master WHERE name='moves'").fetchone():
                    raise StoreError(f"{source} is not a Hanamikoji database.")
            yield partial
            with partial.open("r+b") as written:
                os.fsync(written.fileno())
            partial.rename(target)
    except (OSError, sqlite3.Error, DBAPIError) as error:
        cause = getattr(error, "orig", error)
        raise StoreError(f"Cannot copy {source} to {target}: {cause}") from None


def _skip_lost_numbers(connection: sqlite3.Connection) -> None:
    """Skip the ids that were used since the backup, because posted buttons still carry them.

    The estimate is six times the rate of the backup's last hour, plus one match a minute.
    """
    now = time.time()
    (last,) = connection.execute(
        "SELECT coalesce(max(created_at), ?) FROM matches", [now]
    ).fetchone()
    recent = "SELECT count(*) FROM matches WHERE created_at > ?"
    (hourly,) = connection.execute(recent, [last - 3600]).fetchone()
    skipped = _SKIPPED_NUMBERS + int(max(0, now - last) / 60 * (1 + hourly / 10))
    moved = "UPDATE sqlite_sequence SET seq = seq + ? WHERE name = ?"
    for table, count in (("matches", skipped), ("tournaments", skipped // 10)):
        if not connection.execute(moved, [count, table]).rowcount:
            connection.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [table, count])


async def _copy_as_it_is(source: Database, found: str, target: Database) -> None:
    assert target.path is not None
    if source.path:
        snapshot(source.path, target.path)
        return
    async with target.write() as writer:
        await writer.run_sync(formats.migrate, target.name, found)
    await _copy_rows(source, target)


async def _copy_rows(source: Database, target: Database) -> None:
    """Copy all rows between two databases of the same format, which may be an old one."""
    async with source.read_one_moment() as reader, target.write() as writer:
        await writer.run_sync((tables := MetaData()).reflect)
        for table in (table for table in tables.sorted_tables if table.name in metadata.tables):
            async for rows in (await reader.stream(table.select())).mappings().partitions(_BATCH):
                await writer.execute(table.insert(), [dict(row) for row in rows])

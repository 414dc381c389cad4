"""Reads a database of any format without changing it, and copies its rows into another."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from tempfile import TemporaryDirectory

from sqlalchemy import URL, MetaData, func, select, text

from bot.store import copies, formats
from bot.store.database import Database
from bot.store.formats import Empty, StoreError
from bot.store.schema import matches, metadata, results, tournaments

_BATCH = 2000
_LAST_ID = "SELECT seq FROM sqlite_sequence WHERE name = :table"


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
                await copy.open(for_play=False, back_up=False)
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
        highest = {results: await reader.scalar(select(func.max(results.c.id)))}
        for table in (matches, tournaments):  # Deleted ids stay used: old buttons still carry them.
            highest[table] = await reader.scalar(text(_LAST_ID), {"table": table.name})
        for table, last in highest.items():
            if last:
                sequence = func.pg_get_serial_sequence(table.name, "id")
                await writer.execute(select(func.setval(sequence, last)))
    return copied


async def _copy_as_it_is(source: Database, found: str, target: Database) -> None:
    assert target.path is not None
    if source.path:
        copies.snapshot(source.path, target.path)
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

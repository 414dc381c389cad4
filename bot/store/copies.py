"""Backups of SQLite, and the move from SQLite to PostgreSQL."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import func, select, text

from bot.store.database import Database, StoreError
from bot.store.schema import matches, metadata, results

_BATCH = 2000


def snapshot(source: Path, target: Path) -> None:
    """A consistent, checked copy of a database that may be in use. Never replaces a file."""
    if not source.is_file():
        raise StoreError(f"There is no database at {source}.")
    if target.exists():
        raise StoreError(f"{target} already exists. Move it away, or choose another name.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent) as folder:
            partial = Path(folder, "partial.db")
            partial.touch(0o600)
            original = sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)
            with closing(original), closing(sqlite3.connect(partial)) as copy:
                original.backup(copy)
                copy.execute("PRAGMA journal_mode=DELETE")
                (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
                if verdict != "ok":
                    raise StoreError(f"{source} is damaged: {verdict}")
                if not copy.execute("SELECT 1 FROM sqlite_master WHERE name='moves'").fetchone():
                    raise StoreError(f"{source} is not a Hanamikoji database.")
            partial.rename(target)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Cannot copy {source} to {target}: {error}") from None


def restore(backup: Path, target: Path) -> None:
    """Refuses while any part of a database is there: a stale log would corrupt the restored one."""
    for suffix in ("", "-wal", "-shm"):
        part = target.with_name(target.name + suffix)
        if part.exists():
            raise StoreError(f"{part} is in the way. Stop the bot and move {target}* elsewhere.")
    snapshot(backup, target)


async def transfer(source: Database, target: Database, advance: Callable[[int], object]) -> int:
    """Copies every row into an empty database, and commits only once both read back the same."""
    copied = 0
    async with source.read() as reader, target.write() as writer:
        await reader.exec_driver_sql("BEGIN")  # One moment's picture, even if the bot is running.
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
            matches: await reader.scalar(
                text("SELECT seq FROM sqlite_sequence WHERE name='matches'")
            ),
            results: await reader.scalar(select(func.max(results.c.id))),
        }
        for table, last in highest.items():
            if last:
                sequence = func.pg_get_serial_sequence(table.name, "id")
                await writer.execute(select(func.setval(sequence, last)))
    return copied

"""Keeps two processes off one shard. The system lifts a claim when its process dies."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import Database, StoreError
from bot.store.rows import Shard

# A killed process's connection may take a moment to close.
_TRIES, _PAUSE = 10, 0.2
_OTHER_LAYOUT = text(
    "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2 "
    "AND classid::int != :total "
    "AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
)


@asynccontextmanager
async def claimed(database: Database, shards: Sequence[Shard]) -> AsyncIterator[None]:
    if database.path:
        with ExitStack() as locks:
            with database.failures():
                _lock_files(database, database.path, shards, locks)
            yield
        return
    own = Database(database.url)
    try:
        async with own.read() as connection:
            await _lock_in_postgres(database, connection, shards)
        yield  # The locks stay with the connection, in its pool.
    finally:
        await own.close()


def is_claimed(path: Path) -> bool:
    return any(map(_is_held, _folder(path).glob("*.lock")))


async def _lock_in_postgres(
    database: Database, connection: AsyncConnection, shards: Sequence[Shard]
) -> None:
    # So that the claim of a machine that lost its power ends within about a minute.
    for setting in ("idle = 30", "interval = 10", "count = 3"):
        await connection.exec_driver_sql(f"SET tcp_keepalives_{setting}")
    for shard in shards:
        for _ in range(_TRIES):
            if await connection.scalar(select(func.pg_try_advisory_lock(shard.total, shard.id))):
                break
            await asyncio.sleep(_PAUSE)
        else:
            raise _taken(database, f"shard {shard.id}")
    if await connection.scalar(_OTHER_LAYOUT, {"total": shards[0].total}):
        raise _taken(database, "another SHARD_COUNT")
    await connection.commit()


def _lock_files(database: Database, path: Path, shards: Sequence[Shard], locks: ExitStack) -> None:
    folder, layout = _folder(path), f"-of-{shards[0].total}.lock"
    folder.mkdir(parents=True, exist_ok=True)
    for shard in shards:
        try:
            locks.enter_context(FileLock(folder / f"{shard.id}{layout}", timeout=0.2))
        except Timeout:
            raise _taken(database, f"shard {shard.id}") from None
    if any(_is_held(file) for file in folder.glob("*.lock") if not file.name.endswith(layout)):
        raise _taken(database, "another SHARD_COUNT")


def _folder(path: Path) -> Path:
    """Named so that moving "hanamikoji.db*" away leaves it behind."""
    return path.resolve().with_name(f".{path.stem}-shards")


def _is_held(file: Path) -> bool:
    try:
        with FileLock(file, timeout=0):
            return False
    except Timeout:
        return True


def _taken(database: Database, what: str) -> StoreError:
    return StoreError(
        f"Another process is already running on {database.name} with {what}. "
        "Stop it, or give each process its own SHARD_IDS and the same SHARD_COUNT."
    )

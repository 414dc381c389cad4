"""Locks that stop two processes from running one shard. They are released if the process dies."""

import asyncio
import os
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import func, select, text

from bot.model.match import Shard
from bot.runtime.tasks import log
from bot.store.database import Check, Connection, Database
from bot.store.formats import StoreError

_CHECK_EVERY = 1
# A killed process's connection may take a moment to close.
_TRIES, _PAUSE = 10, 0.2
_OTHER_LAYOUT = text(
    "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2 "
    "AND classid::int != :total "
    "AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
)


class _Taken(StoreError):
    """Another process has the claim."""


@asynccontextmanager
async def claimed(database: Database, shards: Sequence[Shard]) -> AsyncIterator[asyncio.Task[None]]:
    """Claim the shards for this process, and claim them again whenever the claim is lost.

    Yields the task that does so. It ends only with a `StoreError`, when another process has them.
    """
    first_claim = asyncio.get_running_loop().create_future()
    keeping = asyncio.create_task(_keep(database, shards, first_claim))
    try:
        await asyncio.wait([first_claim, keeping], return_when=asyncio.FIRST_COMPLETED)
        if keeping.done():
            keeping.result()
        yield keeping
    finally:
        keeping.cancel()
        await asyncio.gather(keeping, return_exceptions=True)


def is_claimed(path: Path) -> bool:
    return any(map(_is_held, _folder(path).glob("*.lock")))


async def _keep(
    database: Database, shards: Sequence[Shard], first_claim: asyncio.Future[None]
) -> None:
    own_key = -2 - secrets.randbits(62)  # Below the lock keys of servers and migrations.
    while True:
        held = False
        try:
            async with _holding(database, shards, own_key) as check:
                held = True
                if first_claim.done():
                    log.info("claimed the shards again")
                else:
                    first_claim.set_result(None)
                while True:
                    await asyncio.sleep(_CHECK_EVERY)
                    await check()
        except StoreError as error:
            if isinstance(error, _Taken) or not first_claim.done():
                raise
            if held:
                log.warning("the claim on the shards was lost", cause=str(error))
            else:
                await asyncio.sleep(_CHECK_EVERY)


@asynccontextmanager
async def _holding(
    database: Database, shards: Sequence[Shard], own_key: int
) -> AsyncIterator[Check]:
    if database.path:
        with database.failures(), ExitStack() as locks:
            yield _lock_files(database, database.path, shards, locks)
        return
    async with database.own_session() as (connection, check):
        # Wait for our previous session to end, so that its locks are not taken for a rival's.
        await connection.execute(select(func.pg_advisory_lock(own_key)))
        await _lock_in_postgres(database, connection, shards)
        yield check


async def _lock_in_postgres(
    database: Database, connection: Connection, shards: Sequence[Shard]
) -> None:
    # Keepalives release the claim of a machine that lost power within about a minute.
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


def _lock_files(database: Database, path: Path, shards: Sequence[Shard], locks: ExitStack) -> Check:
    folder, layout = _folder(path), f"-of-{shards[0].total}.lock"
    folder.mkdir(parents=True, exist_ok=True)
    for shard in shards:
        try:
            locks.enter_context(FileLock(folder / f"{shard.id}{layout}", timeout=0.2))
        except Timeout:
            raise _taken(database, f"shard {shard.id}") from None
    if any(_is_held(file) for file in folder.glob("*.lock") if not file.name.endswith(layout)):
        raise _taken(database, "another SHARD_COUNT")
    locked = {(file := folder / f"{shard.id}{layout}"): file.stat() for shard in shards}

    async def check() -> None:
        # A lock on a deleted file does not stop another process from locking a new one.
        if not all(os.path.samestat(file.stat(), was) for file, was in locked.items()):
            raise StoreError(f"The lock files in {folder} were replaced.")

    return check


def _folder(path: Path) -> Path:
    """Return the folder of lock files, named so that moving "hanamikoji.db*" leaves it behind."""
    return path.resolve().with_name(f".{path.stem}-shards")


def _is_held(file: Path) -> bool:
    try:
        with FileLock(file, timeout=0):
            return False
    except Timeout:
        return True


def _taken(database: Database, what: str) -> StoreError:
    return _Taken(
        f"Another process is already running on {database.name} with {what}. "
        "Stop it, or give each process its own SHARD_IDS and the same SHARD_COUNT."
    )

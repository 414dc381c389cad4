"""Connections, transactions and migrations."""

import asyncio
import sqlite3
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import sqlalchemy as sa
from filelock import FileLock
from pydantic import TypeAdapter
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, TimeoutError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.model.match import Shard
from bot.runtime.database_url import for_asyncpg
from bot.runtime.tasks import log
from bot.store import copies, formats
from bot.store.formats import StoreError

BUSY_SECONDS = 5
_MIGRATION_LOCK = -1
_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)
_FAILURES = (DBAPIError, TimeoutError, OSError, sqlite3.Error)
Check = Callable[[], Awaitable[object]]
"""A health check, which raises once the connection or lock that it watches is lost."""


Connection = AsyncConnection
"""What a store's function takes. In SQLite's threads, a `_Blocking` stands in for it."""
Where = sa.ColumnElement[bool]
P = ParamSpec("P")
T = TypeVar("T")
Query = Callable[Concatenate[Connection, P], Coroutine[Any, Any, T]]


class Database:
    """A connection pool that hands out read and write transactions.

    On SQLite, `fetch` and `commit` run a whole function in one visit to a thread, so it may await
    nothing but its connection. In `read` and `write`, each statement makes three visits, and each
    of those waits for the event loop: too slow for what every move does.
    """

    def __init__(self, url: str, read_only: bool = False) -> None:
        address = sa.make_url(url)
        self.url = url
        self.path = Path(address.database or "") if address.get_backend_name() == "sqlite" else None
        self.name = str(self.path or address.set(query={}).render_as_string(hide_password=True))
        arguments: dict[str, Any] = {"timeout": BUSY_SECONDS}
        self._failures: tuple[type[Exception], ...] = _FAILURES
        if not self.path:
            self._failures += _postgres_failures()
            address, options = for_asyncpg(address)
            arguments |= options
        self._engine = create_async_engine(
            address,
            connect_args=arguments,
            hide_parameters=True,  # Parameters hold decks and moves.
            max_overflow=0,
            pool_pre_ping=not self.path,
        )
        self._writer = ThreadPoolExecutor(1, "writer")
        """SQLite allows one writer. This queues them fairly, whereas SQLite's own lock polls."""
        self.holds_erased = bool(self.path)  # A crash may have come between erasing and scrubbing.
        if not self.path:
            sa.event.listen(self._engine.sync_engine, "connect", _configure_postgres)
            return
        self._blocking = sa.create_engine(
            address.set(drivername="sqlite"), connect_args=arguments, hide_parameters=True
        )
        for engine in (self._engine.sync_engine, self._blocking):
            sa.event.listen(engine, "connect", _configure_sqlite)
            sa.event.listen(engine, "do_connect", self._refuse_empty_file)
            if read_only:
                sa.event.listen(engine, "do_connect", _only_to_read)

    async def open(self, for_play: bool = True, back_up: bool = True) -> None:
        """Migrate the database to the current format. Raises `StoreError` if it cannot be used.

        With `for_play` it is also created if missing, and must be writable. A newer release's
        database is refused unchanged, and so is an SQLite file without tables: it has lost them.
        An SQLite database is migrated only once a checked copy of it has been made.
        """
        with self.failures():
            if self.path and not self.path.exists():
                if not for_play:
                    raise StoreError(f"There is no database at {self.path}. Check DATABASE_URL.")
                _create(self.path.resolve())
        async with self.write(_MIGRATION_LOCK) as connection:
            found = await connection.run_sync(formats.format_of, self.name)
            if self.path and not found:
                raise formats.emptied(self.name)
            with ExitStack() as on_failure:
                if self.path and back_up and found != formats.known_formats()[0]:
                    copy = copies.new_name(self.path, f"format-{found}-")
                    await asyncio.to_thread(copies.snapshot, self.path, copy)
                    # A migration that fails changes nothing, and each restart would add a copy.
                    on_failure.callback(copy.unlink)
                    log.info("backed up before migrating", file=str(copy))
                await connection.run_sync(formats.migrate, self.name)
                on_failure.pop_all()
        if for_play:
            await self.require_writable()
        if self.path and for_play:
            await self._switch_to_wal()

    async def require_writable(self) -> None:
        """Raise `StoreError` unless the database accepts writes. Changes nothing."""
        async with self.write() as connection:
            await connection.exec_driver_sql("DELETE FROM alembic_version WHERE 1 = 0")

    async def scrub(self) -> bool:
        """Empty SQLite's write-ahead log, which still holds erased data, and return success.

        It fails during a long read, because waiting for that would hold up every move.
        """
        if self.path:
            self.holds_erased = True
            async with self._turn_to_write(), self.read() as connection:
                await connection.exec_driver_sql("PRAGMA busy_timeout=20")
                try:
                    busy = await connection.scalar(sa.text("PRAGMA wal_checkpoint(TRUNCATE)"))
                finally:
                    await connection.exec_driver_sql(
                        f"PRAGMA busy_timeout={1000 * BUSY_SECONDS:.0f}"
                    )
            self.holds_erased = bool(busy)
        return not self.holds_erased

    async def close(self) -> None:
        if self.path:
            await asyncio.get_running_loop().run_in_executor(self._writer, self._blocking.dispose)
        await self._engine.dispose()  # Last, as only the first reader may remove SQLite's log.

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Connection]:
        with self.failures():
            async with self._engine.connect() as connection:
                yield connection

    @asynccontextmanager
    async def read_one_moment(self) -> AsyncIterator[Connection]:
        """Yield a connection whose queries all see one snapshot, even while the bot is writing."""
        async with self.read() as connection:
            if self.path:
                await connection.exec_driver_sql("BEGIN")
            else:
                await connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @asynccontextmanager
    async def write(self, lock: int | None = None) -> AsyncIterator[Connection]:
        """Yield a durable transaction. Those with one `lock`, such as a server id, take turns."""
        with self.failures():
            async with self._turn_to_write(), self._engine.begin() as connection:
                if self.path:
                    await connection.exec_driver_sql("BEGIN IMMEDIATE")
                elif lock is not None:
                    await connection.execute(sa.select(sa.func.pg_advisory_xact_lock(lock)))
                yield connection

    async def fetch(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call one function of a store with a connection that reads."""
        if self.path:
            return await asyncio.to_thread(self._call, False, query, *args, **kwargs)
        async with self.read() as connection:
            return await query(connection, *args, **kwargs)

    async def commit(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call one function of a store in a transaction of its own."""
        return await self.commit_under(None, query, *args, **kwargs)

    async def commit_under(
        self, lock: int | None, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Like `commit`, with the `lock` of `write`."""
        if self.path:
            call = partial(self._call, True, query, *args, **kwargs)
            return await asyncio.get_running_loop().run_in_executor(self._writer, call)
        async with self.write(lock) as connection:
            return await query(connection, *args, **kwargs)

    @asynccontextmanager
    async def own_session(self) -> AsyncIterator[tuple[Connection, Check]]:
        """Yield a PostgreSQL connection outside the pool, and a check that it is still alive.

        Locks and listeners belong to a session, so a pool that reconnects would silently lose them.
        """
        own = Database(self.url)
        try:
            async with own.read() as connection:
                driver = (await connection.get_raw_connection()).driver_connection
                assert driver is not None

                async def check() -> None:
                    try:
                        await driver.execute("SELECT 1", timeout=BUSY_SECONDS)
                    except self._failures:
                        driver.terminate()  # A graceful close would hang on a dead server.
                        raise

                try:
                    yield connection, check
                finally:
                    await connection.invalidate()
        finally:
            await own.close()

    def _call(self, writes: bool, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self.failures(), self._blocking.begin() as connection:
            if writes:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            try:
                query(cast("Connection", _Blocking(connection)), *args, **kwargs).send(None)
            except StopIteration as done:
                return cast("T", done.value)
            raise RuntimeError(f"{query} awaited more than its connection")

    @asynccontextmanager
    async def _turn_to_write(self) -> AsyncIterator[None]:
        """Wait for SQLite's earlier writers, and keep the later ones waiting during the block."""
        over = threading.Event()
        try:
            if self.path:
                earlier = asyncio.get_running_loop().run_in_executor(self._writer, over.is_set)
                self._writer.submit(over.wait)
                await earlier
            yield
        finally:
            over.set()

    def _refuse_empty_file(self, *_: object) -> None:
        # SQLite would delete its write-ahead log, which may be all that is left of the matches.
        if self.path and self.path.is_file() and not self.path.stat().st_size:
            raise formats.emptied(self.name)

    async def _switch_to_wal(self) -> None:
        # Retry, since this pragma does not wait for another process that is starting up too.
        for tries_left in range(20, -1, -1):
            try:
                async with self.read() as connection:
                    await connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                return
            except StoreError:
                if not tries_left:
                    raise
                await asyncio.sleep(0.1)

    @contextmanager
    def failures(self) -> Iterator[None]:
        """Convert any error of a database driver into a `StoreError`."""
        try:
            yield
        except self._failures as error:
            # Only the first line: PostgreSQL's details can quote the row.
            cause = str(getattr(error, "orig", error)).partition("\n")[0] or "it did not answer"
            raise StoreError(f"The database {self.name} cannot be used: {cause}") from None


class _Blocking:
    """A connection in a thread, where a statement may simply block."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection, self.dialect = connection, connection.dialect

    def __getattr__(self, name: str) -> Callable[..., Awaitable[Any]]:
        async def call(*args: Any) -> Any:
            return getattr(self._connection, name)(*args)

        return call


def _create(path: Path) -> None:
    """Create an SQLite database under a temporary name, so that it appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft, lock = (path.with_name(f".{path.name}.{end}") for end in ("new", "lock"))
    with FileLock(lock):
        if not path.exists():  # Another process may have just made it.
            for left in (Path(f"{path}-wal"), Path(f"{path}-journal")):
                if left.exists() and left.stat().st_size:
                    raise StoreError(
                        f"The database {path} is gone, but its log {left.name} is still there. "
                        f"Put the database back, or move {path}* away to start afresh."
                    )
            draft.unlink(missing_ok=True)
            draft.touch(0o600)
            engine = sa.create_engine(
                sa.URL.create("sqlite", database=str(draft)), poolclass=sa.NullPool
            )
            with engine.begin() as connection:
                connection.exec_driver_sql("BEGIN")
                formats.migrate(connection, str(path))
            draft.rename(path)
    with suppress(OSError):  # Once the database is there, the lock guards nothing.
        lock.unlink()


def _only_to_read(_dialect: object, _record: object, given: list[str], options: Any) -> None:
    if not options.get("uri"):
        given[0], options["uri"] = copies.reading_uri(Path(given[0])), True


def _configure_sqlite(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    # Moves wait during a checkpoint, so those are kept short.
    checkpoints = "wal_autocheckpoint=200"
    for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON", checkpoints):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _postgres_failures() -> tuple[type[Exception], ...]:
    import asyncpg  # Only now, so that a host on SQLite never loads it.

    # The last is raised by a query sent as the server disconnects.
    return asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError


def _configure_postgres(connection: Any, _record: object) -> None:
    # PgBouncer refuses this as a start-up parameter, and a rollback would undo it in a transaction.
    connection.run_async(lambda driver: driver.execute(f"SET lock_timeout = '{BUSY_SECONDS}s'"))


async def upsert(
    connection: Connection,
    table: sa.Table,
    values: Mapping[str, Any],
    changes: Mapping[str, Any] | None = None,
) -> None:
    """Insert a row or, if its key exists, update it with `changes` (by default, all the values)."""
    insert = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)
    key = list(table.primary_key)
    updated = insert.on_conflict_do_update(index_elements=key, set_=dict(changes or values))
    await connection.execute(updated, values)


def read_row(kind: type[T], row: Mapping[Any, Any], **more: object) -> T:
    """Return a row as a dataclass or a named tuple, with its enums. Other columns are left out."""
    values = {name: row[name] for name in kind.__annotations__ if name in row}
    return cast("T", _adapter(kind).validate_python(values | more))


async def rows_as(connection: Connection, kind: type[T], query: sa.Executable) -> list[T]:
    return [read_row(kind, row) for row in (await connection.execute(query)).mappings()]


async def first_row(connection: Connection, query: sa.Executable) -> sa.RowMapping | None:
    return (await connection.execute(query)).mappings().first()


def on_shard(guild_id: sa.ColumnElement[int], shard: Shard) -> sa.ColumnElement[bool]:
    return guild_id // (1 << 22) % shard.total == shard.id


async def soonest(
    connection: Connection, key: sa.Column[int], ours: sa.ColumnElement[bool], limit: int
) -> dict[int, float]:
    """Return when the rows of `key`'s table are next due, soonest first, by that key."""
    wake_at = key.table.c.wake_at
    query = sa.select(key, wake_at).where(wake_at.is_not(None), ours).order_by(wake_at)
    return {row[0]: row[1] for row in await connection.execute(query.limit(limit))}

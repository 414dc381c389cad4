"""Connections, transactions and migrations."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import asyncpg
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Column, ColumnElement, Connection, Table, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, TimeoutError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.store.rows import Shard

BUSY_SECONDS = 5
_MIGRATION_LOCK = -1


class StoreError(Exception):
    """The database cannot be used. The message names the cause, and holds no data or password."""


class Database:
    def __init__(self, url: str) -> None:
        address = make_url(url)
        self.path = Path(address.database or "") if address.get_backend_name() == "sqlite" else None
        self.name = str(self.path or address.set(query={}).render_as_string(hide_password=True))
        arguments: dict[str, Any] = {"timeout": BUSY_SECONDS}
        if not self.path:
            arguments["server_settings"] = {"lock_timeout": f"{BUSY_SECONDS}s"}
        self._engine = create_async_engine(
            address,
            connect_args=arguments,
            hide_parameters=True,  # They hold decks and moves.
            max_overflow=0,
            pool_pre_ping=not self.path,
        )
        # SQLite has one writer: queueing here is fair, where its own lock polls.
        self._writer = asyncio.Lock() if self.path else nullcontext()
        if self.path:
            event.listen(self._engine.sync_engine, "connect", _configure_sqlite)

    async def open(self, for_play: bool = True) -> None:
        """Brings the database up to date. One from a newer release is refused untouched.

        For play it is also created if need be, and must prove writable.
        """
        with self._failures():
            if self.path and not self.path.exists():
                if not for_play:
                    raise StoreError(f"There is no database at {self.path}. Check DATABASE_URL.")
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.path.touch(0o600)
        async with self.write(_MIGRATION_LOCK) as connection:
            await connection.run_sync(self._migrate)
            if for_play:
                await connection.exec_driver_sql(
                    "UPDATE alembic_version SET version_num = version_num"
                )
        if self.path and for_play:
            await self._switch_to_wal()

    async def close(self) -> None:
        await self._engine.dispose()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        with self._failures():
            async with self._engine.connect() as connection:
                yield connection

    @asynccontextmanager
    async def write(self, lock: int | None = None) -> AsyncIterator[AsyncConnection]:
        """A durable transaction. Those that name the same lock, a server's id, take turns."""
        with self._failures():
            async with self._writer, self._engine.begin() as connection:
                if self.path:
                    await connection.exec_driver_sql("BEGIN IMMEDIATE")
                elif lock is not None:
                    await connection.execute(select(func.pg_advisory_xact_lock(lock)))
                yield connection

    def _migrate(self, connection: Connection) -> None:
        config = Config(attributes={"connection": connection})
        location = str(Path(__file__).with_name("migrations"))
        config.set_main_option("script_location", location.replace("%", "%%"))
        known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
        found = MigrationContext.configure(connection).get_current_revision()
        if found is not None and found not in known:
            raise StoreError(
                f"The database {self.name} is from a newer release (format {found}; this release "
                f"reads up to {known[0]}). Upgrade the bot. Nothing was changed."
            )
        if found != known[0]:
            command.upgrade(config, "head")

    async def _switch_to_wal(self) -> None:
        # This one statement does not wait for a process that is starting at the same moment.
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
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, TimeoutError, OSError, sqlite3.Error, asyncpg.PostgresError) as error:
            # Only the first line: PostgreSQL's details can quote the row.
            cause = str(getattr(error, "orig", error)).partition("\n")[0] or "it did not answer"
            raise StoreError(f"The database {self.name} cannot be used: {cause}") from None


def _configure_sqlite(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


async def upsert(
    connection: AsyncConnection,
    table: Table,
    values: Mapping[str, Any],
    changes: Mapping[str, Any] | None = None,
) -> None:
    """Inserts a row; if its key exists, applies the changes, by default all of the values."""
    insert = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)
    key = list(table.primary_key)
    updated = insert.on_conflict_do_update(index_elements=key, set_=dict(changes or values))
    await connection.execute(updated.values(values))


def on_shard(guild_id: Column[int], shard: Shard) -> ColumnElement[bool]:
    return guild_id // (1 << 22) % shard.total == shard.id

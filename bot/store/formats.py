"""Detects a database's format (its Alembic revision), and migrates it to this release's."""

from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect


class StoreError(Exception):
    """The database cannot be used. The message names the cause, and holds no data or password."""


class Empty(StoreError):
    """The database has no tables: new on PostgreSQL, but on SQLite probably a truncated file."""


@cache
def known_formats() -> list[str]:
    """Return the revision of every migration, newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]


def format_of(connection: Connection, name: str) -> str | None:
    """Return a database's revision, or None if it is empty.

    Raises `StoreError` for another program's database, or a newer release's.
    """
    tables = inspect(connection).get_table_names()
    found = MigrationContext.configure(connection).get_current_revision()
    # A PostgreSQL database may be shared, with any program that has no migrations of its own.
    foreign = found or (tables and connection.dialect.name == "sqlite")
    if foreign and not (found and "moves" in tables):
        raise StoreError(f"{name} is not a Hanamikoji database. Nothing was changed.")
    if found is not None and found not in known_formats():
        raise StoreError(
            f"The database {name} is from a newer release (format {found}; this release "
            f"reads up to {known_formats()[0]}). Upgrade the bot. Nothing was changed."
        )
    return found


def emptied(name: str) -> Empty:
    """Return the error for an SQLite file without tables, which the bot itself never creates."""
    return Empty(
        f"The database {name} is empty: the file has no tables, so it was cut short or made by "
        f"something else. Move {name}* away, then restore a backup or start afresh. "
        "Nothing was changed."
    )


def migrate(connection: Connection, name: str, to: str | None = None) -> None:
    if format_of(connection, name) != (to := to or known_formats()[0]):
        command.upgrade(_config(connection), to)


def _config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    location = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", location.replace("%", "%%"))
    return config

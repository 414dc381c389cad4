"""Commands that export, back up, restore, copy and erase data."""

import asyncio
import json
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli.errors import BadSetting, reported

if TYPE_CHECKING:
    from bot.store.database import Database

_FILE = click.Path(dir_okay=False, path_type=Path)


def _configured() -> "Database":
    from bot.runtime.settings import load_settings
    from bot.store.database import Database

    return Database(load_settings().database_url)


def _sqlite_file(advice: str) -> Path:
    path = _configured().path
    if path is None:
        raise BadSetting(f"DATABASE_URL is not an SQLite file. {advice}")
    return path


@asynccontextmanager
async def _opened(database: "Database") -> AsyncIterator["Database"]:
    try:
        await database.open(for_play=False)
        yield database
    finally:
        await database.close()


@click.command()
@click.option("--csv", "as_csv", is_flag=True, help="One row a match, for a spreadsheet.")
@reported()
def export(as_csv: bool = False) -> None:
    """Print every finished match, one record a line."""
    from bot.ladder.archive import Archive
    from bot.store.backups import opened_read_only
    from bot.tournaments import spreadsheets

    database, damaged = _configured(), list[int]()

    async def work() -> None:
        async with opened_read_only(database.url) as readable:
            if as_csv:
                click.echo(spreadsheets.as_csv([spreadsheets.MATCH_COLUMNS]).encode(), nl=False)
                async for page in spreadsheets.finished(readable):
                    click.echo(
                        spreadsheets.as_csv(map(spreadsheets.match_row, page)).encode(), nl=False
                    )
                return
            async for record in Archive(readable).records(skipped=damaged.append):
                click.echo(json.dumps(record))

    if database.path and not database.path.exists():
        click.echo(f"There is no database at {database.path} yet, so no matches.", err=True)
        return
    asyncio.run(work())
    for number in damaged:
        click.echo(f"Match {number} is damaged, and was left out.", err=True)
    if damaged:
        raise click.ClickException("The export is not whole. An admin can void a damaged match.")


@click.command()
@click.argument("file", required=False, type=_FILE)
@reported()
def backup(file: Path | None) -> None:
    """Copy the SQLite database to FILE, or into backups/ beside it. The bot may be running."""
    from bot.store.backups import snapshot

    source = _sqlite_file("Back PostgreSQL up with pg_dump.")
    if file is None and source.exists() and not os.access(source.parent, os.W_OK):
        raise click.ClickException(f"{source.parent} is read-only. Name a FILE somewhere else.")
    file = file or source.parent / "backups" / f"{source.stem}-{datetime.now(UTC):%Y%m%d-%H%M%S}.db"
    snapshot(source, file)
    click.echo(f"Backed up to {file}")


@click.command()
@click.argument("file", type=_FILE)
@reported()
def restore(file: Path) -> None:
    """Put the backup FILE in the database's place, which must be empty."""
    from bot.store import backups

    target = _sqlite_file("Restore PostgreSQL with pg_restore.")
    backups.restore(file, target)
    click.echo(f"Restored {target}")


@click.command("copy-to-postgres")
@click.argument("url", envvar="POSTGRES_URL")
@reported()
def copy_to_postgres(url: str) -> None:
    """Copy the SQLite database into the empty PostgreSQL one at URL, and verify the copy.

    URL may come from POSTGRES_URL instead, which keeps its password out of the process list.
    """
    from tqdm import tqdm

    from bot.runtime.database_url import async_url
    from bot.store.backups import copy_all_rows, opened_read_only
    from bot.store.database import Database

    _sqlite_file("It must name the database to copy from.")
    try:
        target = Database(async_url(url))
    except ValueError as error:
        raise BadSetting(f"URL: {error}.") from None
    if target.path:
        raise BadSetting("URL must be a PostgreSQL address: postgresql://USER:PASSWORD@HOST/NAME.")

    async def work() -> int:
        async with opened_read_only(_configured().url) as source, _opened(target):
            with tqdm(desc="Copying", unit="row") as progress:
                return await copy_all_rows(source, target, progress.update)

    click.echo(f"Copied and verified {asyncio.run(work()):,} rows. Now point DATABASE_URL at it.")


@click.command()
@click.argument("user_id", type=click.IntRange(1, 2**63 - 1))
@reported()
def erase(user_id: int) -> None:
    """Erase a player from every server, as /privacy does. The bot may be running."""
    from bot.host.erasing import erase_everywhere
    from bot.store.backups import opened_read_only

    async def work() -> str:
        async with opened_read_only(_configured().url):
            pass  # Refuses an empty PostgreSQL database, which opening would fill with tables.
        async with _opened(_configured()) as database:
            return await erase_everywhere(database, user_id)

    if sys.stdin and sys.stdin.isatty():
        click.confirm(f"Erase user {user_id}? This cannot be undone.", abort=True)
    click.echo(asyncio.run(work()))

"""Commands that export, back up, restore, copy and erase data."""

import asyncio
import json
import os
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli.errors import BadSetting, reported

if TYPE_CHECKING:
    from bot.app.core import Core
    from bot.store.database import Database

_TRIES_TO_SCRUB = 25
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


def _with_core(work: Callable[["Core"], Awaitable[str]]) -> str:
    """Run work on the stored matches, with no clock running."""
    from bot.app.core import Core
    from bot.store.backups import opened_read_only

    async def run() -> str:
        async with opened_read_only(_configured().url):
            pass  # Refuses an empty PostgreSQL database, which opening would fill with tables.
        core = Core(serves=False)
        try:
            await core.database.open(for_play=False)
            return await work(core)
        finally:
            await core.close()

    return asyncio.run(run())


@click.command()
@click.option("--csv", "as_csv", is_flag=True, help="One row a match, for a spreadsheet.")
@reported()
def export(as_csv: bool = False) -> None:
    """Print every finished match, one record a line."""
    from bot.ladder.archive import Archive
    from bot.runtime.tasks import SystemClock
    from bot.store.backups import opened_read_only
    from bot.tournaments import spreadsheets

    database, damaged = _configured(), list[int]()

    async def work() -> None:
        async with opened_read_only(database.url) as readable:
            if as_csv:
                click.echo(spreadsheets.as_csv([spreadsheets.MATCH_COLUMNS]).encode(), nl=False)
                async for page in spreadsheets.finished(readable):
                    rows = map(spreadsheets.match_row, page)
                    click.echo(spreadsheets.as_csv(rows).encode(), nl=False)
                return
            async for record in Archive(readable, SystemClock()).records(skipped=damaged.append):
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
    from bot.store import copies

    source = _sqlite_file("Back PostgreSQL up with pg_dump.")
    if file is None and source.exists() and not os.access(source.parent, os.W_OK):
        raise click.ClickException(f"{source.parent} is read-only. Name a FILE somewhere else.")
    copies.snapshot(source, file := file or copies.new_name(source))
    click.echo(f"Backed up to {file}")


@click.command()
@click.argument("file", required=False, type=_FILE)
@click.option("--after-pg-restore", is_flag=True, help="Make a restored PostgreSQL safe to run.")
@reported()
def restore(file: Path | None, after_pg_restore: bool) -> None:
    """Put the backup FILE in the database's place, and set the present database aside."""
    from bot.host import restoring

    if after_pg_restore == bool(file):
        raise click.UsageError("Give either FILE or --after-pg-restore.")
    if file:
        target = _sqlite_file("Use pg_restore, and then: hanamikoji restore --after-pg-restore")
        click.echo("\n".join([*asyncio.run(restoring.restore(file, target)), f"Restored {target}"]))
    else:
        click.echo(_with_core(restoring.make_harmless))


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
        try:
            async with opened_read_only(_configured().url) as source:
                await target.open(for_play=False)
                with tqdm(desc="Copying", unit="row") as progress:
                    return await copy_all_rows(source, target, progress.update)
        finally:
            await target.close()

    click.echo(f"Copied and verified {asyncio.run(work()):,} rows. Now point DATABASE_URL at it.")


@click.command()
@click.argument("user_id", type=click.IntRange(1, 2**63 - 1))
@reported()
def erase(user_id: int) -> None:
    """Erase a player from every server, as /privacy does. The bot may be running."""

    async def work(core: "Core") -> str:
        ended = await core.personal.erase(user_id, None)
        done = f"Erased user {user_id}. That ended {len(ended)} match(es) or challenge(s)."
        for _ in range(_TRIES_TO_SCRUB):
            if await core.database.scrub():
                return done
            await asyncio.sleep(0.2)
        return f"{done} A reader keeps their id in the write-ahead log: run this again afterwards."

    if sys.stdin and sys.stdin.isatty():
        click.confirm(f"Erase user {user_id}? This cannot be undone.", abort=True)
    click.echo(_with_core(work))

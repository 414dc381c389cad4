"""The `hanamikoji doctor` command, which checks the settings, the data and the connections."""

import asyncio
import io
import platform
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot import __version__
from bot.ai import levels
from bot.cli.errors import BadSetting, reported
from bot.model.limits import DAY

if TYPE_CHECKING:
    from bot.runtime.settings import Settings

_SPARE_DISK = 50_000_000
_REPORTED_PACKAGES = ("discord.py", "aiohttp", "sqlalchemy", "numpy")


@click.command()
@click.option(
    "--discord",
    "ask_discord",
    is_flag=True,
    help="Check the token, install settings, commands and emojis instead of the database.",
)
@click.option("--report", is_flag=True, help="Print all that a bug report needs, and no secret.")
@reported()
def doctor(ask_discord: bool, report: bool) -> None:
    """Check the settings and the database, and work out again all that it derives."""
    from bot.runtime.settings import load_settings

    settings = load_settings()
    checks = [_check_discord] if ask_discord else [_check_database, _check_backups]
    checks += [_check_table] if settings.public_url else []
    with _as_report(settings) if report else nullcontext():
        token = "set" if settings.discord_token else "not set, so only the demo can run"
        click.echo(f"Settings: valid. DISCORD_TOKEN is {token}.")
        if not levels.has_compiler():
            click.echo(f"Computer: {levels.MISSING}")
        failures = []
        for check in checks:  # One that fails must not hide what the others would find.
            try:
                with reported():
                    asyncio.run(check(settings))
            except click.ClickException as failure:
                failures.append(failure)
        if failures:
            raise type(failures[0])("\n".join(failure.message for failure in failures))


@contextmanager
def _as_report(settings: "Settings") -> Iterator[None]:
    """Print the versions, the settings and the block's output, less what names the host."""
    from bot.store.database import Database

    database, said = Database(settings.database_url), io.StringIO()
    private = {
        database.name: "[SQLite]" if database.path else "[PostgreSQL]",
        str(database.path.parent if database.path else ""): "[data]",
        settings.public_url or "": "[address]",
        str(Path.home()): "[home]",
    }
    with redirect_stdout(said):
        click.echo(
            f"hanamikoji {__version__}, Python {platform.python_version()}, {platform.platform()}"
        )
        click.echo(", ".join(f"{name} {metadata.version(name)}" for name in _REPORTED_PACKAGES))
        for name, value in settings:  # A secret prints as asterisks.
            click.echo(f"{name.upper()}={database.name if name == 'database_url' else value}")
        try:
            yield
        except click.ClickException as failure:
            click.echo(f"Error: {failure.message}")
    text = re.sub(r"\d{15,}|\b\d+(\.\d+){3}\b(?<!127.0.0.1)(?<!0.0.0.0)", "[id]", said.getvalue())
    for name, stand_in in private.items():
        text = text.replace(name, stand_in) if len(name) > len("data") else text
    click.echo(text, nl=False)


async def _check_backups(settings: "Settings") -> None:
    from bot.host.running import POSTGRES_BACKUPS
    from bot.store import copies
    from bot.store.database import Database

    if (path := Database(settings.database_url).path) is None:
        click.echo(f"Backups: {POSTGRES_BACKUPS}")
    elif path.exists():
        made = [copy.stat().st_mtime for copy in copies.folder_for(path).glob("*.db")]
        days = (time.time() - max(made, default=0)) / DAY
        age = f"the last is {days:.1f} days old" if made else "there is none yet"
        advice = "" if days < 2 else " The running bot makes one a day, unless BACKUP_DAYS is 0."
        free = shutil.disk_usage(path.parent).free
        click.echo(f"Backups: {age}.{advice}\nDisk: {free / 1e6:,.0f} MB free.")
        if free < 2 * path.stat().st_size + _SPARE_DISK:
            raise click.ClickException("The disk is too full for backups, and for an upgrade.")


async def _check_table(settings: "Settings") -> None:
    from bot.host.connection_checks import table_problem

    if found := await table_problem(settings):
        raise click.ClickException(f"Web table: {found}")
    click.echo(f"Web table: answers at {settings.public_url}.")


async def _check_discord(settings: "Settings") -> None:
    from bot.host.connection_checks import findings
    from bot.host.running import explaining_connection_errors

    if settings.discord_token is None:
        raise BadSetting("DISCORD_TOKEN is not set, so Discord cannot be asked.")
    with explaining_connection_errors():
        found = await findings(settings, settings.discord_token.get_secret_value())
    for subject, words, sound in found:
        click.echo(f"{subject}: {'' if sound else 'PROBLEM: '}{words}")
    if problems := sum(not finding.sound for finding in found):
        raise click.ClickException(f"{problems} problem(s) found.")
    click.echo("Next, press Test this channel in /settings.")


async def _check_database(settings: "Settings") -> None:
    from bot.host.database_check import problems
    from bot.store.backups import opened_read_only
    from bot.store.database import Database
    from bot.store.formats import Empty

    database = Database(settings.database_url)
    nothing_yet = f"Database: none at {database.name} yet. The bot makes it when it first starts."
    if database.path and not database.path.exists():
        click.echo(nothing_yet)
        return
    try:
        async with opened_read_only(database.url) as readable:
            await database.require_writable()
            await database.close()  # Before the read-only connection, which must not tidy up.
            state = "is up to date" if readable.url == database.url else "will be upgraded at start"
            click.echo(f"Database: {database.name} opens, is writable and {state}.")
            found = [problem async for problem in problems(readable)]
    except Empty:
        if database.path:
            raise
        click.echo(nothing_yet)
        return
    finally:
        await database.close()
    for problem in found:
        click.echo(problem)
    if found:
        raise click.ClickException(
            f"{len(found)} problem(s) found. Restoring a backup may mend them, "
            "and an admin can void a damaged match."
        )
    click.echo("Every match replays to its stored result, and every rating and total follows.")

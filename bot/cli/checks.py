"""The `hanamikoji doctor` command, which checks the settings, the data and the connections."""

import asyncio
from typing import TYPE_CHECKING

import click

from bot.ai import compiler
from bot.cli.errors import BadSetting, reported

if TYPE_CHECKING:
    from bot.runtime.settings import Settings


@click.command()
@click.option(
    "--discord",
    "ask_discord",
    is_flag=True,
    help="Check the token, install settings, commands and emojis instead of the database.",
)
@reported()
def doctor(ask_discord: bool = False) -> None:
    """Check the settings and the database, and work out again all that it derives."""
    from bot.runtime.settings import load_settings

    settings = load_settings()
    token = "set" if settings.discord_token else "not set, so only the demo can run"
    click.echo(f"Settings: valid. DISCORD_TOKEN is {token}.")
    if not compiler.has_compiler():
        click.echo(f"Computer: {compiler.MISSING}")
    asyncio.run(_check_discord(settings) if ask_discord else _check_database(settings))
    if settings.public_url:
        asyncio.run(_check_table(settings))


async def _check_table(settings: "Settings") -> None:
    from bot.host.table_check import problem

    if found := await problem(settings):
        raise click.ClickException(f"Web table: {found}")
    click.echo(f"Web table: answers at {settings.public_url}.")


async def _check_discord(settings: "Settings") -> None:
    from bot.host.discord_check import findings
    from bot.host.running import Unreachable, explaining_connection_errors

    if settings.discord_token is None:
        raise BadSetting("DISCORD_TOKEN is not set, so Discord cannot be asked.")
    try:
        with explaining_connection_errors():
            found = await findings(settings, settings.discord_token.get_secret_value())
    except Unreachable as error:
        raise click.ClickException(str(error)) from None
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

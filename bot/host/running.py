"""Run the bot against Discord until it is told to stop."""

import asyncio
import gc
import signal
import sys
import time
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import click
import discord

from bot.client import HanamikojiBot, create_bot
from bot.delivery.faults import DISCORD_ERRORS, Fault, describe_error, fault_of
from bot.delivery.permissions import invite_link
from bot.delivery.registration import SyncRefused
from bot.host import monitoring
from bot.model.limits import HOUR, MINUTE
from bot.model.match import NO_SERVER
from bot.runtime.settings import Settings, SettingsError
from bot.runtime.tasks import log
from bot.store import copies
from bot.store.formats import StoreError
from bot.store.shard_claims import claimed

POSTGRES_BACKUPS = "The bot does not back PostgreSQL up. Run pg_dump daily, and before an upgrade."
_COLLECT_AFTER = 5000, 1000
"""New objects are scanned once, a few at a time. Left to pile up, they stop play for 0.5 s."""
_SWITCH_SECONDS = 0.001
"""A busy event loop makes SQLite's thread wait this long for Python's lock, often in each write."""
_ASK_THE_DOCTOR = "`hanamikoji doctor --discord` checks the application."


class Unreachable(click.ClickException):
    """Discord could not be reached or refused the bot, for a reason other than the settings."""


def run_on_uvloop(work: Coroutine[Any, Any, None]) -> None:
    """Run a coroutine on uvloop, or on asyncio's own loop on Windows."""
    loop = None if sys.platform == "win32" else import_module("uvloop").new_event_loop
    with asyncio.Runner(loop_factory=loop) as runner:
        runner.run(work)


def stop_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows has only Ctrl-C, which asyncio handles.
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


@contextmanager
def explaining_connection_errors() -> Iterator[None]:
    """Turn a failure to connect to Discord into an error of one line that names the cause."""
    try:
        yield
    except discord.LoginFailure:
        raise SettingsError(
            "Discord rejected DISCORD_TOKEN. Reset it on the application's Bot page and copy it."
        ) from None
    except discord.ConnectionClosed as error:
        advice = " Raise SHARD_COUNT: a shard holds 2,500 servers." if error.code == 4011 else ""
        raise Unreachable(
            f"Discord closed the connection with code {error.code}.{advice}"
        ) from None
    except SyncRefused as error:
        raise Unreachable(str(error)) from None
    except (*DISCORD_ERRORS, discord.GatewayNotFound) as error:
        if isinstance(error, discord.HTTPException):
            advice = "Try again later." if fault_of(error) is Fault.PASSING else _ASK_THE_DOCTOR
            raise Unreachable(f"Discord answered with {describe_error(error)}. {advice}") from None
        raise Unreachable(
            f"Cannot reach Discord ({describe_error(error)}). Check the network."
        ) from None


async def host(settings: Settings, token: str) -> None:
    _allow_more_files()
    stop, bot = stop_signal(), create_bot(settings)
    async with claimed(bot.services.core.database, settings.shards) as claim:
        await _serve_until(stop, claim, bot, token)
    log.info("stopped")


def _allow_more_files() -> None:
    """Raise the limit on open files as far as the system allows, since each table takes one."""
    if sys.platform != "win32":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):  # macOS says that there is no limit, and then refuses that.
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


async def _collect_seldom() -> None:
    """A full collection stops everything, and play leaves it little to find."""
    gc.freeze()  # What is loaded by now is never freed, so it need not be scanned.
    gc.set_threshold(*_COLLECT_AFTER)
    while True:
        await asyncio.sleep(10 * MINUTE)
        gc.collect()


async def _back_up_daily(database: Path, days_kept: int) -> None:
    while True:
        try:
            if made := await asyncio.to_thread(copies.make_daily, database, time.time(), days_kept):
                log.info("backed up", file=str(made))
        except (StoreError, OSError) as error:
            log.error("the daily backup failed", cause=str(error))
        await asyncio.sleep(HOUR)


async def _serve_until(
    stop: asyncio.Event, claim: asyncio.Task[None], bot: HanamikojiBot, token: str
) -> None:
    async def serve() -> None:
        core, days_kept = bot.services.core, bot.settings.backup_days
        await core.database.open()  # First, so that database errors show at once.
        if core.database.path is None:
            log.warning(POSTGRES_BACKUPS)
        elif days_kept and core.owns(NO_SERVER):
            core.background.start(_back_up_daily(core.database.path, days_kept))
        async with monitoring.serving(bot):
            await bot.login(token)
            log.info("logged in", database=core.database.name)
            print(f"Invite the bot to a server: {invite_link(bot.application_id or 0)}", flush=True)
            core.background.start(_collect_seldom())
            sys.setswitchinterval(_SWITCH_SECONDS)
            await bot.connect()

    serving, stopping = asyncio.create_task(serve()), asyncio.create_task(stop.wait())
    try:
        await asyncio.wait([serving, stopping, claim], return_when=asyncio.FIRST_COMPLETED)
        if claim.done():
            claim.result()
        if serving.done():
            with explaining_connection_errors():
                serving.result()
    finally:
        await bot.close()
        for task in (serving, stopping):
            task.cancel()
        await asyncio.gather(serving, stopping, return_exceptions=True)

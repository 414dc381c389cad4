"""Runs the bot against Discord until it is told to stop."""

import asyncio
import signal
from contextlib import suppress

import discord
import structlog

from bot import monitoring
from bot.client import create_bot
from bot.delivery.faults import FAILURES, described
from bot.delivery.permissions import invite_link
from bot.settings import Settings, SettingsError

log = structlog.get_logger()


class Unreachable(Exception):
    """Discord would not have us, for a reason other than the settings."""


def stop_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows has only Ctrl-C, which asyncio handles.
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


async def host(settings: Settings, token: str) -> None:
    stop, bot = stop_signal(), create_bot(settings)

    async def serve() -> None:
        await bot.services.database.open()  # Before Discord, so that its errors come at once.
        async with monitoring.serving(bot):
            await bot.login(token)
            print(f"Invite the bot to a server: {invite_link(bot.application_id or 0)}", flush=True)
            await bot.connect()

    serving, stopping = asyncio.create_task(serve()), asyncio.create_task(stop.wait())
    try:
        await asyncio.wait([serving, stopping], return_when=asyncio.FIRST_COMPLETED)
        if serving.done():
            serving.result()
    except discord.LoginFailure:
        raise SettingsError(
            "Discord rejected DISCORD_TOKEN. Reset it on the application's Bot page and copy it."
        ) from None
    except discord.ConnectionClosed as error:
        advice = " Raise SHARD_COUNT: a shard holds 2,500 servers." if error.code == 4011 else ""
        raise Unreachable(
            f"Discord closed the connection with code {error.code}.{advice}"
        ) from None
    except (*FAILURES, discord.GatewayNotFound) as error:
        raise Unreachable(
            f"Cannot reach Discord ({described(error)}). Check the network."
        ) from None
    finally:
        await bot.close()
        for task in (serving, stopping):
            task.cancel()
        await asyncio.gather(serving, stopping, return_exceptions=True)
    log.info("stopped")

"""Serve /health and /metrics, but only when METRICS_PORT is set."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from bot.client import HanamikojiBot
from bot.runtime.settings import SettingsError
from bot.store.formats import StoreError
from bot.store.schema import heartbeats


@asynccontextmanager
async def serving(bot: HanamikojiBot) -> AsyncIterator[None]:
    host, port = bot.settings.metrics_host, bot.settings.metrics_port

    async def health(_request: web.Request) -> web.Response:
        connected = all(keeper.running for keeper in bot.services.core.timekeepers.values())
        checks = {"discord": connected, "database": True}
        try:
            async with bot.services.core.database.read() as connection:
                await connection.execute(heartbeats.select().limit(1))
        except StoreError:
            checks["database"] = False
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    app = web.Application()
    app.add_routes([web.get("/health", health), web.get("/metrics", make_aiohttp_handler())])
    async with listening(app, host, port, "METRICS_PORT") if port else nullcontext():
        yield


@asynccontextmanager
async def listening(app: web.Application, host: str, port: int, name: str) -> AsyncIterator[int]:
    """Serve an application, and yield its port. `name` says where that was chosen."""
    await (runner := web.AppRunner(app, access_log=None)).setup()
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise SettingsError(f"{name}: cannot listen there: {error.strerror}.") from None
    try:
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()

"""Serve the demo's web page on the loopback address."""

import asyncio
import mimetypes
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import simcord
from aiohttp import web
from aiohttp.test_utils import unused_port
from aiohttp.typedefs import Handler
from simcord.backend.errors import BackendError, SetupError

from bot.art import guide, raster
from bot.client import create_bot
from bot.delivery import registration
from bot.demo.world import World
from bot.host import logs
from bot.host.monitoring import listening
from bot.host.running import stop_signal
from bot.runtime.settings import Settings

_STATIC = Path(__file__).with_name("static")


async def serve(port: int, seed: int | None) -> None:
    stop = stop_signal()
    with TemporaryDirectory(prefix="hanamikoji-demo-") as folder:
        # Built without reading the environment: the host's token and database stay out of it.
        url = f"sqlite+aiosqlite:///{Path(folder, 'demo.db')}"
        table_port = unused_port()
        settings = Settings.model_construct(
            database_url=url,
            log_level="warning",
            public_url=f"http://127.0.0.1:{table_port}",
            web_port=table_port,
        )
        logs.configure(settings)
        new_bot = partial(create_bot, settings, rng=None if seed is None else Random(seed))
        async with simcord.run(new_bot(), settle_timeout=60) as env:
            env.backend.advance_clock(max(0, time.time() - env.now().timestamp()))  # To today.
            world = World(env, new_bot)
            try:
                async with listening(_application(world), "127.0.0.1", port, f"Port {port}") as at:
                    print(f"The demo is at http://127.0.0.1:{at}/ (Ctrl-C stops it)", flush=True)
                    while not stop.is_set():
                        await world.tick()
                        with suppress(TimeoutError):
                            await asyncio.wait_for(stop.wait(), 1)
            finally:
                await world.bot.services.close()


@web.middleware
async def _same_origin_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Refuse a foreign origin or host name: other sites in the browser can reach loopback too."""
    foreign = request.headers.get("Origin", f"http://{request.host}") != f"http://{request.host}"
    if foreign or request.url.host not in ("127.0.0.1", "localhost"):
        raise web.HTTPForbidden(text="Open the demo at the address that it printed.")
    return await handler(request)


def _application(world: World) -> web.Application:
    routes = web.RouteTableDef()
    emojis = {name: raster.png(guide.emoji(item)) for name, item in registration.NAMES.items()}

    def served(content: bytes | None, name: str) -> web.Response:
        if content is None:
            raise web.HTTPNotFound
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        return web.Response(
            body=content, content_type=kind, headers={"Cache-Control": "max-age=600"}
        )

    @routes.get("/")
    async def page(_request: web.Request) -> web.FileResponse:
        return web.FileResponse(_STATIC / "index.html")

    @routes.get("/state")
    async def state(_request: web.Request) -> web.Response:
        return web.json_response(world.state())

    @routes.get("/commands/{seat:[01]}")
    async def commands(request: web.Request) -> web.Response:
        return web.json_response(world.commands(int(request.match_info["seat"])))

    @routes.get("/emoji/{name}")
    async def emoji(request: web.Request) -> web.Response:
        return served(emojis.get(request.match_info["name"]), "emoji.png")

    @routes.get("/files/{path:.+}")
    async def file(request: web.Request) -> web.Response:
        return served(world.file(request.match_info["path"]), request.path)

    @routes.post("/act/{seat:[01]}")
    async def act(request: web.Request) -> web.Response:
        try:
            found = await world.act(int(request.match_info["seat"]), await request.json())
        except (SetupError, BackendError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise web.HTTPBadRequest(text=f"Discord would not send that: {error}") from None
        return web.json_response(found)

    @routes.post("/table")
    async def table(_request: web.Request) -> web.Response:
        raise web.HTTPSeeOther(await world.table_against_the_computer())

    @routes.post("/stand-ins")
    async def stand_ins(_request: web.Request) -> web.Response:
        await world.add_stand_ins()
        return web.json_response([])

    @routes.post("/skip/{seconds:60|3600|86400}")
    async def skip(request: web.Request) -> web.Response:
        await world.tick(int(request.match_info["seconds"]))
        return web.json_response([])

    @routes.post("/restart")
    async def restart(_request: web.Request) -> web.Response:
        await world.restart()
        return web.json_response([])

    app = web.Application(middlewares=[_same_origin_only])
    app.add_routes([*routes, web.static("/static", _STATIC)])
    return app

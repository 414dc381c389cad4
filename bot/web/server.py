"""The web table's HTTP server: the page, and one socket for each page that is open."""

import asyncio
import contextvars

from aiohttp import WSCloseCode, WSMsgType, web
from aiohttp.typedefs import Handler

from bot.app.core import Core
from bot.runtime.settings import Settings
from bot.web import page
from bot.web.activity import Activity
from bot.web.audience import Audience, NameLookup
from bot.web.connection import Connection
from bot.web.frames import FRAMES_A_SECOND, FRAMES_AT_ONCE, MAX_FRAME
from bot.web.requests import Requests
from bot.words import say, using_language

MAX_WITHOUT_KEY = 200
HELLO_WITHIN = 10
_HEARTBEAT = 25
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'"
)
_DISCORD_CLIENTS = " ".join(f"https://{build}discord.com" for build in ("", "ptb.", "canary."))


class TableServer:
    def __init__(
        self, core: Core, settings: Settings, names: NameLookup, activity: Activity | None = None
    ) -> None:
        self._core, self._settings, self._activity = core, settings, activity
        self._audience = Audience(core, names)
        self._requests = Requests(core, self._audience)
        self._pages: set[Connection] = set()
        self._without_key: dict[Connection, None] = {}
        """In the order in which they came."""
        self._bots_context = contextvars.copy_context()
        self.application = web.Application(
            client_max_size=MAX_FRAME, middlewares=[self._check_origin]
        )
        self.application.on_response_prepare.append(self._add_headers)
        self.application.add_routes(
            [
                web.get("/", _file),
                web.get("/table", _file),
                web.get("/static/{name}", _file),
                web.get("/api/v1/socket", self._socket),
            ]
        )
        if activity:
            self.application.router.add_get("/api/v1/activity", activity.describe)
            self.application.router.add_post("/api/v1/activity", activity.enter)
        self._runner = web.AppRunner(self.application, access_log=None, shutdown_timeout=1)

    async def start(self) -> None:
        """Start listening. Raises `OSError` if the address is taken.

        Sockets are read outside the bot's context, and each frame is handled inside it. A simulated
        Discord waits for all of the bot's tasks, and would wait for ever for an open socket.
        """
        self._bots_context = contextvars.copy_context()
        await self._runner.setup()
        site = web.TCPSite(
            self._runner, self._settings.web_host, self._settings.web_port, backlog=1024
        )
        await contextvars.Context().run(asyncio.create_task, site.start())

    async def close(self) -> None:
        for connection in self._pages:
            connection.cut_off()
        await self._runner.cleanup()

    @web.middleware
    async def _check_origin(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        ours = (None, self._settings.public_url, self._activity and self._activity.origin)
        if request.headers.get("Origin") not in ours:
            raise web.HTTPForbidden(text="Open the table at the address in PUBLIC_URL.")
        return await handler(request)

    async def _add_headers(self, _request: web.Request, response: web.StreamResponse) -> None:
        parents = _DISCORD_CLIENTS if self._activity else "'none'"
        response.headers.update(
            {
                "Content-Security-Policy": f"{_POLICY}; frame-ancestors {parents}",
                "Referrer-Policy": "no-referrer",
                "X-Content-Type-Options": "nosniff",
            }
        )

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        socket = web.WebSocketResponse(
            heartbeat=_HEARTBEAT, compress=False, max_msg_size=32 * MAX_FRAME
        )
        try:
            await socket.prepare(request)
        except ConnectionError:  # The page has left already, as a phone's may at any time.
            return web.Response()
        if request.transport:
            connection = Connection(
                socket, request.transport, self._core.background, self._core.clock
            )
            self._pages.add(connection)
            try:
                await self._read(connection)
            finally:
                self._pages.remove(connection)
                self._without_key.pop(connection, None)
                self._bots_context.copy().run(self._audience.remove, connection)
        return socket

    async def _read(self, connection: Connection) -> None:
        loop = asyncio.get_running_loop()
        self._wait_for_key(connection)
        hello_due = loop.call_later(HELLO_WITHIN, _cut_off_without_key, connection)
        allowance, counted_at = float(FRAMES_AT_ONCE), loop.time()
        async for message in connection.socket:
            allowance += (loop.time() - counted_at) * FRAMES_A_SECOND
            allowance, counted_at = min(allowance, FRAMES_AT_ONCE) - 1, loop.time()
            if message.type is WSMsgType.ERROR or allowance < -FRAMES_AT_ONCE:
                break
            if connection.closing:
                continue
            if allowance < 0:
                with using_language(connection.language):
                    too_fast = say(
                        "More than {limit} frames a second are too many.", limit=FRAMES_A_SECOND
                    )
                self._bots_context.copy().run(
                    connection.refuse, too_fast, WSCloseCode.POLICY_VIOLATION
                )
                continue
            handling = self._requests.handle(connection, message.data)
            await self._bots_context.copy().run(self._core.background.start, handling)
            if connection.ticket:
                self._without_key.pop(connection, None)
        hello_due.cancel()

    def _wait_for_key(self, connection: Connection) -> None:
        """The oldest makes room, so that sockets which never say hello keep nobody out."""
        self._without_key[connection] = None
        if len(self._without_key) > MAX_WITHOUT_KEY:
            oldest = next(iter(self._without_key))
            del self._without_key[oldest]
            oldest.cut_off()


def _cut_off_without_key(connection: Connection) -> None:
    if connection.ticket is None:
        connection.cut_off()


async def _file(request: web.Request) -> web.Response:
    return page.respond(request, request.match_info.get("name", "index.html"))

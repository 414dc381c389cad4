"""The web table's HTTP server: the page, and one socket for each page that is open."""

import asyncio
import contextvars
import operator
from contextlib import suppress
from functools import partial

from aiohttp import WSCloseCode, WSMsgType, web
from aiohttp.typedefs import Handler

from bot.app.core import Core
from bot.runtime.settings import Settings
from bot.runtime.tasks import log
from bot.web import page
from bot.web.activity import Activity
from bot.web.audience import Audience, NameLookup
from bot.web.connection import Connection
from bot.web.frames import FRAMES_A_SECOND, FRAMES_AT_ONCE, MAX_FRAME
from bot.web.requests import RematchCheck, Requests
from bot.web.visitors import room_for_connections, to_give_up, visitor_at, visitor_of
from bot.web.wording import browser_language
from bot.words import lazy_text

HELLO_WITHIN = 10
_LISTEN_AGAIN_AFTER = 5
_HEARTBEAT = 25
_TOO_FAST = lazy_text("More than {limit} frames a second are too many.", limit=FRAMES_A_SECOND)
_POLICY = (
    f"default-src 'none'; script-src 'self' '{page.START_HASH}'; style-src 'self'; "
    "img-src 'self'; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'"
)
_DISCORD_CLIENTS = " ".join(f"https://{build}discord.com" for build in ("", "ptb.", "canary."))


class TableServer:
    def __init__(
        self,
        core: Core,
        settings: Settings,
        names: NameLookup,
        activity: Activity | None = None,
        may_rematch: RematchCheck | None = None,
    ) -> None:
        self._core, self._settings, self._activity = core, settings, activity
        self._address = settings.public_url or ""
        self.audience = Audience(core, names)
        self._requests = Requests(core, self.audience, activity, may_rematch)
        self._pages: dict[asyncio.BaseTransport, Connection] = {}
        self._listener: asyncio.Server | None = None
        self._retrying: asyncio.Task[None] | None = None
        self._bots_context = contextvars.copy_context()
        self.application = web.Application(
            client_max_size=MAX_FRAME, middlewares=[self._check_origin]
        )
        self.application.on_response_prepare.append(self._add_headers)
        self.application.add_routes(
            [
                web.get("/", self._page),
                web.get("/table", self._page),
                web.get("/static/{name}", self._file),
                web.get("/api/v1/socket", self._socket),
            ]
        )
        if activity:
            self.application.router.add_get("/api/v1/activity", activity.describe)
            self.application.router.add_post("/api/v1/activity", self._enter_activity)
        self._runner = web.AppRunner(self.application, access_log=None, shutdown_timeout=1)

    async def start(self) -> None:
        """Start listening, or if the address is taken, keep trying while play in Discord goes on.

        Sockets are read outside the bot's context, and each frame is handled inside it. A simulated
        Discord waits for all of the bot's tasks, and would wait for ever for an open socket.
        """
        self._bots_context = contextvars.copy_context()
        await self._runner.setup()
        try:
            await self._listen()
        except OSError as error:
            log.error("the web table cannot listen on WEB_HOST and WEB_PORT", cause=error.strerror)
            self._core.table_keys.url = None  # A link would lead nowhere, or to another program.
            self._retrying = self._core.background.start(self._listen_when_free())

    async def _listen_when_free(self) -> None:
        while self._listener is None:
            await self._core.clock.sleep(_LISTEN_AGAIN_AFTER)
            with suppress(OSError):
                await self._listen()
        self._core.table_keys.url = self._settings.public_url
        log.info("the web table listens now")

    async def _listen(self) -> None:
        listening = asyncio.get_running_loop().create_server(
            self._accept, self._settings.web_host, self._settings.web_port, backlog=1024
        )
        self._listener = await contextvars.Context().run(asyncio.create_task, listening)

    async def close(self) -> None:
        if self._retrying:
            self._retrying.cancel()
        if self._listener:
            self._listener.close()
        self.cut_pages_off()
        await self._runner.cleanup()

    def cut_pages_off(self) -> None:
        """Have every page connect again, which also sets its clock."""
        for connection in self._pages.values():
            connection.cut_off()

    def _accept(self) -> web.RequestHandler:
        """Take a new connection. It uses up a file even if it never sends a request."""
        server, room = self._runner.server, room_for_connections()
        assert server is not None
        if len(handlers := server.connections) >= room:
            self._make_room([one.transport for one in handlers if one.transport], room)
        return server()

    def _make_room(self, transports: list[asyncio.Transport], room: int) -> None:
        """Close the oldest connections of the visitors who have the most, but no player's.

        It frees a tenth of the room, so that not every new connection pays for the search.
        """
        still_open, spare = [one for one in transports if not one.is_closing()], []
        for transport in reversed(still_open):
            if (page := self._pages.get(transport)) and not page.seated:
                spare.append((page.visitor, transport))
            elif not page and (peer := transport.get_extra_info("peername")):
                spare.append((visitor_at(peer[0]), transport))
        for transport in to_give_up(spare, len(still_open) - room * 9 // 10):
            transport.abort()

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

    async def _page(self, request: web.Request) -> web.Response:
        """Answer with the table, or at the root with the front page, unless Discord frames it."""
        name = "front" if request.path == "/" and "frame_id" not in request.query else "index"
        language = browser_language(request.headers.get("Accept-Language", ""))
        return page.respond(request, self._address, f"{name}.{language.code}.html")

    async def _file(self, request: web.Request) -> web.Response:
        return page.respond(request, self._address, request.match_info["name"])

    async def _enter_activity(self, request: web.Request) -> web.Response:
        assert self._activity is not None
        return await self._bots_context.copy().run(
            asyncio.create_task, self._activity.enter(request)
        )

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        socket = web.WebSocketResponse(
            heartbeat=_HEARTBEAT, autoclose=False, compress=False, max_msg_size=32 * MAX_FRAME
        )
        try:
            await socket.prepare(request)
        except ConnectionError:  # The page has left already, as a phone's may at any time.
            return web.Response()
        if transport := request.transport:
            self._pages[transport] = connection = Connection(
                socket, transport, self._core.background, self._core.clock, visitor_of(request)
            )
            try:
                await self._read(connection)
            finally:
                del self._pages[transport]
                connection.finish()
                self._bots_context.copy().run(self.audience.remove, connection)
        return socket

    async def _read(self, connection: Connection) -> None:
        loop = asyncio.get_running_loop()
        hello_due = loop.call_later(HELLO_WITHIN, connection.cut_off)
        allowance, counted_at = float(FRAMES_AT_ONCE), self._times()
        async for message in connection.socket:
            hello_due.cancel()  # A first frame with no good key closes the socket by itself.
            now = self._times()
            allowance += max(map(operator.sub, now, counted_at)) * FRAMES_A_SECOND
            allowance, counted_at = min(allowance, FRAMES_AT_ONCE) - 1, now
            if message.type is WSMsgType.ERROR or allowance < -FRAMES_AT_ONCE:
                break
            if connection.closing:
                continue
            if allowance < 0:
                refuse = partial(connection.refuse, _TOO_FAST, WSCloseCode.POLICY_VIOLATION)
                self._bots_context.copy().run(refuse)
                continue
            handling = self._requests.handle(connection, message.data)
            await self._bots_context.copy().run(self._core.background.start, handling)
        hello_due.cancel()

    def _times(self) -> tuple[float, float]:
        """Return the loop's time and the bot's, which can stand still or jump in a simulation."""
        bots = self._bots_context.copy().run(self._core.clock.now)
        return asyncio.get_running_loop().time(), bots

"""The web table, reached by its socket with the links that Discord's messages show."""

import asyncio
import json
from contextlib import suppress

import aiohttp
from aiohttp.test_utils import unused_port


def with_table(settings, **more):
    port = unused_port()
    table = {"public_url": f"http://127.0.0.1:{port}", "web_port": port}
    return settings.model_copy(update=table | more)


def key_in(link):
    return link.partition("#")[2].partition("&")[0]


class Tab:
    """One socket, and everything that it has been sent."""

    def __init__(self, club, socket):
        self.club, self.socket, self.received = club, socket, []

    @classmethod
    async def connect(cls, club, http, **options):
        return cls(
            club, await http.ws_connect(f"{club.settings.public_url}/api/v1/socket", **options)
        )

    @classmethod
    async def open(cls, club, http, link, **hello):
        tab = await cls.connect(club, http)
        await tab.send("hello", key=key_in(link), **hello)
        return tab

    async def send(self, kind, **fields):
        """Returns the frames that came of it."""
        return await self.send_raw(json.dumps({"type": kind, **fields}))

    async def send_raw(self, data):
        before = len(self.received)
        await (self.socket.send_str if isinstance(data, str) else self.socket.send_bytes)(data)
        await self._read_up_to_now()
        await self.catch_up()
        return self.frames[before:]

    async def play(self, move):
        await self.catch_up()
        return await self.send("move", ply=self.state["ply"], move=move)

    async def catch_up(self):
        await self.club.env.settle()
        await self._read_up_to_now()
        return self

    async def _read_up_to_now(self):
        if self.socket.closed:
            return
        with suppress(ConnectionError):
            await self.socket.send_json({"type": "ping"})
        async with asyncio.timeout(20):
            async for message in self.socket:
                if message.type is not aiohttp.WSMsgType.TEXT or message.data == '{"type":"pong"}':
                    return
                self.received.append(message.data)

    @property
    def frames(self):
        return [json.loads(text) for text in self.received]

    def last(self, kind):
        return [frame for frame in self.frames if frame["type"] == kind][-1]

    @property
    def state(self):
        return self.last("state")

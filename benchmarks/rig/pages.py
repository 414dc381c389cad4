"""People who play at the web table, by the frames that the page sends."""

import asyncio
import re
from collections.abc import Sequence
from random import Random

import aiohttp
import orjson

from benchmarks.rig.payloads import Json
from benchmarks.rig.players import Ledger, Pair, Person
from benchmarks.rig.standin import StandIn

_MOST_TRIES = 30


class Page:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self.socket = socket
        self.state: Json = {"ply": -1, "status": "running"}
        self._changed = asyncio.Event()
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, session: aiohttp.ClientSession, port: int, key: str) -> "Page":
        try:
            page = cls(await session.ws_connect(f"http://127.0.0.1:{port}/api/v1/socket"))
        except aiohttp.ClientError as error:
            raise ConnectionError from error
        await page.socket.send_json({"type": "hello", "key": key})
        return page

    async def reach(self, ply: int) -> Json:
        """Waits for a state that is at least so far on, or over."""
        while self.state["ply"] < ply and self.state["status"] == "running":
            if self._reading.done():
                raise ConnectionError
            self._changed.clear()
            await self._changed.wait()
        return self.state

    async def _read(self) -> None:
        async for message in self.socket:
            text = message.type is aiohttp.WSMsgType.TEXT
            if text and (frame := orjson.loads(message.data))["type"] == "state":
                self.state = frame
                self._changed.set()
        self._changed.set()


async def come_back(session: aiohttp.ClientSession, port: int, key: str) -> int:
    """Reconnects with the pauses and the patience of `socket.js`, until a state arrives.

    Returns the number of connections, which leaves out the tries while nothing listened.
    """
    rng, connections = Random(key), 0
    for failures in range(1, _MOST_TRIES):
        await asyncio.sleep(min(2**failures / 8, 4) * (0.5 + rng.random()))
        page = None
        try:
            async with asyncio.timeout(6 * min(2 + failures, 5)):
                page = await Page.open(session, port, key)
                await page.reach(0)
                return connections + 1
        except (TimeoutError, ConnectionError) as error:
            connections += not isinstance(error.__cause__, aiohttp.ClientConnectorError)
            if page:
                await page.socket.close()
    raise TimeoutError("a page never got back in")


def sessions() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))


class WebPair(Pair):
    """They meet in Discord and follow their panels' links, each to any one of the processes."""

    def __init__(
        self,
        discord: StandIn,
        number: int,
        ledger: Ledger,
        session: aiohttp.ClientSession,
        ports: Sequence[int],
        patience: float = 20,
    ) -> None:
        super().__init__(discord, number, ledger, patience=patience)
        self._session, self._ports = session, ports
        self._pages: list[Page] = []

    async def _move(self) -> None:
        try:
            await self._move_at_the_table()
        except (asyncio.CancelledError, ConnectionError):
            await self._leave()
            raise

    async def _move_at_the_table(self) -> None:
        assert self.match is not None
        for person in self.people[len(self._pages) :]:
            self._pages.append(await self._open(person))
        known = self.ledger.confirmed.get(self.match, 0)
        states = [await page.reach(known) for page in self._pages]
        self._confirm(ply := max(state["ply"] for state in states))
        if any(state["status"] != "running" for state in states):
            self.ledger.finished += 1
            self.match = None
            await self._leave()
            return
        for page in self._pages:
            if (state := await page.reach(ply))["ply"] == ply and state["moves"]:
                self.ledger.clicked[self.match, ply] = move = Random(ply).choice(state["moves"])
                for _ in range(1 + (self._rng.random() < self.double_clicks)):
                    await page.socket.send_json({"type": "move", "ply": ply, "move": move})
                self._confirm((await page.reach(ply + 1))["ply"])
                self.ledger.web_moves += 1

    async def _open(self, person: Person) -> Page:
        if not await self._look(person):
            raise ConnectionError
        assert person.panel is not None and self.match is not None
        # The link is in the text once a button was refused, and absent while the port is taken.
        if not (key := re.search(r"/table#([\w.-]+)", str(person.panel.parts))):
            raise TimeoutError
        page = await Page.open(self._session, self._rng.choice(self._ports), key[1])
        await page.reach(0)
        return page

    async def _leave(self) -> None:
        pages, self._pages = self._pages, []
        for page in pages:
            await page.socket.close()

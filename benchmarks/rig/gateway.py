"""Discord's gateway: enough of it to connect, resume, and receive events."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress

from aiohttp import WSMsgType, web

from benchmarks.rig import payloads
from benchmarks.rig.payloads import BOT_ID, Json

HEARTBEAT, IDENTIFY, RESUME, MEMBERS, HELLO, HEARTBEAT_ACK = 1, 2, 6, 8, 10, 11
_GUILD_MESSAGES = 1 << 9


class Gateway:
    def __init__(self, guild_ids: Sequence[int]) -> None:
        self.guild_ids = guild_ids
        self.address = ""
        self.sockets: dict[int, web.WebSocketResponse] = {}
        self.hears_messages = False
        """Whether the bot asked for the intent that brings servers' message events."""
        self._shard_count = 1
        self._sequence = 0

    async def handle(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41_250}})
        shard = None
        with suppress(ConnectionError):
            async for frame in socket:
                if frame.type is not WSMsgType.TEXT:
                    break
                sent = json.loads(frame.data)
                if sent["op"] == HEARTBEAT:
                    await socket.send_json({"op": HEARTBEAT_ACK})
                elif sent["op"] == IDENTIFY:
                    shard, self._shard_count = sent["d"]["shard"]
                    self.hears_messages = bool(sent["d"]["intents"] & _GUILD_MESSAGES)
                    await self._welcome(socket, shard)
                    self.sockets[shard] = socket
                elif sent["op"] == MEMBERS:
                    await self._dispatch(socket, "GUILD_MEMBERS_CHUNK", payloads.chunk(sent["d"]))
                elif sent["op"] == RESUME:
                    shard = int(sent["d"]["session_id"])
                    await self._dispatch(socket, "RESUMED", {})
                    self.sockets[shard] = socket
        if shard is not None and self.sockets.get(shard) is socket:
            del self.sockets[shard]
        return socket

    async def send(self, guild_id: int, data: Json, event: str = "INTERACTION_CREATE") -> bool:
        """False if no shard is listening for that server."""
        socket = self.sockets.get(self._shard_of(guild_id))
        if socket is not None:
            with suppress(ConnectionError):
                await self._dispatch(socket, event, data)
                return True
        return False

    async def drop(self) -> None:
        await asyncio.gather(*(socket.close(code=4000) for socket in list(self.sockets.values())))

    def _shard_of(self, guild_id: int) -> int:
        return (guild_id >> 22) % self._shard_count

    async def _welcome(self, socket: web.WebSocketResponse, shard: int) -> None:
        mine = [guild_id for guild_id in self.guild_ids if self._shard_of(guild_id) == shard]
        ready = {
            "user": payloads.user(BOT_ID),
            "application": {"id": str(BOT_ID), "flags": 0},
            "guilds": [{"id": str(guild_id), "unavailable": True} for guild_id in mine],
            "session_id": str(shard),
            "resume_gateway_url": self.address,
            "shard": [shard, self._shard_count],
        }
        await self._dispatch(socket, "READY", ready)
        for guild_id in mine:
            await self._dispatch(socket, "GUILD_CREATE", payloads.guild(guild_id))

    async def _dispatch(self, socket: web.WebSocketResponse, event: str, data: Json) -> None:
        self._sequence += 1
        await socket.send_json({"op": 0, "t": event, "s": self._sequence, "d": data})

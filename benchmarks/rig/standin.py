"""Discord's HTTP side: latency, the three-second deadline, rate limits and injected faults."""

import asyncio
import itertools
import json
import re
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from random import Random
from weakref import WeakValueDictionary

from aiohttp import web
from cachetools import FIFOCache

from benchmarks.rig import payloads
from benchmarks.rig.chat import Interaction, Message
from benchmarks.rig.gateway import Gateway
from benchmarks.rig.limits import RateLimits, reply
from benchmarks.rig.payloads import ATTACH_FILES, BOT_ID, VIEW_AND_SEND, Json

DEADLINE, TOKEN_LIFE = 3, 15 * 60
_EPHEMERAL = 64
_ENTRY_POINT = 4
_DISCORD_EPOCH = 1_420_070_400
DROP_BEFORE, DROP_AFTER = (0, 1), (0, 2)
"""Faults that cut the connection: before the request takes effect, and after."""
FAULTS = {
    "interactions": [(404, 10062), (400, 40060)],
    "webhooks": [(404, 10015), (401, 50027), (404, 10008), (400, 50035), (400, 40094)],
    "channels": [
        *[(403, code) for code in (50001, 50013, 160005, 50007, 50278)],
        *[(404, 10003), (400, 50083), (429, 30046), (400, 50035)],
    ],
}
_ANYWHERE = [(500, 0), (503, 0), DROP_BEFORE, DROP_AFTER]


class _Refused(Exception):
    """Carries a status and Discord's error code."""


class StandIn:
    def __init__(self, servers: int, latency: float, upload: float | None = None) -> None:
        """`latency` is a round trip's, and `upload` that of one with a file."""
        self.upload = latency if upload is None else upload
        self.guild_ids = [(10**9 + number) << 22 for number in range(servers)]
        self.gateway, self.limits, self.latency = Gateway(self.guild_ids), RateLimits(), latency
        self.port = 0
        self.public: dict[int, Message] = {}
        self.no_pictures: set[int] = set()
        self.keeps_pictures = True
        """Whether an edit can keep a file that a gallery shows. If not, it is refused."""
        self.locales = ["en-US"]
        """Members and servers take theirs from these, in turn."""
        self.fault_rate = 0.0
        self.retry_after = 0.2
        self.application = payloads.application()
        self.refusing: dict[tuple[str, str], tuple[int, int]] = {}
        """For a method and the start of a path, the status and code to answer with."""
        self.faults: Counter[tuple[int, int]] = Counter()
        self.on_upload: Callable[[bytes], object] = len
        self.on_interaction: Callable[[Interaction], object] = id
        self.on_public: Callable[[Message], object] = id
        self.tables: Counter[bool] = Counter()
        """How often a running match's panel or board was drawn, by whether it had a picture."""
        self.own_requests: Counter[int] = Counter()
        """Those with the bot's own token, by server."""
        self.searching: object = None
        """The one pair that may use /find just now, so that its two find each other."""
        self._threads: dict[int, int] = {}
        self._interactions: FIFOCache[int, Interaction] = FIFOCache(100_000)
        self._events: list[tuple[str, Message]] = []
        self._nonces: WeakValueDictionary[str, Message] = WeakValueDictionary()
        self._stored: dict[str, list[Json]] = {"commands": [], "emojis": []}
        self._serial, self._rng = itertools.count(), Random(1)

    @asynccontextmanager
    async def serving(self) -> AsyncIterator["StandIn"]:
        app = web.Application(client_max_size=20 << 20)
        app.add_routes(
            [web.get("/", self.gateway.handle), web.route("*", "/api/{path:.*}", self._handle)]
        )
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=4096).start()
        self.port = runner.addresses[0][1]
        self.gateway.address = f"ws://127.0.0.1:{self.port}/"
        try:
            yield self
        finally:
            await runner.cleanup()

    async def interact(
        self, guild_id: int, user_id: int, kind: int, data: Json, message: Message | None = None
    ) -> Interaction:
        """Raises ConnectionError if the bot is not there to hear it."""
        channel_id = guild_id + 1
        record = Interaction(self._snowflake(), channel_id, message)
        self._interactions[record.id] = record
        allowed = VIEW_AND_SEND | (0 if channel_id in self.no_pictures else ATTACH_FILES)
        payload = {
            "id": str(record.id),
            "token": f"secret-token-{record.id}",
            "application_id": str(BOT_ID),
            "type": kind,
            "version": 1,
            "data": data,
            "guild_id": str(guild_id),
            "channel": payloads.channel(guild_id),
            "member": payloads.member(user_id),
            "locale": self.locales[user_id % len(self.locales)],
            "guild_locale": self.locales[(guild_id >> 22) % len(self.locales)],
            "app_permissions": str(allowed),
            "attachment_size_limit": 10 << 20,
        }
        if message:
            payload["message"] = _shown(message)
        self.on_interaction(record)
        await asyncio.sleep(self.latency / 2)
        if not await self.gateway.send(guild_id, payload):
            raise ConnectionError
        return record

    async def chat(self, guild_id: int, user_id: int) -> None:
        """A member says something in another channel. It comes without its words."""
        said = payloads.message(self._snowflake(), guild_id + 2, {})
        await self._announce("MESSAGE_CREATE", said | {"author": payloads.user(user_id)})

    async def _announce(self, event: str, message: Json) -> None:
        if self.gateway.hears_messages:
            guild_id = self._guild_of(int(message["channel_id"]))
            member = payloads.member(int(message["author"]["id"]))
            in_server = message | {"guild_id": str(guild_id), "member": member}
            await self.gateway.send(guild_id, in_server, event)

    def _guild_of(self, channel_id: int) -> int:
        return self._threads.get(channel_id, channel_id) >> 22 << 22

    async def _handle(self, request: web.Request) -> web.Response:
        if request.path.endswith("/oauth2/token"):
            secret = (await request.post())["client_secret"]
            return web.json_response({}, status=200 if secret == payloads.CLIENT_SECRET else 401)
        try:
            body, files = _parsed(await request.read(), request.headers.get("Content-Type", ""))
        except ConnectionError:
            return web.Response()
        path = request.match_info["path"].split("/")
        await asyncio.sleep((self.upload if files else self.latency) - self.latency / 2)
        if path[0] in ("channels", "guilds"):
            self.own_requests[self._guild_of(int(path[1]))] += 1
        route = "THREAD" if path[2:] == ["threads"] else request.method
        headers = self.limits.admit(route, int(path[1])) if path[0] == "channels" else {}
        fault = None
        if path[0] in FAULTS and isinstance(headers, dict) and self._rng.random() < self.fault_rate:
            fault = self._rng.choice(FAULTS[path[0]] + _ANYWHERE)
            self.faults[fault] += 1
        try:
            if fault and fault != DROP_AFTER:
                raise _Refused(*fault)
            if standing_refusal := self.refusing.get((request.method, path[0])):
                raise _Refused(*standing_refusal)
            if path[0] not in ("interactions", "webhooks") and (
                request.headers.get("Authorization") != f"Bot {payloads.TOKEN}"
            ):
                raise _Refused(401, 0)
            if isinstance(headers, web.Response):
                response = headers
            else:
                response = reply(self._answer(request.method, path, body, files), 200, headers)
        except _Refused as refusal:
            status, code = refusal.args
            refused = {"code": code, "message": "refused", "retry_after": self.retry_after}
            response = reply(refused, status or 500, {"Via": "1.1 google"})
        events, self._events = self._events, []
        await asyncio.sleep(self.latency / 2)
        for event, message in events:
            await self._announce(event, _shown(message))
        if fault in (DROP_BEFORE, DROP_AFTER) and request.transport:
            request.transport.abort()
        return response

    def _answer(self, method: str, path: list[str], body: Json, files: list[bytes]) -> object:
        for content in files:
            self.on_upload(content)
        match method, path:
            case "POST", ["interactions", number, _, "callback"]:
                return self._acknowledge(self._interactions[int(number)], body)
            case _, ["webhooks", _, token, *rest]:
                return self._by_token(
                    method, self._interactions[int(token.split("-")[-1])], rest, body
                )
            case _, ["channels", channel, "messages", *rest]:
                if files and int(channel) in self.no_pictures:
                    raise _Refused(403, 50013)
                return self._in_channel(method, int(channel), rest, body)
            case "POST", ["channels", channel, "threads"]:
                self._threads[thread_id := self._snowflake()] = int(channel)
                return {"id": str(thread_id)}
            case "GET", ["channels", thread] if int(thread) in self._threads:
                return payloads.thread(int(thread), self._threads[int(thread)])
            case "GET", ["guilds", _, "members", user_id]:
                return payloads.member(int(user_id))
            case "GET", ["users", "@me"]:
                return payloads.user(BOT_ID)
            case "GET", ["oauth2", "applications", "@me"]:
                return self.application
            case "GET", ["applications", _, kind]:
                return {"items": self._stored[kind]} if kind == "emojis" else self._stored[kind]
            case "PUT", ["applications", _, "commands"]:
                kinds = [
                    {c["type"] for c in some} for some in (self._stored["commands"], body["list"])
                ]
                if _ENTRY_POINT in kinds[0] - kinds[1]:
                    raise _Refused(400, 50240)
                ids = {"id": "1", "application_id": str(BOT_ID)}
                self._stored["commands"] = [command | ids for command in body["list"]]
                return self._stored["commands"]
            case "POST", ["applications", _, "emojis"]:
                self._stored["emojis"].append({"id": str(self._snowflake()), "name": body["name"]})
                return self._stored["emojis"][-1]
        raise _Refused(404, 0)

    def _acknowledge(self, record: Interaction, body: Json) -> Json:
        if record.acknowledged.is_set():
            raise _Refused(400, 40060)
        record.waited = time.monotonic() - record.sent_at
        if record.waited > DEADLINE:
            raise _Refused(404, 10062)
        record.answer = body.get("data") or {}
        answer: Json = {"id": str(record.id), "type": 2}
        if body["type"] in (4, 5):
            record.original = self._post(record.channel_id, record.answer)
            answer["response_message_id"] = str(record.original.id)
        elif body["type"] == 7 and record.original:
            self._write(record.original, record.answer)
        record.acknowledged.set()
        if body["type"] in (4, 7) and record.original:
            resource = {"type": body["type"], "message": _shown(record.original)}
            return {"interaction": answer, "resource": resource}
        return {"interaction": answer}

    def _by_token(self, method: str, record: Interaction, rest: list[str], body: Json) -> Json:
        if not record.acknowledged.is_set():
            raise _Refused(404, 10015)
        if time.monotonic() > record.sent_at + TOKEN_LIFE:
            raise _Refused(401, 50027)
        if method == "POST":
            record.follow_ups.append(self._post(record.channel_id, body))
            return _shown(record.follow_ups[-1])
        reachable = {"@original": record.original} | {str(m.id): m for m in record.follow_ups}
        message = reachable.get(rest[1])
        if message is None or not (message.private or message.id in self.public):
            raise _Refused(404, 10008)
        self._write(message, body if method == "PATCH" else {"components": [], "content": ""})
        return _shown(message)

    def _in_channel(self, method: str, channel_id: int, rest: list[str], body: Json) -> Json:
        if method == "POST":
            earlier = self._nonces.get(body["nonce"]) if body.get("enforce_nonce") else None
            message = self._nonces[body["nonce"]] = earlier or self._post(channel_id, body)
            return _shown(message)
        if int(rest[0]) not in self.public:
            raise _Refused(404, 10008)
        message = self.public[int(rest[0])]
        if method == "DELETE":
            del self.public[message.id]
        self._write(message, body)
        return _shown(message)

    def _write(self, message: Message, body: Json) -> None:
        kept = [file["id"] for file in body.get("attachments") or () if "filename" not in file]
        if kept and not self.keeps_pictures:
            raise _Refused(400, 50035)
        self._events.append(("MESSAGE_UPDATE" if message.edits else "MESSAGE_CREATE", message))
        message.write(body)
        for item in (item for part in message.parts for item in part.get("items", ())):
            item["media"].setdefault("attachment_id", kept.pop(0) if kept else self._snowflake())
        if not message.body.get("content") and message.controls(
            "more" if message.private else "hand"
        ):
            self.tables[any("items" in part for part in message.parts)] += 1
        if not message.private:
            self.on_public(message)

    def _post(self, channel_id: int, body: Json) -> Message:
        message = Message(self._snowflake(), channel_id, bool(body.get("flags", 0) & _EPHEMERAL))
        self._write(message, body)
        if not message.private:
            self.public[message.id] = message
        return message

    def _snowflake(self) -> int:
        return int((time.time() - _DISCORD_EPOCH) * 1000) << 22 | next(self._serial) % (1 << 22)


def _shown(message: Message) -> Json:
    flags = (message.body.get("flags") or 0) | (_EPHEMERAL if message.private else 0)
    return payloads.message(message.id, message.channel_id, message.body | {"flags": flags})


def _parsed(raw: bytes, content_type: str) -> tuple[Json, list[bytes]]:
    """Multipart is split by hand: the stand-in shares its machine with what it measures."""
    files: list[bytes] = []
    if boundary := re.search(r"boundary=(\w+)", content_type):
        parts = raw.split(b"--" + boundary[1].encode())[1:-1]
        raw, *files = (part.partition(b"\r\n\r\n")[2][:-2] for part in parts)
    body = json.loads(raw or "{}")
    return {"list": body} if isinstance(body, list) else body, files

"""Lets someone in from Discord's frame. Only what Discord says of them is believed."""

import hmac
from typing import Any

import aiohttp
import discord
from aiohttp import web
from pydantic import BaseModel, Field, ValidationError

from bot.app.caller import Caller
from bot.app.core import Core
from bot.model.match import NO_SERVER, Place
from bot.runtime.settings import Settings
from bot.runtime.tasks import log
from bot.web.visitors import Allowance, visitor_of

API = "https://discord.com/api/v10"
MAX_AT_ONCE = 10
_TIMEOUT = aiohttp.ClientTimeout(total=10)


class _Entry(BaseModel):
    code: str = Field(max_length=200)
    instance: str = Field(pattern=r"^[A-Za-z0-9-]{1,200}$")


class Activity:
    def __init__(self, core: Core, settings: Settings, client: discord.Client) -> None:
        assert settings.discord_client_secret and settings.discord_token
        self._launches, self._clock, self._client = core.launches, core.clock, client
        self._secret = settings.discord_client_secret.get_secret_value()
        self._bot_token = settings.discord_token.get_secret_value()
        self._entering, self._limited_until = 0, 0.0
        self._unannounced = Allowance(core.clock, at_once=30, every=1)

    @property
    def origin(self) -> str:
        """Where Discord's proxy serves the page."""
        return f"https://{self._client.application_id}.discordsays.com"

    async def describe(self, _request: web.Request) -> web.Response:
        return web.json_response({"client_id": str(self._client.application_id)})

    async def enter(self, request: web.Request) -> web.Response:
        """Answer with the key of the person's table, which is null if they have none."""
        try:
            entry = _Entry.model_validate_json(await request.read())
        except ValidationError:
            raise web.HTTPBadRequest(text="Expected JSON with a code and an instance.") from None
        # Refused requests count against the bot, and anyone can claim Discord's Launch button.
        known = await self._launches.is_known(entry.instance)
        busy = self._entering >= MAX_AT_ONCE or self._clock.now() < self._limited_until
        if busy or not (known or self._unannounced.spend(visitor_of(request))):
            raise web.HTTPTooManyRequests
        self._entering += 1
        try:
            token, caller = await self._identify(entry)
        except (aiohttp.ClientError, TimeoutError) as error:
            # The error's own text would quote the request's headers.
            status = getattr(error, "status", None)
            log.warning("Discord confirmed nobody for the Activity", status=status)
            raise web.HTTPForbidden from None
        finally:
            self._entering -= 1
        key = await self._launches.key_for(entry.instance, caller)
        visitor = self._signed(str(caller.user_id))
        return web.json_response({"access_token": token, "key": key, "visitor": visitor})

    def has_named(self, visitor: str) -> bool:
        """Return whether `enter` gave out this name for a visitor."""
        signed = self._signed(visitor.partition(".")[0])
        return hmac.compare_digest(visitor.encode(), signed.encode())

    def _signed(self, user_id: str) -> str:
        digest = hmac.digest(self._secret.encode(), f"visitor {user_id}".encode(), "sha256")
        return f"{user_id}.{digest[:16].hex()}"

    async def _identify(self, entry: _Entry) -> tuple[str, Caller]:
        """Return the access token that a code stands for, and its user, who is in the instance."""
        client_id = self._client.application_id
        grant = {
            "client_id": str(client_id),
            "client_secret": self._secret,
            "grant_type": "authorization_code",
            "code": entry.code,
        }
        async with aiohttp.ClientSession(
            timeout=_TIMEOUT,
            headers={"User-Agent": self._client.http.user_agent},
            raise_for_status=self._require_success,
        ) as session:

            async def get(path: str, authorization: str) -> Any:
                headers = {"Authorization": authorization}
                return await (await session.get(API + path, headers=headers)).json()

            granted = await session.post(f"{API}/oauth2/token", data=grant)
            token = (await granted.json())["access_token"]
            user = await get("/users/@me", f"Bearer {token}")
            instance = await get(
                f"/applications/{client_id}/activity-instances/{entry.instance}",
                f"Bot {self._bot_token}",
            )
        if user["id"] not in instance["users"]:
            log.warning("someone asked for an instance of the Activity that they are not in")
            raise web.HTTPForbidden
        place = Place(int(instance["location"].get("guild_id", NO_SERVER)), None)
        return token, Caller(int(user["id"]), place)

    async def _require_success(self, response: aiohttp.ClientResponse) -> None:
        """After a 429, Discord is asked nothing for as long as it says. The page tries again."""
        if response.status == web.HTTPTooManyRequests.status_code:
            self._limited_until = self._clock.now() + float(response.headers.get("Retry-After", 60))
        response.raise_for_status()

"""Lets someone in from Discord's frame. Only what Discord says of them is believed."""

from collections.abc import Callable
from typing import Any

import aiohttp
import structlog
from aiohttp import web
from pydantic import BaseModel, Field, ValidationError

from bot.app.core import Core
from bot.model.refusals import Refusal
from bot.runtime.settings import Settings
from bot.screens.refusals import NO_ACTIVITY
from bot.web.wording import browser_language, plain
from bot.words import using_language

log = structlog.get_logger()

API = "https://discord.com/api/v10"
MAX_AT_ONCE = 10
_TIMEOUT = aiohttp.ClientTimeout(total=10)


class _Entry(BaseModel):
    code: str = Field(max_length=200)
    instance: str = Field(pattern=r"^[A-Za-z0-9-]{1,200}$")


class Activity:
    def __init__(self, core: Core, settings: Settings, client_id: Callable[[], int | None]) -> None:
        self._launches, self._settings, self._client_id = core.launches, settings, client_id
        self._entering = 0

    @property
    def origin(self) -> str:
        """Where Discord's proxy serves the page."""
        return f"https://{self._client_id()}.discordsays.com"

    async def describe(self, request: web.Request) -> web.Response:
        with using_language(browser_language(request.query.get("language", ""))):
            failure = plain(NO_ACTIVITY)
        return web.json_response({"client_id": str(self._client_id()), "failure": failure})

    async def enter(self, request: web.Request) -> web.Response:
        try:
            entry = _Entry.model_validate_json(await request.read())
        except ValidationError:
            raise web.HTTPBadRequest(text="Expected JSON with a code and an instance.") from None
        # Refused requests count against the bot, so Discord is asked only about known instances.
        if not await self._launches.is_known(entry.instance):
            raise web.HTTPForbidden
        if self._entering >= MAX_AT_ONCE:
            raise web.HTTPTooManyRequests
        self._entering += 1
        try:
            token, user_id = await self._identify(entry)
            key = await self._launches.key_for(entry.instance, user_id)
        except Refusal:
            raise web.HTTPForbidden from None
        except (aiohttp.ClientError, TimeoutError) as error:
            log.warning("Discord confirmed nobody for the Activity", status=_status(error))
            raise web.HTTPForbidden from None
        finally:
            self._entering -= 1
        return web.json_response({"access_token": token, "key": key})

    async def _identify(self, entry: _Entry) -> tuple[str, int]:
        """Return the access token that a code stands for, and its user, who is in the instance."""
        secret, bot_token = self._settings.discord_client_secret, self._settings.discord_token
        assert secret and bot_token
        grant = {
            "client_id": str(self._client_id()),
            "client_secret": secret.get_secret_value(),
            "grant_type": "authorization_code",
            "code": entry.code,
        }
        async with aiohttp.ClientSession(timeout=_TIMEOUT, raise_for_status=True) as session:

            async def get(path: str, authorization: str) -> Any:
                headers = {"Authorization": authorization}
                return await (await session.get(API + path, headers=headers)).json()

            granted = await session.post(f"{API}/oauth2/token", data=grant)
            token = (await granted.json())["access_token"]
            user = await get("/users/@me", f"Bearer {token}")
            instance = await get(
                f"/applications/{self._client_id()}/activity-instances/{entry.instance}",
                f"Bot {bot_token.get_secret_value()}",
            )
        if user["id"] not in instance["users"]:
            raise web.HTTPForbidden
        return token, int(user["id"])


def _status(error: Exception) -> int | None:
    """The error's own text would quote the request's headers."""
    return error.status if isinstance(error, aiohttp.ClientResponseError) else None

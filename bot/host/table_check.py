"""Asks whether players can reach the web table at its public address."""

import aiohttp

from bot.runtime.settings import Settings
from bot.web.page import BUILT

_TIMEOUT = aiohttp.ClientTimeout(total=10)


async def problem(settings: Settings) -> str | None:
    if settings.discord_client_secret and not any(BUILT.glob("*.js")):
        return "DISCORD_CLIENT_SECRET is set, but Discord's SDK is not built. Run make activity."
    url, way = settings.public_url, f"{settings.web_host}:{settings.web_port}"
    try:
        async with (
            aiohttp.ClientSession(timeout=_TIMEOUT) as session,
            session.ws_connect(f"{url}/api/v1/socket", origin=url) as socket,
        ):
            await socket.send_json({"type": "hello", "key": ""})
            await socket.receive_json(timeout=_TIMEOUT.total)
    except aiohttp.WSServerHandshakeError as error:
        cause = f"answered {error.status} to a socket"
    except (aiohttp.ClientError, TimeoutError, TypeError, ValueError) as error:
        cause = f"did not answer ({str(error) or 'timed out'})"
    else:
        return None
    return f"{url} {cause}. The bot must be running, and the address must lead to {way}."

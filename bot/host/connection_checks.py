"""Asks whether Discord's application and the table's address are set up as the bot needs."""

from typing import NamedTuple

import aiohttp
import discord
from discord.http import Route

import cogs
from bot.client import create_bot
from bot.delivery import permissions, registration
from bot.engine.pieces import listed
from bot.runtime.settings import Settings
from bot.screens.admin import PERMISSIONS
from bot.web.page import BUILT

_AT_START = "The bot sees to that when it starts."
_TIMEOUT = aiohttp.ClientTimeout(total=10)


class Finding(NamedTuple):
    subject: str
    words: str
    sound: bool = True


async def findings(settings: Settings, token: str) -> list[Finding]:
    bot = create_bot(settings)
    try:
        await cogs.install(bot, bot.services)
        # Log in with a bare client: starting the bot would register the commands and emojis.
        async with discord.Client(intents=discord.Intents.none()) as client:
            await client.login(token)
            application = await client.application_info()
            theirs = await registration.registered(client, application.id)
            uploaded = {emoji.name for emoji in await client.fetch_application_emojis()}
        differing = [f"/{name}" for name in registration.differing(bot, theirs, application)]
    finally:
        await bot.close()
    missing = sorted(registration.NAMES.keys() - uploaded)
    in_dms = "off. User Install, on the Installation page, lets friends play in their DMs."
    found = [
        Finding("Token", f"accepted, for the application {application.id}."),
        _settings(application),
        _installation(application),
        Finding("User installs", in_dms if registration.lacks_user_install(application) else "on."),
        Finding("Commands", f"{listed(differing)} not as in this release. {_AT_START}", False)
        if differing
        else Finding("Commands", "all registered, as in this release."),
        Finding("Emojis", f"{listed(missing)} missing. {_AT_START}", False)
        if missing
        else Finding("Emojis", "all uploaded."),
    ]
    if settings.offers_activity:
        found.append(await _activity(application, settings, bot.http.user_agent))
    return [*found, Finding("Invite link", permissions.invite_link(application.id))]


def _settings(application: discord.AppInfo) -> Finding:
    if application.interactions_endpoint_url:
        advice = "clear Interactions Endpoint URL under General Information, or no command arrives."
    elif application.bot_require_code_grant:
        advice = "turn off Requires OAuth2 Code Grant on the Bot page, or no invite works."
    else:
        return Finding("Application", "commands arrive by the gateway, and invites work.")
    return Finding("Application", advice, False)


async def _activity(application: discord.AppInfo, settings: Settings, agent: str) -> Finding:
    assert settings.discord_client_secret is not None
    grant = {
        "client_id": str(application.id),
        "client_secret": settings.discord_client_secret.get_secret_value(),
        "grant_type": "client_credentials",
        "scope": "identify",
    }
    headers = {"User-Agent": agent}
    async with aiohttp.request(
        "POST", f"{Route.BASE}/oauth2/token", data=grant, headers=headers
    ) as answer:
        advice = {
            "turn on Activities in the Developer Portal": not application.flags.embedded,
            "add a redirect on the OAuth2 page": not application.redirect_uris,
            "copy DISCORD_CLIENT_SECRET again from the OAuth2 page": answer.status in (400, 401),
        }
    if steps := [step for step, needed in advice.items() if needed]:
        return Finding("Activity", f"{listed(steps)}.", False)
    return Finding("Activity", "on, with a redirect and a secret. Its URL mapping is not checked.")


def _installation(application: discord.AppInfo) -> Finding:
    config = application.guild_integration_config
    install = (config and config.oauth2_install_params) or application.install_params
    if application.custom_install_url:
        return Finding("Installation", "Add App leads to a link of your own, which is not checked.")
    if install is None:
        advice = "Add App is off or adds no bot. Set up Guild Install on the Installation page."
        return Finding("Installation", advice, not application.bot_public)
    lacking = [
        str(name) for key, name in PERMISSIONS.items() if not getattr(install.permissions, key)
    ]
    lacking = [] if install.permissions.administrator else lacking
    if "bot" not in install.scopes:
        lacking.insert(0, "the scope bot")
    if lacking:
        advice = f"on the Installation page, add {listed(lacking)} to Guild Install."
        return Finding("Installation", advice, False)
    return Finding("Installation", "Add App installs the bot with its permissions.")


async def table_problem(settings: Settings) -> str | None:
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

"""Ask Discord whether the application is set up as the bot needs, and change nothing."""

from typing import NamedTuple

import discord

import cogs
from bot.client import create_bot
from bot.delivery.interactions import command_sync
from bot.delivery.transport import emojis, permissions
from bot.engine.pieces import listed
from bot.runtime.settings import Settings
from bot.screens.admin import PERMISSIONS

_AT_START = "The bot sees to that when it starts."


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
            theirs = await command_sync.registered(client, application.id)
            uploaded = {emoji.name for emoji in await client.fetch_application_emojis()}
        differing = [f"/{name}" for name in command_sync.differing(bot, theirs, application)]
    finally:
        await bot.close()
    missing = sorted(emojis.NAMES.keys() - uploaded)
    return [
        Finding("Token", f"accepted, for the application {application.id}."),
        _settings(application),
        _installation(application),
        Finding(
            "User installs",
            "off. User Install, on the Installation page, lets friends play in their DMs."
            if command_sync.lacks_user_install(application)
            else "on.",
        ),
        Finding("Commands", f"{listed(differing)} not as in this release. {_AT_START}", False)
        if differing
        else Finding("Commands", "all registered, as in this release."),
        Finding("Emojis", f"{listed(missing)} missing. {_AT_START}", False)
        if missing
        else Finding("Emojis", "all uploaded."),
        Finding("Invite link", permissions.invite_link(application.id)),
    ]


def _settings(application: discord.AppInfo) -> Finding:
    if application.interactions_endpoint_url:
        advice = "clear Interactions Endpoint URL under General Information, or no command arrives."
    elif application.bot_require_code_grant:
        advice = "turn off Requires OAuth2 Code Grant on the Bot page, or no invite works."
    else:
        return Finding("Application", "commands arrive by the gateway, and invites work.")
    return Finding("Application", advice, False)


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

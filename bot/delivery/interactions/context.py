"""Work out where an interaction happened: in a server, in a DM, or through a user install."""

import discord

from bot.app.caller import Caller
from bot.model.match import NO_SERVER, Place

_USER_INSTALL = 1


def server_of(interaction: discord.Interaction) -> int | None:
    """Return the server's id, or None in a DM or a server that only a user install reaches."""
    guild_id = interaction.guild_id
    # discord.py has no public test: `is_user_integration` is false for a friend's click on the
    # installer's message, and `is_guild_integration` is true where a server added only commands.
    brought = _USER_INSTALL in interaction._integration_owners
    return None if brought and not interaction.client.get_guild(guild_id or 0) else guild_id


def bot_is_absent(interaction: discord.Interaction) -> bool:
    if interaction.guild_id is None:
        return interaction.context.private_channel
    return server_of(interaction) is None


def place_of(interaction: discord.Interaction, wants_thread: bool = False) -> Place:
    guild_id = server_of(interaction) or NO_SERVER
    return Place(guild_id, interaction.channel_id, wants_thread, bot_is_absent(interaction))


def forces_privacy(interaction: discord.Interaction) -> bool:
    """Return whether Discord makes every reply here private, whatever the bot asks for."""
    visiting = interaction.guild_id is not None and server_of(interaction) is None
    return visiting and not interaction.permissions.use_external_apps


def is_admin(interaction: discord.Interaction) -> bool:
    """Check on every click, since a server can open a command to others, and roles change."""
    return interaction.permissions.manage_guild or interaction.permissions.administrator


def caller_of(interaction: discord.Interaction, wants_thread: bool = False) -> Caller:
    """Return what the core needs to know about who made an interaction, and where."""
    return Caller(
        interaction.user.id,
        place_of(interaction, wants_thread),
        is_admin(interaction),
        locale=str(interaction.locale),
        server_locale=str(interaction.guild_locale) if interaction.guild_locale else None,
    )

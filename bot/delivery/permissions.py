"""Checks the bot's and members' permissions, and whether a board can stand in a channel."""

from dataclasses import replace

import discord
from discord import Interaction

from bot.app.play import board_may_be_here
from bot.delivery.interactions import forces_privacy, place_of, server_of
from bot.model import refusals
from bot.model.match import COMPUTER, Match
from bot.model.preferences import ServerSettings
from bot.screens import admin
from bot.words import say

_VOICE_CHANNELS = (discord.VoiceChannel, discord.StageChannel)


def invite_link(application_id: int) -> str:
    wanted = discord.Permissions(**dict.fromkeys(admin.PERMISSIONS, True))
    return discord.utils.oauth_url(application_id, permissions=wanted)


def missing_for_board(
    interaction: discord.Interaction, new_thread: bool = False, pictures: bool = True
) -> list[str]:
    """Return the permissions that the bot lacks for a board where this interaction happened."""
    if server_of(interaction) is None:
        return []
    needed = ["view_channel", _to_send(interaction.channel)]
    if isinstance(interaction.channel, _VOICE_CHANNELS):
        needed.append("connect")
    if pictures:
        needed.append("attach_files")
    if new_thread:
        needed += ["create_public_threads", "send_messages_in_threads"]
    return [name for name in needed if not getattr(interaction.app_permissions, name)]


def member_may_send(interaction: discord.Interaction) -> bool:
    """Return whether the caller may send messages here. Buttons work even where they may not."""
    return bool(getattr(interaction.permissions, _to_send(interaction.channel)))


def may_attach(client: discord.Client, guild_id: int, channel_id: int) -> bool:
    """Return whether the bot may attach files; True if unknown, as a refusal falls back to text."""
    guild = client.get_guild(guild_id)
    channel = guild and guild.get_channel_or_thread(channel_id)
    if not guild or not channel or not guild.me:
        return True
    place = channel.parent if isinstance(channel, discord.Thread) else channel
    granted = place.permissions_for(guild.me) if place else None
    # discord.py clears Attach Files wherever Send Messages is off, though threads ignore that.
    return not granted or granted.attach_files or not granted.send_messages


def may_open_thread(client: discord.Client, channel_id: int) -> bool:
    """Return whether the bot may open a thread and post in it; True if the channel is unknown."""
    # Discord lets a bot open a thread that it cannot post in.
    channel = client.get_channel(channel_id)
    if not isinstance(channel, discord.TextChannel) or channel.is_news():
        return channel is None
    granted = channel.permissions_for(channel.guild.me)
    return granted.create_public_threads and granted.send_messages_in_threads


def in_server(client: discord.Client, guild_id: int) -> discord.Permissions:
    """Return the bot's permissions in a server as a whole, or none if they are unknown."""
    guild = client.get_guild(guild_id)
    return guild.me.guild_permissions if guild and guild.me else discord.Permissions.none()


def everyone_can_see(client: discord.Client, channel_id: int) -> bool:
    channel = client.get_channel(channel_id)
    if not isinstance(channel, discord.abc.GuildChannel):
        return False
    return channel.permissions_for(channel.guild.default_role).view_channel


async def can_see(interaction: discord.Interaction, user_id: int) -> bool:
    """Return whether another member could follow a match where this interaction happened."""
    channel, guild = interaction.channel, interaction.guild
    if isinstance(channel, discord.Thread) and channel.is_private():
        return False
    if guild is None or not isinstance(channel, discord.abc.GuildChannel | discord.Thread):
        return False
    try:
        member = await guild.fetch_member(user_id)
    except discord.NotFound:
        return True  # They have left the server, so no other channel would be better.
    return can_read(member, channel)


def caller_can_see(interaction: discord.Interaction, channel_id: int | None) -> bool:
    """Return whether the caller can see a channel of their server, judging without a request."""
    member = interaction.user
    channel = interaction.guild and interaction.guild.get_channel_or_thread(channel_id or 0)
    private = isinstance(channel, discord.Thread) and channel.is_private()
    if not channel or private or not isinstance(member, discord.Member):
        return channel_id == interaction.channel_id
    return can_read(member, channel)


def can_read(member: discord.Member, channel: discord.abc.GuildChannel | discord.Thread) -> bool:
    place = channel.parent if isinstance(channel, discord.Thread) else channel
    if place is None:
        return False
    granted = place.permissions_for(member)
    return granted.view_channel and (granted.connect or not isinstance(place, _VOICE_CHANNELS))


def can_post(member: discord.Member, channel: discord.abc.GuildChannel | discord.Thread) -> bool:
    """Return whether the member may read and post. In a thread, only its own permission counts."""
    return can_read(member, channel) and getattr(channel.permissions_for(member), _to_send(channel))


def _to_send(channel: object) -> str:
    return "send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"


def is_here(interaction: Interaction, match: Match) -> bool:
    """Return whether a match is in this channel, or in a thread that the bot opened in it."""
    thread = interaction.guild and interaction.guild.get_thread(match.channel_id or 0)
    ours = thread and interaction.client.user and thread.owner_id == interaction.client.user.id
    return interaction.channel_id in (match.channel_id, thread and ours and thread.parent_id)


async def require_usable(
    interaction: Interaction, server: ServerSettings, new_thread: bool = False
) -> None:
    if problem := await channel_problem(interaction, server, new_thread):
        raise refusals.Refusal(problem)


async def moving_problem(
    interaction: Interaction, match: Match, server: ServerSettings
) -> str | None:
    """Return why a match cannot move here. Nobody may lose on time to unseen pings."""
    if not board_may_be_here(match, place_of(interaction), server):
        return refusals.BoardNotHere().words
    # A board in words is better than none.
    if problem := await channel_problem(interaction, server, pictures=match.channel_id is not None):
        return problem
    (other,) = {match.challenger_id, match.opponent_id or COMPUTER} - {interaction.user.id}
    if other not in match.audience or await can_see(interaction, other):
        return None
    return say(
        "{player} may not see this channel, so the board stays put. `/hand` works anywhere.",
        player=f"<@{other}>",
    )


async def channel_problem(
    interaction: Interaction,
    server: ServerSettings,
    new_thread: bool = False,
    pictures: bool = True,
) -> str | None:
    """Return why no board can stand here, asking Discord if that is needed."""
    if problem := known_problem(interaction, server, new_thread, pictures):
        return problem
    # Commands arrive from a private thread that the bot is not in, but it cannot post there.
    here = interaction.channel
    if server_of(interaction) and isinstance(here, discord.Thread) and here.is_private():
        try:
            await here.join()
        except discord.Forbidden:
            return admin.NOT_IN_THREAD
    return None


def known_problem(
    interaction: Interaction,
    server: ServerSettings,
    new_thread: bool = False,
    pictures: bool = True,
) -> str | None:
    """Return why no board can stand here, as far as is known without a request."""
    if server_of(interaction) is None:
        return admin.FORCED_PRIVATE if forces_privacy(interaction) else None
    guild = interaction.client.get_guild(server.guild_id)
    if guild is None:  # The profile's Add App can install commands alone.
        return admin.not_a_member(invite_link(interaction.application_id))
    if getattr(interaction.channel, "locked", False):
        return admin.LOCKED_THREAD
    places = {interaction.channel_id, getattr(interaction.channel, "parent_id", None)}
    if server.channels and places.isdisjoint(server.channels):
        existing = tuple(filter(guild.get_channel, server.channels))
        return admin.wrong_channel(replace(server, channels=existing))
    lacking = missing_for_board(interaction, new_thread, pictures)
    return admin.missing_permissions(lacking, interaction.channel_id or 0) if lacking else None

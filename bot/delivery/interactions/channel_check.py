"""Whether a board can stand in the channel of an interaction. A problem is returned in words."""

from dataclasses import replace

from discord import Interaction

from bot.delivery.interactions.context import forces_privacy, place_of, server_of
from bot.delivery.transport import permissions
from bot.matches import access
from bot.model import refusals
from bot.model.match import COMPUTER, Match
from bot.model.preferences import ServerSettings
from bot.model.refusals import Refusal
from bot.screens import admin
from bot.words import say


def is_here(interaction: Interaction, match: Match) -> bool:
    """Return whether a match is in this channel, or in a thread that the bot opened in it."""
    thread = interaction.guild and interaction.guild.get_thread(match.channel_id or 0)
    ours = thread and interaction.client.user and thread.owner_id == interaction.client.user.id
    return interaction.channel_id in (match.channel_id, thread and ours and thread.parent_id)


async def require_usable(
    interaction: Interaction, server: ServerSettings, new_thread: bool = False
) -> None:
    if problem := await channel_problem(interaction, server, new_thread):
        raise Refusal(problem)


async def moving_problem(
    interaction: Interaction, match: Match, server: ServerSettings
) -> str | None:
    """Return why a match cannot move here. Nobody may lose on time to unseen pings."""
    if not access.board_may_be_here(match, place_of(interaction), server):
        return refusals.BoardNotHere().words
    # A board in words is better than none.
    if problem := await channel_problem(interaction, server, pictures=match.channel_id is not None):
        return problem
    (other,) = {match.challenger_id, match.opponent_id or COMPUTER} - {interaction.user.id}
    if other not in match.audience or await permissions.can_see(interaction, other):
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
    entered = server_of(interaction) is None or await permissions.can_enter(interaction.channel)
    return None if entered else admin.NOT_IN_THREAD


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
        return admin.not_a_member(permissions.invite_link(interaction.application_id))
    if getattr(interaction.channel, "locked", False):
        return admin.LOCKED_THREAD
    places = {interaction.channel_id, getattr(interaction.channel, "parent_id", None)}
    if server.channels and places.isdisjoint(server.channels):
        existing = tuple(filter(guild.get_channel, server.channels))
        return admin.wrong_channel(replace(server, channels=existing))
    lacking = permissions.missing_for_board(interaction, new_thread, pictures)
    return admin.missing_permissions(lacking, interaction.channel_id or 0) if lacking else None

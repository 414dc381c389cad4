"""Show a tournament's start in its server's Events list, where the bot may."""

from datetime import UTC, datetime
from typing import Any

import discord
import structlog

from bot.delivery.transport import permissions
from bot.delivery.transport.channels import ChannelClient
from bot.delivery.transport.faults import Fault, describe_error, fault_of
from bot.model.limits import MINUTE
from bot.model.tournament import Stage, Tournament
from bot.players.directory import PlayerDirectory
from bot.runtime.clock import Clock
from bot.screens.phrases import message_link
from bot.store import tournament_log
from bot.store.database import Database
from bot.words import say, using_language

log = structlog.get_logger()

_USUAL_MINUTES = 120
"""Discord needs an end, and only an arena knows its own."""


class ServerEvents:
    """An entry links to the sign-up. Discord starts and ends it by itself."""

    def __init__(
        self, database: Database, directory: PlayerDirectory, channels: ChannelClient, clock: Clock
    ) -> None:
        self._database, self._directory = database, directory
        self._channels, self._clock = channels, clock

    async def update(self, tournament: Tournament) -> None:
        """Add, move or delete the entry. What Discord refuses is not tried again."""
        wanted, listing_id = self._start_to_show(tournament), tournament.listing_id
        if wanted == tournament.listed_for:
            return
        try:
            listing_id = await self._show(tournament, wanted)
        except discord.HTTPException as error:
            if fault_of(error) is Fault.PASSING:
                raise
            log.warning("an event was not listed", cause=describe_error(error))
        async with self._database.write(tournament.guild_id) as connection:
            await tournament_log.mark_listed(connection, tournament.id, listing_id, wanted)

    def _start_to_show(self, tournament: Tournament) -> float | None:
        now, listed, start = self._clock.now(), tournament.listed_for, tournament.starts_at
        if tournament.stage is Stage.RUNNING:
            return listed if listed and listed <= now + MINUTE else None
        if tournament.stage is not Stage.SIGN_UP or not start:
            return None
        if not permissions.may_list_event(self._channels.client, tournament.channel_id or 0):
            return None
        return start if tournament.message_id and start > now else listed

    async def _show(self, tournament: Tournament, start: float | None) -> int | None:
        http, guild_id, old = self._channels.client.http, tournament.guild_id, tournament.listing_id
        await self._channels.wait_for_rate_limit()
        if start is None:
            if old:
                await http.delete_scheduled_event(guild_id, old)
            return None
        link = message_link(guild_id, tournament.channel_id or 0, tournament.message_id or 0)
        end = start + (tournament.minutes or _USUAL_MINUTES) * MINUTE
        facts: dict[str, Any] = {
            "scheduled_start_time": _iso(start),
            "scheduled_end_time": _iso(end),
            "entity_metadata": {"location": link},
        }
        if old := old or self._made_before_a_crash(guild_id, link):
            await http.edit_scheduled_event(guild_id, old, **facts)
            return old
        with using_language(await self._directory.language_of_server(guild_id)):
            numbered = say("Tournament {tournament}", tournament=tournament.id)
            description = say("A Hanamikoji tournament. To play, join at its sign-up.")
        made = await http.create_guild_scheduled_event(
            guild_id,
            name=numbered if tournament.name_blocked else tournament.name,
            description=description,
            entity_type=discord.EntityType.external.value,
            privacy_level=discord.PrivacyLevel.guild_only.value,
            **facts,
        )
        return int(made["id"])

    def _made_before_a_crash(self, guild_id: int, link: str) -> int | None:
        """Discord sends a server's events when the bot connects."""
        guild, client = self._channels.client.get_guild(guild_id), self._channels.client
        known = guild.scheduled_events if guild else ()
        ours = (one for one in known if client.user and one.creator_id == client.user.id)
        return next((one.id for one in ours if one.location == link), None)


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()

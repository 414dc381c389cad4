"""Show a tournament's start in its server's Events list, where the bot may."""

from datetime import UTC, datetime
from typing import Any

import discord
import structlog

from bot.app.core import Core
from bot.delivery.transport import permissions
from bot.delivery.transport.channels import ChannelClient
from bot.delivery.transport.faults import Fault, by_automod, describe_error, fault_of
from bot.model.limits import MINUTE
from bot.model.tournament import Stage, Tournament
from bot.screens.phrases import message_link
from bot.store import tournament_log
from bot.words import say, using_language

log = structlog.get_logger()

_USUAL_MINUTES = 120
"""Discord needs an end, and only an arena knows its own."""
_DELETED_OR_FINISHED = (10070, 180000)


class ServerEvents:
    """An entry links to the sign-up. Discord starts and ends it by itself."""

    def __init__(self, core: Core, channels: ChannelClient) -> None:
        self._database, self._directory = core.database, core.directory
        self._channels, self._clock = channels, core.clock

    async def update(self, tournament: Tournament) -> None:
        """Add, move or delete the entry. What Discord refuses is tried again at the next redraw."""
        start = self._start_to_show(tournament)
        if start == tournament.listed_for:
            return
        granted = permissions.in_server(self._channels.client, tournament.guild_id)
        if not (granted.create_events or (granted.manage_events and tournament.listing_id)):
            return
        try:
            listing_id = await self._change(tournament, start)
            if start and not listing_id:
                listing_id = await self._add(tournament, start)
        except discord.HTTPException as error:
            if fault_of(error) is Fault.PASSING or by_automod(error):
                raise
            log.warning("an event was not listed", cause=describe_error(error))
            return
        async with self._database.write(tournament.guild_id) as connection:
            await tournament_log.mark_listed(connection, tournament.id, listing_id, start)

    def _start_to_show(self, tournament: Tournament) -> float | None:
        now, listed, start = self._clock.now(), tournament.listed_for, tournament.starts_at
        if tournament.stage is Stage.RUNNING:
            return listed if listed and listed <= now + MINUTE else None
        if tournament.stage is not Stage.SIGN_UP or not start:
            return None
        # The whole server sees the list.
        if not permissions.everyone_can_see(self._channels.client, tournament.channel_id or 0):
            return None
        return start if tournament.message_id and start > now else listed

    async def _change(self, tournament: Tournament, start: float | None) -> int | None:
        """Move the entry, or with no `start` delete it. Return its id if it is still listed."""
        http, guild_id = self._channels.client.http, tournament.guild_id
        if not (entry := tournament.listing_id or await self._unrecorded(tournament)):
            return None
        await self._channels.wait_for_rate_limit()
        try:
            if start:
                await http.edit_scheduled_event(guild_id, entry, **_facts(tournament, start))
                return entry
            await http.delete_scheduled_event(guild_id, entry)
        except discord.HTTPException as error:
            if error.code not in _DELETED_OR_FINISHED:
                raise
        return None

    async def _add(self, tournament: Tournament, start: float) -> int:
        with using_language(await self._directory.language_of_server(tournament.guild_id)):
            numbered = say("Tournament {tournament}", tournament=tournament.id)
            description = say("A Hanamikoji tournament. To play, join at its sign-up.")
        await self._channels.wait_for_rate_limit()
        made = await self._channels.client.http.create_guild_scheduled_event(
            tournament.guild_id,
            name=numbered if tournament.name_blocked else tournament.name,
            description=description,
            entity_type=discord.EntityType.external.value,
            privacy_level=discord.PrivacyLevel.guild_only.value,
            **_facts(tournament, start),
        )
        return int(made["id"])

    async def _unrecorded(self, tournament: Tournament) -> int | None:
        """Return an entry that was made just before a crash, or whose answer was lost.

        Discord is asked, because the library's cache needs an intent to stay current.
        """
        client = self._channels.client
        await self._channels.wait_for_rate_limit()
        guild = client.get_guild(tournament.guild_id)
        listed = await guild.fetch_scheduled_events(with_counts=False) if guild else ()
        ours = (one for one in listed if client.user and one.creator_id == client.user.id)
        return next((one.id for one in ours if one.location == _link(tournament)), None)


def _facts(tournament: Tournament, start: float) -> dict[str, Any]:
    return {
        "scheduled_start_time": _iso(start),
        "scheduled_end_time": _iso(start + (tournament.minutes or _USUAL_MINUTES) * MINUTE),
        "entity_metadata": {"location": _link(tournament)},
    }


def _link(tournament: Tournament) -> str:
    return message_link(tournament.guild_id, tournament.channel_id or 0, tournament.message_id or 0)


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()

"""Opens a thread for a match, and turns its challenge into a link to that thread."""

from dataclasses import replace

import discord
import structlog

from bot.app.core import Core
from bot.delivery.live.place_messages import PlaceMessages
from bot.delivery.transport.faults import Fault, Throttled, describe_error, fault_of
from bot.model.match import Match, Status
from bot.model.match_view import MatchView
from bot.screens import board as screens

log = structlog.get_logger()


class Threads:
    def __init__(self, core: Core) -> None:
        self._referee, self._directory, self._views = core.referee, core.directory, core.views

    async def move_to_thread(self, table: MatchView, messages: PlaceMessages) -> MatchView:
        match = table.match
        if not match.wants_thread or match.status is not Status.RUNNING or not match.channel_id:
            return table
        try:
            thread_id = await messages.channels.open_thread(
                match.channel_id, screens.title(match.id)
            )
        except (discord.HTTPException, discord.RateLimited, Throttled) as error:
            log.warning("no thread, so the board stays in the channel", cause=describe_error(error))
            return await self._move(match, match.channel_id)
        table = await self._move(match, thread_id)
        messages.note(
            signpost_channel_id=match.channel_id,
            signpost_id=messages.posts.board_id,
            board_channel_id=None,
            board_id=None,
        )
        return table

    async def _move(self, match: Match, channel_id: int) -> MatchView:
        await self._referee.move_to_channel(match.id, channel_id, match.side)
        return await self._views.for_spectators(match.id, match.side)

    async def update_signpost(self, table: MatchView, messages: PlaceMessages) -> None:
        match, posts = table.match, messages.posts
        if not posts.signpost_channel_id or not posts.signpost_id:
            return
        quiet = await self._directory.without_pings(match)
        screen = replace(screens.moved_to_thread(match), quiet=quiet)
        try:
            fault = await messages.edit(posts.signpost_channel_id, posts.signpost_id, screen)
        except discord.HTTPException as error:
            if (fault := fault_of(error)) is not Fault.CHANNEL_GONE:
                raise
        if fault in (Fault.MESSAGE_GONE, Fault.CHANNEL_GONE):
            messages.note(signpost_id=None)

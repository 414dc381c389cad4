"""Opens a thread for a match, and turns its challenge into a link to that thread."""

from dataclasses import replace

import discord
import structlog

from bot.app.views import Views
from bot.delivery.live.place_messages import PlaceMessages
from bot.delivery.transport.faults import Fault, Throttled, describe_error, fault_of
from bot.matches.referee import Referee
from bot.model.match import Match, Status
from bot.model.match_view import MatchView
from bot.players.directory import PlayerDirectory
from bot.screens import board as screens

log = structlog.get_logger()


class Threads:
    def __init__(self, referee: Referee, directory: PlayerDirectory) -> None:
        self._referee, self._directory = referee, directory
        self._views = Views(referee, directory)

    async def move_to_thread(self, table: MatchView, posting: PlaceMessages) -> MatchView:
        match = table.match
        if not match.wants_thread or match.status is not Status.RUNNING or not match.channel_id:
            return table
        try:
            thread_id = await posting.channels.open_thread(
                match.channel_id, screens.title(match.id)
            )
        except (discord.HTTPException, discord.RateLimited, Throttled) as error:
            log.warning("no thread, so the board stays in the channel", cause=describe_error(error))
            return await self._move(match, match.channel_id)
        table = await self._move(match, thread_id)
        posting.note(
            signpost_channel_id=match.channel_id,
            signpost_id=posting.posts.board_id,
            board_channel_id=None,
            board_id=None,
        )
        return table

    async def _move(self, match: Match, channel_id: int) -> MatchView:
        await self._referee.move_to_channel(match.id, channel_id, match.side)
        return await self._views.for_spectators(match.id, match.side)

    async def update_signpost(self, table: MatchView, posting: PlaceMessages) -> None:
        match, posts = table.match, posting.posts
        if not posts.signpost_channel_id or not posts.signpost_id:
            return
        quiet = await self._directory.without_pings(match)
        screen = replace(screens.moved_to_thread(match), quiet=quiet)
        try:
            fault = await posting.edit(posts.signpost_channel_id, posts.signpost_id, screen)
        except discord.HTTPException as error:
            if (fault := fault_of(error)) is not Fault.CHANNEL_GONE:
                raise
        if fault in (Fault.MESSAGE_GONE, Fault.CHANNEL_GONE):
            posting.note(signpost_id=None)

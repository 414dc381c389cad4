"""A thread for a match, and the signpost that its challenge becomes."""

from dataclasses import replace

import discord
import structlog

from bot.delivery.faults import Fault, Throttled, described, fault_of
from bot.delivery.posting import Posting
from bot.matches.directory import Directory
from bot.matches.referee import Referee
from bot.screens import board as screens
from bot.store.rows import Match, Status, Table

log = structlog.get_logger()


class Threads:
    def __init__(self, referee: Referee, directory: Directory) -> None:
        self._referee, self._directory = referee, directory

    async def move_in(self, table: Table, posting: Posting) -> Table:
        match = table.match
        if not match.wants_thread or match.status is not Status.RUNNING or not match.channel_id:
            return table
        try:
            thread_id = await posting.channels.open_thread(
                match.channel_id, screens.title(match.id)
            )
        except (discord.HTTPException, discord.RateLimited, Throttled) as error:
            log.warning("no thread, so the board stays in the channel", cause=described(error))
            return await self._settle(match, match.channel_id)
        table = await self._settle(match, thread_id)
        posting.note(
            signpost_channel_id=match.channel_id,
            signpost_id=posting.posts.board_id,
            board_channel_id=None,
            board_id=None,
        )
        return table

    async def _settle(self, match: Match, channel_id: int) -> Table:
        table = await self._referee.relocate(match.id, channel_id, match.side)
        return await self._directory.seen(table, match.side)

    async def update_signpost(self, table: Table, posting: Posting) -> None:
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

"""Wires Discord's side onto the core, and stops both in order."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from random import Random

import discord

from bot.app.core import Core
from bot.club.posts import ClubMessages
from bot.delivery.boards import Boards
from bot.delivery.channels import ChannelClient
from bot.delivery.member_names import MemberNames
from bot.delivery.panels import Panels
from bot.delivery.redraws import RedrawQueue
from bot.delivery.replies import Replies
from bot.delivery.send import MessageSender
from bot.finding.posts import SearchMessages
from bot.learning.posts import DailyPuzzle, Exercises
from bot.runtime.settings import Settings
from bot.runtime.tasks import Clock
from bot.tournaments.posts import TournamentMessages, open_thread

# Inside the ten seconds that Docker allows between SIGTERM and SIGKILL.
_GRACE = 4


class Services:
    def __init__(
        self, client: discord.AutoShardedClient, settings: Settings, clock: Clock, rng: Random
    ) -> None:
        self.on_close: list[Callable[[], Awaitable[None]]] = []
        """What else uses the core, and must stop before it."""
        self.sender = sender = MessageSender()
        self.names = MemberNames(client, clock)
        self.channels = channels = ChannelClient(client, sender, settings.own_rate_limit)
        self.core = core = Core(
            settings, clock=clock, rng=rng, open_thread=partial(open_thread, channels)
        )
        queue = RedrawQueue()
        self.replies = replies = Replies(core, sender)
        self.panels = panels = Panels(core, sender, replies, queue, settings.offers_activity)
        self.boards = boards = Boards(core, channels, queue, panels.is_watching)
        self.exercises = Exercises(replies, clock)
        self.search_messages = searches = SearchMessages(core, replies, boards, panels)
        self.tournament_messages = tournaments = TournamentMessages(
            core, boards, channels, self.names
        )
        self.clubs = clubs = ClubMessages(core, channels)
        daily_puzzle = DailyPuzzle(core, channels)

        core.referee.reach.require()
        core.subscribe(panels.match_changed)
        core.subscribe(boards.match_changed)
        core.referee.publisher.starts.add(searches.match_started)
        core.referee.publisher.revisions.add(panels.server_revised)
        core.table_keys.revocations.add(panels.links_revoked)
        core.searching.expiries.add(searches.expired)
        core.director.changes.add(lambda change: tournaments.redraws.request(change.number))
        core.referee.publisher.starts.add(clubs.match_starting)
        core.referee.publisher.revisions.add(clubs.changed)
        core.searching.changes.add(clubs.changed)
        core.director.changes.add(lambda change: clubs.changed(change.guild_id))
        core.on_recovery += [boards.catch_up, tournaments.catch_up, clubs.catch_up]
        for timekeeper in core.timekeepers.values():
            timekeeper.add_source(daily_puzzle.run_due)

    async def close(self) -> None:
        """Let the replies and redraws in hand finish, and then stop the core."""
        while self.on_close:
            await self.on_close.pop()()
        with suppress(TimeoutError):
            async with asyncio.timeout(_GRACE):
                await self.core.pause()
                while self.replies.under_way:  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
                await self.panels.redraws.finish()
                await self.boards.finish()
        await self.core.background.close()
        await self.boards.places.save_drawn()
        self.sender.close()
        await self.core.close()

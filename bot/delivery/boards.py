"""Keeps a match's public messages current: the challenge or board, and its reminder."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

import discord
import structlog
from cachetools import LRUCache

from bot.delivery.channels import Channels
from bot.delivery.faults import FAILURES, Fault, described, fault_of
from bot.delivery.redraws import Redraws
from bot.delivery.sights import sight_of
from bot.engine.pieces import Seat
from bot.matches.clock import Alarm, Background, Clock
from bot.matches.directory import Directory
from bot.matches.referee import KEPT_IN_MEMORY, Referee
from bot.screens import board as screens
from bot.screens.parts import Screen
from bot.store import match_log
from bot.store.database import Database, StoreError
from bot.store.rows import Match, Posts, Shard, Status, Table

log = structlog.get_logger()

_AT_ONCE = 16
_CATCHING_UP_AT_ONCE = 6
_NOTE_DRAWN_AFTER = 10


@dataclass
class _Board:
    posts: Posts
    saved: Posts
    drawn: int | None = None
    version: int = 0
    to_bottom: bool = False


class Boards:
    def __init__(
        self,
        database: Database,
        referee: Referee,
        directory: Directory,
        channels: Channels,
        clock: Clock,
        background: Background,
    ) -> None:
        self._database, self._referee, self._directory = database, referee, directory
        self._channels, self._clock, self._background = channels, clock, background
        self._boards: LRUCache[int, _Board] = LRUCache(KEPT_IN_MEMORY)
        self._queues: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._introducing: set[int] = set()
        self._drawn: dict[int, int] = {}
        self._noting = Alarm(clock, background, self.note_drawn)
        self.redraws = Redraws("board", self._draw, clock, background)
        referee.subscribe(self._changed)

    async def introduced(self, table: Table, message_id: int | None) -> None:
        """Takes over the reply that announced a new match; with none, posts one."""
        match = table.match
        board = self._boards[match.id] = _Board(Posts(match.id), Posts(match.id))
        if message_id:
            board.posts = Posts(match.id, match.channel_id, message_id)
            board.drawn = None if table.game else hash(screens.challenge(match))
            with suppress(StoreError):  # The redraw tries again.
                await self._save(board)
        self._introducing.discard(match.id)
        self.redraws.request(match.id)

    def check(self, match: Match) -> None:
        """Catches up a board that was given up on; an interaction is the cue to try again."""
        board = self._boards.get(match.id)
        if board is None or board.version < match.version:
            self.redraws.request(match.id)

    async def bring_down(self, match: Match, channel_id: int) -> bool:
        """Posts the board anew at the bottom of a channel. If that fails, the match stays put."""
        board = await self._board(match.id)
        await self._referee.relocate(match.id, channel_id)
        board.to_bottom = True
        await asyncio.wait([self.redraws.request(match.id)])
        failed, board.to_bottom = board.to_bottom, False
        if failed:
            await self._referee.relocate(match.id, match.channel_id)
        return not failed

    async def catch_up(self, shard: Shard) -> None:
        """Redraws what fell behind while the bot was down, a few at a time so play comes first."""
        async with self._database.read() as connection:
            behind = iter(await match_log.undrawn(connection, shard))
        for _ in range(_CATCHING_UP_AT_ONCE):
            self._background.start(self._work_through(behind))

    async def note_drawn(self) -> None:
        """Batched: if a crash loses these notes, a few boards are only drawn once more."""
        drawn, self._drawn = self._drawn, {}
        if drawn:
            with suppress(StoreError):
                async with self._database.write() as connection:
                    await match_log.mark_drawn(connection, drawn)

    def _changed(self, table: Table) -> None:
        if table.match.version == 1:
            self._introducing.add(table.match.id)  # Its command's own reply comes first.
        else:
            self.redraws.request(table.match.id)

    async def _work_through(self, match_ids: Iterator[int]) -> None:
        for match_id in match_ids:
            await asyncio.wait([self.redraws.request(match_id)])

    async def _draw(self, match_id: int) -> None:
        if match_id in self._introducing:
            return
        channel_id = (await self._referee.table(match_id)).match.channel_id or 0
        board = await self._board(match_id)
        # Waiting here rather than in the library's queue for the channel keeps the picture fresh.
        async with self._queues.setdefault(channel_id, asyncio.Lock()), self._slots:
            self.redraws.reading(match_id)
            table = await self._referee.table(match_id)
            try:
                if table.match.wants_thread and table.match.status is Status.RUNNING:
                    table = await self._into_thread(table, board)
                await self._update_board(table, board)
                await self._update_alert(table, board)
            except discord.HTTPException as error:
                if fault_of(error) in (Fault.FORBIDDEN, Fault.REFUSED):
                    # Refusals count towards a ban, so no start or reconnection tries this again.
                    self._settled(table.match)
                if fault_of(error) is not Fault.CHANNEL_GONE:
                    raise
                board.posts = Posts(match_id)
                await self._referee.relocate(match_id, None)
            finally:
                await self._save(board)
        board.version = table.match.version
        self._settled(table.match)

    def _settled(self, match: Match) -> None:
        self._drawn[match.id] = match.version
        self._noting.set(self._clock.now() + _NOTE_DRAWN_AFTER)

    async def _into_thread(self, table: Table, board: _Board) -> Table:
        match, challenge = table.match, board.posts
        if match.channel_id is None:
            return table
        try:
            thread_id = await self._channels.open_thread(
                match.channel_id, f"Hanamikoji #{match.id}"
            )
        except (discord.HTTPException, discord.RateLimited) as error:
            log.warning("no thread, so the board stays in the channel", cause=described(error))
            return await self._referee.relocate(match.id, match.channel_id)
        table = await self._referee.relocate(match.id, thread_id)
        board.posts = replace(challenge, board_channel_id=None, board_id=None)
        if challenge.board_id:
            await self._channels.turn()
            with suppress(*FAILURES):
                link = screens.moved_to_thread(table.match)
                await self._channels.edit(
                    match.guild_id, match.channel_id, challenge.board_id, link
                )
        return table

    async def _update_board(self, table: Table, board: _Board) -> None:
        match, old = table.match, board.posts
        if match.channel_id is None:
            return
        screen = await self._screen(table)
        if old.board_id and old.board_channel_id == match.channel_id and not board.to_bottom:
            if hash(screen) == board.drawn or await self._edited(match, old.board_id, screen):
                board.drawn = hash(screen)
                return
            if table.game is None and not match.active:
                return  # A challenge that came to nothing is not worth a new message.
        await self._channels.turn()
        identity = match.id, match.version, old.board_id
        message_id = await self._channels.post(match.guild_id, match.channel_id, screen, identity)
        board.posts = replace(old, board_channel_id=match.channel_id, board_id=message_id)
        board.drawn, board.to_bottom = hash(screen), False
        if old.board_channel_id and old.board_id:
            await self._channels.delete(old.board_channel_id, old.board_id)

    async def _edited(self, match: Match, message_id: int, screen: Screen) -> bool:
        await self._channels.turn()
        try:
            await self._channels.edit(match.guild_id, match.channel_id or 0, message_id, screen)
        except discord.HTTPException as error:
            if fault_of(error) in (Fault.MESSAGE_GONE, Fault.POST_ANEW):
                return False
            raise
        return True

    async def _update_alert(self, table: Table, board: _Board) -> None:
        match, game, old = table.match, table.game, board.posts
        occasion = f"{match.alert} {game.ply} " if match.alert and game else None
        key = occasion and f"{occasion}{match.deadline}"
        if key == old.alert_key:
            return
        standing = occasion and old.alert_key and old.alert_key.startswith(occasion)
        if old.alert_channel_id and old.alert_id and not standing:
            await self._channels.delete(old.alert_channel_id, old.alert_id)
            board.posts = replace(old, alert_channel_id=None, alert_id=None, alert_key=None)
        if key and game and game.mover is not None and match.channel_id:
            user_id = match.player(game.mover)
            screen = screens.alert(match, user_id)
            if standing:
                # Only the deadline has moved, and an edit wakes nobody a second time.
                if old.alert_id:
                    await self._edited(match, old.alert_id, screen)
            elif (await self._directory.player(user_id)).pings:
                await self._channels.turn()
                posted = await self._channels.post(
                    match.guild_id, match.channel_id, screen, (match.id, occasion)
                )
                board.posts = replace(old, alert_channel_id=match.channel_id, alert_id=posted)
        board.posts = replace(board.posts, alert_key=key)

    async def _screen(self, table: Table) -> Screen:
        if table.game is None:
            return screens.challenge(table.match)
        players = [await self._directory.player(table.match.player(seat)) for seat in Seat]
        sight = await sight_of(self._directory, table, None)
        return screens.board(sight, spelled_out=any(player.text_mode for player in players))

    async def _board(self, match_id: int) -> _Board:
        if match_id not in self._boards:
            async with self._database.read() as connection:
                posts = await match_log.load_posts(connection, match_id)
            return self._boards.setdefault(match_id, _Board(posts, posts))
        return self._boards[match_id]

    async def _save(self, board: _Board) -> None:
        if (posts := board.posts) != board.saved:
            async with self._database.write() as connection:
                await match_log.save_posts(connection, posts)
            board.saved = posts

"""The one message that is a match's challenge, and then its board."""

from collections.abc import Callable
from dataclasses import replace

from bot.delivery.live.place_messages import PlaceMessages
from bot.delivery.sights import sight_of, with_rematch
from bot.delivery.transport.faults import Fault
from bot.matches.referee import Referee
from bot.model.limits import DAY
from bot.model.match import Match
from bot.model.match_state import MatchState
from bot.players.directory import PlayerDirectory
from bot.runtime.clock import Clock
from bot.screens import board as screens
from bot.screens.parts import Screen


class BoardMessage:
    def __init__(
        self,
        referee: Referee,
        directory: PlayerDirectory,
        clock: Clock,
        hurried: Callable[[Match], bool],
    ) -> None:
        """`hurried` says whether there is no time for pictures."""
        self._referee, self._directory = referee, directory
        self._clock, self._hurried = clock, hurried

    async def update(self, table: MatchState, posting: PlaceMessages) -> None:
        match, old = table.match, posting.posts
        if match.channel_id is None:
            return
        screen = await self._screen(table)
        position = f"{match.status} {table.game and table.game.ply}" if match.by_token else None
        fault: Fault | None = Fault.MESSAGE_GONE
        if old.board_id and old.board_channel_id == match.channel_id and not posting.to_bottom:
            fault = await posting.edit(match.channel_id, old.board_id, screen)
        if fault is Fault.MESSAGE_GONE and not self._is_missed(table):
            return
        if fault is Fault.DEAD_TOKEN and position == old.board_key:
            return
        if fault is not None:
            identity, first = (match.version, old.board_id), old.board_id is None
            message_id = await posting.post(match.channel_id, screen, identity, lasting=first)
            posting.note(board_channel_id=match.channel_id, board_id=message_id)
            posting.to_bottom = False
            posting.discard(old.board_channel_id, old.board_id)
        if position:
            posting.note(board_key=position)

    def _is_missed(self, table: MatchState) -> bool:
        """Neither a challenge that came to nothing nor an old result is worth a new message."""
        recent = self._clock.now() - table.match.moved_at < DAY
        return table.match.active or (table.game is not None and recent)

    async def _screen(self, table: MatchState) -> Screen:
        match = table.match
        if table.game is None:
            screen = screens.without_cards(match, await self._directory.has_newcomer(match))
        else:
            players = [await self._directory.player(user_id) for user_id in match.audience]
            sight = await sight_of(self._directory, table, None)
            sight = await with_rematch(self._referee, self._directory, sight, match.reader)
            if match.reader:
                sight = replace(sight, behind=match.seat_of(match.reader))
            screen = screens.board(sight, spelled_out=any(player.text_mode for player in players))
            screen = screen.in_words() if self._hurried(match) else screen
        others = set(match.people) - set(match.audience)
        return replace(screen, quiet=await self._directory.without_pings(match) | others)

"""The one message that is a match's challenge, and then its board."""

from dataclasses import replace

from bot.app.core import Core
from bot.delivery.live.place_messages import PlaceMessages
from bot.delivery.transport.faults import Fault
from bot.model.limits import DAY, MINUTE
from bot.model.match_view import MatchView, VisibleMatch
from bot.screens import board as screens
from bot.screens.match_display import MatchDisplay
from bot.screens.parts import Screen
from bot.words import current_language, using_language


class BoardMessage:
    def __init__(self, core: Core, boards: "Boards") -> None:
        self._keys, self._presence, self._boards = core.table_keys, core.referee.presence, boards
        self._directory, self._clock = core.directory, core.clock

    async def redraw(self, seen: MatchView, messages: PlaceMessages) -> None:
        match, old = seen.match, messages.posts
        if match.channel_id is None:
            return
        if self._can_wait(seen, messages):
            self._boards.again_later(match)
            return
        messages.board_drawn = self._clock.now(), len(seen.game.scorings) if seen.game else -1
        screen = await self._screen(seen)
        position = f"{match.status} {seen.game and seen.game.ply}" if match.by_token else None
        fault: Fault | None = Fault.MESSAGE_GONE
        for_token = self._boards.seeks_token(match) and await messages.could_gain_token(
            match.channel_id
        )
        stays = old.board_channel_id == match.channel_id and not (messages.to_bottom or for_token)
        if old.board_id and stays:
            fault = await messages.edit(match.channel_id, old.board_id, screen)
        if fault is Fault.MESSAGE_GONE and not self._is_missed(seen):
            return
        if fault is Fault.DEAD_TOKEN and position == old.board_key:
            return
        if fault is not None:
            identity, lasting = (match.version, old.board_id), old.board_id is None or for_token
            message_id = await messages.post(match.channel_id, screen, identity, lasting)
            messages.note(board_channel_id=match.channel_id, board_id=message_id)
            messages.to_bottom = False
            messages.discard(old.board_channel_id, old.board_id)
        if position:
            messages.note(board_key=position)

    def _can_wait(self, seen: MatchView, messages: PlaceMessages) -> bool:
        """Return whether to spare the bot's rate limit, since both players are at the web table."""
        match, (drawn_at, scorings) = seen.match, messages.board_drawn
        if not (match.active and seen.game) or messages.to_bottom or not messages.posts.board_id:
            return False
        recent = self._clock.now() < drawn_at + MINUTE and scorings == len(seen.game.scorings)
        at_table = all((match.id, user) in self._presence.at_table for user in match.audience)
        return recent and at_table and not messages.token_for(messages.posts.board_id)

    def _is_missed(self, seen: MatchView) -> bool:
        """Return whether a deleted board is worth posting again. An old result is not."""
        recent = self._clock.now() - seen.match.moved_at < DAY
        return seen.match.active or (seen.game is not None and recent)

    async def without_cards(self, match: VisibleMatch) -> Screen:
        """Return a challenge in the place's language, and first in that of the one who is asked."""
        directory, languages = self._directory, [current_language()]
        if match.opponent_id in match.audience:
            theirs = await directory.language_of_player(match.opponent_id, match.place.guild_id)
            languages.insert(0, theirs)
        newcomer, versions = await directory.has_newcomer(match), list[Screen]()
        for language in dict.fromkeys(languages):
            with using_language(language):
                versions.append(screens.without_cards(match, newcomer and not versions))
        return screens.in_each_language(versions)

    async def _screen(self, seen: MatchView) -> Screen:
        match = seen.match
        if seen.game is None:
            screen = await self.without_cards(match)
        else:
            players = [await self._directory.player(user_id) for user_id in match.audience]
            behind = match.seat_of(match.reader) if match.reader else None
            link = await self._keys.link(match) if self._keys.url else None
            display = MatchDisplay.of(seen, behind, link)
            screen = screens.board(display, spelled_out=any(player.text_mode for player in players))
            screen = screen.in_words() if self._boards.has_no_time_for_pictures(match) else screen
        others = set(match.people) - set(match.audience)
        return replace(screen, quiet=await self._directory.without_pings(match) | others)

"""Posts and removes a turn's ping or warning, and reports whether it arrived."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bot.app.core import Core
from bot.delivery.interactions import tokens
from bot.delivery.interactions.idle import IdleMessages
from bot.delivery.live.direct_messages import DirectMessages
from bot.delivery.live.place_messages import PlaceMessages
from bot.delivery.live.player_access import Access, PlayerAccess
from bot.delivery.transport.faults import DISCORD_ERRORS
from bot.matches import turn_clock
from bot.model.match import Alert, Match, Pace
from bot.model.match_view import MatchView, VisibleMatch
from bot.screens import board as screens
from bot.words import using_language

IsWatching = Callable[[int, int], bool]
"""Says whether a player would see a change in a match without being told."""


class Reminders:
    def __init__(self, core: Core, access: PlayerAccess, is_watching: IsWatching) -> None:
        self._views, self._directory, self._clock = core.views, core.directory, core.clock
        self._reports, self._presence = core.referee.reach, core.referee.presence
        self._player_access, self._is_watching = access, is_watching
        self._direct_messages = DirectMessages(core.clock)
        self._idle = IdleMessages(core.clock, core.background)

    async def redraw(self, seen: MatchView, messages: PlaceMessages) -> None:
        match, mover = seen.match, seen.mover_id
        if mover is None or mover not in match.audience:
            _take_down(messages)
            return
        try:
            await self._remind(seen, mover, messages)
        finally:
            if match.shared and match.held_at is not None:
                await self._warn_by_dm(seen, mover, messages)

    async def _remind(self, seen: MatchView, mover: int, messages: PlaceMessages) -> None:
        match = seen.match
        try:
            access = await self._access(match, mover, messages)
            if access is not Access.BARRED:
                await self._show(seen, mover, access, messages)
        except DISCORD_ERRORS:
            if match.alert and not match.warned:
                await self._hold(match)
            raise
        if access is Access.BARRED:
            await self._hold(match)
            # Whenever they are back, an old warning will not do.
            messages.note(alert_key=f"until {match.version}")
            _take_down(messages)
        elif match.held_at is not None or (match.alert is Alert.WARNING and not match.warned):
            await self._reports.reached(match)
        elif self._would_miss_turn(seen, mover) and (match.timed or messages.tokens):
            await self._reports.not_watching(match)

    async def _warn_by_dm(self, seen: MatchView, mover: int, messages: PlaceMessages) -> None:
        """Warn a player who is out of reach: on the shared ladder a pause ends in a loss."""
        match, key = (await self._views.summary(seen.match.id)).match, str(seen.ply)
        if match.held_at is not None and messages.posts.called_key != key:
            with using_language(await self._directory.language_of_place(seen.match)):
                screen = screens.out_of_reach(seen.match, mover)
            await self._direct_messages.post(messages, mover, screen, ("called", key))
            messages.note(called_key=key)

    async def _access(self, match: Match, mover: int, messages: PlaceMessages) -> Access:
        if self._player_access.is_closed(match):
            return Access.BARRED
        if match.alert is Alert.WARNING or match.held_at is not None:
            access = await self._player_access.access(match, mover)
            if match.shared and access is Access.LEFT:
                return Access.BARRED  # They may have been thrown out, and can play on elsewhere.
            messages.left = mover if access is Access.LEFT else None
            return access
        # Remember who has left, or their failed pings would pause and resume the clock for ever.
        return Access.LEFT if messages.left == mover else Access.OPEN

    async def _hold(self, match: Match) -> None:
        if match.held_at is None:
            await self._reports.not_reached(match)

    async def _show(
        self, seen: MatchView, mover: int, access: Access, messages: PlaceMessages
    ) -> None:
        match, old = seen.match, messages.posts
        assert match.channel_id is not None
        # With no clock, drop a ping that could not be sent if its player has since returned.
        needless = not (match.timed or old.alert_id) and self._presence.is_present(match.id, mover)
        if match.alert is None or needless:
            messages.left = None
            _take_down(messages)
            messages.note(alert_key=None)
            return
        # A held clock runs on once this arrives, so that is the deadline to name.
        running = (
            match
            if match.held_at is None
            else turn_clock.reminder_arrived(match, self._clock.now())
        )
        with using_language(await self._directory.language_of_player(mover, match.place.guild_id)):
            screen = screens.alert(running, mover)
            by_dm = screens.alert_elsewhere(running, mover) if match.by_token else screen
        occasion = f"{match.alert} {seen.ply} "
        key = f"{occasion}{running.deadline}"
        player = await self._directory.player(mover)
        wanted = access is not Access.LEFT and player.pings
        stands = old.alert_channel_id == match.channel_id or (player.pings_by_dm and old.alert_id)
        here = stands or not (wanted or old.alert_id)
        if here and f"{old.alert_key} ".startswith(occasion):
            # At most the deadline has moved, and an edit wakes nobody a second time.
            if old.alert_channel_id and old.alert_id and key != old.alert_key:
                await messages.edit(old.alert_channel_id, old.alert_id, screen)
        else:
            _take_down(messages)
            if wanted:
                identity = occasion, match.deadline, old.alert_key
                sent = player.pings_by_dm and await self._direct_messages.post(
                    messages, mover, by_dm, identity
                )
                sent = sent or (
                    match.channel_id,
                    await messages.post(match.channel_id, screen, identity),
                )
                messages.note(alert_channel_id=sent[0], alert_id=sent[1])
                if match.by_token and (token := messages.token_for(sent[1])):
                    rest = partial(self._rest, match, mover, messages, *sent)
                    self._idle.watch(match.id, token.expires_at - tokens.LIFE, rest)
        messages.note(alert_key=key)

    async def _rest(
        self,
        match: VisibleMatch,
        mover: int,
        messages: PlaceMessages,
        channel_id: int,
        message_id: int,
    ) -> None:
        if messages.posts.alert_id == message_id:
            language = await self._directory.language_of_player(mover, match.place.guild_id)
            with suppress(*DISCORD_ERRORS), using_language(language):
                await messages.edit(channel_id, message_id, screens.alert_at_rest(match, mover))

    def _would_miss_turn(self, seen: MatchView, mover: int) -> bool:
        """Return whether to ping at once, and not after the pace's ping delay.

        A live player cannot spare that time, a token may expire in it, and a first turn is news.
        """
        match, game = seen.match, seen.game
        assert game is not None
        if match.pinged or self._is_watching(match.id, mover) or game.forced:
            return False
        return match.pace is not Pace.RELAXED or game.ply == 0 or not match.timed


def _take_down(messages: PlaceMessages) -> None:
    messages.discard(messages.posts.alert_channel_id, messages.posts.alert_id)
    messages.note(alert_channel_id=None, alert_id=None)

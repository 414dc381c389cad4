"""Tells a player who is away of their turn, a start or a result, and finds who is out of reach."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import partial

import discord
from cachetools import LRUCache, TTLCache

from bot.app.core import Core
from bot.delivery import interactions, permissions
from bot.delivery.channels import ChannelClient
from bot.delivery.faults import DISCORD_ERRORS, Fault, fault_of
from bot.delivery.places import PlaceMessages
from bot.engine.pieces import Seat
from bot.matches import turn_clock
from bot.model.limits import HOUR
from bot.model.match import NO_SERVER, Alert, Ending, Match, Pace, Status
from bot.model.match_view import MatchView, VisibleMatch
from bot.runtime.tasks import Clock
from bot.screens import board as screens
from bot.screens.parts import Screen
from bot.store.places import PostedMessages
from bot.words import ENGLISH, Language, language_of, using_language

_UNKNOWN_MEMBER = 10007
IsWatching = Callable[[int, int], bool]
"""Says whether a player would see a change in a match without being told."""
_START, _END = "start", "end"
_FORFEITS = (Ending.TIMEOUT, Ending.OUT_OF_REACH, Ending.AWARDED, Ending.REMOVED, Ending.ORGANISER)


class Access(Enum):
    OPEN = auto()
    BARRED = auto()
    LEFT = auto()


class PlayerAccess:
    def __init__(self, channels: ChannelClient) -> None:
        self._channels = channels
        # discord.py forgets a thread as soon as it is archived, which locking it often does.
        self._closed: LRUCache[int, bool] = LRUCache(10_000)

    def note(self, place_id: int, closed: bool) -> None:
        """Record that a server became unavailable or a thread was locked, or that this ended."""
        if closed:
            self._closed[place_id] = True
        else:
            self._closed.pop(place_id, None)

    def forget(self) -> None:
        """Forget all closed places. Call it on a new connection, since reopenings were missed."""
        self._closed.clear()

    def is_closed(self, match: Match) -> bool:
        """Return whether nobody can move in the match's channel, judging without a request."""
        if match.channel_id is None or match.channel_id in self._closed:
            return True
        if match.place.guild_id in self._closed:
            return True
        guild = self._channels.client.get_guild(match.place.guild_id)
        thread = guild and guild.get_thread(match.channel_id)
        return bool((guild and guild.unavailable) or (thread and thread.locked))

    def may_post(self, match: Match) -> bool:
        """Return whether the bot's cached permissions let it post a board in the channel."""
        guild = self._channels.client.get_guild(match.place.guild_id)
        channel = guild and guild.get_channel_or_thread(match.channel_id or 0)
        if not guild or not channel or self.is_closed(match):
            return False
        return permissions.can_post(guild.me, channel)

    async def access(self, match: Match, user_id: int) -> Access:
        """Ask Discord whether the player can use the channel. The bot gets no member events."""
        found = await self._at_channel(match, user_id)
        return found if isinstance(found, Access) else Access.OPEN

    async def may_start(self, match: Match, user_id: int, allowed: Collection[int]) -> bool:
        """Ask Discord whether a player and the bot could both post a new match in the channel.

        `allowed` has the server's channels for matches, and is empty if any will do.
        """
        if isinstance(found := await self._at_channel(match, user_id), Access):
            return found is Access.OPEN
        member, channel = found
        if allowed and {channel.id, getattr(channel, "parent_id", None)}.isdisjoint(allowed):
            return False
        return all(permissions.can_post(one, channel) for one in (member, channel.guild.me))

    async def _at_channel(
        self, match: Match, user_id: int
    ) -> Access | tuple[discord.Member, discord.abc.GuildChannel | discord.Thread]:
        """Return a member and a server's channel that they can use, or else their access."""
        if match.place.guild_id == NO_SERVER:
            return Access.OPEN
        guild = self._channels.client.get_guild(match.place.guild_id)
        if guild is None or match.channel_id is None:
            return Access.BARRED
        await self._channels.wait_for_rate_limit()
        try:
            member = await guild.fetch_member(user_id)
        except discord.NotFound as error:
            if error.code == _UNKNOWN_MEMBER:
                return Access.LEFT
            raise
        channel = guild.get_channel_or_thread(match.channel_id)
        if channel is None:
            await self._channels.wait_for_rate_limit()
            channel = await guild.fetch_channel(match.channel_id)
        locked = isinstance(channel, discord.Thread) and channel.locked
        able = not locked and not member.is_timed_out() and permissions.can_read(member, channel)
        let_in = able and await self._is_let_in(member, channel)
        return (member, channel) if let_in else Access.BARRED

    async def _is_let_in(self, member: discord.Member, channel: object) -> bool:
        """Return False for a private thread, unless the member is in it or manages threads."""
        if not isinstance(channel, discord.Thread) or not channel.is_private():
            return True
        if channel.permissions_for(member).manage_threads:
            return True
        await self._channels.wait_for_rate_limit()
        try:
            await channel.fetch_member(member.id)
        except discord.NotFound as error:
            if error.code == _UNKNOWN_MEMBER:
                return False
            raise
        return True


class DirectMessages:
    """Sends DMs, and remembers which are open and which were refused.

    Discord limits how fast DMs are opened, and bans a bot that is refused too often.
    """

    def __init__(self, clock: Clock) -> None:
        self._opened: LRUCache[int, int] = LRUCache(10_000)
        self._refused: TTLCache[int, bool] = TTLCache(10_000, HOUR, clock.now)

    async def post(
        self, messages: PlaceMessages, user_id: int, screen: Screen, identity: object
    ) -> tuple[int, int] | None:
        """Send a DM. Return its channel id and message id, or None if their DMs are closed."""
        if user_id in self._refused:
            return None
        try:
            channel_id = await self._open(messages.channels, user_id)
            return channel_id, await messages.post(channel_id, screen, identity)
        except DISCORD_ERRORS as error:
            if fault_of(error) is Fault.PASSING:
                raise
        self._refused[user_id] = True
        return None

    async def _open(self, channels: ChannelClient, user_id: int) -> int:
        if user_id not in self._opened:
            await channels.wait_for_rate_limit()
            opened = await channels.client.http.start_private_message(user_id)
            self._opened[user_id] = int(opened["id"])
        return self._opened[user_id]


class Reminders:
    def __init__(self, core: Core, access: PlayerAccess, is_watching: IsWatching) -> None:
        self._views, self._directory, self._clock = core.views, core.directory, core.clock
        self._reports, self._presence = core.referee.reach, core.referee.presence
        self._player_access, self._is_watching = access, is_watching
        self._direct_messages = DirectMessages(core.clock)
        self._idle = interactions.IdleMessages(core.clock, core.background)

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
        held = match.held_at is not None
        running = turn_clock.reminder_arrived(match, self._clock.now()) if held else match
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
                    rest = partial(self._rest, match, mover, messages, sent)
                    self._idle.watch(match.id, token.expires_at - interactions.LIFE, rest)
        messages.note(alert_key=key)

    async def _rest(
        self, match: VisibleMatch, mover: int, messages: PlaceMessages, sent: tuple[int, int]
    ) -> None:
        if messages.posts.alert_id == sent[1]:
            language = await self._directory.language_of_player(mover, match.place.guild_id)
            with suppress(*DISCORD_ERRORS), using_language(language):
                await messages.edit(*sent, screens.alert_at_rest(match, mover))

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


class MatchNews:
    def __init__(self, core: Core, is_watching: IsWatching) -> None:
        self._presence, self._directory = core.referee.presence, core.directory
        self._is_watching = is_watching

    async def redraw(self, seen: MatchView, messages: PlaceMessages) -> None:
        match, game, old = seen.match, seen.game, messages.posts
        if game is None and match.ending in (None, Ending.ADMIN):
            return  # It is, or was, only a challenge.
        running = match.status is Status.RUNNING
        news = _START if running else _END
        told, *facts = (old.news_key or "").split(" ")
        codes, awaited = [f for f in facts if not f.isdigit()], awaited_seats(old)
        away = [s for s in awaited if not self._presence.is_present(match.id, match.player(s))]
        spent = running and seen.both_have_moved
        if old.news_channel_id and old.news_id:
            messages.note(news_key=_key(told, codes, away))
            if spent or news != told or (awaited and not away):
                messages.discard(old.news_channel_id, old.news_id)
                messages.note(news_channel_id=None, news_id=None)
            elif match.channel_id:
                screen = _screen(seen, [language_of(code) for code in codes] or [ENGLISH])
                await messages.edit(old.news_channel_id, old.news_id, screen)
        if news != told and not spent and not _tournament_tells(match):
            await self._tell(seen, messages, news)
        elif news != told:
            messages.note(news_key=news)

    async def _tell(self, seen: MatchView, messages: PlaceMessages, news: str) -> None:
        match, away = seen.match, await self._away(seen)
        theirs = [await self._directory.language_of_player(u, match.place.guild_id) for u in away]
        languages = list(dict.fromkeys(theirs))
        if away:
            await self._post(match, messages, _screen(seen, languages, away), news)
        seats = [seat for seat in Seat if match.player(seat) in away]
        messages.note(news_key=_key(news, [language.code for language in languages], seats))

    async def _away(self, seen: MatchView) -> list[int]:
        match = seen.match
        # The player to move hears of the start from their ping. And a result may lie unseen on a
        # panel, so only having just looked at the match counts.
        knows = self._is_watching if match.active else self._presence.is_present
        spared = {seen.mover_id, *await self._directory.without_pings(match)}
        return [user for user in match.audience if user not in spared and not knows(match.id, user)]

    async def _post(self, match: Match, messages: PlaceMessages, screen: Screen, key: str) -> None:
        """Post beside the board, or if its thread is locked or gone, in the parent channel."""
        thread = messages.channels.client.get_channel(match.channel_id or 0)
        public = isinstance(thread, discord.Thread) and not thread.is_private()
        above = getattr(thread, "parent_id", None) if public else messages.posts.signpost_channel_id
        if isinstance(getattr(thread, "parent", None), discord.ForumChannel):
            above = None  # A forum holds only threads.
        places = [place for place in (match.channel_id, above) if place]
        for place in places:
            try:
                messages.note(
                    news_id=await messages.post(place, screen, key), news_channel_id=place
                )
                return
            except discord.HTTPException as error:
                if place == places[-1] or fault_of(error) is Fault.PASSING:
                    raise


def awaited_seats(posts: PostedMessages) -> list[Seat]:
    """Return the seats whose players were told the news, and have not come to the match since."""
    facts = (posts.news_key or "").split(" ") if posts.news_id else ()
    return [Seat(int(fact)) for fact in facts if fact.isdigit()]


def _key(news: str, language_codes: Sequence[str], awaited: Sequence[Seat]) -> str:
    return " ".join([news, *language_codes, *(str(seat.value) for seat in awaited)])


def _tournament_tells(match: Match) -> bool:
    """Return whether the tournament's own news says what became of this match."""
    unplayed = match.status is Status.CANCELLED and match.ending in _FORFEITS
    return unplayed and match.tournament_id is not None


def _screen(seen: MatchView, languages: Sequence[Language], notify: Sequence[int] = ()) -> Screen:
    match, view, versions = seen.match, seen.game, []
    for language in languages:
        with using_language(language):
            versions.append(screens.started(match) if match.active else screens.ended(match, view))
    return screens.in_each_language(versions, notify)

"""Keep each tournament's main message and news up to date, and open threads for its boards."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from cachetools import LRUCache, TTLCache

from bot.app.core import Core
from bot.delivery.features.server_events import ServerEvents
from bot.delivery.features.tournament_news import TournamentNews
from bot.delivery.live.boards import Boards
from bot.delivery.live.redraws import Redraws
from bot.delivery.transport import permissions
from bot.delivery.transport.channels import ChannelClient
from bot.delivery.transport.faults import DISCORD_ERRORS, Fault, by_automod, fault_of, try_edit
from bot.delivery.transport.member_names import MemberNames
from bot.model.limits import DAY
from bot.model.refusals import Refusal
from bot.model.shard import Shard
from bot.model.tournament import Format, Pairing, Stage, Tournament, TournamentState
from bot.screens import tournament as screens
from bot.screens.parts import Screen
from bot.store import tournament_log
from bot.store.match_log import DamagedMatch
from bot.tournaments import course
from bot.tournaments.games import Games
from bot.words import using_language

_MAX_LINKS = 15
"""The number of board links that fit in a message beside the standings."""
_WATCH_BUTTONS = 3
_CROWD, _CROWDED_REDRAW_EVERY = 20, 15
"""An arena of so many changes all the time, so its message is edited once in so many seconds."""


async def open_thread(channels: ChannelClient, tournament: Tournament, index: int) -> int | None:
    """Return the id of the tournament's thread `index`, opening one if it is gone or locked.

    Fall back to the tournament's channel, or to None if that is gone too.
    """
    channel_id, old = tournament.channel_id, tournament.thread_id(index)
    assert channel_id is not None
    if old and old != channel_id and await _thread_is_usable(channels, old):
        return old
    try:
        if permissions.may_open_thread(channels.client, channel_id):
            return await channels.open_thread(channel_id, screens.thread_name(tournament, index))
        await channels.is_locked(channel_id)  # Called only to raise if the channel is gone.
    except DISCORD_ERRORS as error:
        if fault_of(error) is Fault.CHANNEL_GONE:
            return None
    return channel_id


async def _thread_is_usable(channels: ChannelClient, thread_id: int) -> bool:
    try:
        return not await channels.is_locked(thread_id)
    except DISCORD_ERRORS as error:
        return fault_of(error) is not Fault.CHANNEL_GONE


class TournamentMessages:
    def __init__(
        self, core: Core, boards: Boards, channels: ChannelClient, names: MemberNames
    ) -> None:
        self._database, self._director, self._views = core.database, core.director, core.views
        self._directory, self._table_keys, self._clock = core.directory, core.table_keys, core.clock
        self._boards, self._channels, self._names = boards, channels, names
        self._listings = ServerEvents(core, channels)
        self._news = TournamentNews(core, channels, names)
        self._just_drawn: TTLCache[int, bool] = TTLCache(
            1000, _CROWDED_REDRAW_EVERY, core.clock.now
        )
        self._shown: LRUCache[int, tuple[int | None, int]] = LRUCache(1000)
        self.redraws = Redraws("tournament", self._draw, core.clock, core.background)

    def changed(self, number: int) -> None:
        self.redraws.request(number)

    def force_redraw(self, number: int) -> None:
        """Edit the main message even if unchanged: the bot is not told when it is deleted."""
        self._shown.pop(number, None)
        self.changed(number)

    async def catch_up(self, shard: Shard) -> None:
        async with self._database.read() as connection:
            for number in await tournament_log.undrawn(connection, shard):
                self.changed(number)

    async def links(
        self, pairings: Iterable[Pairing], games: Games | None = None
    ) -> dict[int, str]:
        """Return links to the pairings' latest boards, and to as many earlier ones as fit."""
        found, pairings = {}, list(pairings)
        latest = [pairing.match_id for pairing in pairings if pairing.match_id]
        earlier = [number for pairing in pairings for number in (games or {}).get(pairing, ())[:-1]]
        for match_id in [*latest, *earlier[: max(0, _MAX_LINKS - len(latest))]]:
            with suppress(Refusal, DamagedMatch):
                if link := await self._boards.last_link(
                    (await self._views.summary(match_id)).match
                ):
                    found[match_id] = link
        return found

    async def names(self, event: TournamentState) -> dict[int, str]:
        """Return the names that a tournament's pictures need."""
        drawn = event.entrants if event.tournament.format is Format.KNOCKOUT else ()
        users = (entrant.user_id for entrant in drawn if event.pairings)
        return await self._names.of(event.tournament.guild_id, users)

    async def _watch_links(self, event: TournamentState) -> dict[int, str]:
        """Return links to the last round's top tables, except those moved to another channel."""
        tournament, found = event.tournament, {}
        playing = [pairing.match_id for pairing in event.current if pairing.playing]
        if tournament.round == tournament.rounds:
            for match_id in filter(None, playing[:_WATCH_BUTTONS]):
                with suppress(Refusal, DamagedMatch):
                    match = (await self._views.summary(match_id)).match
                    link = await self._table_keys.link(match)
                    if link and match.channel_id in tournament.rooms:
                        found[match_id] = link
        return found

    async def _draw(self, number: int) -> None:
        event = await self._director.state(number)
        tournament = event.tournament
        if tournament.channel_id is None:
            return
        try:
            try:
                await self._update(event, tournament.channel_id)
            except DISCORD_ERRORS as error:
                if not by_automod(error):  # A failed edit must not hold back the news.
                    await self._news.post(event, tournament.channel_id)
                raise
            await self._news.post(event, tournament.channel_id)
            await self._listings.update(await self._director.tournament(number))
        except DISCORD_ERRORS as error:
            if fault_of(error) is Fault.CHANNEL_GONE:
                await self._director.move_to_channel(tournament, None)
            elif by_automod(error) and not tournament.name_blocked:
                await self._director.change(tournament, partial(course.changed, name_blocked=True))
            else:
                raise

    async def _update(self, event: TournamentState, channel_id: int) -> None:
        tournament, number = event.tournament, event.tournament.id
        if (
            tournament.is_arena
            and tournament.stage is Stage.RUNNING
            and len(event.entrants) > _CROWD
        ):
            if number in self._just_drawn:
                self.redraws.again_later(number)
                return
            self._just_drawn[number] = True
        games = await self._director.games(event, tournament.round)
        links = await self.links(
            [] if tournament.is_arena else screens.pairings_on_page(event), games
        )
        names, watch_links = await self.names(event), await self._watch_links(event)
        with using_language(await self._directory.language_of_server(tournament.guild_id)):
            screen = screens.main_message(
                event, links, games, bool(self._table_keys.url), names, watch_links
            )
        if self._shown.get(number) == (tournament.message_id, hash(screen)):
            return
        self._shown.pop(number, None)  # A failed call may still have changed the message.
        message_id = await self._show(tournament, channel_id, screen)
        async with self._database.write(tournament.guild_id) as connection:
            await tournament_log.mark_drawn(connection, tournament, message_id)
        self._shown[number] = message_id, hash(screen)

    async def _show(self, tournament: Tournament, channel_id: int, screen: Screen) -> int:
        """Edit the main message, or post a new one if need be. Return its id."""
        guild_id, old = tournament.guild_id, tournament.message_id
        if old:
            fault = await try_edit(self._channels.edit(guild_id, channel_id, old, screen))
            if not fault or (fault is Fault.MESSAGE_GONE and not self._is_missed(tournament)):
                return old
        new = await self._channels.post(
            guild_id, channel_id, screen, ("tournament", tournament.id, old)
        )
        if old:
            with suppress(*DISCORD_ERRORS):
                await self._channels.delete(channel_id, old)
        return new

    def _is_missed(self, tournament: Tournament) -> bool:
        """Return whether to repost a deleted main message: not if cancelled or long over."""
        recent = self._clock.now() - tournament.changed_at < DAY
        return tournament.open or (tournament.stage is Stage.FINISHED and recent)

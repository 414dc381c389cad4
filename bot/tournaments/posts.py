"""Keeps a tournament's main message, its news and its entry in the Events list current."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple

import discord
from cachetools import LRUCache, TTLCache

from bot.app.core import Core
from bot.delivery import faults, permissions
from bot.delivery.boards import Boards
from bot.delivery.channels import ChannelClient
from bot.delivery.member_names import MemberNames
from bot.delivery.redraws import Redraws
from bot.model.limits import DAY, MINUTE
from bot.model.match import COMPUTER, Shard
from bot.model.refusals import Refusal
from bot.runtime.tasks import log
from bot.screens.parts import Screen, lines
from bot.screens.phrases import comma_separated, message_link, person
from bot.store.match_log import DamagedMatch
from bot.tournaments import course, news, news_screens, screens, store
from bot.tournaments.model import (
    NO_HISTORY,
    Format,
    Games,
    NewsItem,
    NewsKind,
    Pairing,
    Stage,
    Tournament,
    TournamentState,
)
from bot.tournaments.pictures import podium_picture
from bot.words import Language, say, using_language

_USUAL_MINUTES = 120
"""Discord needs an end, and only an arena knows its own."""
_DELETED_OR_FINISHED = (10070, 180000)
_ROOM = 1650
"""Characters left for news in a 2,000-character message, beside the name and the next event."""
_MENTIONS_PER_LINE = 40
_MAX_LINKS = 15
"""The number of board links that fit in a message beside the standings."""
_WATCH_BUTTONS = 3
_CROWD, _CROWDED_REDRAW_EVERY = 20, 15
"""An arena of so many changes all the time, so its message is edited once in so many seconds."""


class ServerEvents:
    """An entry links to the sign-up. Discord starts and ends it by itself."""

    def __init__(self, core: Core, channels: ChannelClient) -> None:
        self._database, self._directory = core.database, core.directory
        self._channels, self._clock = channels, core.clock

    async def update(self, tournament: Tournament) -> None:
        """Add, move or delete the entry. What Discord refuses is tried again at the next redraw."""
        start = self._start_to_show(tournament)
        if start == tournament.listed_for:
            return
        granted = permissions.in_server(self._channels.client, tournament.guild_id)
        if not (granted.create_events or (granted.manage_events and tournament.listing_id)):
            return
        try:
            listing_id = await self._change(tournament, start)
            if start and not listing_id:
                listing_id = await self._add(tournament, start)
        except discord.HTTPException as error:
            if faults.fault_of(error) is faults.Fault.PASSING or faults.by_automod(error):
                raise
            log.warning("an event was not listed", cause=faults.describe_error(error))
            return
        await self._database.commit_under(
            tournament.guild_id, store.note, tournament.id, listing_id=listing_id, listed_for=start
        )

    def _start_to_show(self, tournament: Tournament) -> float | None:
        now, listed, start = self._clock.now(), tournament.listed_for, tournament.starts_at
        if tournament.stage is Stage.RUNNING:
            return listed if listed and listed <= now + MINUTE else None
        if tournament.stage is not Stage.SIGN_UP or not start:
            return None
        # The whole server sees the list.
        if not permissions.everyone_can_see(self._channels.client, tournament.channel_id or 0):
            return None
        return start if tournament.message_id and start > now else listed

    async def _change(self, tournament: Tournament, start: float | None) -> int | None:
        """Move the entry, or with no `start` delete it. Return its id if it is still listed."""
        http, guild_id = self._channels.client.http, tournament.guild_id
        if not (entry := tournament.listing_id or await self._unrecorded(tournament)):
            return None
        await self._channels.wait_for_rate_limit()
        try:
            if start:
                await http.edit_scheduled_event(guild_id, entry, **_facts(tournament, start))
                return entry
            await http.delete_scheduled_event(guild_id, entry)
        except discord.HTTPException as error:
            if error.code not in _DELETED_OR_FINISHED:
                raise
        return None

    async def _add(self, tournament: Tournament, start: float) -> int:
        with using_language(await self._directory.language_of_server(tournament.guild_id)):
            name = screens.numbered(tournament) if tournament.name_blocked else tournament.name
            description = say("A Hanamikoji tournament. To play, join at its sign-up.")
        await self._channels.wait_for_rate_limit()
        made = await self._channels.client.http.create_guild_scheduled_event(
            tournament.guild_id,
            name=name,
            description=description,
            entity_type=discord.EntityType.external.value,
            privacy_level=discord.PrivacyLevel.guild_only.value,
            **_facts(tournament, start),
        )
        return int(made["id"])

    async def _unrecorded(self, tournament: Tournament) -> int | None:
        """Return an entry that was made just before a crash, or whose answer was lost.

        Discord is asked, because the library's cache needs an intent to stay current.
        """
        client = self._channels.client
        await self._channels.wait_for_rate_limit()
        guild = client.get_guild(tournament.guild_id)
        listed = await guild.fetch_scheduled_events(with_counts=False) if guild else ()
        ours = (one for one in listed if client.user and one.creator_id == client.user.id)
        return next((one.id for one in ours if one.location == _link(tournament)), None)


def _facts(tournament: Tournament, start: float) -> dict[str, Any]:
    return {
        "scheduled_start_time": _iso(start),
        "scheduled_end_time": _iso(start + (tournament.minutes or _USUAL_MINUTES) * MINUTE),
        "entity_metadata": {"location": _link(tournament)},
    }


def _link(tournament: Tournament) -> str:
    return message_link(tournament.guild_id, tournament.channel_id or 0, tournament.message_id or 0)


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()


class _Line(NamedTuple):
    words: str
    notify: Sequence[int]
    item: NewsItem


class TournamentNews:
    def __init__(self, core: Core, channels: ChannelClient, names: MemberNames) -> None:
        self._director, self._database = core.director, core.database
        self._directory, self._channels, self._names = core.directory, channels, names

    async def post(self, event: TournamentState, channel_id: int) -> None:
        """Post the news that is not posted yet, and delete an outdated podium message."""
        tournament, podium_id = event.tournament, event.tournament.podium_id
        untold = await self._database.fetch(store.untold_news, tournament.id)
        untold = [(version, item) for version, item in untold if version <= tournament.version]
        items = news.without_repeats([item for _, item in untold])
        outdated = tournament.stage is not Stage.FINISHED or NewsItem(NewsKind.PODIUM) in items
        if podium_id and outdated:
            await self._channels.delete(channel_id, podium_id)
            podium_id = None
        for language, told in (await self._by_language(event, items)).items():
            for part in _messages(told):
                with using_language(language):
                    screen = await self._screen(event, part)
                identity = tournament.id, untold[0][0], screen.blocks[0]
                posted = await self._channels.post(
                    tournament.guild_id, channel_id, screen, identity
                )
                if any(line.item.kind is NewsKind.PODIUM for line in part):
                    podium_id = posted
        if untold or podium_id != tournament.podium_id:
            await self._database.commit_under(
                tournament.guild_id, store.mark_told, tournament.id, tournament.version, podium_id
            )

    async def _screen(self, event: TournamentState, told: Sequence[_Line]) -> Screen:
        tournament, kinds = event.tournament, {line.item.kind for line in told}
        notify = list(dict.fromkeys(user for line in told for user in line.notify))
        next_start = picture = None
        if any(news_screens.is_a_parting(event, line.item) for line in told):
            next_start = await self._director.next_start(tournament)
        if NewsKind.PODIUM in kinds and (podium := news.podium(event)):
            names = await self._names.of(tournament.guild_id, (user for _, user in podium))
            picture = podium_picture(podium, names)
        words = [*(line.words for line in told), news_screens.next_event(next_start)]
        return news_screens.news_message(event, words, notify, kinds, picture)

    async def _by_language(
        self, event: TournamentState, items: Sequence[NewsItem]
    ) -> dict[Language, list[_Line]]:
        """Group lines by language: a player's own for their news, the server's for the rest."""
        guild_id, found = event.tournament.guild_id, defaultdict[Language, list[_Line]](list)
        common = await self._directory.language_of_server(guild_id)
        for item in items:
            groups: dict[Language, list[int]] = {} if item.player else {common: []}
            for user in (user for user in news.readers(event, item) if user > COMPUTER):
                own = await self._directory.language_of_player(user, guild_id)
                wants_pings = (await self._directory.player(user)).pings
                groups.setdefault(own if item.player else common, []).extend([user] * wants_pings)
            if item.kind is NewsKind.SERIES_PAUSED:  # Its organiser may have been erased.
                groups = groups or {common: []}
            for language, notify in groups.items():
                with using_language(language):
                    found[language] += _lines(event, item, notify)
        return found


def _lines(event: TournamentState, item: NewsItem, notify: Sequence[int]) -> Iterator[_Line]:
    """Yield an item's lines, adding a mention of anyone to ping whom its text does not name."""
    if words := news_screens.news_line(event, item):
        podium = item.kind is NewsKind.PODIUM
        named = [user for user in notify if person(user) in words]
        others = [] if podium else [user for user in notify if user not in named]
        for start in range(0, len(others) or 1, _MENTIONS_PER_LINE):
            group = others[start : start + _MENTIONS_PER_LINE]
            listing = f"-# {comma_separated(map(person, group))}" if group else None
            yield _Line(lines(words, listing), [*named, *group], item)


def _messages(told: Sequence[_Line]) -> list[list[_Line]]:
    messages: list[list[_Line]] = []
    for line in told:
        if not messages or sum(len(one.words) + 1 for one in [*messages[-1], line]) > _ROOM:
            messages.append([])
        messages[-1].append(line)
    return messages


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
    except faults.DISCORD_ERRORS as error:
        if faults.fault_of(error) is faults.Fault.CHANNEL_GONE:
            return None
    return channel_id


async def _thread_is_usable(channels: ChannelClient, thread_id: int) -> bool:
    try:
        return not await channels.is_locked(thread_id)
    except faults.DISCORD_ERRORS as error:
        return faults.fault_of(error) is not faults.Fault.CHANNEL_GONE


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

    def force_redraw(self, number: int) -> None:
        """Edit the main message even if unchanged: the bot is not told when it is deleted."""
        self._shown.pop(number, None)
        self.redraws.request(number)

    async def catch_up(self, shard: Shard) -> None:
        for number in await self._database.fetch(store.undrawn, shard):
            self.redraws.request(number)

    async def links(
        self, pairings: Iterable[Pairing], games: Games | None = None
    ) -> dict[int, str]:
        """Return links to the pairings' latest boards, and to as many earlier ones as fit."""
        found, pairings = {}, list(pairings)
        latest = [pairing.match_id for pairing in pairings if pairing.match_id]
        earlier = [number for pairing in pairings for number in (games or {}).get(pairing, ())[:-1]]
        for match_id in [*latest, *earlier[: max(0, _MAX_LINKS - len(latest))]]:
            with suppress(Refusal, DamagedMatch):
                match = (await self._views.summary(match_id)).match
                if link := await self._boards.last_link(match):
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
        event = await self._director.state(number, since=NO_HISTORY)
        tournament = event.tournament
        if tournament.channel_id is None:
            return
        try:
            try:
                if not self._can_wait(event):
                    await self._update(await self._director.state(number), tournament.channel_id)
            except faults.DISCORD_ERRORS as error:
                if not faults.by_automod(error):  # A failed edit must not hold back the news.
                    await self._news.post(event, tournament.channel_id)
                raise
            await self._news.post(event, tournament.channel_id)
            await self._listings.update(await self._director.tournament(number))
        except faults.DISCORD_ERRORS as error:
            if faults.fault_of(error) is faults.Fault.CHANNEL_GONE:
                await self._director.move_to_channel(tournament, None)
            elif faults.by_automod(error) and not tournament.name_blocked:
                await self._director.change(tournament, partial(course.changed, name_blocked=True))
            else:
                raise

    def _can_wait(self, event: TournamentState) -> bool:
        """Return whether a crowded arena's message was just drawn. It is then drawn again later."""
        tournament, number = event.tournament, event.tournament.id
        crowded = tournament.is_arena and len(event.entrants) > _CROWD
        if crowded and tournament.stage is Stage.RUNNING:
            if number in self._just_drawn:
                self.redraws.again_later(number)
                return True
            self._just_drawn[number] = True
        return False

    async def _update(self, event: TournamentState, channel_id: int) -> None:
        tournament, number = event.tournament, event.tournament.id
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
        await self._database.commit_under(
            tournament.guild_id, store.mark_drawn, tournament, message_id
        )
        self._shown[number] = message_id, hash(screen)

    async def _show(self, tournament: Tournament, channel_id: int, screen: Screen) -> int:
        """Edit the main message, or post a new one if need be. Return its id."""
        guild_id, old = tournament.guild_id, tournament.message_id
        if old:
            fault = await faults.try_edit(self._channels.edit(guild_id, channel_id, old, screen))
            if not fault or (
                fault is faults.Fault.MESSAGE_GONE and not self._is_missed(tournament)
            ):
                return old
        new = await self._channels.post(
            guild_id, channel_id, screen, ("tournament", tournament.id, old)
        )
        if old:
            with suppress(*faults.DISCORD_ERRORS):
                await self._channels.delete(channel_id, old)
        return new

    def _is_missed(self, tournament: Tournament) -> bool:
        """Return whether to repost a deleted main message: not if cancelled or long over."""
        recent = self._clock.now() - tournament.changed_at < DAY
        return tournament.open or (tournament.stage is Stage.FINISHED and recent)

"""Post a tournament's news in its channel, grouped so that each reader is pinged once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.app.core import Core
from bot.delivery.transport.channels import ChannelClient
from bot.delivery.transport.member_names import MemberNames
from bot.model.match import COMPUTER
from bot.model.tournament import NewsItem, NewsKind, Stage, TournamentState
from bot.screens import tournament_news as screens
from bot.screens.parts import Screen, lines
from bot.screens.phrases import comma_separated, person
from bot.screens.tournament_pictures import podium_picture
from bot.store import tournament_log
from bot.tournaments import news
from bot.words import Language, using_language

_MAX_CHARACTERS = 1650
"""Characters left for news in a 2,000-character message, beside the name and the next event."""
_MENTIONS_PER_LINE = 40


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
        async with self._database.read() as connection:
            untold = await tournament_log.untold_news(connection, tournament.id)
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
            async with self._database.write(tournament.guild_id) as connection:
                await tournament_log.mark_told(
                    connection, tournament.id, tournament.version, podium_id
                )

    async def _screen(self, event: TournamentState, told: Sequence[_Line]) -> Screen:
        tournament, kinds = event.tournament, {line.item.kind for line in told}
        notify = list(dict.fromkeys(user for line in told for user in line.notify))
        next_start = picture = None
        if any(screens.is_a_parting(event, line.item) for line in told):
            next_start = await self._director.next_start(tournament)
        if NewsKind.PODIUM in kinds and (podium := news.podium(event)):
            names = await self._names.of(tournament.guild_id, (user for _, user in podium))
            picture = podium_picture(podium, names)
        words = [*(line.words for line in told), screens.next_event(next_start)]
        return screens.news_message(event, words, notify, kinds, picture)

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
    if words := screens.news_line(event, item):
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
        if (
            not messages
            or sum(len(one.words) + 1 for one in [*messages[-1], line]) > _MAX_CHARACTERS
        ):
            messages.append([])
        messages[-1].append(line)
    return messages

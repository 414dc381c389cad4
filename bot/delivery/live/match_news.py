"""Tells a player who is away that their match has started, or how it ended."""

from collections.abc import Callable, Sequence

import discord

from bot.delivery.live.place_messages import PlaceMessages
from bot.delivery.transport.faults import Fault, fault_of
from bot.matches import lifecycle
from bot.matches.referee import Referee
from bot.model.match import Ending, Match, Status
from bot.model.match_state import MatchState
from bot.players.directory import PlayerDirectory
from bot.screens import board as screens
from bot.screens.parts import Screen
from bot.words import ENGLISH, Language, language_of, using_language

_START, _END = "start", "end"
_FORFEITS = (Ending.TIMEOUT, Ending.OUT_OF_REACH, Ending.AWARDED, Ending.REMOVED, Ending.ORGANISER)


class MatchNews:
    def __init__(
        self, referee: Referee, directory: PlayerDirectory, attending: Callable[[int, int], bool]
    ) -> None:
        self._referee, self._directory, self._attending = referee, directory, attending

    async def update(self, table: MatchState, posting: PlaceMessages) -> None:
        match, game, old = table.match, table.game, posting.posts
        if game is None and match.ending in (None, Ending.ADMIN):
            return  # It is, or was, only a challenge.
        running = match.status is Status.RUNNING
        news = _START if running else _END
        told, *codes = (old.news_key or "").split(" ")
        spent = running and game is not None and lifecycle.both_have_moved(game, match.forced)
        if old.news_channel_id and old.news_id:
            if spent or news != told:
                posting.discard(old.news_channel_id, old.news_id)
                posting.note(news_channel_id=None, news_id=None)
            elif match.channel_id:
                screen = _screen(table, [language_of(code) for code in codes] or [ENGLISH])
                await posting.edit(old.news_channel_id, old.news_id, screen)
        if news != told:
            away = [] if spent or _tournament_tells(match) else await self._away(table)
            theirs = [
                await self._directory.language_of_player(u, match.place.guild_id) for u in away
            ]
            languages = list(dict.fromkeys(theirs))
            if away:
                await self._post(match, posting, _screen(table, languages, away), news)
            posting.note(news_key=" ".join([news, *(language.code for language in languages)]))

    async def _away(self, table: MatchState) -> list[int]:
        match = table.match
        # The player to move hears of the start from their ping. And a result may lie unseen on a
        # panel, so only having been at the table counts.
        knows = self._attending if match.active else self._referee.is_present
        spared = {lifecycle.mover_of(table), *await self._directory.without_pings(match)}
        return [user for user in match.audience if user not in spared and not knows(match.id, user)]

    async def _post(self, match: Match, posting: PlaceMessages, screen: Screen, key: str) -> None:
        """Beside the board, or if its thread is locked or gone, in the channel above it."""
        thread = posting.channels.client.get_channel(match.channel_id or 0)
        public = isinstance(thread, discord.Thread) and not thread.is_private()
        above = getattr(thread, "parent_id", None) if public else posting.posts.signpost_channel_id
        if isinstance(getattr(thread, "parent", None), discord.ForumChannel):
            above = None  # A forum holds only threads.
        places = [place for place in (match.channel_id, above) if place]
        for place in places:
            try:
                posting.note(news_id=await posting.post(place, screen, key), news_channel_id=place)
                return
            except discord.HTTPException as error:
                if place == places[-1] or fault_of(error) is Fault.PASSING:
                    raise


def _tournament_tells(match: Match) -> bool:
    """Whether the tournament's own news says what became of this match, and what follows."""
    unplayed = match.status is Status.CANCELLED and match.ending in _FORFEITS
    return unplayed and match.tournament_id is not None


def _screen(table: MatchState, languages: Sequence[Language], notify: Sequence[int] = ()) -> Screen:
    match, view, versions = table.match, table.game and table.game.view(None), []
    for language in languages:
        with using_language(language):
            versions.append(screens.started(match) if match.active else screens.ended(match, view))
    return screens.in_each_language(versions, notify)

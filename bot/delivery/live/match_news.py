"""Tells a player who is away that their match has started, or how it ended, until they come."""

from collections.abc import Sequence

import discord

from bot.app.core import Core
from bot.delivery.live.place_messages import PlaceMessages
from bot.delivery.live.reminders import IsWatching
from bot.delivery.transport.faults import Fault, fault_of
from bot.engine.pieces import Seat
from bot.model.match import Ending, Match, Status
from bot.model.match_view import MatchView
from bot.model.posted_messages import PostedMessages
from bot.screens import board as screens
from bot.screens.parts import Screen
from bot.words import ENGLISH, Language, language_of, using_language

_START, _END = "start", "end"
_FORFEITS = (Ending.TIMEOUT, Ending.OUT_OF_REACH, Ending.AWARDED, Ending.REMOVED, Ending.ORGANISER)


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

"""Who has each match open in this process, and sending them each change."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress

import orjson
from cachetools import TTLCache

from bot.app.core import Core
from bot.app.table_keys import Ticket
from bot.delivery.live.redraws import Redraws
from bot.model import refusals
from bot.model.limits import MINUTE
from bot.model.match import Status
from bot.model.match_view import MatchSummary, MatchView
from bot.model.refusals import Refusal
from bot.runtime.clock import Alarm
from bot.web import states
from bot.web.connection import DEAD_KEY, REPLACED, Connection
from bot.web.table_json import Json
from bot.web.wording import refusal_words
from bot.words import Language, language_of, lazy_text, say, using_language

MAX_PAGES_A_SEAT, MAX_WATCHING_A_MATCH, MAX_WATCHING = 4, 1000, 5000
_SPECTATORS_AT_ONCE = 10
_COUNT_EVERY = 1

NameLookup = Callable[[int, Iterable[int]], Awaitable[Mapping[int, str]]]


class Audience:
    def __init__(self, core: Core, names: NameLookup) -> None:
        self._core, self._names, self._presence = core, names, core.referee.presence
        self._seated: defaultdict[int, list[Connection]] = defaultdict(list)
        """By player, since a move in one of their matches changes which other one waits."""
        self._watching: defaultdict[int, set[Connection]] = defaultdict(set)
        self._players = Redraws[tuple[int, int]](
            "seat", self._show_seat, core.clock, core.background
        )
        self._galleries = Redraws[int]("gallery", self._show_gallery, core.clock, core.background)
        self._waiting: TTLCache[tuple[int, int], list[int]] = TTLCache(
            20_000, MINUTE, core.clock.now
        )
        """For each seat, its player's other matches that wait. Another process may change them."""
        self._recount: set[int] = set()
        self._counter = Alarm(core.clock, core.background, self._send_counts)
        core.subscribe(self._changed)
        core.table_keys.revocations.add(self._revoked)

    async def admit(self, page: Connection, key: str) -> None:
        """Let a page in by its key, and send it the match. Raises a `Refusal`."""
        ticket = await self._core.table_keys.open(key)
        seen = await self.view_for(ticket)
        page.names = dict(await self._names(seen.match.place.guild_id, seen.match.people))
        if ticket.user_id is None:
            self._admit_spectator(page, ticket)
        else:
            player = await self._core.directory.player(ticket.user_id)
            page.language = language_of(player.language, player.locale, page.language.locales[0])
            self._admit_player(page, ticket, ticket.user_id)

    def remove(self, page: Connection) -> None:
        if (ticket := page.ticket) is None:
            return
        self.set_in_sight(page, False)
        if ticket.user_id is None:
            _discard(self._watching, ticket.match_id, page)
            self._count_again(ticket.match_id)
        else:
            _discard(self._seated, ticket.user_id, page)

    def set_in_sight(self, page: Connection, in_sight: bool) -> None:
        """Note whether a player is looking at the page, and so needs no ping."""
        ticket, changed, page.in_sight = page.ticket, in_sight != page.in_sight, in_sight
        if changed and ticket and ticket.user_id is not None:
            note = self._presence.arrive if in_sight else self._presence.leave
            note(ticket.match_id, ticket.user_id)

    async def view_for(self, ticket: Ticket) -> MatchView:
        """Return what a ticket shows now. Raises `DeadKey` once it has been revoked."""
        await self._core.table_keys.open(ticket.key, fresh=False)
        if ticket.user_id is None:
            seen = await self._core.views.for_spectators(ticket.match_id, ticket.side)
        else:
            seen = await self._core.views.for_player(ticket.match_id, ticket.user_id)
        if seen.game is None:
            raise refusals.DeadKey()
        return seen

    def _admit_player(self, page: Connection, ticket: Ticket, user_id: int) -> None:
        """The oldest page makes room, as it may be a phone's that fell asleep."""
        page.ticket = ticket
        self._seated[user_id].append(page)
        for old in self._pages_of(ticket.match_id, user_id)[:-MAX_PAGES_A_SEAT]:
            with using_language(old.language):
                old.refuse(say("This seat is open in too many other tabs."), REPLACED)
        self.set_in_sight(page, True)
        self._waiting.pop((ticket.match_id, user_id), None)
        self._players.request((ticket.match_id, user_id))

    def _admit_spectator(self, page: Connection, ticket: Ticket) -> None:
        here, everywhere = self._watching.get(ticket.match_id, ()), self._watching.values()
        if len(here) >= MAX_WATCHING_A_MATCH or sum(map(len, everywhere)) >= MAX_WATCHING:
            raise Refusal(lazy_text("Too many people are watching. Try again in a minute."))
        page.ticket = ticket
        self._watching[ticket.match_id].add(page)
        self._galleries.request(ticket.match_id)
        self._count_again(ticket.match_id)

    def _pages_of(self, match_id: int, user_id: int) -> list[Connection]:
        pages = self._seated.get(user_id, ())
        return [page for page in pages if page.ticket and page.ticket.match_id == match_id]

    def _changed(self, change: MatchSummary) -> None:
        # The player to move is the one who is waiting for this.
        for user_id in sorted(change.match.people, key=lambda user: user != change.mover_id):
            for page in self._seated.get(user_id, ()):
                assert page.ticket is not None
                if page.ticket.match_id != change.match.id:
                    self._waiting.pop((page.ticket.match_id, user_id), None)
                self._players.request((page.ticket.match_id, user_id))
        if change.match.id in self._watching:
            self._galleries.request(change.match.id)

    def _revoked(self, user_id: int) -> None:
        for page in self._seated.get(user_id, ()):
            _turn_away(page)

    async def _show_seat(self, key: tuple[int, int]) -> None:
        for page in self._pages_of(*key):
            assert page.ticket is not None
            try:
                seen = await self.view_for(page.ticket)
            except Refusal:
                _turn_away(page)
            else:
                with using_language(page.language):
                    frame = states.state(seen, page.names) | await self._onward(seen, key[1])
                self._send_state(page, orjson.dumps(frame).decode())

    async def _onward(self, seen: MatchView, user_id: int) -> Json:
        """Return the matches to go on to. Only a rematch comes with its key."""
        if (waiting := self._waiting.get(seat := (seen.match.id, user_id))) is None:
            waiting = self._waiting[seat] = []  # A change during the query still removes it.
            waiting += await self._core.views.waiting_for(user_id, None)
        rematch = seen.rematch if seen.rematch and seen.rematch.status is Status.RUNNING else None
        return {
            "waiting": [number for number in waiting if number != seen.match.id],
            "rematch_key": rematch and await self._core.table_keys.key(rematch, user_id),
        }

    async def _show_gallery(self, match_id: int) -> None:
        frames: dict[tuple[int, Language], str] = {}
        for index, page in enumerate(list(self._watching.get(match_id, ()))):
            if index % _SPECTATORS_AT_ONCE == 0:
                await asyncio.sleep(0)  # Players' frames, here and in other matches, go between.
            assert page.ticket is not None
            if (kind := (page.ticket.side, page.language)) not in frames:
                seen = await self.view_for(page.ticket)
                with using_language(page.language):
                    frames[kind] = orjson.dumps(states.state(seen, page.names)).decode()
            self._send_state(page, frames[kind])

    def _send_state(self, page: Connection, text: str) -> None:
        """Send a state that differs from the last, with what may differ for no reason to redraw."""
        assert page.ticket is not None
        if page.shown != hash(text):
            page.shown, watching = hash(text), len(self._watching.get(page.ticket.match_id, ()))
            page.send(f'{text[:-1]},"now":{self._core.clock.now()},"watching":{watching}}}')

    def _count_again(self, match_id: int) -> None:
        self._recount.add(match_id)
        self._counter.set(self._core.clock.now() + _COUNT_EVERY)

    async def _send_counts(self) -> None:
        while self._recount:
            spectators = list(self._watching.get(match_id := self._recount.pop(), ()))
            with suppress(Refusal):
                people = (await self._core.views.summary(match_id)).match.people
                for page in (
                    *spectators,
                    *(p for u in people for p in self._pages_of(match_id, u)),
                ):
                    page.send({"type": "watching", "count": len(spectators)})


def _turn_away(page: Connection) -> None:
    with using_language(page.language):
        page.refuse(refusal_words(refusals.DeadKey()), DEAD_KEY)


def _discard(
    groups: dict[int, set[Connection]] | dict[int, list[Connection]], key: int, page: Connection
) -> None:
    groups[key].remove(page)
    if not groups[key]:
        del groups[key]

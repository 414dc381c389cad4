"""Who has each match open in this process, and sending them each change."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from itertools import chain
from typing import TypeVar

import orjson
from aiohttp import WSCloseCode
from cachetools import TTLCache

from bot.app.core import Core
from bot.app.table_keys import Ticket
from bot.delivery.redraws import Redraws
from bot.model import refusals
from bot.model.limits import MINUTE
from bot.model.match import Match, Status
from bot.model.match_view import MatchSummary, MatchView
from bot.runtime.tasks import Alarm
from bot.web import states
from bot.web.connection import DEAD_KEY, REPLACED, Connection
from bot.web.visitors import room_for_connections, to_give_up
from bot.web.wording import refusal_words
from bot.words import Language, language_of, lazy_text, using_language

MAX_PAGES_A_SEAT, MAX_PAGES_A_PLAYER = 4, 20
MAX_WATCHING_A_MATCH, MAX_WATCHING = 1000, 5000
_TOO_MANY_WATCHING = lazy_text("Too many people are watching. Try again in a minute.")
_SPECTATORS_AT_ONCE = 10
_COUNT_EVERY = 1

T = TypeVar("T")
NameLookup = Callable[[int, Iterable[int]], Awaitable[Mapping[int, str]]]


class Audience:
    def __init__(self, core: Core, names: NameLookup) -> None:
        self._core, self._names, self._presence = core, names, core.referee.presence
        self._seated: defaultdict[int, list[Connection]] = defaultdict(list)
        """By player, since a move in one of their matches changes which other one waits."""
        self._watching: defaultdict[int, list[Connection]] = defaultdict(list)
        self._watched: defaultdict[int, list[int]] = defaultdict(list)
        """For each player, their matches that have spectators, who may follow them on."""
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

    def follows(self, user_id: int) -> bool:
        """Return whether any page would go on to a new match of this player's."""
        return user_id in self._seated or user_id in self._watched

    async def admit(self, page: Connection, key: str) -> None:
        """Let a page in by its key, and send it the match. Raises a `Refusal`."""
        ticket = await self._core.table_keys.open(key)
        seen = await self.view_for(ticket, with_rematch=False)
        page.names = dict(await self._names(seen.match.place.guild_id, seen.match.people))
        if ticket.user_id is None:
            self._admit_spectator(page, ticket, await self._core.views.summary(ticket.match_id))
        else:
            player = await self._core.directory.player(ticket.user_id)
            page.language = language_of(player.language, player.locale, page.language.locales[0])
            held = await self._core.table_keys.following(ticket) if seen.match.active else ticket
            self._admit_player(page, held, ticket.user_id)

    async def lead_on(self, page: Connection) -> None:
        """Let a seat's page have the key of the rematch, which it has itself asked for."""
        assert page.ticket and page.ticket.user_id is not None
        seat = page.ticket.match_id, page.ticket.user_id
        page.ticket = await self._core.table_keys.following(page.ticket)
        self._players.request(seat)

    async def seats_shown(self, match: Match) -> None:
        """Return once the players' pages have been sent the match as it now stands."""
        for user_id in match.people:
            await self._players.caught_up((match.id, user_id))

    def remove(self, page: Connection) -> None:
        if (ticket := page.ticket) is None:
            return
        self.set_in_sight(page, False)
        if ticket.user_id is not None:
            _discard(self._seated, ticket.user_id, page)
            return
        _discard(self._watching, ticket.match_id, page)
        self._count_again(ticket.match_id)
        if ticket.match_id not in self._watching:
            for user_id in [user for user, ids in self._watched.items() if ticket.match_id in ids]:
                _discard(self._watched, user_id, ticket.match_id)

    def set_in_sight(self, page: Connection, in_sight: bool) -> None:
        """Note whether a player is looking at the page, and so needs no ping."""
        ticket, changed, page.in_sight = page.ticket, in_sight != page.in_sight, in_sight
        if changed and ticket and ticket.user_id is not None:
            note = self._presence.arrive if in_sight else self._presence.leave
            note(ticket.match_id, ticket.user_id)

    async def view_for(self, ticket: Ticket, with_rematch: bool = True) -> MatchView:
        """Return what a ticket shows now. Raises `DeadKey` once it has been revoked."""
        await self._core.table_keys.open(ticket.key, fresh=False)
        views = self._core.views
        if ticket.user_id is None:
            seen = await views.for_spectators(ticket.match_id, ticket.side, with_rematch)
        else:
            seen = await views.for_player(ticket.match_id, ticket.user_id, with_rematch)
        if seen.game is None:
            raise refusals.DeadKey()
        return seen

    def _admit_player(self, page: Connection, ticket: Ticket, user_id: int) -> None:
        """The oldest page makes room, as it may be a phone's that fell asleep."""
        page.ticket = ticket
        self._seated[user_id].append(page)
        everywhere = [other for other in self._seated[user_id] if not other.closing]
        here = self._pages_of(ticket.match_id, user_id)
        for old in here[:-MAX_PAGES_A_SEAT] or everywhere[:-MAX_PAGES_A_PLAYER]:
            old.refuse(lazy_text("This seat is open in too many other tabs."), REPLACED)
        self._waiting.pop((ticket.match_id, user_id), None)
        self._players.request((ticket.match_id, user_id))

    def _admit_spectator(self, page: Connection, ticket: Ticket, summary: MatchSummary) -> None:
        self._make_room(page, self._watching.get(ticket.match_id, []), MAX_WATCHING_A_MATCH)
        most = min(MAX_WATCHING, room_for_connections() // 2)
        self._make_room(page, [*chain.from_iterable(self._watching.values())], most)
        if ticket.match_id not in self._watching:
            for user_id in summary.match.people:
                self._watched[user_id].append(ticket.match_id)
        page.ticket = ticket
        self._watching[ticket.match_id].append(page)
        self._galleries.request(ticket.match_id)
        self._count_again(ticket.match_id)

    def _make_room(self, page: Connection, spectators: list[Connection], most: int) -> None:
        """Take a place from the visitor who holds the most. If that is the page's, refuse it."""
        if len(spectators) < most:
            return
        places = [(one.visitor, one) for one in (*spectators, page) if not one.closing]
        for leaving in to_give_up(places, len(places) - most):
            if leaving is page:
                raise refusals.Refusal(_TOO_MANY_WATCHING)
            leaving.refuse(_TOO_MANY_WATCHING, WSCloseCode.POLICY_VIOLATION)

    def _pages_of(self, match_id: int, user_id: int) -> list[Connection]:
        pages = (page for page in self._seated.get(user_id, ()) if not page.closing)
        return [page for page in pages if page.ticket and page.ticket.match_id == match_id]

    def match_changed(self, change: MatchSummary) -> None:
        # The player to move is the one who is waiting for this.
        for user_id in sorted(change.match.people, key=lambda user: user != change.mover_id):
            for page in self._seated.get(user_id, ()):
                assert page.ticket is not None
                if page.ticket.match_id != change.match.id:
                    self._waiting.pop((page.ticket.match_id, user_id), None)
                self._players.request((page.ticket.match_id, user_id))
        if change.match.id in self._watching:
            self._galleries.request(change.match.id)
        if not change.ply or not change.match.active:  # An earlier match may now lead elsewhere.
            for user_id in change.match.people:
                for match_id in self._watched.get(user_id, ()):
                    self._galleries.request(match_id)

    def links_revoked(self, user_id: int) -> None:
        for page in self._seated.get(user_id, ()):
            _turn_away(page)

    async def _show_seat(self, key: tuple[int, int]) -> None:
        for page in self._pages_of(*key):
            assert page.ticket is not None
            try:
                seen = await self.view_for(page.ticket)
            except refusals.Refusal:
                _turn_away(page)
            else:
                with using_language(page.language):
                    frame = await self._state(page, seen)
                self._send_state(page, orjson.dumps(frame).decode())

    async def _state(self, page: Connection, seen: MatchView) -> states.Json:
        # Ratings are read once for each page, and again when the match has changed them.
        if page.ratings is None or not seen.match.active:
            page.ratings = await self._core.results.ratings_in(seen)
        frame = states.state(seen, page.names, page.ratings) | await self._onward(page, seen)
        if seen.match.status is Status.FINISHED:
            frame["watch_link"] = await self._core.table_keys.link(seen.match)
        return frame

    async def _onward(self, page: Connection, seen: MatchView) -> states.Json:
        """Return the matches to go on to. Only this one's sequel comes with a key."""
        ticket, match = page.ticket, seen.match
        assert ticket is not None
        follows, user_id, key = ticket.follows or not page.seated, ticket.user_id, None
        # The view has already looked for a rematch, so most ends need no second query.
        may_go_on = follows and (seen.rematch or match.tournament_id)
        if may_go_on and (sequel := await self._core.views.sequel(match.id, ticket.side, user_id)):
            key = await self._core.table_keys.key(sequel, user_id)
        if user_id is None:
            return {"next_key": key}
        if (waiting := self._waiting.get(seat := (match.id, user_id))) is None:
            waiting = self._waiting[seat] = []  # A change during the query still removes it.
            waiting += await self._core.views.waiting_for(user_id, None)
        return {
            "key": ticket.key,
            "waiting": [number for number in waiting if number != match.id],
            "next_key" if match.tournament_id else "rematch_key": key,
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
                    frame = await self._state(page, seen)
                frames[kind] = orjson.dumps(frame).decode()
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
            with suppress(refusals.Refusal):
                people = (await self._core.views.summary(match_id)).match.people
                for page in (
                    *spectators,
                    *(p for u in people for p in self._pages_of(match_id, u)),
                ):
                    page.send({"type": "watching", "count": len(spectators)})


def _turn_away(page: Connection) -> None:
    with using_language(page.language):
        page.refuse(refusal_words(refusals.DeadKey()), DEAD_KEY)


def _discard(groups: dict[int, list[T]], key: int, member: T) -> None:
    groups[key].remove(member)
    if not groups[key]:
        del groups[key]

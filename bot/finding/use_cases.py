"""Use cases of looking for an opponent. A match starts when two searches are compatible."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from bot.app.caller import Caller
from bot.app.play import Play
from bot.app.views import Views
from bot.engine.pieces import Rules
from bot.finding import pairing, store
from bot.ladder import store as ladder_store
from bot.ladder.ratings import rating_of
from bot.matches.lifecycle import Terms
from bot.matches.referee import Referee
from bot.matches.turn_clock import is_due
from bot.model.limits import HOUR, KEPT_APART, MINUTE, TIMINGS
from bot.model.match import NO_SERVER, SHARED, Origin, Pace, Place, Shard, Status
from bot.model.match_state import MatchState
from bot.model.match_view import VisibleMatch
from bot.model.refusals import Refusal
from bot.players import conduct, quotas
from bot.players import store as player_store
from bot.players.directory import PlayerDirectory
from bot.runtime.tasks import Subscribers
from bot.store import match_log
from bot.store.database import Connection

_CHALLENGES_SEARCHED = 100


class SearchStatus(NamedTuple):
    """A player's search, and who else is waiting."""

    search: pairing.Search
    others: dict[tuple[Rules, Pace], int]
    """The number of other searches in reach, by rules and pace."""


class _SearchGone(Exception):
    """A search changed or ended while it was being paired. The argument is that search."""


class Searching:
    def __init__(
        self,
        referee: Referee,
        directory: PlayerDirectory,
        play: Play,
        views: Views,
        reschedule: Callable[[int], None],
    ) -> None:
        self._database, self._referee, self._clock = referee.database, referee, referee.clock
        self._directory, self._play, self._views = directory, play, views
        self._reschedule = reschedule
        self.expiries = Subscribers[pairing.Search]()
        self.changes = Subscribers[int]()
        """They are told each server where a search began, or ended without a match."""

    async def start(self, caller: Caller, rules: Rules, pace: Pace, anywhere: bool = True) -> None:
        """Search, and start a match at once if someone fits. A server can forbid `anywhere`."""
        here = caller.place
        if not anywhere:
            caller.require_server()
        anywhere = anywhere and (await self._directory.server(here.guild_id)).across_servers
        await self._play.note_locales(caller)
        search = await self.search(caller.user_id, here, rules, pace, anywhere)
        self._reschedule(here.guild_id)
        await self.pair(search)

    async def open_challenges(self, caller: Caller) -> list[VisibleMatch]:
        """Return the open challenges in the caller's server, less their own and those blocked."""
        if caller.server_id is None:
            return []
        waiting = await self._database.fetch(
            match_log.in_server, caller.server_id, Status.WAITING, _CHALLENGES_SEARCHED
        )
        unwanted = {caller.user_id, *(await self._directory.player(caller.user_id)).blocked}
        return await self._views.all_masked(
            m for m in waiting if m.opponent_id is None and m.challenger_id not in unwanted
        )

    async def search(
        self, user_id: int, place: Place, rules: Rules, pace: Pace, anywhere: bool
    ) -> pairing.Search:
        """Save a search, replacing the player's last. On the same terms, it keeps its wait."""
        now, ladders = self._clock.now(), (SHARED, place.guild_id)
        ladder = SHARED if anywhere else place.guild_id

        async def save(connection: Connection) -> tuple[pairing.Search | None, pairing.Search]:
            await quotas.require_free_slot(connection, ladder, user_id, now)
            old = await store.of(connection, user_id)
            same = old and (old.rules, old.pace) == (rules, pace) and old.expires_at > now
            since, expiry = old.since if old and same else now, now + TIMINGS[pace].challenge
            ratings = [
                rating_of((await ladder_store.standing(connection, g, user_id)).mu) for g in ladders
            ]
            search = pairing.Search(user_id, place, rules, pace, anywhere, since, expiry, *ratings)
            if place.guild_id != NO_SERVER:
                await player_store.register_server(connection, place.guild_id)
            await store.save(connection, search, now + pairing.STEP)
            return old, search

        old, search = await self._database.commit(save)
        for changed in filter(None, (old, search)):
            self.changes.tell(changed.place.guild_id)
        return search

    async def pair(self, search: pairing.Search) -> MatchState | None:
        """Start a match with the best waiting opponent, or return None if there is none.

        Call it after saving the search, so that of two simultaneous searches one sees the other.
        """
        now = self._clock.now()
        async with self._database.read() as connection:
            candidates = await store.candidates(connection, search, now)
            unwanted = await _kept_apart(connection, search.user_id, now) if candidates else set()
        candidates = [one for one in candidates if one.user_id not in unwanted]
        for other in pairing.ranked(search, candidates, now):
            try:
                state = await self._start(other, search)
            except _SearchGone as gone:
                if gone.args[0] is search:
                    break
            except Refusal:
                pass  # One of them is at a limit on that ladder.
            else:
                await self._withdraw_short_challenges(state)
                return state
        return None

    async def status(self, user_id: int) -> SearchStatus | None:
        async with self._database.read() as connection:
            search, now = await store.of(connection, user_id), self._clock.now()
            if search is None or search.expires_at <= now:
                return None
            return SearchStatus(search, await store.others(connection, search, now))

    async def cancel(self, user_id: int) -> bool:
        servers = await self._database.commit(store.remove, user_id=user_id)
        for guild_id in servers:
            self.changes.tell(guild_id)
        return bool(servers)

    async def detach_from_channel(self, guild_id: int, channel_id: int | None = None) -> None:
        await self._database.commit(store.remove, guild_id=guild_id, channel_id=channel_id)

    async def run_due(self, shard: Shard) -> float | None:
        """Widen or expire the searches that are due, and return when the next one is."""
        while True:
            found = await self._database.fetch(store.next_to_wake, shard)
            if found is None or not is_due(found[1], self._clock.now()):
                return found[1] if found else None
            await self._wake(found[0])

    async def _wake(self, search: pairing.Search) -> None:
        now = self._clock.now()
        if is_due(search.expires_at, now):
            if await self._database.commit(store.take, search):
                self.expiries.tell(search)
                self.changes.tell(search.place.guild_id)
        elif not await self.pair(search):
            async with self._database.write() as connection:
                # Whatever keeps two searches apart may end unannounced: a match, a limit, a wait.
                others = await store.others(connection, search, now)
                apart = (search.rules, search.pace) in others
                look = min(pairing.next_look(search, now), now + (MINUTE if apart else HOUR))
                await store.set_wake(connection, search, look)

    async def _withdraw_short_challenges(self, found: MatchState) -> None:
        """Withdraw the players' live and quick challenges, so neither gets two short clocks."""
        for user_id in found.match.people if found.match.pace is not Pace.RELAXED else ():
            for match, *_ in await self._referee.reader.of_player(user_id, None, Status.WAITING):
                if match.challenger_id == user_id and match.pace is not Pace.RELAXED:
                    with suppress(Refusal):
                        await self._referee.withdraw(match.id, user_id)

    async def _start(self, first: pairing.Search, second: pairing.Search) -> MatchState:
        async def claim(connection: Connection, state: MatchState) -> None:
            # Always lock in the same order, so that two processes cannot deadlock.
            for search in sorted((first, second), key=lambda search: search.user_id):
                if not await store.take(connection, search):
                    raise _SearchGone(search)
                await quotas.require_free_slot(
                    connection, guild_id, search.user_id, state.match.moved_at, added=1
                )

        guild_id = pairing.ladder_of(first, second)
        together = first.place.channel_id == second.place.channel_id
        return await self._referee.start(
            guild_id,
            [first.place] if together else [first.place, second.place],
            first.user_id,
            Terms(second.user_id, first.rules, first.pace),
            Origin.QUEUE,
            claim=claim,
        )


async def end_searches(connection: Connection, started: MatchState) -> None:
    """End the players' searches of the same kind as their new match: relaxed, or short-clocked."""
    relaxed = started.match.pace is Pace.RELAXED
    for user_id in sorted(started.match.people):
        search = await store.of(connection, user_id)
        if search and (search.pace is Pace.RELAXED) == relaxed:
            await store.take(connection, search)


async def _kept_apart(connection: Connection, user_id: int, now: float) -> set[int]:
    lately = await conduct.walked_away(connection, user_id, now - KEPT_APART, now)
    running = await match_log.active_of(connection, user_id, None, Status.RUNNING)
    opponents = (player for match in running for player in match.people)
    return {*lately, *opponents, *await conduct.kept_apart_from(connection, user_id, now)}

"""Tells subscribers of each change to a match, once it is saved."""

from collections.abc import Callable
from contextlib import suppress

from bot.matches import lifecycle
from bot.matches.reader import MatchReader
from bot.model.match_state import MatchState
from bot.model.match_view import MatchSummary
from bot.model.refusals import Refusal
from bot.runtime.subscribers import Subscribers
from bot.store import match_log


class Publisher:
    """Subscribers must not block. One that fails is logged, and the others still hear."""

    def __init__(self, reader: MatchReader) -> None:
        self._reader = reader
        self._subscribers = Subscribers[MatchState]()
        self._revision_subscribers = Subscribers[int]()

    def subscribe(self, subscriber: Callable[[MatchState], None]) -> None:
        """Have a part of the core called with each changed match, hidden cards and all."""
        self._subscribers.add(subscriber)

    def subscribe_to_summaries(self, subscriber: Callable[[MatchSummary], None]) -> None:
        """Have a front end called with a summary of each changed match, which has no cards."""
        self.subscribe(lambda state: subscriber(lifecycle.summary_of(state)))

    def subscribe_to_revisions(self, subscriber: Callable[[int], None]) -> None:
        """Have a subscriber called with each server in which many matches changed at once."""
        self._revision_subscribers.add(subscriber)

    def announce(self, state: MatchState) -> MatchState:
        self._reader.note_change(state)
        self._subscribers.tell(state)
        return state

    def announce_revision(self, guild_id: int) -> None:
        self._reader.forget_server(guild_id)
        self._revision_subscribers.tell(guild_id)

    async def announce_if_new(self, match_id: int, version: int) -> None:
        """Announce a version that another process has saved."""
        if (self._reader.announced_version(match_id) or 0) < version:
            with suppress(Refusal, match_log.DamagedMatch):
                self.announce(await self._reader.get(match_id, fresh=True))

    def may_be_shown(self, match_id: int) -> bool:
        """Return whether anything in this process may be showing a match."""
        return self._reader.announced_version(match_id) is not None

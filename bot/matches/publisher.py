"""Tells subscribers of each change to a match, once it is saved."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from bot.matches import lifecycle
from bot.matches.reader import MatchReader
from bot.model.match_state import MatchState
from bot.model.match_view import MatchSummary
from bot.model.refusals import Refusal
from bot.runtime.subscribers import Subscribers
from bot.store import match_log


class Publisher:
    """Calls subscribers, which must not block. One that fails is logged, and the rest still run."""

    def __init__(self, reader: MatchReader) -> None:
        self._reader = reader
        self.changes = Subscribers[MatchState]()
        """They get each changed match with its hidden cards, so only the core may subscribe."""
        self.summaries = Subscribers[MatchSummary]()
        self.starts = Subscribers[MatchSummary]()
        """They hear only of running matches in which nobody has moved yet."""
        self.revisions = Subscribers[int]()
        """They get a server's id whenever many of its matches change at once."""
        self._followers: list[Callable[[int], bool]] = []

    def announce(self, state: MatchState) -> MatchState:
        self._reader.note_change(state)
        self.changes.tell(state)
        self.summaries.tell(summary := lifecycle.summary_of(state))
        if summary.mover_id is not None and not summary.ply:
            self.starts.tell(summary)
        return state

    def announce_revision(self, guild_id: int) -> None:
        self._reader.forget_server(guild_id)
        self.revisions.tell(guild_id)

    async def announce_if_new(self, match_id: int, version: int) -> None:
        """Announce a version that another process saved, unless it was already announced here."""
        if (self._reader.announced_version(match_id) or 0) < version:
            with suppress(Refusal, match_log.DamagedMatch):
                self.announce(await self._reader.get(match_id, fresh=True))

    def follow(self, is_followed: Callable[[int], bool]) -> None:
        """Hear of these players' new matches too, in whichever process they begin."""
        self._followers.append(is_followed)

    def may_be_shown(self, match_id: int, people: Iterable[int]) -> bool:
        """Return whether anything in this process may be showing a match, or waiting for it."""
        followed = (is_followed(user_id) for user_id in people for is_followed in self._followers)
        return self._reader.announced_version(match_id) is not None or any(followed)

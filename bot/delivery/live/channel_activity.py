"""Counts the messages that have come after a panel, to tell whether it has scrolled away."""

from collections import deque

from cachetools import LRUCache

_BURIED_UNDER = 3
"""Fewer could be just the opponent's ping and warning, which are removed again."""
_WATCHED = 10_000


class ChannelActivity:
    def __init__(self) -> None:
        self._latest: LRUCache[int, deque[int]] = LRUCache(_WATCHED)

    def watch(self, channel_id: int) -> None:
        self._latest.setdefault(channel_id, deque(maxlen=_BURIED_UNDER))

    def note_message(self, channel_id: int, message_id: int) -> None:
        if channel_id in self._latest:
            self._latest[channel_id].append(message_id)

    def has_buried(self, channel_id: int, since_id: int) -> bool:
        """Return whether enough messages came after a message or a click. Ids grow with time."""
        later = (message_id > since_id for message_id in self._latest.get(channel_id, ()))
        return sum(later) == _BURIED_UNDER

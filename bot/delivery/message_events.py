"""Counts each channel's messages, to tell a buried panel, and drops those with no mention."""

from collections import deque
from collections.abc import Callable
from typing import Any

import discord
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


_EPHEMERAL = discord.MessageFlags(ephemeral=True).value


def hear_only_mentions(
    client: discord.Client, note: Callable[[int, int], None] = lambda _channel, _message: None
) -> None:
    """Drop message events before discord.py parses them, except DMs and mentions of the bot.

    discord.py has no public filter, and building its objects is most of an event's cost. Without
    the privileged intent, a message has content only if it mentions the bot or is a DM.
    `note` is called with the ids of each public message's channel and of the message.
    """
    parsers = client._connection.parsers
    parse = parsers["MESSAGE_CREATE"]

    def created(data: dict[str, Any]) -> None:
        if not data.get("flags", 0) & _EPHEMERAL:
            note(int(data["channel_id"]), int(data["id"]))
        mention = f"<@{client.user and client.user.id}>"
        for_us = "guild_id" not in data or mention in data.get("content", "").replace("!", "")
        if for_us and not data["author"].get("bot"):
            parse(data)

    parsers["MESSAGE_CREATE"] = created
    parsers["MESSAGE_UPDATE"] = lambda _data: None

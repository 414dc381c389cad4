"""Ignore, as cheaply as possible, every server message that does not mention the bot."""

from collections.abc import Callable
from typing import Any

import discord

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

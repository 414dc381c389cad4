"""Ignore, as cheaply as possible, every server message that does not mention the bot."""

from typing import Any

import discord


def hear_only_mentions(client: discord.Client) -> None:
    """Drop message events before discord.py parses them, except DMs and mentions of the bot.

    discord.py has no public filter, and building its objects is most of an event's cost. Without
    the privileged intent, a message has content only if it mentions the bot or is a DM.
    """
    parsers = client._connection.parsers
    parse = parsers["MESSAGE_CREATE"]

    def created(data: dict[str, Any]) -> None:
        mention = f"<@{client.user and client.user.id}>"
        for_us = "guild_id" not in data or mention in data.get("content", "").replace("!", "")
        if for_us and not data["author"].get("bot"):
            parse(data)

    parsers["MESSAGE_CREATE"] = created
    parsers["MESSAGE_UPDATE"] = lambda _data: None

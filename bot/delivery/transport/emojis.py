"""Upload the seven items as the application's own emojis, once."""

import asyncio
from functools import cache

import discord
import structlog

from bot.art import guide, raster
from bot.delivery.transport.faults import DISCORD_ERRORS, describe_error
from bot.engine.pieces import Item

log = structlog.get_logger()

NAMES = {f"hk_{item.name.lower()}": item for item in Item}


async def install(client: discord.Client) -> dict[Item, discord.PartialEmoji]:
    """Upload missing emojis, and return them all. An item that fails is shown by name only."""
    found: list[discord.Emoji] = []
    try:
        found += await client.fetch_application_emojis()
        for name in sorted(NAMES.keys() - {emoji.name for emoji in found}):
            image = await asyncio.to_thread(_picture, NAMES[name])
            try:
                found.append(await client.create_application_emoji(name=name, image=image))
            except discord.HTTPException:
                # Another process of this bot may have just made it.
                found = await client.fetch_application_emojis()
                if all(emoji.name != name for emoji in found):
                    raise
    except DISCORD_ERRORS as error:
        log.warning("items will show without emojis", cause=describe_error(error))
    return {
        NAMES[emoji.name]: discord.PartialEmoji(name=emoji.name, id=emoji.id)
        for emoji in found
        if emoji.name in NAMES
    }


@cache
def _picture(item: Item) -> bytes:
    return raster.png(guide.emoji(item))

"""Points discord.py at the stand-in's port, then runs the unmodified bot or a bare yardstick."""

import io
import sys

import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from benchmarks.rig.payloads import TOKEN
from bot.cli import main
from bot.host.running import run_on_uvloop

_PICTURE = bytes(40_000)


class OnlyAcknowledges(discord.AutoShardedClient):
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """As the bot answers a click on a panel: with a picture."""
        await interaction.response.edit_message(
            attachments=[discord.File(io.BytesIO(_PICTURE), "table.png")]
        )


if __name__ == "__main__":
    port, kind = int(sys.argv[1]), sys.argv[2]
    Route.BASE = f"http://127.0.0.1:{port}/api"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/")
    if kind == "bot":
        main(["run"])
    run_on_uvloop(
        OnlyAcknowledges(intents=discord.Intents(guilds=True), shard_count=1).start(TOKEN)
    )

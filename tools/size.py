"""Counts the bot's lines and files, and the files that one move runs: `python -m tools.size`."""

import asyncio
import sys
import threading
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import FrameType
from typing import Any

import simcord
from simcord.components import walk_components

from bot.client import create_bot
from bot.runtime.settings import Settings

_ROOT = Path(__file__).parents[1]
SOURCES = {file for folder in ("bot", "cogs") for file in (_ROOT / folder).rglob("*.py")}


async def files_of_a_move(folder: str) -> set[Path]:
    """Return the files that run from a click on *Keep as Secret* until all is drawn again."""
    called: set[str] = set()

    def note(frame: FrameType, event: str, _argument: object) -> None:
        if event == "call":
            called.add(frame.f_code.co_filename)

    bot = create_bot(Settings(database_url=f"sqlite:///{folder}/size.db"), rng=Random(1))
    threading.setprofile(note)  # Pictures are drawn in a thread.
    async with simcord.run(bot) as env:
        guild = env.create_guild()
        channel = guild.create_text_channel("table")
        players = [guild.add_member(env.create_user(name)) for name in ("first", "second")]

        async def press(verb: str) -> None:
            messages: list[tuple[Any, Any]] = [
                (player, message)
                for player in players
                for message in channel.history(viewer=player)
            ]
            for player, message in reversed(messages):
                stored = env.backend.messages[channel.id][message.id]
                for part in walk_components(stored.components):
                    if f":{verb}:" in part.get("custom_id", "") and not part.get("disabled"):
                        await player.click(message, custom_id=part["custom_id"])
                        return
            raise LookupError(verb)

        await players[0].slash(channel, "challenge", opponent=players[1])
        await press("accept")
        for _ in range(2):  # The first move fills the caches.
            await press("card")
            called.clear()
            sys.setprofile(note)
            await press("play")
            sys.setprofile(None)
        ran = {Path(name) for name in called} & SOURCES
        await bot.services.close()
    return ran


def main() -> None:
    lines = sum(len(file.read_bytes().splitlines()) for file in SOURCES)
    with TemporaryDirectory() as folder:
        ran = asyncio.run(files_of_a_move(folder))
    print(*sorted(file.relative_to(_ROOT) for file in ran), sep="\n")
    print(f"{lines:,} lines in {len(SOURCES)} files. One move runs the {len(ran)} above.")


if __name__ == "__main__":
    main()

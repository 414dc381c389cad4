"""Exports a player's own matches as a file, without holding up anyone else."""

import asyncio
import gzip
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from bot.ladder.archive import Archive
from bot.model import refusals

_COMPRESS_ABOVE = 8_000_000
_PAUSE_SECONDS = 0.003
"""The pause after each replay, or a move could wait for one in each of its many loop turns."""


class Export(NamedTuple):
    """A file of match records, and the ids of the matches too damaged to include."""

    name: str
    content: bytes
    matches: int
    damaged: list[int]


class Exports:
    """Makes one export at a time. A member who is already in the queue gets `ExportUnderWay`."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._asking: set[int] = set()
        self._making = asyncio.Lock()

    async def of(self, user_id: int, guild_id: int | None) -> Export:
        async with self.turn(user_id):
            return await self._make(user_id, guild_id)

    @asynccontextmanager
    async def turn(self, user_id: int) -> AsyncIterator[None]:
        if user_id in self._asking:
            raise refusals.ExportUnderWay()
        self._asking.add(user_id)
        try:
            async with self._making:
                yield
        finally:
            self._asking.discard(user_id)

    async def _make(self, user_id: int, guild_id: int | None) -> Export:
        damaged: list[int] = []
        lines = []
        async for record in self._archive.records(user_id, guild_id, damaged.append):
            lines.append(f"{json.dumps(record)}\n".encode())
            await asyncio.sleep(_PAUSE_SECONDS)
        name, content = "hanamikoji-matches.jsonl", b"".join(lines)
        if len(content) > _COMPRESS_ABOVE:
            name, content = f"{name}.gz", await asyncio.to_thread(gzip.compress, content, 3)
        return Export(name, content, len(lines), damaged)

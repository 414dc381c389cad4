"""The bot's process: started, measured and killed from outside."""

import asyncio
import os
import signal
import sys
from pathlib import Path
from typing import Self

import psutil

from benchmarks.rig.payloads import TOKEN
from benchmarks.rig.standin import StandIn
from benchmarks.time_limits import within
from bot.runtime.settings import Settings
from bot.store.database import Database

_ROOT = Path(__file__).parents[2]


def table_settings(port: int) -> dict[str, str]:
    return {"PUBLIC_URL": f"http://127.0.0.1:{port}", "WEB_PORT": str(port)}


class BotProcess:
    def __init__(self, discord: StandIn, folder: Path, kind: str = "bot", **settings: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._discord, self._folder, self._kind = discord, folder, kind
        self.log, self.python = folder / "bot.log", sys.executable
        own = {"DISCORD_TOKEN": TOKEN, "DATABASE_URL": f"sqlite+aiosqlite:///{folder}/rig.db"}
        self._settings = own | settings
        self._process: asyncio.subprocess.Process | None = None

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    def database(self) -> Database:
        return Database(self._settings["DATABASE_URL"])

    async def start(self) -> None:
        """Returns once its first shard is connected, or it has exited."""
        inherited = {k: v for k, v in os.environ.items() if k.lower() not in Settings.model_fields}
        shard = int(self._settings.get("SHARD_IDS", 0))
        self._discord.gateway.sockets.pop(shard, None)
        with self.log.open("ab") as log:
            self._process = await asyncio.create_subprocess_exec(
                *(
                    self.python,
                    "-m",
                    "benchmarks.rig.launch",
                    str(self._discord.port),
                    self._kind,
                ),
                env=inherited | {"PYTHONPATH": str(_ROOT)} | self._settings,
                cwd=self._folder,
                stdout=log,
                stderr=log,
            )
        await within(60, "the bot's start", self._connected(self._process, shard))

    async def _connected(self, process: asyncio.subprocess.Process, shard: int) -> None:
        sockets = self._discord.gateway.sockets
        while shard not in sockets and process.returncode is None:  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    async def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        assert self._process is not None
        if self._process.returncode is None:
            self._process.send_signal(how)
        return await within(30, "the bot's stop", self._process.wait())

    @property
    def system(self) -> psutil.Process:
        assert self._process is not None
        return psutil.Process(self._process.pid)

    @property
    def cpu_seconds(self) -> float:
        times = self.system.cpu_times()
        return times.user + times.system

    @property
    def resident_kb(self) -> float:
        return self.system.memory_info().rss / 1024

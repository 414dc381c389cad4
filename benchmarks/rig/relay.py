"""The web table's yardstick: commits each move to SQLite, and forwards it to the other socket."""

import asyncio
import sys
from collections import defaultdict

import aiosqlite
from aiohttp import web

from bot.host.running import run_on_uvloop


async def serve(path: str, port: int) -> None:
    tables: defaultdict[str, list[web.WebSocketResponse]] = defaultdict(list)
    database = await aiosqlite.connect(path, isolation_level=None)
    await database.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE moves (key, move)"
    )

    async def relay(request: web.Request) -> web.WebSocketResponse:
        await (socket := web.WebSocketResponse(compress=False)).prepare(request)
        sockets = tables[key := (await socket.receive_json())["key"]]
        sockets.append(socket)
        state = {"type": "state", "ply": 0, "status": "running", "moves": ["secret a"]}
        await socket.send_json(state)
        async for message in socket:
            frame = message.json()
            await database.execute("INSERT INTO moves VALUES (?, ?)", (key, frame["move"]))
            for each in sockets:
                await each.send_json(state | {"ply": frame["ply"] + 1})
        return socket

    application = web.Application()
    application.router.add_get("/api/v1/socket", relay)
    await (runner := web.AppRunner(application, access_log=None)).setup()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    print("listening", flush=True)
    await asyncio.Future()


if __name__ == "__main__":
    run_on_uvloop(serve(sys.argv[1], int(sys.argv[2])))

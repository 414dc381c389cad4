"""Spares the tests work that the libraries would repeat. None of it touches the bot's own code."""

import asyncio
import sqlite3
import time
from weakref import WeakSet

import aiosqlite
import simcord
from simcord import _dpy_internals, _runtime
from sqlalchemy import Engine, event

_REAL_MONOTONIC = time.monotonic
_IN_A_THREAD = aiosqlite.Connection._execute
_NEVER_WAIT = {"cursor", "fetchall", "rollback"}


class Statements(dict):
    """SQLAlchemy keys what it compiles by one engine's dialect, and every test has a new one."""

    def get(self, key):
        return super().get((type(key[0]), *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((type(key[0]), *key[1:]), compiled)


_statements = Statements()
_interrupted = WeakSet()


def _use_shared_statements(connection):
    connection.execution_options(compiled_cache=_statements)


def _cannot_wait(connection, call, arguments):
    if call.__name__ == "execute":
        return connection.in_transaction or arguments[0].startswith("SELECT")
    return call.__name__ in _NEVER_WAIT or isinstance(call.__self__, sqlite3.Cursor)


async def _execute(connection, call, *arguments, **options):
    """Handing a call to SQLite's thread costs more than the call, so only lock waits go there."""
    if (
        connection._running
        and connection._connection
        and connection not in _interrupted
        and _cannot_wait(connection, call, arguments)
    ):
        result = call(*arguments, **options)
        await asyncio.sleep(0)  # Other tasks still get their turn, so races still happen.
        return result
    try:
        return await _IN_A_THREAD(connection, call, *arguments, **options)
    except asyncio.CancelledError:
        _interrupted.add(connection)  # Its thread is still at work, and must not be overtaken.
        raise


def _monotonic():
    """The simulator's own runs an import statement each time that the loop reads the clock."""
    env = _runtime._selected_env(driver=False)
    return _REAL_MONOTONIC() if env is None else env._virtual_time


class PatientAsyncio:
    """The simulator inspects every task after each wait, which is futile while any can run."""

    def __getattr__(self, name):
        return getattr(asyncio, name)

    async def wait(self, *arguments, **options):
        outcome = await asyncio.wait(*arguments, **options)
        loop = asyncio.get_running_loop()
        for _ in range(200):  # A task that never rests must still meet the simulator's deadline.
            if not loop._ready:
                break
            await asyncio.sleep(0)
        return outcome


def take(monkeypatch):
    monkeypatch.setattr(aiosqlite.Connection, "_execute", _execute)
    monkeypatch.setattr(_dpy_internals, "_clock_monotonic", _monotonic)
    monkeypatch.setattr(simcord.env, "asyncio", PatientAsyncio())
    # The simulator waits 50 ms between looks at the bot.
    monkeypatch.setitem(simcord.Env._settle_internal.__kwdefaults__, "idle", 0.001)
    monkeypatch.setattr(simcord.Env.settle, "__defaults__", (None, 0.001))


def share_compiled_statements():
    event.listen(Engine, "engine_connect", _use_shared_statements)

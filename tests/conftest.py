import asyncio
import gc
import logging
import os
import shutil
import uuid
from collections import namedtuple
from contextlib import asynccontextmanager

import aiohttp
import asyncpg
import pytest
import simcord
import structlog
from hypothesis import settings as hypothesis_settings
from simcord.http import router

from bot.client import create_bot
from bot.delivery import channels
from bot.runtime.settings import Settings
from bot.store.database import Database
from tests.support import limits, shortcuts
from tests.support.club import Club, Dealer
from tests.support.program import sql
from tests.support.samples import DATA

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
hypothesis_settings.load_profile("seeded")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

POSTGRES = os.environ.get("TEST_POSTGRES_URL")
"""A server on which tests may create databases. Without one they use SQLite alone."""

Request = namedtuple("Request", "method path json files")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Of a sweep, only the first case that could be quick stays so."""
    swept = set()
    for item in items:
        if item.get_closest_marker("sweep") and not item.get_closest_marker("slow"):
            if item.function in swept:
                item.add_marker(pytest.mark.slow)
            swept.add(item.function)


def pytest_collection_finish():
    shortcuts.share_compiled_statements()
    # The modules stay for the whole run, so the collector need not walk them again and again.
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """Keeps the developer's own token, database and .env out of every test."""
    for name in Settings.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def logged_errors(caplog):
    """Fails any test that logs an error. One that expects some checks and clears this list."""
    structlog.configure(
        [structlog.processors.format_exc_info, structlog.processors.KeyValueRenderer()],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    errors = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: errors.append(handler.format(record))
    logging.root.addHandler(handler)
    yield errors
    logging.root.removeHandler(handler)
    assert not errors


@pytest.fixture
def postgres_url():
    if not POSTGRES:
        pytest.skip("TEST_POSTGRES_URL is not set")
    name = f"test_{uuid.uuid4().hex}"

    async def run(statement):
        connection = await asyncpg.connect(POSTGRES)
        await connection.execute(statement)
        await connection.close()

    asyncio.run(run(f"CREATE DATABASE {name}"))
    yield f"{POSTGRES.rpartition('/')[0]}/{name}"
    asyncio.run(run(f"DROP DATABASE {name} WITH (FORCE)"))


@pytest.fixture(params=["sqlite", "postgres"] if POSTGRES else ["sqlite"])
def settings(request, tmp_path):
    if request.param == "postgres":
        return Settings(database_url=request.getfixturevalue("postgres_url"))
    return Settings(database_url=f"sqlite:///{tmp_path}/data/hanamikoji.db")


@pytest.fixture
def requests(monkeypatch):
    """Every request that the bot makes, each checked against Discord's limits."""
    made, broken, dispatch = [], [], router.dispatch

    def checked(backend, method, path, *, json=None, files=None, **rest):
        contents = {file.filename: file.fp.getvalue() for file in files or []}
        made.append(Request(method, path, json, contents))
        try:
            limits.check_request(backend, method, path, json, contents)
        except AssertionError as error:
            broken.append((path, json, error))
            raise
        answer = dispatch(backend, method, path, json=json, files=files, **rest)
        if method == "GET" and path.endswith("/commands") and not rest.get("params"):
            # Discord leaves the translations out unless it is asked for them.
            return [{k: v for k, v in c.items() if "localizations" not in k} for c in answer]
        return answer

    monkeypatch.setattr(router, "dispatch", checked)
    monkeypatch.setattr(channels, "USABLE", 10**7)  # The simulator has no rate limit to stay under.
    limits.leave_events_to_us(monkeypatch)
    shortcuts.take(monkeypatch)
    yield made
    assert not broken


@pytest.fixture
def open_club(requests):
    @asynccontextmanager
    async def opened(settings, first_id=None):
        """`first_id` makes the server's id that of an earlier run, and so its members' too."""
        dealer = Dealer(7)
        # Not simcord.run: a fixture is left in another context than it was entered in.
        env = simcord.Env(create_bot(settings, rng=dealer), settle_timeout=20)
        await env.start()
        if first_id:  # Registering the commands uses up more ids with every release.
            env.backend._sequences[first_id >> 22] = first_id % (1 << 22)
            env.backend._reserved_ids.clear()
        try:
            yield Club(env, settings, dealer)
        finally:
            with env._bot_scope():
                await env.bot.services.close()
            await env.shutdown()
        env.raise_errors()

    return opened


@pytest.fixture(scope="session")
def new_database(tmp_path_factory):
    """Migrating takes longer than most tests do."""
    database = Database(f"sqlite+aiosqlite:///{tmp_path_factory.mktemp('new')}/new.db")

    async def make():
        await database.open()
        await database.close()

    asyncio.run(make())
    return database.path


@pytest.fixture
async def club(open_club, settings, new_database):
    if path := Database(settings.database_url).path:
        path.parent.mkdir(exist_ok=True)
        shutil.copy(new_database, path)
    async with open_club(settings) as opened:
        yield opened


@pytest.fixture
async def http():
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        yield session


@pytest.fixture
def first_format():
    """A database as format 0001 stored it. It never changes: later releases must open it whole."""
    sql((DATA / "format-0001.sql").read_text())
    return (DATA / "format-0001.jsonl").read_text()

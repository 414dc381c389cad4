"""Tells the other processes of each change, and catches up on those that this one missed."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from itertools import count, product

from sqlalchemy import func, select

from bot.matches.referee import Referee
from bot.model.match import Shards
from bot.model.match_state import MatchState
from bot.runtime.tasks import Background, log
from bot.store import places
from bot.store.database import Check, Connection, Database
from bot.store.formats import StoreError

_LOOK_EVERY = 2
"""Seconds between polls. On SQLite, polling is the only way to learn of a change."""
_LOOKS_BETWEEN_PRESENCE = 4
_PLAYERS_A_NOTICE = 150
"""A notice holds 8,000 bytes."""
_CHANNEL = "hanamikoji"


class Relay:
    def __init__(self, shards: Shards, referee: Referee, background: Background) -> None:
        self._shards, self._database, self._referee = shards, referee.database, referee
        self._clock, self._background = referee.clock, background
        self._name = secrets.token_hex(4)
        self._started = self._passing_on = False
        self._shared: set[tuple[int, int]] = set()

    def start(self) -> None:
        if not self._started:
            self._started = True
            self._background.start(self._listen())

    async def broadcast(self, connection: Connection, state: MatchState) -> None:
        match = state.match
        players = (match.challenger_id, match.opponent_id or 0)
        facts = (match.id, match.version, *players, *(place.guild_id for place in match.places))
        await _send_signal(connection, " ".join(map(str, (self._name, "changed", *facts))))

    def server_revised(self, guild_id: int) -> None:
        async def tell() -> None:
            with suppress(StoreError):
                await self._database.commit(_send_signal, f"{self._name} revised {guild_id}")

        if not self._passing_on:
            self._background.start(tell())

    def _receive(self, message: str) -> None:
        match message.split():
            case [sender, *_] if sender == self._name:
                pass
            case [_, "changed", match_id, version, one, other, *guild_ids]:
                ours = any(self._shards.owns(int(id_)) for id_ in guild_ids)
                people = (int(one), int(other))
                if ours or self._referee.publisher.may_be_shown(int(match_id), people):
                    self._background.start(self._notice(int(match_id), int(version)))
            case [_, "looking", *ids]:
                for match_id, user_id in zip(ids[::2], ids[1::2], strict=True):
                    self._referee.presence.touch(int(match_id), int(user_id))
            case [_, "revised", guild_id]:
                self._passing_on = True
                try:
                    self._referee.publisher.announce_revision(int(guild_id))
                finally:
                    self._passing_on = False

    async def _notice(self, match_id: int, version: int) -> None:
        with suppress(StoreError):  # The next poll finds the change.
            await self._referee.publisher.announce_if_new(match_id, version)

    async def _listen(self) -> None:
        while True:
            try:
                async with listening(self._database, self._receive) as check:
                    for looks in count():
                        await self._look()
                        await self._share_presence(everyone=looks % _LOOKS_BETWEEN_PRESENCE == 0)
                        await self._clock.sleep(_LOOK_EVERY)
                        await check()
            except StoreError as error:
                log.warning("other processes cannot be heard", cause=str(error))
                self._referee.reader.forget()
                await self._clock.sleep(_LOOK_EVERY)

    async def _share_presence(self, everyone: bool) -> None:
        """Say who is at the web table here, since another process may keep their clock."""
        here = self._referee.presence.looking_now()
        news, self._shared = list(here if everyone else here - self._shared), here
        for start in range(0, len(news), _PLAYERS_A_NOTICE):
            ids = " ".join(f"{m} {user}" for m, user in news[start : start + _PLAYERS_A_NOTICE])
            await self._database.commit(_send_signal, f"{self._name} looking {ids}")

    async def _look(self) -> None:
        for shard, side in product(self._shards, (0, 1)):
            versions = await self._database.fetch(places.undrawn_versions, shard, side)
            for match_id, version in versions.items():
                await self._referee.publisher.announce_if_new(match_id, version)


async def _send_signal(connection: Connection, message: str) -> None:
    """Notify the other processes when the transaction commits. Does nothing on SQLite."""
    if connection.dialect.name != "sqlite":
        await connection.execute(select(func.pg_notify(_CHANNEL, message)))


@asynccontextmanager
async def listening(database: Database, hear: Callable[[str], None]) -> AsyncIterator[Check]:
    """Call `hear` with each message. Yields a check that raises once the connection is lost."""
    if database.path:
        yield lambda: asyncio.sleep(0)
        return
    async with database.own_session() as (connection, check):
        driver = (await connection.get_raw_connection()).driver_connection
        assert driver is not None
        await driver.add_listener(_CHANNEL, lambda *given: hear(given[-1]))
        yield check

"""Keys to the web table. Each opens one seat of one match, or the spectators' view of one place.

A key is signed with a secret of the player's, so none is stored and any process can check it.
"""

import hmac
import re
import secrets
from base64 import urlsafe_b64encode
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from cachetools import TTLCache
from sqlalchemy import select

from bot.engine.pieces import Seat
from bot.matches.referee import Referee
from bot.model import refusals
from bot.model.match import Match
from bot.runtime.tasks import Subscribers
from bot.store.database import upsert
from bot.store.match_log import DamagedMatch
from bot.store.schema import table_secrets

_SPECTATORS = 0
_KEY = re.compile(r"([1-9][0-9]{0,17})\.(seat|follow|watch)([01])\.[\w-]{24}", re.ASCII)


class Ticket(NamedTuple):
    """What a key opens."""

    key: str
    match_id: int
    side: int
    user_id: int | None
    """The player, or None for a spectator."""
    follows: bool = False
    """Whether its page may be handed the key of the rematch, or of an event's next match."""


class TableKeys:
    def __init__(self, referee: Referee, url: str | None, alone: bool) -> None:
        """`url` is where players reach the table. Pass `alone` if no other process can revoke."""
        self._database, self._reader, self.url = referee.database, referee.reader, url
        kept_for = 600 if alone else 60
        self._secrets: TTLCache[int, str] = TTLCache(20_000, kept_for, referee.clock.now)
        self.revocations = Subscribers[int]()
        """They are told the id of each player whose keys this process has revoked."""

    async def link(self, match: Match, user_id: int | None = None) -> str | None:
        """Return a player's link or else the spectators', or None if there is no web table."""
        return self.url and f"{self.url}/table#{await self.key(match, user_id)}"

    async def key(self, match: Match, user_id: int | None = None) -> str:
        """Return the key to a player's seat, or else to watch from the match's `side`."""
        seat = None if user_id is None else match.seat_of(user_id)
        if user_id is None or seat is None:
            return _signed(match, f"watch{match.side}", await self._own_secret(_SPECTATORS))
        return _signed(match, f"seat{seat.value}", await self._own_secret(user_id))

    async def open(self, key: str, fresh: bool = True) -> Ticket:
        """Return what a key opens. Raises `DeadKey`, which does not say what is wrong with it."""
        with suppress(refusals.NoSuchMatch, DamagedMatch):
            if found := _KEY.fullmatch(key):
                match, number = (await self._reader.get(int(found[1]))).match, int(found[3])
                if match.opponent_id is None:
                    raise refusals.DeadKey()
                user_id = match.player(Seat(number)) if found[2] != "watch" else None
                secret = await self._secret(_SPECTATORS if user_id is None else user_id, fresh)
                if secret and hmac.compare_digest(key, _signed(match, found[2] + found[3], secret)):
                    side = number if user_id is None else match.side_of(user_id)
                    return Ticket(key, match.id, side, user_id, found[2] == "follow")
        raise refusals.DeadKey()

    async def following(self, ticket: Ticket) -> Ticket:
        """Return a seat's ticket with a key that no link shows, and that leads on to the sequel.

        So a link that is seen after its match has ended opens no hand that is still in play.
        """
        match, user_id = (await self._reader.get(ticket.match_id)).match, ticket.user_id
        assert user_id is not None
        secret = await self._secret(user_id) or ""
        await self.open(ticket.key, fresh=False)  # After a revocation, the secret is another.
        key = _signed(match, f"follow{match.seat_of(user_id):d}", secret)
        return ticket._replace(key=key, follows=True)

    async def revoke(self, user_id: int) -> None:
        """End every link that a player has been given, in all their matches."""
        async with self._database.write() as connection:
            await connection.execute(table_secrets.delete().filter_by(user_id=user_id))
        self._secrets.pop(user_id, None)
        self.revocations.tell(user_id)

    async def _own_secret(self, user_id: int) -> str:
        while (secret := await self._secret(user_id)) is None:
            new = {"user_id": user_id, "secret": secrets.token_urlsafe()}
            # One that was added meanwhile is kept.
            await self._database.commit(upsert, table_secrets, new, {"user_id": user_id})
        return secret

    async def _secret(self, user_id: int, fresh: bool = False) -> str | None:
        if fresh or (secret := self._secrets.get(user_id)) is None:
            query = select(table_secrets.c.secret).filter_by(user_id=user_id)
            secret = await self._database.fetch(lambda connection: connection.scalar(query))
            self._secrets.pop(user_id, None)
            self._secrets.update({user_id: secret} if secret else {})
        return secret


def _signed(match: Match, role: str, secret: str) -> str:
    """The time of creation is signed too, since a restored backup can give a number out again."""
    return _with_signature(f"{match.id}.{role}", match.created_at, secret)


@lru_cache(maxsize=20_000)  # A page's key is checked again for each frame.
def _with_signature(named: str, created_at: float, secret: str) -> str:
    digest = hmac.digest(secret.encode(), f"{named} {created_at:.3f}".encode(), "sha256")
    return f"{named}.{urlsafe_b64encode(digest[:18]).decode()}"

"""Tells visitors apart, so that none can take the others' share of the table."""

import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from heapq import nlargest
from ipaddress import IPv6Address, ip_address, ip_network
from typing import TypeVar

from aiohttp import web
from cachetools import LRUCache

from bot.runtime.tasks import Clock

T = TypeVar("T")

_MOST_CONNECTIONS = 20_000


def visitor_of(request: web.Request) -> str:
    return visitor_at(request.remote or "::", request.headers.get("X-Forwarded-For", ""))


def visitor_at(peer: str, forwarded_for: str = "") -> str:
    """Return the network address to count a request under.

    Only the host's own proxy is believed, and only in the last address, which it added itself.
    """
    address = ip_address(peer)
    if address.is_private:
        with suppress(ValueError):
            address = ip_address(forwarded_for.rpartition(",")[2].strip())
    if isinstance(address, IPv6Address):  # One household has a whole /64.
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)


def room_for_connections() -> int:
    """Return how many may be open, leaving files for the database and for Discord."""
    if sys.platform == "win32":
        return _MOST_CONNECTIONS
    import resource

    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return _MOST_CONNECTIONS if files < 0 else min(files * 3 // 4, _MOST_CONNECTIONS)


def to_give_up(places: Iterable[tuple[str, T]], count: int) -> list[T]:
    """Return `count` places of the visitors who hold the most. Later ones go before earlier."""
    held: Counter[str] = Counter()
    ranked = []
    for order, (visitor, place) in enumerate(places):
        held[visitor] += 1
        ranked.append((held[visitor], order, place))
    return [place for *_, place in nlargest(count, ranked)]


class Allowance:
    """Lets each visitor do a costly thing `at_once` times, and then once in `every` seconds."""

    def __init__(self, clock: Clock, at_once: int, every: float) -> None:
        self._clock, self._at_once, self._every = clock, at_once, every
        self._whole_at: LRUCache[str, float] = LRUCache(10_000)

    async def wait(self, visitor: str, times: int = 1) -> None:
        """Spend so many times, and if that is past the allowance, wait until it no longer is."""
        self._whole_at[visitor], delay = self._after(visitor, times)
        if delay > 0:
            await self._clock.sleep(delay)

    def spend(self, visitor: str) -> bool:
        whole_at, delay = self._after(visitor, 1)
        if delay <= 0:
            self._whole_at[visitor] = whole_at
        return delay <= 0

    def _after(self, visitor: str, times: int) -> tuple[float, float]:
        """Return when the allowance would be whole again, and by how long it would be overdrawn."""
        now = self._clock.now()
        whole_at = max(self._whole_at.get(visitor, now), now) + times * self._every
        return whole_at, whole_at - (now + self._at_once * self._every)

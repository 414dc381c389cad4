"""Discord's rate limits, with its headers and its 429s."""

import json
import time
from dataclasses import dataclass

from aiohttp import web

PER_CHANNEL, CHANNEL_SECONDS = 5, 5
THREADS, THREAD_SECONDS = 50, 300
OVERALL = 50


@dataclass
class _Window:
    ends: float = 0
    used: int = 0

    def take(self, allowed: int, seconds: float) -> bool:
        if time.monotonic() >= self.ends:
            self.ends, self.used = time.monotonic() + seconds, 0
        self.used += 1
        return self.used <= allowed

    @property
    def left(self) -> float:
        return max(0.001, self.ends - time.monotonic())


class RateLimits:
    def __init__(self) -> None:
        self.enabled = True
        self.refused = self.refused_overall = 0
        """The 429s, and those of them that were for the limit over all channels."""
        self._overall = _Window()
        self._channels: dict[tuple[str, int], _Window] = {}

    def admit(self, method: str, channel_id: int) -> web.Response | dict[str, str]:
        """A 429, or the headers for the real response."""
        headers = {"X-RateLimit-Bucket": method, "X-RateLimit-Reset-After": "1"}
        if not self.enabled:
            return headers | {"X-RateLimit-Limit": "1000", "X-RateLimit-Remaining": "999"}
        if not self._overall.take(OVERALL, 1):
            return self._too_many(self._overall, {"X-RateLimit-Global": "true"})
        window = self._channels.setdefault((method, channel_id), _Window())
        limit = (THREADS, THREAD_SECONDS) if method == "THREAD" else (PER_CHANNEL, CHANNEL_SECONDS)
        admitted = window.take(*limit)
        headers["X-RateLimit-Limit"] = str(limit[0])
        headers["X-RateLimit-Remaining"] = str(max(0, limit[0] - window.used))
        headers["X-RateLimit-Reset-After"] = f"{window.left:.3f}"
        return headers if admitted else self._too_many(window, headers)

    def _too_many(self, window: _Window, headers: dict[str, str]) -> web.Response:
        self.refused += 1
        self.refused_overall += window is self._overall
        body = {
            "message": "rate limited",
            "retry_after": window.left,
            "global": window is self._overall,
        }
        return reply(body, 429, {"Via": "1.1 google", **headers})


def reply(body: object, status: int = 200, headers: dict[str, str] | None = None) -> web.Response:
    """The library reads JSON only under this exact content type, without a charset."""
    text = json.dumps(body).encode()
    return web.Response(body=text, status=status, headers=headers, content_type="application/json")

"""Classify failed Discord calls by what the bot should do about them."""

from collections.abc import Awaitable
from enum import StrEnum

import aiohttp
import discord

from bot.runtime import metrics
from bot.words import lazy_text

DISCORD_ERRORS = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
"""Every error that a call can raise. discord.py lets network errors through unwrapped."""
_AUTOMOD = (200000, 200001)
"""The error codes for AutoMod blocking a message, or a thread's title."""


class Throttled(TimeoutError):
    """The bot gave up waiting for a rate limit that may last minutes."""


class Fault(StrEnum):
    TOO_LATE = "too-late"
    ALREADY_ANSWERED = "already-answered"
    DEAD_TOKEN = "dead-token"
    MESSAGE_GONE = "message-gone"
    CHANNEL_GONE = "channel-gone"
    FORBIDDEN = "forbidden"
    POST_ANEW = "post-anew"
    REFUSED = "refused"
    PASSING = "passing"


_BY_CODE = {
    10062: Fault.TOO_LATE,
    40060: Fault.ALREADY_ANSWERED,
    10015: Fault.DEAD_TOKEN,
    50027: Fault.DEAD_TOKEN,
    10008: Fault.MESSAGE_GONE,
    10003: Fault.CHANNEL_GONE,
    50001: Fault.FORBIDDEN,
    50013: Fault.FORBIDDEN,
    160005: Fault.FORBIDDEN,
    50007: Fault.FORBIDDEN,
    50278: Fault.FORBIDDEN,
    50008: Fault.FORBIDDEN,
    **dict.fromkeys(_AUTOMOD, Fault.FORBIDDEN),
    50083: Fault.POST_ANEW,
    30046: Fault.POST_ANEW,
}


def fault_of(error: BaseException) -> Fault:
    if not isinstance(error, discord.HTTPException):
        return Fault.POST_ANEW if isinstance(error, Throttled) else Fault.PASSING
    if error.code in _BY_CODE:
        return _BY_CODE[error.code]
    if error.status == 429 or error.status >= 500:
        return Fault.PASSING
    return Fault.FORBIDDEN if error.status in (401, 403) else Fault.REFUSED


def by_automod(error: BaseException) -> bool:
    return isinstance(error, discord.HTTPException) and error.code in _AUTOMOD


async def try_edit(edit: Awaitable[object]) -> Fault | None:
    """Await an edit. Return the fault if the message must be posted again; raise any other."""
    try:
        await edit
    except DISCORD_ERRORS as error:
        if (fault := fault_of(error)) not in (Fault.MESSAGE_GONE, Fault.POST_ANEW):
            raise
        return fault
    return None


def count_fault(error: BaseException) -> Fault:
    fault = fault_of(error)
    metrics.DISCORD_FAULTS.labels(fault.value).inc()
    return fault


def describe_error(error: BaseException) -> str:
    """Describe an error without its own text, which can quote a token or a payload."""
    if isinstance(error, discord.HTTPException):
        return lazy_text("HTTP {status}, code {code}", status=error.status, code=error.code)
    return type(error).__name__

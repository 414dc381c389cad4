"""One page's socket. Sending never waits, so a slow page delays nobody else."""

import asyncio
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import orjson
from aiohttp import WSCloseCode, WSMsgType, web

from bot.app.table_keys import Ticket
from bot.runtime.tasks import Background, Clock
from bot.web.states import Json
from bot.words import ENGLISH, Language, translate, using_language

MAX_UNSENT = 32
"""A page that falls this many frames behind is cut off. It gets the whole state when it returns."""
_GOODBYE_WITHIN = 5
DEAD_KEY, REPLACED = 4001, 4002
"""Close codes after which the page does not reconnect by itself."""


@dataclass(eq=False)
class Connection:
    socket: web.WebSocketResponse
    transport: asyncio.Transport
    background: Background
    clock: Clock
    visitor: str
    """Whose share of the table it counts against."""
    ticket: Ticket | None = None
    language: Language = ENGLISH
    names: dict[int, str] = field(default_factory=dict)
    ratings: Sequence[int | None] | None = None
    in_sight: bool = False
    questions: int = 0
    """How many of its requests wait for the coach."""
    shown: int = 0
    """The hash of the last state, so that a change which shows nothing sends nothing."""
    _unsent: deque[str] = field(default_factory=deque)
    closing: bool = False

    @property
    def seated(self) -> bool:
        return self.ticket is not None and self.ticket.user_id is not None

    def send(self, frame: Json | str) -> None:
        if self.closing:
            return
        self._unsent.append(frame if isinstance(frame, str) else orjson.dumps(frame).decode())
        if len(self._unsent) > MAX_UNSENT:
            self.cut_off()
        elif len(self._unsent) == 1:
            self.background.start(self._write())

    def refuse(self, reason: str, close: int | None = None) -> None:
        with using_language(self.language):
            self.send({"type": "refused", "reason": translate(reason)})
        if close:
            self.close(close)

    def close(self, code: int = WSCloseCode.GOING_AWAY) -> None:
        """Close after the frames in hand."""
        if not self.closing:
            self.closing = True
            self.background.start(self._say_goodbye(code))

    def finish(self) -> None:
        """Hang up once the page has answered a close frame.

        aiohttp would send a second one, and a browser then reports the code of neither.
        """
        if self.closing:
            self.transport.close()

    def cut_off(self) -> None:
        self.closing = True
        self.transport.abort()

    async def _write(self) -> None:
        with suppress(ConnectionError):
            while self._unsent:
                await self.socket.send_str(self._unsent[0])
                self._unsent.popleft()

    async def _say_goodbye(self, code: int) -> None:
        with suppress(ConnectionError):
            await self.socket.send_frame(code.to_bytes(2), WSMsgType.CLOSE)
        # Hanging up at once could reset the connection before the page has read why.
        await self.clock.sleep(_GOODBYE_WITHIN)
        self.cut_off()

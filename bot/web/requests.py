"""Turns each frame from a page into one use case of the core, as cogs do for Discord."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import structlog
from aiohttp import WSCloseCode

from bot.ai.worker import Busy, WorkerLost
from bot.app.caller import Caller
from bot.app.core import Core
from bot.engine.moves import IllegalMove
from bot.engine.notation import Unreadable, read_move
from bot.model import refusals
from bot.model.match_view import MatchView
from bot.model.refusals import Refusal
from bot.screens.my_matches import MyMatch, resignation_question
from bot.store.formats import StoreError
from bot.web import frames, states
from bot.web.audience import Audience
from bot.web.connection import DEAD_KEY, Connection
from bot.web.table_json import Json
from bot.web.wording import browser_language, plain, refusal_words
from bot.words import lazy_text, say, using_language

log = structlog.get_logger()
T = TypeVar("T")


class Requests:
    def __init__(self, core: Core, audience: Audience) -> None:
        self._core, self._audience = core, audience

    async def handle(self, page: Connection, data: object) -> None:
        """Act on a frame. One that changes nothing is answered with `refused`."""
        with _answering(page):
            frame = frames.read_frame(data)
            if isinstance(frame, frames.Hello) != (page.ticket is None):
                raise Refusal(lazy_text("The first frame must be “hello”, and no later one."))
            if isinstance(frame, frames.Hello):
                await self._greet(page, frame)
            elif frame.type == "ping":
                page.send({"type": "pong"})
            elif frame.type in ("away", "back"):
                self._audience.set_in_sight(page, frame.type == "back")
            else:
                assert page.ticket is not None
                await self._act(page, frame, await self._audience.view_for(page.ticket))

    async def _greet(self, page: Connection, hello: frames.Hello) -> None:
        page.language = browser_language(hello.language or "")
        await self._audience.admit(page, hello.key)
        if page.ticket and page.ticket.user_id is not None:
            await self._core.play.attend(Caller(page.ticket.user_id), page.ticket.match_id)

    async def _act(self, page: Connection, frame: frames.Frame, seen: MatchView) -> None:
        play, study, match = self._core.play, self._core.study, seen.match
        caller = Caller(0 if seen.seat is None else match.player(seen.seat), match.place)
        if frame.type == "replay":
            positions = await study.open_positions(match)
            page.send(states.replay(seen, positions, page.names))
            return
        if seen.seat is None:
            raise refusals.NotAPlayer()
        view = MyMatch.of(seen).view
        match frame:
            case frames.Play():
                await play.move(caller, match.id, read_move(frame.move), frame.ply)
            case frames.Hint():
                thought = await study.hint(caller, match.id, frame.ply)
                self._send_when_ready(page, thought, lambda advice: states.hint(view, advice))
            case frames.GiveTime():
                await play.give_time(caller, match.id, frame.ply, frame.deadline, frame.seconds)
            case frames.Resign():
                await play.resign(caller, match.id, frame.as_loss, match.stamp)
            case frames.Plain(type="ask-to-resign"):
                counts, cause = await play.cost_of_resigning(caller, match.id)
                words = plain(resignation_question(MyMatch.of(seen), counts, cause), page.names)
                page.send({"type": "resign?", "as_loss": counts, "words": words})
            case frames.Plain(type="rematch"):
                await play.rematch(caller, match.id)
            case frames.Plain(type="review"):
                review = await study.review(caller, match.id)
                self._send_when_ready(page, review, lambda found: states.reviewed(view, found))
            case frames.Plain(type="revoke"):
                await self._core.table_keys.revoke(caller.user_id)

    def _send_when_ready(
        self, page: Connection, thought: asyncio.Future[T], frame: Callable[[T], Json]
    ) -> None:
        def send(_done: object) -> None:
            with _answering(page):
                page.send(frame(thought.result()))

        thought.add_done_callback(send)


@contextmanager
def _answering(page: Connection) -> Iterator[None]:
    """Speak the page's language, and turn any error into `refused`."""
    try:
        with using_language(page.language):
            yield
    except Exception as error:
        with using_language(page.language):
            shut_out = WSCloseCode.POLICY_VIOLATION if page.ticket is None else None
            page.refuse(
                _explained(error), DEAD_KEY if isinstance(error, refusals.DeadKey) else shut_out
            )


def _explained(error: Exception) -> str:
    if isinstance(error, Refusal | IllegalMove | Unreadable):
        return refusal_words(error)
    if isinstance(error, Busy | WorkerLost):
        return say("The computer has too much to think about just now. Try again in a minute.")
    if isinstance(error, StoreError):
        log.warning("the database failed a request", cause=str(error))
    else:
        log.exception("a request from the web table failed")
    return say("Something went wrong on my side. Your match is safe: try again in a moment.")

"""Turns each frame from a page into one use case of the core, as cogs do for Discord."""

import contextvars
from collections.abc import Awaitable, Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import orjson
from aiohttp import WSCloseCode
from cachetools import LRUCache

from bot.ai.worker import Busy, WorkerLost
from bot.app.caller import Caller
from bot.app.core import Core
from bot.delivery.faults import DISCORD_ERRORS, describe_error
from bot.engine.moves import IllegalMove
from bot.engine.notation import Unreadable, read_move
from bot.learning.study_board import Student
from bot.model import refusals
from bot.model.match_view import MatchView, VisibleMatch
from bot.model.refusals import Refusal
from bot.runtime.tasks import log
from bot.screens.my_matches import resignation_question
from bot.store.formats import StoreError
from bot.web import frames, states, study
from bot.web.activity import Activity
from bot.web.audience import Audience
from bot.web.connection import DEAD_KEY, Connection
from bot.web.visitors import Allowance
from bot.web.wording import browser_language, plain, refusal_words
from bot.words import lazy_text, say, using_language

T = TypeVar("T")
RematchCheck = Callable[[VisibleMatch, int, Collection[int]], Awaitable[bool]]
"""Asks Discord whether a player may start a match in this one's channel, of those allowed."""

_REPLAYS_KEPT = 100
_POSITIONS_MADE = {"position": 1, "study": 1, "review": 10, "chart": 20}
"""About how much work each request is for this process, whatever the coach remembers."""
_MOST_QUESTIONS = 100
"""How many of one page's questions may wait for the coach."""
_TOO_OFTEN = lazy_text("That was asked too often. Try again in a moment.")


class Requests:
    def __init__(
        self,
        core: Core,
        audience: Audience,
        activity: Activity | None,
        may_rematch: RematchCheck | None,
    ) -> None:
        self._core, self._audience = core, audience
        self._activity, self._may_rematch = activity, may_rematch
        self._costly = Allowance(core.clock, at_once=10, every=3)
        self._studying = Allowance(core.clock, at_once=300, every=0.1)
        self._replays: LRUCache[Hashable, str] = LRUCache(_REPLAYS_KEPT)

    async def handle(self, page: Connection, data: object) -> None:
        """Act on a frame. One that changes nothing is answered with `refused`."""
        with _answering(page):
            frame = frames.read_frame(data)
            if isinstance(frame, frames.Hello) != (page.ticket is None):
                raise Refusal.saying("The first frame must be “hello”, and no later one.")
            if isinstance(frame, frames.Hello):
                await self._greet(page, frame)
            elif isinstance(frame, frames.Ping):
                time = {"now": self._core.clock.now()} if frame.clock else {}
                page.send({"type": "pong", **time})
            elif frame.type == "away":
                self._audience.set_in_sight(page, False)
            else:
                await self._attend(page)
                if frame.type != "back":
                    await self._act(page, frame)

    async def _greet(self, page: Connection, hello: frames.Hello) -> None:
        page.language = browser_language(hello.language or "")
        if self._activity and hello.visitor and self._activity.has_named(hello.visitor):
            page.visitor = hello.visitor
        await self._audience.admit(page, hello.key)
        if not hello.idle:
            await self._attend(page)

    async def _attend(self, page: Connection) -> None:
        """Note a sign of life from a player, as each of their clicks in Discord does."""
        if page.ticket and page.ticket.user_id is not None:
            self._audience.set_in_sight(page, True)
            await self._core.play.attend(Caller(page.ticket.user_id), page.ticket.match_id)

    async def _act(self, page: Connection, frame: frames.Frame) -> None:
        assert page.ticket is not None
        seen = await self._audience.view_for(page.ticket, with_rematch=False)
        play, match = self._core.play, seen.match
        if frame.type in _POSITIONS_MADE:
            await self._studying.wait(page.visitor, _POSITIONS_MADE[frame.type])
        if frame.type in ("replay", "chart", "study", "position"):
            await self._study(page, seen, frame)
            return
        if seen.seat is None:
            raise refusals.NotAPlayer()
        caller = Caller(match.player(seen.seat), match.place)
        view = seen.view
        match frame:
            case frames.Play():
                await play.move(caller, match.id, read_move(frame.move), frame.ply)
            case frames.Hint():
                thought = await self._core.study.hint(caller, match.id, frame.ply)
                self._send_in_turn(page, lambda: thought, partial(states.hint, view))
            case frames.GiveTime():
                deadline = int(frame.deadline)
                await play.give_time(caller, match.id, frame.ply, deadline, frame.seconds)
            case frames.Resign():
                await play.resign(caller, match.id, frame.as_loss, match.stamp)
            case frames.Plain(type="ask-to-resign"):
                counts, cause = await play.cost_of_resigning(caller, match.id)
                words = plain(resignation_question(seen, counts, cause), page.names)
                page.send({"type": "resign?", "as_loss": counts, "words": words})
            case frames.Plain(type="rematch"):
                server = await self._core.directory.server(match.place.guild_id)
                await self._require_place(caller, match, server.channels)
                await play.rematch(caller, match.id)
                await self._audience.lead_on(page)
            case frames.Answer():
                await self._answer(page, caller, match, frame)
            case frames.Plain(type="review"):
                review = partial(self._core.study_board.review, _student(page), match, seen.seat)
                self._send_in_turn(page, review, partial(states.reviewed, view))
            case frames.Plain(type="revoke"):
                await self._core.table_keys.revoke(caller.user_id)

    async def _answer(
        self, page: Connection, caller: Caller, match: VisibleMatch, frame: frames.Answer
    ) -> None:
        play, offer = self._core.play, await self._core.views.match(caller, frame.match)
        if offer.rematch_of != match.id:  # A key opens none of the player's other challenges.
            raise refusals.NoSuchMatch(frame.match)
        if frame.type == "accept":
            await self._require_place(caller, offer)
            await play.accept(caller, offer.id)
            await self._audience.lead_on(page)
        else:
            await (play.decline if frame.type == "decline" else play.withdraw)(caller, offer.id)

    async def _require_place(
        self, caller: Caller, match: VisibleMatch, allowed: Collection[int] = ()
    ) -> None:
        """Refuse a rematch to someone who could not press its button in Discord."""
        if match.tournament_id:
            raise Refusal.saying("A tournament’s match has no rematch.")
        if not self._costly.spend(str(caller.user_id)):
            raise Refusal(_TOO_OFTEN)
        if self._may_rematch and not await self._may_rematch(match, caller.user_id, allowed):
            raise Refusal.saying(
                "You cannot start a match in this one’s channel now. Use `/challenge` in Discord."
            )

    async def _study(self, page: Connection, seen: MatchView, frame: frames.Frame) -> None:
        board, student = self._core.study_board, _student(page)
        if frame.type == "replay":
            page.send(await self._replay(page, seen))
        elif not isinstance(frame, frames.Study):
            self._send_in_turn(page, partial(study.chart, board, student, seen.match), dict)
        else:
            reached = await board.reach(seen.match, frame.ply, list(map(read_move, frame.line)))
            if frame.type == "position":
                step = study.step(seen, reached.position, page.names)
                page.send(frame.model_dump() | {"step": step})
            else:
                ask = partial(study.advice, board, student, reached)
                self._send_in_turn(page, ask, lambda found: frame.model_dump() | found)

    def _send_in_turn(
        self, page: Connection, ask: Callable[[], Awaitable[T]], frame: Callable[[T], states.Json]
    ) -> None:
        """Wait for the coach outside the bot's context, as the socket itself is read."""

        async def send() -> None:
            with _answering(page):
                page.send(frame(await ask()))
            page.questions -= 1

        if page.questions >= _MOST_QUESTIONS:
            raise Refusal(_TOO_OFTEN)
        page.questions += 1
        contextvars.Context().run(self._core.background.start, send())

    async def _replay(self, page: Connection, seen: MatchView) -> str:
        """Return a replay's frame, which is built once for everyone who reads it alike."""
        key = (seen.match, seen.seat, page.language, *page.names.items())
        if (frame := self._replays.get(key)) is None:
            if not self._costly.spend(page.visitor):
                raise Refusal(_TOO_OFTEN)
            positions = await self._core.study_board.positions(seen.match)
            steps = [study.step(seen, position, page.names) for position in positions]
            frame = orjson.dumps({"type": "replay", "steps": steps}).decode()
            self._replays[key] = frame
        return frame


def _student(page: Connection) -> Student:
    return Student(page.visitor, lambda: page.closing)


@contextmanager
def _answering(page: Connection) -> Iterator[None]:
    """Speak the page's language, and turn any error into `refused`."""
    try:
        with using_language(page.language):
            yield
    except Exception as error:
        with using_language(page.language):
            shut_out = WSCloseCode.POLICY_VIOLATION if page.ticket is None else None
            close = DEAD_KEY if isinstance(error, refusals.DeadKey) else shut_out
            page.refuse(_explained(error), close)


def _explained(error: Exception) -> str:
    if isinstance(error, Refusal | IllegalMove | Unreadable | Busy | WorkerLost):
        return refusal_words(error)
    if isinstance(error, StoreError):
        log.warning("the database failed a request", cause=str(error))
    elif isinstance(error, DISCORD_ERRORS):
        log.warning("Discord failed a request", cause=describe_error(error))
    else:
        log.exception("a request from the web table failed")
    return say("Something went wrong on my side. Your match is safe: try again in a moment.")

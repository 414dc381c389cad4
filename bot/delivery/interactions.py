"""One interaction: where it happened, its first response, and what its token can do.

Discord accepts one first response, within three seconds. The token then lasts 15 minutes, and is
exempt from the global rate limit.

Just before the token expires, a message that shows live state is replaced by its "at rest" screen,
which stays true whatever happens later.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Hashable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, cast

import discord
from discord import InteractionResponseType as Response
from discord.http import Route
from discord.webhook.async_ import async_context

from bot.app.caller import Caller
from bot.delivery.faults import DISCORD_ERRORS, Fault, count_fault, describe_error, fault_of
from bot.delivery.send import PRIVATE, Body, Json, MessageSender, parts_of
from bot.model.match import NO_SERVER, Place
from bot.runtime import metrics
from bot.runtime.tasks import Alarm, Background, Clock, log
from bot.screens.parts import Screen

_USER_INSTALL = 1
PATIENCE = 1
"""Seconds to wait for a new panel before deferring, which leaves two for uploading it."""
_FILLED_WITHIN = 3
LIFE = 15 * 60 - 10
_POSTS = 3
"""Posts per token. A user install has five follow-ups; a panel and a refusal may need two."""
REST_AFTER = LIFE - 30
_EARLY = 10
"""Seconds by which a last edit may come early, so that one alarm serves many messages."""
Rest = Callable[[], Coroutine[Any, Any, None]]


class Clicked(NamedTuple):
    """The message that was clicked. discord.py's own builds an object for each of its parts."""

    id: int
    flags: int
    styles: dict[str, int | None]
    """Each control's style, by its id."""

    @classmethod
    def read(cls, message: Json) -> "Clicked":
        styles = {p["custom_id"]: p.get("style") for p in parts_of(message) if "custom_id" in p}
        return cls(int(message["id"]), message.get("flags", 0), styles)


def clicked(interaction: discord.Interaction) -> Clicked | None:
    return cast("Json", interaction.data).get("clicked")


def server_of(interaction: discord.Interaction) -> int | None:
    """Return the server's id, or None in a DM or a server that only a user install reaches."""
    guild_id = interaction.guild_id
    # discord.py has no public test: `is_user_integration` is false for a friend's click on the
    # installer's message, and `is_guild_integration` is true where a server added only commands.
    brought = _USER_INSTALL in interaction._integration_owners
    return None if brought and not interaction.client.get_guild(guild_id or 0) else guild_id


def bot_is_absent(interaction: discord.Interaction) -> bool:
    if interaction.guild_id is None:
        return interaction.context.private_channel
    return server_of(interaction) is None


def place_of(interaction: discord.Interaction, wants_thread: bool = False) -> Place:
    guild_id = server_of(interaction) or NO_SERVER
    return Place(guild_id, interaction.channel_id, wants_thread, bot_is_absent(interaction))


def forces_privacy(interaction: discord.Interaction) -> bool:
    """Return whether Discord makes every reply here private, whatever the bot asks for."""
    visiting = interaction.guild_id is not None and server_of(interaction) is None
    return visiting and not interaction.permissions.use_external_apps


def is_admin(interaction: discord.Interaction) -> bool:
    """Check on every click, since a server can open a command to others, and roles change."""
    return interaction.permissions.manage_guild or interaction.permissions.administrator


def caller_of(interaction: discord.Interaction, wants_thread: bool = False) -> Caller:
    """Return what the core needs to know about who made an interaction, and where."""
    return Caller(
        interaction.user.id,
        place_of(interaction, wants_thread),
        is_admin(interaction),
        locale=str(interaction.locale),
        server_locale=str(interaction.guild_locale) if interaction.guild_locale else None,
    )


@dataclass
class Answer:
    """How far an interaction has been answered."""

    kind: Response | None = None
    """The first response, once Discord has taken it."""
    private: bool = False
    """Whether only its user sees the message that its response edits."""
    held_back: bool = False
    """Whether the first response still waits, so that a redrawn panel can be it."""
    sending: asyncio.Future[None] | None = None
    failed: bool = False
    """Whether the first response failed, so that no reply can follow."""
    filled: asyncio.Event = field(default_factory=asyncio.Event)
    """Set once the response has content. Until then, a follow-up would replace it."""
    shown_in: int | None = None
    """The id of the message that a screen was last shown in."""
    since: float | None = None


def answer_to(interaction: discord.Interaction) -> Answer:
    extras: dict[type, Answer] = interaction.extras
    return extras.get(Answer) or extras.setdefault(Answer, Answer())


async def respond(interaction: discord.Interaction, kind: Response, body: Body) -> Json:
    """Send the first response, and return the message or the activity that it made, if any."""
    path = "/interactions/{webhook_id}/{webhook_token}/callback"
    route = Route("POST", path, webhook_id=interaction.id, webhook_token=interaction.token)
    data = {"data": body.fields} if body.fields else {}
    body = body._replace(fields={"type": kind.value, **data})
    made = (await _request(interaction, route, body, with_response=1)).get("resource") or {}
    answer_to(interaction).kind = kind
    return made.get("message") or made.get("activity_instance") or {}


async def follow_up(interaction: discord.Interaction, body: Body) -> Json:
    return await _request(interaction, _webhook(interaction, "POST"), body)


def _webhook(interaction: discord.Interaction, method: str, rest: str = "") -> Route:
    path = "/webhooks/{webhook_id}/{webhook_token}" + rest
    return Route(
        method, path, webhook_id=interaction.application_id, webhook_token=interaction.token
    )


async def _request(
    interaction: discord.Interaction, route: Route, body: Body, **query: int
) -> Json:
    """Call Discord through discord.py's adapter, which retries and keeps to the rate limits.

    Its public methods tie each interaction into a cycle, and parse answers that nobody reads.
    """
    adapter, sent = async_context.get(), body.parameters()._asdict()
    answer: Json = await adapter.request(route, interaction._session, params=query, **sent)
    return answer


async def acknowledge(interaction: discord.Interaction, new_message: bool) -> None:
    """Defer the response. A failure is logged, and the work goes on.

    Where the bot is absent, only the click's token can edit the clicked public message. So it is
    deferred as an update of that message, and replies are sent as follow-ups.
    """
    if clicked(interaction) and not clicked_privately(interaction) and bot_is_absent(interaction):
        new_message = False
    answer_to(interaction).private = new_message or clicked_privately(interaction)
    await _defer(interaction, new_message)


@asynccontextmanager
async def answering_in_place(interaction: discord.Interaction) -> AsyncIterator[None]:
    """Delay deferring a private click, so that `answer_with` can respond and save a request."""

    def give_up() -> None:
        if answer.held_back:
            answer.held_back = False
            answer.sending = asyncio.ensure_future(_defer(interaction, False))

    answer = answer_to(interaction)
    answer.private = answer.held_back = True
    timer = asyncio.get_running_loop().call_later(PATIENCE, give_up)
    try:
        yield
    finally:
        timer.cancel()
        give_up()
        await wait_for_answer(interaction)


async def answer_with(
    interaction: discord.Interaction, edit: Callable[[], Awaitable[object]]
) -> None:
    """Respond to a click that is not deferred yet by editing its message."""
    answer, first = answer_to(interaction), asyncio.get_running_loop().create_future()
    answer.held_back, answer.sending = False, first
    try:
        await edit()
        answer.filled.set()
        _observe(interaction)
    except DISCORD_ERRORS as error:
        if fault_of(error) is Fault.TOO_LATE:
            answer.failed = True
        elif not answer.kind:
            await _defer(interaction, False)
        raise
    finally:
        first.set_result(None)


async def edit_clicked(interaction: discord.Interaction, body: Body) -> Json:
    """Edit the clicked message, as the first response if none was sent."""
    if answer_to(interaction).kind:
        return await Message(interaction).edit(body)
    return await respond(interaction, Response.message_update, body)


async def wait_for_answer(interaction: discord.Interaction) -> None:
    """Wait for the first response, if one is being sent."""
    first = answer_to(interaction).sending
    if first and not first.done():
        await asyncio.shield(first)


async def is_filled(interaction: discord.Interaction) -> bool:
    """Return whether the response has content, waiting up to three seconds for that."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_FILLED_WITHIN):
            await answer_to(interaction).filled.wait()
    return answer_to(interaction).filled.is_set()


def clicked_privately(interaction: discord.Interaction) -> bool:
    return bool((message := clicked(interaction)) and message.flags & PRIVATE)


def editable_public_message(interaction: discord.Interaction) -> int | None:
    """Return the id of the clicked public message, if the click's token can edit it."""
    held = answer_to(interaction).kind is Response.deferred_message_update
    message = clicked(interaction)
    return message.id if held and message and not clicked_privately(interaction) else None


async def _defer(interaction: discord.Interaction, new_message: bool) -> None:
    try:
        if new_message:
            await respond(interaction, Response.deferred_channel_message, Body({"flags": PRIVATE}))
        else:
            await respond(interaction, Response.deferred_message_update, Body({}))
    except DISCORD_ERRORS as error:
        log.warning("could not acknowledge", cause=describe_error(error))
        if count_fault(error) is not Fault.ALREADY_ANSWERED:
            answer_to(interaction).failed = True
    else:
        _observe(interaction)
    if not new_message:
        answer_to(interaction).filled.set()


def _observe(interaction: discord.Interaction) -> None:
    metrics.ACKNOWLEDGED.observe((discord.utils.utcnow() - interaction.created_at).total_seconds())


class NoToken(Exception):
    """No usable interaction token is left, so nothing can be sent until somebody clicks."""


class Message(NamedTuple):
    """A message that a token can edit: a follow-up, or the original response if it has no id."""

    interaction: discord.Interaction
    follow_up_id: int | None = None

    async def edit(self, body: Body) -> Json:
        return await _request(self.interaction, self._route("PATCH"), body)

    async def delete(self) -> None:
        await _request(self.interaction, self._route("DELETE"), Body({}))

    def _route(self, method: str) -> Route:
        return _webhook(self.interaction, method, f"/messages/{self.follow_up_id or '@original'}")


@dataclass(eq=False)
class Token:
    interaction: discord.Interaction
    sender: MessageSender
    expires_at: float
    original: int | None = None
    """The id of the public message that the interaction's response created, or that was clicked."""
    posted: set[int] = field(default_factory=set)
    spent: bool = False
    """Whether the original message is deleted, or marked for deletion."""

    def reaches(self, message_id: int) -> bool:
        """Return whether this token can edit or delete the message."""
        return message_id == self.original or message_id in self.posted

    async def may_post(self, channel_id: int) -> bool:
        fits = channel_id == self.interaction.channel_id and len(self.posted) < _POSTS
        return fits and await is_filled(self.interaction)

    async def post(self, screen: Screen) -> int:
        send = partial(follow_up, self.interaction)
        message_id = await self.sender.deliver(self._allowed(screen), send, edit=False)
        self.posted.add(message_id)
        return message_id

    async def edit(self, message_id: int, screen: Screen) -> None:
        await self.sender.deliver(self._allowed(screen), self._message(message_id).edit, edit=True)

    async def delete(self, message_id: int) -> None:
        self.spent |= message_id == self.original
        await self._message(message_id).delete()

    def _message(self, message_id: int) -> Message:
        return Message(self.interaction, None if message_id == self.original else message_id)

    def _allowed(self, screen: Screen) -> Screen:
        """Replace pictures with text if the interaction may not attach files."""
        # A server that the bot is in has newer permissions than these, checked by the caller.
        known = self.interaction.client.get_guild(self.interaction.guild_id or 0)
        may_attach = known or self.interaction.app_permissions.attach_files
        return screen if may_attach else screen.in_words()


class IdleMessages:
    def __init__(self, clock: Clock, background: Background) -> None:
        self.clock, self._background = clock, background
        self._watched: dict[Hashable, tuple[float, Rest]] = {}
        self._alarm = Alarm(clock, background, self._make_due_edits)

    def watch(self, key: Hashable, since: float, rest: Rest) -> None:
        """Call `rest` before a token issued at `since` expires, unless the key is reused."""
        self._watched[key] = since + REST_AFTER, rest
        self._alarm.set(since + REST_AFTER)

    def forget(self, key: Hashable) -> None:
        self._watched.pop(key, None)

    async def _make_due_edits(self) -> None:
        soon = self.clock.now() + _EARLY
        for key in [key for key, (due, _) in self._watched.items() if due <= soon]:
            self._background.start(self._watched.pop(key)[1]())
        if self._watched:
            self._alarm.set(min(due for due, _ in self._watched.values()))

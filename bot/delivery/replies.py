"""Reply to interactions: defer them, show private screens, and turn errors into messages."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from functools import partial

import discord

from bot.ai.worker import Busy, WorkerLost
from bot.app.core import Core
from bot.delivery import interactions
from bot.delivery.faults import DISCORD_ERRORS, Fault, count_fault, describe_error
from bot.delivery.interactions import IdleMessages, answer_to, answering_in_place, follow_up
from bot.delivery.send import PRIVATE, Body, Json, MessageSender
from bot.engine.moves import IllegalMove
from bot.engine.notation import Unreadable
from bot.model.refusals import UNKNOWN_CONTROL, Refusal
from bot.runtime.tasks import log
from bot.screens.parts import Screen
from bot.screens.phrases import sentences
from bot.store.formats import StoreError
from bot.store.match_log import DamagedMatch
from bot.words import Language, language_of, lazy_text, translate, using_language

_STORE_TROUBLE = lazy_text(
    "I cannot use my database just now, so that may not have gone through. Nothing that I "
    "confirmed earlier is lost. Try again in a moment; if it goes on, tell whoever hosts me."
)
_BUSY = lazy_text("The computer has too much to think about just now. Try again in a minute.")
_DAMAGED = lazy_text("Its record is damaged. An admin can strike it out with `/settings match:`.")
_BUG = lazy_text(
    "Something went wrong on my side, and is in my log. Your match is safe: `/hand` reopens it."
)
_LANGUAGE_TIMEOUT = 0.5
_NO_MENTIONS: Json = {"allowed_mentions": {"parse": []}}
NEW_MESSAGE = discord.InteractionResponseType.channel_message
_THINKING = discord.InteractionResponseType.deferred_channel_message


async def tell(interaction: discord.Interaction, words: str) -> None:
    """Send a private line of text, leaving the clicked message as it is."""
    answer, fields = answer_to(interaction), {"content": translate(words), **_NO_MENTIONS}
    if answer.failed:
        return
    if answer.kind is _THINKING and answer.shown_in is None:
        await interactions.Message(interaction).edit(Body(fields))
    elif answer.kind:
        await follow_up(interaction, Body(fields | {"flags": PRIVATE}))
    else:
        await interactions.respond(interaction, NEW_MESSAGE, Body(fields | {"flags": PRIVATE}))
    answer.filled.set()


class Replies:
    def __init__(self, core: Core, sender: MessageSender) -> None:
        self._sender, self._directory, self._background = sender, core.directory, core.background
        self._clock, self._idle = core.clock, IdleMessages(core.clock, core.background)
        self.under_way = 0

    async def fit_to_reader(self, interaction: discord.Interaction, screen: Screen) -> Screen:
        """Replace pictures with text in text mode, or where the bot may not attach files."""
        wanted = not (await self._directory.player(interaction.user.id)).text_mode
        return screen if wanted and interaction.app_permissions.attach_files else screen.in_words()

    async def show(
        self, interaction: discord.Interaction, screen: Screen, at_rest: Screen | None = None
    ) -> None:
        """Show a screen privately, in the deferred response or in place of the clicked message.

        A public message is never replaced: a private follow-up is sent instead. For a screen that
        can go stale, pass `at_rest`, which replaces it just before the token expires.
        """
        screen, answer = await self.fit_to_reader(interaction, screen), answer_to(interaction)
        await interactions.wait_for_answer(interaction)
        if answer.failed:
            return
        clicked, message = interactions.clicked(interaction), interactions.Message(interaction)
        if answer.held_back and clicked:
            edit, message_id = partial(interactions.edit_clicked, interaction), clicked.id
            edited = partial(self._sender.edit_private, screen, edit, message_id)
            await interactions.answer_with(interaction, edited)
        elif answer.private:
            old_id = clicked.id if clicked and answer.kind is not _THINKING else None
            message_id = await self._sender.edit_private(screen, message.edit, old_id)
        else:
            send = partial(follow_up, interaction)
            message_id = await self._sender.deliver(screen, send, edit=False, flags=PRIVATE)
            message = interactions.Message(interaction, message_id)
        answer.shown_in = message_id
        answer.filled.set()
        self.hand_over(message_id)
        if at_rest:
            since = answer.since or self._clock.now()
            self._idle.watch(message_id, since, partial(self._rest, message, at_rest))

    def hand_over(self, message_id: int) -> None:
        """Cancel a message's pending `at_rest` edit, because it now shows something else."""
        self._idle.forget(message_id)

    async def _rest(self, message: interactions.Message, at_rest: Screen) -> None:
        with suppress(*DISCORD_ERRORS):  # Its reader may have dismissed it.
            await self._sender.deliver(at_rest, message.edit, edit=True)

    async def language(self, interaction: discord.Interaction) -> Language:
        """Return the player's language: their Discord's if none is set or the database fails."""
        try:
            chosen = (await self._directory.player(interaction.user.id)).language
        except StoreError:
            chosen = None
        return language_of(chosen, interaction.locale)

    @asynccontextmanager
    async def handling(
        self,
        interaction: discord.Interaction,
        new_message: bool | None = None,
        in_place: bool = False,
    ) -> AsyncIterator[None]:
        """Run a handler in the player's language. This is the one place that replies to errors.

        If `new_message` is given, defer first. With `in_place`, a click on a private message is
        deferred late, so that a panel can be its response.
        """
        if task := asyncio.current_task():
            self._background.adopt(task)  # So that it ends before its connections are closed.
        self.under_way += 1
        answer = answer_to(interaction)
        answer.since = answer.since or self._clock.now()
        try:
            in_place = in_place and interactions.clicked_privately(interaction)
            if new_message is not None and not in_place:
                await interactions.acknowledge(interaction, new_message)
            language = language_of(interaction.locale)
            try:
                async with answering_in_place(interaction) if in_place else nullcontext():
                    asking = self.language if in_place else self._language_in_time
                    with using_language(language := await asking(interaction)):
                        yield
            except DISCORD_ERRORS:
                raise
            except Exception as error:
                with using_language(language):
                    await tell(interaction, _explained(error))
        except DISCORD_ERRORS as error:
            report = log.error if count_fault(error) is Fault.REFUSED else log.warning
            report("a reply failed", cause=describe_error(error))
        finally:
            self.under_way -= 1

    async def _language_in_time(self, interaction: discord.Interaction) -> Language:
        """Return the player's language, or their Discord's if waiting would delay the response."""
        if answer_to(interaction).kind:
            return await self.language(interaction)
        asking = asyncio.ensure_future(self.language(interaction))
        if (await asyncio.wait([asking], timeout=_LANGUAGE_TIMEOUT))[0]:
            return asking.result()
        asking.cancel()
        return language_of(interaction.locale)


def _explained(error: Exception) -> str:
    match error:
        case Refusal():
            return error.words
        case IllegalMove():
            return translate(error.args[0])
        case Unreadable():
            return UNKNOWN_CONTROL
        case Busy() | WorkerLost():
            return _BUSY
        case DamagedMatch():
            log.error("a stored match is damaged", cause=str(error))
            return sentences([error.args[0], _DAMAGED])
        case StoreError():
            log.warning("the database failed a request", cause=str(error))
            return _STORE_TROUBLE
    log.exception("a request failed")
    return _BUG

"""Send an interaction's first response. Discord accepts only one, within three seconds."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import discord
import structlog

from bot.delivery.interactions.context import bot_is_absent
from bot.delivery.transport.faults import (
    DISCORD_ERRORS,
    Fault,
    count_fault,
    describe_error,
    fault_of,
)
from bot.runtime import metrics

log = structlog.get_logger()

PATIENCE = 1
"""Seconds to wait for a new panel before deferring, which leaves two for uploading it."""
_FILLED_WITHIN = 3


@dataclass
class Answer:
    """How far an interaction has been answered."""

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
    answer: Answer = interaction.extras.get(Answer) or interaction.extras.setdefault(
        Answer, Answer()
    )
    return answer


async def acknowledge(interaction: discord.Interaction, new_message: bool) -> None:
    """Defer the response. A failure is logged, and the work goes on.

    Where the bot is absent, only the click's token can edit the clicked public message. So it is
    deferred as an update of that message, and replies are sent as follow-ups.
    """
    if interaction.message and not clicked_privately(interaction) and bot_is_absent(interaction):
        new_message = False
    answer_to(interaction).private = new_message or clicked_privately(interaction)
    await _defer(interaction, new_message)


@asynccontextmanager
async def answering_in_place(interaction: discord.Interaction) -> AsyncIterator[None]:
    """Delay deferring a private click, so that `answer_with` can respond and save a request."""

    def give_up() -> None:
        if answer.held_back:
            answer.held_back, answer.sending = (
                False,
                asyncio.ensure_future(_defer(interaction, False)),
            )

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
        answer_to(interaction).filled.set()
        _observe(interaction)
    except DISCORD_ERRORS as error:
        if fault_of(error) is Fault.TOO_LATE:
            answer.failed = True
        elif not interaction.response.is_done():
            await _defer(interaction, False)
        raise
    finally:
        first.set_result(None)


async def edit_clicked(interaction: discord.Interaction, **contents: Any) -> object:
    """Edit the clicked message, as the first response if none was sent, and return the message."""
    if interaction.response.is_done():
        return await interaction.edit_original_response(**contents)
    answer = await interaction.response.edit_message(**contents)
    return answer and answer.resource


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
    return interaction.message is not None and interaction.message.flags.ephemeral


def editable_public_message(interaction: discord.Interaction) -> int | None:
    """Return the id of the clicked public message, if the click's token can edit it."""
    held = interaction.response.type is discord.InteractionResponseType.deferred_message_update
    message = interaction.message
    return message.id if held and message and not clicked_privately(interaction) else None


async def _defer(interaction: discord.Interaction, new_message: bool) -> None:
    try:
        await interaction.response.defer(ephemeral=new_message, thinking=new_message)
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

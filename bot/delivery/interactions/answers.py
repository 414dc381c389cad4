"""An interaction's first answer: Discord takes one, and only within three seconds."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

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
"""Seconds that a click waits for its new panel, which leaves two for uploading it."""
_FILLED_WITHIN = 3


async def acknowledge(interaction: discord.Interaction, new_message: bool) -> None:
    """Answers with nothing yet. If that fails, the work goes on.

    Where there are only tokens, a click must keep its hold on the message, so replies follow it.
    """
    if interaction.message and not clicked_privately(interaction) and bot_is_absent(interaction):
        new_message = False
    interaction.extras["private"] = new_message or clicked_privately(interaction)
    await _defer(interaction, new_message)


@asynccontextmanager
async def answering_in_place(interaction: discord.Interaction) -> AsyncIterator[None]:
    """Leaves a click on a private message open for `answer_with`, which saves a request."""

    def give_up() -> None:
        if awaits_answer(interaction):
            interaction.extras["first"] = asyncio.ensure_future(_defer(interaction, False))

    interaction.extras |= {"private": True, "first": None}
    timer = asyncio.get_running_loop().call_later(PATIENCE, give_up)
    try:
        yield
    finally:
        timer.cancel()
        give_up()
        await wait_for_answer(interaction)


def awaits_answer(interaction: discord.Interaction) -> bool:
    return interaction.extras.get("first", False) is None


async def answer_with(
    interaction: discord.Interaction, edit: Callable[[], Awaitable[object]]
) -> None:
    """Answers an open click with an edit of its message."""
    interaction.extras["first"] = first = asyncio.get_running_loop().create_future()
    try:
        await edit()
        note_filled(interaction)
        _observe(interaction)
    except DISCORD_ERRORS as error:
        if fault_of(error) is Fault.TOO_LATE:
            interaction.extras["unanswerable"] = True
        else:
            await _defer(interaction, False)
        raise
    finally:
        first.set_result(None)


async def wait_for_answer(interaction: discord.Interaction) -> None:
    """Waits for a first answer that is on its way."""
    first = interaction.extras.get("first")
    if first and not first.done():
        await asyncio.shield(first)


def note_filled(interaction: discord.Interaction) -> None:
    """Until its answer says something, Discord puts an interaction's follow-up in that answer."""
    _filled(interaction).set()


async def is_filled(interaction: discord.Interaction) -> bool:
    """Waits a moment for it."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_FILLED_WITHIN):
            await _filled(interaction).wait()
    return _filled(interaction).is_set()


def clicked_privately(interaction: discord.Interaction) -> bool:
    return interaction.message is not None and interaction.message.flags.ephemeral


def editable_public_message(interaction: discord.Interaction) -> int | None:
    """The public message that a click's token can edit, given how it was answered."""
    held = interaction.response.type is discord.InteractionResponseType.deferred_message_update
    message = interaction.message
    return message.id if held and message and not clicked_privately(interaction) else None


def answers_privately(interaction: discord.Interaction) -> bool:
    """Whether only its user sees the message that this interaction's answer edits."""
    return bool(interaction.extras.get("private"))


def answerable(interaction: discord.Interaction) -> bool:
    return "unanswerable" not in interaction.extras


def _filled(interaction: discord.Interaction) -> asyncio.Event:
    filled: asyncio.Event = interaction.extras.setdefault("filled", asyncio.Event())
    return filled


async def _defer(interaction: discord.Interaction, new_message: bool) -> None:
    try:
        await interaction.response.defer(ephemeral=new_message, thinking=new_message)
    except DISCORD_ERRORS as error:
        log.warning("could not acknowledge", cause=describe_error(error))
        if count_fault(error) is not Fault.ALREADY_ANSWERED:
            interaction.extras["unanswerable"] = True
    else:
        _observe(interaction)
    if not new_message:
        note_filled(interaction)


def _observe(interaction: discord.Interaction) -> None:
    metrics.ACKNOWLEDGED.observe((discord.utils.utcnow() - interaction.created_at).total_seconds())

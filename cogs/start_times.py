"""Has an organiser confirm a time of day, and asks for their time zone the first time."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from cachetools import TTLCache
from discord import Interaction
from discord.ext import commands

from bot.delivery.interactions.context import caller_of
from bot.delivery.services import Services
from bot.model import refusals
from bot.model.limits import DAY
from bot.model.refusals import Refusal
from bot.screens import start_times
from bot.tournaments import clock_times
from bot.words import lazy_text, timestamp
from cogs.base import Cog
from cogs.handlers import on_click
from cogs.options import picked

Then = Callable[[Interaction, str | None], Awaitable[None]]
"""Goes on with a start that needs no time zone, if there is one."""


class _Question(NamedTuple):
    typed: str
    then: Then
    zone: str | None = None
    """The zone that was typed with the start, which a series then follows."""


class StartTimes(Cog):
    def __init__(self, bot: commands.AutoShardedBot, services: Services) -> None:
        super().__init__(bot, services)
        # A control's id has no room for a whole plan, so it names the command that asked.
        self._questions: TTLCache[tuple[int, int], _Question] = TTLCache(
            1000, DAY, services.core.clock.now
        )

    async def with_start(
        self, interaction: Interaction, typed: str | None, zone: str | None, then: Then
    ) -> None:
        if zone:
            meant = start_times.zone_of(zone, (await self.player(interaction)).zone)
            await self.core.scheduling.set_zone(caller_of(interaction), meant)
        if typed:
            await self._ask_about(interaction, interaction.id, _Question(typed, then))
        else:
            await then(interaction, None)

    @on_click("zone")
    async def choose_zone(self, interaction: Interaction, number: int, _old: str) -> None:
        await self.core.scheduling.set_zone(caller_of(interaction), "".join(picked(interaction)))
        await self._ask_about(interaction, number, self._question(interaction, number))

    @on_click("start-ok")
    async def confirm_start(self, interaction: Interaction, number: int, starts_at: int) -> None:
        question, key = self._question(interaction, number), (interaction.user.id, number)
        del self._questions[key]  # So a double tap acts once.
        start = timestamp(starts_at)
        if zone := question.zone:
            start = f"{datetime.fromtimestamp(starts_at, ZoneInfo(zone)):%Y-%m-%d %H:%M} {zone}"
        try:
            await question.then(interaction, start)
        except Refusal:
            self._questions[key] = question
            raise

    async def _ask_about(self, interaction: Interaction, number: int, question: _Question) -> None:
        now = self.core.clock.now()
        try:
            read = await self.core.scheduling.understand(caller_of(interaction), question.typed)
        except refusals.TimeZoneNeeded:
            asking = start_times.ask_for_zone(number, now)
        else:
            if read is None:
                await question.then(interaction, question.typed)
                return
            typed = clock_times.read(question.typed)
            question = question._replace(zone=read[1] if typed and typed.zones else None)
            asking = start_times.understood(number, *read, now, is_own=not question.zone)
        self._questions[interaction.user.id, number] = question
        await self.show(interaction, asking)

    def _question(self, interaction: Interaction, number: int) -> _Question:
        if (question := self._questions.get((interaction.user.id, number))) is None:
            raise Refusal(
                lazy_text("That is done, or I have restarted since. If need be, type it again.")
            )
        return question

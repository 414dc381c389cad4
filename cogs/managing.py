"""Manage, on a tournament's message: its start, its terms and its series."""

from discord import Interaction

from bot.delivery.interactions.channel_check import require_usable
from bot.delivery.interactions.context import caller_of
from bot.engine.pieces import Rules
from bot.model.match import Pace
from bot.model.refusals import UNKNOWN_CONTROL, Refusal
from bot.model.series import Repeat
from bot.model.tournament import Tournament
from bot.screens import managing
from cogs.base import Cog
from cogs.handlers import on_click
from cogs.options import picked


class Managing(Cog):
    @on_click("manage", new_message=True)
    async def open(self, interaction: Interaction, number: int) -> None:
        tournament = await self.core.organising.managed(caller_of(interaction), number)
        await self._show(interaction, tournament)

    @on_click("shift")
    async def shift(self, interaction: Interaction, number: int, _old: int) -> None:
        start = f"<t:{''.join(picked(interaction))}>"
        await self._show(
            interaction, await self.core.scheduling.move(caller_of(interaction), number, start)
        )

    @on_click("terms")
    async def set_terms(self, interaction: Interaction, number: int, name: str, _old: str) -> None:
        scheduling, caller = self.core.scheduling, caller_of(interaction)
        match name, "".join(picked(interaction)):
            case "rules", value if value in tuple(Rules):
                changed = await scheduling.set_terms(caller, number, rules=Rules(value))
            case "pace", value if value in tuple(Pace):
                changed = await scheduling.set_terms(caller, number, pace=Pace(value))
            case "repeat", value if value in tuple(Repeat):
                changed = await scheduling.repeat(caller, number, Repeat(value))
            case _:
                raise Refusal(UNKNOWN_CONTROL)
        await self._show(interaction, changed)

    @on_click("series-time")
    async def move_later_ones(self, interaction: Interaction, number: int) -> None:
        await self._show(
            interaction, await self.core.scheduling.repeat(caller_of(interaction), number)
        )

    @on_click("series-zone")
    async def set_zone(self, interaction: Interaction, number: int) -> None:
        caller, zone = caller_of(interaction), "".join(picked(interaction))
        await self._show(interaction, await self.core.scheduling.rezone(caller, number, zone))

    @on_click("series-skip")
    async def skip(self, interaction: Interaction, number: int, date: int) -> None:
        await self._show(
            interaction, await self.core.scheduling.skip(caller_of(interaction), number, date)
        )

    @on_click("series-unskip")
    async def unskip(self, interaction: Interaction, number: int, date: int) -> None:
        await self._show(
            interaction, await self.core.scheduling.unskip(caller_of(interaction), number, date)
        )

    @on_click("series-stop")
    async def stop(self, interaction: Interaction, number: int) -> None:
        await self._show(
            interaction, await self.core.scheduling.stop(caller_of(interaction), number)
        )

    @on_click("series-resume")
    async def resume(self, interaction: Interaction, number: int) -> None:
        scheduling, caller = self.core.scheduling, caller_of(interaction)
        if (await scheduling.latest(caller, number)).channel_id is None:
            await require_usable(interaction, await self.server(interaction))
        await self._show(interaction, await scheduling.resume(caller, number))

    @on_click("series", new_message=True)
    async def open_table(self, interaction: Interaction, number: int) -> None:
        caller = caller_of(interaction)
        table = await self.core.scheduling.table(caller, number)
        tournament = await self.core.organising.get(caller, number)
        await self.show(interaction, managing.series_table(tournament, table, caller.user_id))

    async def _show(self, interaction: Interaction, tournament: Tournament) -> None:
        """An event that is over leads on to the latest of its series."""
        if not tournament.open:
            tournament = await self.core.scheduling.latest(caller_of(interaction), tournament.id)
        now, knows_zone = self.core.clock.now(), bool((await self.player(interaction)).zone)
        await self.show(interaction, managing.controls(tournament, now, knows_zone))

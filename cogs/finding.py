"""/find, and the buttons of a search."""

from collections.abc import Callable
from functools import partial

from discord import Interaction, app_commands

from bot.app.caller import Caller
from bot.delivery import permissions
from bot.delivery.interactions import caller_of
from bot.delivery.permissions import require_usable
from bot.finding import screens
from bot.model.match import Status
from bot.model.refusals import Refusal
from bot.screens.parts import Screen
from bot.words import lazy_text
from cogs.base import Cog, on_click, privately
from cogs.challenges import accept_challenge
from cogs.options import choices, taking_own_terms, terms_of, wants_thread


class Finding(Cog):
    @app_commands.command()
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=False)
    @app_commands.describe(where="Where to look. In any server if left out")
    @app_commands.choices(where=choices("where", screens.WHERE))
    @taking_own_terms
    @privately
    async def find(
        self,
        interaction: Interaction,
        rules: str | None = None,
        pace: str | None = None,
        where: str | None = None,
    ) -> None:
        """Wait for an opponent, in this server or any other."""
        services, server = self.services, await self.server(interaction)
        caller = caller_of(interaction, wants_thread(interaction, server))
        if caller.place.by_token:
            raise Refusal(lazy_text("I could not ping you here. Use `/find` in your DM with me."))
        await require_usable(interaction, server, caller.place.wants_thread)
        terms = terms_of(server, rules, pace, await self.player(interaction))
        with services.search_messages.tracking(interaction, await self._running(interaction)):
            await self.core.searching.start(caller, *terms, anywhere=where != "server")
        await services.search_messages.show(interaction, partial(self._status, interaction))

    @on_click("search")
    async def refresh(self, interaction: Interaction) -> None:
        running = await self._running(interaction)
        if await self.core.finder.status(interaction.user.id) is None:
            await self.show(interaction, screens.over())
            return
        with self.services.search_messages.tracking(interaction, running):
            await self.services.search_messages.show(
                interaction, partial(self._status, interaction)
            )

    @on_click("search-cancel")
    async def cancel(self, interaction: Interaction) -> None:
        cancelled = await self._stop(interaction, screens.cancelled)
        await self.show(interaction, screens.cancelled() if cancelled else screens.over())

    @on_click("join")
    async def join(self, interaction: Interaction, match_id: int) -> None:
        await accept_challenge(self, interaction, match_id)
        await self._stop(interaction, partial(screens.found, match_id))
        await self.show(interaction, screens.found(match_id))
        self.panels.open(interaction, match_id, follow_up=True)

    async def _stop(self, interaction: Interaction, last_words: Callable[[], Screen]) -> bool:
        if cancelled := await self.core.finder.cancel(interaction.user.id):
            self.services.search_messages.close(interaction.user.id, last_words)
        return cancelled

    async def _running(self, interaction: Interaction) -> frozenset[int]:
        everywhere = await self.core.views.of_caller(Caller(interaction.user.id), Status.RUNNING)
        return frozenset(seen.match.id for seen in everywhere)

    async def _status(self, interaction: Interaction) -> Screen:
        found = await self.core.finder.status(interaction.user.id)
        if found is None:
            return screens.over()
        confined = not (await self.server(interaction)).across_servers
        pings = (await self.player(interaction)).pings
        offers = await self.core.searching.open_challenges(caller_of(interaction))
        in_sight = [m for m in offers if permissions.caller_can_see(interaction, m.channel_id)]
        return screens.search_status(found, in_sight, confined, pings)
